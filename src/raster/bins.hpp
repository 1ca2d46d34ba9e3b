#pragma once

#include <vector>

#include "raster/tile.hpp"

namespace pegbar::raster {

/// Something for each tile of a canvas.
template <class Bin>
class TileGrid {
 public:
  explicit TileGrid(cv::Size canvas)
      : grid_((canvas.width + kTileSide - 1) / kTileSide, (canvas.height + kTileSide - 1) / kTileSide),
        bins_(grid_.area()) {}

  /// Calls `visit` with the bin and the pixels of each tile that the box touches.
  template <class Visit>
  void under(cv::Rect box, const Visit& visit) {
    box &= cv::Rect({}, grid_ * kTileSide);
    for (int row = box.y / kTileSide; row * kTileSide < box.br().y; ++row) {
      for (int column = box.x / kTileSide; column * kTileSide < box.br().x; ++column) {
        visit(bins_[row * grid_.width + column], cv::Rect(column * kTileSide, row * kTileSide, kTileSide, kTileSide));
      }
    }
  }

  /// That of the tile that holds this pixel.
  [[nodiscard]] const Bin& at(cv::Point pixel) const {
    return bins_[pixel.y / kTileSide * grid_.width + pixel.x / kTileSide];
  }

  [[nodiscard]] int rows() const { return grid_.height; }

 private:
  cv::Size grid_;
  std::vector<Bin> bins_;
};

/// For each tile, the things whose boxes touch it, in the order that they were added.
struct Bins : TileGrid<std::vector<int>> {
  using TileGrid::TileGrid;

  void add(int item, const cv::Rect& box) {
    under(box, [&](std::vector<int>& bin, const cv::Rect& /*tile*/) { bin.push_back(item); });
  }
};

}  // namespace pegbar::raster
