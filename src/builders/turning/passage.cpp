#include "builders/turning/passage.hpp"

#include "builders/turning/hand_over.hpp"
#include "builders/turning/look.hpp"
#include "core/lists.hpp"
#include "geometry/harmonic.hpp"
#include "geometry/registration.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

using geometry::Slid;
using geometry::SlideGoal;

constexpr float kLookSide = 128;     // Pixels.
constexpr float kFinestLook = 0.2F;  // Edges to a pixel.
constexpr float kWellSeen = 0.6F;
constexpr int kFewestShared = 12;  // Vertices, to fit a harmonic map to.

/// One end of a passage, while its keys are being found. `t` runs from 0 at its own angle to 1 at the other's.
class Traveller {
 public:
  Traveller(const PassageEnd& end, float span)
      : end_(end),
        shell_(*end.shell),
        span_(span),
        slider_(shell_.flat),
        rest_(shell_.points()),
        arrival_(shell_.solid.points),
        risen_(rest_) {
    midway_ = slid_to(0.5F);
  }

  [[nodiscard]] const Slid& midway() const { return midway_; }
  [[nodiscard]] Heading heading(float t) const { return Heading(end_.heading.yaw + t * span_); }
  [[nodiscard]] Look look(const Lattice& lattice) const { return {shell_, midway_, heading(0.5F), lattice}; }

  /// Where a point of its own plane is, midway.
  [[nodiscard]] Vec2 carried(const Vec2& mark) const {
    const auto outside = [&](const Triangle& corners) {
      return (blend(rest_, corners, corner_shares(rest_, corners, mark)) - mark).squaredNorm();
    };
    const Triangle& corners = *std::ranges::min_element(shell_.flat.triangles, {}, outside);
    return blend(midway_.points, corners, corner_shares(rest_, corners, mark));
  }

  /// The point of its solid that a midway look shows well at a place, if it does.
  [[nodiscard]] std::optional<Vec3> surface_at(const Look& own, const Lattice& lattice, const Vec2& place) const {
    if (image::nearest(own.trust, lattice.to_pixels(place)) < kWellSeen) return std::nullopt;
    const Triangle& corners = shell_.flat.triangles[image::nearest(own.triangles, lattice.to_pixels(place))];
    return blend(shell_.solid.points, corners, corner_shares(midway_.points, corners, place));
  }

  /// `drift` is how far off the other end has each vertex, midway. `shared` are those that both show.
  void turn_flat(const std::vector<Vec2>& drift, const std::vector<int>& shared) {
    for (int vertex = 0; vertex < shell_.size(); ++vertex) {
      // The far side goes too, since the silhouette is taken from both.
      arrival_[vertex] += heading(0.5F).lift(drift[vertex]);
      if (shell_.behind[vertex] != vertex) arrival_[shell_.behind[vertex]] += heading(0.5F).lift(drift[vertex]);
    }
    settle();
    if (count(shared) >= kFewestShared) fit_maps(shared);
  }

  void turn_solid(const Shell& other, const std::vector<geometry::FeaturePoint>& features) {
    arrival_ = geometry::register_surface(shell_.solid, other.solid, features);
    settle();
  }

  std::vector<Key> keys(int steps, bool in_depth) {
    std::vector<Key> keys;
    for (int step = 0; step <= steps; ++step) {
      const float t = static_cast<float>(step) / static_cast<float>(steps);
      const geometry::Surface solid = solid_at(t);
      Key& key = keys.emplace_back();
      if (2 * step == steps) key.points = midway_.points;
      if (2 * step != steps) key.points = step == 0 ? rest_ : slid_to(t).points;
      for (int vertex = 0; vertex < shell_.size(); ++vertex)
        key.depths.push_back(heading(t).toward.dot(solid.points[vertex]));
      if (in_depth) add_depth(DepthSpan(solid, heading(t), shell_.edge / 2), key);
    }
    return keys;
  }

 private:
  template <class Vector>
  static Vector blend(const std::vector<Vector>& values, const Triangle& corners, const Vec3& shares) {
    return shares[0] * values[corners[0]] + shares[1] * values[corners[1]] + shares[2] * values[corners[2]];
  }

  [[nodiscard]] geometry::Surface solid_at(float t) const {
    geometry::Surface solid = shell_.solid;
    for (int vertex = 0; vertex < count(arrival_); ++vertex)
      solid.points[vertex] += t * (arrival_[vertex] - solid.points[vertex]);
    return solid;
  }

  /// Finds the heights at the far end, and the midway key anew.
  void settle() {
    SlideGoal goal{1, rest_, {}, {}, {}};
    for (int vertex = 0; vertex < shell_.size(); ++vertex)
      goal.front.push_back(arrival_[vertex].y() + shell_.margins[vertex].y());
    risen_ = slider_.follow(goal);
    midway_ = slid_to(0.5F);
  }

  [[nodiscard]] SlideGoal goal_at(float t) const {
    SlideGoal goal{0, {}, {}, {}, shell_.margins};
    const auto across = [&, right = heading(t).right](int vertex) {
      return std::lerp(right.dot(shell_.solid.points[vertex]), right.dot(arrival_[vertex]), t);
    };
    for (int vertex = 0; vertex < shell_.size(); ++vertex) {
      goal.points.emplace_back(rest_[vertex].x(), std::lerp(rest_[vertex].y(), risen_[vertex].y(), t));
      goal.front.push_back(across(vertex));
      goal.back.push_back(across(shell_.behind[vertex]));
    }
    return goal;
  }

  Slid slid_to(float t) {
    SlideGoal goal = goal_at(t);
    if (!shared_.empty()) follow_maps(t, goal);
    Slid slid = slider_.slide(goal);
    for (int vertex = 0; vertex < count(end_.shared); ++vertex) slid.trust[vertex] = end_.shared[vertex] ? 1 : 0;
    return slid;
  }

  /// The shared region as it is midway is the domain, and a harmonic map takes it to each end.
  void fit_maps(const std::vector<int>& shared) {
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
  void follow_maps(float t, SlideGoal& goal) const {
    const int end = t < 0.5F ? 0 : 1;
    const double share = std::abs(2.0 * t - 1);
    std::vector<double> misses;
    double mean = 0;
    for (int k = 0; k < count(shared_); ++k) {
      const Point2 place = geometry::harmonic_between(maps_[end].unmoved(), maps_[end], share, domain_[k]);
      mean += misses.emplace_back(place.x() + share * details_[end][k] - goal.front[shared_[k]]) / count(shared_);
    }
    // The region as a whole keeps the parallax of its depth, and eases into its margins.
    for (int k = 0; k < count(shared_); ++k)
      goal.front[shared_[k]] +=
          smoothstep(kWellSeen, 1, midway_.trust[shared_[k]]) * static_cast<float>(misses[k] - mean);
  }

  void add_depth(const DepthSpan& depths, Key& key) {
    std::vector<Vec2> spans;
    for (int vertex = 0; vertex < shell_.size(); ++vertex) {
      const Vec2 span = depths.at(key.points[vertex] - shell_.margins[vertex]);
      key.depths[vertex] = spans.emplace_back(shell_.behind[vertex] == vertex ? Vec2::Constant(span.mean()) : span)[0];
    }
    for (int way = 0; way < 2; ++way) {
      const float pitch = radians(way == 0 ? kFullPitch : -kFullPitch);
      SlideGoal goal{1, key.points, {}, {}, shell_.margins};
      for (int vertex = 0; vertex < shell_.size(); ++vertex) {
        const float margin = shell_.margins[vertex].y();
        const Vec2 heights =
            std::cos(pitch) * (key.points[vertex].y() - margin) - std::sin(pitch) * spans[vertex].array();
        goal.front.push_back(heights[0]);
        goal.back.push_back(heights[1]);
      }
      for (const Vec2& point : slider_.slide(goal).points) key.pitched[way].push_back(point.y());
    }
  }

  const PassageEnd& end_;
  const Shell& shell_;
  float span_;
  geometry::Slider slider_;
  std::vector<Vec2> rest_;
  std::vector<Vec3> arrival_;  ///< Its solid at the far end.
  std::vector<Vec2> risen_;    ///< `rest_`, at the heights of the far end.
  Slid midway_;

  std::vector<int> shared_;
  std::vector<Point2> domain_;
  std::array<geometry::HarmonicMap, 2> maps_;
  std::array<std::vector<double>, 2> details_;
};

using Pair = std::array<Traveller*, 2>;

Lattice midway_lattice(const Pair& pair, float edge) {
  Box2 box;
  for (const Traveller* one : pair) {
    for (const Vec2& point : one->midway().points) box.extend(point);
  }
  return Lattice::around(box, std::max(box.sizes().maxCoeff() / kLookSide, kFinestLook * edge), 1);
}

/// Finds what the two ends both show, and sets each on its way to where the other has it.
void bring_together(const Pair& pair, const std::array<PassageEnd, 2>& ends, const Lattice& lattice, Method method) {
  const std::array looks{pair[0]->look(lattice), pair[1]->look(lattice)};
  std::vector<Tie> ties;
  for (int k = 0; k < count(ends[0].marks); ++k)
    ties.push_back({pair[0]->carried(ends[0].marks[k]), pair[1]->carried(ends[1].marks[k])});
  const Drift drift(looks[0], looks[1], lattice, ties);
  std::array<std::vector<Vec2>, 2> moves;
  std::array<std::vector<geometry::FeaturePoint>, 2> features;
  for (int end = 0; end < 2; ++end) {
    const Slid& own = pair[end]->midway();
    const float way = end == 0 ? 1 : -1;
    for (int vertex = 0; vertex < count(own.points); ++vertex) {
      const Vec2& place = own.points[vertex];
      const Vec2& move = moves[end].emplace_back(way * drift.at(place + way * drift.at(place) / 2));
      const std::optional<Vec3> there = pair[1 - end]->surface_at(looks[1 - end], lattice, place + move);
      if (there && own.trust[vertex] >= kWellSeen) features[end].push_back({vertex, *there});
    }
  }
  for (int end = 0; end < 2; ++end) {
    if (method == Method::kMorph) {
      pair[end]->turn_solid(*ends[1 - end].shell, features[end]);
    } else {
      pair[end]->turn_flat(moves[end], mapped(features[end], &geometry::FeaturePoint::vertex));
    }
  }
}

}  // namespace

std::array<Course, 2> plan_passage(const std::array<PassageEnd, 2>& ends, const PassageOptions& options) {
  const bool in_depth = options.method == Method::kMorph;
  std::array<Course, 2> courses;
  if (ends[0].shell->size() == 0 || ends[1].shell->size() == 0) {
    for (int end = 0; end < 2; ++end) {
      if (ends[end].shell->size() == 0) continue;
      courses[end].keys = Traveller(ends[end], end == 0 ? options.span : -options.span).keys(options.steps, in_depth);
      courses[end].reaches.assign(ends[end].shell->size(), options.span);
    }
    return courses;
  }
  Traveller first(ends[0], options.span);
  Traveller second(ends[1], -options.span);
  const Lattice lattice = midway_lattice({&first, &second}, ends[0].shell->edge);
  bring_together({&first, &second}, ends, lattice, options.method);
  courses[0].keys = first.keys(options.steps, in_depth);
  courses[1].keys = second.keys(options.steps, in_depth);
  hand_over(find_seam(first.look(lattice), second.look(lattice), lattice), lattice, options, courses);
  return courses;
}

}  // namespace pegbar::builders
