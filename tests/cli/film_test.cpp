#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/command_test.hpp"
#include "formats/gltf.hpp"
#include "support/balls.hpp"

namespace pegbar::film_command_tests {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class FilmCommand : public testing::CommandTest {
 protected:
  FilmCommand() {
    // A mouth that fills the frame: black when it is shut, and white when it is open.
    Character speaker;
    testing::add_part(speaker, testing::ball({0, 0.5F, 0}, 2), {0, 0, 0, 1}).name = "mouth";
    testing::add_part(speaker, testing::ball({0, 0.5F, 0}, 2), Vec4::Ones());
    speaker.parts[0].alternates.push_back({"open", speaker.parts[1].alternates[0].meshes});
    speaker.parts.pop_back();
    write_file(folder_ / "speaker.glb", formats::encode_glb(speaker));
    write_file(folder_ / "ball.glb", formats::encode_glb(testing::rolling_ball()));
  }

  void write(const std::string& name, const std::string& text) const { write_file(folder_ / name, bytes_of(text)); }

  /// A shot of nothing but one colour.
  void write_card(const std::string& name, const std::string& colour, int frames, const std::string& more = "") const {
    write(name + ".shot.json",
          fmt::format(R"({{"size": [16, 16], "frames": {}, "background": "{}"{}}})", frames, colour, more));
  }
};

TEST_F(FilmCommand, CutsAndDissolvesPlayInVideoWithThePicturesColours) {
  write_card("a", "#c83214", 9);
  write_card("b", "#1e64dc", 5);
  write(
      "f.sequence.json",
      R"({"shots": [{"file": "a.shot.json", "trim": [3, 7]}, {"file": "b.shot.json", "dissolve": 3}, "a.shot.json"]})");
  ASSERT_EQ(shell("$render f.sequence.json -o p##.png"), "0");
  EXPECT_EQ(picture("p02.png")(8, 8), Pixel(200, 50, 20, 255));
  EXPECT_EQ(picture("p04.png")(8, 8), Pixel(115, 75, 120, 255));
  EXPECT_EQ(picture("p07.png")(8, 8), Pixel(30, 100, 220, 255));
  EXPECT_EQ(picture("p16.png")(8, 8), Pixel(200, 50, 20, 255));
  ASSERT_THAT(shell(R"(mkdir "it's #1?" && $render f.sequence.json -o "it's #1?/f.mp4" && mv it*/f.mp4 . &&
                       ffmpeg -v error -i f.mp4 -pix_fmt rgba -sws_flags accurate_rnd+full_chroma_int v%02d.png)"),
              EndsWith("\n0"));
  EXPECT_EQ(
      shell("ffprobe -v error -show_entries stream=nb_frames,color_space,color_primaries,color_transfer -of csv f.mp4"),
      "stream,bt709,bt709,bt709,16\n0");
  for (int frame = 1; frame <= 16; ++frame) {
    EXPECT_LE(
        cv::norm(picture(fmt::format("v{:02}.png", frame)), picture(fmt::format("p{:02}.png", frame)), cv::NORM_INF), 2)
        << frame;
  }
}

TEST_F(FilmCommand, OnlyTheShotsThatChangedAreRenderedAgainAndTheFilmIsAsIfAllWere) {
  const auto paint = [&](const Pixel& colour) {
    write_file(folder_ / "wall.png", formats::encode_png(Image(4, 4, colour)));
  };
  paint({9, 9, 9, 255});
  write_card("a", "white", 3, R"(, "planes": {"image": "wall.png"})");
  write_card("b", "white", 3, R"(, "languages": ["en", "cy"], "camera": {"fov": {"en": 30, "cy": 40}})");
  write("f.sequence.json", R"({"shots": ["a.shot.json", "b.shot.json"]})");
  const std::string render = "$render f.sequence.json -o f.mp4";
  EXPECT_EQ(shell(render), "rendered 2 of 2 shots: a.shot.json, b.shot.json\n0");
  EXPECT_EQ(shell("echo '// A note' >>a.shot.json && " + render), "rendered 0 of 2 shots\n0");
  paint({200, 9, 9, 255});
  EXPECT_EQ(shell(render), "rendered 1 of 2 shots: a.shot.json\n0");
  EXPECT_EQ(shell(render + " --language cy"), "rendered 1 of 2 shots: b.shot.json\n0");
  EXPECT_EQ(
      shell("$render f.sequence.json --language cy -o g.mp4 >/dev/null && cmp f.mp4 g.mp4 && ls .f.mp4.shots | wc -l"),
      "2\n0");
}

TEST_P(FilmCommand, SoundAndPictureAreWithinAFrameAfterTenMinutes) {
  const double rate = std::stod(GetParam());
  const std::string fps = R"(, "fps": )" + GetParam();
  write_card("wait", "black", 101, fps);
  write_card("speak", "black", 24,
             fps + R"(, "characters": {"file": "speaker.glb", "lines": {"sound": "ah.wav", "start": 7}})");
  // The same reel serves each time, so only the joining is long.
  const int waits = 1 + static_cast<int>(600 * rate / 101);
  write("f.sequence.json", fmt::format(R"({{"shots": [{}, "speak.shot.json"]}})",
                                       fmt::join(std::vector<std::string>(waits, R"("wait.shot.json")"), ",")));
  ASSERT_THAT(
      shell(R"(ffmpeg -v error -f lavfi -i "sine=700:d=0.3,adelay=110" ah.wav && $render f.sequence.json -o f.mp4)"),
      EndsWith("\n0"));
  const std::string found =
      shell("ffmpeg -nostats -copyts -ss 595 -i f.mp4 -vf blackdetect -af silencedetect=d=1 -f null - 2>&1");
  const auto time_after = [&](const std::string& label) {
    return std::stod(found.substr(found.find(label) + label.size()));
  };
  const double spoken = (101 * waits + 6) / rate + 0.11;
  EXPECT_NEAR(time_after("silence_end:"), spoken, 0.01);
  EXPECT_NEAR(time_after("black_end:"), spoken, 1 / rate);
}

INSTANTIATE_TEST_SUITE_P(Rates, FilmCommand, ::testing::Values("24", "25", "29.97"));

TEST_F(FilmCommand, CuesThatWereWrittenOutCanBeEdited) {
  write_card("a", "grey", 24,
             R"(, "characters": {"file": "speaker.glb", "lines": {"sound": "ah.wav", "cues": "ah.tsv"}})");
  ASSERT_EQ(
      shell(R"(ffmpeg -v error -f lavfi -i "sine=700:d=0.3,adelay=200" ah.wav && pegbar convert ah.wav -o ah.tsv &&
                     printf '0.75 D\n0.9 X\n' >>ah.tsv && $render a.shot.json -o p##.png)"),
      "0");
  for (const auto& [frame, level] : {std::pair("03", 0), {"08", 255}, {"16", 0}, {"20", 255}, {"24", 0}})
    EXPECT_EQ(picture(fmt::format("p{}.png", frame))(8, 8)[0], level) << frame;
}

TEST_F(FilmCommand, ACharacterThatPassesThroughAPropIsWarnedOfWithTheFrames) {
  write_card(
      "a", "white", 13,
      R"(, "characters": {"file": "ball.glb"}, "props": {"file": "ball.glb", "name": "rock", "clip": null, "copies": [{"at": [3, 0.2, 0]}, {"at": [3, 9, 0]}]})");
  EXPECT_THAT(
      shell("$render a.shot.json -o p##.png"),
      ::testing::MatchesRegex(
          "pegbar: warning: a.shot.json: ball passes through the rock at .3, 0.2, 0. on frames [0-9]+-13[^\n]*\n0"));
}

TEST_F(FilmCommand, AFaultInTheLastShotIsNamedBeforeAnyFrameIsRendered) {
  write_card("a", "white", 2);
  write("f.sequence.json", R"({"shots": ["a.shot.json", "b.shot.json"]})");
  write("note.wav", "not a sound");
  const auto expect_refusal = [&](const std::string& more, const std::string& command, const std::string& message) {
    write_card("b", "white", 2, more);
    EXPECT_THAT(shell(command), AllOf(HasSubstr(message), EndsWith("\n1")));
    EXPECT_THAT(files(), ::testing::Not(::testing::Contains(HasSubstr("f.mp4"))));
  };
  const std::string render = "$render f.sequence.json -o f.mp4";
  expect_refusal(R"(, "characters": {"file": "ball.glb", "clip": "fly"})", render,
                 "no clip is named 'fly'; choose one of 'roll'");
  expect_refusal(R"(, "languages": ["en"])", render + " --language cy",
                 "b.shot.json: it has no language 'cy'; choose one of en");
  expect_refusal("", render + " --language cy", "has no language 'cy'");
  expect_refusal(R"(, "materials": {"x": {"parent": "y"}, "y": {"parent": "x"}})", render, "inherits from itself (");
  expect_refusal(R"(, "sound": "note.wav")", render, "note.wav: is not a sound");
  expect_refusal(R"(, "characters": {"file": "speaker.glb", "lines": "note.wav"})", render, "note.wav: is not a sound");
  expect_refusal(R"(, "fps": 25)", render, "b.shot.json has 25 frames a second, and the first shot 24");
  expect_refusal("", R"sh(program=$(command -v pegbar); PATH=/none; "$program" render f.sequence.json -o f.mp4)sh",
                 "ffmpeg cannot be run");
}

TEST_F(FilmCommand, TheExampleHasNoWarningInWelsh) {
  const std::string film = testing::source_path("examples/parcel/parcel.sequence.json");
  ASSERT_EQ(shell("$render '" + film + "' --language cy --size 96x54 --frames 200 -o a.png"), "0");
  EXPECT_GT(cv::mean(picture("a.png"))[1], 130);
}

}  // namespace
}  // namespace pegbar::film_command_tests
