#pragma once

#include <vector>

#include "core/math.hpp"

namespace pegbar::motion {

/// A smooth way through some places, measured over the ground. It goes straight on past its ends.
class Route {
 public:
  /// Throws InputError if they are all at one place.
  explicit Route(std::vector<Vec3> places);

  [[nodiscard]] float length() const { return stations_.back().distance; }

  struct Station {
    float distance = 0;
    Vec3 place = Vec3::Zero();
    float heading = 0;  ///< Radians about +Y, from +Z.
  };

  [[nodiscard]] Station at(float distance) const;

 private:
  std::vector<Station> stations_;
};

/// Radians about +Y, from +Z.
inline float heading_of(const Vec3& way) {
  return std::atan2(way.x(), way.z());
}

}  // namespace pegbar::motion
