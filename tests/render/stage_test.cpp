#include <gmock/gmock.h>

#include "render/set.hpp"

namespace pegbar::render::stage_tests {
namespace {

TEST(Stage, FarPlanesAreSmallerAndPanLess) {
  Set set;
  set.shot.camera.at.keys.push_back({11, {1, 0, 4, 0}});
  set.add(Pixel::all(255), {0, 0, -4}, 1);
  EXPECT_NEAR(Spread(set.frame()).total, 50, 0.2);
  EXPECT_NEAR(Spread(set.frame(6)).middle, 75, 0.05);
  set.shot.camera.orthographic = true;
  set.shot.camera.height = Keyed(2);
  set.shot.planes[0].staging.parallax = Keyed(0.2F);
  EXPECT_NEAR(Spread(set.frame(6)).total, 100, 0.2);
  EXPECT_NEAR(Spread(set.frame(6)).middle, 90, 0.05);
}

TEST(Stage, DepthOfFieldIsThatOfAThinLens) {
  Set set;
  set.shot.camera.aperture = Keyed(0.4F);
  set.add(Pixel::all(255), {0, 0, -4}, 1);
  // The disc is 0.4 x 4 / 8 m wide at the plane in focus, and has a quarter of that for its deviation.
  EXPECT_NEAR(Spread(set.frame()).blur, 5, 0.6);
  set.shot.camera.focus = Keyed(-4);
  EXPECT_LT(Spread(set.frame()).blur, 1);
}

TEST(Stage, NearerPlanesAreTintedAndBlendedOverFartherOnesWhateverTheirOrder) {
  for (const auto& [blend, red] : {std::pair(BlendMode::kNormal, 150),
                                   {BlendMode::kMultiply, 139},
                                   {BlendMode::kScreen, 211},
                                   {BlendMode::kAdd, 250}}) {
    Set set;
    Staging& top = set.add({200, 0, 0, 255}, {0, 0, 1}, 1);
    top.tint = Keyed(Vec4(0.5F, 1, 1, 1));
    top.opacity = Keyed(0.5F);
    top.blend = blend;
    set.add({200, 0, 0, 255}, {0, 0, 0}, 1);
    const Image frame = set.frame();
    EXPECT_NEAR(frame(100, 100)[0], red, 1);
    EXPECT_EQ(frame(100, 100)[3], 255);
    EXPECT_NEAR(frame(100, 40)[3], 128, 1);
    EXPECT_EQ(frame(2, 2)[3], 0);
  }
}

TEST(Stage, ShadowsGrowAndSoftenTowardTheLampAndKeepTheirColour) {
  Set set;
  ShadowScreen& screen = set.shot.screen.emplace();
  screen.lamp = Keyed(Vec4(0, 0, -2, 0));
  screen.lamp_size = Keyed(0.2F);
  screen.weave = Keyed(0);
  const Image bare = set.frame();
  set.add({255, 0, 0, 255}, {0.1F, 0, 0}, 0.4F);
  const auto shadow = [&] {
    return Spread(
        [&, frame = set.frame()](int x) { return 1 - frame(100, x)[1] / static_cast<double>(bare(100, x)[1]); });
  };
  EXPECT_NEAR(shadow().total, 40, 0.3);
  EXPECT_LT(shadow().blur, 1);
  set.shot.planes[0].staging.at = Keyed(Vec4(0.1F, 0, -1, 0));
  EXPECT_NEAR(shadow().total, 80, 0.6);
  EXPECT_NEAR(shadow().middle, 120, 0.3);
  EXPECT_NEAR(shadow().blur, 5, 1);
  EXPECT_NEAR(set.frame()(100, 120)[0], bare(100, 120)[0], 1);
}

TEST(Stage, APlaneThatTheCameraHasPassedIsNotSeen) {
  Set set;
  set.add(Pixel::all(255), {0, 0, 5}, 9);
  EXPECT_EQ(cv::norm(set.frame()), 0);
  set.shot.planes[0].staging.yaw = Keyed(60);
  set.shot.planes[0].staging.at = Keyed(Vec4(-1, 0, 1, 0));
  EXPECT_EQ(set.frame()(100, 100)[3], 255);
}

TEST(Stage, ASolidBehindAnOrthographicCameraIsNotSeen) {
  Set set;
  set.orthographic();
  set.add_ball({0, 0, 6}, 0.5F);
  EXPECT_EQ(cv::norm(set.frame()), 0);
}

TEST(Stage, AClearPlaneThatCrossesASolidIsBeforeItOnlyWhereItIsNearer) {
  Set set;
  set.orthographic();
  set.add_ball(Vec3::Zero(), 0.8F, {1, 0, 0, 1});
  set.add({0, 0, 255, 128}, {0, 0, 0.6F}, 3);
  set.add({0, 255, 0, 255}, {0, 0, -2}, 3);
  const Image frame = set.frame();
  // The ball comes through the plane within the root of 0.8 squared less 0.6 squared, which is 53 pixels.
  EXPECT_EQ(frame(100, 148), Pixel(255, 0, 0, 255));
  EXPECT_EQ(frame(100, 158), Pixel(127, 0, 128, 255));
  EXPECT_EQ(frame(100, 190), Pixel(0, 127, 128, 255));
}

TEST(Stage, PlanesThatCrossChangePlacesAlongASmoothLine) {
  Set set;
  set.orthographic();
  set.add({255, 0, 0, 255}, {0, 0, 0}, 3);
  set.add({0, 255, 0, 255}, {0.105F, 0, 0}, 3).yaw = Keyed(-30);
  const Image frame = set.frame();
  EXPECT_EQ(frame(100, 109), Pixel(255, 0, 0, 255));
  EXPECT_NEAR(frame(100, 110)[1], 128, 16);
  EXPECT_EQ(frame(100, 111), Pixel(0, 255, 0, 255));
}

TEST(Stage, AnOpenShutterSpreadsWhatMovesEvenlyOverItsWay) {
  Set set;
  set.shot.camera.shutter = Keyed(0.5F);
  set.add(Pixel::all(255), {0, 0, 0}, 0.5F).at.keys.push_back({3, {0.8F, 0, 0, 0}});
  const Spread spread(set.frame());
  EXPECT_NEAR(spread.total, 50, 0.3);
  EXPECT_NEAR(spread.middle, 110, 0.1);
  EXPECT_NEAR(spread.blur, 20 / std::sqrt(12), 0.2);
  EXPECT_LT(Spread(set.frame(3)).blur, 1);
}

}  // namespace
}  // namespace pegbar::render::stage_tests
