#pragma once

#include <algorithm>
#include <vector>

namespace pegbar {

/// The value that a `share` of the others lie below; `otherwise` if there are none.
inline float quantile(std::vector<float> values, float share, float otherwise = 0) {
  if (values.empty()) return otherwise;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size() - 1) + 0.5F);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

inline float median(std::vector<float> values, float otherwise = 0) {
  return quantile(std::move(values), 0.5F, otherwise);
}

}  // namespace pegbar
