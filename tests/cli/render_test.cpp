#include <gmock/gmock.h>

#include "command_test.hpp"
#include "core/subprocess.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "support/balls.hpp"
#include "support/paths.hpp"

namespace pegbar {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

/// The folder holds ball.glb.
/// The parameter, for the tests that have one, is an extension.
class RenderCommand : public testing::CommandTest {
 protected:
  RenderCommand() {
    Character character = testing::rolling_ball();
    character.views.push_back({"front", 0, 50, 40, 10, {25, 30}});
    write_file(folder_ / "ball.glb", formats::encode_glb(character));
  }
};

TEST_F(RenderCommand, ASheetHoldsTheEightAnglesOfTheTurntable) {
  ASSERT_EQ(shell("$render ball.glb --turntable --size 40x30 -o sheet.png &&"
                  "$render ball.glb --turntable --size 40x30 --frames 61-62 -o turn_####.png"),
            "0");
  EXPECT_THAT(files(), UnorderedElementsAre("ball.glb", "sheet.png", "turn_0061.png", "turn_0062.png"));
  ASSERT_EQ(picture("sheet.png").size(), cv::Size(160, 60));
  EXPECT_EQ(cv::norm(picture("sheet.png")(cv::Rect(40, 30, 40, 30)), picture("turn_0061.png")), 0);
}

TEST_F(RenderCommand, AViewHasTheArtsCanvasAndNoBackground) {
  ASSERT_EQ(shell("$render ball.glb --view front -o front.png"), "0");
  const Image front = picture("front.png");
  ASSERT_EQ(front.size(), cv::Size(50, 40));
  EXPECT_EQ(front(20, 25), Pixel(255, 0, 0, 255));
  EXPECT_NEAR(cv::sum(front)[3] / 255, kPi * 100, 3);
}

TEST_F(RenderCommand, AWrongCallExitsWithTwo) {
  for (const std::string flags : {"-o a.jpg", "-o a.png --size 0x9", "-o a.png --size 99999x9", "-o a.gif --frames 5-2",
                                  "-o a.png --frames 1-2", "-o a.png --yaw nan", "-o a.png --background mauvish",
                                  "-o a.png --view front --turntable", "-o a.png --threads 0", ""}) {
    EXPECT_THAT(shell("$render ball.glb " + flags), AllOf(StartsWith("pegbar: "), EndsWith("--help'\n2"))) << flags;
  }
}

TEST_F(RenderCommand, UnusableInputExitsWithOneAndSaysWhatToDo) {
  EXPECT_EQ(shell("$render ball.glb --clip walk -o a.gif"),
            "pegbar: ball.glb: no clip is named 'walk'; choose one of 'roll'\n1");
  EXPECT_THAT(shell("$render gone.glb -o a.png"), AllOf(HasSubstr("gone.glb"), EndsWith("\n1")));
  EXPECT_THAT(shell("PATH=$2; $render ball.glb -o a.mp4"), AllOf(HasSubstr("a.mp4: ffmpeg"), EndsWith("\n1")));
  EXPECT_THAT(files(), UnorderedElementsAre("ball.glb"));
}

TEST_F(RenderCommand, AnInterruptLeavesNothingBehind) {
  EXPECT_THAT(shell("$render ball.glb --size 64x64 --frames 1-100000 -o a.mp4 &"
                    "until [ -s .pegbar-* ] || ! kill -0 $!; do sleep 0.05; done; kill $!; wait $!"),
              EndsWith("143"));
  EXPECT_THAT(files(), UnorderedElementsAre("ball.glb"));
}

TEST_F(RenderCommand, EveryModelOfTheCorpusIsDrawn) {
  PEGBAR_NEEDS_CORPUS();
  for (const auto& entry : std::filesystem::directory_iterator(testing::corpus_path("gltf"))) {
    ASSERT_EQ(shell("$render '" + entry.path().string() + "' --frames 9 --size 64x64 --background none -o a.png"), "0");
    EXPECT_GT(cv::mean(picture("a.png"))[3], 10) << entry.path();
  }
}

class RenderFormat : public RenderCommand {};

TEST_P(RenderFormat, AFullDiskKeepsTheEarlierFile) {
  const std::string name = "a" + GetParam();
  write_file(folder_ / name, bytes_of("earlier"));
  EXPECT_THAT(shell("ulimit -f 1; $render ball.glb --size 64x64 -o " + name),
              AllOf(HasSubstr(name), HasSubstr("free some space"), EndsWith("\n1")));
  EXPECT_EQ(read_file(folder_ / name).size(), 7);
  EXPECT_THAT(files(), UnorderedElementsAre("ball.glb", name));
}

INSTANTIATE_TEST_SUITE_P(, RenderFormat, ::testing::Values(".png", ".gif", ".mp4", ".webm", ".mov"));

class RenderVideo : public RenderCommand {};

TEST_P(RenderVideo, HasEveryFrameInTheRightColoursWhateverItsNameSizeAndThreads) {
  const std::string name = "-a:b%d" + GetParam();
  const std::string render = "$render ball.glb --size 97x65 --background none ";
  const std::string decoder = GetParam() == ".webm" ? "-c:v libvpx-vp9" : "";
  ASSERT_EQ(shell(render + "--output=" + name + " && " + render + "--threads 1 -o alone" + GetParam() +
                  " && cmp -- alone.* " + name + " && ffmpeg -v error " + decoder +
                  " -i alone.* -fps_mode passthrough -pix_fmt rgba %d.png"),
            "0");
  EXPECT_EQ(files().size(), 3 + 13);
  const bool is_mp4 = GetParam() == ".mp4";
  const Image middle = picture("7.png");
  EXPECT_EQ(middle.size(), is_mp4 ? cv::Size(98, 66) : cv::Size(97, 65));
  EXPECT_LT(cv::norm(cv::Vec4i(middle(30, 48)) - cv::Vec4i(255, 0, 0, 255), cv::NORM_INF), 6);
  EXPECT_NEAR(middle(2, 2)[3], is_mp4 ? 255 : 0, 2);
}

INSTANTIATE_TEST_SUITE_P(, RenderVideo, ::testing::Values(".gif", ".mp4", ".webm", ".mov"));

}  // namespace
}  // namespace pegbar
