#include "builders/flat/dissect/cape.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/sheet/names.hpp"

namespace pegbar::builders {
namespace {

constexpr double kLeastCape = 0.01;  // Of the figure's area, showing behind the legs.
constexpr float kMuchCloth = 0.12F;  // This and the next are a paint's share.
constexpr float kOnChest = 0.1F;

Mask painted_with(const LevelView& view, const Eigen::VectorXf& paints) {
  Mask cells(view.solid.size(), 0);
  for (int paint = 0; paint < count(paints); ++paint) {
    if (paints[paint] > 0) cells |= view.paints == paint;
  }
  return cells & view.solid;
}

}  // namespace

void part_cape(const Cel& figure, std::vector<FlatPart>& parts) {
  FlatPart& trunk = parts.front();
  int legs_from = 0;
  float shoulders = 0;
  for (const FlatPart& part : parts) {
    const Anatomy anatomy = anatomy_named(part.name);
    if (anatomy == Anatomy::kCloth || trunk.line.size() < 2) return;
    if (anatomy == Anatomy::kLeg)
      legs_from = std::max(legs_from, cv::boundingRect(part.visible).y + cvRound(part.radius));
    if (anatomy == Anatomy::kArm)
      shoulders = std::max(shoulders, std::abs(part.line.front().x() - trunk.line.back().x()));
  }
  if (legs_from == 0 || legs_from >= figure.pixels.rows) return;
  const cv::Range leg_rows(legs_from, figure.pixels.rows);
  if (cv::countNonZero(trunk.visible.rowRange(leg_rows)) <
      kLeastCape * cv::countNonZero(image::alpha_of(figure.pixels)))
    return;

  const LevelViews level = level_views({figure}, 0);
  const LevelView& view = level.views.front();
  const Mask body = reduced_mask(trunk.visible, view.grid.size);
  Mask low = body.clone();
  low.rowRange(0, cvFloor(view.grid.to_cells(Vec2(0, legs_from)).y())) = 0;
  Mask chest(body.size(), 0);
  const Vec2 neck = view.cell_at(trunk.line.back());
  const Vec2 hips = view.cell_at(trunk.line.front());
  const float breadth = std::max(shoulders, trunk.radius / 2);
  for (const float along : {0.25F, 0.5F, 0.75F})
    add_disc(chest, neck + along * (hips - neck), 0.6F * breadth / view.grid.width);
  const int paints = count(level.palette);
  const Eigen::ArrayXf below = overall(paint_shares(view, swollen(low, -1), paints, 0));
  const Eigen::ArrayXf above = overall(paint_shares(view, chest & body, paints, 0));
  const Eigen::ArrayXf cloth = (below > kMuchCloth && above < kOnChest).select(below, 0);
  if (cloth.sum() < 0.5F) return;

  // The body is what is left in one stout piece; the cape's own lines fall away from it.
  const Mask cape = islands_touching(swollen(painted_with(view, cloth) & body, 1), low);
  const Mask rest = islands_touching(swollen(swollen(body & ~cape, -2.5F), 3.5F), chest);
  if (cv::countNonZero(rest & body) == 0) return;
  const Mask kept = enlarged_mask(rest, view.grid.places({{}, figure.pixels.size()}));
  const Mask visible = trunk.visible & ~kept;
  trunk.visible = trunk.visible & kept;
  const Vec2 top = trunk.line.back();
  const Vec2 hem(top.x(), figure.offset.y + cv::boundingRect(visible).br().y);
  const int order = std::ranges::min(parts, {}, &FlatPart::order).order - 1;
  parts.push_back({"cape", 0, {top, hem}, 0.8F * breadth, order, visible});
}

Mask cape_cells(const LevelView& view, const Eigen::VectorXf& paints, const cv::Range& rows) {
  Mask cells(view.solid.size(), 0);
  painted_with(view, paints).rowRange(rows).copyTo(cells.rowRange(rows));
  // Over its own folds and lines; and of that, only what hangs low, and no badge or glove.
  cells = swollen(swollen(cells, 2.5F), -1.5F) & view.solid;
  Mask low(cells.size(), 0);
  low.rowRange((rows.start + rows.end) / 2, rows.end) = 255;
  return islands_touching(cells, low & swollen(swollen(cells, -1), 1));
}

}  // namespace pegbar::builders
