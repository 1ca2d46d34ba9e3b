#include <gmock/gmock.h>

#include "layered.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing::layered;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

Layer mouth(const std::string& name, int height) {
  return paint(name, {142, 120, 16, height}, {150, 0, 0, 255});
}

TEST(Alternates, AMouthChartIsOnePartHoweverItIsKept) {
  const std::vector<std::vector<Layer>> charts{
      {hidden(mouth("mouth_Ah", 9)), hidden(mouth("mouth_L", 6)), mouth("mouth_neutral", 2)},
      {mouth("mouth-neutral", 2), mouth("mouth-Ah", 9), mouth("mouth-L", 6)},
      {group("mouth", {mouth("Ah", 9), mouth("neutral", 2), mouth("L", 6)})},
      {group("mouth", {hidden(group("Ah", {mouth("inside", 9), mouth("teeth", 2)})), hidden(mouth("L", 6)),
                       mouth("neutral", 2)})},
      {mouth("mouth neutral", 2), hidden(group("mouths", {mouth("Ah", 9), mouth("L", 6)}))}};
  for (const std::vector<Layer>& chart : charts) {
    SCOPED_TRACE(&chart - charts.data());
    const ModelSheet sheet = sorted({with(doll("front", 0), chart)});
    EXPECT_EQ(sheet.parts.size(), testing::biped().size() + 1);
    ASSERT_THAT(alternates_of(sheet, "mouth"), ElementsAre("Ah", "L"));
    EXPECT_THAT(sheet.shown, ElementsAre(Pair("mouth", "neutral")));
    EXPECT_EQ(drawing_of(sheet, "mouth").cel.pixels.rows, 2);
    EXPECT_EQ(drawing_of(sheet, "mouth").alternates[0].cel.pixels.rows, 9);
  }
}

TEST(Alternates, AnyWordTellsLooseFilesApartButVisibleLayersArePieces) {
  const Layer front = doll("front", 0);
  const ModelSheet files =
      sorted({with(front, {as_file(mouth("bob-mouth-grind", 9)), as_file(mouth("bob-mouth-smirk", 4))})});
  EXPECT_THAT(alternates_of(files, "bob-mouth"), ElementsAre("grind"));
  const ModelSheet layers =
      sorted({with(front, {group("mouth", {mouth("gums", 9), mouth("skin", 4), mouth("lip", 2)})})});
  EXPECT_THAT(alternates_of(layers, "mouth"), IsEmpty());
  EXPECT_EQ(drawing_of(layers, "mouth").cel.pixels.rows, 9);
}

TEST(Alternates, OneBlinkIsSharedBetweenTheEyesAndAFistGoesToItsHand) {
  Layer front = doll("front", 0);
  Layer blink = hidden(paint("blink"));
  blink.cel = image::composite(paint("", layer_of(front, "eye.L").cel.rect()).cel,
                               paint("", layer_of(front, "eye.R").cel.rect()).cel);
  const ModelSheet sheet =
      sorted({with(front, {blink, paint("hand.L", {215, 190, 20, 20}), paint("hand.R", {65, 190, 20, 20}),
                           hidden(paint("fist", {215, 190, 14, 14}))})});
  for (const char* eye : {"eye.L", "eye.R"}) {
    ASSERT_THAT(alternates_of(sheet, eye), ElementsAre("blink"));
    EXPECT_EQ(drawing_of(sheet, eye).alternates[0].cel.rect(), drawing_of(sheet, eye).cel.rect());
  }
  EXPECT_THAT(alternates_of(sheet, "hand.L"), ElementsAre("fist"));
  EXPECT_THAT(alternates_of(sheet, "hand.R"), IsEmpty());
}

TEST(Alternates, EveryViewShowsTheSameOne) {
  const ModelSheet sheet = sorted({with(doll("front", 0), {hidden(mouth("mouth open", 9)), mouth("mouth smile", 2)}),
                                   with(doll("30", 30), {mouth("Mouth_Open", 9), hidden(mouth("Mouth_Smile", 2))})});
  const SheetDrawing& turned = drawing_of(sheet, "mouth", 1);
  EXPECT_EQ(turned.cel.pixels.rows, 2);
  EXPECT_THAT(mapped(turned.alternates, &NamedCel::name), ElementsAre("open"));
}

}  // namespace
}  // namespace pegbar::builders
