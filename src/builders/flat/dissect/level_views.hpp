#pragma once

#include <vector>

#include "builders/flat/complete/masks.hpp"
#include "image/cel.hpp"

namespace pegbar::builders {

/// A drawing in cells whose rows are level with those of the other views.
struct LevelView {
  Cel figure;
  CellGrid grid;
  Image pixels;
  Mask solid;
  cv::Mat1b paints;  ///< Each cell's place in the palette.
  cv::Mat1f edges;   ///< From 0 to 1, between each cell and the one on its left.

  [[nodiscard]] Vec2 cell_at(const Vec2& on_canvas) const {
    return grid.to_cells(on_canvas - Vec2(figure.offset.x, figure.offset.y));
  }
};

struct LevelViews {
  std::vector<LevelView> views;
  std::vector<Pixel> palette;  ///< The character's main colours.
};

/// Brings figures to one height, and moves the rows of each until its colours are level with those of the `key` one.
LevelViews level_views(const std::vector<Cel>& figures, int key);

/// How much of each paint, from 0 to 1, is in each row of a mask and the `reach` rows either side. A column for a row.
Eigen::MatrixXf paint_shares(const LevelView& view, const Mask& within, int paints, int reach);

/// The same for all the rows together.
inline Eigen::VectorXf overall(const Eigen::MatrixXf& shares) {
  return shares.rowwise().sum() / std::max(shares.sum(), 1.0F);
}

}  // namespace pegbar::builders
