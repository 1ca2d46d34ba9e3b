#include <opencv2/imgproc.hpp>

#include "builders/turning/look.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr int kNodePitch = 4;  // Pixels, as is the next.
constexpr int kWindow = 8;

// Shares of the lattice's sides, within which a match is sought.
constexpr float kReachAcross = 0.14F;
constexpr float kReachUp = 0.04F;
constexpr int kFarthestReach = 32;

// Costs, where that of a window that is all black on white is 1.
constexpr float kBendCost = 0.035F;  // Of a pixel's change from one node to the next.
constexpr float kMoveCost = 0.002F;  // Of each pixel moved.
constexpr float kTieCost = 0.6F;     // Of each pixel by which a tie is missed.
constexpr float kWorstMatch = 0.35F;

constexpr double kDriftBlur = 1;  // Nodes.

/// A cost for each move at each node.
struct Costs {
  cv::Size nodes;
  cv::Point reach;
  std::vector<float> values = std::vector<float>(static_cast<std::size_t>(nodes.area()) * moves());

  [[nodiscard]] int width() const { return 2 * reach.x + 1; }
  [[nodiscard]] int moves() const { return width() * (2 * reach.y + 1); }
  [[nodiscard]] cv::Point move(int index) const { return cv::Point(index % width(), index / width()) - reach; }
  [[nodiscard]] Eigen::Map<Eigen::ArrayXf> at(cv::Point node) {
    return {&values[(static_cast<std::size_t>(node.y) * nodes.width + node.x) * moves()], moves()};
  }
};

int window_gap(const Image& first, cv::Point here, const Image& second, cv::Point there) {
  int gap = 0;
  for (int y = 0; y < kWindow; ++y) {
    const uchar* one = first(here.y + y, here.x).val;
    const uchar* other = second(there.y + y, there.x).val;
    for (int k = 0; k < 4 * kWindow; ++k) gap += std::abs(one[k] - other[k]);
  }
  return gap;
}

void add_matches(const Look& first, const Look& second, Costs& costs) {
  const int spare = std::max(costs.reach.x, costs.reach.y) + kWindow + kNodePitch;
  std::array<Image, 2> padded;
  cv::copyMakeBorder(first.colours, padded[0], spare, spare, spare, spare, cv::BORDER_CONSTANT, 0);
  cv::copyMakeBorder(second.colours, padded[1], spare, spare, spare, spare, cv::BORDER_CONSTANT, 0);
  for (int index = 0; index < costs.nodes.area(); ++index) {
    const cv::Point node(index % costs.nodes.width, index / costs.nodes.width);
    const Vec2 middle = kNodePitch * Vec2(node.x + 0.5, node.y + 0.5);
    const float trust = std::min(image::nearest(first.trust, middle), image::nearest(second.trust, middle));
    const cv::Point corner = kNodePitch * node + cv::Point(1, 1) * (spare + (kNodePitch - kWindow) / 2);
    auto own = costs.at(node);
    for (int k = 0; k < costs.moves(); ++k) {
      const cv::Point move = costs.move(k);
      own[k] = kMoveCost * static_cast<float>(std::abs(move.x) + 2 * std::abs(move.y));
      if (trust < 0.05F) continue;
      const cv::Point half(move.x >> 1, move.y >> 1);
      const auto gap = static_cast<float>(window_gap(padded[0], corner - half, padded[1], corner + move - half));
      own[k] += trust * std::min(gap / (3 * 255 * kWindow * kWindow), kWorstMatch);
    }
  }
}

void add_tie(const Tie& tie, const Lattice& lattice, Costs& costs) {
  const Vec2 place = lattice.to_pixels((tie[0] + tie[1]) / 2) / kNodePitch;
  const Vec2 wanted = (tie[1] - tie[0]) / lattice.step;
  const cv::Rect near = cv::Rect(cvFloor(place.x()) - 1, cvFloor(place.y()) - 1, 3, 3) & cv::Rect({}, costs.nodes);
  for (int index = 0; index < near.area(); ++index) {
    auto own = costs.at(near.tl() + cv::Point(index % near.width, index / near.width));
    for (int k = 0; k < costs.moves(); ++k)
      own[k] += kTieCost * (Vec2(costs.move(k).x, costs.move(k).y) - wanted).norm();
  }
}

/// The least cost of each move, if it may be reached from any other by paying for the change.
void relax(Eigen::ArrayXf& path, int width) {
  const int size = count(path);
  for (int k = width; k < size; ++k) path[k] = std::min(path[k], path[k - width] + kBendCost);
  for (int k = size - width - 1; k >= 0; --k) path[k] = std::min(path[k], path[k + width] + kBendCost);
  // Column by column, so that no step waits on the one before it.
  for (int x = 1; x < width; ++x) {
    for (int k = x; k < size; k += width) path[k] = std::min(path[k], path[k - 1] + kBendCost);
  }
  for (int x = width - 2; x >= 0; --x) {
    for (int k = x; k < size; k += width) path[k] = std::min(path[k], path[k + 1] + kBendCost);
  }
  path -= path.minCoeff();
}

/// Semi-global matching (Hirschmüller 2008): the best paths that reach each node from the four sides.
Costs along_paths(Costs& costs) {
  Costs sums{costs.nodes, costs.reach};
  const cv::Rect all({}, costs.nodes);
  Eigen::ArrayXf path(costs.moves());
  for (const cv::Point step : {cv::Point(1, 0), cv::Point(-1, 0), cv::Point(0, 1), cv::Point(0, -1)}) {
    for (int index = 0; index < all.area(); ++index) {
      cv::Point node(index % all.width, index / all.width);
      if (all.contains(node - step)) continue;
      for (path.setZero(); all.contains(node); node += step) {
        path += costs.at(node);
        sums.at(node) += path;
        relax(path, costs.width());
      }
    }
  }
  return sums;
}

}  // namespace

Lag find_lag(const Look& first, const Look& second, bool lags) {
  constexpr int kTries = 9;
  constexpr float kFarthest = 0.36F;  // Of the width.

  std::array<Image, 2> soft;
  cv::GaussianBlur(first.colours, soft[0], {}, 1.2);
  cv::GaussianBlur(second.colours, soft[1], {}, 1.2);
  const Mask both = (first.triangles >= 0) & (second.triangles >= 0);
  const auto drift = [&](int k) { return kFarthest * static_cast<float>(both.cols * (lags ? k : -k)) / kTries; };
  std::array<float, kTries + 1> costs{};
  for (int y = 0; y < both.rows; y += 2) {
    const cv::Rect run = cv::boundingRect(both.row(y));
    for (int x = run.x; x < run.br().x; x += 2) {
      const float trust = std::min(first.trust(y, x), second.trust(y, x));
      // A round row moves most in its middle.
      const float share =
          4.0F * static_cast<float>((x - run.x) * (run.br().x - x)) / static_cast<float>(run.width * both.cols);
      for (int k = 0; trust > 0 && k < count(costs); ++k) {
        const Vec2 half(share * drift(k) / 2, 0);
        const Vec2 middle(x + 0.5, y + 0.5);
        costs[k] +=
            trust * image::colour_gap(image::nearest(soft[0], middle - half), image::nearest(soft[1], middle + half));
      }
    }
  }
  const auto best = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  if (best <= 1) return {};
  return {2 * drift(best) / static_cast<float>(both.cols) / radians(1), 1 - costs[best] / costs[0]};
}

Drift::Drift(const Look& first, const Look& second, const Lattice& lattice, std::span<const Tie> ties)
    : nodes_{lattice.origin, kNodePitch * lattice.step, lattice.size / kNodePitch + cv::Size(1, 1)} {
  Vec2 reach = Vec2(lattice.size.width, lattice.size.height).cwiseProduct(Vec2(kReachAcross, kReachUp));
  for (const Tie& tie : ties) reach = reach.cwiseMax((tie[1] - tie[0]).cwiseAbs() / lattice.step);
  Costs costs{nodes_.size,
              {std::min(cvCeil(reach.x()), kFarthestReach), std::min(cvCeil(reach.y()), kFarthestReach / 2)}};
  add_matches(first, second, costs);
  for (const Tie& tie : ties) add_tie(tie, lattice, costs);
  Costs sums = along_paths(costs);
  for (cv::Mat1f& moves : moves_) moves.create(nodes_.size);
  for (int index = 0; index < nodes_.size.area(); ++index) {
    const cv::Point node(index % nodes_.size.width, index / nodes_.size.width);
    int best = 0;
    sums.at(node).minCoeff(&best);
    moves_[0](node) = lattice.step * static_cast<float>(sums.move(best).x);
    moves_[1](node) = lattice.step * static_cast<float>(sums.move(best).y);
  }
  for (cv::Mat1f& moves : moves_) cv::GaussianBlur(moves, moves, {}, kDriftBlur);
}

Vec2 Drift::at(const Vec2& on_plane) const {
  const Vec2 node = nodes_.to_pixels(on_plane);
  return {image::bilinear(moves_[0], node), image::bilinear(moves_[1], node)};
}

}  // namespace pegbar::builders
