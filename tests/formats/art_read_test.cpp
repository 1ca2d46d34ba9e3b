#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "formats/art.hpp"
#include "formats/hints.hpp"
#include "formats/png.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/zip.hpp"

namespace pegbar::formats {
namespace {

using ::testing::AllOf;
using testing::complaint_of;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

Bytes square_png(int side) {
  Image image(10, 10, Pixel::all(0));
  image(cv::Rect(2, 3, side, side)) = Pixel(9, 8, 7, 255);
  return encode_png(image);
}

auto named(const char* name) {
  return Field(&Layer::name, name);
}

class ArtFiles : public ::testing::Test {
 protected:
  std::filesystem::path ora(const std::string& layers, const std::string& size = R"(w="40" h="30")") {
    const std::string text = "<image " + size + "><stack>" + layers + "</stack></image>";
    testing::write_zip(folder_ / "a.ora", {{"stack.xml", {text.begin(), text.end()}}, {"p.png", square_png(4)}});
    return folder_ / "a.ora";
  }

  Hints hints(const std::string& text) {
    write_file(folder_ / "a.hints.json", bytes_of(text));
    return read_hints(folder_ / "a.hints.json").hints;
  }

  testing::ScratchFolder folder_;
};

TEST_F(ArtFiles, OpenRasterKeepsItsTreeOrderAndOffsets) {
  const Artwork art = read_art({ora(R"(<stack name="вид" visibility="hidden"><layer name="top" src="p.png" x="-5" y="7"
      opacity="0.5" composite-op="svg:multiply"/><layer name="under" src="p.png"/></stack><text name="title"/>)")});
  ASSERT_THAT(art.layers, ElementsAre(named("вид")));
  EXPECT_FALSE(art.layers[0].visible);
  ASSERT_THAT(art.layers[0].children, ElementsAre(named("under"), named("top")));
  const Layer& top = art.layers[0].children[1];
  EXPECT_EQ(top.cel.rect(), cv::Rect(-3, 10, 4, 4));
  EXPECT_EQ(top.canvas, cv::Size(40, 30));
  EXPECT_EQ(top.opacity, 0.5F);
  EXPECT_EQ(top.blend, LayerBlend::kMultiply);
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("'title'")));
}

TEST_F(ArtFiles, OpenRasterThatCannotBeUsedIsNamedWithItsCause) {
  const auto complaint = [&](const std::filesystem::path& file) { return complaint_of([&] { read_art({file}); }); };
  EXPECT_THAT(complaint(ora(R"(<layer src="gone.png"/>)")),
              AllOf(HasSubstr("a.ora"), HasSubstr("'gone.png' is missing")));
  EXPECT_THAT(complaint(ora("<layer")), HasSubstr("list of layers is damaged"));
  EXPECT_THAT(complaint(ora("", R"(w="99999" h="5")")), HasSubstr("99999"));
  std::string deep;
  for (int level = 0; level < 100; ++level) deep = fmt::format("<stack>{}</stack>", deep);
  EXPECT_THAT(complaint(ora(deep)), HasSubstr("nest"));
}

RC_GTEST_FIXTURE_PROP(ArtFiles, DamagedOpenRasterReadsTheSameOrIsRefused, ()) {
  const std::filesystem::path file = ora(R"(<layer name="a" src="p.png"/>)");
  Bytes content = read_file(file);
  const std::size_t place = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, content.size()));
  if (*rc::gen::arbitrary<bool>()) {
    content.resize(place);
  } else {
    content[place] ^= 0x55;
  }
  write_file(file, content);
  Artwork art;
  if (complaint_of([&] { art = read_art({file}); }).empty())
    RC_ASSERT(art.layers.at(0).cel.rect() == cv::Rect(2, 3, 4, 4));
}

TEST_F(ArtFiles, AFolderStacksByNumberOrElseBySize) {
  for (const char* view : {"front", "left"}) std::filesystem::create_directory(folder_ / view);
  write_file(folder_ / "front/10_big.png", square_png(6));
  write_file(folder_ / "front/9 small.PNG", square_png(2));
  write_file(folder_ / "left/a_small.png", square_png(2));
  write_file(folder_ / "left/b_big.png", square_png(6));
  write_file(folder_ / "left/._b_big.png", bytes_of("a Mac's resource fork"));
  write_file(folder_ / "left/hat.tif", bytes_of("not read"));
  const Artwork art = read_art({folder_.path()});
  ASSERT_THAT(art.layers, ElementsAre(named("front"), named("left")));
  EXPECT_THAT(art.layers[0].children, ElementsAre(named("small"), named("big")));
  EXPECT_THAT(art.layers[1].children, ElementsAre(named("b_big"), named("a_small")));
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("left/hat.tif")));
}

TEST_F(ArtFiles, HintsReadTheSameWithAByteOrderMarkCommentsAndCapitals) {
  const Hints read = hints(
      "\xEF\xBB\xBF{\"Height\": 1.8, // tall\r\n \"views\": {\"side\": -90}, \"parts\": {\"cape\": "
      "{\"Form\": \"Sheet\", \"parent\": null, \"joint\": {\"front\": [3, 4.5]}}}}");
  EXPECT_EQ(read.height, 1.8F);
  EXPECT_EQ(read.views.at("side"), -90);
  EXPECT_EQ(read.parts.at("cape").form, Form::kSheet);
  EXPECT_EQ(read.parts.at("cape").parent, "");
  EXPECT_EQ(read.parts.at("cape").joint.at("front"), Vec2(3, 4.5F));
}

TEST_F(ArtFiles, WrongHintsNameTheKey) {
  const auto complaint = [&](const std::string& text) { return complaint_of([&] { hints(text); }); };
  EXPECT_THAT(complaint(R"({"parts": {"a": {"joints": {}}}})"), HasSubstr("parts.a.joints is not a known key"));
  EXPECT_THAT(complaint(R"({"parts": {"a": {"joint": {"front": [1]}}}})"),
              HasSubstr("parts.a.joint.front must be a pixel"));
  EXPECT_THAT(complaint(R"({"height": "2"})"), HasSubstr("height must be a number"));
  EXPECT_THAT(complaint(R"({"height": 1, "height": 2})"), HasSubstr("given twice"));
  EXPECT_THAT(complaint(R"({"future": 1, "version": 2})"), HasSubstr("version 2"));
  EXPECT_THAT(complaint("{\n\"height\": 1,\n}"), AllOf(HasSubstr("a.hints.json"), HasSubstr("line 3")));
}

}  // namespace
}  // namespace pegbar::formats
