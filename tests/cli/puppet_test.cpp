#include <gmock/gmock.h>

#include "doll_test.hpp"
#include "formats/gltf.hpp"
#include "support/validator.hpp"

namespace pegbar::puppet_command_tests {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class PuppetCommand : public testing::DollTest {
 protected:
  void write(const std::string& name, const std::string& text) const { write_file(folder_ / name, bytes_of(text)); }

  [[nodiscard]] json pin(const std::string& file, const std::string& name) const {
    const json pins = report(file)["pins"];
    const auto found = std::ranges::find_if(pins, [&](const json& one) { return one["name"] == name; });
    return found == pins.end() ? json() : *found;
  }

  /// Two bars that overlap from x = 90 to 110, in a folder of their own.
  void draw_bars() const {
    std::filesystem::create_directory(folder_ / "bars");
    draw("bars/1_body.png", {10, 40, 100, 40}, {200, 0, 0, 255});
    draw("bars/2_tail.png", {90, 50, 100, 20}, {0, 0, 200, 255});
  }

  void draw(const std::string& name, const cv::Rect& box, const Pixel& colour) const {
    Image layer(120, 200, Pixel::all(0));
    layer(box) = colour;
    write_file(folder_ / name, formats::encode_png(layer));
  }
};

TEST_F(PuppetCommand, APuppetLooksAsItsViewWasDrawnAndIsPinnedAtItsJoints) {
  ASSERT_EQ(shell("pegbar build 'my doll' --method puppet --view left -o a.glb && $render a.glb --view left -o a.png "
                  "&& pegbar convert 'my doll/left' -o b.png"),
            "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "a.glb"), "");
  EXPECT_GT(cv::PSNR(picture("a.png"), picture("b.png")), 45);
  EXPECT_EQ(report("a.glb")["yaw"], 90);
  EXPECT_EQ(pin("a.glb", "shin.L")["parts"], json::array({"thigh.L", "shin.L"}));
  EXPECT_TRUE(pin("a.glb", "eye.L").is_null());
}

TEST_F(PuppetCommand, APlanComesBeforeAMarkerAndThatBeforeTheOverlap) {
  draw_bars();
  ASSERT_EQ(shell("pegbar build bars --method puppet -o a.puppet.json"), "0");
  EXPECT_NEAR(pin("a.puppet.json", "tail")["at"][0].get<double>(), 100, 2);
  draw("bars/3_pin rump.png", {103, 53, 4, 4}, {255, 0, 255, 255});
  ASSERT_EQ(shell("pegbar build bars --method puppet -o a.glb"), "0");
  EXPECT_EQ(pin("a.glb", "rump")["at"], json({105, 55}));
  EXPECT_EQ(report("a.glb")["parts"].size(), 2);
  write("b.puppet.json",
        R"({"art": "bars", "pins": [{"parts": ["tail", "body"], "at": [95, 65], "limits": [-10, 40]}]})");
  EXPECT_EQ(pin("b.puppet.json", "tail")["at"], json({95, 65}));
  EXPECT_EQ(pin("b.puppet.json", "tail")["limits"], json({-40, 10}));
  write("b.puppet.json", R"({"art": "bars", "pins": [{"parts": ["tail", "body"]}, {"parts": ["body", "tail"]}]})");
  EXPECT_THAT(
      shell("pegbar build b.puppet.json -o a.glb"),
      AllOf(HasSubstr("b.puppet.json: the pin between 'body' and 'tail' makes a cycle"), EndsWith("remove one\n1")));
}

TEST_F(PuppetCommand, ASketchPosesItInItsPlane) {
  const std::string sketch = testing::source_path("examples/sketches/wave.svg");
  ASSERT_EQ(shell("pegbar build 'my doll' --method puppet -o a.glb && pegbar pose a.glb '" + sketch +
                  "' -o b.glb >/dev/null"),
            "0");
  float farthest = 0;
  for (const Joint& joint : formats::read_gltf(folder_ / "b.glb").joints) {
    EXPECT_LT(joint.rest.rotation.vec().head<2>().norm(), 1e-5) << joint.name;
    farthest = std::max(farthest, joint.rest.rotation.angularDistance(Quat::Identity()));
  }
  EXPECT_GT(farthest, 1);
}

TEST_F(PuppetCommand, ALimbIsCutAtItsBends) {
  draw_bars();
  write("bars.hints.json", R"({"parts": {"tail": {"joint": {"left": [100, 60]}, "bends": [{"left": [150, 60]}]}}})");
  write("bend.clip.json", R"({"keys": [{"frame": 1, "angles": {"tail_2": 90}}]})");
  ASSERT_EQ(shell("pegbar build bars --method puppet -o a.glb && pegbar animate a.glb bend.clip.json -o a.glb && "
                  "$render a.glb --view left --clip bend -o a.png"),
            "0");
  EXPECT_EQ(picture("a.png")(25, 150), Pixel(0, 0, 200, 255));
  EXPECT_EQ(picture("a.png")(65, 155)[3], 255);
  EXPECT_EQ(picture("a.png")(60, 180)[3], 0);
}

TEST_F(PuppetCommand, LoosePartsTakeKeysOfPoseOrderAndDrawing) {
  write_file(folder_ / "red.png", formats::encode_png(Image(40, 100, Pixel(200, 0, 0, 255))));
  write_file(folder_ / "blue.png", formats::encode_png(Image(100, 20, Pixel(0, 0, 200, 255))));
  write_file(folder_ / "green.png", formats::encode_png(Image(100, 20, Pixel(0, 200, 0, 255))));
  write("a.puppet.json", R"({"parts": [{"name": "body", "image": "red.png", "at": [60, 160]},
    {"name": "arm", "image": "blue.png", "at": [140, 160], "turn": 90, "swaps": {"ill": "green.png"}}]})");
  write("wave.clip.json", R"({"keys": [{"frame": 3, "under": {"arm": "body"}}, {"frame": 4, "show": {"arm": "ill"}},
    {"frame": 5, "drag": {"part": "arm", "from": [180, 160], "to": [100, 0]}}, {"frame": 6, "show": {"arm": null}}]})");
  ASSERT_EQ(shell("pegbar animate a.puppet.json wave.clip.json -o a.glb && $render a.glb --view front -o 'f#.png'"),
            "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "a.glb"), "");
  EXPECT_EQ(picture("f2.png")(160, 100), Pixel(0, 0, 200, 255));
  EXPECT_EQ(picture("f3.png")(160, 100), Pixel(200, 0, 0, 255));
  EXPECT_EQ(picture("f3.png")(110, 150), Pixel(0, 0, 200, 255));
  EXPECT_EQ(picture("f5.png")(80, 100), Pixel(0, 200, 0, 255));
  EXPECT_EQ(picture("f6.png")(80, 100)[3], 0);
}

TEST_F(PuppetCommand, AShotHoldsFlatAndSolidCharactersAndKeepsAlphaAndSound) {
  write("a.shot.json", R"({"size": [160, 90], "frames": 12, "fps": 29.97, "sound": "hum.wav", "characters": [
    {"file": "flat.glb", "at": [-0.7, 0, 0], "tint": "#ff0000"}, {"file": "solid.glb", "at": [0.7, 0, 0], "flip": true}]})");
  ASSERT_EQ(shell("pegbar build 'my doll' --method puppet -o flat.glb && pegbar build 'my doll' --triangles 1500 -o "
                  "solid.glb && "
                  "ffmpeg -v error -f lavfi -i sine=d=0.1 hum.wav && $render a.shot.json -o a.png && $render "
                  "a.shot.json -o a.mov"),
            "0");
  const Image frame = picture("a.png");
  EXPECT_EQ(frame(45, 80)[3], 0);
  EXPECT_EQ(frame(45, 41)[3], 255);
  EXPECT_EQ(frame(45, 41)[1], 0);
  EXPECT_EQ(frame(45, 119)[3], 255);
  EXPECT_THAT(shell("ffprobe -v error -show_entries stream=codec_type,pix_fmt,r_frame_rate,duration -of csv a.mov"),
              AllOf(HasSubstr("video,yuva444p"), HasSubstr("30000/1001,0.4004"), HasSubstr("audio,0/0,0.400")));
  write("hum.wav", "#EXTM3U\n#EXTINF:1,\nother.wav\n");
  EXPECT_THAT(shell("$render a.shot.json -o a.mp4"), AllOf(HasSubstr("hum.wav: is not a sound"), EndsWith("1")));
}

TEST_F(PuppetCommand, AShotThatCannotBeUsedSaysWhyAndWritesNothing) {
  for (const auto& [text, message] :
       {std::pair(R"({"planes": [{"image": "sky.png"}]})",
                  "a.shot.json: planes[0].image names 'sky.png', and there is no such file; put it at"),
        {R"({"screen": {"lamp": [0, 0, 1]}})", "screen must be lit from behind"},
        {R"({"screen": {}, "camera": {"zoom": 2}})", "camera.zoom is not a known key"},
        {R"({"version": 2})", "version 2 of the shot format"}}) {
    write("a.shot.json", text);
    EXPECT_THAT(shell("$render a.shot.json -o a.mp4"), AllOf(HasSubstr(message), EndsWith("1")));
  }
  EXPECT_THAT(shell("$render a.shot.json --yaw 30 -o a.mp4"),
              AllOf(HasSubstr("--yaw is for one character"), EndsWith("2")));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "a.mp4"));
}

TEST_F(PuppetCommand, TheShadowPlayRendersWithoutAWarningAndAlikeOnAnyThreads) {
  const std::string render = "$render '" + testing::source_path("examples/lantern/lantern.shot.json").string() +
                             "' --size 320x180 --frames 94 ";
  ASSERT_EQ(shell(render + "--threads 1 -o a.png && " + render + "--threads 3 -o b.png && cmp a.png b.png"), "0");
  EXPECT_GT(cv::mean(picture("a.png"))[0], 120);
}

}  // namespace
}  // namespace pegbar::puppet_command_tests
