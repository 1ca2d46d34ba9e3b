#include <gmock/gmock.h>

#include "doll_test.hpp"
#include "image/sampling.hpp"
#include "support/validator.hpp"

namespace pegbar {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

std::vector<std::string> names_in(const json& list) {
  std::set<std::string> names;
  for (const json& item : list) names.insert(item["name"]);
  return {names.begin(), names.end()};
}

Vec2 joint_in_front(const json& report, const std::string& name) {
  for (const json& joint : report["joints"]) {
    if (joint["name"] == name) return {joint["at"]["front"][0].get<float>(), joint["at"]["front"][1].get<float>()};
  }
  throw std::runtime_error("no joint is named " + name);
}

int pixels_like(const Image& picture, const Pixel& colour) {
  return static_cast<int>(std::count_if(picture.begin(), picture.end(), [&](const Pixel& pixel) {
    return pixel[3] == 255 && image::colour_gap(pixel, colour) < 20;
  }));
}

class WrittenHints : public testing::DollTest {
 protected:
  [[nodiscard]] json hints() const { return json::parse(read_file(folder_ / "my doll.hints.json")); }
};

TEST_F(WrittenHints, ChangeNothingUntilTheyAreEdited) {
  EXPECT_EQ(shell("build='pegbar build --triangles 3000 -o'; $build plain.glb 'my doll' &&"
                  "pegbar inspect 'my doll' --write-hints >/dev/null && $build hinted.glb 'my doll' &&"
                  "cmp plain.glb hinted.glb"),
            "0");
  EXPECT_EQ(hints()["parts"]["forearm.L"]["parent"], "upper_arm.L");
  EXPECT_EQ(hints()["views"]["left"], 90);
}

TEST_F(WrittenHints, KeepEarlierCorrectionsAndACopyOfTheirFile) {
  const std::string typed = R"({"height": 2, /* mine */ "parts": {"Forearm L": {"joint": {"front": [200, 180]}}}})";
  write_hints(typed);
  EXPECT_EQ(joint_in_front(report("'my doll' --write-hints"), "forearm.L"), Vec2(200, 180));
  const json first = hints();
  EXPECT_EQ(first["height"], 2);
  EXPECT_EQ(joint_in_front(report("'my doll' --write-hints"), "forearm.L"), Vec2(200, 180));
  EXPECT_EQ(hints(), first);
  EXPECT_EQ(shell("cat 'my doll.hints.json.bak'"), typed + "0");
}

TEST_F(WrittenHints, ACorrectionTheJointNamesAndClipsOutliveARedraw) {
  const json before = report("'my doll' --write-hints");
  const Vec3 elbow(0.255F, 0.5F, 0);
  json edited = hints();
  const Vec2 mark = testing::on_canvas(elbow, 0);
  edited["parts"]["forearm.L"]["joint"] = {{"front", {mark.x(), mark.y()}}};
  write_hints(edited.dump());
  ASSERT_EQ(shell("pegbar build 'my doll' --triangles 2000 -o old.glb && pegbar animate old.glb -o old.glb '" +
                  testing::source_path("examples/walk.bvh").string() + "'"),
            "0");

  // Half as large again, with a bigger head and the legs in another pose.
  testing::Doll doll = testing::biped(0.2F);
  doll[0].lumps[0].radii.y() *= 1.2F;
  const testing::Pen pen{.pixels_per_unit = 300};
  redraw(doll, pen);
  const json after = report("'my doll'");
  EXPECT_EQ(names_in(after["joints"]), names_in(before["joints"]));
  EXPECT_LT((joint_in_front(after, "forearm.L") - testing::on_canvas(elbow, 0, pen)).norm(), 4);
  ASSERT_EQ(shell("pegbar build 'my doll' --triangles 2000 -o new.glb && pegbar animate new.glb old.glb -o new.glb"),
            "0");
  EXPECT_EQ(report("new.glb")["clips"][0]["seconds"], report("old.glb")["clips"][0]["seconds"]);
}

TEST_F(WrittenHints, MarkedBendsBecomeJointsWhereTheyAreMarked) {
  testing::Doll doll = testing::biped();
  std::erase_if(doll, [](const testing::DollPart& part) { return part.name.contains("arm.L"); });
  doll.push_back({"arm.L", testing::limb({0.1F, 0.62F, 0}, {0.5F, 0.62F, 0}, 0.04F, 0.04F), doll[0].paint});
  redraw(doll);
  write_hints(R"({"parts": {"arm.L": {"bends": [{"front": [190, 156]}, {"front": [235, 156]}]}}})");
  const json seen = report("'my doll'");
  EXPECT_THAT(names_in(seen["joints"]), IsSupersetOf({"arm.L", "arm_2.L", "hand.L", "hand_tip.L"}));
  EXPECT_EQ(joint_in_front(seen, "arm_2.L"), Vec2(190, 156));
  EXPECT_EQ(joint_in_front(seen, "hand.L"), Vec2(235, 156));
}

using Diagram = testing::DollTest;

TEST_F(Diagram, HasAPanelForEachViewAndGrowsByWhatIsLeftOut) {
  ASSERT_EQ(shell("pegbar inspect 'my doll' -o both.png >/dev/null"), "0");
  write_hints(R"({"ignore": ["left"]})");
  ASSERT_EQ(shell("pegbar inspect 'my doll' -o one.png >/dev/null"), "0");
  EXPECT_EQ(picture("both.png").cols, 2 * picture("one.png").cols);
  EXPECT_GT(picture("one.png").rows, picture("both.png").rows);
  const Image one = picture("one.png");
  EXPECT_LT(pixels_like(one, Pixel::all(255)), 0.9 * one.total());
}

TEST_F(Diagram, NeverTakesThePlaceOfTheArt) {
  EXPECT_THAT(shell("cp 'my doll'/front/*torso.png a.png; pegbar inspect a.png -o a.png"),
              AllOf(HasSubstr("overwritten"), EndsWith("1")));
  EXPECT_THAT(shell("pegbar convert a.png -o ./a.png"), AllOf(HasSubstr("overwritten"), EndsWith("1")));
  EXPECT_EQ(shell("cmp 'my doll'/front/*torso.png a.png"), "0");
}

/// The doll has a small red mouth, with a wide blue one to swap it for, and likewise a longer forearm.
class Swaps : public testing::DollTest {
 protected:
  Swaps() {
    testing::Doll doll = testing::biped();
    const Vec3 mouth(0, 0.78F, 0.148F);
    doll.push_back(testing::mark_on(doll[0], "mouth", mouth, 0.02F, red_));
    doll.push_back(testing::mark_on(doll[0], "gasp", mouth, 0.04F, blue_));
    doll.push_back({"reach", testing::limb({0.23F, 0.52F, 0}, {0.5F, 0.52F, 0}, 0.035F, 0.035F), doll[0].paint});
    redraw(doll);
    write_hints(R"({"parts": {"mouth": {"swaps": ["gasp"]}, "forearm.L": {"swaps": ["reach"]}}})");
    EXPECT_EQ(shell("pegbar build 'my doll' --triangles 3000 -o doll.glb"), "0");
  }

  [[nodiscard]] Image front(const std::string& arguments) const {
    EXPECT_EQ(shell("$render --view front -o front.png " + arguments), "0");
    return picture("front.png");
  }

  Pixel red_{160, 0, 0, 255};
  Pixel blue_{0, 0, 160, 255};
};

TEST_F(Swaps, OneDrawingShowsAtATimeAsItWasDrawn) {
  const cv::Point wrist = [](const Vec2& pixel) {
    return cv::Point(cvRound(pixel.x()), cvRound(pixel.y()));
  }(testing::on_canvas({0.48F, 0.52F, 0}, 0));
  const Image usual = front("doll.glb");
  EXPECT_GT(pixels_like(usual, red_), 20);
  EXPECT_EQ(pixels_like(usual, blue_), 0);
  EXPECT_EQ(usual(wrist)[3], 0);
  const Image swapped = front("doll.glb --show mouth=gasp --show Forearm_L=reach");
  EXPECT_EQ(pixels_like(swapped, red_), 0);
  EXPECT_GT(pixels_like(swapped, blue_), 120);
  EXPECT_EQ(swapped(wrist)[3], 255);
  EXPECT_THAT(shell("$render doll.glb --show mouth=grin -o a.png"), AllOf(HasSubstr("'gasp'"), EndsWith("1")));
}

TEST_F(Swaps, KeysJoinAClipAndAreExported) {
  write_file(folder_ / "talk.clip.json", bytes_of(R"({"keys": [{"frame": 4, "show": {"mouth": "gasp"}},
                                                               {"frame": 6, "show": {"mouth": "mouth"}}]})"));
  ASSERT_EQ(shell("pegbar animate doll.glb talk.clip.json -o talk.glb"), "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "talk.glb"), "");
  for (const int frame : {3, 4, 5, 6}) {
    EXPECT_EQ(pixels_like(front(fmt::format("talk.glb --clip talk --frames {}", frame)), blue_) > 0,
              frame == 4 || frame == 5);
  }
  ASSERT_EQ(shell("pegbar animate doll.glb talk.clip.json --clip both -o both.glb '" +
                  testing::source_path("examples/walk.bvh").string() + "'"),
            "0");
  EXPECT_EQ(names_in(report("both.glb")["clips"]), std::vector<std::string>{"both"});
  EXPECT_GT(pixels_like(front("both.glb --clip both --frames 5"), blue_), 0);
}

}  // namespace
}  // namespace pegbar
