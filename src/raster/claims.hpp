#pragma once

#include "raster/samples.hpp"

namespace pegbar::raster {

/// Finds which opaque facet each sample of a tile shows before any is shaded, so that nothing hidden is.
class Claims {
 public:
  /// Leaves their depths in the tile.
  void draw(const Facets& facets, Tile& tile);

  /// The next that is seen, from the last to be drawn, and its fragments. Null after the first.
  const Facet* next_seen(const Tile& tile, Fragments& fragments);

 private:
  void add_whole_pixels(const Claim& claim, const Tile& tile, Fragments& fragments);
  void add_share(int pixel, Coverage coverage, Fragments& fragments);

  std::vector<Facet> facets_;
  std::vector<Claim> claims_;
  std::vector<Share> shares_;
  PixelSet taken_pixels_{};  ///< By later claims.
  std::array<Coverage, kTilePixels> taken_samples_{};
};

}  // namespace pegbar::raster
