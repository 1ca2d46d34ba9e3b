#pragma once

#include <vector>

#include "core/easing.hpp"

namespace pegbar {

/// A number, a place or a colour that may change from frame to frame.
struct Keyed {
  struct Key {
    int frame = 1;
    Vec4 value = Vec4::Zero();
    Easing ease = {};  ///< On the way to it.
  };

  Keyed() = default;
  explicit Keyed(const Vec4& value) : keys{{1, value}} {}
  explicit Keyed(float value) : Keyed(Vec4(value, 0, 0, 0)) {}

  /// The first and last keys hold before and after. Zero if there are none.
  [[nodiscard]] Vec4 value(double frame) const;
  [[nodiscard]] Vec3 place(double frame) const { return value(frame).head<3>(); }
  [[nodiscard]] float number(double frame) const { return value(frame).x(); }

  std::vector<Key> keys;  ///< By rising frame.
};

}  // namespace pegbar
