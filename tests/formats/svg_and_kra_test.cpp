#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

#include "formats/art.hpp"
#include "formats/png.hpp"
#include "support/errors.hpp"
#include "support/kra.hpp"
#include "support/paths.hpp"
#include "support/zip.hpp"

namespace pegbar::formats {
namespace {

using testing::complaint_of;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::kra_tiles;

/// Names, with groups in brackets and a minus before what is hidden.
std::string outline(const std::vector<Layer>& layers) {
  std::string text;
  for (const Layer& layer : layers) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", layer.visible ? "" : "-", layer.name);
    if (layer.is_group) text += fmt::format("({})", outline(layer.children));
  }
  return text;
}

Bytes file_of(std::string_view text) {
  return {text.begin(), text.end()};
}

class SvgArt : public ::testing::Test {
 protected:
  /// `@` stands for a black square of side 10 at the origin.
  Artwork read(std::string body, const std::string& page = "width='1000' height='100'",
               const std::string& prolog = "") {
    for (std::size_t place = body.find('@'); place != std::string::npos; place = body.find('@')) {
      body.replace(place, 1, "<rect width='10' height='10'/>");
    }
    std::filesystem::create_directories(folder_ / "art");
    write_file(
        folder_ / "art/a.svg",
        bytes_of(fmt::format("{}<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' "
                             "xmlns:inkscape='http://www.inkscape.org/namespaces/inkscape' {}>{}</svg>",
                             prolog, page, body)));
    return read_art({folder_ / "art/a.svg"});
  }

  testing::ScratchFolder folder_;
};

TEST_F(SvgArt, AHiddenLayerIsPaintedAtFullStrengthAndKeepsItsSettings) {
  const Artwork art = read(R"svg(<g inkscape:groupmode="layer" inkscape:label="вид" style="display:none" fill="#f80"
      transform="translate(20 30)"><g id="arm" opacity=".5" style="mix-blend-mode:multiply" transform="scale(2)">@</g></g>)svg");
  ASSERT_EQ(outline(art.layers), "-вид(arm)");
  const Layer& arm = art.layers[0].children[0];
  EXPECT_EQ(arm.cel.rect(), cv::Rect(20, 30, 20, 20));
  EXPECT_EQ(arm.cel.pixels(5, 5), Pixel(255, 136, 0, 255));
  EXPECT_EQ(arm.opacity, 0.5F);
  EXPECT_EQ(arm.blend, LayerBlend::kMultiply);
}

TEST_F(SvgArt, NamesAreTheArtistsAndNotTheProgramsOwn) {
  EXPECT_EQ(outline(read("<g id='g12'>@<path id='path3-1' d='M0 0h5v5z'/></g><g id='Group 5'>@</g>").layers), "a");
  EXPECT_EQ(
      outline(read("<g id='_x33__x2F_4'>@</g><g id='arm_x5F_L_1_'>@</g><g id='b' data-name='left leg'>@</g>").layers),
      "3/4, arm_L, left leg");
  EXPECT_EQ(outline(read("<g id='Frame 1'><g id='front'><g id='arm'>@</g><g id='arm_2'>@</g><g id='head'>@</g></g>"
                         "<g id='side'><g id='head_2'>@</g><g id='&#208;&#190;'>@</g></g></g>")
                        .layers),
            "front(arm, arm_2, head), side(head, о)");
  EXPECT_EQ(outline(read("<g id='head'>@@<g id='eye'>@</g>@</g>").layers), "head(head, eye, head)");
}

TEST_F(SvgArt, IllustratorsClassesAndEntitiesAreRead) {
  const Artwork art = read(
      "<style>/* .a{} */.st0,.st1{display:none}.st1{display:inline;opacity:.25}</style>"
      "<g id='off' class='st0' style='&red;'>@</g><g id='on' class='st1 st0'>@</g>",
      "viewBox='0 0 1000 50'", "<!DOCTYPE svg [<!ENTITY red \"fill:red;\">]>");
  ASSERT_EQ(outline(art.layers), "-off, on");
  EXPECT_EQ(art.layers[0].cel.pixels(0, 0), Pixel(255, 0, 0, 255));
  EXPECT_EQ(art.layers[1].opacity, 0.25F);
}

TEST_F(SvgArt, ACloneOfLayersHasLayersAndAGroupsClipCutsEach) {
  const Artwork art = read(R"svg(<clipPath id="c"><rect width="4" height="50"/></clipPath>
      <g id="left" clip-path="url(#c)"><g id="hand" opacity=".5">@</g></g><use id="right" xlink:href="#left" x="-50"/>)svg");
  ASSERT_EQ(outline(art.layers), "left(hand), right(hand)");
  EXPECT_EQ(art.layers[0].children[0].cel.rect(), cv::Rect(0, 0, 4, 10));
  EXPECT_EQ(art.layers[1].children[0].cel.rect(), cv::Rect(-50, 0, 4, 10));
  EXPECT_EQ(art.layers[1].children[0].opacity, 0.5F);
}

TEST_F(SvgArt, ABlurSpreadsPastItsShape) {
  const Artwork art =
      read(R"svg(<filter id="f" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="3"/></filter>
      <g id="blush" transform="translate(40 40)"><g filter="url(#f)">@</g></g>)svg");
  EXPECT_EQ(art.layers.at(0).cel.rect() & cv::Rect(35, 35, 20, 20), cv::Rect(35, 35, 20, 20));
}

TEST_F(SvgArt, MasksMarkersAndSwitchesArePainted) {
  const Artwork art = read(R"svg(<style>.cut{mask:url(#m)} g > .red{fill:red}</style>
      <mask id="m"><rect width="4" height="50" fill="white"/></mask>
      <marker id="k" overflow="visible" markerUnits="userSpaceOnUse"><rect y="60" width="20" height="20"/></marker>
      <switch><foreignObject requiredExtensions="x"/><g transform="translate(500)" class="cut"><g id="cheek">@</g></g></switch>
      <g><path id="tail" class="red" d="M0 0v4h4v-4" marker-end="url(#k)"/></g>)svg");
  ASSERT_EQ(outline(art.layers), "cheek, tail");
  EXPECT_EQ(art.layers[0].cel.rect(), cv::Rect(500, 0, 4, 10));
  EXPECT_EQ(art.layers[1].cel.rect(), cv::Rect(0, 0, 24, 80));
  EXPECT_EQ(art.layers[1].cel.pixels(1, 1), Pixel(255, 0, 0, 255));
}

TEST_F(SvgArt, ThePageSetsTheResolution) {
  EXPECT_EQ(read("@", "width='210mm' height='297mm'").canvas, cv::Size(794, 1123));
  EXPECT_EQ(read("@", "viewBox='0 0 24 12'").layers.at(0).cel.rect(), cv::Rect(0, 0, 420, 420));
  EXPECT_EQ(read("@", "width='80000' height='20000'").canvas, cv::Size(4096, 1024));
  EXPECT_EQ(read("@", "").canvas, cv::Size(1000, 1000));
  EXPECT_THAT(complaint_of([&] { read("@", "width='0' height='5'"); }), HasSubstr("no area"));
}

TEST_F(SvgArt, ALinkLoadsOnlyFromItsOwnFolder) {
  read("");
  const Bytes picture = encode_png(Image(4, 4, Pixel(1, 2, 3, 255)));
  write_file(folder_ / "art/my skin.png", picture);
  write_file(folder_ / "private.png", picture);
  write_file(folder_ / "private.xml",
             bytes_of("<rect xmlns='http://www.w3.org/2000/svg' id='r' width='9' height='9'/>"));
  std::filesystem::create_symlink("../private.png", folder_ / "art/link.png");
  const auto linking = [&](const std::string& link) {
    return read("<image width='4' height='4' xlink:href='" + link + "'/>");
  };
  EXPECT_EQ(linking("my%20skin.png").layers.at(0).cel.pixels(1, 1), Pixel(1, 2, 3, 255));
  const std::string outside = folder_ / "private";
  for (const std::string& link :
       std::vector<std::string>{"../private.png", "..%2Fprivate.png", "link.png", "gone/../link.png", "gone.png",
                                outside + ".png", "file://" + outside + ".png"}) {
    const Artwork art = linking(link);
    EXPECT_THAT(art.layers, IsEmpty()) << link;
    EXPECT_THAT(art.warnings, ElementsAre(HasSubstr(link)));
  }
  const Artwork art = read(
      "<g>&e;<x:include xmlns:x='http://www.w3.org/2001/XInclude' href='../private.xml'/>"
      "<use href='../private.xml#r'/></g>",
      "width='9' height='9'", "<!DOCTYPE svg [<!ENTITY e SYSTEM 'file://" + outside + ".xml'>]>");
  EXPECT_THAT(art.layers, IsEmpty());
  EXPECT_EQ(art.warnings.size(), 2);
}

TEST_F(SvgArt, NothingIsFetchedFromAServer) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof(address);
  auto* place = reinterpret_cast<sockaddr*>(&address);
  ASSERT_TRUE(server >= 0 && bind(server, place, size) == 0 && listen(server, 4) == 0 &&
              getsockname(server, place, &size) == 0);
  const std::string link = fmt::format("http://127.0.0.1:{}/a", ntohs(address.sin_port));
  const Artwork art =
      read(fmt::format("<style>&#64;import url({0});</style><image href='{0}'/><g fill='url({0}#p)'>@</g>", link),
           "width='1000' height='9'", fmt::format("<!DOCTYPE svg SYSTEM '{}'>", link));
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("style sheets"), HasSubstr(link)));
  EXPECT_EQ(accept(server, nullptr, nullptr), -1);
  close(server);
}

TEST_F(SvgArt, WhatIsDamagedOrPastALimitIsRefused) {
  const auto complaint = [&](const std::string& body) { return complaint_of([&] { read(body); }); };
  EXPECT_THAT(complaint("\n<g>"), HasSubstr("line 2"));
  EXPECT_THAT(complaint("<g id='ring'><use href='#ring'/></g>"), HasSubstr("limit"));
  std::string many;
  for (int i = 0; i < 5000; ++i) many += fmt::format("<g id='hair{}'/>", i);
  EXPECT_THAT(complaint(many), HasSubstr("4096 layers"));
}

class KritaArt : public ::testing::Test {
 protected:
  Artwork read(const std::string& layers) {
    testing::write_zip(folder_ / "a.kra", testing::kra_entries(layers, {200, 100}, files_));
    return read_art({folder_ / "a.kra"});
  }

  /// The colour that one stored pixel gives.
  Pixel colour_of(const std::string& space, int type, const cv::Scalar& samples) {
    files_["p"] = kra_tiles(cv::Mat(1, 1, type, samples));
    return read("<layer nodetype='paintlayer' filename='p' colorspacename='" + space + "'/>")
        .layers.at(0)
        .cel.pixels(0, 0);
  }

  testing::ScratchFolder folder_;
  std::map<std::string, Bytes> files_{{"p", kra_tiles(Image(5, 8, Pixel(1, 2, 3, 255)))}};
};

RC_GTEST_FIXTURE_PROP(KritaArt, TilesGiveBackTheirPixelsPackedOrNot, ()) {
  Image stored(*rc::gen::inRange(1, 140), *rc::gen::inRange(1, 140));
  cv::RNG(*rc::gen::arbitrary<unsigned>()).fill(stored, cv::RNG::UNIFORM, 250, 256);
  files_["p"] = kra_tiles(stored, *rc::gen::arbitrary<bool>());
  const Cel cel = read("<layer nodetype='paintlayer' filename='p' x='-70' y='3'/>").layers.at(0).cel;
  cv::cvtColor(stored, stored, cv::COLOR_BGRA2RGBA);
  RC_ASSERT(cel.rect() == cv::Rect({-70, 3}, stored.size()));
  RC_ASSERT(cv::norm(cel.pixels, stored) == 0);
}

TEST_F(KritaArt, EachColourSpaceGivesSrgb) {
  EXPECT_EQ(colour_of("RGBA16", CV_16UC4, {0, 257 * 9, 65535, 257 * 50}), Pixel(255, 9, 0, 50));
  EXPECT_EQ(colour_of("RGBAF32", CV_32FC4, {1, 0.5, 0, 1}), Pixel(255, 188, 0, 255));
  EXPECT_EQ(colour_of("RGBAF16", CV_16FC4, {1, 0.5, 0, 1}), Pixel(255, 188, 0, 255));
  EXPECT_EQ(colour_of("GRAYA", CV_8UC2, {70, 9}), Pixel(70, 70, 70, 9));
  Bytes yellow{0, 0, 255, 0, 255};
  files_["p"] = kra_tiles(cv::Mat(1, 1, CV_8UC(5), yellow.data()));
  EXPECT_EQ(read("<layer nodetype='paintlayer' filename='p' colorspacename='CMYK'/>").layers.at(0).cel.pixels(0, 0),
            Pixel(255, 255, 0, 255));
  EXPECT_THAT(complaint_of([&] { colour_of("LABA", CV_16UC4, {}); }), HasSubstr("convert the image to RGB"));
}

TEST_F(KritaArt, AClonedGroupMovesWithItsMasks) {
  files_["m.pixelselection"] = kra_tiles(Mask(64, 64, 128));
  files_["m.pixelselection.defaultpixel"] = {255};
  const Artwork art = read(R"(<layer name="twin" nodetype="clonelayer" clonefromuuid="{1}" x="30" visible="0"/>
      <layer name="arm" nodetype="grouplayer" uuid="{1}"><layers>
      <layer name="shade" nodetype="paintlayer" filename="p" channelflags="1110" compositeop="multiply"/>
      <layer name="skin" nodetype="paintlayer" filename="p" opacity="51"><masks>
      <mask nodetype="transparencymask" filename="m" x="2"/><mask nodetype="transparencymask" filename="m" x="4"/>
      <mask nodetype="transparencymask" filename="m" visible="0"/></masks></layer></layers></layer>)");
  ASSERT_EQ(outline(art.layers), "arm(skin, shade), -twin(skin, shade)");
  const Layer& skin = art.layers[1].children[0];
  const LayerMask mask = skin.mask.value_or(LayerMask());
  EXPECT_EQ(skin.cel.rect(), cv::Rect(30, 0, 8, 5));
  EXPECT_EQ(skin.opacity, 0.2F);
  ASSERT_EQ(mask.offset, cv::Point(32, 0));
  EXPECT_EQ(cv::Vec3i(mask.values(0, 0), mask.values(0, 2), mask.outside), cv::Vec3i(128, 64, 255));
  EXPECT_TRUE(art.layers[1].children[1].clipped);
}

TEST_F(KritaArt, DefaultPixelsFillsVectorsAndColouringArePainted) {
  files_["paper"] = kra_tiles(Image());
  files_["paper.defaultpixel"] = {3, 2, 1, 255};
  files_["f.filterconfig"] =
      file_of("<params><param name='color'><![CDATA[<color><RGB r='1' g='0.2' b='0'/></color>]]></param></params>");
  files_["f.pixelselection"] = kra_tiles(Mask(3, 4, 255));
  files_["v.shapelayer/content.svg"] =
      file_of("<svg width='50pt' height='25pt' viewBox='0 0 50 25'><rect x='10' width='5' height='5'/></svg>");
  files_["c.colorizemask/colorize-coloring"] = kra_tiles(Image(9, 9, Pixel(0, 255, 255, 255)));
  const Artwork art = read(
      R"(<layer nodetype="paintlayer" filename="p"><masks><mask nodetype="colorizemask" filename="c"/></masks></layer>
      <layer nodetype="shapelayer" filename="v"/><layer nodetype="generatorlayer" generatorname="color" filename="f"/>
      <layer nodetype="paintlayer" filename="paper"/>)");
  ASSERT_EQ(art.layers.size(), 4);
  EXPECT_EQ(art.layers[0].cel.pixels(99, 199), Pixel(1, 2, 3, 255));
  EXPECT_EQ(art.layers[1].cel.pixels(2, 3), Pixel(255, 51, 0, 255));
  EXPECT_EQ(art.layers[2].cel.rect(), cv::Rect(40, 0, 20, 20));
  EXPECT_EQ(art.layers[3].cel.pixels(0, 0), Pixel(3, 2, 0, 255));
  EXPECT_EQ(art.layers[3].cel.pixels(8, 8), Pixel(255, 255, 0, 255));
  EXPECT_THAT(art.warnings, IsEmpty());
}

TEST_F(KritaArt, WhatCannotBeHonouredIsNamed) {
  write_file(folder_ / "beside.png", encode_png(Image(4, 4, Pixel::all(255))));
  const Artwork art = read(
      R"(<layer name="levels" nodetype="adjustmentlayer"/><layer name="photo" nodetype="filelayer" source="beside.png"/>
      <layer name="glow" nodetype="paintlayer" filename="p" layerstyle="{2}" compositeop="grain_merge"><masks>
      <mask name="bend" nodetype="transformmask"/></masks></layer>)");
  EXPECT_THAT(art.warnings, ElementsAre(HasSubstr("grain_merge"), HasSubstr("'glow' has a layer style"),
                                        HasSubstr("'bend' is a transform mask"), HasSubstr("'photo' is a file layer"),
                                        HasSubstr("'levels' is a filter layer")));
  EXPECT_TRUE(art.layers.at(1).cel.empty());
}

TEST_F(KritaArt, WhatIsDamagedOrPastALimitIsRefused) {
  const auto complaint = [&](const std::string& layers) { return complaint_of([&] { read(layers); }); };
  EXPECT_THAT(complaint("<layer name='a' nodetype='clonelayer' clonefrom='a'/>"), HasSubstr("nest"));
  EXPECT_THAT(complaint("<layer nodetype='paintlayer' filename='p' x='99999'/>"), HasSubstr("limit"));
  files_["p"].pop_back();
  EXPECT_THAT(complaint("<layer name='a' nodetype='paintlayer' filename='p'/>"),
              HasSubstr("a.kra: layer 'a': its pixels are damaged"));
}

}  // namespace
}  // namespace pegbar::formats
