#include "builders/flat/page.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "builders/flat/angles.hpp"
#include "builders/layers/flatten.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "support/paths.hpp"

namespace pegbar::builders {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using Yaws = std::vector<std::optional<float>>;

constexpr int kTall = 240;

Pixel rgb(uchar red, uchar green, uchar blue) {
  return {red, green, blue, 255};
}

Pixel white() {
  return Pixel::all(255);
}

Pixel pen() {
  return rgb(25, 20, 40);
}

struct Outfit {
  Pixel skin = rgb(250, 200, 160);
  Pixel shirt = rgb(200, 40, 40);
  Pixel trousers = rgb(40, 60, 160);
};

/// An outlined figure with its hands on its hips, white eyes and white teeth, on transparency.
Image akimbo(const Outfit& outfit = {}) {
  Image art(kTall * 4, 640, Pixel::all(0));
  const auto limb = [&](const std::vector<cv::Point>& line, int width, const Pixel& colour) {
    cv::polylines(art, line, false, pen(), width + 14);
    cv::polylines(art, line, false, colour, width);
  };
  for (const int side : {-1, 1}) {
    limb({{320 + side * 45, 560}, {320 + side * 90, 910}}, 56, outfit.trousers);
    limb({{320 + side * 80, 270}, {320 + side * 260, 400}, {320 + side * 80, 530}}, 40, outfit.skin);
  }
  limb({{320, 310}, {320, 510}}, 170, outfit.shirt);
  limb({{320, 120}, {320, 121}}, 200, outfit.skin);
  limb({{295, 170}, {345, 170}}, 20, white());
  for (const int x : {278, 362}) {
    limb({{x, 100}, {x, 101}}, 44, white());
    cv::circle(art, {x, 100}, 10, pen(), cv::FILLED);
  }
  cv::cvtColor(art, art, cv::COLOR_RGBA2mRGBA);
  cv::resize(art, art, {}, 0.25, 0.25, cv::INTER_AREA);
  cv::cvtColor(art, art, cv::COLOR_mRGBA2RGBA);
  return art;
}

Image unpainted() {
  return akimbo({white(), white(), white()});
}

/// A page, and where its figures truly are.
struct MadePage {
  explicit MadePage(cv::Size size, const Pixel& paper = white())
      : picture{Image(size, paper), {}}, truth(Mask::zeros(size)) {}

  void add(const Image& figure, cv::Point corner) {
    picture = image::composite(picture, {figure, corner});
    truth({corner, figure.size()}).setTo(255, image::alpha_of(figure) > 127);
  }

  /// Under a lamp at one side, with the grain of a camera.
  void photograph() {
    cv::RNG dice(1);
    for (int y = 0; y < truth.rows; ++y) {
      for (int x = 0; x < truth.cols; ++x) {
        const double light = 0.9 - 0.3 * x / truth.cols - 0.1 * y / truth.rows + dice.gaussian(0.008);
        Pixel& pixel = picture.pixels(y, x);
        pixel = cv::Vec4d(pixel[0] * light, pixel[1] * light * 0.97, pixel[2] * light * 0.88, 255);
      }
    }
  }

  [[nodiscard]] Image cut_out(const PageContents& contents) const {
    Cel all{Image(truth.size(), Pixel::all(0)), {}};
    for (const Cel& figure : contents.figures) all = image::composite(all, figure);
    return all.pixels;
  }

  /// Pixels that are wrongly kept or lost, more than two from the true edge, over the true area.
  [[nodiscard]] double error(const PageContents& contents) const {
    Mask edge;
    cv::morphologyEx(truth, edge, cv::MORPH_GRADIENT, Mask(5, 5, 1));
    const Mask found = image::alpha_of(cut_out(contents)) > 127;
    return cv::countNonZero((found != truth) & ~edge) / static_cast<double>(cv::countNonZero(truth));
  }

  Cel picture;
  Mask truth;
};

std::vector<std::string> names_of(const PageContents& contents) {
  return mapped(contents.ignored, &Ignored::name);
}

MadePage pair_of(const Image& figure, const Pixel& paper = white()) {
  MadePage page({520, 340}, paper);
  page.add(figure, {90, 50});
  page.add(figure, {310, 50});
  return page;
}

TEST(Page, PaperShowsThroughAnArmAkimboAndNotThroughEyesTeethOrAWhiteShirt) {
  for (const Image& figure : {akimbo(), akimbo({.shirt = white()}), unpainted()}) {
    MadePage page({220, 300});
    page.add(figure, {30, 30});
    const PageContents contents = read_page(page.picture);
    EXPECT_EQ(contents.figures.size(), 1U);
    EXPECT_LT(page.error(contents), 0.003);
  }
}

TEST(Page, TheEdgeHoldsNoneOfThePaper) {
  MadePage page({220, 300});
  page.add(akimbo(), {30, 30});
  const Image black(page.truth.size(), rgb(0, 0, 0));
  const Image found = image::composite({black, {}}, {page.cut_out(read_page(page.picture)), {}}).pixels;
  const Image wanted = image::composite({black, {}}, {akimbo(), {30, 30}}).pixels;
  Mask edge;
  cv::morphologyEx(page.truth, edge, cv::MORPH_GRADIENT, cv::Mat());
  EXPECT_NEAR(cv::mean(found, edge)[1], cv::mean(wanted, edge)[1], 8);
}

TEST(Page, SwatchesTextFramesAndShadowsAreLeftOut) {
  MadePage page({520, 340});
  Image& pixels = page.picture.pixels;
  cv::rectangle(pixels, {4, 4, 512, 332}, pen(), 2);
  cv::ellipse(pixels, {170, 285}, {65, 9}, 0, 0, 360, rgb(200, 200, 200), cv::FILLED);
  cv::putText(pixels, "FRONT", {130, 322}, cv::FONT_HERSHEY_SIMPLEX, 0.6, pen(), 2);
  for (int i = 0; i < 3; ++i) cv::circle(pixels, {35, 70 + 40 * i}, 14, cv::Scalar(60 * i, 150, 90, 255), cv::FILLED);
  page.add(akimbo(), {90, 50});
  page.add(akimbo(), {310, 50});
  const PageContents contents = read_page(page.picture);
  ASSERT_EQ(contents.figures.size(), 2U);
  EXPECT_LT(contents.figures[0].offset.x, contents.figures[1].offset.x);
  EXPECT_LT(page.error(contents), 0.01);
  EXPECT_THAT(names_of(contents),
              ::testing::UnorderedElementsAre("frame", "shadow", "text", "swatch", "swatch 2", "swatch 3"));
}

TEST(Page, AGuideOverThePaintIsPaintedOut) {
  MadePage page = pair_of(akimbo());
  cv::line(page.picture.pixels, {0, 150}, {519, 150}, rgb(60, 200, 240));
  const PageContents contents = read_page(page.picture);
  EXPECT_THAT(names_of(contents), ElementsAre("guide lines"));
  EXPECT_LT(page.error(contents), 0.01);
  EXPECT_EQ(page.cut_out(contents)(150, 170), Outfit().shirt);
}

TEST(Page, AStickFiguresStraightArmsAreNoGuideAndItsBrokenHeadIsFilled) {
  Image pixels(300, 400, white());
  for (const int x : {100, 300}) {
    cv::ellipse(pixels, {x, 50}, {30, 30}, 0, 15, 360, pen(), 2);
    cv::line(pixels, {x - 85, 110}, {x + 85, 110}, pen(), 2);
    for (const int side : {-40, 40})
      cv::polylines(pixels, std::vector<cv::Point>{{x, 80}, {x, 190}, {x + side, 280}}, false, pen(), 2);
  }
  const PageContents contents = read_page({pixels, {}});
  EXPECT_THAT(names_of(contents), ElementsAre());
  ASSERT_EQ(contents.figures.size(), 2U);
  const Cel& first = contents.figures.front();
  EXPECT_GE(first.pixels.cols, 170);
  EXPECT_EQ(first.pixels(cv::Point(100, 50) - first.offset), white());
}

TEST(Page, APhotographOfSquaredPaperOnATableGivesTheDrawingOnWhite) {
  MadePage page({360, 440}, rgb(130, 90, 50));
  const cv::Rect sheet(30, 30, 300, 380);
  Image paper = page.picture.pixels(sheet);
  paper.setTo(white());
  for (int at = 10; at < 400; at += 20) {
    cv::line(paper, {0, at}, {300, at - 9}, rgb(170, 190, 225), 1, cv::LINE_AA);
    cv::line(paper, {at, 0}, {at + 11, 380}, rgb(170, 190, 225), 1, cv::LINE_AA);
  }
  page.picture.pixels.forEach([](Pixel& pixel, const int*) { pixel[3] = 255; });
  page.add(unpainted(), {100, 100});
  page.photograph();
  const PageContents contents = read_page(page.picture);
  ASSERT_EQ(contents.figures.size(), 1U);
  EXPECT_THAT(names_of(contents), Contains("guide lines"));
  EXPECT_LT(page.error(contents), 0.03);
  const cv::Scalar chest = cv::mean(page.cut_out(contents)(cv::Rect(170, 185, 20, 30)));
  EXPECT_GT(std::min({chest[0], chest[1], chest[2]}), 248);
}

TEST(Page, TheSquaresOfAScreenshotAreTransparency) {
  MadePage page({240, 304});
  for (int y = 0; y < 304; y += 8) {
    for (int x = y % 16; x < 240; x += 16) page.picture.pixels(cv::Rect(x, y, 8, 8)).setTo(rgb(204, 204, 204));
  }
  page.add(akimbo(), {40, 30});
  EXPECT_LT(page.error(read_page(page.picture)), 0.01);
}

TEST(Page, ArtOnTransparencyIsUntouchedAndLinesAloneAreFilled) {
  const Cel art = image::trimmed({akimbo(), {7, 9}});
  const PageContents contents = read_page(art);
  ASSERT_EQ(contents.figures.size(), 1U);
  EXPECT_EQ(contents.figures[0].rect(), art.rect());
  EXPECT_EQ(cv::norm(contents.figures[0].pixels, art.pixels), 0);

  Image ring(100, 100, Pixel::all(0));
  cv::circle(ring, {50, 50}, 40, pen(), 2);
  const Cel filled = read_page({ring, {}}).figures.at(0);
  EXPECT_EQ(filled.pixels(cv::Point(50, 50) - filled.offset), white());
}

TEST(Page, BarePaperHasNoFigure) {
  MadePage page({200, 200});
  EXPECT_TRUE(read_page(page.picture).figures.empty());
  page.photograph();
  EXPECT_TRUE(read_page(page.picture).figures.empty());
  EXPECT_TRUE(read_page({}).figures.empty());
}

int any(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

Pixel any_colour(int least, int most) {
  return {cv::Vec4i{any(least, most), any(least, most), any(least, most), 255}};
}

RC_GTEST_PROP(Page, AnyOutfitOnAnyPaperIsCutOutWhateverGuidesRunBehindIt, ()) {
  MadePage page({440, 300}, any_colour(225, 255));
  const Pixel guide = any_colour(0, 180);
  for (int i = any(0, 3); i > 0; --i) page.picture.pixels.row(20 + 85 * i - any(0, 60)).setTo(guide);
  const Image figure = akimbo({any_colour(0, 200), any_colour(0, 200), any_colour(0, 200)});
  const int top = any(10, 50);
  page.add(figure, {any(25, 45), top});
  page.add(figure, {any(225, 255), top});
  const PageContents contents = read_page(page.picture);
  RC_ASSERT(contents.figures.size() == 2U);
  RC_ASSERT(page.error(contents) < 0.01);
}

RC_GTEST_PROP(Page, AnyScribbleOfAnySizeGivesFiguresWithinItAndAnAnswerForEach, ()) {
  const cv::Size size(any(1, any(1, 120)), any(1, any(1, 120)));
  Image pixels(size, any(0, 2) == 0 ? Pixel::all(0) : any_colour(100, 255));
  const auto point = [&] { return cv::Point{any(0, size.width), any(0, size.height)}; };
  for (int i = any(0, 6); i > 0; --i) cv::line(pixels, point(), point(), any_colour(0, 255), any(1, 12));
  const Cel picture{pixels, {any(-9, 9), any(-9, 9)}};
  const PageContents contents = read_page(picture);
  for (const Cel& figure : contents.figures)
    RC_ASSERT(!figure.empty() && (figure.rect() & picture.rect()) == figure.rect());
  const Yaws yaws = tell_angles(mapped(contents.figures, [](const Cel& figure) { return AngleClue{figure, {}, {}}; }));
  RC_ASSERT(yaws.size() == contents.figures.size());
}

/// Views of one of the examples, with nothing said of their angles.
std::vector<AngleClue> views_of(const std::string& example, const std::vector<std::string>& names) {
  const Artwork art = formats::read_art({testing::source_path("examples/" + example + ".ora")});
  return mapped(names, [&](const std::string& name) {
    return AngleClue{flatten(std::ranges::find(art.layers, name, &Layer::name)->children), {}, {}};
  });
}

TEST(Angles, ABipedsViewsAreToldInAnyOrder) {
  EXPECT_EQ(tell_angles(views_of("sorrel", {"back", "front-left", "right", "front"})), (Yaws{180, 45, 270, 0}));
}

TEST(Angles, AQuadrupedsViewsAreToldAndItsProfileEvenAlone) {
  const std::vector<AngleClue> clues = views_of("quince", {"right", "back", "front"});
  EXPECT_EQ(tell_angles(clues), (Yaws{270, 180, 0}));
  EXPECT_EQ(tell_angles({clues[0]}), Yaws{270});
  EXPECT_EQ(tell_angles({clues[2]}), Yaws{0});
}

TEST(Angles, ASettledYawStandsAndASideGetsItsDirection) {
  std::vector<AngleClue> clues = views_of("sorrel", {"front", "right", "back"});
  clues[1].turn = 90;
  clues[2].yaw = 170;
  clues.emplace_back();
  EXPECT_EQ(tell_angles(clues), (Yaws{0, 270, 170, std::nullopt}));
}

TEST(Angles, TwoCopiesOfAFrontAreBothFronts) {
  const AngleClue front{{akimbo(), {}}, {}, {}};
  EXPECT_EQ(tell_angles({front, front}), (Yaws{0, 0}));
}

PageContents read_corpus(const std::string& file) {
  return read_page(flatten(formats::read_art({testing::corpus_path(file)}).layers));
}

TEST(Page, ARealModelSheetGivesItsThreeViews) {
  PEGBAR_NEEDS_CORPUS();
  const PageContents contents = read_corpus("art/turnarounds/godette-sheet/godette_body.jpg");
  ASSERT_EQ(tell_angles(mapped(contents.figures, [](const Cel& figure) { return AngleClue{figure, {}, {}}; })),
            (Yaws{0, 90, 180}));
  const Cel& front = contents.figures.front();
  for (const cv::Point cloth : {cv::Point(390, 350), cv::Point(420, 680), cv::Point(325, 1130)}) {
    EXPECT_EQ(front.pixels(cloth - front.offset)[3], 255) << cloth;
  }
}

TEST(Page, ChildrensDrawingsAgreeWithTheirMasks) {
  PEGBAR_NEEDS_CORPUS();
  for (const std::string number : {"1", "2", "3", "5"}) {
    const std::string folder = "art/drawings/animated-drawings-char" + number;
    const Image mask = flatten(formats::read_art({testing::corpus_path(folder + "/mask.png")}).layers).pixels;
    Mask truth;
    cv::inRange(mask, cv::Scalar::all(128), cv::Scalar::all(255), truth);
    Mask disc = Mask::zeros(7, 7);
    cv::circle(disc, {3, 3}, 3, 255, cv::FILLED);
    Mask band;
    cv::morphologyEx(truth, band, cv::MORPH_GRADIENT, disc);
    const Mask found = image::alpha_of(MadePage(mask.size()).cut_out(read_corpus(folder + "/texture.png"))) > 127;
    EXPECT_GE(cv::countNonZero(found & truth & ~band), 0.95 * cv::countNonZero((found | truth) & ~band)) << number;
  }
}

}  // namespace
}  // namespace pegbar::builders
