#include "motion/lift/lift.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>

#include "core/rotation.hpp"
#include "motion/body/ranges.hpp"
#include "motion/lift/banded.hpp"
#include "support/errors.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion {
namespace {

using testing::complaint_of;
using testing::Gait;
using ::testing::HasSubstr;
using testing::MannequinShape;

constexpr float kTrackScale = 300;
const MannequinShape kCartoon{.leg = 0.4F, .trunk = 0.45F, .arm = 0.45F, .head = 0.5F};

Body body_of(const MannequinShape& shape = {}) {
  return study_body(testing::mannequin(shape));
}

/// A walk whose every point is known.
struct Performance {
  Body body;
  Take take;
};

Performance walk(const Gait& gait = {}, const MannequinShape& shape = {}) {
  const Character character = testing::mannequin(shape);
  const Body body = study_body(character);
  return {body, to_take(character, body, testing::mannequin_walk(shape, gait))};
}

Vec3 in_camera(const Vec3& point, float yaw) {
  return rotation_by(-radians(yaw) * Vec3::UnitY()) * point;
}

/// `names` gives the track's name for each joint to show; if it is empty, all are shown under their own.
PointTrack film(const Performance& performance, float yaw, const std::map<std::string, std::string>& names = {}) {
  PointTrack track{performance.take.rate, {}, {performance.take.frames.size(), std::vector<std::optional<Vec2>>()}};
  for (const int joint : performance.body.order) {
    const std::string& name = performance.body.bones[joint].name;
    if (!names.empty() && !names.contains(name)) continue;
    track.joints.push_back(names.empty() ? name : names.at(name));
    for (int frame = 0; frame < count(track.frames); ++frame) {
      const Vec3 seen = kTrackScale * in_camera(performance.take.frames[frame].points[joint], yaw);
      track.frames[frame].emplace_back(Vec2(seen.x(), -seen.y()));
    }
  }
  return track;
}

/// The names of the limbs' joints from the shoulder to the wrist and from the hip to the ankle, with `#` for the side.
std::map<std::string, std::string> limb_names(const std::array<std::string, 6>& patterns, const std::string& left,
                                              const std::string& right) {
  const std::array<std::string, 6> own{"upper_arm", "forearm", "hand", "thigh", "shin", "foot"};
  std::map<std::string, std::string> names;
  for (int index = 0; index < count(own); ++index) {
    names[own[index] + ".L"] = std::string(patterns[index]).replace(patterns[index].find('#'), 1, left);
    names[own[index] + ".R"] = std::string(patterns[index]).replace(patterns[index].find('#'), 1, right);
  }
  return names;
}

std::map<std::string, std::string> keypoints() {
  return limb_names({"#_shoulder", "#_elbow", "#_wrist", "#_hip", "#_knee", "#_ankle"}, "left", "right");
}

/// The mean of `measure` over the frames and the limbs' joints, in percent of the height.
float mean_over_limbs(const Body& body, int frames, const std::function<Vec3(int frame, int joint)>& measure) {
  float sum = 0;
  float total = 0;
  for (const auto* limbs : {&body.arms, &body.legs}) {
    for (const Limb& limb : *limbs) {
      for (int frame = 0; frame < frames; ++frame, total += 3) {
        for (const int joint : {limb.upper, limb.lower, limb.end}) sum += measure(frame, joint).norm();
      }
    }
  }
  return 100 * sum / total / body.height;
}

Vec3 from_hips(const Body& body, const Take& take, int frame, int joint) {
  return take.frames[frame].points[joint] - take.frames[frame].points[body.hips];
}

float error_of(const Take& take, const Performance& truth) {
  return mean_over_limbs(truth.body, count(take.frames), [&](int frame, int joint) -> Vec3 {
    return from_hips(truth.body, take, frame, joint) - from_hips(truth.body, truth.take, frame, joint);
  });
}

float acceleration_of(const Body& body, const Take& take) {
  return mean_over_limbs(body, count(take.frames) - 2, [&](int frame, int joint) -> Vec3 {
    const auto at = [&](int later) { return from_hips(body, take, frame + later, joint); };
    return at(0) - 2 * at(1) + at(2);
  });
}

/// The mean angle in degrees between the limbs' bones in a take of any biped and those of the truth.
float limb_angle(const Body& body, const Take& take, const Performance& truth) {
  float sum = 0;
  for (const auto member : {&Body::arms, &Body::legs}) {
    for (const Limb& limb : body.*member) {
      const Limb& model = *std::ranges::find(truth.body.*member, limb.side, &Limb::side);
      for (int frame = 0; frame < count(take.frames); ++frame) {
        const std::vector<Vec3>& got = take.frames[frame].points;
        const std::vector<Vec3>& want = truth.take.frames[frame].points;
        sum += angle_between(got[limb.lower] - got[limb.upper], want[model.lower] - want[model.upper]) +
               angle_between(got[limb.end] - got[limb.lower], want[model.end] - want[model.lower]);
      }
    }
  }
  return sum / 8 / static_cast<float>(take.frames.size()) / radians(1);
}

/// Whether every number is finite, every bone has its length, and no knee is behind the line from hip to ankle.
bool is_sound(const Body& body, const Take& take) {
  return std::ranges::all_of(take.frames, [&](const Stance& stance) {
    const auto whole = [&](int joint) {
      const Bone& bone = body.bones[joint];
      if (bone.parent == kNone) return stance.points[joint].allFinite();
      const Vec3 placed = stance.points[bone.parent] + stance.turns[bone.parent] * bone.offset;
      return (stance.points[joint] - placed).norm() < 1e-3F && stance.turns[joint].coeffs().allFinite();
    };
    const auto knee_forward = [&](const Limb& leg) {
      const Vec3 shin = stance.turns[leg.upper].conjugate() * (stance.points[leg.end] - stance.points[leg.lower]);
      return shin.normalized().z() < 0.05F;
    };
    return std::ranges::all_of(body.order, whole) && std::ranges::all_of(body.legs, knee_forward);
  });
}

class LiftFrom : public ::testing::TestWithParam<float> {};

TEST_P(LiftFrom, RecoversAWalkOnItsOwnSkeleton) {
  const Performance truth = walk();
  const Take take = lift(film(truth, GetParam()), truth.body, GetParam());
  ASSERT_EQ(take.frames.size(), truth.take.frames.size());
  EXPECT_EQ(take.rate, truth.take.rate);
  EXPECT_TRUE(is_sound(truth.body, take));
  EXPECT_LT(error_of(take, truth), 2);
  EXPECT_LT(acceleration_of(truth.body, take), 1.5F * acceleration_of(truth.body, truth.take));

  const auto travel = [&](const Take& of) -> Vec3 {
    return of.frames.back().points[truth.body.hips] - of.frames.front().points[truth.body.hips];
  };
  const Vec3 drift = in_camera(travel(take) - travel(truth.take), GetParam());
  EXPECT_LT(drift.head<2>().norm(), 0.01F);
  EXPECT_LT(std::abs(drift.z()), 0.2F * travel(truth.take).norm());
  for (const Stance& stance : take.frames) EXPECT_NEAR(lowest_point(truth.body, stance), 0, 0.04F);
}

TEST_P(LiftFrom, PutsKeypointsOnAnotherBuild) {
  const Performance truth = walk();
  const Body cartoon = body_of(kCartoon);
  const Take take = lift(film(truth, GetParam(), keypoints()), cartoon, GetParam());
  EXPECT_TRUE(is_sound(cartoon, take));
  EXPECT_LT(limb_angle(cartoon, take, truth), 15);
  for (const Stance& stance : take.frames) EXPECT_GT((stance.turns[cartoon.head] * Vec3::UnitZ()).z(), 0.9F);
}

INSTANTIATE_TEST_SUITE_P(Yaws, LiftFrom, ::testing::Values(0.0F, 45.0F, 90.0F, 215.0F));

TEST(Lift, FindsWhichWayTheFigureFaces) {
  const Performance truth = walk({.cycles = 1});
  // A picture from 120 degrees that is said to be from 30 is of a figure that has turned 90 to its right.
  const Take take = lift(film(truth, 120), truth.body, 30);
  for (const Stance& stance : take.frames) EXPECT_LT((stance.turns[truth.body.hips] * Vec3::UnitZ()).x(), -0.9F);
}

void expect_jitter_gone(const Performance& truth) {
  PointTrack track = film(truth, 45);
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::normal_distribution<float> jitter(0, 0.005F * truth.body.height * kTrackScale);
  for (auto& frame : track.frames) {
    for (auto& point : frame) point = point.value_or(Vec2::Zero()) + Vec2{jitter(random), jitter(random)};
  }
  const Take take = lift(track, truth.body, 45);
  EXPECT_LT(error_of(take, truth), 4);
  EXPECT_LT(acceleration_of(truth.body, take), 1.5F * acceleration_of(truth.body, truth.take));
}

TEST(Lift, TakesOutJitter) {
  expect_jitter_gone(walk());
}

TEST(Lift, TakesOutJitterThatSwampsASlowMotion) {
  Performance slow = walk({.rate = 120, .cycles = 1});
  slow.take.rate = 30;
  expect_jitter_gone(slow);
}

TEST(Lift, ShowsNoSeamInALongClip) {
  const Performance truth = walk({.cycles = 15});
  const Take take = lift(film(truth, 45), truth.body, 45);
  EXPECT_LT(error_of(take, truth), 2);
  for (int frame = 1; frame < count(take.frames); ++frame) {
    for (const int joint : truth.body.order) {
      const auto spin = [&](const Take& of) {
        return of.frames[frame].turns[joint].angularDistance(of.frames[frame - 1].turns[joint]);
      };
      ASSERT_LT(spin(take), spin(truth.take) + radians(15)) << truth.body.bones[joint].name << " at " << frame;
    }
  }
}

TEST(Lift, LeavesAWalkInPlaceWhereItIs) {
  const Performance truth = walk({.in_place = true});
  const Take take = lift(film(truth, 45), truth.body, 45);
  EXPECT_LT((take.frames.back().points[truth.body.hips] - take.frames.front().points[truth.body.hips]).norm(), 0.03F);
}

TEST(Lift, TellsItsOwnNamesFromItsOwnLengths) {
  const Performance truth = walk();
  for (const MannequinShape& shape : {kCartoon, MannequinShape{.arm = 0.75F}}) {
    const Body body = body_of(shape);
    EXPECT_LT(limb_angle(body, lift(film(truth, 60), body, 60), truth), 10);
  }
}

TEST(Lift, KnowsTheUsualNamesForJoints) {
  const Performance truth = walk({.cycles = 1});
  const Take expected = lift(film(truth, 60, keypoints()), truth.body, 60);
  for (const auto& names : {
           limb_names({"#Shoulder", "#Elbow", "#Wrist", "#Hip", "#Knee", "#Foot"}, "L", "R"),
           limb_names({"rig:#Arm", "rig:#ForeArm", "rig:#Hand", "rig:#UpLeg", "rig:#Leg", "rig:#Foot"}, "Left",
                      "Right"),
           limb_names({"arm_#", "lower_arm_#", "hand_#", "leg_#", "lower_leg_#", "foot_#"}, "l", "r"),
       }) {
    EXPECT_LT(error_of(lift(film(truth, 60, names), truth.body, 60), {truth.body, expected}), 0.01F);
  }
}

TEST(Lift, FollowsTheUsersMap) {
  const Performance truth = walk({.cycles = 1});
  const JointMap map = limb_names({"a#", "b#", "c#", "d#", "e#", "f#"}, "1", "2");
  const PointTrack track = film(truth, 60, map);
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 60); }), HasSubstr("do not show a figure"));
  EXPECT_LT(limb_angle(truth.body, lift(track, truth.body, 60, map), truth), 12);
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 60, {{"wing", "a1"}}); }), HasSubstr("\"wing\""));
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 60, {{"head", "z9"}}); }), HasSubstr("\"z9\""));
}

TEST(Lift, BridgesGapsAndIgnoresGlitches) {
  const Performance truth = walk();
  PointTrack track = film(truth, 45);
  for (int frame = 0; frame < count(track.frames); ++frame) {
    for (int joint = 0; joint < count(track.joints); ++joint) {
      std::optional<Vec2>& point = track.frames[frame][joint];
      if ((frame * 3 + joint) % 11 == 0 || track.joints[joint] == "neck") point.reset();
      if (point && frame == 5 + 2 * joint) *point += Vec2(150, -120);
    }
  }
  track.frames[30].clear();
  track.frames[31].resize(4);
  EXPECT_LT(error_of(lift(track, truth.body, 45), truth), 3);
}

TEST(Lift, HoldsDrawingsThatAreOnTwos) {
  Performance truth = walk();
  for (int frame = 1; frame < count(truth.take.frames); frame += 2)
    truth.take.frames[frame] = truth.take.frames[frame - 1];
  const Take take = lift(film(truth, 45), truth.body, 45);
  EXPECT_LT(error_of(take, truth), 2);
  EXPECT_EQ(take.frames[10].points, take.frames[11].points);
}

TEST(Lift, KeepsAFlatCutoutsLimbsInTheirPlanes) {
  PointTrack track{24,
                   {"left_hip", "left_knee", "left_ankle", "left_shoulder", "right_hip", "right_knee", "right_ankle",
                    "right_shoulder"},
                   {}};
  const auto down = [](float angle) { return Vec2(std::sin(angle), std::cos(angle)); };
  for (int frame = 0; frame < 48; ++frame) {
    auto& points = track.frames.emplace_back();
    for (const float phase : {static_cast<float>(frame) * kPi / 12, static_cast<float>(frame + 12) * kPi / 12}) {
      const float thigh = 0.1F + 0.45F * std::sin(phase);
      const Vec2 knee = 60 * down(thigh);
      points.insert(points.end(),
                    {Vec2::Zero(), knee, Vec2(knee + 60 * down(thigh - 0.5F - 0.4F * std::cos(phase))), Vec2(0, -110)});
    }
  }
  const Body body = body_of();
  // Its knees point to the picture's right, which from the front is +X.
  for (const Stance& stance : lift(track, body, 0).frames) {
    EXPECT_GT((stance.turns[body.hips] * Vec3::UnitZ()).x(), 0.95F);
    for (const Limb& leg : body.legs) EXPECT_NEAR(stance.points[leg.end].z(), stance.points[leg.upper].z(), 0.07F);
  }
}

TEST(Lift, PosesOneFrameAndKeepsAStillFigureStill) {
  const Performance truth = walk({.cycles = 1});
  PointTrack track = film(truth, 45);
  track.frames.resize(1);
  EXPECT_LT(error_of(lift(track, truth.body, 45), truth), 4);
  track.frames.resize(20, std::vector(track.frames.front()));
  const Take take = lift(track, truth.body, 45);
  EXPECT_LT(error_of(take, {truth.body, {.frames = std::vector(20, take.frames.front())}}), 0.05F);
}

TEST(Lift, NamesWhatATrackLacks) {
  const Performance truth = walk({.cycles = 1});
  PointTrack track = film(truth, 0);
  EXPECT_THAT(complaint_of([&] { lift(track, Body(), 0); }), HasSubstr("no skeleton"));
  for (auto& frame : track.frames) std::ranges::fill(frame, Vec2(3, 4));
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 0); }), HasSubstr("different places"));
  for (auto& frame : track.frames) frame.clear();
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 0); }), HasSubstr("do not show a figure"));
  track.frames.clear();
  EXPECT_THAT(complaint_of([&] { lift(track, truth.body, 0); }), HasSubstr("no frames"));
}

RC_GTEST_PROP(Lift, MakesASoundTakeOfAnyPointsOrSaysWhyNot, ()) {
  static const Performance truth = walk({.cycles = 1});
  PointTrack track = film(truth, 0, *rc::gen::arbitrary<bool>() ? keypoints() : JointMap());
  track.rate = *rc::gen::element(0.1F, 12.0F, 1000.0F);
  track.frames.resize(*rc::gen::inRange(1, 9));
  // Few places, so that points often coincide.
  const auto place = rc::gen::resize(100, rc::gen::inRange(-3, 4));
  for (auto& frame : track.frames) {
    for (auto& point : frame) point = *place < -1 ? std::nullopt : std::optional(Vec2{*place, *place});
  }
  Take take;
  if (!complaint_of([&] { take = lift(track, truth.body, 30); }).empty()) return;
  RC_ASSERT(take.frames.size() == track.frames.size());
  RC_ASSERT(is_sound(truth.body, take));
}

RC_GTEST_PROP(BandedSystem, FindsTheValuesThatItsRowsWereMadeFrom, ()) {
  const int reach = *rc::gen::inRange(0, 5);
  const auto values = *rc::gen::container<std::vector<int>>(reach + *rc::gen::inRange(1, 20), rc::gen::inRange(-9, 10));
  BandedSystem system(count(values), reach);
  for (int first = 0; first < count(values); ++first) {
    system.add_row(first, {1}, values[first], 0.5);
    std::vector<double> row;
    double goal = 0;
    for (int index = first; index <= std::min(first + reach, count(values) - 1); ++index) {
      goal += row.emplace_back(*rc::gen::inRange(-9, 10)) * values[index];
    }
    system.add_row(first, row, goal, 3);
  }
  const std::vector<double> solved = system.solve();
  for (int index = 0; index < count(values); ++index) RC_ASSERT(std::abs(solved[index] - values[index]) < 1e-8);
}

TEST(JointRanges, HoldAWalkAndKeepKneesFromBendingBack) {
  const Performance truth = walk({.cycles = 1});
  const std::vector<Range> ranges = joint_ranges(truth.body);
  for (const Stance& stance : truth.take.frames) {
    for (const int joint : truth.body.order) {
      const Bone& bone = truth.body.bones[joint];
      if (bone.parent == kNone) continue;
      const Vec3 turn = rotation_vector(stance.turns[bone.parent].conjugate() * stance.turns[joint]);
      EXPECT_LT(Box3(ranges[joint].least, ranges[joint].most).exteriorDistance(turn), 1e-3F) << bone.name;
    }
  }
  for (const Limb& leg : truth.body.legs) EXPECT_EQ(ranges[leg.lower].least.x(), 0);
}

}  // namespace
}  // namespace pegbar::motion
