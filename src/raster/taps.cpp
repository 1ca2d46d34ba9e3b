#include "raster/taps.hpp"

#include <cmath>

namespace pegbar::raster {
namespace {

constexpr double kGoldenAngle = 2.399963229728653;

Tap tap_at(double distance, double angle) {
  return {static_cast<float>(distance * std::cos(angle)), static_cast<float>(distance * std::sin(angle)),
          static_cast<float>(distance)};
}

}  // namespace

const std::array<Tap, kSearchTaps>& search_taps() {
  static const auto kTaps = [] {
    std::array<Tap, kSearchTaps> taps;
    for (int k = 0; k < kSearchTaps; ++k) taps[k] = tap_at(std::pow(k / (kSearchTaps - 1.0), 0.8), k * kGoldenAngle);
    return taps;
  }();
  return kTaps;
}

const std::array<Tap, kFilterTaps>& filter_taps() {
  static const auto kTaps = [] {
    constexpr int kPairs = kFilterTaps / 2;
    std::array<Tap, kFilterTaps> taps;
    for (int k = 0; k < kPairs; ++k) {
      taps[k] = tap_at(std::sqrt((k + 0.5) / kPairs), k * kGoldenAngle / 2);
      taps[k + kPairs] = {-taps[k].x, -taps[k].y, taps[k].distance};
    }
    return taps;
  }();
  return kTaps;
}

const std::array<TurnedTap, kOcclusionTaps>& occlusion_taps(int row) {
  static const auto kTaps = [] {
    constexpr int kPatterns = 16;
    std::array<std::array<TurnedTap, kOcclusionTaps>, 4> rows;
    for (int index = 0; index < kPatterns * kOcclusionTaps; ++index) {
      const Tap tap = tap_at((index + 4.0) / (kPatterns * kOcclusionTaps + 4), index * kGoldenAngle);
      // Strides that are prime to the count give each node taps all round it.
      const int pattern = (index + 5 * (index / kPatterns)) % kPatterns;
      TurnedTap& turned = rows[pattern / 4][index / kPatterns];
      for (std::size_t column = pattern % 4; column < turned.x.size(); column += 4) {
        turned.x[column] = tap.x;
        turned.y[column] = tap.y;
      }
    }
    return rows;
  }();
  return kTaps[row % 4];
}

}  // namespace pegbar::raster
