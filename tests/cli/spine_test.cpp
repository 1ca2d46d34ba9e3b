#include <opencv2/imgproc.hpp>

#include "cutout_test.hpp"
#include "formats/gltf.hpp"
#include "support/errors.hpp"
#include "support/validator.hpp"

namespace pegbar::spine_tests {
namespace {

using Spine = testing::CutoutTest;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string skeleton(const std::string& bones, const std::string& rest = "", const std::string& version = "4.2.1") {
  return R"({"skeleton": {"spine": ")" + version + R"("}, "bones": [{"name": "root"})" + bones + "]" + rest + "}";
}

/// A slot on the root that shows `bar`, with this attachment under that name.
std::string showing(const std::string& attachment, const std::string& more_skins = "") {
  return R"(, "slots": [{"name": "s", "bone": "root", "attachment": "bar"}],
    "skins": [{"name": "default", "attachments": {"s": {"bar": )" +
         attachment + "}}}" + more_skins + "]";
}

std::string limb(const std::string& constraint, const std::string& upper = "") {
  return skeleton(R"(, {"name": "a", "parent": "root", "length": 30)" + upper + R"(},
    {"name": "b", "parent": "a", "x": 30, "length": 40}, {"name": "goal", "parent": "root", "y": 50})",
                  R"(, "ik": [{"name": "k", "target": "goal", )" + constraint + "}]");
}

TEST_F(Spine, BonesInheritAsTheirModesSay) {
  for (const auto& [mode, tip] : {std::pair<std::string, Point2>("normal", {0, 40}),
                                  {"onlyTranslation", {10, 20}},
                                  {"noScale", {0, 30}},
                                  {"noRotationOrReflection", {30, 20}}}) {
    load(skeleton(R"(, {"name": "a", "parent": "root", "rotation": 90, "scaleX": 2, "scaleY": -3},
      {"name": "b", "parent": "a", "x": 10, "inherit": ")" +
                  mode + R"("})"));
    expect_at("b", 0, {10, 0}, tip);
  }
}

TEST_F(Spine, IkBendsEitherWayMixesAndStretches) {
  load(limb(R"("bones": ["a", "b"])"));
  expect_at("b", 0, {0, 0}, {24, 18});
  expect_at("b", 0, {40, 0}, {0, 50});
  load(limb(R"("bones": ["a", "b"], "bendPositive": false)"));
  expect_at("b", 0, {0, 0}, {-24, 18});
  load(limb(R"("bones": ["a", "b"])", R"(, "scaleX": 1.3, "scaleY": -0.8)"));
  expect_at("b", 0, {40, 0}, {0, 50});
  load(limb(R"("bones": ["a"], "mix": 0.5)"));
  expect_at("a", 0, {30, 0}, Point2(30, 30) / std::numbers::sqrt2);
  load(limb(R"("bones": ["a"], "stretch": true)"));
  expect_at("a", 0, {30, 0}, {0, 50});
}

TEST_F(Spine, TransformAndPathConstraintsPlaceTheirBones) {
  const std::string bones =
      R"(, {"name": "a", "parent": "root", "length": 10}, {"name": "b", "parent": "root", "length": 10},
    {"name": "goal", "parent": "root", "x": 40, "rotation": 90})";
  load(skeleton(bones, R"(, "transform": [{"name": "t", "bones": ["a"], "target": "goal", "x": 20, "mixX": 0.5}])"));
  expect_at("a", 0, {10, 0}, {20, 20});
  load(skeleton(bones,
                showing(R"({"type": "path", "vertexCount": 6, "vertices": [0,-5, 0,0, 0,5, 0,50, 0,100, 0,110]})") +
                    R"(, "path": [{"name": "p", "bones": ["a", "b"], "target": "s", "position": 0.2, "spacing": 0.3,
                           "spacingMode": "percent", "rotateMode": "chainScale"}])"));
  EXPECT_NEAR((bone("a") * Point2(0, 0)).y(), 20, 0.2);
  EXPECT_NEAR((bone("b") * Point2(10, 0)).y(), 80, 0.2);
}

TEST_F(Spine, ATransformConstraintMayBeLocalOrRelative) {
  const std::string bones = R"(, {"name": "a", "parent": "root", "x": 3}, {"name": "stand", "parent": "root", "y": 100},
    {"name": "goal", "parent": "stand", "x": 40, "rotation": 90, "scaleX": 2})";
  for (const auto& [modes, tip] : {std::pair<std::string, Point2>(R"("local": true)", {40, 20}),
                                   {R"("relative": true)", {43, 120}},
                                   {R"("local": true, "relative": true)", {43, 20}}}) {
    load(skeleton(bones, R"(, "transform": [{"name": "t", "bones": ["a"], "target": "goal", )" + modes + "}]"));
    expect_at("a", 0, {10, 0}, tip);
  }
}

TEST_F(Spine, APathSpacesItsBonesInEachWayAndGoesOnPastItsEnd) {
  const std::string bones =
      R"(, {"name": "a", "parent": "root", "length": 10}, {"name": "b", "parent": "a", "length": 30})";
  for (const auto& [spacing, height] : {std::pair<std::string, int>(R"("length", "spacing": 5)", 20),
                                        {R"("fixed", "spacing": 120)", 125},
                                        {R"("proportional", "spacing": 1)", 20}}) {
    load(skeleton(bones,
                  showing(R"({"type": "path", "vertexCount": 6, "vertices": [0,-5, 0,0, 0,20, 0,40, 0,60, 0,70]})") +
                      R"(, "path": [{"name": "p", "bones": ["a", "b"], "target": "s", "positionMode": "fixed",
                             "position": 5, "spacingMode": )" +
                      spacing + "}]"));
    expect_at("b", 0, {1, 0}, {0, height + 1});
  }
}

TEST_F(Spine, CurvesOfOldAndNewVersionsEaseAlikeAndOldTurnsGoTheShortWay) {
  const std::string bones = R"(, {"name": "a", "parent": "root", "x": 5})";
  load(
      skeleton(bones, R"(, "animations": {"go": {"bones": {"a": {"rotate": [{}, {"time": 2, "value": 270}], "translate":
    [{"curve": [0.6667, 0, 1.3333, 30, 0.6667, 0, 1.3333, 0]}, {"time": 2, "x": 90}]}}}})"));
  expect_at("a", 1, {std::numbers::sqrt2, 0}, {26.5, 1});
  load(skeleton(bones,
                R"(, "animations": {"go": {"bones": {"a": {"rotate": [{}, {"time": 2, "angle": 270}], "translate":
    [{"curve": 0.3333, "c3": 0.6667, "c4": 0.3333}, {"time": 2, "x": 90}]}}}})",
                "3.8.99"));
  expect_at("a", 1, {std::numbers::sqrt2, 0}, {28.5, -1});
}

TEST_F(Spine, SteppedKeysStayStepsInAValidGltf) {
  write("rig.json", skeleton(R"(, {"name": "a", "parent": "root"})", showing("{}") + R"(, "animations": {"hop": {
    "bones": {"a": {"translate": [{"curve": "stepped"}, {"time": 0.6667, "x": 10}], "shear": [{}, {"time": 1, "y": 30}]}},
    "slots": {"s": {"attachment": [{"time": 0.5}, {"time": 0.75, "name": "bar"}]}}}})"));
  ASSERT_EQ(shell("pegbar convert rig.json -o rig.glb"), "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "rig.glb"), "");
  rig_.character = formats::read_gltf(folder_ / "rig.glb");
  const Clip& clip = rig_.character.clips.at(0);
  EXPECT_EQ(clip.name, "hop");
  for (const Track& track : clip.tracks)
    EXPECT_TRUE(track.channel != Channel::kTranslation || track.interpolation == Interpolation::kStep);
  expect_at("a", 0.66F, {0, 0}, {0, 0});
  expect_at("a", 16.0F / 24, {0, 0}, {10, 0});
  expect_at("a", 1, {0, 10}, {5, 8.66});
  EXPECT_EQ(seen(-10, 5, 12), red_);
  EXPECT_EQ(seen(-10, 5, 13), clear_);
}

TEST_F(Spine, AtlasesGiveThePictureBackHoweverItWasPacked) {
  std::filesystem::remove_all(folder_ / "images");
  Image page(60, 60, Pixel::all(0));
  cv::rotate(bar(), page(cv::Rect(4, 6, 20, 40)), cv::ROTATE_90_COUNTERCLOCKWISE);
  page *= 0.5;
  write_file(folder_ / "page.png", formats::encode_png(page));
  // Packed at half size, from a picture with a margin at its left and top.
  for (const char* atlas : {"other.png\n\tsize: 8, 8\nx\n\tbounds: 0,0,1,1\n\npage.png\n\tpma: true\n\tscale: "
                            "0.5\nbar\n\tbounds: 4, 6, 40, 20\n\toffsets: 10, 0, 50, 30\n\trotate: 90\n",
                            "\r\npage.png\r\nsize: 60,60\r\nbar\r\n  rotate: true\r\n  xy: 4, 6\r\n  size: 40, 20\r\n  "
                            "orig: 50, 30\r\n  offset: 10, 0\r\n"}) {
    write("rig.atlas", atlas);
    load(skeleton("", showing(R"({"width": 100, "height": 60})")));
    EXPECT_EQ(seen(-27, 7), Pixel(255, 0, 0, 128));
    EXPECT_EQ(seen(47, -27), Pixel(0, 0, 255, 128));
    EXPECT_EQ(seen(-33, 7), clear_);
    EXPECT_EQ(seen(0, 13), clear_);
  }
}

TEST_F(Spine, AMeshBoundInAnotherPoseFollowsItsWeightsAndItsLinkTakesItsDeforms) {
  load(skeleton(
           R"(, {"name": "a", "parent": "root", "x": 60, "rotation": 90})",
           showing(R"({"type": "mesh", "uvs": [0,0, 1,0, 1,1, 0,1], "triangles": [0,1,2, 2,3,0], "vertices":
                  [1, 0,0,20,1,  2, 0,40,20,0.5, 1,0,20,0.5,  1, 1,0,0,1,  1, 0,0,0,1]})",
                   R"(, {"name": "twin", "attachments": {"s": {"bar": {"type": "linkedmesh", "parent": "bar"}}}})") +
               R"(, "animations": {"go": {"attachments": {"default": {"s": {"bar": {"deform":
                    [{}, {"time": 1, "offset": 6, "vertices": [10, 0]}]}}}}}})"),
       {"twin"});
  expect_vertices(0.5F, {{0, 20}, {40, 10}, {60, 5}, {0, 0}});
}

TEST_F(Spine, OrderColourAndClippingAreKeyed) {
  load(skeleton("", R"(, "slots": [{"name": "mask", "bone": "root"}, {"name": "s", "bone": "root", "attachment": "bar"},
    {"name": "t", "bone": "root", "attachment": "bar"}], "skins": [{"name": "default", "attachments": {
      "mask": {"m": {"type": "clipping", "end": "s", "vertexCount": 3, "vertices": [0,-50, 0,50, 50,0]}},
      "s": {"bar": {}}, "t": {"bar": {"rotation": 180, "y": 10}}}}],
    "animations": {"go": {"drawOrder": [{"time": 1, "offsets": [{"slot": "s", "offset": 1}]}, {"time": 2}],
      "events": [{"name": "bang"}], "slots": {"mask": {"attachment": [{"time": 2, "name": "m"}]},
      "t": {"rgba": [{"time": 2, "color": "ffffffff"}, {"time": 4, "color": "ffff00ff"}]}}}})"));
  EXPECT_EQ(seen(-10, 5, 24), blue_);
  EXPECT_EQ(seen(-10, 5, 25), red_);
  EXPECT_EQ(seen(-10, -5, 49), clear_);
  EXPECT_EQ(seen(10, -5, 49), blue_);
  EXPECT_NEAR(seen(-10, 5, 73)[2], 128, 1);
  EXPECT_THAT(rig_.warnings, Contains("events are left out"));
}

TEST_F(Spine, WhatCannotBeUsedIsNamedWithItsMend) {
  const auto complaint = [&](const std::string& text) { return testing::complaint_of([&] { load(text); }); };
  EXPECT_THAT(complaint(skeleton("", showing(R"({"path": "hat"})"))),
              AllOf(HasSubstr("rig.json: the image 'hat' is missing"), HasSubstr("images/hat.png")));
  EXPECT_THAT(complaint(skeleton(R"(, {"name": "a", "parent": "z"})")),
              HasSubstr("the bone 'a' has the parent 'z', and there is no such bone; correct"));
  EXPECT_THAT(complaint(skeleton(R"(, {"name": "a", "parent": "b"}, {"name": "b", "parent": "a"})")),
              AllOf(HasSubstr("'a' is in a cycle"), HasSubstr("another parent")));
  EXPECT_THAT(complaint(skeleton("", "", "3.6.53")), HasSubstr("is from Spine 3.6.53"));
  EXPECT_THAT(complaint(skeleton("", showing(R"({"type": "mesh", "uvs": [0,0], "triangles": [0,0,7]})"))),
              HasSubstr("triangles must be numbers from 0 to 0"));
  write("rig.atlas", "gone.png\nbar\nbounds: 0,0,4,4\n");
  EXPECT_THAT(complaint(skeleton("", showing("{}"))), HasSubstr("'gone.png', a page of rig.atlas, is missing"));
  write("rig.skel", "\x1c binary");
  for (const char* command : {"convert", "build"}) {
    EXPECT_THAT(shell(std::string("pegbar ") + command + " rig.skel -o a.glb"),
                AllOf(HasSubstr("rig.skel: is a binary file of Spine"), HasSubstr("Export, then JSON"), EndsWith("1")));
  }
}

TEST_F(Spine, NoPictureIsReadFromOutsideItsProject) {
  std::filesystem::create_directories(folder_ / "project/export");
  write("project/export/rig.json", skeleton("", showing(R"({"path": "../../bar"})")));
  EXPECT_THAT(shell("pegbar convert project/export/rig.json -o a.glb"), HasSubstr("is missing"));
}

TEST_F(Spine, NoDamageDoesWorseThanAMessage) {
  const nlohmann::json whole =
      nlohmann::json::parse(
          limb(R"("bones": ["a", "b"])")
              .insert(
                  1,
                  R"("animations": {"go": {"ik": {"k": [{"mix": 0}, {"time": 0.1}]},
    "drawOrder": [{"offsets": [{"slot": "s", "offset": 0}]}], "deform": {"default": {"s": {"bar": [{"offset": 1, "vertices": [1]}]}}}}})" +
                      showing(
                          R"({"type": "mesh", "uvs": [0,0,1,0,1,1], "triangles": [0,1,2], "vertices": [1,0,0,0,1, 1,1,9,0,1, 1,2,0,9,1]})") +
                      ","))
          .flatten();
  int refused = 0;
  for (const auto& item : whole.items()) {
    for (const nlohmann::json& value :
         {nlohmann::json(-7), nlohmann::json(0), nlohmann::json(999999), nlohmann::json("b"), nlohmann::json()}) {
      nlohmann::json damaged = whole;
      damaged[item.key()] = value;
      refused += testing::complaint_of([&] { load(damaged.unflatten().dump()); }).empty() ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace pegbar::spine_tests
