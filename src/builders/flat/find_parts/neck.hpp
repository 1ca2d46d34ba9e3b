#pragma once

#include <optional>

#include "builders/flat/find_parts/anatomy.hpp"

namespace pegbar::builders::parting {

/// A cut that takes a head off a figure.
struct NeckCut {
  Ball neck;                  ///< Its middle, and half its length.
  std::vector<Vec2> outline;  ///< Round the head, and back along the chin or straight across.
  bool clear = false;         ///< Beyond doubt.
};

/// The best cut between two hollows of the outline that leaves something round and high up, if any is good.
std::optional<NeckCut> find_neck(const Tracing& tracing, const Anatomy& anatomy);

}  // namespace pegbar::builders::parting
