#include "builders/turning/traveller.hpp"

#include "core/lists.hpp"
#include "geometry/border.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

using geometry::Slid;
using geometry::SlideGoal;

constexpr int kFewestShared = 12;         // Vertices, to fit a harmonic map to.
constexpr float kFarthestNudge = 0.2F;    // Of the width: an outline that is farther off is another one.
constexpr float kFarthestFeature = 0.1F;  // Of the size.
constexpr float kMostSay = 5;
constexpr int kMostCalmings = 2;

/// How far along its row a point is from the nearest outline that faces its way; 0 if none is near.
float to_outline(const Vec2& point, float outward, const Shell& shell, std::span<const std::array<int, 2>> border,
                 float reach) {
  float nearest = reach;
  for (const auto& [from, to] : border) {
    const Vec2 start = shell.spot(from);
    const Vec2 end = shell.spot(to);
    if ((start.y() > point.y()) == (end.y() > point.y()) || (end.y() - start.y()) * outward < 0) continue;
    const float gap = std::lerp(start.x(), end.x(), (point.y() - start.y()) / (end.y() - start.y())) - point.x();
    if (std::abs(gap) < std::abs(nearest)) nearest = gap;
  }
  return nearest * smoothstep(reach, reach / 2, std::abs(nearest));
}

}  // namespace

Traveller::Traveller(const PassageEnd& end, float span)
    : end_(end),
      shell_(*end.shell),
      span_(span),
      slider_(shell_.flat),
      rest_(shell_.points()),
      arrival_(shell_.solid.points),
      risen_(rest_) {
  midway_ = slid_to(0.5F);
}

Vec2 Traveller::carried(const Vec2& mark) const {
  return tether_at(shell_.flat.triangles, rest_, mark)(midway_.points);
}

std::optional<Vec3> Traveller::surface_at(const Look& own, const Lattice& lattice, const Vec2& place) const {
  if (image::nearest(own.trust, lattice.to_pixels(place)) < kWellSeen) return std::nullopt;
  const Triangle& corners = shell_.flat.triangles[image::nearest(own.triangles, lattice.to_pixels(place))];
  return Tether{corners, corner_shares(midway_.points, corners, place)}(shell_.solid.points);
}

void Traveller::turn_flat(const Shell& other, const std::vector<Vec2>& drift, const std::vector<int>& shared) {
  const Heading from(heading(0.5F).yaw - held_back_ / 2);
  for (int vertex = 0; vertex < shell_.size(); ++vertex) {
    // The far side goes too, since the silhouette is taken from both.
    arrival_[vertex] += from.lift(drift[vertex]);
    if (shell_.behind[vertex] != vertex) arrival_[shell_.behind[vertex]] += from.lift(drift[vertex]);
  }
  settle(other);
  if (count(shared) >= kFewestShared) fit_maps(shared);
}

void Traveller::turn_solid(const Shell& other, std::vector<geometry::FeaturePoint> features) {
  const Affine back = holding(-1);
  geometry::Surface target = other.solid;
  for (Vec3& point : target.points) point = back * point;
  for (geometry::FeaturePoint& feature : features) feature.place = back * feature.place;
  // Two solids that are seen to meet from one side may lie far apart along the line of sight.
  const Vec3 sight = holding(-0.5F).linear() * heading(0.5F).toward;
  const float farthest = kFarthestFeature * std::sqrt(geometry::area(shell_.flat));
  std::erase_if(features, [&](const geometry::FeaturePoint& feature) {
    return std::abs(sight.dot(feature.place - shell_.solid.points[feature.vertex])) > farthest;
  });
  // A drawing of a limb from its end says less of its shape than one from its side.
  own_say_ = std::clamp(square(geometry::area(shell_.flat) / geometry::area(other.flat)), 1 / kMostSay, kMostSay);
  arrival_ = geometry::register_surface(shell_.solid, target, features);
  settle(other);
}

void Traveller::hold_back(const Shell& other, float degrees) {
  const Vec3 middle = (geometry::bounds(shell_.solid).center() + geometry::bounds(other.solid).center()) / 2;
  pivot_ =
      triangulated({{heading(0), shell_.paint_bounds().center()}, {heading(1), other.paint_bounds().center()}}, middle);
  held_back_ = span_ > 0 ? degrees : -degrees;
  midway_ = slid_to(0.5F);
}

Affine Traveller::holding(float t) const {
  return Eigen::Translation3f(pivot_) * Eigen::AngleAxisf(radians(t * held_back_), Vec3::UnitY()) *
         Eigen::Translation3f(-pivot_);
}

void Traveller::keep_face(const Shell& other) {
  hold_back(other, std::abs(span_));
  const Box2 from = shell_.paint_bounds();
  const Box2 to = other.paint_bounds();

  // As it would be at the far end, turned back to face its own angle.
  const Vec2 centre = to.center() - heading(1).project(pivot_) + heading(0).project(pivot_);
  for (Vec3& point : arrival_) {
    const Vec2 place = (heading(0).project(point) - from.center()).cwiseProduct(to.sizes()).cwiseQuotient(from.sizes());
    point = heading(0).lift(centre + place, heading(0).toward.dot(point));
  }
  settle(other);
}

geometry::Surface Traveller::solid_at(float t) const {
  geometry::Surface solid = shell_.solid;
  const Affine held = holding(t);
  for (int vertex = 0; vertex < count(arrival_); ++vertex)
    solid.points[vertex] = held * Vec3(solid.points[vertex] + progress(t) * (arrival_[vertex] - solid.points[vertex]));
  return solid;
}

/// Finds the heights and the outline of the far end, and the midway key anew.
void Traveller::settle(const Shell& other) {
  SlideGoal goal{1, rest_, {}, {}};
  for (int vertex = 0; vertex < shell_.size(); ++vertex)
    goal.front.push_back(arrival_[vertex].y() + shell_.margins[vertex].y());
  risen_ = slider_.follow(goal);
  const std::vector<Vec2> arrived = slid_to(1).points;
  const std::vector<std::array<int, 2>> border = geometry::border_edges(other.flat);
  const float reach = kFarthestNudge * other.paint_bounds().sizes().x() + shell_.edge;
  for (int vertex = 0; vertex < shell_.size(); ++vertex) {
    const Vec2& margin = shell_.margins[vertex];
    nudges_.push_back(margin.isZero(0) ? 0 : to_outline(arrived[vertex] - margin, margin.x(), other, border, reach));
  }
  midway_ = slid_to(0.5F);
}

SlideGoal Traveller::goal_at(float t) const {
  SlideGoal goal{0, {}, {}, {}, shell_.margins, mapped(nudges_, [&](float nudge) { return t * nudge; })};
  const std::vector<Vec3> points = solid_at(t).points;
  const Vec3 right = heading(t).right;
  for (int vertex = 0; vertex < shell_.size(); ++vertex) {
    goal.points.emplace_back(rest_[vertex].x(), std::lerp(rest_[vertex].y(), risen_[vertex].y(), progress(t)));
    goal.front.push_back(right.dot(points[vertex]));
    goal.back.push_back(right.dot(points[shell_.behind[vertex]]));
  }
  return goal;
}

Slid Traveller::slid_to(float t) {
  SlideGoal goal = goal_at(t);
  if (!shared_.empty()) follow_maps(t, goal);
  Slid slid = slider_.slide(goal);
  for (int vertex = 0; vertex < count(end_.shared); ++vertex) slid.trust[vertex] = end_.shared[vertex] ? 1 : 0;
  return slid;
}

/// The shared region as it is midway is the domain, and a harmonic map takes it to each end.
void Traveller::fit_maps(const std::vector<int>& shared) {
  const auto places = [&](float t) {
    const SlideGoal goal = goal_at(t);
    return mapped(shared, [&](int vertex) { return Point2(goal.front[vertex], goal.points[vertex].y()); });
  };
  shared_ = shared;
  domain_ = places(0.5F);
  for (int end = 0; end < 2; ++end) {
    const std::vector<Point2> there = places(static_cast<float>(end));
    maps_[end] = geometry::fit_harmonic(domain_, there);
    for (int k = 0; k < count(there); ++k) details_[end].push_back(there[k].x() - maps_[end](domain_[k]).x());
  }
}

/// What the maps are too smooth to hold is added in proportion, so that each end is met exactly.
void Traveller::follow_maps(float t, SlideGoal& goal) const {
  const int end = t < 0.5F ? 0 : 1;
  const double share = std::abs(2.0 * t - 1);
  std::vector<double> misses;
  double mean = 0;
  for (int k = 0; k < count(shared_); ++k) {
    const Point2 place = geometry::harmonic_between(maps_[end].unmoved(), maps_[end], share, domain_[k]);
    mean += misses.emplace_back(place.x() + share * details_[end][k] - goal.front[shared_[k]]) / count(shared_);
  }
  // The region as a whole keeps the parallax of its depth, and eases into its margins.
  for (int k = 0; k < count(shared_); ++k) {
    goal.front[shared_[k]] +=
        smoothstep(kWellSeen, 1, midway_.trust[shared_[k]]) * static_cast<float>(misses[k] - mean);
  }
}

void Traveller::add_depth(const DepthSpan& depths, Key& key) {
  std::vector<Vec2> spans;
  for (int vertex = 0; vertex < shell_.size(); ++vertex) {
    const Vec2 span = depths.at(key.points[vertex] - shell_.margins[vertex]);
    key.depths[vertex] = spans.emplace_back(shell_.behind[vertex] == vertex ? Vec2::Constant(span.mean()) : span)[0];
  }
  for (int way = 0; way < 2; ++way) {
    const float pitch = radians(way == 0 ? kFullPitch : -kFullPitch);
    SlideGoal goal{1, key.points, {}, {}, shell_.margins};
    for (int vertex = 0; vertex < shell_.size(); ++vertex) {
      const float height = key.points[vertex].y() - shell_.margins[vertex].y();
      const Vec2 heights = std::cos(pitch) * height - std::sin(pitch) * spans[vertex].array();
      goal.front.push_back(heights[0]);
      goal.back.push_back(heights[1]);
    }
    for (const Vec2& point : slider_.slide(goal).points) key.pitched[way].push_back(point.y());
  }
}

/// A triangle's area between two keys is a mix of those that it has with the widths of either and the heights of
/// either.
bool Traveller::could_flip(const std::vector<Vec2>& first, const std::vector<Vec2>& second) const {
  return std::ranges::any_of(shell_.flat.triangles, [&](const Triangle& corners) {
    const auto area = [&](const std::vector<Vec2>& widths, const std::vector<Vec2>& heights) {
      const auto side = [&](int k) {
        return Vec2((widths[corners[k]] - widths[corners[0]]).x(), (heights[corners[k]] - heights[corners[0]]).y());
      };
      return geometry::cross(side(1), side(2));
    };
    // The part's own turn weights the two, by up to this much.
    constexpr float kMostWeight = 4;
    const auto [less, more] = std::minmax({area(first, second), area(second, first)});
    return kMostWeight * less + more < 0;
  });
}

std::vector<Key> Traveller::keys(int steps, bool in_depth) {
  const auto moment = [&](int step) { return static_cast<float>(step) / static_cast<float>(steps); };
  std::vector<Key> keys(steps + 1, {rest_, {}});
  for (int step = 1, calmings = 0; step <= steps; ++step) {
    keys[step].points = 2 * step == steps ? midway_.points : slid_to(moment(step)).points;
    if (calmings == kMostCalmings || !could_flip(keys[step - 1].points, keys[step].points)) continue;
    // With no change in height but a common rise, none can.
    const float kept = ++calmings == kMostCalmings ? 0 : 0.5F;
    float rise = 0;
    for (int vertex = 0; vertex < shell_.size(); ++vertex)
      rise += (risen_[vertex] - rest_[vertex]).y() / static_cast<float>(rest_.size());
    for (int vertex = 0; vertex < shell_.size(); ++vertex)
      risen_[vertex].y() = std::lerp(rest_[vertex].y() + rise, risen_[vertex].y(), kept);
    midway_ = slid_to(0.5F);
    step = 0;
  }
  for (int step = 0; step <= steps; ++step) {
    const geometry::Surface solid = solid_at(moment(step));
    const Heading from = heading(moment(step));
    for (int vertex = 0; vertex < shell_.size(); ++vertex)
      keys[step].depths.push_back(from.toward.dot(solid.points[vertex]));
    if (in_depth && step < steps) add_depth(DepthSpan(solid, from, shell_.edge / 2), keys[step]);
  }
  return keys;
}

}  // namespace pegbar::builders
