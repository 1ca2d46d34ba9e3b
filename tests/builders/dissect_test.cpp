#include "builders/flat/dissect.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

#include "builders/flat/complete.hpp"
#include "builders/flat/complete/masks.hpp"
#include "builders/flat/dissect/fit_rows.hpp"
#include "builders/layers/flatten.hpp"
#include "builders/sheet/names.hpp"
#include "formats/art.hpp"
#include "image/fields.hpp"
#include "support/doll.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing;

constexpr Pen kPen{.pixels_per_unit = 200, .ink = 1};
cv::Size paper() {
  return {300, 300};
}

Pixel shirt() {
  return {220, 60, 60, 255};
}

Pixel sleeve() {
  return {240, 220, 60, 255};
}

Vec3 shoulder(float side) {
  return {side * 0.13F, 0.66F, 0};
}

/// `raised` is in degrees from straight down.
Vec3 hand(float side, float raised) {
  return shoulder(side) + 0.3F * Vec3(side * std::sin(radians(raised)), -std::cos(radians(raised)), 0);
}

Doll walker(float left_arm = 25, float right_arm = 25, float stride = 0) {
  Doll doll{{"torso", {{{0, 0.56F, 0}, {0.14F, 0.19F, 0.11F}}}, plain(shirt())},
            {"head", {{{0, 0.87F, 0}, Vec3::Constant(0.13F)}}, plain(skin())}};
  for (const float side : {1.0F, -1.0F}) {
    const std::string suffix = side > 0 ? ".L" : ".R";
    doll.push_back({"arm" + suffix, limb(shoulder(side), hand(side, side > 0 ? left_arm : right_arm), 0.035F, 0.03F),
                    plain(sleeve())});
    doll.push_back({"leg" + suffix, limb({side * 0.06F, 0.42F, 0}, {side * 0.09F, 0.04F, side * stride}, 0.045F, 0.04F),
                    plain({70, 90, 220, 255})});
  }
  return doll;
}

void add_view(ModelSheet& sheet, float yaw, const Cel& figure) {
  sheet.parts = {"body"};
  sheet.views.push_back({std::string(kStandardViews[cvRound(yaw / 45)]), yaw, paper(), {{0, image::trimmed(figure)}}});
}

ModelSheet dissected(const std::vector<std::pair<float, Doll>>& views, const Hints& hints = {}) {
  ModelSheet sheet;
  for (const auto& [yaw, doll] : views) add_view(sheet, yaw, flatten(draw_view(doll, "", yaw, kPen).children));
  dissect(sheet, 0, hints);
  return sheet;
}

/// One of the examples, flattened and at a third of its size.
ModelSheet dissected(const std::string& example) {
  const Artwork art = formats::read_art({source_path("examples/" + example)});
  ModelSheet sheet;
  for (const float yaw : {0.0F, 90.0F, 180.0F}) {
    const auto view = std::ranges::find(art.layers, kStandardViews[cvRound(yaw / 45)], &Layer::name);
    Cel figure = flatten(view->children, {{}, art.canvas});
    cv::resize(figure.pixels, figure.pixels, paper(), 0, 0, cv::INTER_AREA);
    add_view(sheet, yaw, figure);
  }
  dissect(sheet, 0, {});
  return sheet;
}

Cel cel_of(const ModelSheet& sheet, int view, const std::string& part) {
  for (const SheetDrawing& drawing : sheet.views[view].drawings) {
    if (sheet.parts[drawing.part] == part) return drawing.cel;
  }
  return {};
}

Cel true_cel(const Doll& doll, float yaw, const std::string& part) {
  const Layer view = draw_view(doll, "", yaw, kPen);
  return std::ranges::find(view.children, part, &Layer::name)->cel;
}

Image on_whole_canvas(const Cel& cel) {
  Image canvas(paper(), Pixel());
  if (!cel.empty()) cel.pixels.copyTo(canvas(cel.rect()));
  return canvas;
}

Mask shape_of(const Cel& cel) {
  return image::alpha_of(on_whole_canvas(cel)) >= 128;
}

double overlap(const Mask& a, const Mask& b) {
  return cv::countNonZero(a & b) / (cv::countNonZero(a | b) + 1e-9);
}

double share_in(const Cel& cel, const Pixel& colour) {
  Mask matches;
  const cv::Scalar exact = colour;
  cv::inRange(on_whole_canvas(cel), exact - cv::Scalar::all(20), exact + cv::Scalar::all(20), matches);
  return cv::countNonZero(matches) / (cv::countNonZero(shape_of(cel)) + 1e-9);
}

/// A figure and its parts as its layers show them. Arms are in degrees from straight down; under 0 they cross the body.
struct KnownParts {
  Cel figure;
  std::vector<FlatPart> parts;
  std::vector<Cel> layers;

  KnownParts(float left_arm, float right_arm) {
    const auto reach = [](float side, float angle) {
      return Vec2(side * 30 * std::sin(radians(angle)), 30 * std::cos(radians(angle)));
    };
    add({"torso", kNone, {{100, 100}, {100, 70}}, 22, 2, {}}, shirt());
    add({"head", 0, {{100, 46}, {100, 32}}, 13, 3, {}}, skin());
    for (const float side : {1.0F, -1.0F}) {
      const Vec2 top(100 + side * 20, 62);
      const Vec2 hip(100 + side * 11, 106);
      const Vec2 arm = reach(side, side > 0 ? left_arm : right_arm);
      const Vec2 leg = reach(side, 10);
      add({"arm", 0, {top, top + arm, top + 2 * arm}, 5, side > 0 ? 5 : 4, {}}, sleeve());
      add({"leg", 0, {hip, hip + leg, hip + 2 * leg}, 7, side > 0 ? 1 : 0, {}}, {70, 90, 220, 255});
    }
    figure = image::trimmed(stacked(layers));
    Mask left = shape_of(figure);
    for (int order = count(parts) - 1; order >= 0; --order) {
      const auto part = std::ranges::find(parts, order, &FlatPart::order);
      const Mask shown = left & shape_of(layers[part - parts.begin()]);
      part->visible = shown(figure.rect());
      left &= ~shown;
    }
  }

  void add(const FlatPart& part, const Pixel& colour) {
    Image pixels(paper(), Pixel());
    const auto pixel = [](const Vec2& point) { return cv::Point(cvRound(point.x()), cvRound(point.y())); };
    cv::line(pixels, pixel(part.line.front()), pixel(part.line.back()), ink_colour(), cvRound(2 * part.radius) + 2);
    cv::line(pixels, pixel(part.line.front()), pixel(part.line.back()), colour, cvRound(2 * part.radius));
    parts.push_back(part);
    layers.push_back(image::trimmed({pixels, {}}));
  }

  [[nodiscard]] Cel stacked(const std::vector<Cel>& cels) const {
    Cel all;
    for (int order = 0; order < count(parts); ++order)
      all = image::composite(all, cels[std::ranges::find(parts, order, &FlatPart::order) - parts.begin()]);
    return all;
  }
};

float any_within(int least, int most) {
  return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least, most + 1)));
}

RC_GTEST_PROP(CompleteParts, StackBackIntoTheFigureButForTheLinesBetweenThem, ()) {
  const KnownParts known(any_within(-60, 150), any_within(10, 150));
  const Cel stack = known.stacked(complete_parts(known.figure, known.parts));
  RC_ASSERT(overlap(shape_of(stack), shape_of(known.figure)) > 0.995);
  Mask compared(known.figure.pixels.size(), 0);
  for (const FlatPart& part : known.parts) compared |= image::swollen(part.visible, -4);
  RC_ASSERT(cv::norm(on_whole_canvas(stack)(known.figure.rect()), known.figure.pixels, cv::NORM_INF, compared) == 0);
}

TEST(CompleteParts, TheTrunkGoesOnBehindAnArmInItsOwnPaint) {
  const KnownParts known(-35, 40);
  const Cel trunk = complete_parts(known.figure, known.parts).front();
  const Mask behind = shape_of(known.layers[0]) & shape_of(known.layers[2]);
  EXPECT_GT(overlap(shape_of(trunk) & behind, behind), 0.9);
  EXPECT_GT(share_in(known.figure, sleeve()), 0.1);
  EXPECT_LT(share_in(trunk, sleeve()), 0.03);
}

TEST(CompleteParts, ALegRunsUpInsideTheTrunkToItsJoint) {
  const KnownParts known(40, 40);
  const cv::Point hip(cvRound(known.parts[3].line[0].x()), cvRound(known.parts[3].line[0].y()));
  ASSERT_EQ(known.parts[3].visible(hip - known.figure.offset), 0);
  EXPECT_GT(image::depth_within(shape_of(complete_parts(known.figure, known.parts)[3]))(hip), 6);
}

RC_GTEST_PROP(FitRows, FindsAStripBetweenTwoLines, ()) {
  const auto left = static_cast<int>(any_within(12, 20));
  const int right = left + static_cast<int>(any_within(6, 11));
  RowEvidence evidence{cv::Mat1f(30, 40, 0.0F), cv::Mat1f(30, 40, 0.0F), cv::Mat1f(30, 40, 0.0F)};
  for (int row = 0; row < 30; ++row) {
    if (row % 5 == 2) continue;
    evidence.lefts(row, left) = 2;
    evidence.rights(row, right - 1) = 2;
  }
  for (const RowSpan& span : fit_rows(std::vector(30, RowGuess{{16, 24}, 5, 0.5F, 10}), evidence, 10).spans)
    RC_ASSERT(cvRound(span.left) == left && cvRound(span.right) == right);
}

TEST(Dissect, TellsTheSheetHowThePartsHang) {
  const ModelSheet sheet = dissected({{0, walker()}, {90, walker()}});
  EXPECT_EQ(sheet.known.at("torso").parent, "");
  for (const char* limb : {"head", "arm.L", "arm.R", "leg.L", "leg.R"}) EXPECT_EQ(sheet.known.at(limb).parent, "torso");
  const PartHints& arm = sheet.known.at("arm.L");
  EXPECT_LT((arm.joint.at("front") - on_canvas(shoulder(1), 0, kPen)).norm(), 12);
  EXPECT_LT((arm.joint.at("left") - on_canvas(shoulder(1), 90, kPen)).norm(), 12);
  EXPECT_LT((arm.tip.at("front") - on_canvas(hand(1, 25), 0, kPen)).norm(), 12);
  EXPECT_FALSE(arm.bends.empty());
}

TEST(Dissect, LiftsAnArmOffTheTrunkInProfile) {
  Doll doll = walker();
  for (Ellipsoid& lump : doll[2].lumps) lump.centre.z() += 0.25F * (shoulder(1).y() - lump.centre.y());
  const ModelSheet sheet = dissected({{0, doll}, {90, doll}});
  EXPECT_GT(overlap(shape_of(cel_of(sheet, 1, "arm.L")), shape_of(true_cel(doll, 90, "arm.L"))), 0.75);
  EXPECT_GT(overlap(shape_of(cel_of(sheet, 1, "torso")), shape_of(true_cel(doll, 90, "torso"))), 0.8);
  EXPECT_LT(share_in(cel_of(sheet, 1, "torso"), sleeve()), 0.01);
  EXPECT_FALSE(cel_of(sheet, 1, "leg.R").empty());
}

TEST(Dissect, AnArmThatHangsOnlyInTheProfileIsNotLeftOnTheTrunk) {
  const ModelSheet sheet = dissected({{0, walker(90, 90)}, {90, walker(3, 3)}});
  EXPECT_LT(share_in(cel_of(sheet, 1, "torso"), sleeve()), 0.02);
}

TEST(Dissect, AnArmThatTheProfileLeavesOutDoesNotTakeTheShirt) {
  Doll armless = walker();
  std::erase_if(armless, [](const DollPart& part) { return part.name.starts_with("arm"); });
  EXPECT_TRUE(cel_of(dissected({{0, walker()}, {90, armless}}), 1, "arm.L").empty());
}

TEST(Dissect, LegsInMidStrideAreToldApart) {
  const Doll doll = walker(25, 25, 0.15F);
  const ModelSheet sheet = dissected({{0, doll}, {90, doll}});
  const Mask one = shape_of(cel_of(sheet, 1, "leg.L"));
  const Mask other = shape_of(cel_of(sheet, 1, "leg.R"));
  EXPECT_LT(overlap(one, other), 0.4);
  EXPECT_GT(overlap(one | other, shape_of(true_cel(doll, 90, "leg.L")) | shape_of(true_cel(doll, 90, "leg.R"))), 0.75);
}

TEST(Dissect, ABackViewInAnotherPoseChangesNoOutline) {
  const ModelSheet sheet = dissected({{0, walker()}, {90, walker()}, {180, walker(120, 25)}});
  EXPECT_TRUE(cel_of(sheet, 2, "arm.L").empty());
  for (const char* part : {"torso", "head", "leg.L"}) {
    Mask front = shape_of(cel_of(sheet, 0, part));
    cv::flip(front, front, 1);
    EXPECT_GT(overlap(front, shape_of(cel_of(sheet, 2, part))), 0.85) << part;
  }
}

TEST(Dissect, ViewsMayDifferInSize) {
  ModelSheet sheet;
  const Pen small{.pixels_per_unit = 140, .ink = 1};
  add_view(sheet, 0, flatten(draw_view(walker(), "", 0, kPen).children));
  const Layer side = draw_view(walker(), "", 90, small);
  add_view(sheet, 90, flatten(side.children));
  dissect(sheet, 0, {});
  const Cel head = std::ranges::find(side.children, "head", &Layer::name)->cel;
  EXPECT_GT(overlap(shape_of(cel_of(sheet, 1, "head")), shape_of(head)), 0.8);
}

TEST(Dissect, AFoxHasFourLegsThoughItsProfileShowsTwo) {
  const ModelSheet sheet = dissected("quince.ora");
  for (const char* leg : {"leg.L", "leg.R", "leg2.L", "leg2.R"}) EXPECT_FALSE(cel_of(sheet, 1, leg).empty()) << leg;
  EXPECT_GE(cel_of(sheet, 0, "leg.L").rect().x, cel_of(sheet, 0, "leg.R").rect().br().x - 2);
  EXPECT_LT(cel_of(sheet, 0, "leg.R").rect().x, paper().width / 2 - 10);
  EXPECT_FALSE(cel_of(sheet, 2, "tail").empty());
}

TEST(Dissect, ACapeIsClothAndIsNotPaintedOnTheLegsThatItHides) {
  const ModelSheet sheet = dissected("sorrel.ora");
  EXPECT_EQ(sheet.known.at("cape").form, Form::kSheet);
  EXPECT_GT(cel_of(sheet, 1, "cape").rect().x, cel_of(sheet, 1, "torso").rect().x + 15);
  const Mask cloth = shape_of(cel_of(sheet, 0, "cape"));
  EXPECT_GT(cv::countNonZero(cloth), 0.6 * cv::boundingRect(cloth).area());
  const Cel leg = cel_of(sheet, 2, "leg.L");
  ASSERT_FALSE(leg.empty());
  const auto is_green = [](const Pixel& pixel) {
    return pixel[3] > 128 && pixel[1] > std::max(pixel[0], pixel[2]) + 30;
  };
  EXPECT_LT(std::count_if(leg.pixels.begin(), leg.pixels.end(), is_green), cv::countNonZero(shape_of(leg)) / 12);
}

TEST(Dissect, OtherLayersKeepTheirPlacesAndTheirNames) {
  ModelSheet sheet;
  add_view(sheet, 0, flatten(draw_view(walker(), "", 0, kPen).children));
  const Cel dot{Image(5, 5, eye_colour()), {150, 100}};
  sheet.parts.insert(sheet.parts.end(), {"wing", "head"});
  sheet.views[0].drawings = {{1, dot}, sheet.views[0].drawings[0], {2, dot}};
  dissect(sheet, 0, {});
  EXPECT_EQ(sheet.parts[sheet.views[0].drawings.front().part], "wing");
  EXPECT_EQ(sheet.parts[sheet.views[0].drawings.back().part], "head");
  EXPECT_EQ(sheet.known.at("main_head").parent, "torso");
}

TEST(Dissect, AMarkedLineMakesAPartOfWhatTheOutlineHides) {
  const Doll doll = walker(-30, 40);
  Hints hints;
  hints.parts["sash"].joint = {{"front", on_canvas(shoulder(1), 0, kPen)}};
  EXPECT_NE(complaint_of([&] { dissected({{0, doll}}, hints); }).find(R"(mark its "joint" and "tip")"),
            std::string::npos);
  hints.parts["sash"].tip = {{"front", Vec2(900, 20)}};
  EXPECT_NE(complaint_of([&] { dissected({{0, doll}}, hints); }).find("outside the figure"), std::string::npos);
  hints.parts["sash"].tip = {{"front", on_canvas(hand(1, -30), 0, kPen)}};
  const ModelSheet sheet = dissected({{0, doll}}, hints);
  EXPECT_GT(overlap(shape_of(cel_of(sheet, 0, "sash")), shape_of(true_cel(doll, 0, "arm.L"))), 0.5);
}

Cel blots(cv::RNG& random) {
  Image pixels(random.uniform(2, 60), random.uniform(2, 60), Pixel());
  const auto anywhere = [&] { return cv::Point(random.uniform(0, pixels.cols), random.uniform(0, pixels.rows)); };
  const cv::Point middle = anywhere();
  for (int stroke = 0; stroke < 5; ++stroke)
    cv::line(pixels, middle, anywhere(), cv::Scalar(random.uniform(0, 256), 90, 90, 255), random.uniform(1, 10));
  return {pixels, {}};
}

class DissectBlots : public ::testing::TestWithParam<int> {};

TEST_P(DissectBlots, GivesATreeOfPaintedParts) {
  cv::RNG random(GetParam());
  ModelSheet sheet;
  for (const int yaw : {0, 45 * random.uniform(1, 4), 180}) add_view(sheet, static_cast<float>(yaw), blots(random));
  dissect(sheet, 0, {});
  std::vector<bool> drawn(sheet.parts.size());
  for (const SheetView& view : sheet.views) {
    EXPECT_FALSE(view.drawings.empty());
    for (const SheetDrawing& drawing : view.drawings) {
      EXPECT_GT(cv::countNonZero(image::alpha_of(drawing.cel.pixels) >= 128), 0);
      drawn[drawing.part] = true;
    }
  }
  EXPECT_EQ(std::count(drawn.begin(), drawn.end(), false), 0);
  for (const auto& [name, known] : sheet.known)
    EXPECT_TRUE(known.parent == "" || sheet.known.contains(known.parent.value_or("")));
}

INSTANTIATE_TEST_SUITE_P(Seeds, DissectBlots, ::testing::Range(1, 5));

}  // namespace
}  // namespace pegbar::builders
