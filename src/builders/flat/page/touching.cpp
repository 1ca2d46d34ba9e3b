#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr double kFullHeight = 0.8;    // Of the patch's: each of two figures is at least this tall.
constexpr double kWidestTouch = 0.09;  // Likewise: more contact than this is a joint of one body.
constexpr int kRows = 300;             // The seam is sought at this height.

/// The path from top to bottom between two columns that crosses least, as a column for each row, and what it crosses.
std::pair<std::vector<int>, float> cheapest_seam(const cv::Mat1f& toll, cv::Range columns) {
  constexpr int kSlope = 3;
  constexpr float kSidestep = 0.002F;
  cv::Mat1f total = toll.colRange(columns).clone();
  cv::Mat1i from(total.size(), 0);
  for (int y = 1; y < total.rows; ++y) {
    const float* row = toll[y] + columns.start;
    for (int x = 0; x < total.cols; ++x) {
      float least = INFINITY;
      for (const int way : {-1, 1}) {
        float crossed = 0;
        for (int at = x; at >= 0 && at < total.cols && std::abs(at - x) <= kSlope; at += way) {
          if (at != x) crossed += row[at] + kSidestep;
          if (total(y - 1, at) + crossed < least)
            std::tie(least, from(y, x)) = std::pair(total(y - 1, at) + crossed, at);
        }
      }
      total(y, x) += least;
    }
  }
  const float* last = total[total.rows - 1];
  int x = static_cast<int>(std::min_element(last, last + total.cols) - last);
  const float cost = last[x];
  std::vector<int> seam(total.rows);
  for (int y = total.rows - 1; y >= 0; x = from(y--, x)) seam[y] = x + columns.start;
  return {seam, cost};
}

/// The fullest column of each run of full ones: where bodies stand.
std::vector<int> trunks_of(const cv::Mat1f& cover) {
  cv::Mat1f columns;
  cv::reduce(cover, columns, 0, cv::REDUCE_AVG);
  constexpr float kFull = 0.3F;
  std::vector<int> trunks;
  bool in_run = false;
  for (int x = 0; x < columns.cols; ++x) {
    if (columns(x) > kFull && !in_run) trunks.push_back(x);
    in_run = columns(x) > (in_run ? 0.8F * kFull : kFull);
    if (in_run && columns(x) > columns(trunks.back())) trunks.back() = x;
  }
  return trunks;
}

Patch part_of(const Patch& patch, const Mask& side) {
  const Mask mask = patch.mask & side;
  const cv::Rect rect = cv::boundingRect(mask);
  return {rect + patch.rect.tl(), mask(rect).clone(), cv::countNonZero(mask)};
}

bool could_be_two_views(const Patch& a, const Patch& b, int height, const Image& picture) {
  return std::min(a.rect.height, b.rect.height) > kFullHeight * height &&
         std::min(a.area, b.area) > (a.area + b.area) / 10 &&
         likeness(palette_of(a, picture, 4), palette_of(b, picture, 4)) > 0.45F;
}

}  // namespace

std::vector<Patch> part_figures(const Patch& patch, const Marks& marks) {
  const cv::Size size = patch.rect.size();
  if (size.height < 0.5 * marks.size || size.width < 0.4 * size.height || size.height < 32) return {patch};
  const double scale = std::min(1.0, static_cast<double>(kRows) / size.height);
  Mask small;
  cv::resize(patch.mask, small, {}, scale, scale, cv::INTER_LINEAR);
  cv::Mat1f cover;
  small.convertTo(cover, CV_32F, 1.0 / 255);
  const std::vector<int> trunks = trunks_of(cover);
  for (size_t i = 1; i < trunks.size(); ++i) {
    const auto [seam, cost] = cheapest_seam(cover, {trunks[i - 1], trunks[i]});
    if (cost > kWidestTouch * cover.rows) continue;
    Mask left = Mask::zeros(size);
    for (int y = 0; y < size.height; ++y) {
      const int x = cvRound((seam[std::min(cover.rows - 1, cvFloor(y * scale))] + 0.5) / scale);
      left.row(y).colRange(0, std::min(x, size.width)).setTo(255);
    }
    const Patch first = part_of(patch, left);
    const Patch rest = part_of(patch, ~left);
    if (!could_be_two_views(first, rest, size.height, marks.picture)) continue;
    std::vector<Patch> figures = part_figures(rest, marks);
    figures.insert(figures.begin(), first);
    return figures;
  }
  return {patch};
}

}  // namespace pegbar::builders::page
