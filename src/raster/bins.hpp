#pragma once

#include <span>
#include <vector>

#include "raster/tile.hpp"

namespace pegbar::raster {

/// For each tile of a canvas, the things whose boxes touch it, in the order that they were added.
class Bins {
 public:
  explicit Bins(cv::Size canvas)
      : grid_((canvas.width + kTileSide - 1) / kTileSide, (canvas.height + kTileSide - 1) / kTileSide),
        items_(grid_.area()) {}

  void add(int item, cv::Rect box) {
    box &= cv::Rect({}, grid_ * kTileSide);
    for (int row = box.y / kTileSide; row * kTileSide < box.br().y; ++row) {
      for (int column = box.x / kTileSide; column * kTileSide < box.br().x; ++column) {
        items_[row * grid_.width + column].push_back(item);
      }
    }
  }

  /// Those of the tile that holds this pixel.
  [[nodiscard]] std::span<const int> at(cv::Point pixel) const {
    return items_[pixel.y / kTileSide * grid_.width + pixel.x / kTileSide];
  }

  [[nodiscard]] int rows() const { return grid_.height; }

 private:
  cv::Size grid_;
  std::vector<std::vector<int>> items_;
};

}  // namespace pegbar::raster
