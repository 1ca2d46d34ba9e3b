#include <gmock/gmock.h>

#include "command_test.hpp"
#include "formats/bvh.hpp"
#include "formats/gltf.hpp"
#include "ops/character_file.hpp"
#include "rig/pose.hpp"
#include "support/mannequin.hpp"
#include "support/validator.hpp"

namespace pegbar {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;

Character walker() {
  Character character = testing::mannequin();
  character.clips = {testing::mannequin_walk({}, {.cycles = 3})};
  return character;
}

/// The walker as a capture with +Z up, in a unit of which a metre has that many.
Bytes captured(float per_metre) {
  Character character = walker();
  character.joints[0].rest = {.rotation = Quat(Eigen::AngleAxisf(kPi / 2, Vec3::UnitX())),
                              .scale = Vec3::Constant(per_metre)};
  return formats::encode_bvh(character, character.clips.data());
}

Vec3 place_of(const Character& character, const std::string& name, const rig::Pose& pose) {
  return rig::world_transforms(character, pose)[testing::joint_named(character, name)].translation();
}

/// How far apart their joints get, in their last clips.
float farthest_apart(const Character& one, const Character& other) {
  float farthest = 0;
  for (const float seconds : {0.0F, 0.7F, 2.9F}) {
    for (const char* name : {"hips", "head", "hand.L", "toe.R"}) {
      const auto place = [&](const Character& who) {
        return place_of(who, name, rig::sample(who, who.clips.back(), seconds));
      };
      farthest = std::max(farthest, (place(one) - place(other)).norm());
    }
  }
  return farthest;
}

/// The folder holds walk.bvh, in centimetres with +Z up.
class ConvertCommand : public testing::CommandTest {
 protected:
  ConvertCommand() { write_file(folder_ / "walk.bvh", captured(100)); }

  [[nodiscard]] Character read(const std::string& name) const { return ops::read_character(folder_ / name); }
};

TEST_F(ConvertCommand, ACaptureGoesIntoGltfsSpaceAndComesBackToItsOwn) {
  ASSERT_EQ(shell("pegbar convert walk.bvh --clip stroll -o walk.gltf && pegbar convert walk.gltf -o back.bvh"), "0");
  EXPECT_EQ(testing::validator_complaints(folder_ / "walk.gltf"), "");
  const Character converted = read("walk.gltf");
  EXPECT_EQ(converted.clips.at(0).name, "stroll");
  EXPECT_EQ(converted.skins.at(0).joints.size(), converted.joints.size());
  EXPECT_LT(farthest_apart(walker(), converted), 1e-3F);
  EXPECT_LT(farthest_apart(read("walk.bvh"), read("back.bvh")), 0.01F);
}

TEST_F(ConvertCommand, AnUnknownUnitGivesAPersonsHeight) {
  write_file(folder_ / "odd.bvh", captured(14));
  ASSERT_EQ(shell("pegbar convert odd.bvh -o odd.glb"), "0");
  const Character odd = read("odd.glb");
  EXPECT_NEAR(place_of(odd, "head_tip", rig::rest_pose(odd)).y(), 1.62F, 0.1F);
}

TEST_F(ConvertCommand, AClipMadeWithYUpIsNotTurnedAgain) {
  Character skeleton = read("walk.bvh");
  Clip made = skeleton.clips[0];
  for (Track& track : made.tracks) {
    if (track.target != 0 || track.channel != Channel::kRotation) continue;
    const Quat upright(Eigen::AngleAxisf(-kPi / 2, Vec3::UnitX()));
    track = {Channel::kRotation, 0, Interpolation::kStep, {0}, {upright.x(), upright.y(), upright.z(), upright.w()}};
  }
  skeleton.clips.push_back(made);
  write_file(folder_ / "made.glb", ops::encode_character(skeleton, folder_ / "walk.bvh", "made.glb", nullptr));
  Character both = read("made.glb");
  EXPECT_LT(farthest_apart(walker(), both), 1e-3F);
  both.clips.pop_back();
  EXPECT_LT(farthest_apart(walker(), both), 1e-3F);
}

TEST_F(ConvertCommand, OneOfSeveralClipsMustBeChosenForBvh) {
  Character character = walker();
  character.clips.insert(character.clips.begin(), testing::mannequin_walk({}, {.in_place = true}));
  character.clips[0].name = "tread";
  character.clips[1].name = "march";
  write_file(folder_ / "two.glb", formats::encode_glb(character));
  EXPECT_THAT(shell("pegbar convert two.glb -o one.bvh 2>&1"),
              AllOf(HasSubstr("two.glb: "), HasSubstr("--clip from 'tread', 'march'"), EndsWith("1")));
  EXPECT_THAT(shell("pegbar convert two.glb -o one.fbx 2>&1"), AllOf(HasSubstr("one.fbx: "), EndsWith("2")));
  EXPECT_FALSE(exists(folder_ / "one.bvh"));
  ASSERT_EQ(shell("pegbar convert two.glb --clip march -o one.bvh && pegbar convert two.glb --clip 2 -o one.glb"), "0");
  EXPECT_LT(farthest_apart(character, read("one.bvh")), 1e-3F);
  EXPECT_THAT(read("one.glb").clips, ::testing::ElementsAre(::testing::Field(&Clip::name, "march")));
}

TEST_F(ConvertCommand, InspectGivesEachJointsRoleAndSide) {
  EXPECT_THAT(shell("pegbar inspect walk.bvh"), AllOf(ContainsRegex("forearm.L +upper_arm.L +forearm +left"),
                                                      ContainsRegex("thigh.R +hips +thigh +right")));
}

TEST_F(ConvertCommand, ACaptureIsDrawnUprightWithItsLeftRed) {
  ASSERT_EQ(
      shell("$render walk.bvh --frames 40 --size 100x100 --outline none --background none --no-shadow -o walk.png"),
      "0");
  const Image image = picture("walk.png");
  Box2 red;
  Box2 blue;
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const int warmth = image(y, x)[3] == 255 ? image(y, x)[0] - image(y, x)[2] : 0;
      if (std::abs(warmth) > 80) (warmth > 0 ? red : blue).extend(Vec2(x, y));
    }
  }
  EXPECT_GT(red.center().x(), blue.center().x() + 5);
  EXPECT_GT(red.sizes().y(), 55);
  EXPECT_GT(red.max().y(), 80);
}

}  // namespace
}  // namespace pegbar
