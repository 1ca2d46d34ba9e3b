#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "builders/layers/flatten.hpp"
#include "support/errors.hpp"

namespace pegbar::builders {
namespace {

Layer patch(const Pixel& colour, const cv::Rect& rect = {0, 0, 4, 1}, LayerBlend blend = LayerBlend::kNormal) {
  Layer layer;
  layer.cel = {Image(rect.size(), colour), rect.tl()};
  layer.blend = blend;
  return layer;
}

Layer group_of(std::vector<Layer> children) {
  Layer group;
  group.is_group = true;
  group.children = std::move(children);
  return group;
}

Layer clipped(Layer layer) {
  layer.clipped = true;
  return layer;
}

Pixel grey(uchar level, uchar alpha = 255) {
  return {level, level, level, alpha};
}

Pixel at(int x, const std::vector<Layer>& layers) {
  return flatten(layers, {x, 0, 1, 1}).pixels(0, 0);
}

TEST(Blending, EachModeGivesItsFormula) {
  using enum LayerBlend;
  // Under is (0.2, 0.4, 0.8) and over is (0.6, 0.2, 0.4); their luminosities are 0.384 and 0.342.
  const std::map<LayerBlend, cv::Vec3d> expected{
      {kNormal, {0.6, 0.2, 0.4}},           {kDarken, {0.2, 0.2, 0.4}},
      {kMultiply, {0.12, 0.08, 0.32}},      {kColourBurn, {0, 0, 0.5}},
      {kLinearBurn, {0, 0, 0.2}},           {kDarkerColour, {0.6, 0.2, 0.4}},
      {kLighten, {0.6, 0.4, 0.8}},          {kScreen, {0.68, 0.52, 0.88}},
      {kColourDodge, {0.5, 0.5, 1}},        {kAdd, {0.8, 0.6, 1}},
      {kLighterColour, {0.2, 0.4, 0.8}},    {kOverlay, {0.24, 0.16, 0.76}},
      {kSoftLight, {0.2494, 0.256, 0.768}}, {kHardLight, {0.36, 0.16, 0.64}},
      {kVividLight, {0.25, 0, 0.75}},       {kLinearLight, {0.4, 0, 0.6}},
      {kPinLight, {0.2, 0.4, 0.8}},         {kHardMix, {0, 0, 1}},
      {kDifference, {0.4, 0.2, 0.4}},       {kExclusion, {0.56, 0.44, 0.56}},
      {kSubtract, {0, 0.2, 0.4}},           {kDivide, {0.3333, 1, 1}},
      {kHue, {0.771, 0.171, 0.471}},        {kSaturation, {0.2613, 0.3947, 0.6613}},
      {kColour, {0.642, 0.242, 0.442}},     {kLuminosity, {0.158, 0.358, 0.758}}};
  ASSERT_EQ(expected.size(), static_cast<std::size_t>(kErase));
  for (const auto& [mode, colour] : expected) {
    const Pixel got = at(0, {patch({51, 102, 204, 255}), patch({153, 51, 102, 255}, {0, 0, 1, 1}, mode)});
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(got[c], 255 * colour[c], 0.6) << "mode " << static_cast<int>(mode);
  }
}

TEST(Blending, OverNothingPaintKeepsItsColourAndAnEraserTakesAlpha) {
  EXPECT_EQ(at(0, {patch(grey(90, 100), {0, 0, 1, 1}, LayerBlend::kMultiply)}), grey(90, 100));
  EXPECT_EQ(at(0, {patch(grey(90)), patch(grey(0, 51), {0, 0, 1, 1}, LayerBlend::kErase)}), grey(90, 204));
}

TEST(Flatten, AGroupFadesAsOnePicture) {
  Layer group = group_of({patch(grey(0)), patch(grey(200))});
  group.opacity = 0.2F;
  EXPECT_EQ(at(0, {group}), grey(200, 51));
}

TEST(Flatten, OnlyAGroupThatPassesThroughShadesWhatIsUnderIt) {
  Layer group = group_of({patch(grey(51), {0, 0, 1, 1}, LayerBlend::kMultiply)});
  EXPECT_EQ(at(0, {patch(grey(100)), group}), grey(51));
  group.passes_through = true;
  EXPECT_EQ(at(0, {patch(grey(100)), group}), grey(20));
  group.opacity = 0.5F;
  EXPECT_EQ(at(0, {patch(grey(100)), group}), grey(60));
}

TEST(Flatten, AClippedLayerTakesItsBasesAlphaAndHidesWithIt) {
  std::vector<Layer> layers{patch(grey(10, 80), {0, 0, 2, 1}), clipped(patch(grey(200)))};
  EXPECT_EQ(at(1, layers), grey(200, 80));
  EXPECT_EQ(at(2, layers)[3], 0);
  layers[0].visible = false;
  EXPECT_EQ(at(1, layers)[3], 0);
}

TEST(Flatten, AMaskHasItsOwnValueBeyondItsEdge) {
  Layer layer = patch(grey(10));
  layer.mask = {Mask(1, 1, 30), {1, 0}, 255};
  EXPECT_EQ(at(1, {layer}), grey(10, 30));
  EXPECT_EQ(at(2, {layer}), grey(10));
}

TEST(Flatten, PaintOffTheCanvasIsKeptUnlessItIsSpreadPastTheLimit) {
  EXPECT_EQ(flatten({patch(grey(1), {-5, -3, 2, 2}), patch(grey(1))}).rect(), cv::Rect(-5, -3, 9, 4));
  const std::vector<Layer> apart{patch(grey(1), {-16000, -16000, 1, 1}), patch(grey(1), {16000, 16000, 1, 1})};
  EXPECT_NE(testing::complaint_of([&] { flatten(apart); }), "");
}

TEST(SettleLayers, AHiddenClippedLayerStaysCutToItsBase) {
  Layer other = clipped(patch(grey(200)));
  other.visible = false;
  const std::vector<Layer> settled = settle_layers({patch(grey(10), {1, 0, 2, 1}), clipped(patch(grey(99))), other});
  ASSERT_EQ(settled.size(), 2);
  EXPECT_EQ(settled[0].cel.pixels(0, 0), grey(99));
  EXPECT_EQ(settled[1].cel.rect(), cv::Rect(1, 0, 2, 1));
}

TEST(SettleLayers, AFarSpeckGoesButAThreadAndANearDotStay) {
  Layer layer = patch(grey(0, 0), {10, 20, 1100, 1000});
  layer.cel.pixels(cv::Rect(700, 600, 400, 400)) = grey(9);
  layer.cel.pixels(cv::Rect(500, 700, 200, 1)) = grey(9);
  layer.cel.pixels(550, 800) = layer.cel.pixels(0, 0) = grey(9);
  EXPECT_EQ(settle_layers({layer}).at(0).cel.rect(), cv::Rect(510, 570, 600, 450));
}

int below(int limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

/// Masks are hard, since a soft one on a group fades its layers one by one once it is settled.
std::vector<Layer> any_layers(int depth) {
  std::vector<Layer> layers(1 + below(4));
  for (Layer& layer : layers) {
    const auto any_rect = [] { return cv::Rect(below(6), below(40), 1 + below(6), 1 + below(40)); };
    layer = depth > 0 && below(3) == 0 ? group_of(any_layers(depth - 1)) : patch(grey(below(256)), any_rect());
    layer.visible = below(6) > 0;
    layer.clipped = below(3) == 0;
    if (layer.clipped && below(2) == 0) layer.blend = LayerBlend::kMultiply;
    if (below(3) > 0) continue;
    const cv::Rect rect = any_rect();
    const uchar inside = below(2) == 0 ? 0 : 255;
    layer.mask = {Mask(rect.size(), inside), rect.tl(), static_cast<uchar>(255 - inside)};
  }
  layers[0].blend = LayerBlend::kNormal;
  return layers;
}

bool is_settled(const Layer& layer) {
  return !layer.mask && !layer.clipped && std::ranges::all_of(layer.children, is_settled);
}

RC_GTEST_PROP(SettleLayers, AnyTreeLooksTheSameWithoutItsMasksAndClipping, ()) {
  const std::vector<Layer> layers = any_layers(2);
  const cv::Rect window(0, 0, 12, 80);
  const Image before = flatten(layers, window).pixels;
  const std::vector<Layer> settled = settle_layers(layers);
  RC_ASSERT(std::ranges::all_of(settled, is_settled));
  RC_ASSERT(cv::norm(flatten(settled, window).pixels, before, cv::NORM_INF) <= 1);
  RC_ASSERT(cv::norm(flatten(layers, window).pixels, before, cv::NORM_INF) == 0);
}

}  // namespace
}  // namespace pegbar::builders
