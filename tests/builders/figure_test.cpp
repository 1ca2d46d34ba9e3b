#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "built.hpp"
#include "support/errors.hpp"

namespace pegbar::builders {
namespace {

using ::testing::HasSubstr;
using namespace pegbar::testing;

const FigurePart& part_of(const Figure& figure, const std::string& name) {
  return figure.parts[figure.hinted_part(name)];
}

std::string parent_of(const Figure& figure, const std::string& name) {
  const int parent = part_of(figure, name).parent;
  return parent == kNone ? "" : figure.parts[parent].name;
}

Vec2 hinge_in_front(const Figure& figure, const std::string& name) {
  const FigurePart& part = part_of(figure, name);
  return part.drawings.front().placement.to_canvas(Heading(0).project(part.hinge.point));
}

TEST(Figure, JointsAreWhereThePartsOverlap) {
  const Figure figure = studied(draw(biped(), {0, 90}));
  EXPECT_EQ(parent_of(figure, "torso"), "");
  EXPECT_EQ(parent_of(figure, "head"), "torso");
  EXPECT_EQ(parent_of(figure, "shin.R"), "thigh.R");
  EXPECT_LT((hinge_in_front(figure, "forearm.L") - on_canvas({0.23F, 0.52F, 0}, 0)).norm(), 2);
  EXPECT_LT((hinge_in_front(figure, "shin.R") - on_canvas({-0.06F, 0.22F, 0}, 0)).norm(), 2);
}

TEST(Figure, AnyCreatureIsJointedWithoutNames) {
  for (const int legs : {3, 6, 8}) {
    const Figure figure = studied(draw(creature(legs), {0, 45, 90}));
    for (int leg = 0; leg < legs; ++leg) {
      EXPECT_EQ(parent_of(figure, "b" + std::to_string(leg)), "a");
      EXPECT_EQ(parent_of(figure, "c" + std::to_string(leg)), "b" + std::to_string(leg));
    }
  }
}

TEST(Figure, AnArmInOnePieceHangsFromTheShoulderAndASkirtFromTheBody) {
  Doll doll = biped();
  std::erase_if(doll, [](const DollPart& part) { return part.name.contains("arm"); });
  doll.push_back({"arm.L", limb({0.12F, 0.64F, 0}, {0.25F, 0.42F, 0}, 0.03F, 0.03F), plain(eye_colour())});
  doll.push_back({"frock", {{{0, 0.29F, 0}, {0.17F, 0.08F, 0.13F}}}, plain(eye_colour())});
  const Figure figure = studied(draw(doll, {0, 90}));
  EXPECT_NEAR(hinge_in_front(figure, "arm.L").y(), on_canvas({0, 0.63F, 0}, 0).y(), 6);
  EXPECT_EQ(parent_of(figure, "frock"), "torso");
  EXPECT_EQ(parent_of(figure, "shin.L"), "thigh.L");
}

TEST(Figure, AMarkOnAPartIsADecalWhateverItsName) {
  Doll doll = biped();
  doll.push_back(mark_on(doll[1], "Ebene 7", {0.03F, 0.56F, 0.095F}, 0.03F, {255, 255, 0, 255}));
  const Figure figure = studied(draw(doll, {0, 90}));
  EXPECT_EQ(part_of(figure, "Ebene 7").form, Form::kDecal);
  EXPECT_EQ(parent_of(figure, "Ebene 7"), "torso");
  EXPECT_EQ(parent_of(figure, "eye.R"), "head");
  EXPECT_EQ(part_of(figure, "forearm.L").form, Form::kSolid);
}

RC_GTEST_PROP(Figure, LooseDrawingsComeToAgreeAndKeepTheirHierarchy, ()) {
  static const Artwork exact = draw(biped(), {0, 90, 180, 270});
  Artwork art = exact;
  for (Layer& view : art.layers) {
    for (Layer& layer : view.children) {
      const auto slip = [] { return *rc::gen::resize(100, rc::gen::inRange(-3, 4)); };
      if (!layer.name.starts_with("eye")) layer.cel.offset += cv::Point(slip(), slip());
    }
  }
  const Figure figure = studied(art);
  RC_ASSERT(parent_of(figure, "forearm.R") == "upper_arm.R");
  RC_ASSERT(parent_of(figure, "thigh.L") == "torso");
  for (const FigurePart& part : figure.parts) {
    for (const PartDrawing& drawing : part.drawings) {
      RC_ASSERT(part.is_worn() || std::abs(drawing.bounds().max().y() - part.drawings[0].bounds().max().y()) < 1);
    }
  }
}

TEST(Figure, AViewAtAnotherScaleAndPlaceIsBroughtIntoLine) {
  Artwork art = draw(biped(), {0});
  art.layers.push_back(draw_view(biped(), "left", 90, {.pixels_per_unit = 320}));
  const Figure figure = studied(art);
  EXPECT_NEAR(figure.views[1].placement.scale() / figure.views[0].placement.scale(), 200.0 / 320, 0.01);
  for (const FigurePart& part : figure.parts) EXPECT_FALSE(part.pose) << part.name;
}

TEST(Figure, AFeatureDrawnTooHighInOneViewIsLevelled) {
  const auto head_with_band_at = [](float height) {
    const auto paint = [=](const Vec3& point) {
      return std::abs(point.y() - height) < 0.03F ? eye_colour() : Pixel(250, 200, 160, 255);
    };
    return Doll{{"head", {{{0, 0.5F, 0}, {0.4F, 0.5F + (height - 0.5F) / 3, 0.4F}}}, paint}};
  };
  Artwork art = draw(head_with_band_at(0.5F), {0});
  art.layers.push_back(draw_view(head_with_band_at(0.55F), "left", 90));
  art.layers[0].children.push_back(
      draw_view({{"body", limb({0, 0, 0}, {0, -0.05F, 0}, 0.04F, 0.04F), plain(eye_colour())}}, "", 0).children[0]);
  const FigurePart head = part_of(studied(art), "head");
  const float in_front = head.drawings[0].placement.to_plane(on_canvas({0, 0.5F, 0}, 0)).y();
  EXPECT_NEAR(head.drawings[1].placement.to_plane(on_canvas({0, 0.55F, 0}, 90)).y(), in_front, 3);
}

TEST(Figure, HintsOverrideAndSlipsInThemAreNamed) {
  const Artwork art = draw(biped(), {0, 90});
  const auto hinting = [&](const std::string& part, const PartHints& hint) {
    Hints hints;
    hints.parts[part] = hint;
    return studied(art, hints);
  };
  PartHints hint;
  hint.parent = "head";
  EXPECT_EQ(parent_of(hinting("upper_arm.L", hint), "upper_arm.L"), "head");
  EXPECT_EQ(parent_of(hinting("upper_arm.L", hint), "forearm.L"), "upper_arm.L");
  EXPECT_THAT(complaint_of([&] { hinting("head", hint); }), HasSubstr("hang from itself"));
  EXPECT_THAT(complaint_of([&] { hinting("wing", hint); }), HasSubstr("a part 'wing'"));
  hint.joint["0"] = Vec2(5, 5);
  EXPECT_THAT(complaint_of([&] { hinting("shin.L", hint); }), HasSubstr("outside the part"));
}

}  // namespace
}  // namespace pegbar::builders
