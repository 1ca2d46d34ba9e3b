#pragma once

#include <deque>

#include "raster/facets.hpp"
#include "raster/light.hpp"
#include "raster/shards.hpp"

namespace pegbar::raster {

/// The sheets of a scene, sorted into tiles. The scene must outlive this.
struct Sheets {
  Sheets(const Scene& scene, cv::Size canvas);

  std::vector<FlatSurface> surfaces;  ///< For each sheet.
  std::vector<Shard> shards;
  std::vector<int> owners;  ///< For each shard, its sheet.
  Bins bins;                ///< Of the shards.
};

/// What a sheet's cards paint in one tile, in one blend mode.
struct Coat {
  alignas(64) std::array<PackedColour, kTilePixels + kSamples> pixels;  ///< With a vector to spare.
  cv::Rect painted;                                                     ///< From the tile's origin.
  BlendMode blend = BlendMode::kNormal;
  LocalPlane depth;
  bool opaque = false;  ///< All over the tile.

  /// Of its rows, those in the range.
  void lay_on(cv::Point origin, Image& canvas, cv::Range rows = {0, kTileSide}) const;
};

/// Paints and lights the coats of one tile after another, in the same memory. Most are clear of all else in depth, and
/// can be laid whole; only the rest need be sorted sample by sample.
class CoatStack {
 public:
  /// `field` may be null.
  CoatStack(const Sheets& sheets, const LightField* field) : sheets_(sheets), field_(field) {}

  /// `pixels` are a tile's, and `solids` the depths of the triangles in it, which hide all beyond `hidden_from`.
  void paint(const cv::Rect& pixels, const DepthRange& solids, float hidden_from);

  /// For a tile with no solids: lays those rows of the coats `among` in which they do not cross, and leaves them the
  /// rest.
  void lay_clear_rows(cv::Point origin, Image& canvas);

  /// Each from the back to the front.
  std::vector<Coat*> behind;
  std::vector<Coat*> among;
  std::vector<Coat*> before;
  bool hides_solids = false;

 private:
  /// Shards in a row that make one coat.
  struct Group {
    std::span<const int> shards;
    const FlatSurface* surface = nullptr;
    BlendMode blend = BlendMode::kNormal;
    DepthRange depths = {};
  };

  void gather_groups(const cv::Rect& pixels);
  [[nodiscard]] cv::Range tangled(const cv::Rect& pixels, const DepthRange& solids) const;
  Coat* paint_group(const Group& group, const cv::Rect& pixels, std::size_t slot);

  const Sheets& sheets_;
  const LightField* field_;
  std::vector<Group> groups_;
  std::deque<Coat> coats_;
};

}  // namespace pegbar::raster
