#pragma once

#include <map>

#include "builders/cutout/moment.hpp"

namespace pegbar::cutout {

/// By bone, the map to its space from the one that meshes are bound in.
using Binds = std::map<int, Affine2>;

struct Binding {
  std::vector<Point2> vertices;
  Binds binds;
  double miss = 0;  ///< The farthest that a bone's map puts a vertex from where that bone has it.
};

/// The formats keep a weighted vertex once for each bone, and glTF keeps it once, with a matrix for each bone. Finds
/// those, as near to the setup pose as they can be, and keeping the `known` ones.
Binding bind_mesh(const Attachment& mesh, const Moment& setup, const Binds& known);

}  // namespace pegbar::cutout
