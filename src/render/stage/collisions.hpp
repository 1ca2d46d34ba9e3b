#pragma once

#include "core/progress.hpp"
#include "render/stage/blocking.hpp"

namespace pegbar::render {

/// A run of frames on which a character passes through a prop.
struct Collision {
  int character = 0;  ///< Among the shot's, as is the prop.
  int prop = 0;
  int first = 1;
  int last = 1;
  std::string joint;  ///< The one whose flesh goes in first.
};

/// By their first frames. Touching does not count, nor does a prop while the character holds it, takes it or lets it
/// go.
std::vector<Collision> find_collisions(const Blocking& blocking, int first, int last, const Progress& progress = {});

}  // namespace pegbar::render
