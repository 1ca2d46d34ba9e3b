#include "geometry/bounded_weights.hpp"

#include <set>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace pegbar::geometry {
namespace {

/// Unit squares, each cut in two. Vertex `x * across + y` is at (x, y).
Surface grid(int along, int across) {
  Surface surface;
  for (int x = 0; x < along; ++x) {
    for (int y = 0; y < across; ++y) {
      const int here = count(surface.points);
      surface.points.emplace_back(x, y, 0);
      if (x == 0 || y == 0) continue;
      surface.triangles.push_back({here - across - 1, here - 1, here});
      surface.triangles.push_back({here - across - 1, here, here - across});
    }
  }
  return surface;
}

bool is_partition(const Eigen::MatrixXf& weights, const std::vector<int>& handles) {
  return weights.allFinite() && weights.minCoeff() >= 0 && weights.maxCoeff() <= 1 &&
         weights.rowwise().sum().isOnes(1e-5F) && weights(handles, Eigen::all).isIdentity(0);
}

// On a beam, a weight that may not pass its bounds is level at every handle, so it is the cubic with level ends.
// Without the bounds it would be the natural spline and overshoot.
TEST(BoundedWeights, AlongANarrowStripTheyAreSmoothsteps) {
  const Surface strip = grid(161, 2);
  const std::vector<int> handles = {0, 2 * 40, 2 * 70, 2 * 130, 2 * 160};
  const Eigen::MatrixXf weights = bounded_biharmonic_weights(strip, handles);
  for (int vertex = 0; vertex < count(strip.points); ++vertex) {
    const float x = strip.points[vertex].x();
    EXPECT_NEAR(weights(vertex, 2), smoothstep(40, 70, x) * smoothstep(130, 70, x), 0.015) << x;
  }
}

TEST(BoundedWeights, SizeAndBendingWithoutStretchChangeNothing) {
  const Surface flat = grid(20, 12);
  Surface rolled = flat;
  const float turn = 0.2F;
  const float radius = 0.5F / std::sin(turn / 2);
  for (Vec3& p : rolled.points)
    p = 0.001F * Vec3(radius * std::cos(turn * p.x()), p.y(), radius * std::sin(turn * p.x()));
  const std::vector<int> handles = {5, 100, 101, 230};
  EXPECT_LT(
      (bounded_biharmonic_weights(flat, handles) - bounded_biharmonic_weights(rolled, handles)).cwiseAbs().maxCoeff(),
      1e-3);
}

TEST(BoundedWeights, HandlesInDifferentBatchesAreTreatedAlike) {
  const Surface sheet = grid(20, 20);
  std::vector<int> handles;
  for (int vertex = 3; vertex < 400; vertex += 9) handles.push_back(vertex);
  const Eigen::MatrixXf forward = bounded_biharmonic_weights(sheet, handles);
  EXPECT_TRUE(is_partition(forward, handles));
  std::ranges::reverse(handles);
  EXPECT_TRUE(bounded_biharmonic_weights(sheet, handles).rowwise().reverse().isApprox(forward, 1e-4F));
}

TEST(BoundedWeights, APieceFollowsOnlyItsOwnHandles) {
  Surface pieces = grid(4, 4);
  append(pieces, grid(4, 4));
  append(pieces, grid(4, 4));
  const Eigen::MatrixXf weights = bounded_biharmonic_weights(pieces, {0, 15, 20});
  EXPECT_TRUE(weights.col(2).head(16).isZero(0));
  EXPECT_TRUE(weights.col(2).segment(16, 16).isOnes(0));
  EXPECT_TRUE(weights.bottomRows(16).isZero(0));
  EXPECT_EQ(bounded_biharmonic_weights(pieces, {}).cols(), 0);
}

TEST(BoundedWeights, ANeedleAndAVeryObtuseTriangleDisturbThemLittle) {
  const Surface clean = grid(24, 24);
  Surface spoilt = clean;
  spoilt.points[200] = spoilt.points[201] - Vec3(0, 0.01F, 0);
  spoilt.points[400] = (spoilt.points[401] + spoilt.points[425]) / 2 - Vec3(0, 0.01F, 0);
  const std::vector<int> handles = {50, 70, 300, 520};
  const Eigen::MatrixXf change =
      bounded_biharmonic_weights(spoilt, handles) - bounded_biharmonic_weights(clean, handles);
  EXPECT_LT(change.cwiseAbs().maxCoeff(), 0.15);
}

RC_GTEST_PROP(BoundedWeights, AnyCrumpledMeshGetsAPartitionOfUnity, ()) {
  Surface crumpled = grid(7, 7);
  const Vec3 scale(*rc::gen::element(1.0F, 1e-6F, 0.0F), *rc::gen::element(1.0F, 1e6F, 0.0F),
                   *rc::gen::element(1.0F, 0.0F));
  for (Vec3& point : crumpled.points) {
    for (float& coordinate : point) coordinate += static_cast<float>(*rc::gen::inRange(0, 4));
    point.array() *= scale.array();
  }
  const auto chosen =
      *rc::gen::container<std::set<int>>(*rc::gen::inRange(1, 9), rc::gen::resize(100, rc::gen::inRange(0, 49)));
  const std::vector<int> handles(chosen.begin(), chosen.end());
  RC_ASSERT(is_partition(bounded_biharmonic_weights(crumpled, handles), handles));
}

}  // namespace
}  // namespace pegbar::geometry
