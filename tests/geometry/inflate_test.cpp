#include "geometry/inflate.hpp"

#include <cmath>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "geometry/laplacian.hpp"
#include "geometry/remesh.hpp"
#include "shapes.hpp"

namespace pegbar::geometry {
namespace {

using shapes::circle;
using shapes::rectangle;
using ::testing::Each;
using ::testing::Gt;

Surface inflated(const Surface& flat) {
  std::vector<Vec3> lift;
  for (const float height : inflation_heights(flat)) lift.emplace_back(0, 0, height);
  return sew_two_sides(flat, lift);
}

TEST(Triangulate, FillsAroundHolesAndIslandsWithGoodTriangles) {
  const Surface flat = triangulate({rectangle({-50, -40}, {50, 40}), circle({0, 0}, 30), circle({0, 0}, 15)}, 4);
  EXPECT_NEAR(area(flat), 8000 - kPi * (900 - 225), 5);
  EXPECT_NEAR(area(flat) / static_cast<float>(flat.triangles.size()), 0.433 * 16, 2);
  EXPECT_THAT(shapes::smallest_angles(flat), Each(Gt(20)));
}

TEST(Triangulate, OutlinesMayCrossOrShareASide) {
  EXPECT_NEAR(area(triangulate({rectangle({0, 0}, {20, 20}), rectangle({10, 10}, {30, 30})}, 3)), 600, 0.5);
  EXPECT_NEAR(area(triangulate({rectangle({0, 0}, {20, 20}), rectangle({20, 3}, {30, 13})}, 3)), 500, 0.5);
}

TEST(Triangulate, WhatEnclosesNothingIsEmpty) {
  EXPECT_TRUE(triangulate({}, 1).triangles.empty());
  EXPECT_TRUE(triangulate({{}, {{1, 1}}, {{0, 0}, {9, 0}}}, 1).triangles.empty());
  EXPECT_TRUE(triangulate({circle({0, 0}, 5), circle({0, 0}, 5)}, 1).triangles.empty());
}

TEST(Triangulate, TheStepsOfPixelsAreSmoothedAway) {
  Outline stepped = circle({0, 0}, 40);
  for (Vec2& point : stepped) point = point.array().round();
  for (const Vec3& point : triangulate({stepped}, 6).points) {
    if (point.norm() > 38) {
      ASSERT_NEAR(point.norm(), 40, 0.3);
    }
  }
}

TEST(Laplacian, ARightTriangleHasTheTextbookWeightsAndAreas) {
  const Surface triangle{{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  const Eigen::SparseMatrix<double> laplacian = cotangent_laplacian(triangle);
  EXPECT_DOUBLE_EQ(laplacian.coeff(0, 0), 1.25);
  EXPECT_DOUBLE_EQ(laplacian.coeff(0, 1), -0.25);
  EXPECT_DOUBLE_EQ(laplacian.coeff(2, 0), -1);
  EXPECT_DOUBLE_EQ(laplacian.coeff(1, 2), 0);
  EXPECT_TRUE(vertex_areas(triangle).isApprox(Eigen::Vector3d(0.5, 0.25, 0.25)));
}

TEST(Laplacian, TrianglesWithoutAreaGiveFiniteEntries) {
  const Surface flat{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 0, 0}, {0, 0, 0}}, {{0, 1, 2}, {0, 3, 4}}};
  EXPECT_TRUE(cotangent_laplacian(flat).coeffs().allFinite());
  EXPECT_TRUE(vertex_areas(flat).isZero());
}

TEST(Inflate, ADiscBecomesASphereWithARoundRim) {
  const Surface sphere = inflated(triangulate({circle({0, 0}, 50)}, 5));
  for (const Vec3& point : sphere.points) ASSERT_NEAR(point.norm(), 50, 0.75);
  const Surface even = remesh(sphere, 2000);
  const std::vector<Vec3> normals = vertex_normals(even);
  for (int vertex = 0; vertex < count(normals); ++vertex) {
    ASSERT_GT(normals[vertex].dot(even.points[vertex].normalized()), std::cos(radians(3)));
  }
}

TEST(Inflate, AStripBecomesARoundCylinder) {
  for (const Vec3& point : inflated(triangulate({rectangle({-60, -10}, {60, 10})}, 2.5F)).points) {
    if (std::abs(point.x()) < 30) {
      ASSERT_NEAR(std::hypot(point.y(), point.z()), 10, 0.3);
    }
  }
}

TEST(Inflate, AThinFingerOnAPalmHasItsOwnRoundSection) {
  Outline hand = circle({0, 0}, 40);
  std::erase_if(hand, [](const Vec2& point) { return point.x() > 0 && std::abs(point.y()) < 4; });
  hand.insert(hand.end(), {{39.8F, -4}, {100, -4}, {100, 4}, {39.8F, 4}});
  const Surface puffed = inflated(triangulate({hand}, 4));
  EXPECT_NEAR(bounds(puffed).max().z(), 40, 1.5);
  for (const Vec3& point : puffed.points) {
    if (point.x() > 50 && point.x() < 90) {
      ASSERT_NEAR(std::hypot(point.y(), point.z()), 4, 0.45);
    }
  }
}

TEST(Inflate, ASquareHasNoCreaseAlongItsDiagonals) {
  const Surface flat = triangulate({rectangle({-30, -30}, {30, 30})}, 1.5F);
  const std::vector<float> heights = inflation_heights(flat);
  const Eigen::VectorXd bending =
      (cotangent_laplacian(flat) * Eigen::Map<const Eigen::VectorXf>(heights.data(), count(heights)).cast<double>())
          .cwiseQuotient(vertex_areas(flat));
  for (int vertex = 0; vertex < count(heights); ++vertex) {
    if (flat.points[vertex].norm() < 15) {
      ASSERT_NEAR(bending[vertex], 2.0 / 30, 0.04);  // A crease would have about 1.
    }
  }
}

TEST(Sew, EvenALoneTriangleWithoutLiftGetsAnInside) {
  const Surface sewn = inflated({{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  EXPECT_TRUE(shapes::is_manifold(sewn));
  EXPECT_GT(volume(sewn), 0);
}

TEST(Sew, AConstantLiftEitherWayMakesAPlateThatFacesOutward) {
  const Surface flat = triangulate({rectangle({0, 0}, {100, 50})}, 3);
  for (const float lift : {1.0F, -1.0F}) {
    EXPECT_NEAR(volume(sew_two_sides(flat, std::vector<Vec3>(flat.points.size(), {0, 0, lift}))), 9750, 250);
  }
}

TEST(Inflate, AnyScribbleGivesASmallClosedManifold) {
  EXPECT_TRUE(rc::check([] {
    const auto coordinate = rc::gen::resize(100, rc::gen::inRange(0, 12));
    std::vector<Outline> outlines(2);
    for (int k = 0; k < 16; ++k) outlines[k % 2].emplace_back(*coordinate, *coordinate);
    const Surface flat = triangulate(outlines, 1.5F);
    RC_ASSERT(count(flat.triangles) < 2000);
    const Surface sewn = inflated(flat);
    RC_ASSERT(shapes::is_manifold(sewn));
    RC_ASSERT(volume(sewn) >= 0);
  }));
}

}  // namespace
}  // namespace pegbar::geometry
