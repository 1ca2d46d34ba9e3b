#include <fmt/core.h>

#include "cutout_test.hpp"
#include "formats/gltf.hpp"
#include "support/mannequin.hpp"
#include "support/validator.hpp"

namespace pegbar::cutout_use_tests {
namespace {

using nlohmann::json;
using CutoutUse = testing::CutoutTest;

/// A figure of bars that faces right. In `kick` its near thigh swings forward and its near arm shortens to half.
std::string kicker() {
  json rig =
      json::parse(R"({"bones": [{"name": "root"}], "skins": [{"name": "default"}], "animations": {"kick": {"bones": {
    "front-thigh": {"rotate": [{}, {"time": 1, "value": 70}]}, "front-arm": {"scale": [{}, {"time": 1, "x": 0.5}]}}}}})");
  const auto add = [&](const std::string& name, const std::string& parent, int x, int turn, int length, int width) {
    rig["bones"].push_back({{"name", name},
                            {"parent", parent},
                            {"x", x},
                            {"y", parent == "root" ? 100 : 0},
                            {"rotation", turn},
                            {"length", length}});
    rig["slots"].push_back({{"name", name}, {"bone", name}, {"attachment", "bar"}});
    rig["skins"][0]["attachments"][name]["bar"] = {{"x", length / 2}, {"width", length + 10}, {"height", width}};
  };
  const auto add_side = [&](const std::string& side) {
    add(side + "thigh", "torso", 0, -170, 50, 14);
    add(side + "shin", side + "thigh", 50, -20, 45, 12);
    add(side + "foot", side + "shin", 45, 100, 18, 8);
    add(side + "arm", "torso", 55, -175, 30, 10);
    add(side + "forearm", side + "arm", 30, 20, 30, 9);
  };
  add_side("rear-");
  add("torso", "root", 0, 90, 60, 34);
  add("head", "torso", 60, 0, 30, 30);
  add_side("front-");
  return rig.dump();
}

Vec3 place(const Character& character, const std::string& joint, float seconds) {
  return rig::world_transforms(
             character, rig::sample(character, character.clips.at(0), seconds))[testing::joint_named(character, joint)]
      .translation();
}

TEST_F(CutoutUse, ItBuildsASolidThatFacesForwardAndPlaysAsTheRigDoesFromTheSide) {
  load(kicker());
  ASSERT_EQ(shell("pegbar build rig.json --triangles 3000 -o solid.glb"), "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "solid.glb"), "");
  const Character solid = formats::read_gltf(folder_ / "solid.glb");
  for (const char* joint : {"front-shin", "front-foot", "front-forearm", "head"}) {
    const Vec3 flat = place(rig_.character, joint, 0.8F) - place(rig_.character, "torso", 0.8F);
    const Vec3 deep = place(solid, joint, 0.8F) - place(solid, "torso", 0.8F);
    EXPECT_LT((Vec2(deep.z(), deep.y()) - flat.head<2>()).norm(), 1e-3) << joint;
  }
  EXPECT_LT(place(solid, "front-shin", 0).x(), -0.02);
  EXPECT_GT(place(solid, "rear-shin", 0).x(), 0.02);
  const auto arm = [&](float seconds) {
    return (place(solid, "front-forearm", seconds) - place(solid, "front-arm", seconds)).norm();
  };
  EXPECT_NEAR(arm(1), arm(0), 0.05 * arm(0));
  EXPECT_NEAR(render::bounds(render::posed_meshes(solid, rig::rest_pose(solid))).min().y(), 0, 1e-3);
}

TEST_F(CutoutUse, ItMovesAnotherCharacterEvenWithoutItsPictures) {
  write("rig.json", kicker());
  write_file(folder_ / "man.glb", formats::encode_glb(testing::mannequin()));
  ASSERT_EQ(shell("rm -r images bar.png; pegbar animate man.glb rig.json --clip kick -o kicking.glb"), "0");
  const Character man = formats::read_gltf(folder_ / "kicking.glb");
  const auto thigh = [&](const std::string& side) {
    return (place(man, "shin" + side, 1) - place(man, "thigh" + side, 1)).normalized();
  };
  EXPECT_GT(thigh(".R").z(), 0.85);
  EXPECT_LT(thigh(".L").y(), -0.9);
}

TEST_F(CutoutUse, EveryRigOfTheCorpusIsWhereItsOwnRuntimePutsIt) {
  PEGBAR_NEEDS_CORPUS();
  const std::filesystem::path corpus = testing::corpus_path("art/cutout");
  int rigs = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(corpus / "expected")) {
    if (file.extension() != ".json") continue;
    const json expected = json::parse(read_file(file));
    write_file(folder_ / "rig.glb",
               formats::encode_glb(ops::import_cutout(corpus / expected["rig"].get<std::string>()).character));
    const Character character = formats::read_gltf_untextured(folder_ / "rig.glb");
    const double units = character.views[0].pixels_per_metre;
    double worst = 0;
    for (const auto& [name, clip] : expected["clips"].items()) {
      const auto found = std::ranges::find(character.clips, name, &Clip::name);
      ASSERT_EQ(found == character.clips.end(), name.empty());
      for (const json& sample : clip["samples"]) {
        const std::vector<Affine> world = rig::world_transforms(
            character, name.empty() ? rig::rest_pose(character) : rig::sample(character, *found, sample["time"]));
        for (int k = 0; k < count(expected["bones"]); ++k) {
          if (std::ranges::contains(expected.value("inactive", json::array()), expected["bones"][k])) continue;
          const Point2 wanted(sample["positions"][k][0].get<double>(), sample["positions"][k][1].get<double>());
          worst = std::max(
              worst,
              (units * on_plane(world[testing::joint_named(character, expected["bones"][k])].translation()) - wanted)
                  .norm());
        }
      }
    }
    fmt::print("{}: {:.3f}% of its height\n", file.stem().string(), 100 * worst / expected["height"].get<double>());
    EXPECT_LT(worst, 0.005 * expected["height"].get<double>()) << file;
    ++rigs;
  }
  EXPECT_GT(rigs, 0);
}

}  // namespace
}  // namespace pegbar::cutout_use_tests
