#include "builders/flat/dissect/cape.hpp"

#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

Mask painted_with(const LevelView& view, const Eigen::VectorXf& paints) {
  Mask cells(view.solid.size(), 0);
  for (int paint = 0; paint < count(paints); ++paint) {
    if (paints[paint] > 0) cells |= view.paints == paint;
  }
  return cells & view.solid;
}

}  // namespace

Mask cape_cells(const LevelView& view, const Eigen::VectorXf& paints, const cv::Range& rows) {
  Mask cells(view.solid.size(), 0);
  painted_with(view, paints).rowRange(rows).copyTo(cells.rowRange(rows));
  // Over its own folds and lines; and of that, only what hangs low, and no badge or glove.
  cells = image::swollen(image::swollen(cells, 2.5F), -1.5F) & view.solid;
  Mask low(cells.size(), 0);
  low.rowRange((rows.start + rows.end) / 2, rows.end) = 255;
  return islands_touching(cells, low & image::swollen(image::swollen(cells, -1), 1));
}

}  // namespace pegbar::builders
