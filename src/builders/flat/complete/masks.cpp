#include "builders/flat/complete/masks.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::builders {

CellGrid::CellGrid(const cv::Size& picture_size, int rows)
    : picture(picture_size),
      size(std::max(1, cvRound(rows * picture.aspectRatio())), rows),
      width(static_cast<float>(picture.width) / static_cast<float>(size.width)),
      tops(rows + 1) {
  for (int row = 0; row <= rows; ++row) tops[row] = static_cast<float>(1.0 * row * picture.height / rows);
}

Vec2 CellGrid::to_pixels(const Vec2& cells) const {
  const int row = std::clamp(cvFloor(cells.y()), 0, size.height - 1);
  return {width * cells.x(), std::lerp(tops[row], tops[row + 1], cells.y() - static_cast<float>(row))};
}

Vec2 CellGrid::to_cells(const Vec2& pixels) const {
  const auto top = std::upper_bound(tops.begin() + 1, tops.end() - 1, pixels.y()) - 1;
  return {pixels.x() / width, static_cast<float>(top - tops.begin()) + (pixels.y() - *top) / (top[1] - *top)};
}

cv::Rect CellGrid::to_pixels(const cv::Rect& cells) const {
  if (cells.empty()) return {};
  const auto corner = [&](const cv::Point& cell, int margin) {
    const Vec2 point = to_pixels(Vec2(cell.x + margin, cell.y + margin));
    return cv::Point(cvRound(point.x()), cvRound(point.y()));
  };
  return cv::Rect(corner(cells.tl(), -2), corner(cells.br(), 2)) & cv::Rect({}, picture);
}

cv::Mat2f CellGrid::places(const cv::Rect& box) const {
  cv::Mat2f found(box.size());
  for (int y = 0; y < box.height; ++y) {
    const Vec2 first = to_cells(Vec2(box.x + 0.5, box.y + y + 0.5)) - Vec2(0.5F, 0.5F);
    for (int x = 0; x < box.width; ++x) found(y, x) = {first.x() + static_cast<float>(x) / width, first.y()};
  }
  return found;
}

Mask islands_touching(const Mask& mask, const Mask& seeds) {
  cv::Mat1i islands;
  std::vector<uchar> touched(cv::connectedComponents(mask, islands), 0);
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) {
      if (mask(y, x) != 0 && seeds(y, x) != 0) touched[islands(y, x)] = 255;
    }
  }
  Mask result(mask.size());
  std::transform(islands.begin(), islands.end(), result.begin(), [&](int island) { return touched[island]; });
  return result;
}

Mask reduced_mask(const Mask& mask, const cv::Size& size) {
  constexpr int kFairShare = 100;  // Under half, so that a line between two rows of cells is kept.
  Mask result;
  cv::resize(mask, result, size, 0, 0, cv::INTER_AREA);
  return result >= kFairShare;
}

Mask run_outward(const Mask& mask, const Mask& solid) {
  Mask grown;
  cv::dilate(mask & solid, grown, cv::Mat(), {-1, -1}, 2);
  return mask | (grown & ~solid);
}

Mask enlarged_mask(const Mask& mask, const cv::Mat2f& places) {
  Mask soft;
  Mask result;
  cv::GaussianBlur(mask, soft, {5, 5}, 1);
  cv::remap(soft, result, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return result >= 128;
}

void add_disc(Mask& mask, const Vec2& centre, float radius) {
  constexpr int kShift = 4;
  constexpr float kFine = 1 << kShift;
  cv::circle(mask, {cvRound(kFine * (centre.x() - 0.5F)), cvRound(kFine * (centre.y() - 0.5F))},
             cvRound(kFine * std::max(radius, 0.0F)), 255, cv::FILLED, cv::LINE_8, kShift);
}

}  // namespace pegbar::builders
