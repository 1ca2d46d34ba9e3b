#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "builders/layers/flatten.hpp"
#include "builders/sheet/layer_name.hpp"
#include "builders/sheet/sort_art.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "support/doll.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace pegbar::builders {
namespace {

using testing::complaint_of;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

constexpr int kCanvas = 300;  // As the doll's.

Layer paint(const std::string& name, const cv::Rect& rect = {20, 20, 50, 50},
            const Pixel& colour = {200, 100, 50, 255}) {
  return {name, false, {}, {Image(rect.size(), colour), rect.tl()}, {kCanvas, kCanvas}};
}

Layer group(const std::string& name, std::vector<Layer> children) {
  return {name, true, std::move(children), {}, {}};
}

Layer hidden(Layer layer) {
  layer.visible = false;
  return layer;
}

Layer as_file(Layer layer) {
  layer.is_file = true;
  return layer;
}

/// The doll from one side. Each is drawn once.
Layer doll(const std::string& name, float yaw) {
  static std::map<float, Layer> drawn;
  if (!drawn.contains(yaw)) drawn[yaw] = testing::draw_view(testing::biped(), "", yaw);
  return group(name, drawn[yaw].children);
}

Layer& layer_of(Layer& view, const std::string& name) {
  return *std::ranges::find(view.children, name, &Layer::name);
}

Layer with(Layer view, const std::vector<Layer>& more) {
  view.children.insert(view.children.end(), more.begin(), more.end());
  return view;
}

ModelSheet sorted(std::vector<Layer> layers, const Hints& hints = {}) {
  return sort_art({"art", std::move(layers), {}}, hints);
}

std::vector<float> yaws_of(const ModelSheet& sheet) {
  return mapped(sheet.views, &SheetView::yaw);
}

const SheetDrawing& drawing_of(const ModelSheet& sheet, std::string_view part, int view = 0) {
  for (const SheetDrawing& drawing : sheet.views.at(view).drawings) {
    if (sheet.parts[drawing.part] == part) return drawing;
  }
  throw std::runtime_error(fmt::format("no '{}' among {}", part, fmt::join(sheet.parts, ", ")));
}

std::vector<std::string> alternates_of(const ModelSheet& sheet, const std::string& part) {
  return mapped(drawing_of(sheet, part).alternates, &NamedCel::name);
}

std::map<std::string, std::string> reasons_of(const ModelSheet& sheet) {
  std::map<std::string, std::string> reasons;
  for (const Ignored& thing : sheet.ignored) reasons[thing.name] = thing.reason;
  return reasons;
}

/// Each part as its drawings' yaws, sizes, heights and pixels, whatever it is called and wherever its views lie.
std::multiset<std::string> essence_of(const ModelSheet& sheet) {
  std::vector<std::string> parts(sheet.parts.size());
  for (const SheetView& view : sheet.views) {
    cv::Rect whole;
    for (const SheetDrawing& drawing : view.drawings) whole |= drawing.cel.rect();
    for (const SheetDrawing& drawing : view.drawings) {
      const cv::Rect rect = drawing.cel.rect() - whole.tl();
      parts[drawing.part] += fmt::format("{}: {},{} {}x{} {}; ", view.yaw, rect.x, rect.y, rect.width, rect.height,
                                         cv::sum(drawing.cel.pixels)[3]);
    }
  }
  return {parts.begin(), parts.end()};
}

/// A layer's ink, and its colour with the ink left in place under it.
std::pair<Layer, Layer> line_and_colour(const Layer& layer) {
  Mask ink;
  cv::inRange(layer.cel.pixels, testing::ink_colour(), testing::ink_colour(), ink);
  Layer line = layer;
  Layer colour = layer;
  line.cel.pixels = Image(ink.size(), Pixel::all(0));
  layer.cel.pixels.copyTo(line.cel.pixels, ink);
  line.cel = image::trimmed(line.cel);
  colour.cel.pixels = layer.cel.pixels.clone();
  colour.cel.pixels.setTo(testing::skin(), ink);
  return {line, colour};
}

int ink_in(const Cel& cel) {
  Mask ink;
  cv::inRange(cel.pixels, testing::ink_colour(), testing::ink_colour(), ink);
  return cv::countNonZero(ink);
}

TEST(Names, StateAnAngleInWordsOrNumbers) {
  const std::vector<std::pair<const char*, float>> stated{
      {"Front", 0},    {"left side", 90},       {"backRight", 225},     {"Left_Front view", 45}, {"rear", 180},
      {"30", 30},      {"yaw -60", 300},        {"view-22.5", 22.5},    {"135°", 135},           {"-45", 315},
      {"45-left", 45}, {"3/4 back right", 225}, {"Right Quarter", 315}, {"frontview", 0},        {"正面", 0},
      {"Сзади", 180},  {"profil gauche", 90}};
  for (const auto& [name, yaw] : stated) EXPECT_EQ(yaw_named(name), yaw) << name;
  for (const char* name : {"3/4", "side", "left arm", "2024", "Layer 30", "2"}) EXPECT_FALSE(yaw_named(name)) << name;
  EXPECT_EQ(LayerName("hero_3-4").angle(), NamedAngle{45});
}

TEST(Names, MeanTheSameInAnyStyleOrLanguage) {
  for (const char* name : {"Arm_L", "leftArm", "LArm", "leftarm", "ARM.L copy 2", "+Left Arm", "arm_l.001", "arm L #1",
                           "arm-l [slot]", "bras gauche", "Brazo Izq", "Левая рука", "左腕 のコピー"}) {
    EXPECT_EQ(LayerName(name).key(), "arm left") << name;
  }
  EXPECT_EQ(LayerName("Oberarm rechts").key(), LayerName("armUpperR").key());
  for (const char* name : {"pearl", "charm", "older", "handle", "spear", "beard", "heart"}) {
    EXPECT_EQ(LayerName(name).key(), name);
  }
}

TEST(Names, PairOnlyByTheirSide) {
  EXPECT_TRUE(names_twins("armUpperL", "upper_arm.r"));
  EXPECT_TRUE(names_twins("left-leg", "Right Leg"));
  EXPECT_TRUE(names_twins("arm1", "arm2"));
  EXPECT_FALSE(names_twins("tail1", "tail2"));
  EXPECT_FALSE(names_twins("arm1.L", "arm2.L"));
  EXPECT_FALSE(names_twins("arm.L", "leg.R"));
}

RC_GTEST_PROP(Names, AnyBytesAreReadAndCutWithoutFault, ()) {
  const auto piece =
      rc::gen::oneOf(rc::gen::resize(3, rc::gen::arbitrary<std::string>()),
                     rc::gen::element<std::string>("arm", "L", "Oberarm", "左", "Лев", "3/4", "-45", "copy", "[bone]",
                                                   "(", ")", ".001", " ", "_", "side"));
  const LayerName name(
      fmt::format("{}", fmt::join(*rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(piece)), "")));
  for (const NameWord& word : name.words()) RC_ASSERT(word.end <= name.text().size());
  RC_ASSERT(name.angle().value_or(NamedAngle()).turn <= 180);
  RC_ASSERT(name.without_angle().text().size() <= name.text().size());
  RC_ASSERT(name.on_side(1).has(Sense::kSide));
}

enum class Spelling { kOurs, kCamel, kWords, kNumbers, kCopies, kFrench, kJapanese, kAsSeen, kNameless, kCount };
enum class Coats { kMerged, kSuffixes, kGroupEach, kGroupAll, kCount };
enum class Layout { kGroups, kFiles, kSuffixes, kPrefixes, kUnnamedGroups, kOneCanvas, kCount };

std::string respelled(const std::string& name, Spelling spelling, float yaw, int place) {
  static const std::map<std::string, std::array<std::string, 3>> kWords{{"head", {"head", "Tête", "頭"}},
                                                                        {"torso", {"body", "Corps", "体"}},
                                                                        {"eye", {"eye", "Oeil", "目"}},
                                                                        {"upper_arm", {"armUpper", "Bras", "上腕"}},
                                                                        {"forearm", {"armLower", "Avant-bras", "前腕"}},
                                                                        {"thigh", {"legUpper", "Cuisse", "太もも"}},
                                                                        {"shin", {"legLower", "Jambe", "すね"}}};
  const std::string stem = name.substr(0, name.find('.'));
  const auto sided = [&](const std::string& left, const std::string& right) {
    return stem == name ? std::string() : std::array{right, left}[name.ends_with('L') ? 1 : 0];
  };
  const std::array<std::string, static_cast<std::size_t>(Spelling::kCount)> spellings{
      name,
      kWords.at(stem)[0] + sided("L", "R"),
      "hero-" + sided("left-", "right-") + stem,
      stem + (place % 3 == 0 ? sided("1", "2") : sided("2", "1")),
      stem + sided(" copy", ""),
      kWords.at(stem)[1] + sided(" gauche", " droit"),
      sided("左", "右") + kWords.at(stem)[2],
      stem + (yaw == 0 ? sided("_R", "_L") : sided("_L", "_R")),
      fmt::format("Layer {}", place + 1)};
  return spellings[static_cast<std::size_t>(spelling)];
}

/// The doll's layers in other names, with other twins' numbers in each view, and with their ink apart.
std::vector<Layer> redone(float yaw, Spelling spelling, Coats coats) {
  std::vector<Layer> layers;
  std::vector<Layer> lines;
  int place = 0;
  for (Layer layer : doll("", yaw).children) {
    layer.name =
        respelled(layer.name, spelling, yaw, spelling == Spelling::kNumbers ? static_cast<int>(yaw / 90) : place++);
    auto [line, colour] = line_and_colour(layer);
    if (coats == Coats::kSuffixes) {
      line.name += " line";
      colour.name += " colour";
      layers.insert(layers.end(), {colour, line});
    } else if (coats == Coats::kGroupEach) {
      line.name = "Ink";
      colour.name = "Flats";
      layers.push_back(group(layer.name, {colour, line}));
    } else {
      layers.push_back(coats == Coats::kMerged ? layer : colour);
      lines.push_back(line);
    }
  }
  return coats == Coats::kGroupAll ? std::vector{group("Colours", layers), group("Lineart", lines)} : layers;
}

void move_to(Layer& layer, int column) {
  layer.cel.offset.x += column * kCanvas;
  layer.canvas.width = 3 * kCanvas;
  for (Layer& child : layer.children) move_to(child, column);
}

void mark(std::vector<Layer>& layers, const std::string& before, const std::string& after) {
  for (Layer& layer : layers) {
    if (layer.name == "Colours" || layer.name == "Lineart") {
      mark(layer.children, before, after);
    } else {
      layer.name = fmt::format("{}{}{}", before, layer.name, after);
    }
  }
}

std::vector<Layer> arranged(Layout layout, std::vector<Layer> layers, const std::string& view, int column) {
  if (layout == Layout::kUnnamedGroups || layout == Layout::kOneCanvas) {
    for (Layer& layer : layers) move_to(layer, column);
  }
  if (layout == Layout::kSuffixes) mark(layers, "", "_" + view);
  if (layout == Layout::kPrefixes) mark(layers, view + " ", "");
  if (layout == Layout::kGroups) return {column == 0 ? group(view, layers) : hidden(group(view, layers))};
  if (layout == Layout::kFiles) return {as_file(group("hero-" + view + "-v2", layers))};
  return layout == Layout::kUnnamedGroups ? std::vector{group(fmt::format("Group {}", column + 1), layers)} : layers;
}

template <class Choice>
Choice any_of() {
  return static_cast<Choice>(*rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(Choice::kCount))));
}

RC_GTEST_PROP(SortArt, RenamedAndRearrangedArtGivesTheSameSheet, ()) {
  const float side = *rc::gen::element(90.0F, 270.0F);
  const auto layout = any_of<Layout>();
  const auto coats = any_of<Coats>();
  const auto spelling = any_of<Spelling>();
  const bool changes = *rc::gen::arbitrary<bool>();
  std::vector<Layer> layers{
      paint("Layer 0", {0, 0, layout >= Layout::kUnnamedGroups ? 3 * kCanvas : kCanvas, kCanvas})};
  layers[0].canvas = layers[0].cel.pixels.size();
  int column = 0;
  for (const auto& [view, yaw] : {std::pair("front", 0.0F), {"side", side}, {"back", 180.0F}}) {
    const Spelling own = changes && yaw != 0 ? any_of<Spelling>() : spelling;
    // Nothing tells a layer with no name from its own ink, or says which view it is of.
    RC_PRE(own != Spelling::kNameless || (layout <= Layout::kFiles && coats == Coats::kMerged && yaw != side));
    RC_LOG() << view << " is spelled in way " << static_cast<int>(own) << '\n';
    const std::vector<Layer> more = arranged(layout, redone(yaw, own, coats), view, column++);
    layers.insert(layers.end(), more.begin(), more.end());
  }
  static std::map<float, std::multiset<std::string>> tidy;
  if (!tidy.contains(side))
    tidy[side] = essence_of(sorted({doll("0", 0), doll(fmt::format("{}", side), side), doll("180", 180)}));
  RC_ASSERT(essence_of(sorted(layers)) == tidy[side]);
}

TEST(SortArt, MatchesLayersWithNoNamesByTheirLook) {
  const ModelSheet sheet = sorted({group("front", redone(0, Spelling::kNameless, Coats::kMerged)),
                                   group("left", redone(90, Spelling::kNameless, Coats::kMerged))});
  EXPECT_EQ(essence_of(sheet), essence_of(sorted({doll("front", 0), doll("left", 90)})));
}

TEST(SortArt, UndoesNamesThatAreMixedUpInOneView) {
  Layer left = doll("left", 90);
  std::swap(layer_of(left, "thigh.L").name, layer_of(left, "shin.L").name);
  EXPECT_EQ(essence_of(sorted({doll("front", 0), left})), essence_of(sorted({doll("front", 0), doll("left", 90)})));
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
