#include "builders/shape/swaps.hpp"

namespace pegbar::builders {
namespace {

constexpr double kSameOutline = 0.96;  // Intersection over union; a redrawn outline wanders by less.
constexpr double kLikeOutline = 0.8;   // Near enough that the part's other views still describe it.

double agreement(const PartDrawing& one, const PartDrawing& other) {
  const cv::Rect shared = one.cel.rect() & other.cel.rect();
  if (shared.empty()) return 0;
  const double both =
      cv::countNonZero((one.coverage(shared - one.cel.offset) & other.coverage(shared - other.cel.offset)) > 127);
  return both / std::max(one.painted + other.painted - both, 1.0);
}

/// The part's placements make its own drawings agree, and an alternate's only nearly.
void level(std::vector<PartDrawing>& drawings) {
  Vec2 heights = Vec2::Zero();
  for (const PartDrawing& drawing : drawings) {
    heights += Vec2(drawing.bounds().min().y(), drawing.bounds().max().y()) / static_cast<float>(drawings.size());
  }
  for (PartDrawing& drawing : drawings) {
    const Box2 box = drawing.bounds();
    drawing.placement.fit(box, Box2(Vec2(box.min().x(), heights[0]), Vec2(box.max().x(), heights[1])));
  }
}

}  // namespace

SwappedPart swapped(const FigurePart& part, int index, const Swap& swap) {
  FigurePart result = part;
  result.shown = swap.name;
  result.swap_of = index;
  result.swaps.clear();
  result.asides.clear();
  result.drawings.clear();
  std::vector<PartDrawing> kept;
  double least = 1;
  for (PartDrawing drawing : part.drawings) {
    const auto cel = swap.cels.find(drawing.view);
    if (cel == swap.cels.end() || drawing.borrowed) {
      kept.push_back(std::move(drawing));
      continue;
    }
    drawing.set_cel(cel->second);
    least = std::min(least, agreement(drawing, *part.in_view(drawing.view)));
    result.drawings.push_back(std::move(drawing));
  }
  if (result.drawings.empty()) return {std::move(result), false};

  // A decal's outline says nothing of its paint, and a side view of one mouth does not describe another.
  const bool is_like = part.form != Form::kDecal && least > kLikeOutline;
  if (is_like) {
    result.drawings.insert(result.drawings.end(), kept.begin(), kept.end());
  } else {
    result.hints = {};
    result.lobes.clear();
    result.twin = kNone;
  }
  const bool same_outline = is_like && least > kSameOutline;
  if (!same_outline && !part.is_worn()) level(result.drawings);
  return {std::move(result), same_outline};
}

}  // namespace pegbar::builders
