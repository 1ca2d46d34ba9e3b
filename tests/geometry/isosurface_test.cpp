#include "geometry/isosurface.hpp"

#include <limits>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "shapes.hpp"

namespace pegbar::geometry {
namespace {

TEST(Volume, SamplingIsExactForALinearFieldAndFallsOffPastTheGrid) {
  Volume grid = Volume::around(Box3(Vec3::Zero(), Vec3(3, 2, 1)), 0.5F, 0);
  const Vec3 slope(1, -2, 3);
  for (int y = 0; y < grid.size.y(); ++y) {
    for (int z = 0; z < grid.size.z(); ++z) {
      for (int x = 0; x < grid.size.x(); ++x) grid.values[grid.index(x, y, z)] = slope.dot(grid.position(x, y, z));
    }
  }
  EXPECT_NEAR(grid.sample({1.3F, 0.2F, 0.9F}), 3.6, 1e-5);
  EXPECT_NEAR(grid.sample({14, 0, 0}), 4 - 10, 1e-5);
}

TEST(Isosurface, ABallHasItsRadiusAndVolume) {
  const Surface ball = shapes::ball(10, 1);
  EXPECT_EQ(shapes::euler_characteristic(ball), 2);
  EXPECT_NEAR(volume(ball), 4189, 40);
  for (const Vec3& point : ball.points) ASSERT_NEAR(point.norm(), 10, 0.06);
}

TEST(Isosurface, ATorusHasOneHandle) {
  EXPECT_EQ(shapes::euler_characteristic(shapes::torus(8, 3, 1)), 0);
}

TEST(Isosurface, AFullGridIsClosedAtItsEdgeAndAnEmptyOneGivesNothing) {
  const Box3 box(Vec3::Zero(), Vec3::Ones());
  for (const float value : {1.0F, std::numeric_limits<float>::infinity()}) {
    const Surface block = isosurface(Volume::around(box, 1, value));
    EXPECT_TRUE(shapes::is_manifold(block));
    EXPECT_GT(volume(block), 27);
  }
  EXPECT_TRUE(isosurface(Volume::around(box, 1, 0)).triangles.empty());
  EXPECT_TRUE(isosurface(Volume{}).triangles.empty());
}

TEST(Isosurface, AnyValuesGiveAnOutwardManifoldWithoutFlatTriangles) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const Surface surface = shapes::noise(seed, 7);
    RC_ASSERT(shapes::is_manifold(surface));
    RC_ASSERT(volume(surface) > 0);
    for (const float angle : shapes::smallest_angles(surface)) RC_ASSERT(angle > 0.1F);
  }));
}

}  // namespace
}  // namespace pegbar::geometry
