#include "geometry/atlas.hpp"

#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "core/error.hpp"
#include "geometry/inflate.hpp"
#include "geometry/remesh.hpp"
#include "shapes.hpp"

namespace pegbar::geometry {
namespace {

/// For each vertex, the lowest vertex of its chart.
std::vector<int> chart_names(const Unwrapped& part) {
  std::vector<int> names(part.texels.size());
  std::iota(names.begin(), names.end(), 0);
  for (std::vector<int> before; before != names;) {
    before = names;
    for (const auto& [a, b, c] : part.triangles)
      names[a] = names[b] = names[c] = std::min({names[a], names[b], names[c]});
  }
  return names;
}

/// Each texel's chart, or -1. Fails the test if a triangle is flipped, leaves the atlas or overlaps another.
Eigen::ArrayXXi paint_charts(const Atlas& atlas) {
  Eigen::ArrayXXi painted = Eigen::ArrayXXi::Constant(atlas.width, atlas.height, -1);
  int first = 0;
  for (const Unwrapped& part : atlas.surfaces) {
    const std::vector<int> names = chart_names(part);
    for (const auto& [a, b, c] : part.triangles) {
      const std::array<Vec2, 3> at{part.texels[a], part.texels[b], part.texels[c]};
      EXPECT_LT(cross(at[1] - at[0], at[2] - at[0]), 0);
      const Eigen::AlignedBox2i box = Box2(at[0]).extend(at[1]).extend(at[2]).cast<int>();
      EXPECT_TRUE(box.min().minCoeff() >= 0 && box.max().x() < atlas.width && box.max().y() < atlas.height);
      for (int x = box.min().x(); x <= box.max().x(); ++x) {
        for (int y = box.min().y(); y <= box.max().y(); ++y) {
          const Vec2 centre(x + 0.5, y + 0.5);
          const auto inside = [&](int k) { return cross(at[k] - centre, at[(k + 1) % 3] - centre) < -1e-3F; };
          if (inside(0) && inside(1) && inside(2)) {
            EXPECT_EQ(std::exchange(painted(x, y), first + names[a]), -1);
          }
        }
      }
    }
    first += count(names);
  }
  return painted;
}

bool charts_keep_apart(const Eigen::ArrayXXi& painted, int gutter) {
  const int* owners = painted.data();
  const auto width = static_cast<int>(painted.rows());
  for (int at = 0; at < painted.size(); ++at) {
    for (int down = 0; down <= gutter && owners[at] >= 0; ++down) {
      for (int right = -gutter; right <= gutter; ++right) {
        const int other = owners[at + down * width + right];
        if (other >= 0 && other != owners[at]) return false;
      }
    }
  }
  return true;
}

TEST(Atlas, ABallHasSixChartsOfBoundedStretchOnWholeTexels) {
  const Surface ball = remesh(shapes::ball(30, 4), 600);
  const Atlas atlas = unwrap({ball}, {});
  const Unwrapped& flat = atlas.surfaces.at(0);
  EXPECT_EQ(atlas.width % 4 + atlas.height % 4, 0);
  const std::vector<int> names = chart_names(flat);
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), 6);
  for (int face = 0; face < count(ball.triangles); ++face) {
    const auto [a, b, c] = flat.triangles[face];
    ASSERT_EQ((Triangle{flat.source[a], flat.source[b], flat.source[c]}), ball.triangles[face]);
    const float texels = cross(flat.texels[c] - flat.texels[a], flat.texels[b] - flat.texels[a]);
    ASSERT_GT(texels, area_vector(ball, ball.triangles[face]).norm() / 3.01);
    const auto off_grid = [](float value) { return std::abs(value - std::round(value)); };
    for (const float texel : flat.texels[a]) {
      const Vec3 offsets = ball.points[flat.source[a]].unaryExpr(off_grid);
      ASSERT_LT((offsets.array() - off_grid(texel)).abs().minCoeff(), 1e-4);
    }
  }
}

TEST(Atlas, ASpiralRampDoesNotOverlapItself) {
  Surface ramp = triangulate({shapes::rectangle({0, 10}, {200, 25})}, 4);
  for (Vec3& p : ramp.points) p = Vec3(p.y() * std::sin(p.x() / 15), p.y() * std::cos(p.x() / 15), p.x() / 10);
  EXPECT_NEAR((paint_charts(unwrap({ramp}, {})) >= 0).count(), 200.0 / 15 * (625 - 100) / 2, 80);
}

TEST(Atlas, ManyPartsFillMostOfItAndShrinkToTheLargestSide) {
  std::vector<Surface> balls(8);
  for (int k = 0; k < 8; ++k) balls[k] = remesh(shapes::ball(static_cast<float>(100 + 30 * k), 60), 200);
  const Atlas atlas = unwrap(balls, {.largest_side = 512, .gutter = 2});
  EXPECT_LE(std::max(atlas.width, atlas.height), 512);
  EXPECT_GT((paint_charts(atlas) >= 0).count(), 0.6 * 512 * 512);
}

TEST(Atlas, ChartsThatEndAHairUnderZeroPackLikeOthers) {
  const auto texels_from = [](float left) {
    const Atlas atlas = unwrap(std::vector(9, Surface{{{left, 0, 0}, {20, 0, 0}, {9, 20, 0}}, {{0, 1, 2}}}), {});
    return Eigen::Vector2i(atlas.width, atlas.height);
  };
  EXPECT_EQ(texels_from(-1e-9F), texels_from(0));
}

TEST(Atlas, FacesWithoutAreaGetATexelAndTooManyAreRefused) {
  Surface specks{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}};
  EXPECT_TRUE(charts_keep_apart(paint_charts(unwrap({specks, Surface{}}, {})), 4));
  EXPECT_THROW(unwrap(std::vector(100, specks), {.largest_side = 16}), InputError);
}

TEST(Atlas, TheTwoSidesOfAHemAreShadedApartAndOtherSeamsTogether) {
  const Surface flat = triangulate({shapes::circle({0, 0}, 20)}, 5);
  const Surface plate = sew_two_sides(flat, std::vector<Vec3>(flat.points.size(), {0, 0, 0.2F}));
  for (const Vec3& normal : shading_normals(plate, unwrap({plate}, {}).surfaces[0]))
    ASSERT_GT(std::abs(normal.z()), 0.98);

  const Surface ball = shapes::ball(5, 1);
  const Unwrapped cut = unwrap({ball}, {}).surfaces[0];
  const std::vector<Vec3> normals = shading_normals(ball, cut);
  const std::vector<Vec3> whole = vertex_normals(ball);
  for (int copy = 0; copy < count(normals); ++copy) ASSERT_TRUE(normals[copy].isApprox(whole[cut.source[copy]]));
}

TEST(Atlas, AnySurfacesGetChartsThatKeepTheirGutter) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    const int gutter = static_cast<int>(seed % 4);
    const Atlas atlas =
        unwrap({shapes::noise(seed, 5), shapes::noise(seed + 1, 4)}, {.texels_per_unit = 5, .gutter = gutter});
    RC_ASSERT(charts_keep_apart(paint_charts(atlas), gutter));
  }));
}

}  // namespace
}  // namespace pegbar::geometry
