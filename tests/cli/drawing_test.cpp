#include <gmock/gmock.h>

#include "cli/command_test.hpp"

namespace pegbar::drawing_test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Drawn : public testing::CommandTest {
 protected:
  void save(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    write_file(folder_ / name, bytes_of(text));
  }

  void save_svg(const std::string& name, const std::string& shapes) const {
    save(name,
         "<svg xmlns='http://www.w3.org/2000/svg' xmlns:inkscape='http://www.inkscape.org/namespaces/inkscape' "
         "width='240' height='120'>" +
             shapes + "</svg>");
  }

  /// One frame of `input`, which may have options after it.
  [[nodiscard]] Image frame(const std::string& input, int number) const {
    EXPECT_EQ(shell(fmt::format("$render {0} --frames {1}-{1} -o frame.png", input, number)), "0");
    return picture("frame.png");
  }
};

std::string upright(int x) {
  return fmt::format("<path d='M{} 20 v80' stroke='#000' stroke-width='10'/>", x);
}

bool is_dark(const Image& picture, int x, int y = 60) {
  return picture(y, x)[0] < 100 && picture(y, x)[3] > 150;
}

TEST_F(Drawn, AFolderOfKeysIsInBetweenedAndAnyFrameRendersAlone) {
  save_svg("keys/2.svg", upright(40));
  save_svg("keys/10.svg", upright(160));
  ASSERT_EQ(shell("$render keys --brush watercolor -o all_##.png; ls all_* | wc -l"), "13\n0");
  EXPECT_TRUE(is_dark(picture("all_04.png"), 70));
  EXPECT_FALSE(is_dark(picture("all_04.png"), 40));
  EXPECT_EQ(shell("$render keys --brush watercolour --frames 4-4 --threads 1 -o one.png; cmp one.png all_04.png"), "0");
}

TEST_F(Drawn, LayersAreKeysUnlessTheyAreParts) {
  const auto layer = [](const std::string& label, const std::string& style, int x) {
    return fmt::format("<g inkscape:groupmode='layer' inkscape:label='{}' style='{}'>{}</g>", label, style, upright(x));
  };
  save_svg("keys.svg",
           layer("Background", "", 220) + layer("key 2", "opacity:0.2", 160) + layer("key 1", "display:none", 40));
  const Image between = frame("keys.svg", 4);
  EXPECT_TRUE(is_dark(between, 70) && is_dark(between, 220));
  save_svg("parts.svg", layer("head", "", 160) + layer("left arm", "", 40));
  const Image whole = frame("parts.svg", 1);
  EXPECT_TRUE(is_dark(whole, 40) && is_dark(whole, 160));
}

TEST_F(Drawn, SvgFillsKeepTheirHolesAndThePageItsColour) {
  save_svg("ring.svg",
           "<rect width='240' height='120' fill='#ffcc00'/><path fill-rule='evenodd' d='M20 10h100v100h-100z M50 "
           "40h40v40h-40z'/>");
  for (const std::string medium : {"paintbrush", "gouache"}) {
    const Image ring = frame("ring.svg --brush " + medium, 1);
    EXPECT_TRUE(is_dark(ring, 35));
    EXPECT_EQ(ring(60, 70), Pixel(255, 204, 0, 255));
  }
  EXPECT_EQ(frame("ring.svg --background none", 1)(60, 70)[3], 0);
}

TEST_F(Drawn, OddKeysGiveASoundPicture) {
  save_svg("keys/1.svg", "<path d='M30 30 l0 0' stroke='#000' stroke-width='12' stroke-linecap='round'/>");
  save_svg("keys/2.svg", "");
  save_svg("keys/3.svg", "<path d='M-1e5 60 H1e5' stroke='#000' stroke-width='8'/>");
  save_svg("keys/4.svg", "<circle cx='200' cy='60' r='30'/>");
  ASSERT_EQ(shell("$render keys -o f_##.png"), "0");
  EXPECT_TRUE(is_dark(picture("f_01.png"), 30, 30));
  EXPECT_EQ(cv::norm(picture("f_13.png"), Image(120, 240, Pixel::all(255))), 0);
  EXPECT_TRUE(is_dark(picture("f_25.png"), 10));
  EXPECT_NEAR(picture("f_31.png")(45, 200)[0], 128, 15);
}

TEST_F(Drawn, APerformanceBlendsPosesAndBendsTheLattice) {
  save("face.drawing.json", R"({"size": [240, 120], "brush": {"radius": 5}, "layers": [
    {"performance": {"file": "take.csv", "points": {}},
     "poses": [{"strokes": [{"line": [[40, 5], [40, 50]]}]},
                                          {"name": "Smile", "from": 1, "edits": [{"move": [100, 0]}]}]},
    {"performance": {"file": "take.csv", "points": {"chin": [40, 110], "nose": [40, 70]}},
     "strokes": [{"line": [[40, 70], [40, 110]]}]}]})");
  save(
      "take.csv",
      "time,smile,chin.x,chin.y,nose.x,nose.y\n0,0,500,900,500,500\n0.25,,1000,900,750,500\n0.5,1,1500,900,1000,500\n");
  const Image between = frame("face.drawing.json", 7);
  EXPECT_TRUE(is_dark(between, 90, 30));
  EXPECT_TRUE(is_dark(between, 90, 109) && is_dark(between, 65, 70));
  save("take.csv",
       "\xEF\xBB\xBF\"Time\"; Smile "
       ";chin_x;chin_y;nose_x;nose_y\r\n0;0;500;900;500;500\r\n\r\n0,5;1;1500;900;1000;500;\r\n");
  EXPECT_EQ(cv::norm(frame("face.drawing.json", 7), between), 0);
  save("take.csv", "smile,chin.x,chin.y,nose.x,nose.y\n0,1,2,3,4\nwide,1,2,3,4\n");
  EXPECT_THAT(shell("$render face.drawing.json -o x.png"),
              AllOf(HasSubstr(R"(take.csv: line 3 has "wide")"), EndsWith("1")));
}

TEST_F(Drawn, StandsInAShotBeforeAndBehindOtherThings) {
  save("bar.drawing.json", R"({"size": [100, 100], "brush": {"radius": 6}, "strokes": [{"line": [[20, 0], [20, 100]]}],
                               "keys": [{"frame": 1, "move": [0, 0]}, {"frame": 7, "move": [60, 0]}]})");
  save("red.drawing.json", R"({"size": [10, 10], "paper": "#f00"})");
  save("a.shot.json",
       R"({"size": [200, 200], "camera": {"lens": "orthographic", "height": 2, "at": [0, 0, 5]}, "drawings": [
    {"file": "bar.drawing.json", "height": 2, "at": [0, 0, 0], "start": 3, "loop": true},
    {"file": "red.drawing.json", "height": 1, "at": [0, 0, -1], "paper": true}]})");
  for (const int number : {6, 12}) {
    const Image shot = frame("a.shot.json", number);
    EXPECT_TRUE(is_dark(shot, 100, 100));
    EXPECT_EQ(shot(100, 70), Pixel(255, 0, 0, 255));
    EXPECT_EQ(shot(100, 40)[3], 0);
  }
}

TEST_F(Drawn, InspectSaysWhichStrokesFade) {
  save("a.drawing.json",
       R"({"poses": [{"strokes": [{"line": [[0, 0], [300, 0]]}, {"id": "tear", "points": [[900, 700]]}]},
                                       {"strokes": [{"line": [[300, 9], [0, 9]]}]}]})");
  EXPECT_THAT(shell("pegbar inspect a.drawing.json --json | tr -d ' \n'"),
              HasSubstr(R"("fading_in":[],"fading_out":["tear"])"));
}

TEST_F(Drawn, AMistakeIsNamedAndNothingIsWritten) {
  const std::map<std::string, std::string> mistakes{
      {R"({"version": 2})", "version 2 of the drawing format"},
      {R"({"strokes": [{"points": []}]})", "strokes[0].points must be a list of at least one point"},
      {R"({"strokes": [{"points": [[1e9, 0]]}]})", "within a million of 0"},
      {R"({"strokes": [{"curve": [[0, 0], [1, 1]]}]})", "two handles and an end"},
      {R"({"strokes": [{"points": [[0, 0]], "brush": "oils"}]})", "'oils', which is no brush or medium"},
      {R"({"strokes": [{"points": [[0, 0]], "water": 2}]})", "water must be from 0 to 1"},
      {R"({"brush": {"tips": "lost.png"}})", "lost.png"},
      {R"({"poses": [{"name": "a"}], "keys": [{"frame": 1, "pose": "b"}]})", "'b', which is not a pose"},
      {R"({"poses": [{"frame": 3}, {"frame": 3}]})", "frame 3 a second pose"},
      {R"({"poses": [{"edits": [{"select": "arm"}]}]})", "'arm', and no stroke"},
      {R"({"poses": [{"edits": [{"lattice": {"moves": [{"point": [3, 0], "by": [1, 1]}]}}]}]})",
       "a column from 0 to 2"}};
  for (const auto& [text, cause] : mistakes) {
    save("bad.drawing.json", text);
    EXPECT_THAT(shell("$render bad.drawing.json -o x.png"),
                AllOf(HasSubstr("bad.drawing.json: "), HasSubstr(cause), EndsWith("1")));
  }
  for (const std::string far : {"1e6", "1e9", "1e20"}) {
    save_svg("far.svg", "<path d='M50 50 H" + far + "' stroke='#000'/>");
    EXPECT_THAT(shell("$render far.svg -o x.png"), AllOf(HasSubstr("far.svg: a path reaches"), EndsWith("1")));
  }
  EXPECT_THAT(shell("mkdir none; $render none -o x.png"), AllOf(HasSubstr("holds no .svg"), EndsWith("1")));
  EXPECT_THAT(shell("$render none --brush oils -o x.png"), AllOf(HasSubstr("crayon"), EndsWith("2")));
  EXPECT_THAT(shell("$render bad.drawing.json --turntable -o x.png"), EndsWith("2"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "x.png"));
}

INSTANTIATE_TEST_SUITE_P(Examples, Drawn,
                         ::testing::Values("airbrush.drawing.json", "crayon.drawing.json", "gouache.drawing.json",
                                           "paintbrush.drawing.json", "scraperboard.drawing.json"));

TEST_P(Drawn, IsTheSameOnceSaved) {
  const std::string example = "'" + testing::source_path("examples/drawn/" + GetParam()).string() + "'";
  ASSERT_EQ(shell("pegbar convert " + example + " -o saved.drawing.json"), "0");
  EXPECT_EQ(cv::norm(frame(example, 33), frame("saved.drawing.json", 33), cv::NORM_INF), 0);
}

}  // namespace
}  // namespace pegbar::drawing_test
