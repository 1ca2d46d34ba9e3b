#include "builders/figure/pivot.hpp"

#include <limits>

#include "builders/figure/stages.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr float kHintedTrust = 1e3F;  // Against about 1 for the tightest overlap.

Vec2 mean_of(const std::vector<Vec2>& points) {
  Vec2 sum = Vec2::Zero();
  for (const Vec2& point : points) sum += point;
  return sum / static_cast<float>(points.size());
}

Vec2 farthest(const std::vector<Vec2>& points, const Vec2& from) {
  return *std::max_element(points.begin(), points.end(), [&](const Vec2& a, const Vec2& b) {
    return (a - from).squaredNorm() < (b - from).squaredNorm();
  });
}

/// The overlap, or for parts that only abut or stand apart, where they come closest.
std::vector<Vec2> contact(const Stencil& part, const Stencil& parent) {
  for (int reach = 1;; reach *= 2) {
    const Stencil shared = part.grown(reach) & parent.grown(reach);
    if (shared.area > 0) return shared.points();
  }
}

/// Where the limb goes on to: its contact with the next part, or nothing at its end.
std::optional<Vec2> onward(const Figure& figure, const Stencils& stencils, int part, int view) {
  const std::vector<int> limbs = figure.limbs_of(part);
  if (limbs.size() != 1 || stencils[limbs.front()][view].area == 0) return std::nullopt;
  return mean_of(contact(stencils[limbs.front()][view], stencils[part][view]));
}

/// The free end of a part that carries nothing. Where it lies over its parent from end to end, as a hanging arm does in
/// profile, the overlap cannot say which end that is: the view that shows it clearest does, or else gravity.
Vec2 free_end(const Stencils& stencils, int part, int parent, int view) {
  constexpr float kMostlyOver = 0.55F;
  const auto over = [&](int in) { return (stencils[part][in] & stencils[parent][in]).area / stencils[part][in].area; };
  const auto joined_at = [&](int in) { return mean_of(contact(stencils[part][in], stencils[parent][in])); };
  const std::vector<Vec2> points = stencils[part][view].points();
  Vec2 end = farthest(points, joined_at(view));
  if (over(view) < kMostlyOver) return end;
  int clearest = view;
  for (int other = 0; other < count(stencils[part]); ++other) {
    if (stencils[part][other].area > 0 && stencils[parent][other].area > 0 && over(other) < over(clearest))
      clearest = other;
  }
  const float hung_at = over(clearest) < kMostlyOver ? joined_at(clearest).y() : points.back().y();
  const Vec2 other_end = farthest(points, end);
  return std::abs(end.y() - hung_at) > std::abs(other_end.y() - hung_at) ? end : other_end;
}

std::optional<Vec2> hinted_pivot(const Figure& figure, const FigurePart& part, int view) {
  for (const auto& [name, pixel] : part.hints.joint) {
    if (figure.hinted_view(name) == view) return part.in_view(view)->placement.to_plane(pixel);
  }
  return std::nullopt;
}

float clearance_at(const Stencil& both, const Vec2& point) {
  const cv::Mat1f distance = image::signed_distance(both.mask);
  return image::bilinear(distance, point - Vec2(both.rect.x, both.rect.y));
}

}  // namespace

std::optional<Pivot> pivot_in(const Figure& figure, const Stencils& stencils, int part, int view) {
  const FigurePart& limb = figure.parts[part];
  const Stencil& own = stencils[part][view];
  const Stencil& parent = stencils[limb.parent][view];
  if (own.area == 0 || parent.area == 0) return std::nullopt;
  const float step = stencil_step(figure);
  const float thickness = std::min(own.inner_radius(), parent.inner_radius());
  std::vector<Vec2> shared = contact(own, parent);
  Vec2 tip = onward(figure, stencils, part, view).value_or(free_end(stencils, part, limb.parent, view));

  if (limb.form == Form::kSheet) {
    constexpr float kCollarShare = 0.12F;  // Cloth hangs from its top edge.
    const float lowest = shared.back().y() - kCollarShare * static_cast<float>(own.rect.height);
    std::erase_if(shared, [&](const Vec2& point) { return point.y() < lowest; });
  } else {
    const float nearest = (farthest(shared, tip) - tip).norm() - 2 * own.inner_radius();
    std::erase_if(shared, [&](const Vec2& point) { return (point - tip).norm() < nearest; });
  }

  const Vec2 middle = mean_of(shared);
  Vec2 variance = Vec2::Ones();
  for (const Vec2& point : shared) variance += (point - middle).cwiseAbs2() / static_cast<float>(shared.size());
  // A flat contact of half-width r has a variance of r squared over 3.
  const float radius = std::min(std::sqrt(3 * variance.sum()), thickness);
  Pivot pivot{{figure.views[view].heading, step * middle, variance.cwiseInverse()}, step * radius, step * tip};
  if (const std::optional<Vec2> hinted = hinted_pivot(figure, limb, view)) {
    pivot.sighting.on_plane = *hinted;
    pivot.sighting.weight.setConstant(kHintedTrust);
  }
  return pivot;
}

Hinge hinge_of(const Figure& figure, const Stencils& stencils, int part) {
  const FigurePart& limb = figure.parts[part];
  std::vector<Sighting> sightings;
  std::vector<int> views;
  Hinge hinge;
  for (const PartDrawing& drawing : limb.drawings) {
    std::optional<Pivot> pivot = limb.parent == kNone ? std::nullopt : pivot_in(figure, stencils, part, drawing.view);
    if (pivot) {
      hinge.radius = views.empty() ? pivot->radius : std::min(hinge.radius, pivot->radius);
      sightings.push_back(pivot->sighting);
      views.push_back(drawing.view);
    } else if (const std::optional<Vec2> hinted = hinted_pivot(figure, limb, drawing.view)) {
      sightings.push_back({drawing.heading, *hinted, Vec2::Constant(kHintedTrust)});
    }
  }
  // A hint in one view must not drown the depth that the others give.
  std::vector<Sighting> even = sightings;
  for (Sighting& sighting : even) sighting.weight = sighting.weight.cwiseMin(1);
  hinge.point = triangulated(sightings, triangulated(even, limb.middle()));

  const float step = stencil_step(figure);
  hinge.clearance = hinge.radius;
  hinge.touches = !views.empty();
  for (const int view : views) {
    hinge.touches = hinge.touches && (stencils[part][view].grown(1) & stencils[limb.parent][view]).area > 0;
    const Stencil both = stencils[part][view] | stencils[limb.parent][view];
    const Vec2 seen = figure.views[view].heading.project(hinge.point) / step;
    hinge.clearance = std::clamp(step * clearance_at(both.grown(1), seen) - step, 0.0F, hinge.clearance);
  }
  return hinge;
}

void find_hinges(Figure& figure) {
  const Stencils stencils = stencils_of(figure);
  for (int part = 0; part < count(figure.parts); ++part) {
    FigurePart& limb = figure.parts[part];
    if (!limb.is_worn() && !limb.pose) limb.hinge = hinge_of(figure, stencils, part);
  }
}

}  // namespace pegbar::builders
