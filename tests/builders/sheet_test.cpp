#include <gmock/gmock.h>

#include "builders/layers/flatten.hpp"
#include "formats/art.hpp"
#include "respelled.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing::layered;
using testing::complaint_of;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

int ink_in(const Cel& cel) {
  Mask ink;
  cv::inRange(cel.pixels, testing::ink_colour(), testing::ink_colour(), ink);
  return cv::countNonZero(ink);
}

TEST(SortArt, NamesTwinsForTheCharactersOwnSides) {
  const auto is_on_its_left = [](const ModelSheet& sheet, const std::string& part) {
    return drawing_of(sheet, part).cel.offset.x > kCanvas / 2;
  };
  EXPECT_TRUE(is_on_its_left(sorted(redone(0, Spelling::kAsSeen, Coats::kMerged)), "forearm_L"));
  EXPECT_TRUE(is_on_its_left(sorted(redone(0, Spelling::kCopies, Coats::kMerged)), "forearm.L"));
  const ModelSheet grouped = sorted({paint("body", {100, 20, 100, 200}), group("L", {paint("hand", {190, 90, 30, 30})}),
                                     group("R", {paint("hand", {80, 90, 30, 30})})});
  EXPECT_TRUE(is_on_its_left(grouped, "hand.L"));
}

TEST(SortArt, KeepsAHandWithItsArmWhereTheArmsCross) {
  const ModelSheet sheet =
      sorted({paint("body", {100, 20, 100, 200}), paint("arm.L", {190, 40, 20, 60}), paint("arm.R", {90, 40, 20, 90}),
              paint("forearm.L", {120, 90, 90, 15}), paint("forearm.R", {90, 120, 90, 15}),
              paint("hand.L", {112, 90, 15, 15}), paint("hand.R", {175, 120, 15, 15})});
  EXPECT_EQ(drawing_of(sheet, "hand.L").cel.offset.x, 112);
}

TEST(SortArt, FrontAndBackAreTwinsOnABipedAndEndsOnAQuadruped) {
  const Layer legs = group("left", {paint("back-leg", {150, 150, 20, 90}), paint("body", {80, 60, 100, 100}),
                                    paint("front-leg", {90, 150, 20, 90})});
  EXPECT_THAT(sorted({legs}).parts, ElementsAre("back-leg", "body", "front-leg"));
  EXPECT_THAT(sorted({with(legs, {paint("arm", {110, 70, 20, 60})})}).parts,
              ElementsAre("leg.R", "body", "leg.L", "arm"));
}

TEST(SortArt, SplitsALayerOfBothArms) {
  Layer arms = paint("arms");
  arms.cel = image::composite(arms.cel, paint("", {120, 20, 50, 50}).cel);
  const ModelSheet sheet = sorted({group("front", {arms}), group("left", {paint("arms")})});
  EXPECT_EQ(drawing_of(sheet, "arms.L").cel.offset.x, 120);
  EXPECT_EQ(drawing_of(sheet, "arms.R").cel.offset.x, 20);
  EXPECT_EQ(sheet.views[1].drawings.size(), 2);
}

TEST(SortArt, FindsTheAngleOfAViewFromItsParts) {
  for (const float yaw : {90.0F, 270.0F}) {
    for (const char* name : {"side", "left", "right", "90", "other"}) {
      EXPECT_THAT(yaws_of(sorted({doll("front", 0), doll(name, yaw)})), ElementsAre(0, yaw)) << name;
    }
  }
  EXPECT_THAT(yaws_of(sorted({doll("a", 315), doll("b", 0), doll("c", 180)})), ElementsAre(0, 180, 315));
  EXPECT_THAT(yaws_of(sorted({doll("front", 0), doll("3/4", 315)})), ElementsAre(0, 315));
}

TEST(SortArt, CutsLayersThatHoldEveryViewSideBySide) {
  Layer front = doll("", 0);
  Layer left = doll("", 90);
  move_to(front, 0);
  move_to(left, 1);
  for (const Layer& layer : left.children) {
    Cel& both = layer_of(front, layer.name).cel;
    both = image::composite(both, layer.cel);
  }
  const ModelSheet sheet = sorted(front.children);
  ASSERT_THAT(yaws_of(sheet), ElementsAre(0, 90));
  EXPECT_EQ(sheet.parts.size(), front.children.size());
  EXPECT_EQ(sheet.views[1].source, "figure 2");
  EXPECT_EQ(sheet.views[1].page, "art");
}

TEST(SortArt, FindsViewsInsideAPartAndNotInItsHair) {
  const auto head = [](const std::string& name) { return group(name, {paint("Layer 1", {100, 20, 80, 80})}); };
  const Layer body = paint("Body", {110, 90, 60, 150});
  EXPECT_THAT(yaws_of(sorted({body, group("+Head", {hidden(head("Left Profile")), head("Frontal")})})),
              ElementsAre(0, 90));
  const ModelSheet sheet = sorted({paint("hair_back", {90, 10, 100, 100}), body, paint("head", {100, 20, 80, 80}),
                                   paint("hair_side", {95, 20, 20, 80}), paint("hair_front", {100, 10, 80, 30})});
  EXPECT_THAT(yaws_of(sheet), ElementsAre(0));
  EXPECT_EQ(sheet.parts.size(), 5);
}

TEST(SortArt, AHiddenBackOfTheHeadIsTheBackView) {
  Layer back = doll("", 180);
  Layer head = hidden(layer_of(back, "head"));
  head.name = "headBack";
  const ModelSheet sheet = sorted({with(doll("front", 0), {head}), doll("left", 90)});
  ASSERT_THAT(yaws_of(sheet), ElementsAre(0, 90, 180));
  EXPECT_EQ(drawing_of(sheet, "head", 2).cel.rect(), head.cel.rect());
  EXPECT_THAT(alternates_of(sheet, "head"), IsEmpty());
}

TEST(SortArt, SharesOneLineLayerAmongThePartsThatItOutlines) {
  Layer whole = paint("");
  whole.cel = flatten(doll("", 0).children);
  Layer line = line_and_colour(whole).first;
  for (const char* name : {"Lineart", "Layer 7"}) {
    line.name = name;
    const ModelSheet sheet = sorted({redone(0, Spelling::kOurs, Coats::kGroupAll).front(), line});
    EXPECT_EQ(sheet.parts.size(), testing::biped().size());
    int shared = 0;
    for (const SheetDrawing& drawing : sheet.views[0].drawings) shared += ink_in(drawing.cel);
    EXPECT_EQ(shared, ink_in(line.cel));
    EXPECT_GT(ink_in(drawing_of(sheet, "forearm.L").cel), 100);
  }
}

TEST(SortArt, LineAndColourForTheWholeFigureAreAFlatBody) {
  Layer whole = paint("art");
  whole.cel = flatten(doll("", 0).children);
  auto [line, colour] = line_and_colour(whole);
  line.name = "Layer 2";
  colour.name = "Layer 1";
  const ModelSheet sheet = sorted({paint("Background", {0, 0, kCanvas, kCanvas}), colour, line});
  EXPECT_THAT(sheet.parts, IsSupersetOf({"arm.L", "leg.R"}));
  EXPECT_EQ(essence_of(sheet), essence_of(sorted({whole})));
}

TEST(SortArt, PaintsShadingIntoThePartsUnderIt) {
  Layer shadow = paint("shadow", {0, 0, 150, kCanvas}, {0, 0, 0, 255});
  shadow.opacity = 0.5F;
  const ModelSheet sheet = sorted({paint("body", {100, 20, 100, 200}), shadow, paint("arm", {80, 40, 30, 90})});
  const Image& body = drawing_of(sheet, "body").cel.pixels;
  EXPECT_EQ(body.size(), cv::Size(100, 200));
  EXPECT_NEAR(body(0, 0)[0], 100, 1);
  EXPECT_EQ(body(0, 99)[0], 200);
  EXPECT_EQ(drawing_of(sheet, "arm").cel.pixels(0, 0)[0], 200);
}

TEST(SortArt, SaysWhatItLeavesOutAndWhy) {
  Layer dabs = paint("Layer 8", {5, 5, 9, 9});
  Layer rules = paint("Layer 9", {0, 30, kCanvas, 1});
  for (const int k : {1, 2, 3}) {
    dabs.cel = image::composite(dabs.cel, paint("", {5, 5 + 15 * k, 9, 9}).cel);
    rules.cel = image::composite(rules.cel, paint("", {0, 30 + 80 * k, kCanvas, 1}).cel);
  }
  Layer front = doll("front", 0);
  Layer old = hidden(layer_of(front, "head"));
  old.name = "head copy";
  front.children.insert(front.children.begin(),
                        {paint("Layer 0", {0, 0, kCanvas, kCanvas}), paint("shadow", {90, 270, 120, 20})});
  const ModelSheet sheet = sorted({with(front, {dabs, rules, old, paint("下書き"), paint("!rig"), paint("Palette"),
                                                hidden(paint("hat")), hidden(paint("eye_old"))}),
                                   group("back", {})});
  EXPECT_EQ(essence_of(sheet), essence_of(sorted({doll("front", 0)})));
  EXPECT_THAT(
      reasons_of(sheet),
      UnorderedElementsAre(Pair("front/Layer 0", HasSubstr("paper")), Pair("front/shadow", HasSubstr("shadow")),
                           Pair("front/Layer 8", HasSubstr("swatches")), Pair("front/Layer 9", HasSubstr("guides")),
                           Pair("front/head copy", HasSubstr("earlier")), Pair("front/下書き", HasSubstr("sketch")),
                           Pair("front/!rig", HasSubstr("guide")), Pair("front/Palette", HasSubstr("palette")),
                           Pair("front/hat", HasSubstr("hidden")), Pair("front/eye_old", HasSubstr("backup")),
                           Pair("back", HasSubstr("nothing"))));
  EXPECT_THAT(sheet.shown, IsEmpty());
}

TEST(SortArt, AWordThatEveryLayerHasLeavesNoneOut) {
  for (const char* hero : {"Shadow ", "guide_dog_"}) {
    Layer front = doll("front", 0);
    mark(front.children, hero, "");
    EXPECT_EQ(essence_of(sorted({front})), essence_of(sorted({doll("front", 0)}))) << hero;
  }
}

TEST(SortArt, AsksWhereItCannotTellAndTakesTheAnswer) {
  const Layer front = doll("front", 0);
  EXPECT_THAT(complaint_of([&] { sorted({front, doll("again", 0)}); }), HasSubstr(R"("views": {"again": DEGREES})"));
  EXPECT_THAT(complaint_of([&] { sorted({front, doll("0", 0)}); }), HasSubstr("both drawn from 0"));
  EXPECT_THAT(complaint_of([&] { sorted({group("front", {})}); }), HasSubstr("no parts"));
  Hints hints;
  hints.views["Again"] = -30;
  EXPECT_THAT(yaws_of(sorted({front, doll("again", 0)}, hints)), ElementsAre(0, 330));
  EXPECT_THAT(complaint_of([&] { sorted({front}, hints); }), HasSubstr("no such view"));
  Layer trimmed = paint("arm");
  trimmed.canvas = {90, 90};
  EXPECT_THAT(complaint_of([&] { sorted({paint("body"), trimmed}); }), HasSubstr("untrimmed"));
}

TEST(SortArt, LeavesTidyArtAsItWasNamed) {
  const Artwork art = formats::read_art({testing::source_path("examples/quince.ora")});
  const ModelSheet sheet = sort_art(art, {});
  ASSERT_EQ(sheet.views.size(), art.layers.size());
  for (const Layer& view : art.layers) {
    const auto place =
        std::ranges::find(sheet.views, yaw_named(view.name).value_or(-1), &SheetView::yaw) - sheet.views.begin();
    for (const Layer& layer : view.children) {
      EXPECT_EQ(drawing_of(sheet, layer.name, static_cast<int>(place)).cel.rect(), layer.cel.rect())
          << view.name << layer.name;
    }
  }
}

TEST(SortArt, ArtThatWeDidNotMakeNeedsNoHints) {
  PEGBAR_NEEDS_CORPUS();
  const auto sheet_of = [](const std::string& name) {
    return sort_art(formats::read_art({testing::corpus_path("art/turnarounds/" + name)}), {});
  };
  const ModelSheet gopher = sheet_of("gopher-stovepipe");
  EXPECT_THAT(yaws_of(gopher), ElementsAre(0, ::testing::FloatNear(335, 10)));
  EXPECT_THAT(reasons_of(gopher), Contains(Pair("stovepipe-hat/palette", HasSubstr("palette"))));
  EXPECT_FALSE(drawing_of(gopher, "gopher-beard", 1).cel.empty());
  EXPECT_THAT(yaws_of(sheet_of("morevna-saha-head")), ElementsAre(0, 45, 90));
}

}  // namespace
}  // namespace pegbar::builders
