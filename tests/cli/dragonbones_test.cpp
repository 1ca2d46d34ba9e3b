#include <opencv2/imgproc.hpp>

#include "cutout_test.hpp"
#include "support/errors.hpp"

namespace pegbar::dragonbones_tests {
namespace {

using DragonBones = testing::CutoutTest;
using ::testing::HasSubstr;

/// An armature at 24 frames a second, whose bone `a` carries a slot with these displays.
std::string armature(const std::string& displays, const std::string& animation, const std::string& others = "") {
  return R"({"version": "5.5", "frameRate": 24, "armature": [{"name": "main",
    "bone": [{"name": "a", "parent": "root", "transform": {"y": 10}}, {"name": "root"}], "slot": [{"name": "s", "parent": "a"}],
    "skin": [{"slot": [{"name": "s", "display": [)" +
         displays + R"(]}]}], "animation": [{"name": "go", "duration": 24)" + animation + "}]}" + others + "]}";
}

TEST_F(DragonBones, FramesTweenHoldAndWindAsTheySay) {
  load(armature(R"({"name": "bar"})", R"(, "bone": [{"name": "a",
    "translateFrame": [{"duration": 12}, {"duration": 12, "x": 8, "tweenEasing": -1}, {"duration": 0, "x": 16}],
    "rotateFrame": [{"duration": 24, "tweenEasing": 0, "clockwise": 1}, {"duration": 0, "rotate": -120}]}])"));
  expect_at("a", 0.375F, {10, 0}, {0, -20});
  expect_at("a", 0.75F, {10, 0}, {0, -10});
  EXPECT_EQ(seen(-10, -5), red_);
}

TEST_F(DragonBones, AnAtlasMayBeTurnedTrimmedAndScaled) {
  Image page;
  cv::rotate(bar(), page, cv::ROTATE_90_CLOCKWISE);
  write_file(folder_ / "rig_tex.png", formats::encode_png(page));
  write("rig_tex.json",
        R"({"imagePath": "rig_tex.png", "scale": 0.5, "SubTexture": [{"name": "packed", "width": 20, "height": 40,
    "rotated": true, "frameX": -10, "frameWidth": 50, "frameHeight": 20}]})");
  load(armature(R"({"name": "packed"})", ""));
  EXPECT_EQ(seen(-27, 7), red_);
  EXPECT_EQ(seen(47, -27), blue_);
  EXPECT_EQ(seen(-33, 7), clear_);
}

TEST_F(DragonBones, AWeightedMeshIsBoundAndDeformed) {
  load(armature(
      R"({"type": "mesh", "name": "bar", "uvs": [0,0, 1,0, 1,1], "triangles": [0,1,2], "vertices": [0,0, 40,0, 40,20],
    "weights": [1,1,1, 1,0,1, 2,0,0.5,1,0.5], "slotPose": [1,0,0,1,5,0], "bonePose": [0, 1,0,0,1,0,10, 1, 1,0,0,1,0,0]})",
      R"(, "bone": [{"name": "a", "translateFrame": [{"x": 20}]}], "ffd": [{"name": "bar", "slot": "s", "frame": [{"offset": 1, "vertices": [4]}]}])"));
  expect_vertices(0, {{5, -4}, {65, 0}, {55, -20}});
}

TEST_F(DragonBones, ASharedMeshTakesItsKeysAndSlotsChangePlacesUnderSeveralRoots) {
  load(R"({"version": "5.5", "armature": [{"name": "main", "bone": [{"name": "a"}, {"name": "b"}],
    "slot": [{"name": "s", "parent": "a"}, {"name": "t", "parent": "b", "color": {"rM": 0}}], "skin": [{"slot": [
      {"name": "s", "display": [{"type": "mesh", "name": "bar", "uvs": [0,0, 1,0, 0,1], "triangles": [0,1,2],
        "vertices": [0,0, 40,0, 0,20]}]},
      {"name": "t", "display": [{"type": "mesh", "name": "copy", "path": "bar", "share": "bar"}]}]}],
    "animation": [{"name": "go", "duration": 4, "zOrder": {"frame": [{"duration": 2}, {"zOrder": [0, 1]}]},
      "ffd": [{"name": "bar", "slot": "s", "frame": [{"vertices": [-50,0, -50,0, -50,0]}]}]}]}]})");
  EXPECT_EQ(seen(5, -4, 2), clear_);
  EXPECT_EQ(seen(-45, -4, 2), Pixel(0, 0, 0, 255));
  EXPECT_EQ(seen(-45, -4, 3), red_);
  EXPECT_EQ(std::ranges::count(rig_.character.joints, kNone, &Joint::parent), 1);
}

TEST_F(DragonBones, ANestedArmaturePlaysFromWhenItIsShownAndMayNotHoldItself) {
  const auto nested = [](const std::string& display) {
    return armature(R"({"name": "bar"}, {"type": "armature", "name": "inner", "transform": {"y": 40}})",
                    R"(, "slot": [{"name": "s", "displayFrame": [{"duration": 6}, {"value": 1}]}])",
                    R"(, {"name": "inner", "defaultActions": [{"gotoAndPlay": "slide"}], "bone": [{"name": "b"}],
      "slot": [{"name": "t", "parent": "b"}], "skin": [{"slot": [{"name": "t", "display": [)" +
                        display + R"(]}]}],
      "animation": [{"name": "slide", "duration": 8, "playTimes": 0, "bone": [{"name": "b", "translateFrame":
      [{"duration": 8, "tweenEasing": 0}, {"duration": 0, "x": 80}]}]}]})");
  };
  load(nested(R"({"name": "bar"})"));
  EXPECT_EQ(seen(-10, -45, 6), clear_);
  EXPECT_EQ(seen(-10, -45, 7), red_);
  expect_at("s/2/b", 17.0F / 24, {0, 0}, {30, -50});
  EXPECT_THAT(testing::complaint_of([&] { load(nested(R"({"type": "armature", "name": "inner"})")); }),
              HasSubstr("'inner' is in a cycle"));
}

}  // namespace
}  // namespace pegbar::dragonbones_tests
