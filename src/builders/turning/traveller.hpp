#pragma once

#include <optional>

#include "builders/turning/look.hpp"
#include "builders/turning/passage.hpp"
#include "geometry/harmonic.hpp"
#include "geometry/registration.hpp"

namespace pegbar::builders {

/// One end of a passage, while its keys are being found. `t` runs from 0 at its own angle to 1 at the other end's.
/// Until it is told more, it turns as its solid does.
class Traveller {
 public:
  /// `end` must outlive it, and have a mesh. `span` is negative for the second of a pair.
  Traveller(const PassageEnd& end, float span);

  [[nodiscard]] const geometry::Slid& midway() const { return midway_; }
  [[nodiscard]] Look look(const Lattice& lattice) const { return {shell_, midway_, heading(0.5F), lattice}; }

  /// Where a point of its own plane is, midway.
  [[nodiscard]] Vec2 carried(const Vec2& mark) const;

  /// The point of its solid that its look shows well at a place, if there is one.
  [[nodiscard]] std::optional<Vec3> surface_at(const Look& own, const Lattice& lattice, const Vec2& place) const;

  /// `drift` is how far off the other end has each vertex, midway, and `shared` are those that both show.
  void turn_flat(const Shell& other, const std::vector<Vec2>& drift, const std::vector<int>& shared);

  void turn_solid(const Shell& other, std::vector<geometry::FeaturePoint> features);

  /// Its face turns less than the camera, by this many degrees at the far end: few artists turn a three-quarter view
  /// the whole way.
  void hold_back(const Shell& other, float degrees);

  /// It keeps its face to the camera, and only moves and stretches into the other's place.
  void keep_face(const Shell& other);

  std::vector<Key> keys(int steps, bool in_depth);

 private:
  [[nodiscard]] Heading heading(float t) const { return Heading(end_.heading.yaw + t * span_); }
  /// How far its solid has gone toward the other's.
  [[nodiscard]] float progress(float t) const { return t / (t + (1 - t) * own_say_); }
  [[nodiscard]] geometry::Surface solid_at(float t) const;
  [[nodiscard]] geometry::SlideGoal goal_at(float t) const;
  [[nodiscard]] Affine holding(float t) const;
  geometry::Slid slid_to(float t);
  void settle(const Shell& other);
  void fit_maps(const std::vector<int>& shared);
  void follow_maps(float t, geometry::SlideGoal& goal) const;
  void add_depth(const DepthSpan& depths, Key& key);
  [[nodiscard]] bool could_flip(const std::vector<Vec2>& first, const std::vector<Vec2>& second) const;

  const PassageEnd& end_;
  const Shell& shell_;
  float span_;
  geometry::Slider slider_;
  std::vector<Vec2> rest_;
  std::vector<Vec3> arrival_;  ///< Its solid at the far end.
  std::vector<Vec2> risen_;    ///< `rest_`, at the heights of the far end.
  std::vector<float> nudges_;  ///< From its silhouette at the far end to the outline that is drawn there.
  float own_say_ = 1;          ///< Midway, the weight of its own solid over that of the other's.
  Vec3 pivot_ = Vec3::Zero();
  float held_back_ = 0;  ///< Degrees by which the solid turns with the camera, about the pivot.
  geometry::Slid midway_;

  std::vector<int> shared_;
  std::vector<Point2> domain_;  ///< For each of those, its place midway.
  std::array<geometry::HarmonicMap, 2> maps_;
  std::array<std::vector<double>, 2> details_;
};

}  // namespace pegbar::builders
