#include <numeric>
#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {

int difference(const Pixel& a, const Pixel& b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

Mask difference(const Image& a, const Image& b) {
  Image apart;
  cv::absdiff(a, b, apart);
  Mask most(a.size());
  const Pixel* from = apart[0];
  uchar* to = most[0];
  const size_t count = most.total();
  for (size_t i = 0; i < count; ++i) to[i] = std::max({from[i][0], from[i][1], from[i][2], from[i][3]});
  return most;
}

Mask grown(const Mask& mask, int radius) {
  const int side = 2 * std::abs(radius) + 1;
  Mask result;
  cv::morphologyEx(mask, result, radius < 0 ? cv::MORPH_ERODE : cv::MORPH_DILATE, Mask(side, side, 1));
  return result;
}

Mask filled(const Mask& walls) {
  Mask framed;
  cv::copyMakeBorder(walls, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::floodFill(framed, {0, 0}, 1);
  return framed({1, 1, walls.cols, walls.rows}) != 1;
}

int quantile_in(const Mask& values, const Mask& where, float share) {
  std::array<int, 256> counts{};
  for (int y = 0; y < values.rows; ++y) {
    for (int x = 0; x < values.cols; ++x) counts[values(y, x)] += where(y, x) != 0 ? 1 : 0;
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return static_cast<int>(std::ranges::lower_bound(counts, cvCeil(share * static_cast<float>(counts.back()))) -
                          counts.begin());
}

Pixel median_colour(const Image& picture, const Mask& where) {
  Pixel usual;
  for (int channel = 0; channel < 4; ++channel) {
    Mask values;
    cv::extractChannel(picture, values, channel);
    usual[channel] = static_cast<uchar>(quantile_in(values, where, 0.5F));
  }
  return usual;
}

std::vector<cv::Point> hull_of(const Mask& mask) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Point> points;
  for (const auto& outline : outlines) points.insert(points.end(), outline.begin(), outline.end());
  std::vector<cv::Point> hull;
  cv::convexHull(points, hull);
  return hull;
}

cv::Rect padded(const cv::Rect& rect, int margin, cv::Size bounds) {
  return (rect - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & cv::Rect({}, bounds);
}

std::vector<Patch> patches_of(const Mask& mask, cv::Point offset) {
  cv::Mat1i labels;
  const int count = cv::connectedComponents(mask, labels);
  std::vector<Patch> patches(count - 1);
  // By runs, which is several times faster than OpenCV's own statistics.
  for (int y = 0; y < labels.rows; ++y) {
    const int* row = labels[y];
    for (int x = 0, start = 0; x < labels.cols; start = x) {
      while (x < labels.cols && row[x] == row[start]) ++x;
      if (row[start] == 0) continue;
      patches[row[start] - 1].rect |= cv::Rect(start, y, x - start, 1);
      patches[row[start] - 1].area += x - start;
    }
  }
  for (int i = 1; i < count; ++i) {
    Patch& patch = patches[i - 1];
    patch.mask = labels(patch.rect) == i;
    patch.rect += offset;
  }
  // Labels may depend on the number of threads.
  std::ranges::sort(patches, {}, [](const Patch& p) { return std::tuple(-p.area, p.rect.y, p.rect.x); });
  return patches;
}

Patch joined(const Patch& a, const Patch& b) {
  Patch both{a.rect | b.rect, {}, a.area + b.area};
  both.mask = Mask::zeros(both.rect.size());
  for (const Patch* patch : {&a, &b}) {
    if (patch->area > 0) both.mask(patch->rect - both.rect.tl()).setTo(255, patch->mask);
  }
  return both;
}

cv::Mat1f palette_of(const Patch& patch, const Image& picture, int bands) {
  constexpr int kLevels = 4;  // Of each channel. A colour is shared between levels, so near colours count as alike.
  constexpr int kSamplesAcross = 64;
  cv::Mat1f shares = cv::Mat1f::zeros(bands, kLevels * kLevels * kLevels);
  const int step = std::max(1, std::min(patch.rect.width, patch.rect.height) / kSamplesAcross);
  for (int y = 0; y < patch.rect.height; y += step) {
    for (int x = 0; x < patch.rect.width; x += step) {
      if (patch.mask(y, x) == 0) continue;
      const cv::Vec4f level = cv::Vec4f(picture(patch.rect.tl() + cv::Point(x, y))) * ((kLevels - 1) / 256.0F);
      for (int corner = 0; corner < 8; ++corner) {
        int bin = 0;
        float weight = 1;
        for (int channel = 0; channel < 3; ++channel) {
          const int at = cvFloor(level[channel]) + ((corner >> channel) & 1);
          bin = bin * kLevels + at;
          weight *= 1 - std::abs(level[channel] - static_cast<float>(at));
        }
        shares(y * bands / patch.rect.height, bin) += weight;
      }
    }
  }
  for (int band = 0; band < bands; ++band) cv::normalize(shares.row(band), shares.row(band), 1, 0, cv::NORM_L1);
  return shares;
}

float likeness(const cv::Mat1f& a, const cv::Mat1f& b) {
  return static_cast<float>(cv::compareHist(a, b, cv::HISTCMP_INTERSECT) / a.rows);
}

}  // namespace pegbar::builders::page
