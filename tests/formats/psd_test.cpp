#include "formats/psd.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/subprocess.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/psd.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::psd_of;
using testing::PsdMode;
using testing::PsdOptions;
using testing::PsdPacking;

Artwork read(ByteView file) {
  ArtBudget budget;
  return read_psd(file, budget);
}

std::string complaint_about(ByteView file) {
  return testing::complaint_of([&] { read(file); });
}

int below(int limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

Layer speckled(const std::string& name, const cv::Rect& rect, int seed = 1) {
  Layer layer;
  layer.name = name;
  layer.cel = {Image(rect.size()), rect.tl()};
  cv::RNG(seed).fill(layer.cel.pixels, cv::RNG::UNIFORM, 1, 256);
  layer.cel.pixels.row(0).setTo(cv::Scalar(9, 99, 199, 255));
  return layer;
}

Layer group_of(const std::string& name, std::vector<Layer> children) {
  Layer group;
  group.name = name;
  group.is_group = true;
  group.children = std::move(children);
  return group;
}

Artwork art_of(std::vector<Layer> layers, cv::Size canvas = {20, 16}) {
  return {"", std::move(layers), {}, canvas};
}

std::vector<Layer> any_layers(int depth) {
  std::vector<Layer> layers(1 + below(3));
  for (Layer& layer : layers) {
    const std::string name = *rc::gen::element<std::string>("Arm_L", "頭", "рука 2", "👽", "");
    layer = depth > 0 && below(2) == 0
                ? group_of(name, any_layers(depth - 1))
                : speckled(name, {below(40) - 15, below(40) - 15, 1 + below(140), 1 + below(5)}, below(1000));
    layer.opacity = static_cast<float>(below(256)) / 255;
    layer.visible = below(2) == 0;
    layer.clipped = below(2) == 0;
    layer.passes_through = layer.is_group && below(2) == 0;
    if (!layer.passes_through) layer.blend = static_cast<LayerBlend>(below(static_cast<int>(LayerBlend::kErase)));
  }
  return layers;
}

bool same(const Layer& a, const Layer& b) {
  const auto facts = [](const Layer& l) {
    return std::tuple(l.name, l.is_group, cvRound(255 * l.opacity), l.visible, l.clipped, l.passes_through, l.blend,
                      l.cel.rect());
  };
  return facts(a) == facts(b) && (a.cel.empty() || cv::norm(a.cel.pixels, b.cel.pixels, cv::NORM_INF) == 0) &&
         std::ranges::equal(a.children, b.children, same);
}

RC_GTEST_PROP(Psd, AnyTreeComesBackFromEveryDepthAndPacking, ()) {
  const Artwork art = art_of(any_layers(2));
  const PsdOptions options{static_cast<PsdPacking>(below(4)), 8 << below(3), PsdMode::kRgb, below(2) == 0,
                           below(2) == 0};
  const Artwork back = read(psd_of(art, options));
  RC_ASSERT(back.canvas == art.canvas);
  RC_ASSERT(std::ranges::equal(art.layers, back.layers, same));
}

TEST(Psd, GreyAndCmykLayersKeepTheirColoursAndAlpha) {
  const Layer layer = speckled("a", {2, 3, 9, 4});
  Layer grey = speckled("a", {2, 3, 9, 4});
  for (Pixel& pixel : grey.cel.pixels) pixel[1] = pixel[2] = pixel[0];
  for (const int bits : {8, 16}) {
    EXPECT_TRUE(same(read(psd_of(art_of({layer}), {.bits = bits, .mode = PsdMode::kCmyk})).layers.at(0), layer));
    EXPECT_TRUE(same(read(psd_of(art_of({layer}), {.bits = bits, .mode = PsdMode::kGrey})).layers.at(0), grey));
  }
}

Pixel flat_pixel(const Pixel& stored, PsdOptions options) {
  options.picture = Image(2, 11, Pixel(0, 0, 0, 255));
  options.picture(1, 9) = stored;
  const Cel cel = read(psd_of(art_of({}, {11, 2}), options)).layers.at(0).cel;
  return cel.pixels(cv::Point(9, 1) - cel.offset);
}

TEST(Psd, AFileWithoutLayersGivesItsPictureInEveryMode) {
  EXPECT_EQ(flat_pixel({10, 20, 30, 255}, {.packing = PsdPacking::kPredicted, .bits = 16}), Pixel(10, 20, 30, 255));
  EXPECT_EQ(flat_pixel({200, 0, 0, 255}, {.bits = 1, .mode = PsdMode::kBitmap}), Pixel::all(255));
  EXPECT_EQ(flat_pixel({100, 0, 0, 255}, {.bits = 1, .mode = PsdMode::kBitmap}), Pixel(0, 0, 0, 255));
  EXPECT_EQ(flat_pixel({5, 0, 0, 255}, {.mode = PsdMode::kIndexed}), Pixel(5, 250, 7, 255));
  EXPECT_EQ(flat_pixel({5, 0, 0, 255}, {.mode = PsdMode::kIndexed, .resources = {{1047, {0, 5}}}})[3], 0);
  // sRGB's red is (54.3, 80.8, 69.9) under D50.
  EXPECT_LT(cv::norm(cv::Vec4d(flat_pixel({138, 209, 198, 255}, {.mode = PsdMode::kLab})) - cv::Vec4d(255, 0, 0, 255)),
            4);
}

TEST(Psd, AFlatPicturesAlphaIsLiftedFromWhiteUnlessItIsASavedSelection) {
  EXPECT_EQ(flat_pixel({255, 204, 204, 51}, {}), Pixel(255, 0, 0, 51));
  EXPECT_EQ(flat_pixel({255, 204, 204, 51}, {.resources = {{1006, {3, 'c', 'u', 't'}}}}), Pixel(255, 204, 204, 255));
}

TEST(Psd, OnlyWhatAMaskShowsOfAFullLayerIsKept) {
  Layer layer = speckled("fill", {0, 0, 200, 100});
  layer.mask = {Mask(100, 200, uchar{0}), {}, 255};
  layer.mask->values(cv::Rect(50, 40, 6, 5)) = 90;
  const Layer back = read(psd_of(art_of({layer}, {200, 100}))).layers.at(0);
  EXPECT_EQ(back.cel.rect(), cv::Rect(50, 40, 6, 5));
  EXPECT_EQ(cv::sum(back.mask.value_or(LayerMask()).values)[0], 90 * 30);
}

TEST(Psd, ALargeLayerIsClearBetweenItsDots) {
  Layer layer;
  layer.cel = {Image(1000, 1100, Pixel::all(0)), {-3, 2}};
  layer.cel.pixels(0, 1099) = layer.cel.pixels(999, 0) = layer.cel.pixels(64, 500) = {1, 2, 3, 4};
  EXPECT_TRUE(same(read(psd_of(art_of({layer}))).layers.at(0), layer));
}

/// `layers` is JSON in ag-psd's terms, for a canvas of 40 x 40.
Artwork written_by_ag_psd(const std::string& layers) {
  const testing::ScratchFolder folder;
  const std::string json = R"({"width": 40, "height": 40, "children": [)" + layers + "]}";
  const auto outcome =
      Subprocess({"node", testing::source_path("tests/support/ag_psd.js"), "write", json, folder / "a.psd"}).finish();
  EXPECT_TRUE(outcome.succeeded) << outcome.output;
  return read(read_file(folder / "a.psd"));
}

std::string painted(const std::string& name, const std::string& more) {
  return R"({"imageData": {"width": 40, "height": 40, "fill": [1, 2, 3, 255]}, "name": ")" + name + "\", " + more + "}";
}

std::string square(int from, int to, const std::string& operation = "combine") {
  const auto knot = [](int x, int y) { return fmt::format(R"({{"points": [{0}, {1}, {0}, {1}, {0}, {1}]}})", x, y); };
  return fmt::format(R"({{"operation": "{}", "knots": [{}, {}, {}, {}]}})", operation, knot(from, from), knot(to, from),
                     knot(to, to), knot(from, to));
}

/// In whole pixels.
int shown_area(const Layer& layer) {
  if (layer.mask) return cvRound(cv::sum(layer.mask->values)[0] / 255);
  return layer.cel.empty() ? 0 : cvRound(cv::sum(layer.cel.pixels)[3] / 255);
}

TEST(Psd, MasksAreDisabledThinnedAndCombined) {
  const std::string mask =
      R"("mask": {"imageData": {"width": 10, "height": 40, "fill": [255, 255, 255, 255]}, "defaultColor": 0)";
  const auto paths = [](const std::string& list, const std::string& more = "") {
    return R"("vectorMask": {"paths": [)" + list + "]" + more + "}";
  };
  std::string layers = painted("plain", mask + "}");
  for (const std::string& more :
       {mask + R"(, "disabled": true})", mask + R"(, "userMaskDensity": 0.8})", paths(square(5, 25)),
        paths(square(5, 25), R"(, "invert": true)"), paths(square(5, 25), R"(, "disable": true)"),
        mask + "}, " + paths(square(5, 25)), paths(square(5, 25) + "," + square(15, 35)),
        paths(square(5, 25) + "," + square(15, 35, "subtract")),
        paths(square(5, 25) + "," + square(15, 35, "intersect")),
        paths(square(5, 25) + "," + square(15, 35, "exclude"))}) {
    layers += "," + painted("masked", more);
  }
  const Artwork art = written_by_ag_psd(layers);
  EXPECT_THAT(mapped(art.layers, shown_area),
              ElementsAre(400, 1600, 400 + 1200 / 5, 400, 1200, 1600, 100, 700, 300, 100, 600));
  EXPECT_THAT(art.warnings, IsEmpty());
}

TEST(Psd, AShapeThatIsSavedWithoutPixelsIsDrawnWithItsStroke) {
  const Artwork art = written_by_ag_psd(
      R"({"vectorFill": {"type": "color", "color": {"r": 200, "g": 10, "b": 0}}, "vectorMask": {"paths": [)" +
      square(10, 30) +
      R"(]}, "vectorStroke": {"strokeEnabled": true, "fillEnabled": true, "lineWidth": {"units": "Pixels", "value": 2},
          "lineAlignment": "outside", "content": {"type": "color", "color": {"r": 0, "g": 0, "b": 90}}}})");
  const Cel& cel = art.layers.at(0).cel;
  ASSERT_EQ(cel.rect(), cv::Rect(8, 8, 24, 24));
  EXPECT_EQ(cel.pixels(12, 1), Pixel(0, 0, 90, 255));
  EXPECT_EQ(cel.pixels(12, 2), Pixel(200, 10, 0, 255));
  EXPECT_THAT(art.warnings, IsEmpty());
}

TEST(Psd, AnArtboardHasItsColourAndCutsItsLayers) {
  const Artwork art = written_by_ag_psd(
      R"({"artboard": {"rect": {"left": 5, "top": 0, "right": 25, "bottom": 10}, "backgroundType": 2}, "children": [)" +
      painted("a", R"("fillOpacity": 0.2)") + "]}");
  const Layer& board = art.layers.at(0);
  EXPECT_EQ(shown_area(board), 200);
  EXPECT_EQ(board.children.at(0).cel.pixels(0, 0), Pixel(0, 0, 0, 255));
  EXPECT_FLOAT_EQ(board.children.at(1).opacity, 0.2F);
}

TEST(Psd, WhatCannotBeHonouredIsNamedWithItsLayer) {
  const Artwork art = written_by_ag_psd(
      R"({"name": "tone", "adjustment": {"type": "invert"}},)" +
      painted("hair", R"("effects": {"dropShadow": [{"enabled": true, "opacity": 1}], "bevel": {"enabled": false}})") +
      "," +
      painted(
          "sky",
          R"("blendingRanges": {"compositeGrayBlendSource": [9, 9, 255, 255], "compositeGraphBlendDestinationRange": [0, 0, 255, 255], "ranges": []})") +
      "," + painted("hole", R"("knockout": true, "fillOpacity": 0.5)") + "," +
      painted("grain", R"("blendMode": "dissolve")") + "," +
      painted("glow", R"("blendMode": "color dodge", "fillOpacity": 0.5)") +
      R"(, {"name": "dots", "vectorFill": {"type": "pattern", "name": "p", "id": "1"}}, {"name": "title", "text": {"text": "Hi"}})");
  const auto names = [](const char* layer, const char* what) { return AllOf(HasSubstr(layer), HasSubstr(what)); };
  EXPECT_THAT(art.warnings,
              ElementsAre(names("'tone'", "Invert"), names("'hair'", "(drop shadow)"), names("'sky'", "Blend If"),
                          names("'hole'", "Knockout"), names("'grain'", "Dissolve"), names("'glow'", "Fill"),
                          names("'dots'", "pattern"), names("'title'", "text")));
}

TEST(Psd, WhatChangesNothingIsNotWarnedOf) {
  const Artwork art = written_by_ag_psd(
      R"({"hidden": true, "adjustment": {"type": "invert"}}, {"effects": {"bevel": {"enabled": true}}},)" +
      painted("off", R"("effects": {"disabled": true, "bevel": {"enabled": true}})") + "," +
      painted("solid", R"("knockout": true)") + "," +
      painted("alone", R"("blendClippendElements": false, "blendMode": "multiply")"));
  EXPECT_THAT(art.warnings, IsEmpty());
}

TEST(Psd, ImageMagicksSpellingOfNormalIsKnown) {
  Bytes file = psd_of(art_of({speckled("a", {0, 0, 2, 2})}));
  std::ranges::reverse(std::ranges::search(file, bytes_of("norm")));
  EXPECT_THAT(read(file).warnings, IsEmpty());
}

TEST(Psd, InksThatWouldMixDifferentlyAreWarnedOf) {
  Layer opaque = speckled("opaque", {0, 0, 9, 9});
  opaque.cel.pixels.setTo(255);
  const Artwork art = art_of({speckled("lowest", {0, 0, 9, 9}), opaque, speckled("wash", {0, 0, 9, 9})});
  EXPECT_THAT(read(psd_of(art, {.mode = PsdMode::kCmyk})).warnings,
              ElementsAre(AllOf(HasSubstr("'wash'"), HasSubstr("CMYK"))));
  Bytes styles(17);
  styles.back() = 2;
  EXPECT_THAT(read(psd_of(art, {.resources = {{1077, styles}}})).warnings, ElementsAre(HasSubstr("spot")));
}

TEST(Psd, TooMuchPaintIsRefusedBeforeAnyIsUnpacked) {
  // The first layer's colours are damaged, which would be found first if it were unpacked.
  Bytes file = psd_of(art_of({speckled("a", {0, 0, 9, 9}), speckled("b", {0, 0, 9, 9})}), {PsdPacking::kRaw});
  *(std::ranges::search(file, Bytes(9, 99)).begin() - 1) = 9;
  ASSERT_THAT(complaint_about(file), HasSubstr("damaged"));
  ArtBudget budget;
  budget.count_painted({1, limits::kArtPixels - 100});
  EXPECT_THAT(testing::complaint_of([&] { read_psd(file, budget); }), HasSubstr("the limit"));
}

TEST(Psd, AGradientWithoutPixelsRunsBetweenItsStops) {
  const Artwork art = written_by_ag_psd(R"({"vectorFill": {"type": "solid", "name": "", "style": "linear", "angle": 0,
      "smoothness": 0, "opacityStops": [], "colorStops": [{"color": {"r": 0, "g": 0, "b": 0}, "location": 0,
      "midpoint": 0.5}, {"color": {"r": 240, "g": 0, "b": 0}, "location": 1, "midpoint": 0.5}]}})");
  for (const int x : {0, 10, 39}) EXPECT_EQ(art.layers.at(0).cel.pixels(7, x), Pixel(6 * x + 3, 0, 0, 255));
}

TEST(Psd, TooManyLayersOrGroupsAreRefused) {
  EXPECT_THAT(complaint_about(psd_of(art_of(std::vector<Layer>(limits::kLayers + 1)))), HasSubstr("layers, the limit"));
  Layer nest;
  for (int i = 0; i <= limits::kGroupDepth; ++i) nest = group_of("g", {nest});
  EXPECT_THAT(complaint_about(psd_of(art_of({nest}))), HasSubstr("nest"));
}

/// With the bottom and right edges of every layer at (3, 4, 5, 6) moved.
Bytes claiming(Bytes file, int side) {
  const Bytes rect{0, 0, 0, 4, 0, 0, 0, 3, 0, 0, 0, 10, 0, 0, 0, 8};
  for (auto found = std::ranges::search(file, rect); !found.empty(); found = std::ranges::search(file, rect)) {
    for (int i = 0; i < 8; ++i) found[8 + i] = static_cast<std::uint8_t>(side >> (24 - i % 4 * 8));
  }
  return file;
}

TEST(Psd, ClaimedSizesAreRefusedBeforeAnythingIsUnpacked) {
  const Layer layer = speckled("arm", {3, 4, 5, 6});
  for (const PsdPacking packing : {PsdPacking::kRaw, PsdPacking::kRle, PsdPacking::kZip}) {
    const Bytes file = psd_of(art_of({layer}), {packing});
    EXPECT_THAT(complaint_about(claiming(file, 16000)), AllOf(HasSubstr("'arm'"), HasSubstr("too soon")));
    EXPECT_THAT(complaint_about(claiming(file, 2'000'000'000)), HasSubstr("limit"));
  }
  EXPECT_THAT(complaint_about(claiming(psd_of(art_of(std::vector(100, layer))), 16000)), HasSubstr("million pixels"));
}

TEST(Psd, AFileThatIsCutOffInItsLayersIsRefused) {
  const Bytes file = psd_of(art_of({group_of("g", {speckled("a", {0, 0, 3, 3})})}, {1, 1}), {PsdPacking::kRaw});
  constexpr std::size_t kPictureBytes = 5;
  for (std::size_t size = 0; size < file.size() - kPictureBytes; ++size)
    EXPECT_NE(complaint_about({file.data(), size}), "") << size;
}

RC_GTEST_PROP(Psd, DamageGivesArtOrAMessageThatSaysHowToMendIt, ()) {
  Bytes file = psd_of(art_of(any_layers(1)), {static_cast<PsdPacking>(below(4))});
  for (int i = 0; i < 4; ++i) file[below(std::min(static_cast<int>(file.size()), 300))] = below(256);
  const std::string complaint = complaint_about(file);
  RC_ASSERT(complaint.empty() || complaint.contains("; "));
}

}  // namespace
}  // namespace pegbar::formats
