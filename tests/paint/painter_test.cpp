#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "paint/easel.hpp"
#include "paint/measures.hpp"

namespace pegbar::paint::painter_test {
namespace {

using namespace measures;

DrawnLayer slab(const Vec3& colour, float left, float right) {
  Brush brush = brush_of(Medium::kPaintbrush);
  brush.colour = colour;
  brush.grain = 0;
  const Polyline corners{{left, 8}, {right, 8}, {right, 56}, {left, 56}};
  return drawing_of({}, {{{brush, {path_joining(corners, true)}, MarkShape::kFill}}}).root;
}

Keyed from_to(const Vec4& first, const Vec4& last) {
  Keyed keyed;
  keyed.keys = {{1, first}, {11, last}};
  return keyed;
}

Drawing page_of(const std::vector<DrawnLayer>& layers) {
  Drawing drawing;
  drawing.size = {128, 64};
  drawing.root.layers = layers;
  return drawing;
}

Pixel red() {
  return {255, 0, 0, 255};
}

Pixel blue() {
  return {0, 0, 255, 255};
}

TEST(Painter, PaintsAgainOnlyTheLayersThatChange) {
  Drawing drawing = page_of({slab({1, 0, 0}, 0, 128), slab({0, 0, 1}, 0, 20)});
  drawing.root.layers[1].move = from_to(Vec4::Zero(), {100, 0, 0, 0});
  drawing.root.step = 2;
  const Painter painter(drawing);
  for (int frame = 1; frame <= 14; ++frame) {
    const int left = 10 * std::min(frame - 1 - (frame - 1) % 2, 10);
    const Image picture = painter.frame(frame);
    EXPECT_EQ(picture(30, left + 2), blue());
    EXPECT_EQ(picture(30, left + 22), red());
  }
  EXPECT_EQ(painter.layers_painted(), 1 + 6);
}

TEST(Painter, TurnsAGroupAboutItsPivotAndOrdersItsLayers) {
  DrawnLayer group;
  group.layers = {slab({1, 0, 0}, 70, 90), slab({0, 0, 1}, 70, 90)};
  group.layers[0].order = from_to(Vec4::Constant(-1), Vec4::Ones());
  group.pivot = {64, 32};
  group.turn = from_to(Vec4::Zero(), Vec4::Constant(90));
  const Drawing drawing = page_of({group});
  const Painter painter(drawing);
  EXPECT_EQ(painter.frame(1)(32, 80), blue());
  EXPECT_EQ(painter.frame(11)(32, 80), Pixel::all(255));
  EXPECT_EQ(painter.frame(11)(16, 64), red());
}

TEST(Painter, AMaskHasItsOwnTimeline) {
  Drawing drawing = page_of({slab({1, 0, 0}, 0, 128)});
  DrawnLayer& mask = drawing.root.layers[0].masks.emplace_back(slab({0, 1, 0}, 0, 20));
  mask.move = from_to(Vec4::Zero(), {100, 0, 0, 0});
  EXPECT_EQ(Painter(drawing).frame(6)(30, 60), red());
  EXPECT_EQ(Painter(drawing).frame(6)(30, 10), Pixel::all(255));
  mask.inverted = true;
  EXPECT_EQ(Painter(drawing).frame(6)(30, 60), Pixel::all(255));
  EXPECT_EQ(Painter(drawing).frame(6)(30, 10), red());
}

TEST(Painter, HazeLightAndShadeFallOnlyOnTheirGroupsPaint) {
  const std::map<LayerKind, Pixel> expected{{LayerKind::kHaze, {102, 102, 102, 255}},
                                            {LayerKind::kLight, {133, 133, 133, 255}},
                                            {LayerKind::kShade, {20, 20, 20, 255}}};
  for (const auto& [kind, colour] : expected) {
    DrawnLayer group;
    group.layers = {slab(Vec3::Constant(0.2F), 0, 60), {}};
    group.layers[1].kind = kind;
    group.layers[1].veil = Vec4(0.4F, 0.4F, 0.4F, 1);
    const Drawing drawing = page_of({group});
    const Image picture = Painter(drawing, {.paper_alpha = 0}).frame(1);
    EXPECT_EQ(picture(30, 30), colour);
    EXPECT_EQ(picture(30, 100)[3], 0);
  }
}

PenSample looping(int step) {
  const float t = static_cast<float>(step) / 12;
  return {{30 + 14 * t + 16 * std::cos(2 * t), 50 + 30 * std::sin(2 * t)}, 0.7F + 0.3F * std::sin(t), 10, t / 10};
}

TEST(Easel, ShowsAStrokeAsItGrowsAndEndsWithWhatIsRendered) {
  for (const Medium medium : {Medium::kCrayon, Medium::kScraperboard, Medium::kWatercolour}) {
    Brush brush = brush_of(medium);
    brush.colour = {0.8F, 0.2F, 0.2F};
    Drawing drawing = drawing_of({384, 96}, {{stroke_along({{10, 50}, {370, 60}}, brush_of(medium))}});
    std::vector<DrawnMark>& marks = drawing.root.poses[0].marks;
    Easel easel(drawing, marks, drawing.size);
    easel.begin(brush, true);
    for (int step = 0; step < 30; ++step) {
      Image before = easel.picture().clone();
      const cv::Rect changed = easel.extend(looping(step));
      EXPECT_LT(changed.width, 160);
      easel.picture()(changed).copyTo(before(changed));
      EXPECT_EQ(cv::norm(before, easel.picture(), cv::NORM_INF), 0);
    }
    const Image live = easel.picture().clone();
    marks.push_back(easel.finish());
    const Image rendered = Painter(drawing).frame(1);
    EXPECT_LE(cv::norm(easel.picture(), rendered, cv::NORM_INF), 1);
    EXPECT_GT(cv::PSNR(live, rendered), 33);
  }
}

RC_GTEST_PROP(PenFitter, StaysNearEverySampleAndChangesOnlyItsLastCurve, ()) {
  PenFitter fitter;
  Polyline samples;
  Vec2 place = Vec2::Zero();
  Vec2 speed = Vec2::Zero();
  for (int step = 0; step < 40; ++step) {
    speed = 0.9F * speed + Vec2(*rc::gen::inRange(-10, 11), *rc::gen::inRange(-10, 11)) / 8;
    samples.push_back(place += speed);
    const Polyline before = fitter.path().points;
    fitter.add({place});
    RC_ASSERT(std::equal(before.begin(), before.end() - std::min(count(before), 3), fitter.path().points.begin()));
  }
  const Traces fitted{trace_of({Brush(), {fitter.path()}}, 1, 0)};
  for (const Vec2& sample : samples) {
    const auto [strand, along] = nearest_to(fitted, point_of(sample));
    RC_ASSERT(length(strand.in(fitted).node_at(along).at - point_of(sample)) < PenFitter::kTolerance + 0.05F);
  }
}

TEST(PenFitter, NeedsFewCurvesForASmoothStroke) {
  PenFitter fitter;
  for (int step = 0; step < 200; ++step) fitter.add({100 * Vec2(std::cos(step / 40.0), std::sin(step / 40.0))});
  EXPECT_LE(fitter.path().curves(), 6);
}

}  // namespace
}  // namespace pegbar::paint::painter_test
