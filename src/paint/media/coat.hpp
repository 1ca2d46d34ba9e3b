#pragma once

#include <span>

#include "paint/media/tile.hpp"
#include "paint/trace.hpp"

namespace pegbar::paint {

/// A grid of pixels, or of the water's cells, over the page.
struct Raster {
  float scale = 1;    ///< Its pixels to one of the page's.
  Point origin;       ///< Where on it the page's corner is.
  cv::Rect tiles;     ///< Those that are to be painted.
  float grain = 1;    ///< The page's pixels to a texel of the paper.
  float blur = 1.5F;  ///< Its pixels over which a hard edge fades.
  int seed = 0;
  Vec3 paper = Vec3::Ones();  ///< sRGB.

  [[nodiscard]] float texel() const { return scale * grain; }
};

/// A straight piece of a line. Places and radii are in the raster's pixels; the paper and the streaks in texels.
struct Segment {
  Node from;
  Node to;
  Point twist_from;  ///< From steps on the raster to steps on the paper.
  Point twist_to;
  float rest = 0;  ///< The paint that gathers here while the pen lingers, in strokes.
};

/// One touch of a scraper.
struct Stamp {
  Point at;
  Point axis;  ///< Along the tip, and as long as its radius.
  float weight = 1;
  std::array<const cv::Mat4b*, 2> tips{};  ///< For the pressures on either side of its own.
  float share = 0;                         ///< Of the second.
};

/// What a coat has in one tile.
struct CoatPiece {
  cv::Point tile;
  std::span<const int> segments;
  std::span<const int> stamps;
};

/// A trace, made ready for painting on a raster. The trace must outlive it.
struct Coat {
  static constexpr int kGridStep = 16;

  Coat(const Trace& painted, const Raster& raster);
  Coat(const Coat&) = delete;
  Coat(Coat&&) noexcept = default;

  const Trace& trace;
  Raster on;
  float margin = 0;  ///< How far beyond its radius it may leave a mark.
  std::vector<Segment> segments;
  std::vector<Stamp> stamps;
  std::vector<CoatPiece> pieces;

  /// For a fill, the paper's place at every kGridStep pixels from the corner of `grid_tiles`.
  cv::Mat_<cv::Vec2f> grid;
  cv::Rect grid_tiles;
  std::vector<std::vector<std::array<Point, 2>>> edges;  ///< For each row of those tiles, the outline that crosses it.
  Node inside;                                           ///< A fill's radius and pressure.

 private:
  std::vector<int> listed_;  ///< What the pieces refer to.
};

/// How far beyond its radius a brush may leave a mark, in texels of the paper.
float spill_of(const Brush& brush);

/// The box on the page that holds all of a trace's paint.
Bounds painted_bounds(const Trace& trace, float grain);

/// The tiles of a raster that a box on the page touches.
cv::Rect tiles_under(const Bounds& bounds, const Raster& raster);

/// Which pixels of a tile, and of the ring round it, are inside a fill: a bit for each, from the left.
std::array<std::uint64_t, kTileSide + 2> inside_of(const Coat& coat, cv::Point tile);

}  // namespace pegbar::paint
