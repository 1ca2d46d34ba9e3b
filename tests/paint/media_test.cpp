#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include "core/parallel.hpp"
#include "paint/measures.hpp"
#include "paint/media/wash.hpp"

namespace pegbar::paint::media_test {
namespace {

using namespace measures;
using enum Medium;

Brush coloured(Medium medium, const Vec3& colour, float radius) {
  Brush brush = brush_of(medium);
  brush.colour = colour;
  brush.radius = radius;
  return brush;
}

DrawnMark box(const Brush& brush, float left, float top, float right, float bottom) {
  const Polyline corners{{left, top}, {right, top}, {right, bottom}, {left, bottom}};
  return {brush, {path_joining(corners, true)}, MarkShape::kEvenOddFill};
}

Image painted(const std::vector<DrawnMark>& marks, const PaintOptions& options = {}) {
  const Drawing drawing = drawing_of({160, 128}, {marks});
  return Painter(drawing, options).frame(1);
}

/// How far below white its red is, on average, from 0 to 1.
double darkness(const Image& picture, const cv::Rect& where) {
  return 1 - cv::mean(picture(where))[0] / 255;
}

double roughness(const Image& picture, const cv::Rect& where) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(picture(where), mean, deviation);
  return deviation[0];
}

class EveryMedium : public ::testing::TestWithParam<int> {
 protected:
  Medium medium_ = static_cast<Medium>(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Paint, EveryMedium, ::testing::Range(0, static_cast<int>(kEraser)),
                         [](const auto& tested) { return std::string(kMediumNames[tested.param]); });

TEST_P(EveryMedium, AMovedPoseIsTheMovedPicture) {
  EXPECT_GT(moved_likeness(medium_), 40);
}

TEST_P(EveryMedium, ASlowBendDoesNotBoil) {
  const auto [kept, reseeded] = boiling(slow_bend(medium_), 25);
  EXPECT_LT(kept, reseeded / 5);
}

TEST_P(EveryMedium, AHeldPoseIsTheSameWhoeverPaintsIt) {
  const std::vector<DrawnMark> pose = plait(medium_, [](const Vec2& point) { return Vec2(point / 2 + Vec2(14, 60)); });
  const Drawing drawing = drawing_of({160, 128}, {pose, pose});
  const Image first = Painter(drawing).frame(1);
  EXPECT_GT(roughness(first, {0, 0, 160, 128}), 5);
  with_threads(1, [&] { EXPECT_EQ(cv::norm(first, Painter(drawing).frame(6), cv::NORM_INF), 0); });
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if ((target & (HWY_SSSE3 | HWY_AVX3)) != 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
    EXPECT_LE(cv::norm(first, Painter(drawing).frame(1), cv::NORM_INF), 1) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().DeInit();
}

TEST_P(EveryMedium, LooksTheSameAtTwiceTheSize) {
  const std::vector<DrawnMark> marks = plait(medium_, [](const Vec2& point) { return Vec2(point / 2 + Vec2(14, 60)); });
  Image large = painted(marks, {cv::Size(320, 256)});
  cv::resize(large, large, {160, 128}, 0, 0, cv::INTER_AREA);
  EXPECT_GT(cv::PSNR(large, painted(marks)), 27);
}

TEST_P(EveryMedium, PaintsADotAndALineFromFarAway) {
  const Brush brush = coloured(medium_, Vec3::Zero(), 9);
  const Image picture = painted({stroke_along({{30, 30}}, brush), stroke_along({{-1e6F, 90}, {1e6F, 90}}, brush)});
  EXPECT_GT(darkness(picture, {26, 26, 8, 8}), 0.2);
  EXPECT_GT(darkness(picture, {0, 86, 160, 8}), 0.2);
  EXPECT_EQ(darkness(picture, {70, 0, 90, 50}), 0);
}

TEST(Paintbrush, BuildsUpWhereItCrossesItselfOrAnother) {
  Brush brush = coloured(kPaintbrush, Vec3::Zero(), 6);
  brush.opacity = 0.5F;
  brush.grain = 0;
  const Polyline loop{{10, 40}, {120, 40}, {120, 100}, {60, 100}, {60, 10}};
  const Image picture = painted({{brush, {path_joining(loop, false)}}, stroke_along({{90, 20}, {90, 70}}, brush)});
  EXPECT_NEAR(darkness(picture, {28, 38, 4, 4}), 0.5, 0.01);
  EXPECT_NEAR(darkness(picture, {58, 38, 4, 4}), 0.75, 0.02);
  EXPECT_NEAR(darkness(picture, {88, 38, 4, 4}), 0.75, 0.01);
}

PenPath path_with_rest() {
  PenFitter fitter;
  for (int step = 0; step <= 130; ++step) {
    const int moving = step - std::clamp(step - 15, 0, 100);
    fitter.add({{20 + 4 * static_cast<float>(moving), 60}, 1, 0, static_cast<float>(step) / 100});
  }
  return fitter.path();
}

TEST(Paintbrush, GathersWhileThePenRestsAsACrayonDoesNot) {
  Brush brush = coloured(kPaintbrush, Vec3::Zero(), 8);
  brush.opacity = 0.3F;
  const Image picture = painted({{brush, {path_with_rest()}}});
  EXPECT_GT(darkness(picture, {77, 57, 6, 6}), 1.7 * darkness(picture, {40, 57, 6, 6}));
  std::vector<DrawnMark> crayon{{brush_of(kCrayon), {path_with_rest()}}};
  const Image timed = painted(crayon);
  crayon[0].paths[0].time.clear();
  EXPECT_EQ(cv::norm(timed, painted(crayon)), 0);
}

TEST(Airbrush, GathersWhileThePenRests) {
  Brush brush = coloured(kAirbrush, Vec3::Zero(), 14);
  brush.opacity = 0.3F;
  const Image picture = painted({{brush, {path_with_rest()}}});
  EXPECT_NEAR(darkness(picture, {40, 59, 10, 2}), 0.3, 0.05);
  EXPECT_GT(darkness(picture, {79, 59, 2, 2}), 0.6);
  EXPECT_LT(darkness(picture, {40, 69, 10, 2}), 0.15);
}

TEST(Scraperboard, ChoosesItsTipByPressureAndTurnsIt) {
  Mask upper(32, 32, uchar{0});
  upper({0, 0, 32, 12}) = 255;
  Mask lower;
  cv::flip(upper, lower, 0);
  Brush brush = coloured(kScraperboard, Vec3::Zero(), 10);
  brush.tips = std::make_shared<std::vector<Tip>>(std::vector{Tip(upper), Tip(lower)});
  brush.grain = brush.taper = 0;
  std::vector<DrawnMark> marks{stroke_along({{10, 20}, {90, 20}}, brush), stroke_along({{10, 60}, {90, 60}}, brush),
                               stroke_along({{130, 10}, {130, 110}}, brush)};
  marks[0].paths[0].pressure = {0};
  const Image picture = painted(marks);
  EXPECT_GT(darkness(picture, {30, 12, 40, 4}) - darkness(picture, {30, 24, 40, 4}), 0.9);
  EXPECT_GT(darkness(picture, {30, 64, 40, 4}) - darkness(picture, {30, 52, 40, 4}), 0.9);
  EXPECT_GT(darkness(picture, {122, 40, 4, 40}) - darkness(picture, {134, 40, 4, 40}), 0.9);
}

TEST(Crayon, ReachesDeeperIntoThePaperTheHarderItBears) {
  Brush brush = coloured(kCrayon, Vec3::Zero(), 20);
  brush.taper = 0;
  std::vector<DrawnMark> marks{stroke_along({{0, 30}, {160, 30}}, brush), stroke_along({{0, 90}, {160, 90}}, brush)};
  marks[0].paths[0].pressure = {0.3F};
  marks[1].brush.profile = {1, 1, 0, 1, 1};
  const Image picture = painted(marks);
  EXPECT_LT(darkness(picture, {0, 22, 160, 16}), 0.4);
  EXPECT_GT(roughness(picture, {0, 22, 160, 16}), 40);
  EXPECT_GT(darkness(picture, {0, 77, 160, 3}), 0.7);
  EXPECT_LT(darkness(picture, {0, 89, 160, 2}), 0.1);
}

TEST(Crayon, SlidesOverPaperThatIsFixed) {
  const Brush brush = coloured(kCrayon, Vec3::Zero(), 5);
  Drawing drawing = drawing_of({160, 128}, {{box(brush, 10, 10, 100, 110)}, {box(brush, 40, 10, 130, 110)}});
  drawing.root.paper_travels = false;
  const Painter painter(drawing);
  const cv::Rect shared(50, 20, 40, 80);
  EXPECT_GT(cv::PSNR(painter.frame(1)(shared), painter.frame(13)(shared)), 40);
}

TEST(Watercolour, HasDarkEdgesAndGranulates) {
  Brush brush = coloured(kWatercolour, Vec3::Constant(0.6F), 5);
  const Image picture = painted({box(brush, 20, 20, 140, 108)});
  EXPECT_NEAR(darkness(picture, {35, 35, 90, 58}), 0.4, 0.08);
  EXPECT_GT(darkness(picture, {30, 21, 100, 2}), 1.15 * darkness(picture, {30, 28, 100, 4}));
  const auto speckle = [&](float grain) {
    brush.grain = grain;
    const Image wash = painted({box(brush, 20, 20, 140, 108)})({35, 35, 90, 58}).clone();
    Image smooth;
    cv::GaussianBlur(wash, smooth, {}, 3);
    return cv::norm(wash, smooth);
  };
  EXPECT_GT(speckle(1), 3 * speckle(0));
}

TEST(Watercolour, WaterBloomsInAWetWashAndLeavesADryOneAlone) {
  Brush water = coloured(kWatercolour, Vec3::Zero(), 14);
  water.opacity = 0;
  water.water = 1;
  std::vector<DrawnMark> marks{box(coloured(kWatercolour, Vec3::Constant(0.5F), 5), 5, 5, 155, 123)};
  const Image plain = painted(marks);
  marks.push_back(stroke_along({{80, 64}}, water));
  EXPECT_LE(cv::norm(plain, painted(marks), cv::NORM_INF), 1);
  marks.back().wet = true;
  const Image bloom = painted(marks);
  EXPECT_LT(darkness(bloom, {72, 56, 16, 16}), 0.7 * darkness(plain, {72, 56, 16, 16}));
  Image darker;
  cv::subtract(plain, bloom, darker);
  EXPECT_GT(cv::norm(darker, cv::NORM_INF), 25) << "the pigment gathers at its rim";
}

TEST(Watercolour, GlazesToGreenWhereGouacheCovers) {
  const DrawnMark yellow = box(coloured(kWatercolour, {0.95F, 0.85F, 0.1F}, 5), 5, 5, 155, 123);
  const Vec3 blue(0.2F, 0.6F, 0.9F);
  const cv::Rect middle(50, 45, 60, 40);
  const cv::Scalar glazed = cv::mean(painted({yellow, box(coloured(kWatercolour, blue, 5), 30, 30, 130, 100)})(middle));
  EXPECT_GT(glazed[1], 1.8 * std::max(glazed[0], glazed[2]));
  const cv::Scalar covered = cv::mean(painted({yellow, box(coloured(kGouache, blue, 5), 30, 30, 130, 100)})(middle));
  for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(covered[channel], 255 * blue[channel], 8);
}

TEST(Ink, FeathersBeyondTheBrushAsItBleeds) {
  Brush brush = coloured(kInk, Vec3::Zero(), 10);
  const cv::Rect beyond(20, 77, 120, 2);
  const Image bled = painted({stroke_along({{10, 64}, {150, 64}}, brush)});
  EXPECT_GT(darkness(bled, beyond), 0.02);
  EXPECT_GT(roughness(bled, beyond), 8);
  brush.bleed = 0;
  EXPECT_EQ(darkness(painted({stroke_along({{10, 64}, {150, 64}}, brush)}), beyond), 0);
}

RC_GTEST_PROP(Wash, ConservesPigmentAtTheExtremesOfEverySetting, ()) {
  Traces traces;
  const auto extreme = [] { return *rc::gen::element(0.0F, 1.0F); };
  const auto place = [] { return Vec2(*rc::gen::inRange(-10, 70), *rc::gen::inRange(-10, 70)); };
  for (int stroke = *rc::gen::inRange(1, 12); stroke > 0; --stroke) {
    Brush brush = coloured(*rc::gen::element(kWatercolour, kGouache, kInk), {extreme(), extreme(), extreme()},
                           *rc::gen::element(0.0F, 0.3F, 8.0F, 300.0F));
    for (float* setting : {&brush.opacity, &brush.grain, &brush.taper, &brush.water, &brush.bleed})
      *setting = extreme();
    DrawnMark mark = stroke_along({place(), place(), {30, 30}}, brush);
    mark.paths[0].pressure = {extreme(), extreme()};
    traces.push_back(trace_of(mark, 4, stroke));
  }
  const Wash wash(traces, {.origin = {}, .tiles = {0, 0, 2, 2}});
  for (int k = 0; k < 4; ++k) RC_ASSERT(std::abs(wash.dried[k] - wash.laid[k]) <= 1e-4 * wash.laid[k]);
  for (const cv::Mat1f& deposit : wash.deposits) RC_ASSERT(cv::checkRange(deposit, true, nullptr, -1e-4, 1e7));
}

TEST(Wash, DeepWaterDoesNotChequer) {
  Brush brush = coloured(kWatercolour, Vec3::Constant(0.5F), 40);
  brush.water = 1;
  brush.grain = 0;
  const Traces traces(6, trace_of(stroke_along({{50, 64}, {80, 64}}, brush), 4, 0));
  const cv::Mat1f deposit = Wash(traces, {.origin = {}, .tiles = {0, 0, 4, 4}}).deposits[0]({14, 12, 20, 14});
  cv::Mat1f chequered;
  cv::Sobel(deposit, chequered, CV_32F, 2, 2);
  EXPECT_LT(cv::norm(chequered, cv::NORM_INF) / 16, 0.02 * cv::mean(deposit)[0]);
}

TEST(Fill, KeepsItsHolesAndShowsNoSeamWhereItOverlapsItself) {
  Brush brush = coloured(kPaintbrush, Vec3::Zero(), 1);
  brush.grain = 0;
  DrawnMark mark = box(brush, 10, 10, 100, 100);
  mark.paths.push_back(box(brush, 60.3F, 40.3F, 150, 70).paths[0]);
  EXPECT_EQ(darkness(painted({mark}), {64, 44, 32, 22}), 0);
  mark.shape = MarkShape::kFill;
  const Image merged = painted({mark});
  EXPECT_EQ(darkness(merged, {12, 43, 135, 25}), 1);
  EXPECT_NEAR(darkness(merged, {0, 0, 160, 128}) * 160 * 128, 90 * 90 + 50 * 29.7, 15);
}

TEST(Backing, HidesTheBackgroundAndAnEraserBringsItBack) {
  const DrawnMark wash = box(coloured(kWatercolour, Vec3::Constant(0.8F), 5), 20, 20, 140, 108);
  Drawing drawing = drawing_of({160, 128}, {{box(coloured(kPaintbrush, Vec3::Zero(), 5), -9, -9, 170, 140)}});
  drawing.root.layers = {drawing_of({}, {{wash, stroke_along({{0, 90}, {160, 90}}, brush_of(kEraser))}}).root};
  const cv::Rect inside(40, 40, 80, 30);
  EXPECT_GT(darkness(Painter(drawing).frame(1), inside), 0.85);
  drawing.root.layers[0].backing = true;
  const Image backed = Painter(drawing).frame(1);
  EXPECT_LE(cv::norm(backed(inside), painted({wash})(inside), cv::NORM_INF), 1);
  EXPECT_GT(darkness(backed, {0, 85, 160, 10}), 0.9);
}

}  // namespace
}  // namespace pegbar::paint::media_test
