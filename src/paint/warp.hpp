#pragma once

#include <span>
#include <vector>

#include "paint/point.hpp"

namespace pegbar::paint {

/// A place that is known to go to another.
struct Pull {
  Point from;
  Point to;
  float weight = 1;
};

/// Turns and scales about one place, and takes that to another.
struct Similarity {
  Point from;
  Point to;
  Point turn = 1;

  Point operator()(Point place) const { return place + (to - from) + (turn - 1.0F) * (place - from); }
};

/// The nearest to all the pulls. Where they leave the turn open, there is none.
Similarity best_similarity(std::span<const Pull> pulls);

/// Moving least squares (Schaefer et al. 2006): each place goes as the similarity that best fits the pulls near it.
class Warp {
 public:
  Warp() = default;
  /// Pulls that are within about `softness` of a place count alike there.
  Warp(std::vector<Pull> pulls, float softness) : pulls_(std::move(pulls)), softness_(softness) {}

  [[nodiscard]] Similarity near(Point place) const;
  Point operator()(Point place) const { return near(place)(place); }

 private:
  std::vector<Pull> pulls_;
  float softness_ = 1;
};

/// Evenly spaced ones, if there are more than `most`.
template <class Item>
std::vector<Item> thinned(std::vector<Item> items, int most) {
  if (count(items) <= most) return items;
  std::vector<Item> kept(most);
  for (int k = 0; k < most; ++k) kept[k] = items[(2 * k + 1) * items.size() / (std::size_t{2} * most)];
  return kept;
}

}  // namespace pegbar::paint
