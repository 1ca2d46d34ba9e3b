#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace pegbar::formats::bvh {

/// To the nearest of that many steps in a unit.
inline float rounded(float value, double steps) {
  return static_cast<float>(std::rint(value * steps) / steps);
}

/// The fewest digits that read back as the same float, with no exponent, which some readers cannot take.
inline void append_number(float value, std::string& text) {
  std::array<char, 64> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value + 0.0F, std::chars_format::fixed).ptr);
}

}  // namespace pegbar::formats::bvh
