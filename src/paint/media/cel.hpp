#pragma once

#include <memory>

#include "paint/media/coat.hpp"

namespace pegbar::paint {

/// The paint of one layer. Copies share their tiles, and painting on one leaves the others as they were.
class PaintedCel {
 public:
  explicit PaintedCel(cv::Size tiles) : columns_(tiles.width), tiles_(tiles.area()) {}

  /// Paints the traces, in their order, on those of its tiles that the raster names. The result is the same on any
  /// number of threads.
  void paint(std::span<const Trace> traces, const Raster& raster);

  /// Null where nothing is painted.
  [[nodiscard]] const StoredTile* tile(cv::Point place) const { return tiles_[place.y * columns_ + place.x].get(); }

 private:
  struct Application;

  void apply(std::span<const Application> applications, const cv::Rect& tiles);

  int columns_;
  std::vector<std::shared_ptr<const StoredTile>> tiles_;
};

/// How many traces at the start of these are wet together; 1 for one that is dry.
int wash_length(std::span<const Trace> traces);

/// Asks that memory which has not been written yet come in large pages, which saves a quarter of the time of a frame.
void ask_for_large_pages(void* memory, std::size_t bytes);

/// How many tiles a picture takes.
inline cv::Size tiles_for(cv::Size pixels) {
  return {(pixels.width + kTileSide - 1) / kTileSide, (pixels.height + kTileSide - 1) / kTileSide};
}

/// The part of a picture that a tile stands for.
inline Image tile_of(const Image& picture, cv::Point tile) {
  return picture(cv::Rect(tile * kTileSide, cv::Size(kTileSide, kTileSide)) & cv::Rect({}, picture.size()));
}

}  // namespace pegbar::paint
