#include "render/film.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "support/balls.hpp"

namespace pegbar::render {
namespace {

using testing::add_part;
using testing::ball;

constexpr int kSide = 128;
constexpr float kScale = 50;
constexpr float kInkPixels = 3;

Vec4 red() {
  return {1, 0, 0, 1};
}

Vec4 green() {
  return {0, 1, 0, 1};
}

/// The world's origin is in the middle.
FilmOptions in_view(float yaw = 0) {
  FilmOptions options;
  options.view = ArtView{"view", yaw, kSide, kSide, kScale, Vec2(kSide, kSide) / 2};
  return options;
}

FilmOptions on_transparency() {
  FilmOptions options;
  options.size = {96, 64};
  options.background = Pixel::all(0);
  options.shadow = false;
  return options;
}

Image picture(const Character& character, const FilmOptions& options = in_view()) {
  return Film(character, options).frame(1);
}

/// A red ball of radius 1 at the origin, inked in blue.
Character inked_ball(float ink_pixels = kInkPixels) {
  Character character;
  character.ink = Ink{Vec3::UnitZ(), ink_pixels / kScale};
  add_part(character, ball(Vec3::Zero(), 1), red());
  return character;
}

cv::Mat1f channel(const Image& image, int index) {
  cv::Mat values;
  cv::extractChannel(image, values, index);
  return cv::Mat1f(values) / 255;
}

/// How much of each pixel is blue.
cv::Mat1f ink_of(const Image& image) {
  return channel(image, 2).mul(channel(image, 3));
}

Vec2 middle_of(const cv::Mat1f& weights) {
  const cv::Moments moments = cv::moments(weights);
  return Eigen::Vector2d(moments.m10 / moments.m00 + 0.5, moments.m01 / moments.m00 + 0.5).cast<float>();
}

TEST(Film, AViewPutsEachPointWhereTheArtHasIt) {
  Character character;
  add_part(character, ball({0.6F, 0.4F, 0.2F}, 0.2F), red());
  EXPECT_LT((middle_of(channel(picture(character, in_view(0)), 3)) - Vec2(94, 44)).norm(), 0.05);
  // From the character's own left, its front is to the viewer's left.
  EXPECT_LT((middle_of(channel(picture(character, in_view(90)), 3)) - Vec2(54, 44)).norm(), 0.05);
}

RC_GTEST_PROP(Outline, IsAnEvenRingInsideTheSilhouetteFromAnySide, ()) {
  const FilmOptions options = in_view(static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 360))));
  const Image inked = picture(inked_ball(), options);
  RC_ASSERT(cv::norm(channel(inked, 3), channel(picture(inked_ball(0), options), 3)) == 0);
  cv::Mat1f by_angle;
  cv::warpPolar(ink_of(inked), by_angle, {60, 90}, {63.5F, 63.5F}, 60, cv::INTER_LINEAR | cv::WARP_FILL_OUTLIERS);
  for (int angle = 0; angle < by_angle.rows; ++angle) {
    RC_ASSERT(std::abs(cv::sum(by_angle.row(angle))[0] - kInkPixels) < 0.2);
  }
}

TEST(Outline, IsAtLeastAPixelWideOrAbsent) {
  EXPECT_NEAR(cv::sum(ink_of(picture(inked_ball(0.1F))))[0], 2 * kPi * (kScale - 0.5), 10);
  EXPECT_EQ(cv::sum(ink_of(picture(inked_ball(0))))[0], 0);
}

TEST(Outline, RunsInsideAPartThatStandsBeforeAnother) {
  Character character = inked_ball();
  add_part(character, ball({0, 0, 1.5F}, 0.4F), green());
  const Image image = picture(character);
  EXPECT_EQ(image(64, 64 + 15), Pixel(0, 255, 0, 255));
  EXPECT_EQ(image(64, 64 + 18), Pixel(0, 0, 255, 255));
  EXPECT_EQ(image(64, 64 + 20), Pixel(255, 0, 0, 255));
}

TEST(Outline, LeavesAloneIntersectionsSeamsAndHiddenParts) {
  Character character = inked_ball();
  add_part(character, ball({0, 0, 0.6F}, 0.5F), green());
  add_part(character, ball({0, 0, -2}, 0.3F), green());
  const Image image = picture(character);
  EXPECT_EQ(image(64, 64), Pixel(0, 255, 0, 255));
  EXPECT_EQ(cv::sum(ink_of(image(cv::Rect(34, 34, 60, 60))))[0], 0);
}

TEST(Outline, StaysOverAPatchThatFloatsOnTheSurface) {
  Character character = inked_ball();
  add_part(character, ball(Vec3::Zero(), 1.002F), {0, 1, 0, 0.999F});
  const Image image = picture(character, in_view(17));
  EXPECT_EQ(cv::sum(channel(image, 0))[0], 0);
  EXPECT_NEAR(cv::sum(ink_of(image))[0], 2 * kPi * (kScale - kInkPixels / 2) * kInkPixels, 20);
}

TEST(Outline, APatchSeenEdgeOnAddsNothingToTheSilhouette) {
  Character character = inked_ball();
  const cv::Mat1f bare = channel(picture(character), 3);
  add_part(character, ball(Vec3::Zero(), 1.01F), {0, 1, 0, 0.999F});
  EXPECT_EQ(cv::norm(channel(picture(character), 3), bare), 0);
}

TEST(Outline, ASpeckIsInkedOnlyAgainstTheBackground) {
  const auto ink_about = [](float x) {
    Character character = inked_ball();
    add_part(character, ball({x, 0, 1.5F}, 0.002F), green());
    FilmOptions options = in_view();
    options.view = ArtView{"close", 0, 16, 16, 1000, {8 - 1000 * x, 8}};
    return cv::sum(ink_of(picture(character, options)))[0];
  };
  EXPECT_EQ(ink_about(0), 0);
  EXPECT_NEAR(ink_about(1.5F), kPi * 2 * 2, 1);
}

TEST(Film, OrderSettlesATieBetweenOpaqueAndBlendedParts) {
  for (const float alpha : {1.0F, 0.999F}) {
    Character character = inked_ball(0);
    Part& rival = add_part(character, ball(Vec3::Zero(), 1), {0, 1, 0, alpha});
    rival.order = 1;
    EXPECT_EQ(picture(character, in_view(33))(50, 50), Pixel(0, 255, 0, 255));
    rival.order = -1;
    EXPECT_EQ(picture(character, in_view(33))(50, 50), Pixel(255, 0, 0, 255));
  }
}

TEST(Film, APartShowsItsAlternateAndTintUnlessHidden) {
  Character character = inked_ball(0);
  Part& part = character.parts[0];
  part.alternates.push_back({"white", {ball(Vec3::Zero(), 1)}});
  part.shown = 1;
  part.tint = {0, 0.2159F, 0, 0.4F};
  EXPECT_EQ(picture(character)(64, 64), Pixel(0, 128, 0, 102));
  part.visible = false;
  EXPECT_THROW(picture(character), InputError);
}

TEST(Film, ALitMeshWithNoNormalsIsShadedAlikeWhenMirrored) {
  Character character = inked_ball(0);
  character.materials[0].unlit = false;
  character.joints.push_back({"root", kNone, {}});
  character.parts[0].joint = 0;
  FilmOptions options = in_view();
  options.style.shading = Shading::kToon;
  const Image plain = picture(character, options);
  EXPECT_GT(plain(40, 40)[0], plain(88, 88)[0] + 50);
  character.joints[0].rest.scale.x() = -1;
  EXPECT_LT(cv::norm(channel(picture(character, options), 0), channel(plain, 0), cv::NORM_L1), 5);
}

TEST(Film, TheCameraHoldsStillAndKeepsAMovingCharacterInView) {
  const Character character = testing::rolling_ball();
  FilmOptions options = on_transparency();
  options.clip = character.clips.data();
  options.lens = Lens::kOrthographic;
  options.tracking = Tracking::kStill;
  const Film film(character, options);
  ASSERT_EQ(film.frames(), 13);
  const auto x_at = [&](int frame) { return middle_of(channel(film.frame(frame), 3)).x(); };
  EXPECT_NEAR(x_at(7), 48, 0.1);
  EXPECT_GT(x_at(13) - x_at(1), 40);
  EXPECT_NEAR(x_at(4), (x_at(1) + x_at(7)) / 2, 0.1);
  EXPECT_EQ(cv::sum(film.frame(13).col(95))[3], 0);
}

/// A ball of radius 1 that covers 60 metres in five seconds, with a jolt to and fro on each frame.
Character far_traveller(float jolt) {
  Character character = testing::rolling_ball();
  Track& path = character.clips[0].tracks[0];
  path = {};
  for (int frame = 0; frame <= 5 * kFramesPerSecond; ++frame) {
    path.times.push_back(static_cast<float>(frame) / kFramesPerSecond);
    path.values.insert(path.values.end(), {12 * path.times.back() + (frame % 2 == 0 ? jolt : -jolt), 0, 0});
  }
  return character;
}

TEST(Film, TheCameraKeepsUpWithAFarTravellerButNotWithItsJolts) {
  const Character character = far_traveller(0.1F);
  FilmOptions options = on_transparency();
  options.clip = character.clips.data();
  options.lens = Lens::kOrthographic;
  const Film film(character, options);
  for (const int frame : {1, 2, 60, 121, 500}) {
    const cv::Mat1f cover = channel(film.frame(frame), 3);
    EXPECT_NEAR(middle_of(cover).x(), 48, 6) << frame;
    EXPECT_NEAR(cv::sum(cover)[0], kPi * square(0.86F * 32), 100) << frame;
  }
  const auto x_at = [&](int frame) { return middle_of(channel(film.frame(frame), 3)).x(); };
  EXPECT_NEAR(x_at(61) - x_at(62), 0.2F * 0.86F * 32, 0.5);
}

TEST(Film, TheFloorStaysWhereItIsUnderAMovingCamera) {
  const Character character = far_traveller(0);
  FilmOptions options;
  options.size = {96, 64};
  options.clip = character.clips.data();
  options.lens = Lens::kOrthographic;
  for (const float pitch : {0.0F, 40.0F}) {
    options.pitch = pitch;
    const Film film(character, options);
    // The pattern repeats every 0.8 metres, and a frame is half a metre on.
    const auto change = [&](int frames) { return cv::norm(film.frame(30), film.frame(30 + frames), cv::NORM_INF); };
    EXPECT_GT(change(1), 8) << pitch;
    EXPECT_LE(change(8), 3) << pitch;
  }
}

RC_GTEST_PROP(Film, ATurntableNeverTouchesTheFramesEdge, ()) {
  const auto any = [](int most) { return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-most, most))); };
  Character character = inked_ball();
  add_part(character, ball({any(9), any(9), any(9)}, 2), green());
  FilmOptions options = on_transparency();
  options.turntable = true;
  options.pitch = any(90);
  Image image = Film(character, options).frame(49 + static_cast<int>(any(48)));
  RC_ASSERT(cv::sum(image)[3] > 0);
  image(cv::Rect(1, 1, image.cols - 2, image.rows - 2)).setTo(0);
  RC_ASSERT(cv::sum(image)[3] == 0);
}

TEST(Film, TheShadowLiesUnderTheCharacterAndIsNotSeenFromBelow) {
  const auto shadow_at = [](float pitch) -> cv::Mat1f {
    FilmOptions options = on_transparency();
    options.pitch = pitch;
    const cv::Mat1f bare = channel(picture(inked_ball(), options), 3);
    options.shadow = true;
    return channel(picture(inked_ball(), options), 3) - bare;
  };
  EXPECT_NEAR(middle_of(shadow_at(20)).x(), 48, 1);
  EXPECT_GT(middle_of(shadow_at(20)).y(), 45);
  EXPECT_EQ(cv::countNonZero(shadow_at(-30)), 0);
}

TEST(Film, FramesAreTheSameOnAnyNumberOfThreads) {
  Character character = inked_ball();
  add_part(character, ball({1, 0, 0}, 0.7F), {0, 1, 0, 0.5F});
  FilmOptions options;
  options.size = {200, 150};
  Image alone;
  with_threads(1, [&] { alone = picture(character, options); });
  EXPECT_EQ(cv::norm(picture(character, options), alone), 0);
}

}  // namespace
}  // namespace pegbar::render
