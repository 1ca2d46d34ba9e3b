#include "geometry/remesh.hpp"

#include <cmath>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "geometry/inflate.hpp"
#include "shapes.hpp"

namespace pegbar::geometry {
namespace {

using ::testing::Each;
using ::testing::Gt;

/// The heights at which an upright line through (x, y) meets the faces that look up, less those that look down.
float thickness_at(const Surface& surface, const Vec2& place) {
  float thickness = 0;
  for (const Triangle& corners : surface.triangles) {
    std::array<float, 3> weights{};
    float height = 0;
    for (int k = 0; k < 3; ++k) {
      const float* a = surface.points[corners[(k + 1) % 3]].data();
      const float* b = surface.points[corners[(k + 2) % 3]].data();
      weights[k] = (a[0] - place[0]) * (b[1] - place[1]) - (a[1] - place[1]) * (b[0] - place[0]);
      height += weights[k] * surface.points[corners[k]].z();
    }
    if (weights[0] * weights[1] > 0 && weights[0] * weights[2] > 0) {
      thickness += height / std::abs(weights[0] + weights[1] + weights[2]);
    }
  }
  return thickness;
}

TEST(Remesh, ATorusGetsItsBudgetInGoodTrianglesOnItsSurface) {
  const Surface torus = remesh(shapes::torus(12, 4, 1), 1500);
  EXPECT_EQ(torus.triangles.size(), 1500);
  EXPECT_TRUE(shapes::is_manifold(torus));
  EXPECT_EQ(shapes::euler_characteristic(torus), 0);
  EXPECT_THAT(shapes::smallest_angles(torus), Each(Gt(28)));
  for (const Vec3& p : torus.points) ASSERT_NEAR(std::hypot(std::hypot(p.x(), p.y()) - 12, p.z()), 4, 0.08);
  const auto rings = vertex_neighbours(torus);
  EXPECT_GT(std::ranges::count(rings, 6U, &std::vector<int>::size), 0.6 * count(rings));
}

TEST(Remesh, AskedForMoreItFollowsTheCurveAndNotTheFacets) {
  const Surface coarse = remesh(shapes::ball(10, 1), 120);
  for (const Vec3& point : remesh(coarse, 2000).points) ASSERT_NEAR(point.norm(), 10, 0.12);  // The facets sag by 0.4.
}

TEST(Remesh, ASpikeKeepsItsTipAndGetsSmallerTriangles) {
  const auto depth = [](const Vec3& p) {
    return std::max(10 - p.norm(), std::min((26 - p.y()) / 6 - std::hypot(p.x(), p.z()), p.y()));
  };
  const Surface before = shapes::solid(depth, {10, 26, 10}, 1);
  const Surface after = remesh(before, 500);
  EXPECT_NEAR(bounds(after).max().y(), bounds(before).max().y(), 0.3);
  const auto on_spike = std::ranges::count_if(after.points, [](const Vec3& p) { return p.y() > 11; });
  EXPECT_GT(on_spike, 0.15 * count(after.points));  // It has a tenth of the area.
}

TEST(Remesh, TheStepsOfVoxelsDoNotShowInTheNormals) {
  const Surface stepped =
      shapes::solid([](const Vec3& p) { return p.norm() < 12 ? 1.0F : -1.0F; }, Vec3::Constant(12), 1);
  const Surface ball = remesh(stepped, count(stepped.triangles) / 4);
  const std::vector<Vec3> normals = vertex_normals(ball);
  for (int vertex = 0; vertex < count(normals); ++vertex) {
    ASSERT_GT(normals[vertex].dot(ball.points[vertex].normalized()), std::cos(radians(12)));  // The steps have 45.
  }
}

TEST(Remesh, AThinCurvedSheetKeepsItsOutlineAndDoesNotCrossItself) {
  Surface sheet = triangulate({shapes::rectangle({-40, -30}, {40, 30})}, 4);
  for (Vec3& point : sheet.points) point.z() = 6 * std::sin(point.x() / 12);
  const Surface cape = remesh(sew_two_sides(sheet, std::vector<Vec3>(sheet.points.size(), {0, 0, 0.15F})), 400);
  for (int column = -13; column <= 13; ++column) {
    for (int row = -9; row <= 9; ++row) {
      const Vec2 place(3.03F * static_cast<float>(column), 3.27F * static_cast<float>(row));
      ASSERT_GT(thickness_at(cape, place), 0) << place.transpose();
    }
  }
}

TEST(Remesh, TinyBudgetsGoAsFarAsTheTopologyAllows) {
  EXPECT_EQ(remesh(shapes::ball(5, 1), 0).triangles.size(), 4);
  EXPECT_EQ(remesh(shapes::torus(6, 2, 1), 20).triangles.size(), 20);
  EXPECT_EQ(shapes::euler_characteristic(remesh(shapes::torus(6, 2, 1), 4)), 0);
  EXPECT_GT(area(remesh(shapes::torus(12, 4, 1), 20)), 1895 / 3);
  EXPECT_TRUE(remesh({}, 100).triangles.empty());
}

TEST(Remesh, AnyClosedSurfaceKeepsItsTopologyWithinTheBudget) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const Surface before = shapes::noise(seed, 6);
    const int budget = *rc::gen::resize(100, rc::gen::inRange(150, 800));
    const Surface after = remesh(before, budget);
    RC_ASSERT(count(after.triangles) == budget - budget % 2);
    RC_ASSERT(shapes::is_manifold(after));
    RC_ASSERT(shapes::euler_characteristic(after) == shapes::euler_characteristic(before));
    RC_ASSERT(std::isfinite(area(after)));
  }));
}

}  // namespace
}  // namespace pegbar::geometry
