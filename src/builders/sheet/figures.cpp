#include "builders/sheet/figures.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "builders/sheet/paint.hpp"
#include "core/math.hpp"

namespace pegbar::builders {
namespace {

constexpr int kGridSide = 400;            // Cells along the longer side: figures stand farther apart than one of them.
constexpr float kShortestFigure = 0.55F;  // Of the tallest figure's. A detail or a loose hand is smaller.

/// The canvas in coarse cells, each with the number of the nearest figure.
class Territories {
 public:
  explicit Territories(const std::vector<Leaf>& leaves)
      : whole_(extent_of(leaves)), cell_(std::max(whole_.width, whole_.height) / kGridSide + 1) {
    Mask painted = Mask::zeros(whole_.height / cell_ + 1, whole_.width / cell_ + 1);
    for (const Leaf& leaf : leaves) {
      if (!leaf.hidden && leaf.coat != Sense::kShade) mark(leaf.cel, painted);
    }
    cv::Mat1i pieces;
    cv::Mat1i stats;
    cv::Mat centres;
    const int found = cv::connectedComponentsWithStats(painted, pieces, stats, centres);
    std::vector<std::pair<cv::Rect, int>> boxes;
    int tallest = 0;
    for (int k = 1; k < found; ++k) {
      boxes.emplace_back(cv::Rect(stats(k, 0), stats(k, 1), stats(k, 2), stats(k, 3)), k);
      tallest = std::max(tallest, boxes.back().first.height);
    }
    std::erase_if(boxes, [&](const auto& box) { return size_ratio(box.first.height, tallest) < kShortestFigure; });
    std::ranges::sort(boxes, {}, [&](const auto& box) {
      return std::pair((box.first.y + box.first.height / 2) / tallest, box.first.x);
    });
    figures_ = count(boxes);
    if (figures_ > 1) share_out(pieces, boxes);
  }

  [[nodiscard]] int figures() const { return figures_; }

  /// What each figure has of a cel.
  [[nodiscard]] std::vector<Cel> divide(const Cel& cel) const {
    std::vector<Cel> shares(figures_);
    for (int y = 0; y < cel.pixels.rows; ++y) {
      for (int x = 0; x < cel.pixels.cols; ++x) {
        if (cel.pixels(y, x)[3] == 0) continue;
        Cel& share = shares[owners_(cell_of(cel.offset + cv::Point(x, y)))];
        if (share.empty()) share = {Image::zeros(cel.pixels.size()), cel.offset};
        share.pixels(y, x) = cel.pixels(y, x);
      }
    }
    std::ranges::transform(shares, shares.begin(), image::trimmed);
    return shares;
  }

 private:
  [[nodiscard]] cv::Point cell_of(const cv::Point& pixel) const {
    return {(pixel.x - whole_.x) / cell_, (pixel.y - whole_.y) / cell_};
  }

  void mark(const Cel& cel, Mask& painted) const {
    const int step = (cell_ + 3) / 4;
    for (int y = 0; y < cel.pixels.rows; y += step) {
      for (int x = 0; x < cel.pixels.cols; x += step) {
        if (cel.pixels(y, x)[3] > 32) painted(cell_of(cel.offset + cv::Point(x, y))) = 255;
      }
    }
  }

  void share_out(const cv::Mat1i& pieces, const std::vector<std::pair<cv::Rect, int>>& boxes) {
    owners_ = cv::Mat1i::zeros(pieces.size());
    cv::Mat1f nearest(pieces.size(), std::numeric_limits<float>::max());
    for (int figure = 0; figure < figures_; ++figure) {
      cv::Mat1f distance;
      cv::distanceTransform(pieces != boxes[figure].second, distance, cv::DIST_L2, cv::DIST_MASK_3);
      owners_.setTo(figure, distance < nearest);
      distance.copyTo(nearest, distance < nearest);
    }
  }

  cv::Rect whole_;
  int cell_;
  int figures_ = 0;
  cv::Mat1i owners_;
};

/// A spear that stands beside a figure, or legs that do not quite reach its trunk, are no second figure.
bool are_alike(const std::vector<Leaf>& one, const std::vector<Leaf>& other) {
  const auto contents_of = [](const std::vector<Leaf>& leaves) {
    Contents contents;
    for (const Leaf& leaf : leaves) {
      if (!leaf.hidden) contents.add(leaf.name);
    }
    return contents;
  };
  const cv::Rect a = extent_of(one);
  const cv::Rect b = extent_of(other);
  const auto is_paired = [](const Leaf& leaf) { return comes_in_pairs(leaf.name); };
  return std::max(share_in(a, b), share_in(b, a)) < 0.5F && size_ratio(a.width, b.width) > 0.12F &&
         size_ratio(count(one), count(other)) > 0.25F && !std::ranges::all_of(one, is_paired) &&
         contents_of(one).is_like(contents_of(other));
}

}  // namespace

std::vector<std::vector<Leaf>> split_figures(std::vector<Leaf> leaves) {
  const Territories territories(leaves);
  if (territories.figures() < 2) return {std::move(leaves)};
  std::vector<std::vector<Leaf>> figures(territories.figures());
  for (const Leaf& leaf : leaves) {
    const std::vector<Cel> shares = territories.divide(leaf.cel);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      if (!shares[k].empty()) figures[k].emplace_back(leaf).cel = shares[k];
    }
  }
  const auto like_first = [&](const std::vector<Leaf>& figure) { return are_alike(figures.front(), figure); };
  if (!std::all_of(figures.begin() + 1, figures.end(), like_first)) return {std::move(leaves)};
  return figures;
}

}  // namespace pegbar::builders
