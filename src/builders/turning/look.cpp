#include "builders/turning/look.hpp"

#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"
#include "raster/nearest.hpp"

namespace pegbar::builders {
namespace {

// Costs of a seam in one row, where that of crossing black on white is 1.
constexpr float kStretchCost = 1.5F;  // Of showing a whole row at twice its width.
constexpr float kUnsharedCost = 0.25F;
constexpr float kUnhintedCost = 3;
constexpr float kSidestepCost = 0.01F;

/// Of the lattice's width: how far to either side of the seam both looks show.
constexpr double kSeamBlur = 0.035;

cv::Mat1f seam_costs(const Look& first, const Look& second, float unshared_cost) {
  cv::Mat1f costs(first.colours.size());
  const Mask covered = (first.triangles >= 0) | (second.triangles >= 0);
  for (int y = 0; y < costs.rows; ++y) {
    cv::Mat1f row = costs.row(y);
    for (int x = 0; x < costs.cols; ++x) {
      row(x) =
          (image::value_of(first.colours(y, x)) - image::value_of(second.colours(y, x))).cwiseAbs().maxCoeff() / 255;
    }
    // Or it would go round the part wherever the two are of different colours.
    row.setTo(cv::mean(row, covered.row(y)), ~covered.row(y));
    for (int x = 0; x < costs.cols; ++x) row(x) += unshared_cost * (1 - (first.trust(y, x) + second.trust(y, x)) / 2);
  }
  cv::GaussianBlur(costs, costs, {}, 1 + kSeamBlur * costs.cols, 1);
  for (int y = 0; y < costs.rows; ++y) {
    float excess = 0;
    for (int x = 0; x < costs.cols; ++x) {
      excess += std::min(first.stretch(y, x), 4.0F) - std::min(second.stretch(y, x), 4.0F);
      costs(y, x) += kStretchCost * excess / static_cast<float>(costs.cols);
    }
  }
  return costs;
}

}  // namespace

bool look_alike(const Shell& first, const Shell& second) {
  constexpr int kSide = 40;
  constexpr float kMostStretch = 1.25F;
  constexpr double kMostGap = 70;  // Of 255, in any patch that is about a tenth as wide as they are.
  const Eigen::Array2f stretch = first.paint_bounds().sizes().array() / second.paint_bounds().sizes().array();
  if (!(stretch.max(stretch.inverse()) < kMostStretch).all()) return false;
  const auto thumbnail = [](const Shell& shell) {
    const Box2 box = shell.paint_bounds();
    Image small(2 * kSide, 2 * kSide);
    for (int index = 0; index < small.size().area(); ++index) {
      const Vec2 share = Vec2(index % small.cols + 0.5, std::floor(index / (2.0 * kSide)) + 0.5) / small.cols;
      small(index) = image::pixel_of(
          image::bilinear(shell.sketch, shell.to_sketch * Vec2(box.min() + share.cwiseProduct(box.sizes()))));
    }
    cv::blur(small, small, cv::Size(kSide, kSide) / 5);
    return small;
  };
  return cv::norm(thumbnail(first), thumbnail(second), cv::NORM_INF) < kMostGap;
}

Vec3 corner_shares(std::span<const Vec2> points, const Triangle& corners, const Vec2& point) {
  Vec3 shares;
  for (int k = 0; k < 3; ++k)
    shares[k] = geometry::cross(points[corners[(k + 1) % 3]] - point, points[corners[(k + 2) % 3]] - point);
  shares = shares.cwiseMax(1e-12F);
  return shares / shares.sum();
}

Tether tether_at(std::span<const Triangle> triangles, const std::vector<Vec2>& points, const Vec2& point) {
  const auto in = [&](const Triangle& corners) { return Tether{corners, corner_shares(points, corners, point)}; };
  return in(std::ranges::min(triangles, {},
                             [&](const Triangle& corners) { return (in(corners)(points)-point).squaredNorm(); }));
}

Look::Look(const Shell& shell, const geometry::Slid& slid, const Heading& heading, const Lattice& lattice)
    : colours(lattice.size, Pixel::all(0)), trust(lattice.size, 0), stretch(lattice.size, 0) {
  std::vector<Vec3> seen;
  std::vector<Vec2> in_sketch;
  for (int vertex = 0; vertex < shell.size(); ++vertex) {
    const Vec2 pixel = lattice.to_pixels(slid.points[vertex]);
    seen.emplace_back(pixel.x(), pixel.y(), heading.toward.dot(shell.solid.points[vertex]));
    in_sketch.push_back(shell.to_sketch * Vec2(shell.flat.points[vertex].head<2>()));
  }
  triangles = raster::rasterise(seen, shell.flat.triangles, lattice.size).triangle;
  for (int y = 0; y < colours.rows; ++y) {
    for (int x = 0; x < colours.cols; ++x) {
      if (triangles(y, x) < 0) continue;
      const Triangle& corners = shell.flat.triangles[triangles(y, x)];
      const auto [a, b, c] = corners;
      const Tether here{corners, corner_shares(slid.points, corners, lattice.centre(x, y))};
      colours(y, x) = image::pixel_of(image::bilinear(shell.sketch, here(in_sketch)));
      trust(y, x) = here(slid.trust);
      stretch(y, x) = geometry::cross(slid.points[b] - slid.points[a], slid.points[c] - slid.points[a]) /
                      std::max(geometry::area_vector(shell.flat, corners).z(), 1e-6F);
    }
  }
}

std::vector<float> find_seam(const Look& first, const Look& second, const Lattice& lattice, bool hinted) {
  cv::Mat1f costs = seam_costs(first, second, hinted ? kUnhintedCost : kUnsharedCost);
  const auto best_before = [&](int y, int x) {
    int best = x;
    for (const int other : {std::max(x - 1, 0), std::min(x + 1, costs.cols - 1)}) {
      if (costs(y - 1, other) + kSidestepCost < costs(y - 1, best)) best = other;
    }
    return best;
  };
  for (int y = 1; y < costs.rows; ++y) {
    for (int x = 0; x < costs.cols; ++x) {
      const int before = best_before(y, x);
      costs(y, x) += costs(y - 1, before) + (before == x ? 0 : kSidestepCost);
    }
  }
  const float* last = costs[costs.rows - 1];
  int x = static_cast<int>(std::min_element(last, last + costs.cols) - last);
  std::vector<float> seam(costs.rows);
  for (int y = costs.rows - 1; y >= 0; --y) {
    seam[y] = lattice.centre(x, y).x();
    if (y > 0) x = best_before(y, x);
  }
  cv::GaussianBlur(seam, seam, {}, 2);
  return seam;
}

}  // namespace pegbar::builders
