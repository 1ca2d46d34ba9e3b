#include <Eigen/LU>

#include "builders/figure/stages.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders {
namespace {

constexpr float kSmallestFigure = 8;  // Pixels; below this there is no shape to read.
// The front sets the pose, unless another view shows this much more, as the side of a dog does.
constexpr float kFullerView = 1.45F;
// Estimates closer than these to what the canvas already has are noise, and the canvas is right.
constexpr float kSameScale = 0.015F;
constexpr float kSameGround = 0.004F;
constexpr float kSameAxis = 0.02F;

Box2 view_bounds(const Figure& figure, int view) {
  Box2 box;
  for (const FigurePart& part : figure.parts) {
    if (const PartDrawing* drawing = part.in_view(view)) box.extend(drawing->bounds());
  }
  return box;
}

void move_view(Figure& figure, int view, const Eigen::Affine2f& motion) {
  figure.views[view].placement.move(motion);
  for (FigurePart& part : figure.parts) {
    if (PartDrawing* drawing = part.in_view(view)) drawing->placement.move(motion);
  }
}

int choose_reference(const Figure& figure) {
  std::vector<float> merits;
  for (int view = 0; view < count(figure.views); ++view) {
    const Heading& heading = figure.views[view].heading;
    float area = 0;
    float parts = 0;
    for (const FigurePart& part : figure.parts) {
      if (const PartDrawing* drawing = part.in_view(view)) {
        area += drawing->area();
        ++parts;
      }
    }
    const bool square_on = heading.along(Heading(0)) || heading.along(Heading(90));
    const float frontal = 1 + (kFullerView - 1) * std::max(heading.toward.z(), 0.0F) + 0.02F * heading.toward.x();
    const float tall = parts == 0 ? 1 : view_bounds(figure, view).sizes().y();
    const float completeness = std::min(1.0F, 2 * parts / static_cast<float>(figure.parts.size()));
    merits.push_back(square(square(completeness)) * area / square(tall) * frontal * (square_on ? 1 : 0.5F));
  }
  return static_cast<int>(std::max_element(merits.begin(), merits.end()) - merits.begin());
}

/// The tops and bottoms of parts: each one's height in a view, and in the reference view.
std::vector<Vec2> height_pairs(const Figure& figure, int view, bool with_limbs) {
  std::vector<Vec2> pairs;
  for (const FigurePart& part : figure.parts) {
    const PartDrawing* here = part.in_view(view);
    const PartDrawing* there = part.in_view(figure.reference);
    const bool steady = part.anatomy == Anatomy::kHead || part.anatomy == Anatomy::kTrunk;
    if (here == nullptr || there == nullptr || (!with_limbs && !steady)) continue;
    pairs.emplace_back(here->bounds().min().y(), there->bounds().min().y());
    pairs.emplace_back(here->bounds().max().y(), there->bounds().max().y());
  }
  return pairs;
}

/// The scale and lift that bring most pairs level. Medians, since some parts are drawn loosely.
Eigen::Affine2f levelling(const std::vector<Vec2>& pairs, float height) {
  std::vector<float> scales;
  for (const Vec2& low : pairs) {
    for (const Vec2& high : pairs) {
      const Vec2 rise = high - low;
      if (rise.y() > 0.4F * height && rise.x() > 0) scales.push_back(rise.y() / rise.x());
    }
  }
  float scale = median(scales, 1);
  if (std::abs(scale - 1) < kSameScale) scale = 1;
  const float shift = median(mapped(pairs, [&](const Vec2& pair) { return pair.y() - scale * pair.x(); }));
  return Eigen::Translation2f(0, scale == 1 && std::abs(shift) < kSameGround * height ? 0 : shift) *
         Eigen::Affine2f(Eigen::Scaling(scale, scale));
}

/// All the parts have a say, unless the head and trunk alone agree far better: then the limbs are posed.
Eigen::Affine2f height_correction(const Figure& figure, int view) {
  const std::vector<Vec2> steady = height_pairs(figure, view, false);
  const auto worst_miss = [&](const Eigen::Affine2f& motion) {
    float worst = 0;
    for (const Vec2& pair : steady) worst = std::max(worst, std::abs((motion * Vec2(0, pair.x())).y() - pair.y()));
    return worst;
  };
  const Eigen::Affine2f by_all = levelling(height_pairs(figure, view, true), figure.height);
  const Eigen::Affine2f by_steady = levelling(steady, figure.height);
  return worst_miss(by_all) > 4 * worst_miss(by_steady) + 0.01F * figure.height ? by_steady : by_all;
}

/// Where each view has the middle of the parts that all the views share, the larger counting for more.
std::vector<float> middles(const Figure& figure) {
  std::vector<float> found(figure.views.size(), 0);
  float total = 0;
  for (const FigurePart& part : figure.parts) {
    if (part.drawings.size() != figure.views.size()) continue;
    const float weight = square(part.in_view(figure.reference)->area());
    for (const PartDrawing& drawing : part.drawings) found[drawing.view] += weight * drawing.bounds().center().x();
    total += weight;
  }
  for (int view = 0; view < count(found); ++view) {
    const Box2 box = view_bounds(figure, view);
    if (total > 0) found[view] /= total;
    if (total == 0 && !box.isEmpty()) found[view] = box.center().x();
  }
  return found;
}

/// If the views turn about one column of the canvas, that is more exact than each view's own middle.
std::vector<float> axes(const Figure& figure) {
  std::vector<float> measured = middles(figure);
  const auto terms = [&](int view) {
    const Vec3& right = figure.views[view].heading.right;
    return Eigen::Vector3d(1, right.x(), right.z());
  };
  Eigen::Matrix3d normal = Eigen::Vector3d(0, 1e-6, 1e-6).asDiagonal();
  Eigen::Vector3d pull = Eigen::Vector3d::Zero();
  for (int view = 0; view < count(measured); ++view) {
    normal += terms(view) * terms(view).transpose();
    pull += terms(view) * measured[view];
  }
  const Eigen::Vector3d turntable = normal.inverse() * pull;
  std::vector<float> fitted;
  for (int view = 0; view < count(measured); ++view) {
    fitted.push_back(static_cast<float>(terms(view).dot(turntable)));
    if (std::abs(fitted.back() - measured[view]) > kSameAxis * figure.height) return measured;
  }
  return fitted;
}

}  // namespace

void align_views(Figure& figure) {
  for (int view = 0; view < count(figure.views); ++view) {
    move_view(figure, view, Eigen::Affine2f(Eigen::Scaling(1.0F, -1.0F)));
  }
  figure.reference = choose_reference(figure);
  const Box2 whole = view_bounds(figure, figure.reference);
  figure.height = whole.sizes().y();
  if (figure.height < kSmallestFigure) {
    throw InputError("the drawing's height in pixels is {}, and must be at least {}; scale it up", figure.height,
                     kSmallestFigure);
  }
  for (int view = 0; view < count(figure.views); ++view) {
    if (view != figure.reference) move_view(figure, view, height_correction(figure, view));
  }
  const std::vector<float> axis = axes(figure);
  for (int view = 0; view < count(figure.views); ++view) {
    // Whole pixels, so that the art's pixels land on texels.
    move_view(figure, view, Eigen::Affine2f(Eigen::Translation2f(-std::round(axis[view]), -whole.min().y())));
  }
}

}  // namespace pegbar::builders
