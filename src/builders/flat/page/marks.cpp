#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders::page {
namespace {

/// The strength that bare paper stays under, from the quieter blocks of the page.
int grain_of(const Mask& strength) {
  constexpr int kLeastGrain = 9;  // JPEG leaves this much round a line, even on spotless paper.
  constexpr int kMostGrain = 50;
  constexpr int kBlock = 12;
  std::vector<float> peaks;
  for (int y = 0; y + kBlock <= strength.rows; y += 2 * kBlock) {
    for (int x = 0; x + kBlock <= strength.cols; x += 2 * kBlock) {
      double peak = 0;
      cv::minMaxIdx(strength({x, y, kBlock, kBlock}), nullptr, &peak);
      if (peak < kMostGrain) peaks.push_back(static_cast<float>(peak));
    }
  }
  return std::clamp(whole(1.3F * median(peaks)) + 4, kLeastGrain, kMostGrain);
}

/// Faint marks count where they run on from a clear one, or are too broad to be grain.
Mask ink_of(const Marks& marks) {
  if (marks.stock == Stock::kClear) return marks.strength > marks.grain;
  constexpr double kFringe = 0.16;  // Of a line's strength: its blur, and JPEG's ripples beside it.
  constexpr int kBroad = 3;
  const Mask faint = marks.strength > marks.grain;
  const Mask broad = grown(grown(faint, -kBroad), kBroad);
  const Mask flat = marks.stock == Stock::kPrinted ? broad : Mask::zeros(faint.size());
  Mask ink = faint & ((marks.strength > grown(marks.strength, 3) * kFringe) | flat);
  const Mask clear = (marks.strength > 2 * marks.grain + 8) | flat;
  for (const Patch& patch : patches_of(ink)) {
    if (patch.area < 4 || cv::countNonZero(clear(patch.rect) & patch.mask) == 0) ink(patch.rect).setTo(0, patch.mask);
  }
  return ink;
}

float size_of(const Mask& ink) {
  constexpr float kWidest = 1.5F;  // Anything wider for its height may be a row of figures.
  const int cell = std::max(1, std::min(ink.rows, ink.cols) / 150);
  Mask coarse;
  cv::resize(grown(ink, cell), coarse, {}, 1.0 / cell, 1.0 / cell, cv::INTER_NEAREST);
  float size = 1;
  for (const Patch& patch : patches_of(coarse)) {
    const cv::Size2f box = patch.rect.size() * cell;
    size = std::max(size, std::clamp(box.width, box.height, kWidest * box.height));
  }
  return size;
}

/// The median width across the ridges of strength that are narrow enough to be lines.
float pen_of(const Marks& marks) {
  constexpr float kBroadestPen = 0.04F;  // Of a figure's size: a marker.
  const int broadest = std::max(3, whole(kBroadestPen * marks.size));
  std::vector<float> widths;
  for (int y = 0; y < marks.ink.rows; y += 3) {
    const uchar* row = marks.strength[y];
    for (int x = 1; x + 1 < marks.ink.cols; ++x) {
      if (row[x] < 3 * marks.grain || row[x] <= row[x - 1] || row[x] < row[x + 1]) continue;
      const auto reach = [&](int step) {
        int at = x;
        while (at >= 0 && at < marks.ink.cols && std::abs(at - x) <= broadest && row[at] > 0.6 * row[x]) at += step;
        return at;
      };
      const int right = reach(1);
      const int width = right - reach(-1) - 1;
      if (width < broadest) widths.push_back(static_cast<float>(width));
      x = right - 1;
    }
  }
  if (static_cast<float>(widths.size()) < marks.size / 3) return 1;  // Not even one in each row: paint with no outline.
  return quantile(widths, 0.4F, 1);  // Most lines cross a row aslant, and so seem wider.
}

}  // namespace

void measure_strength(Marks& marks) {
  marks.strength =
      marks.stock == Stock::kClear ? image::alpha_of(marks.picture) : difference(marks.picture, marks.paper);
  if (marks.stock == Stock::kPhotographed) cv::GaussianBlur(marks.strength, marks.strength, {3, 3}, 0.7);
  marks.grain = grain_of(marks.table.empty() ? marks.strength : marks.strength | marks.table);
}

void measure(Marks& marks) {
  measure_strength(marks);
  marks.ink = ink_of(marks);
  marks.size = size_of(marks.ink);
  marks.pen = pen_of(marks);
}

Marks find_marks(const Image& picture, const Paper& paper) {
  Marks marks;
  marks.stock = paper.stock;
  marks.retouched = Mask::zeros(picture.size());
  if (paper.stock == Stock::kPhotographed) {
    marks.picture = levelled(picture, {{}, picture.size()}, picture.size(), paper);
    marks.paper = Image(picture.size(), Pixel::all(255));
  } else {
    marks.picture = picture.clone();
    cv::resize(paper.colour, marks.paper, picture.size(), 0, 0, cv::INTER_LINEAR);
  }
  if (!paper.table.empty()) {
    cv::resize(paper.table, marks.table, picture.size());
    marks.paper.copyTo(marks.picture, marks.table);
  }
  measure(marks);
  return marks;
}

}  // namespace pegbar::builders::page
