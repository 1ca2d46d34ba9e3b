#include <gmock/gmock.h>

#include "render/stage/stage.hpp"

namespace pegbar::render::stage_tests {
namespace {

/// 200 x 200 pixels that span 2 m at z = 0, from 4 m away.
struct Set {
  Set() {
    shot.size = {200, 200};
    shot.camera.at = Keyed(Vec4(0, 0, 4, 0));
    shot.camera.fov = Keyed(2 * std::atan(0.25F) * 180 / kPi);
  }

  /// A square of one colour.
  Staging& add(const Pixel& colour, const Vec3& at, float side) {
    planes.push_back(plane_of(Image(64, 64, colour)));
    ShotPlane& plane = shot.planes.emplace_back();
    plane.height = side;
    plane.staging.at = Keyed(at.homogeneous());
    return plane.staging;
  }

  [[nodiscard]] Image frame(int number = 1) const {
    StageProps props{{}, characters};
    for (const Character& plane : planes) props.planes.push_back({&plane});
    return Stage(shot, props).frame(number);
  }

  Shot shot;
  std::vector<Character> planes;
  std::vector<StageProps::Player> characters;
};

/// Where along the middle row a channel is, its total, and how far it spreads, in pixels.
struct Spread {
  explicit Spread(const std::function<double(int)>& amount) {
    double squares = 0;
    for (int x = 0; x < 200; ++x) {
      total += amount(x);
      middle += amount(x) * (x + 0.5);
      squares += amount(x) * (x + 0.5) * (x + 0.5);
    }
    middle /= total;
    blur = std::sqrt(std::max(squares / total - middle * middle - total * total / 12, 0.0));
  }
  explicit Spread(const Image& frame) : Spread([&](int x) { return frame(100, x)[3] / 255.0; }) {}

  double total = 0;
  double middle = 0;
  double blur = 0;  ///< Beyond that of a sharp bar.
};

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

TEST(Stage, ACycleThatTravelsGoesOnAndAnotherClipHoldsItsEnd) {
  Character slider = plane_of(Image(8, 8, Pixel::all(255)));
  slider.joints = {{"a", kNone, {}}, {"b", 0, {Vec3::UnitY()}}};
  const Clip travel{"", {{Channel::kTranslation, 0, Interpolation::kLinear, {0, 1}, {0, 0, 0, 2, 0, 0}}}};
  const Clip stretch{"", {{Channel::kTranslation, 1, Interpolation::kLinear, {0, 1}, {0, 1, 0, 0, 3, 0}}}};
  const Playback playback(slider, {{"", "", 1, 2}, {"", "", 31}}, {&travel, &stretch}, 24);
  const auto place = [&](int frame) -> Vec3 {
    const auto [pose, shift] = playback.at(frame);
    return shift + rig::world_transforms(slider, pose)[1].translation();
  };
  EXPECT_LT((place(19) - Vec3(3, 1, 0)).norm(), 1e-4);
  EXPECT_LT((place(200) - Vec3(5, 3, 0)).norm(), 1e-4);
  EXPECT_EQ(playback.end(), 55);
}

}  // namespace
}  // namespace pegbar::render::stage_tests
