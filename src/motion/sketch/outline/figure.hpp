#pragma once

#include <optional>
#include <vector>

#include "motion/sketch/outline/region.hpp"

namespace pegbar::motion::sketch {

/// The person that a region shows, in whatever proportions.
struct OutlinedFigure {
  Vec2 head = Vec2::Zero();  ///< Its middle.
  Vec2 neck = Vec2::Zero();
  Vec2 hips = Vec2::Zero();
  std::vector<Stroke> arms;  ///< The middle lines, outward, of those that stand clear of the trunk: at most two.
  std::vector<Stroke> legs;  ///< Likewise, but one at least, which may be two that lie together.
  float cost = 0;            ///< Of how unlike a person it is.
};

/// Shares out the parts that stick out of the region among a head, arms and legs. Nothing if it has no such parts.
std::optional<OutlinedFigure> find_figure(const Region& whole);

}  // namespace pegbar::motion::sketch
