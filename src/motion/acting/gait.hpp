#pragma once

#include "model/character.hpp"

namespace pegbar::motion {

/// How a clip goes over the ground. The character and the clip must outlive this.
class Gait {
 public:
  Gait(const Character& character, const Clip& clip);

  /// Whether it ends as it starts, wherever that is.
  [[nodiscard]] bool is_cycle() const { return is_cycle_; }

  /// How far it has gone by then. A cycle goes evenly, so its sway stays in its poses.
  [[nodiscard]] Vec3 gone(float seconds) const;

  /// For a flat character that walks in place, the speed that its lowest paint implies.
  [[nodiscard]] Vec3 tread_speed() const;

 private:
  const Character* character_;
  const Clip* clip_;
  bool is_cycle_ = false;
  Vec3 speed_ = Vec3::Zero();  ///< Of a cycle.
  int leader_ = kNone;         ///< Of any other clip that travels, the highest joint that goes along,
  Vec3 start_ = Vec3::Zero();  ///< and where that starts.
};

}  // namespace pegbar::motion
