#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include "core/parallel.hpp"
#include "render/set.hpp"

namespace pegbar::render::stage_tests {
namespace {

/// A grey wall at z = 0, seen square on at 100 pixels to the metre, under one light.
struct Wall : Set {
  explicit Wall(LightKind kind) {
    orthographic();
    add({200, 200, 200, 255}, Vec3::Zero(), 3).shadows = Shadows::kCatch;
    shot.look.lights.emplace_back().kind = kind;
    light().pitch = Keyed(0);
  }

  ShotLight& light() { return shot.look.lights[0]; }

  /// How much of the light is stopped along the middle row, from a column on.
  [[nodiscard]] Spread shadow(int from) {
    const Image shaded = frame();
    light().shadows = false;
    const Image bare = frame();
    light().shadows = true;
    return Spread([&](int x) {
      const auto amount = [&](const Image& image) { return square(static_cast<float>(image(100, x)[0]) / 200) - 0.4; };
      return x < from ? 0 : 1 - amount(shaded) / amount(bare);
    });
  }
};

RC_GTEST_PROP(Light, ASunsShadowFallsWhereItsRayMeetsTheWall, ()) {
  const auto degrees = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(42, 58)));
  Wall wall(LightKind::kSun);
  wall.light().yaw = Keyed(-degrees);
  wall.add_ball({-0.7F, 0, 0.8F}, 0.2F);
  const Spread shadow = wall.shadow(55);
  RC_ASSERT(std::abs(shadow.middle - (30 + 80 * std::tan(radians(degrees)))) < 1);
  RC_ASSERT(std::abs(shadow.total - 40 / std::cos(radians(degrees))) < 2.5);
}

TEST(Light, ALampsShadowIsMagnifiedAboutIt) {
  for (const LightKind kind : {LightKind::kPoint, LightKind::kSpot}) {
    Wall wall(kind);
    wall.light().at = Keyed(Vec4(-1.5F, 0, 2, 0));
    wall.light().cone = Keyed(120);
    wall.light().intensity = Keyed(3);
    wall.light().size = Keyed(0.02F);
    wall.add(Pixel::all(255), {-0.6F, 0, 1}, 0.3F);
    const Spread shadow = wall.shadow(60);
    EXPECT_NEAR(shadow.middle, 130, 1);
    EXPECT_NEAR(shadow.total, 60, 2);
  }
}

TEST(Light, ACutOutCastsItsOwnShapeWithAPenumbraThatGrowsWithTheGap) {
  Wall wall(LightKind::kSun);
  wall.light().yaw = Keyed(-45);
  wall.light().size = Keyed(0);
  wall.add(Pixel::all(255), {-0.6F, 0, 1}, 0.64F);
  EXPECT_LT(wall.shadow(75).blur, 3);
  wall.light().size = Keyed(8);
  // The disc is 1.41 m x 8 degrees wide, and 1.41 times that on the wall. Its deviation is a quarter of that.
  EXPECT_NEAR(wall.shadow(75).blur, 7, 2);
  Image comb(64, 64, Pixel::all(255));
  comb.colRange(16, 48) = Pixel::all(0);
  wall.planes[1] = plane_of(comb);
  EXPECT_NEAR(wall.shadow(75).total, 32, 3);
  EXPECT_NEAR(wall.frame()(100, 140)[0], 200, 2);
}

TEST(Light, AHalfClearThingStopsHalfOfTheLightEvenly) {
  Wall wall(LightKind::kSun);
  wall.light().yaw = Keyed(-45);
  wall.add(Pixel::all(255), {-0.6F, 0, 1}, 0.64F).opacity = Keyed(0.5F);
  const Image frame = wall.frame();
  for (int x = 125; x < 155; ++x) EXPECT_NEAR(frame(100, x)[0], 200 * std::sqrt(0.4 + 0.3), 1) << x;
}

TEST(Light, ALampFallsOffWithTheSquareOfTheDistanceAndASpotEndsAtItsCone) {
  Wall wall(LightKind::kSpot);
  wall.light().at = Keyed(Vec4(0, 0, 1, 0));
  wall.light().cone = Keyed(80);
  wall.light().feather = Keyed(0.1F);
  const Image frame = wall.frame();
  EXPECT_NEAR(frame(100, 150)[0], 200 * std::sqrt(0.4 + 0.6 / 1.255), 1);
  EXPECT_NEAR(frame(100, 190)[0], 200 * std::sqrt(0.4), 1);
}

RC_GTEST_PROP(Light, FogLeavesTheExponentialOfItsDepth, (bool is_solid)) {
  const float density = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(1, 60))) / 100;
  const float height = *rc::gen::element(0.0F, 0.7F);
  Set set;
  set.shot.look.fog = ShotFog{Keyed(Vec4::Ones()), Keyed(density), Keyed(1), Keyed(height)};
  set.add({0, 0, 0, 255}, {0, 0, 0}, 3);
  const Vec3 point(0.005F, 0.595F, 0);
  const Vec3 sight = (point - Vec3(0, 0, 4)).normalized();
  if (is_solid) set.add_ball(point - 0.5F * sight, 0.3F, {0, 0, 0, 1});
  const double distance = (point - Vec3(0, 0, 4)).norm() - (is_solid ? 0.8 : 0);
  const double rise = sight.y() / height;
  const double depth = height > 0 ? (std::exp(-rise) - std::exp(-rise * distance)) / rise : distance - 1;
  RC_ASSERT(std::abs(set.frame()(40, 100)[0] - 255 * (1 - std::exp(-density * depth))) < 1.5);
}

TEST(Light, ACreviceIsOccludedAndAnOpenWallIsNot) {
  Set set;
  set.shot.look.occlusion.emplace();
  set.add({200, 200, 200, 255}, Vec3::Zero(), 3).shadows = Shadows::kCatch;
  set.add_ball({0, 0, 0.05F}, 0.3F);
  const Image frame = set.frame();
  EXPECT_LT(frame(100, 133)[0], 190);
  EXPECT_LT(frame(100, 133)[0], frame(100, 145)[0]);
  EXPECT_EQ(frame(100, 180)[0], 200);
}

TEST(Light, AFrameIsTheSameOnAnyThreadsAndWithinALevelOnAnyInstructions) {
  Set set;
  set.shot.look = {std::vector<ShotLight>(2), ShotSky(), ShotFog(), ShotOcclusion(), {}};
  set.shot.look.lights[1].kind = LightKind::kPoint;
  set.shot.look.lights[1].at = Keyed(Vec4(0.5F, 0.5F, 0.5F, 0));
  set.shot.look.lights[1].size = Keyed(0.2F);
  set.shot.camera.pitch = Keyed(4);
  set.add({90, 200, 90, 255}, {0, -0.6F, 0}, 4).pitch = Keyed(90);
  set.add({0, 0, 200, 140}, {0.3F, -0.3F, 0.2F}, 0.7F);
  set.add_ball({0, -0.3F, 0}, 0.4F).outline = 0.01F;
  const Image best = set.frame();
  with_threads(1, [&] { EXPECT_EQ(cv::norm(set.frame(), best), 0); });
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
    EXPECT_LE(cv::norm(set.frame(), best, cv::NORM_INF), 1) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace pegbar::render::stage_tests
