#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace pegbar {

/// The value that a `share` of the others lie below; `otherwise` if there are none.
inline float quantile(std::vector<float> values, float share, float otherwise = 0) {
  if (values.empty()) return otherwise;
  const auto place = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

inline float median(std::vector<float> values, float otherwise = 0) {
  return quantile(std::move(values), 0.5F, otherwise);
}

}  // namespace pegbar
