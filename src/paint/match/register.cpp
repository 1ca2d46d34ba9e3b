#include "core/lists.hpp"
#include "paint/match/curves.hpp"

namespace pegbar::paint {
namespace {

struct Bead {
  Point at;
  Point tangent;
  const Curve* curve = nullptr;
};

std::vector<Bead> beads_of(const Curves& curves) {
  constexpr int kMostBeads = 170;
  std::vector<Bead> beads;
  for (const Curve& curve : curves) {
    for (int k = 0; k < curve.last() && !curve.is_taken; ++k) {
      beads.push_back({(curve.at[k] + curve.at[k + 1]) / 2.0F, direction(curve.at[k + 1] - curve.at[k], 0), &curve});
    }
  }
  return thinned(std::move(beads), kMostBeads);
}

/// Scales the columns of a table of affinities so that each bead is shared out about once, which keeps two strokes from
/// crowding onto one. Returns the factors.
std::vector<float> balanced(const cv::Mat1f& affinity, float slack) {
  constexpr int kRounds = 4;
  const float supply = static_cast<float>(affinity.rows) / static_cast<float>(affinity.cols);
  std::vector<float> factors(affinity.cols, 1);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<float> taken(affinity.cols, slack);
    for (int row = 0; row < affinity.rows; ++row) {
      const float* const entries = affinity[row];
      const float share = 1 / (std::inner_product(factors.begin(), factors.end(), entries, slack));
      for (int column = 0; column < affinity.cols; ++column) taken[column] += share * entries[column];
    }
    factors = mapped(taken, [&](float amount) { return supply / amount; });
  }
  return factors;
}

}  // namespace

Warp register_poses(const Overlay& overlay, const Similarity& start, float reach, std::span<const Pull> known) {
  constexpr float kCooling = 0.87F;
  constexpr float kLastReach = 0.018F;  // Of the size: about the gap between beads.
  constexpr float kSlack = 0.03F;
  const std::vector<Bead> from = beads_of(overlay.from);
  const std::vector<Bead> to = beads_of(overlay.to);
  cv::Mat1f unlike(count(from), count(to));
  for (int k = 0; k < count(from) * count(to); ++k)
    unlike(k) = 2 * unlikeness(*from[k / count(to)].curve, *to[k % count(to)].curve);
  const float scale = length(start.turn);
  Warp warp({{start.from, start.to}, {start.from + overlay.size, start(start.from + overlay.size)}}, overlay.size);
  cv::Mat1f affinity(unlike.size());
  while (reach > kLastReach * overlay.size) {
    std::vector<Pull> pulls;
    for (int row = 0; row < count(from); ++row) {
      const Similarity local = warp.near(from[row].at);
      const Point place = local(from[row].at);
      const Point tangent = direction(local.turn) * from[row].tangent;
      pulls.push_back({from[row].at, place});
      for (int column = 0; column < count(to); ++column) {
        affinity(row, column) =
            -std::min(40.0F, squared(to[column].at - place) / (2 * square(reach)) +
                                 2.5F * square(cross(tangent, to[column].tangent)) + unlike(row, column));
      }
    }
    cv::exp(affinity, affinity);
    const std::vector<float> factors = balanced(affinity, kSlack);
    for (int row = 0; row < count(from); ++row) {
      Point sum;
      float total = 1e-30F;
      for (int column = 0; column < count(to); ++column) {
        const float share = affinity(row, column) * factors[column];
        sum += share * (to[column].at - pulls[row].to);
        total += share;
      }
      pulls[row].to += sum / total;
      pulls[row].weight = total / (total + kSlack) + 1e-4F;
    }
    for (const Pull& pull : known) pulls.push_back({pull.from, pull.to, 3});
    warp = Warp(std::move(pulls), (3 * reach + 0.1F * overlay.size) / scale);
    reach *= kCooling;
  }
  return warp;
}

}  // namespace pegbar::paint
