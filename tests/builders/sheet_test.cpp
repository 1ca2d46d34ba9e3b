#include <gmock/gmock.h>

#include "builders/sheet/layer_name.hpp"
#include "builders/sheet/sort_art.hpp"
#include "support/doll.hpp"
#include "support/errors.hpp"

namespace pegbar::builders {
namespace {

using testing::complaint_of;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

Layer paint(const std::string& name, const cv::Rect& rect = {2, 2, 5, 5}) {
  Layer layer;
  layer.name = name;
  layer.canvas = {20, 20};
  layer.cel = {Image(rect.size(), Pixel(200, 100, 50, 255)), rect.tl()};
  return layer;
}

Layer group(const std::string& name, std::vector<Layer> children) {
  Layer layer;
  layer.name = name;
  layer.is_group = true;
  layer.children = std::move(children);
  return layer;
}

ModelSheet sorted(std::vector<Layer> layers, const Hints& hints = {}) {
  return sort_art({"art", std::move(layers), {}}, hints);
}

TEST(Names, StateAnAngleInWordsOrNumbers) {
  const std::vector<std::pair<const char*, std::optional<float>>> cases{{"Front", 0},
                                                                        {"left side", 90},
                                                                        {"backRight", 225},
                                                                        {"Left_Front view", 45},
                                                                        {"rear", 180},
                                                                        {"30", 30},
                                                                        {"yaw -60", 300},
                                                                        {"view-22.5", 22.5},
                                                                        {"135°", 135},
                                                                        {"3/4", std::nullopt},
                                                                        {"left arm", std::nullopt},
                                                                        {"2024", std::nullopt}};
  for (const auto& [name, yaw] : cases) EXPECT_EQ(yaw_named(name), yaw) << name;
}

TEST(Names, PairOnlyByTheirSide) {
  EXPECT_TRUE(names_twins("armUpperL", "arm_upper.r"));
  EXPECT_TRUE(names_twins("left-leg", "Right Leg"));
  EXPECT_TRUE(names_twins("arm1", "arm2"));
  EXPECT_FALSE(names_twins("tail1", "tail2"));
  EXPECT_FALSE(names_twins("arm.L", "leg.R"));
}

TEST(SortArt, MatchesPartsAcrossViewsWhateverTheirCaseAndUsesHiddenViews) {
  Layer hidden = group("LEFT", {paint("Upper Arm")});
  hidden.visible = false;
  const ModelSheet sheet = sorted({group("hero", {hidden, group("front", {paint("upper_arm")})})});
  EXPECT_THAT(sheet.parts, ElementsAre("upper_arm"));
  EXPECT_THAT(sheet.views, ElementsAre(Field(&SheetView::yaw, 0), Field(&SheetView::yaw, 90)));
}

TEST(SortArt, MergesCoatsOfPaintAndTellsNamesakesApartByTheirGroups) {
  const ModelSheet sheet = sorted({group("head", {paint("colour"), paint("Line art", {6, 6, 4, 4})}),
                                   group("L", {paint("hand")}), group("R", {paint("hand")})});
  EXPECT_THAT(sheet.parts, ElementsAre("head", "hand.L", "hand.R"));
  EXPECT_EQ(sheet.views[0].drawings[0].cel.rect(), cv::Rect(2, 2, 8, 8));
}

TEST(SortArt, MatchesPartsWhoseNamesChangeFromViewToView) {
  for (const std::string pattern : {"{0} copy 2", "{0}_left", "Layer {1}"}) {
    Layer left = testing::draw_view(testing::biped(), "left", 90);
    for (int k = 0; k < count(left.children); ++k)
      left.children[k].name = fmt::format(fmt::runtime(pattern), left.children[k].name, k);
    EXPECT_EQ(sorted({testing::draw_view(testing::biped(), "front", 0), left}).parts.size(), testing::biped().size())
        << pattern;
  }
}

TEST(SortArt, SplitsALayerOfBothArms) {
  Layer arms = paint("arms");
  arms.cel = image::composite(arms.cel, paint("", {12, 2, 5, 5}).cel);
  const ModelSheet sheet = sorted({group("front", {arms}), group("left", {paint("arms")})});
  EXPECT_THAT(sheet.parts, ElementsAre("arms.R", "arms.L"));
  for (const SheetDrawing& drawing : sheet.views[0].drawings)
    EXPECT_EQ(drawing.cel.offset.x, drawing.part == 0 ? 2 : 12);
  EXPECT_EQ(sheet.views[1].drawings.size(), 2);
}

TEST(SortArt, RefusesPicturesThatWereTrimmed) {
  Layer trimmed = paint("arm");
  trimmed.canvas = {9, 9};
  EXPECT_THAT(complaint_of([&] { sorted({paint("body"), trimmed}); }), HasSubstr("untrimmed"));
}

TEST(SortArt, SaysWhatItLeavesOut) {
  Layer sketch = paint("sketch");
  sketch.visible = false;
  const ModelSheet sheet =
      sorted({group("front", {paint("paper", {0, 0, 20, 20}), sketch, paint("body")}), group("back", {})});
  EXPECT_EQ(sheet.views.size(), 1);
  EXPECT_THAT(sheet.ignored,
              ::testing::UnorderedElementsAre(Field(&Ignored::name, "front/paper"),
                                              Field(&Ignored::name, "front/sketch"), Field(&Ignored::name, "back")));
}

TEST(SortArt, FindsWhichWayAProfileFaces) {
  for (const float yaw : {90.0F, 270.0F}) {
    EXPECT_EQ(sorted({testing::draw_view(testing::biped(), "side", yaw)}).views[0].yaw, yaw);
  }
}

TEST(SortArt, AsksWhereItCannotTell) {
  const Layer front = group("front", {paint("body")});
  EXPECT_THAT(complaint_of([&] {
                sorted({front, group("turned", {paint("body")})});
              }),
              HasSubstr(R"("views": {"turned")"));

  EXPECT_THAT(complaint_of([&] { sorted({front, group("0", {paint("body")})}); }), HasSubstr("both drawn from 0"));
  EXPECT_THAT(complaint_of([&] { sorted({group("front", {})}); }), HasSubstr("no parts"));
  Hints hints;
  hints.views["Turned"] = -30;
  EXPECT_EQ(sorted({front, group("turned", {paint("body")})}, hints).views[1].yaw, 330);
  EXPECT_THAT(complaint_of([&] { sorted({front}, hints); }), HasSubstr("no such view"));
}

}  // namespace
}  // namespace pegbar::builders
