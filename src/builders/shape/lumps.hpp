#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "builders/shape/silhouette.hpp"
#include "geometry/volume.hpp"

namespace pegbar::builders {

/// A part taken apart into a body and the lumps on it.
struct Lumpy {
  std::vector<Silhouette> body;  ///< They keep the whole part's bounds.
  std::vector<geometry::Volume> lumps;
};

/// Silhouettes alone put whatever sticks out of a profile at the middle of the front, as a nose is. A lump is a patch
/// of colour that sticks out of the profile and shows off the middle of the front, at the same height: a frog's eyes.
Lumpy find_lumps(const std::vector<PartDrawing>& drawings, const std::vector<Silhouette>& silhouettes, float cell);

/// Cuts the lobes off the body's front silhouette, and makes a lump of each at its own depth.
void add_lobes(Lumpy& lumpy, const std::vector<Lobe>& lobes, float cell);

}  // namespace pegbar::builders
