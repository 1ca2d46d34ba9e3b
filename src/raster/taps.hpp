#pragma once

#include <array>

#include "raster/tile.hpp"

/// Places in the unit disc at which a map is read.
namespace pegbar::raster {

struct Tap {
  float x = 0;
  float y = 0;
  float distance = 0;
};

inline constexpr int kSearchTaps = 10;
inline constexpr int kFilterTaps = 12;
inline constexpr int kOcclusionTaps = 8;

/// From the centre out, and closer near it, where a caster need not be far off to matter.
const std::array<Tap, kSearchTaps>& search_taps();

/// Even, and in opposite pairs, so that a shadow's edge stays where it is.
const std::array<Tap, kFilterTaps>& filter_taps();

/// A tap for nodes side by side. The pattern repeats every four nodes each way, and smoothing takes it out.
struct TurnedTap {
  std::array<float, kSamples + 4> x{};
  std::array<float, kSamples + 4> y{};
};

const std::array<TurnedTap, kOcclusionTaps>& occlusion_taps(int row);

}  // namespace pegbar::raster
