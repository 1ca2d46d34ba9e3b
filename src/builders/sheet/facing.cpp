#include "builders/sheet/facing.hpp"

#include "builders/sheet/names.hpp"

namespace pegbar::builders {
namespace {

double middle(const cv::Rect& rect) {
  return rect.x + rect.width / 2.0;
}

/// How far right a foot reaches from the leg that stands on it, in its own lengths.
double toe_lead(const SheetView& view, const SheetDrawing& foot) {
  const cv::Rect rect = foot.cel.rect();
  for (const SheetDrawing& leg : view.drawings) {
    const cv::Rect ankle = leg.cel.rect() & rect;
    if (!ankle.empty() && leg.cel.offset.y < rect.y - rect.height) return (middle(rect) - middle(ankle)) / rect.width;
  }
  return 0;
}

}  // namespace

std::optional<float> yaw_of_profile(const SheetView& view, const std::vector<std::string>& parts) {
  constexpr double kClearLead = 0.1;  // A tenth of a part's width is more than a hand's wobble.
  const auto bounds_of = [&](Anatomy anatomy) {
    cv::Rect bounds;
    for (const SheetDrawing& drawing : view.drawings) {
      if (anatomy_named(parts[drawing.part]) == anatomy) bounds |= drawing.cel.rect();
    }
    return bounds;
  };
  const auto lead = [&](Anatomy part, Anatomy base) {
    const cv::Rect a = bounds_of(part);
    const cv::Rect b = bounds_of(base);
    return a.empty() || b.empty() ? 0 : (middle(a) - middle(b)) / b.width;
  };
  double rightward = lead(Anatomy::kFace, Anatomy::kHead) + lead(Anatomy::kHead, Anatomy::kTrunk) -
                     lead(Anatomy::kTail, Anatomy::kTrunk);
  for (const SheetDrawing& drawing : view.drawings) {
    if (anatomy_named(parts[drawing.part]) == Anatomy::kFoot) rightward += toe_lead(view, drawing);
  }
  if (std::abs(rightward) < kClearLead) return std::nullopt;
  return rightward < 0 ? 90.0F : 270.0F;
}

}  // namespace pegbar::builders
