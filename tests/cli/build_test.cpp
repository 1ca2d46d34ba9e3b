#include <gmock/gmock.h>

#include "doll_test.hpp"
#include "formats/art.hpp"
#include "image/sampling.hpp"
#include "support/validator.hpp"

namespace pegbar {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

class BuildCommand : public testing::DollTest {
 protected:
  /// Builds the art, and compares pictures of the result with two of the drawings.
  void expect_likeness(const std::filesystem::path& art) const {
    std::filesystem::copy_file(art, folder_ / "art.ora");
    ASSERT_EQ(shell("pegbar build art.ora -o art.glb"), "0");
    EXPECT_EQ(testing::validator_complaints(folder_ / "art.glb"), "");
    for (const Layer& view : formats::read_art({art}).layers) {
      if (view.name != "front" && view.name != "left") continue;
      Cel flat{Image(view.canvas, Pixel::all(0)), {}};
      for (const Layer& layer : view.children) {
        if (layer.visible) flat = image::composite(flat, layer.cel);
      }
      ASSERT_EQ(shell("$render art.glb -o view.png --view " + view.name), "0");
      const Image built = picture("view.png");
      const Mask drawn = image::alpha_of(flat.pixels) > 127;
      const Mask shown = image::alpha_of(built) > 127;
      EXPECT_GT(cv::countNonZero(drawn & shown), 0.97 * cv::countNonZero(drawn | shown)) << view.name;
      Mask alike;
      cv::inRange(cv::abs(built - flat.pixels) + cv::abs(flat.pixels - built), cv::Scalar::all(0), cv::Scalar::all(24),
                  alike);
      EXPECT_GT(cv::countNonZero(alike & drawn), 0.8 * cv::countNonZero(drawn)) << view.name;
    }
  }
};

TEST_P(BuildCommand, AnExampleIsValidAndLooksLikeItsDrawings) {
  expect_likeness(testing::source_path("examples/" + GetParam() + ".ora"));
}

INSTANTIATE_TEST_SUITE_P(Examples, BuildCommand, ::testing::Values("sorrel", "quince"));

TEST_F(BuildCommand, ArtThatWeDidNotMakeIsValidAndLooksLikeItsDrawings) {
  PEGBAR_NEEDS_CORPUS();
  expect_likeness(testing::corpus_path("truth/knight/two_views.ora"));
}

TEST_F(BuildCommand, ARealArtistsPosedLimbsAreFoundAndSettled) {
  PEGBAR_NEEDS_CORPUS();
  std::filesystem::create_directory_symlink(testing::corpus_path("art/turnarounds/morevna-saha"), folder_ / "saha");
  const nlohmann::json seen = report("saha");
  EXPECT_EQ(seen["views"][1]["yaw"], 90);
  EXPECT_EQ(seen["parts"].size(), 14);
  for (const nlohmann::json& part : seen["parts"]) {
    EXPECT_EQ(part["reposed"], part["name"] != "(stk)-body" && part["name"] != "(stk)-head") << part;
  }
}

TEST_F(BuildCommand, TheSameBytesComeAtAnyThreadCount) {
  EXPECT_EQ(
      shell("for n in 1 3; do pegbar build 'my doll' --triangles 4000 --threads $n -o $n.glb; done; cmp 1.glb 3.glb"),
      "0");
}

TEST_F(BuildCommand, HintsBesideTheArtAreUsedAndInspectShowsThem) {
  write_hints(R"({"ignore": ["eye.L"], "parts": {"forearm.L": {"joint": {"front": [200, 180]}}}})");
  const nlohmann::json seen = report("'my doll/'");
  EXPECT_THAT(seen["hints"], EndsWith("my doll.hints.json"));
  EXPECT_EQ(seen["mirrored"][0]["yaw"], 270);
  EXPECT_EQ(seen["ignored"][0]["name"], "front/eye.L");
  for (const nlohmann::json& joint : seen["joints"]) {
    if (joint["name"] != "forearm.L") continue;
    EXPECT_EQ(joint["at"]["front"], nlohmann::json({200, 180}));
  }
  EXPECT_THAT(shell("pegbar inspect 'my doll'"), AllOf(HasSubstr("parts (11)"), HasSubstr("decal")));
}

TEST_F(BuildCommand, AFailureIsOneMessageAndLeavesTheEarlierFile) {
  ASSERT_EQ(shell("echo earlier >out.glb; : >empty.ora; head -c 5000 '" +
                  testing::source_path("examples/quince.ora").string() + "' >cut.ora"),
            "0");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"pegbar build empty.ora", "empty.ora: the file is empty"},
      {"pegbar build cut.ora", "cut.ora: the file is cut off"},
      {"pegbar build gone.ora", "gone.ora: cannot be read"},
      {"pegbar build 'my doll' --triangles 50", "raise --triangles"},
      {"ulimit -f 8; pegbar build 'my doll' --triangles 2000", "free some space"}};
  for (const auto& [command, cause] : cases) {
    const std::string printed = shell(command + " -o out.glb");
    EXPECT_THAT(printed, AllOf(StartsWith("pegbar: "), HasSubstr(cause), EndsWith("\n1")));
    EXPECT_EQ(std::count(printed.begin(), printed.end(), '\n'), 1);
  }
  EXPECT_EQ(shell("cat out.glb"), "earlier\n0");
  EXPECT_THAT(files(), UnorderedElementsAre("my doll", "out.glb", "empty.ora", "cut.ora"));
}

TEST_F(BuildCommand, AWrongCallExitsWithTwo) {
  for (const std::string flags :
       {"", "-o a.obj", "-o a.glb --method carve", "-o a.glb --triangles 0", "-o a.glb --height -1"}) {
    EXPECT_THAT(shell("pegbar build 'my doll' " + flags), EndsWith("--help'\n2")) << flags;
  }
}

}  // namespace
}  // namespace pegbar
