#include <gmock/gmock.h>
#include <lcms2.h>
#include <rapidcheck/gtest.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include "formats/art.hpp"
#include "formats/hints.hpp"
#include "formats/picture.hpp"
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

/// `segments` are pairs of a marker and its content, to go before the picture.
Bytes jpeg_of(const cv::Mat& samples, TJPF format, const std::vector<std::pair<int, std::string>>& segments = {}) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), &tjDestroy);
  Bytes file(1 << 16);
  std::uint8_t* start = file.data();
  unsigned long size = file.size();
  tjCompress2(encoder.get(), samples.data, samples.cols, 0, samples.rows, format, &start, &size,
              format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_444, 100, TJFLAG_NOREALLOC);
  file.resize(size);
  for (const auto& [marker, content] : segments) {
    const std::size_t length = content.size() + 2;
    const std::string segment = fmt::format("\xFF{:c}{:c}{:c}{}", static_cast<char>(marker),
                                            static_cast<char>(length >> 8), static_cast<char>(length), content);
    file.insert(file.begin() + 2, segment.begin(), segment.end());
  }
  return file;
}

std::string exif_of(int orientation) {
  using namespace std::string_literals;
  return "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) + "\0\0\0\0\0\0"s;
}

double gap(const Pixel& a, const Pixel& b) {
  return cv::norm(cv::Vec4i(a) - cv::Vec4i(b), cv::NORM_INF);
}

TEST(Pictures, EachExifOrientationPutsTheFirstCornerWhereTheStandardSays) {
  cv::Mat1b stored(16, 32, std::uint8_t{0});
  stored(cv::Rect(0, 0, 8, 8)) = 255;
  const std::vector<cv::Point> corners{{0, 0}, {31, 0}, {31, 15}, {0, 15}, {0, 0}, {15, 0}, {15, 31}, {0, 31}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Image seen = whole_image(decode_picture(jpeg_of(stored, TJPF_GRAY, {{0xE1, exif_of(orientation)}})));
    ASSERT_EQ(seen.size(), orientation < 5 ? cv::Size(32, 16) : cv::Size(16, 32));
    EXPECT_LE(gap(seen(corners[orientation - 1]), Pixel::all(255)), 1) << orientation;
  }
}

TEST(Pictures, InksAreStoredUpsideDown) {
  const cv::Mat4b magenta_and_yellow(8, 8, cv::Vec4b(255, 0, 0, 255));
  EXPECT_LE(gap(decode_picture(jpeg_of(magenta_and_yellow, TJPF_CMYK)).paint.pixels(3, 3), {255, 0, 0, 255}), 2);
}

TEST(Pictures, AProfileIsHonouredAndADamagedOneIsTakenAsSrgb) {
  cmsToneCurve* linear = cmsBuildGamma(nullptr, 1);
  cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), linear);
  std::string saved(4096, 0);
  cmsUInt32Number size = saved.size();
  cmsSaveProfileToMem(profile, saved.data(), &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(linear);
  const auto seen = [&](std::size_t bytes) {
    const std::string segment = std::string("ICC_PROFILE\0\1\1", 14) + saved.substr(0, bytes);
    return decode_picture(jpeg_of(cv::Mat1b(8, 8, 128), TJPF_GRAY, {{0xE2, segment}})).paint.pixels(0, 0);
  };
  EXPECT_LE(gap(seen(size), {188, 188, 188, 255}), 1);
  EXPECT_EQ(seen(40), Pixel(128, 128, 128, 255));
}

RC_GTEST_PROP(Pictures, PngAndLosslessWebpGiveBackTheirPaintAndItsPlace, ()) {
  Image image(*rc::gen::inRange(20, 90), 40, Pixel::all(0));
  const cv::Rect box(*rc::gen::inRange(0, 30), *rc::gen::inRange(0, 10), 10, image.rows - 10);
  cv::RNG(*rc::gen::arbitrary<unsigned>()).fill(image(box), cv::RNG::UNIFORM, 1, 256);
  std::uint8_t* start = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(image.data, image.cols, image.rows, image.cols * 4, &start);
  const Bytes webp(start, start + size);
  WebPFree(start);
  for (const Bytes& file : {webp, encode_png(image)}) {
    const DecodedPicture picture = decode_picture(file);
    RC_ASSERT(picture.paint.rect() == box);
    RC_ASSERT(cv::norm(whole_image(picture), image) == 0);
    RC_ASSERT(!complaint_of([&] { decode_picture(ByteView(file).first(file.size() / 2)); }).empty());
  }
}

TEST(Pictures, APngWithAnyByteChangedReadsTheSameOrIsRefused) {
  Image image(6, 6);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 1, 256);
  const Bytes sound = encode_png(image);
  for (std::size_t place = 0; place < sound.size(); ++place) {
    Bytes file = sound;
    file[place] ^= 0x10;
    complaint_of([&] { EXPECT_EQ(cv::norm(whole_image(decode_picture(file)), image), 0) << place; });
  }
}

TEST(Pictures, EveryKindInPngSuiteIsRead) {
  PEGBAR_NEEDS_CORPUS();
  for (const auto& entry : std::filesystem::directory_iterator(testing::corpus_path("art/layered/pngsuite"))) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".png") continue;
    EXPECT_EQ(complaint_of([&] { read_art({file}); }), "");
  }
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

TEST_F(ArtFiles, OpenRasterGivesWhatLiesAtopToEachLayerUnderIt) {
  const Artwork art = read_art({ora(R"(<stack name="open" isolation="auto"/><stack name="closed">
      <layer name="tint" src="p.png" composite-op="svg:src-atop"/><layer name="far" src="p.png" x="20"/>
      <layer name="b" src="p.png" x="1"/><layer name="a" src="p.png" composite-op="svg:color-dodge"/></stack>)")});
  const std::vector<Layer>& layers = art.layers.at(0).children;
  ASSERT_THAT(layers, ElementsAre(named("a"), named("tint"), named("b"), named("tint"), named("far")));
  EXPECT_TRUE(layers[1].clipped && layers[3].clipped);
  EXPECT_EQ(layers[0].blend, LayerBlend::kColourDodge);
  EXPECT_FALSE(art.layers[0].passes_through);
  EXPECT_TRUE(art.layers[1].passes_through);
}

TEST_F(ArtFiles, APathInAnArchiveNeverLeadsToTheDisk) {
  write_file(folder_ / "beside.png", square_png(4));
  for (const std::string& source : {std::string("beside.png"), (folder_ / "beside.png").string()}) {
    EXPECT_THAT(complaint_of([&] { read_art({ora("<layer src='" + source + "'/>")}); }), HasSubstr("is missing"));
  }
}

TEST_F(ArtFiles, ContentTellsTheKind) {
  write_file(folder_ / "photo.png", jpeg_of(cv::Mat1b(8, 24, 99), TJPF_GRAY));
  const Artwork art = read_art({folder_ / "photo.png"});
  EXPECT_THAT(art.layers, ElementsAre(named("photo")));
  EXPECT_EQ(art.canvas, cv::Size(24, 8));
  write_file(folder_ / "notes.png", bytes_of("to do"));
  EXPECT_THAT(complaint_of([&] { read_art({folder_ / "notes.png"}); }),
              AllOf(HasSubstr("notes.png"), HasSubstr("not art")));
}

TEST_F(ArtFiles, AFolderPassesOverLitterAndExports) {
  for (const char* name :
       {".DS_Store", "Thumbs.db", "notes.txt", "a.kra~", "a.kra-autosave.kra", "a.hints.json", "a.png"}) {
    write_file(folder_ / name, bytes_of("not read"));
  }
  EXPECT_THAT(complaint_of([&] { read_art({folder_.path()}); }), HasSubstr("a.png"));
  ora(R"(<layer name="head" src="p.png"/>)");
  const Artwork art = read_art({folder_.path()});
  ASSERT_THAT(art.layers, ElementsAre(named("a")));
  EXPECT_TRUE(art.layers[0].is_file);
  EXPECT_THAT(art.layers[0].children, ElementsAre(named("head")));
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("copy of 'a.ora'")));
}

TEST_F(ArtFiles, ALinkInAFolderIsFollowedOnlyWithinIt) {
  namespace fs = std::filesystem;
  fs::create_directories(folder_ / "art");
  fs::create_directories(folder_ / "art2");
  EXPECT_THAT(complaint_of([&] { read_art({folder_ / "art"}); }), HasSubstr("holds no art"));
  write_file(folder_ / "art2/private.png", square_png(2));
  write_file(folder_ / "art/left.png", square_png(2));
  fs::create_symlink("left.png", folder_ / "art/right.png");
  fs::create_symlink("../art2/private.png", folder_ / "art/out.png");
  fs::create_symlink("../art2", folder_ / "art/outside");
  fs::create_symlink(".", folder_ / "art/ring");
  const Artwork art = read_art({folder_ / "art"});
  EXPECT_THAT(art.layers, ElementsAre(named("left"), named("right")));
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("'out.png'"), HasSubstr("'outside'")));
}

TEST_F(ArtFiles, AnAngleIsNoPlaceInTheStack) {
  for (const char* name : {"1 front.png", "3-4.png", "45-left.png"}) write_file(folder_ / name, square_png(2));
  EXPECT_THAT(read_art({folder_.path()}).layers, ElementsAre(named("front"), named("3-4"), named("45-left")));
}

TEST_F(ArtFiles, SeveralFilesAreNamedForWhatTheyShare) {
  write_file(folder_ / "knight_front.png", square_png(4));
  write_file(folder_ / "knight_far.png", square_png(2));
  const Artwork art = read_art({folder_ / "knight_front.png", folder_ / "knight_far.png"});
  EXPECT_EQ(art.name, "knight");
  EXPECT_THAT(art.layers, ElementsAre(named("knight_front"), named("knight_far")));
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
