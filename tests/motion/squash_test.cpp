#include "motion/spring/squash.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/error.hpp"
#include "core/rotation.hpp"
#include "motion/spring/follow_through.hpp"
#include "motion/spring/stretch.hpp"
#include "rig/deform.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion {
namespace {

using namespace pegbar::testing;

/// A character with what it takes to put springs on it.
struct Subject {
  explicit Subject(Character made = mannequin())
      : character(std::move(made)), body(study_body(character)), flesh(weigh_flesh(character, body)) {}

  [[nodiscard]] int joint(const std::string& name) const { return joint_named(character, name); }

  /// Stands, leaps at 0.6 s, lands at 1.1 s and stands again, with hips that fall at 1 g.
  [[nodiscard]] Take leap(float rate, float unit = 1) const {
    Take take{.rate = rate, .frames = std::vector<Stance>(static_cast<int>(2 * rate) + 1, body.rest)};
    for (int frame = 0; frame < count(take.frames); ++frame) {
      const float aloft = static_cast<float>(frame) / rate - 0.6F;
      const float height = 4.9F * aloft * (0.5F - aloft);
      shift_body(body, take.frames[frame], Vec3(0, unit * std::max(height, 0.0F), 0));
    }
    return take;
  }

  [[nodiscard]] Take walk() const { return to_take(character, body, mannequin_walk()); }

  [[nodiscard]] Take squashed(Take take, float amount = 1) const {
    squash(character, body, bone_springs(body, flesh), amount, take);
    return take;
  }

  [[nodiscard]] Take followed(Take take, const std::map<std::string, bool>& loose = {}) const {
    follow_through(body, flesh, loose_chains(body, take, loose), 1, take);
    return take;
  }

  /// The character with the take as its last clip.
  [[nodiscard]] Character playing(const Take& take) const {
    Character result = character;
    Clip clip = to_clip(character, body, take, "take");
    add_stretch_tracks(result, body, take, clip);
    result.clips.push_back(clip);
    return result;
  }

  Character character;
  Body body;
  std::vector<Flesh> flesh;
};

geometry::Surface skin_at(const Character& character, float seconds, const Part& part) {
  const rig::Pose pose = rig::sample(character, character.clips.back(), seconds);
  const Mesh& mesh = part.alternates[0].meshes[0];
  return {rig::deform(character, part, mesh, {}, rig::world_transforms(character, pose)).points,
          mesh.surface.triangles};
}

geometry::Surface skin_at(const Character& character, float seconds) {
  geometry::Surface whole;
  for (const Part& part : character.parts) geometry::append(whole, skin_at(character, seconds, part));
  return whole;
}

float stretch_at(const Take& take, float seconds, int joint) {
  return take.frames[take.frames_in(seconds)].stretches[joint];
}

TEST(Squash, StretchesInTheAirSquashesOnLandingAndSettles) {
  const Subject subject;
  const Take take = subject.squashed(subject.leap(60));
  for (const int joint : {subject.joint("spine"), subject.joint("shin.L")}) {
    EXPECT_NEAR(stretch_at(take, 0, joint), 1, 1e-3);
    EXPECT_GT(stretch_at(take, 0.8F, joint), 1.07);
    EXPECT_LT(stretch_at(take, 1.15F, joint), 0.87);
    EXPECT_NEAR(stretch_at(take, 1.6F, joint), 1, 5e-3);
  }
}

TEST(Squash, LooksAlikeAtAnyRateAndInAnyUnit) {
  const Subject subject;
  Character large = mannequin();
  large.joints[0].rest.scale *= 100;
  const Subject giant(large);
  const int spine = subject.joint("spine");
  const Take fine = subject.squashed(subject.leap(240));
  const Take coarse = subject.squashed(subject.leap(30));
  const Take in_centimetres = giant.squashed(giant.leap(240, 100));
  for (int frame = 0; frame < count(coarse.frames); ++frame) {
    const float seconds = static_cast<float>(frame) / 30;
    EXPECT_NEAR(stretch_at(coarse, seconds, spine), stretch_at(fine, seconds, spine), 0.03);
    EXPECT_NEAR(stretch_at(in_centimetres, seconds, spine), stretch_at(fine, seconds, spine), 2e-3);
  }
}

TEST(Squash, KeepsVolumeFootprintsAndTheHeadsShape) {
  const Subject subject;
  for (const Take& plain : {subject.leap(30), subject.walk()}) {
    const Character before = subject.playing(plain);
    const Character after = subject.playing(subject.squashed(plain, 3));
    for (int frame = 0; frame < count(plain.frames); frame += 2) {
      const float seconds = static_cast<float>(frame) / plain.rate;
      const geometry::Surface skin = skin_at(after, seconds);
      EXPECT_NEAR(geometry::volume(skin) / geometry::volume(skin_at(before, seconds)), 1, 0.02);
      EXPECT_GT(geometry::bounds(skin).min().y(),
                std::min(geometry::bounds(skin_at(before, seconds)).min().y(), 0.0F) - 2e-3);
      const auto world = rig::world_transforms(after, rig::sample(after, after.clips.back(), seconds));
      EXPECT_TRUE(world[subject.joint("head")].linear().isUnitary(1e-4F));
      const int toe = subject.joint("toe.L");
      EXPECT_LT((world[toe].translation() - plain.frames[frame].points[toe]).norm(), 1e-3);
    }
  }
}

RC_GTEST_PROP(Squash, IsBoundedHoweverWildTheMotion, ()) {
  static const Subject subject;
  Take take{.rate = std::pow(10.0F, static_cast<float>(*rc::gen::inRange(-1, 5))),
            .loops = *rc::gen::arbitrary<bool>(),
            .frames = std::vector<Stance>(*rc::gen::inRange(1, 12), subject.body.rest)};
  const auto any_vector = [] {
    return Vec3(
        Eigen::Vector3i(*rc::gen::inRange(-3, 4), *rc::gen::inRange(-3, 4), *rc::gen::inRange(-3, 4)).cast<float>());
  };
  for (Stance& stance : take.frames) {
    shift_body(subject.body, stance, any_vector());
    turn_branch(subject.body, stance, *rc::gen::inRange(0, count(stance.turns)), rotation_by(any_vector()));
  }
  for (const Stance& stance : subject.squashed(take, 10).frames) {
    for (const float stretch : stance.stretches) RC_ASSERT(stretch > 0.499F && stretch < 2.001F);
    for (const Vec3& point : stance.points) RC_ASSERT(point.allFinite());
  }
}

TEST(Squash, LoopsAsTheMiddleOfALongWalkDoes) {
  const Subject subject(mannequin({.tail = true}));
  const Take steps = to_take(subject.character, subject.body, mannequin_walk({.tail = true}, {.cycles = 7}));
  const Take cycle{30, true, Vec3(0, 0, stride_of({})), {steps.frames.begin(), steps.frames.begin() + 31}};
  const Take endless = subject.followed(subject.squashed(steps));
  const Take looped = subject.followed(subject.squashed(cycle));
  const int tail = subject.joint("tail_3");
  for (const int frame : {0, 1, 15, 29, 30}) {
    const Stance& wanted = endless.frames[90 + frame];
    EXPECT_NEAR(looped.frames[frame].stretches[subject.body.hips], wanted.stretches[subject.body.hips], 1e-3);
    EXPECT_LT(looped.frames[frame].turns[tail].angularDistance(wanted.turns[tail]), 3e-3);
  }
}

TEST(Stretch, AddsLeavesOnceAndLeavesOtherClipsAsTheyWere) {
  Subject subject;
  subject.character.clips = {mannequin_walk()};
  const Subject again(subject.playing(subject.squashed(subject.leap(30))));
  Character twice = again.playing(again.squashed(again.leap(30)));
  EXPECT_GT(again.character.joints.size(), subject.character.joints.size());
  EXPECT_EQ(twice.joints.size(), again.character.joints.size());
  EXPECT_NEAR(geometry::bounds(skin_at(twice, 1.15F)).max().y(),
              geometry::bounds(skin_at(again.character, 1.15F)).max().y(), 2e-3);
  twice.clips.resize(1);
  const std::vector<Vec3> was = skin_at(subject.character, 0.4F).points;
  const std::vector<Vec3> is = skin_at(twice, 0.4F).points;
  for (int vertex = 0; vertex < count(was); ++vertex) EXPECT_LT((is[vertex] - was[vertex]).norm(), 1e-5);
}

/// Adds a flat, rigid part that hangs from a joint.
void hang_sheet(Character& character, int joint, float length) {
  Mesh mesh;
  mesh.surface = {{{-0.25F, 0, 0}, {0.25F, 0, 0}, {0.25F, -length, 0}, {-0.25F, -length, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  character.parts.push_back({.name = "sheet", .joint = joint, .alternates = {{"", {mesh}}}, .morph_weights = {}});
}

TEST(Stretch, ReachesRigidParts) {
  Character plated = mannequin();
  hang_sheet(plated, joint_named(plated, "thigh.L"), 0.4F);
  const Subject subject(plated);
  Take take{.frames = {subject.body.rest}};
  take.frames[0].stretches.assign(plated.joints.size(), 1);
  take.frames[0].stretches[subject.joint("thigh.L")] = 1.44F;
  const Character stretched = subject.playing(take);
  const Vec3 sizes = geometry::bounds(skin_at(stretched, 0, stretched.parts.back())).sizes();
  EXPECT_NEAR(sizes.y(), 0.4 * 1.44, 0.01);
  EXPECT_NEAR(sizes.x(), 0.5 / 1.2, 0.01);
}

/// With a cape of three panels, which from the chest reaches below the knees.
Character caped(const std::string& from = "chest", float panel = 0.4F) {
  Character character = mannequin();
  int parent = joint_named(character, from);
  for (const std::string name : {"cape", "cape_2", "cape_3"}) {
    character.joints.push_back(
        {name, parent, {.translation = name == "cape" ? Vec3(0, 0.1F, -0.2F) : Vec3(0, -panel, 0)}});
    parent = count(character.joints) - 1;
    hang_sheet(character, parent, panel);
  }
  character.joints.push_back({"cape_tip", parent, {.translation = Vec3(0, -panel, 0)}});
  return character;
}

TEST(FollowThrough, LeavesAStandingBodyAsItWasDrawn) {
  for (const Subject& subject : {Subject(caped()), Subject(mannequin({.tail = true}))}) {
    const Take take = subject.followed({.frames = std::vector<Stance>(5, subject.body.rest)});
    for (int joint = 0; joint < count(subject.body.bones); ++joint) {
      EXPECT_LT((take.frames[2].points[joint] - subject.body.rest.points[joint]).norm(), 1e-4);
    }
  }
}

TEST(FollowThrough, LagsAndComesToRest) {
  const Subject subject(mannequin({.tail = true}));
  const Take rigid = subject.leap(60);
  const Take take = subject.followed(rigid);
  const auto lead = [&](float seconds) {
    const int frame = take.frames_in(seconds);
    return (take.frames[frame].points[subject.joint("tail_3")] - rigid.frames[frame].points[subject.joint("tail_3")])
        .y();
  };
  EXPECT_LT(lead(0.66F), -0.02);
  EXPECT_GT(lead(1), 0.01);
  EXPECT_NEAR(lead(2), 0, 0.01);
}

TEST(FollowThrough, LiftsACapeSmoothlyOverAKick) {
  const Subject subject(caped());
  Take rigid{.rate = 60, .frames = std::vector<Stance>(60, subject.body.rest)};
  for (int frame = 0; frame < 60; ++frame) {
    const float angle = radians(45) * smoothstep(12, 0, std::abs(static_cast<float>(frame) - 30));
    turn_branch(subject.body, rigid.frames[frame], subject.joint("thigh.L"), rotation_by(angle * Vec3::UnitX()));
  }
  const Take take = subject.followed(rigid);
  const auto knee_behind_cape = [&](const Stance& stance) {
    const int panel = subject.joint("cape_3");
    return -(stance.turns[panel].conjugate() * (stance.points[subject.joint("shin.L")] - stance.points[panel])).z();
  };
  ASSERT_GT(knee_behind_cape(rigid.frames[30]), 0.05);
  const auto hem = [&](int frame) { return take.frames[frame].points[subject.joint("cape_tip")]; };
  for (int frame = 1; frame < 59; ++frame) {
    EXPECT_LT(knee_behind_cape(take.frames[frame]), 0);
    EXPECT_LT((hem(frame - 1) - 2 * hem(frame) + hem(frame + 1)).norm(), 0.04);
  }
}

TEST(FollowThrough, LetsArmsSwingOutsideASkirt) {
  const Subject subject(caped("hips", 0.2F));
  Stance stance = subject.body.rest;
  turn_branch(subject.body, stance, subject.joint("upper_arm.L"),
              rotation_by(radians(35) * Vec3::UnitX()) * rotation_by(-radians(90) * Vec3::UnitZ()));
  const Take take = subject.followed({.frames = std::vector<Stance>(5, stance)});
  const int hem = subject.joint("cape_tip");
  EXPECT_LT((take.frames[2].points[hem] - stance.points[hem]).norm(), 0.01);
}

TEST(FollowThrough, KeepsACapeAboveTheGround) {
  const Subject subject(caped());
  Stance sitting = subject.body.rest;
  for (const Limb& leg : subject.body.legs)
    turn_branch(subject.body, sitting, leg.upper, rotation_by(-radians(60) * Vec3::UnitX()));
  shift_body(subject.body, sitting, Vec3(0, -lowest_point(subject.body, sitting), 0));
  const Take rigid{.frames = std::vector<Stance>(5, sitting)};
  ASSERT_LT(geometry::bounds(skin_at(subject.playing(rigid), 0)).min().y(), -0.1);
  EXPECT_GT(geometry::bounds(skin_at(subject.playing(subject.followed(rigid)), 0)).min().y(), -0.01);
}

TEST(FollowThrough, ObeysHintsAndLeavesAnimatedChainsAlone) {
  const Subject subject(mannequin({.tail = true}));
  Take take = subject.leap(30);
  EXPECT_EQ(loose_chains(subject.body, take, {}).size(), 1);
  EXPECT_EQ(loose_chains(subject.body, take, {{"tail", false}}).size(), 0);
  EXPECT_EQ(loose_chains(subject.body, take, {{"forearm.L", true}}).size(), 2);
  EXPECT_THAT([&] { loose_chains(subject.body, take, {{"tial", true}}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("tial")));
  turn_branch(subject.body, take.frames[9], subject.joint("tail_2"), rotation_by(0.2F * Vec3::UnitY()));
  EXPECT_EQ(loose_chains(subject.body, take, {}).size(), 0);
}

}  // namespace
}  // namespace pegbar::motion
