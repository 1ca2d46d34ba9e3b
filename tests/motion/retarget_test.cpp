#include "motion/retarget/retarget.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "disguise.hpp"
#include "motion/loop.hpp"
#include "motion/travel.hpp"
#include "support/errors.hpp"

namespace pegbar::motion {
namespace {

using namespace pegbar::testing;
using ::testing::HasSubstr;

constexpr float kRate = 30;

Character walker(const Gait& gait = {}) {
  Character actor = mannequin({.fleshed = false});
  actor.clips = {mannequin_walk({}, gait)};
  return actor;
}

Take take_of(const Character& actor, const Body& body) {
  return to_take(actor, body, actor.clips.front());
}

Clip retargeted(const Character& actor, const Character& character, const JointMap& overrides = {},
                float arm_space = 0) {
  const Body source = study_body(actor);
  const Body target = study_body(character);
  return to_clip(character, target, retarget(source, take_of(actor, source), target, overrides, arm_space), "walk");
}

/// The line from a mannequin's joint to the next, in a character with the same joints under any names.
Vec3 bone_at(const Character& character, const Clip& clip, int joint, int frame) {
  const std::vector<Vec3> points = points_at(character, clip, static_cast<float>(frame) / kRate);
  return points[joint + 1] - points[joint];
}

/// In degrees, over both sides' upper and lower limbs on every third frame.
float limb_error(const Character& character, const Clip& clip) {
  const Character actor = walker();
  float sum = 0;
  for (const std::string name : {"upper_arm", "forearm", "thigh", "shin"}) {
    for (const int joint : {joint_named(actor, name + ".L"), joint_named(actor, name + ".R")}) {
      for (int frame = 0; frame < 60; frame += 6) {
        sum += angle_between(bone_at(actor, actor.clips[0], joint, frame), bone_at(character, clip, joint, frame));
      }
    }
  }
  return sum / 80 / radians(1);
}

/// The box that the left ankle stays in through its second stance.
Box3 stance_box(const Character& character, const Clip& clip) {
  const int ankle = joint_named(mannequin(), "foot.L");
  Box3 box;
  for (int frame = 31; frame <= 47; frame += 2)
    box.extend(points_at(character, clip, static_cast<float>(frame) / kRate)[ankle]);
  return box;
}

RC_GTEST_PROP(Retarget, AnyFigureWalksAsTheActorDidWithItsFeetPlanted, ()) {
  Character character = mannequin(any_shape());
  forget_names(character);
  scramble_axes(character);
  Character actor = walker();
  change_space(actor, rotation_by(*rc::gen::element(0.0F, kPi / 2) * Vec3::UnitX()), *rc::gen::element(1.0F, 39.37F));
  const Clip clip = retargeted(actor, character);
  RC_ASSERT(limb_error(character, clip) < 4);
  const Box3 ankle = stance_box(character, clip);
  RC_ASSERT(ankle.diagonal().norm() < 0.008F);
  RC_ASSERT(std::abs(ankle.center().y() - 0.08F) < 0.005F);
}

TEST(Retarget, ARestPoseWithEveryBoneAlongOneAxisIsReadFromTheMotion) {
  const Character plain = walker();
  Character actor = plain;
  std::vector<Quat> axes(actor.joints.size(), Quat::Identity());
  for (int joint = 2; joint + 1 < count(axes); ++joint) {
    const Joint& next = plain.joints[joint + 1];
    if (next.parent == joint) axes[joint] = rotation_between(Vec3::UnitX(), next.rest.translation);
  }
  const Body body = study_body(plain);
  Clip clip = to_clip(plain, body, take_of(plain, body), "walk");
  for (int joint = 2; joint < count(axes); ++joint) {
    const Quat back = axes[actor.joints[joint].parent].conjugate();
    actor.joints[joint].rest.translation = back * plain.joints[joint].rest.translation;
    Track track{Channel::kRotation, joint, Interpolation::kLinear, clip.tracks.front().times, {}};
    for (const float time : track.times) {
      const Quat turn = back * rig::sample(plain, plain.clips[0], time).joints[joint].rotation * axes[joint];
      track.values.insert(track.values.end(), turn.coeffs().begin(), turn.coeffs().end());
    }
    clip.tracks.push_back(track);
  }
  actor.clips = {clip};
  const Character character = mannequin({.leg = 0.6F});
  const Clip walk = retargeted(actor, character);
  EXPECT_LT(limb_error(character, walk), 4);
  EXPECT_LT(angle_between(bone_at(character, walk, joint_named(character, "head"), 8), Vec3::UnitY()), radians(5));
}

TEST(Retarget, PositionChannelsOnInnerJointsSteerTheBones) {
  Character actor = walker();
  const int elbow = joint_named(actor, "forearm.L");
  actor.clips[0].tracks.push_back(
      {Channel::kTranslation, elbow, Interpolation::kLinear, {0, 2}, {0.29F, 0, 0, 0.25F, 0, 0.12F}});
  const Character character = mannequin({.leg = 0.7F});
  EXPECT_LT(angle_between(bone_at(character, retargeted(actor, character), elbow - 1, 60),
                          bone_at(actor, actor.clips[0], elbow - 1, 60)),
            radians(1));
}

TEST(Retarget, EveryPairOfArmsFollowsTheActorsOne) {
  const Character actor = walker();
  const Character character = mannequin({.arm_droop = 30, .arm_pairs = 3});
  const Clip clip = retargeted(actor, character);
  for (const char* name : {"forearm.R", "forearm2.R", "forearm3.R"}) {
    const Vec3 wanted = bone_at(actor, actor.clips[0], joint_named(actor, "forearm.R"), 10);
    EXPECT_LT(angle_between(bone_at(character, clip, joint_named(character, name), 10), wanted), radians(1)) << name;
  }
}

TEST(Retarget, BonesOfNoLengthGiveASoundResult) {
  for (const char* name : {"shin.L", "foot.R", "forearm.L", "neck", "toe.L", "spine"}) {
    Character actor = walker();
    Character character = mannequin({.leg = 0.5F});
    actor.joints[joint_named(actor, name)].rest.translation.setZero();
    const Clip from_short = retargeted(actor, character, {}, kArmSpace);
    for (const Vec3& point : points_at(character, from_short, 1)) ASSERT_LT(point.norm(), 3) << name;
    for (const Vec3& point : points_at(actor, retargeted(walker(), actor), 1)) ASSERT_LT(point.norm(), 3) << name;
  }
}

RC_GTEST_PROP(Retarget, AnyTreeOfJointsGivesFiniteKeysOrAMessage, ()) {
  Character tree;
  const int joints = *rc::gen::inRange(1, 30);
  for (int joint = 0; joint < joints; ++joint) {
    const auto name =
        *rc::gen::element<std::string>("", "", "", "hips", "head", "arm.L", "leg.R", "foot.L", "tail", "eye");
    const int parent = *rc::gen::element(joint - 1, joint - 1, *rc::gen::inRange(-1, joint));
    const auto step = [] { return *rc::gen::element(0.0F, 0.0F, 0.3F, -0.3F); };
    tree.joints.push_back({name, parent, {.translation = {step(), step(), step()}}});
  }
  const Vec4 turn = rotation_by({1, 0.5F, 0}).coeffs();
  tree.clips = {{"",
                 {{Channel::kRotation,
                   joints / 2,
                   Interpolation::kLinear,
                   {0, 0.3F},
                   {0, 0, 0, 1, turn.x(), turn.y(), 0, turn.w()}}}}};
  const auto is_sound = [](const Character& actor, const Character& character) {
    Clip clip;
    if (!complaint_of([&] { clip = retargeted(actor, character, {}, kArmSpace); }).empty()) return true;
    return std::ranges::all_of(clip.tracks, [](const Track& track) {
      return Eigen::Map<const Eigen::VectorXf>(track.values.data(), count(track.values)).allFinite();
    });
  };
  RC_ASSERT(is_sound(walker({.cycles = 0.3F}), tree));
  RC_ASSERT(is_sound(tree, mannequin()));
}

TEST(Retarget, ArmsGiveWayToAStoutBodyOnlyAsFarAsTheyMay) {
  Character stout = mannequin({.leg = 0.8F});
  for (Vec3& point : stout.parts[0].alternates[0].meshes[0].surface.points) {
    if (std::abs(std::abs(point.x()) - 0.11F) < 1e-4F && point.y() < 1.3F) point.x() *= 2.6F;
  }
  const int arm = joint_named(stout, "upper_arm.L");
  const Vec3 exact = bone_at(stout, retargeted(walker(), stout), arm, 8);
  const Clip roomy = retargeted(walker(), stout, {}, 8);
  EXPECT_GT(bone_at(stout, roomy, arm, 8).x(), exact.x() + 0.02F);
  EXPECT_LT(limb_error(stout, roomy), 8 / 2 + 1);
}

TEST(Retarget, ABigHeadThatBowsStaysAboveTheGroundAndLeavesTheFeetOnIt) {
  Character actor = walker();
  const Vec4 bow = rotation_by(radians(115) * Vec3::UnitX()).coeffs();
  actor.clips[0].tracks.push_back(
      {Channel::kRotation, joint_named(actor, "spine"), Interpolation::kLinear, {0}, {bow.begin(), bow.end()}});
  const Character character = mannequin({.leg = 0.3F, .arm = 0.3F, .head = 0.9F});
  const Clip clip = retargeted(actor, character);
  EXPECT_GT(points_at(character, clip, 1.3F)[joint_named(character, "head_tip")].y(), 0);
  EXPECT_NEAR(stance_box(character, clip).center().y(), 0.08, 0.005);
}

TEST(Retarget, AFootThatTheCaptureHasUpsideDownIsTheRightWayUp) {
  Character actor = walker();
  const int foot = joint_named(actor, "foot.L");
  const Quat flip = rotation_by(kPi * actor.joints[foot + 1].rest.translation.normalized());
  Track& track = *std::ranges::find(actor.clips[0].tracks, foot, &Track::target);
  for (std::size_t key = 0; key < track.values.size(); key += 4) Eigen::Map<Quat>(&track.values[key]) *= flip;
  const Character character = mannequin({.leg = 0.7F});
  const rig::Pose pose = rig::sample(character, retargeted(actor, character), 1.3F);
  EXPECT_GT(rig::world_transforms(character, pose)[foot].linear().col(1).y(), 0.95F);
}

TEST(Retarget, OneWhoKneelsRestsOnKneesAndInsteps) {
  Character actor = mannequin({.fleshed = false});
  Clip& kneel = actor.clips.emplace_back();
  kneel.tracks.push_back({Channel::kTranslation, 1, Interpolation::kLinear, {0, 1}, {0, 0.48F, 0, 0, 0.48F, 0}});
  for (const auto& [name, degrees] : {std::pair("shin.L", 95.0F), {"shin.R", 95}, {"foot.L", 60}, {"foot.R", 60}}) {
    const Vec4 turn = rotation_by(radians(degrees) * Vec3::UnitX()).coeffs();
    kneel.tracks.push_back(
        {Channel::kRotation, joint_named(actor, name), Interpolation::kLinear, {0}, {turn.begin(), turn.end()}});
  }
  const Character character = mannequin({.leg = 0.6F});
  const Clip clip = retargeted(actor, character);
  EXPECT_LT(bone_at(character, clip, joint_named(actor, "foot.L"), 15).z(), -0.12F);
  const float knee = points_at(character, clip, 0.5F)[joint_named(actor, "shin.L")].y();
  EXPECT_THAT(knee, ::testing::AllOf(::testing::Gt(0.03F), ::testing::Lt(0.1F)));
}

TEST(Retarget, TheSameRigGetsTheSameClip) {
  const Character actor = walker();
  const Character character = mannequin();
  const std::vector<Vec3> copied = points_at(character, retargeted(actor, character, {}, kArmSpace), 0.7F);
  const std::vector<Vec3> original = points_at(actor, actor.clips[0], 0.7F);
  for (int joint = 0; joint < count(copied); ++joint)
    EXPECT_LT((copied[joint] - original[joint]).norm(), 1e-3) << joint;
}

TEST(Retarget, OverridesSwapALimbOrHoldItStill) {
  const Character actor = walker();
  const Character character = mannequin({.leg = 0.7F, .arm_droop = 40});
  const Clip clip = retargeted(actor, character, {{"upper_arm.L", "upper_arm.R"}, {"upper_arm.R", ""}});
  const int left = joint_named(actor, "forearm.L");
  const int right = joint_named(actor, "forearm.R");
  EXPECT_LT(angle_between(bone_at(character, clip, left, 5), bone_at(actor, actor.clips[0], right, 5)), radians(1));
  for (const Track& track : clip.tracks) EXPECT_NE(track.target, right);
  EXPECT_THAT(complaint_of([&] { retargeted(actor, character, {{"head", "Kopf"}}); }),
              HasSubstr("'Kopf', which the motion does not have"));
}

TEST(Retarget, SkeletonsWithNothingInCommonAreRefused) {
  Character worm;
  for (int joint = 0; joint < 5; ++joint) worm.joints.push_back({"", joint - 1, {.translation = Vec3::UnitZ()}});
  EXPECT_THAT(complaint_of([&] { retargeted(walker(), worm); }), HasSubstr("the character has no arms or legs"));
}

TEST(Ends, ACalibrationPoseIsReplacedAndAnOrdinaryFirstFrameIsNot) {
  const Character actor = walker({.rate = 120, .cycles = 0.5F});
  const Body body = study_body(actor);
  const Take walk = take_of(actor, body);
  const int hand = joint_named(actor, "hand.L");
  Take take = walk;
  drop_calibration(body, take);
  EXPECT_EQ(take.frames[0].points[hand], walk.frames[0].points[hand]);
  take.frames[0] = neutral_stance(body);
  drop_calibration(body, take);
  EXPECT_LT((take.frames[0].points[hand] - walk.frames[0].points[hand]).norm(), 0.005);
}

TEST(Ends, ALoopIsNoticedWithOrWithoutItsLastFrame) {
  const Character actor = walker();
  const Body body = study_body(actor);
  for (const int cut : {0, 1, 9}) {
    Take take = take_of(actor, body);
    take.frames.resize(61 - cut);
    EXPECT_EQ(notice_loop(body, take), cut == 1);
    EXPECT_EQ(take.loops, cut < 2);
  }
}

RC_GTEST_PROP(Ends, AnyStretchOfAnUnevenWalkClosesWithoutAJumpOrASlide, ()) {
  Character actor = walker({.cycles = any_between(2.1F, 2.9F)});
  const Vec4 nod = rotation_by(any_between(0.1F, 0.4F) * Vec3::UnitX()).coeffs();
  actor.clips[0].tracks.push_back({Channel::kRotation,
                                   joint_named(actor, "spine"),
                                   Interpolation::kLinear,
                                   {0, 2},
                                   {0, 0, 0, 1, nod.x(), 0, 0, nod.w()}});
  const Body body = study_body(actor);
  Take take = take_of(actor, body);
  const int first = close_loop(body, take);
  const int last = count(take.frames) - 1;
  RC_ASSERT(last % 30 == 0);
  for (const int joint : {body.head, body.arms[0].end}) {
    const auto at = [&](int frame) { return take.frames[frame].points[joint]; };
    RC_ASSERT((at(last) - at(0) - take.travel).norm() < 1e-4F);
    RC_ASSERT(((at(1) - at(0)) - (at(last) - at(last - 1))).norm() < 0.015F);
  }
  const int ankle = joint_named(actor, "foot.L");
  for (int frame = 1; frame <= last; ++frame) {
    const int phase = (first + frame) % 30;
    if (phase > 1 && phase < 17)
      RC_ASSERT((take.frames[frame].points[ankle] - take.frames[frame - 1].points[ankle]).norm() < 1e-3F);
  }
}

TEST(Travel, AWalkInPlaceGetsItsStridesAndLosesThemAgain) {
  Character actor = walker({.in_place = true});
  const Body body = study_body(actor);
  Take take = take_of(actor, body);
  turn_take(body, take, rotation_by(2 * Vec3::UnitY()));
  ASSERT_TRUE(step_off_treadmill(body, take));
  face_forward(body, take);
  carry_root(body, take);
  EXPECT_LT((take.frames.back().points[0] - Vec3(0, 0, 2 * stride_of({}))).norm(), 0.03);
  EXPECT_LT(stance_box(actor, to_clip(actor, body, take, "")).diagonal().norm(), 0.01);
  keep_in_place(body, take);
  for (const Stance& stance : take.frames) EXPECT_LT(std::abs(stance.points[body.hips].z()), 1e-3);
}

}  // namespace
}  // namespace pegbar::motion
