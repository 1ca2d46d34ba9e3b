#include "raster/nearest.hpp"

#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace pegbar::raster {
namespace {

TEST(Nearest, TheNearerOfTwoCrossingTrianglesWinsWhicheverWayItFaces) {
  // The first has depth x, and the second 5.
  const std::vector<Vec3> points{{0, 0, 0}, {40, 0, 40}, {0, 40, 0}, {0, 0, 5}, {0, 40, 5}, {40, 0, 5}};
  const Nearest nearest = rasterise(points, std::vector<Triangle>{{0, 1, 2}, {3, 4, 5}}, {30, 30});
  EXPECT_EQ(nearest.triangle(3, 4), 1);
  EXPECT_EQ(nearest.triangle(3, 5), 0);
  EXPECT_FLOAT_EQ(nearest.depth(3, 7), 7.5F);
  EXPECT_EQ(nearest.triangle(29, 29), -1);
  EXPECT_EQ(nearest.depth(29, 29), -INFINITY);
}

TEST(Nearest, TrianglesThatAreFlatOrNotFiniteDrawNothing) {
  const std::vector<Vec3> points{{0, 0, 0}, {4, 4, 0}, {8, 8, 0}, {NAN, 0, 0}, {0, INFINITY, 0}};
  const Nearest nearest = rasterise(points, std::vector<Triangle>{{0, 1, 2}, {0, 1, 3}, {0, 1, 4}}, {8, 8});
  EXPECT_EQ(cv::countNonZero(nearest.triangle >= 0), 0);
}

RC_GTEST_PROP(Nearest, AFanCoversEveryPixelExactlyOnce, ()) {
  // Half pixels put centres exactly on edges and on the hub.
  const auto coordinate = [] { return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(1, 32))) / 2; };
  const std::vector<Vec3> points{{-8, -8, 0}, {24, -8, 0}, {24, 24, 0}, {-8, 24, 0}, {coordinate(), coordinate(), 0}};
  cv::Mat1b hits(16, 16, std::uint8_t{0});
  for (int side = 0; side < 4; ++side) {
    hits += (rasterise(points, std::vector<Triangle>{{4, side, (side + 1) % 4}}, hits.size()).triangle >= 0) / 255;
  }
  RC_ASSERT(cv::countNonZero(hits != 1) == 0);
}

}  // namespace
}  // namespace pegbar::raster
