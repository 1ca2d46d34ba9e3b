#include <random>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/rotation.hpp"
#include "motion/sketch/fit.hpp"
#include "motion/sketch/ink.hpp"
#include "motion/sketch/storyboard.hpp"
#include "support/errors.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion {
namespace {

using ::testing::HasSubstr;

constexpr float kPixelsPerMetre = 300;

/// A mannequin, a stance of it to be drawn, and the page.
struct Sitting {
  explicit Sitting(const testing::MannequinShape& shape = {})
      : character(testing::mannequin(shape)), body(study_body(character)), truth(body.rest) {}

  [[nodiscard]] int joint(const std::string& name) const { return testing::joint_named(character, name); }

  void turn(const std::string& name, float x, float y, float z) {
    turn_branch(body, truth, joint(name), rotation_by(Vec3(x, y, z) * radians(1)));
  }

  void strike_pose() {
    turn("hand.L", 0, 0, 30);
    turn("hand.R", 0, 0, -30);
    turn("forearm.L", 0, -60, 0);
    turn("upper_arm.L", -70, 0, 20);
    turn("forearm.R", 0, 40, 0);
    turn("upper_arm.R", 60, 0, 25);
    turn("shin.L", 60, 0, 0);
    turn("shin.R", 35, 0, 0);
    turn("thigh.L", -45, 0, 25);
    turn("thigh.R", -10, -35, -12);
    turn("spine", 0, 0, 10);
  }

  [[nodiscard]] Vec2 seen(const Vec3& point) const {
    const float across = point.x() * std::cos(radians(options.yaw)) - point.z() * std::sin(radians(options.yaw));
    return origin + kPixelsPerMetre * Vec2(across, -point.y());
  }

  [[nodiscard]] Stroke through(const std::vector<std::string>& names, const std::string& side = "") const {
    Stroke stroke;
    for (const std::string& name : names)
      stroke.push_back(seen(truth.points[joint(name.ends_with('.') ? name + side : name)]));
    return stroke;
  }

  [[nodiscard]] std::vector<Stroke> stick_figure() const {
    std::vector<Stroke> strokes{through({"hips", "spine", "chest", "neck", "head", "head_tip"})};
    for (const std::string side : {"L", "R"}) {
      strokes.push_back(through({"chest", "collar.", "upper_arm.", "forearm."}, side));
      strokes.push_back(through({"forearm.", "hand."}, side));
      strokes.push_back(through({"hand.", "hand_tip."}, side));
      strokes.push_back(through({"hips", "thigh.", "shin.", "foot.", "toe.", "toe_tip."}, side));
    }
    return strokes;
  }

  [[nodiscard]] SketchedPose pose(std::vector<Stroke> strokes, std::span<const SketchedPose> before = {}) const {
    const auto framings = [&] {
      return std::vector<Framing>{{origin + Vec2(0, 70), 1.2F * kPixelsPerMetre}, {origin, kPixelsPerMetre}};
    };
    return pose_by_sketch(character, body, {std::move(strokes), Vec2(800, 800), {}}, framings, options, before);
  }

  /// The worst joint's distance in the picture, with the hips together, in heights.
  [[nodiscard]] float miss(const Stance& found) const {
    float worst = 0;
    for (const int index : body.order) {
      if (!descends(body, index, body.hips)) continue;
      const Vec2 off =
          seen(found.points[index] - found.points[body.hips]) - seen(truth.points[index] - truth.points[body.hips]);
      worst = std::max(worst, off.norm() / kPixelsPerMetre / body.height);
    }
    return worst;
  }

  [[nodiscard]] Vec3 bone(const Stance& stance, const std::string& from, const std::string& to) const {
    return stance.points[joint(to)] - stance.points[joint(from)];
  }

  Character character;
  Body body;
  Stance truth;
  SketchOptions options;
  Vec2 origin{400, 700};
};

Stroke ring(const Vec2& centre, float radius) {
  Stroke stroke;
  for (int step = 0; step <= 36; ++step) {
    const float angle = radians(10) * static_cast<float>(step);
    stroke.emplace_back(centre + radius * Vec2(std::cos(angle), std::sin(angle)));
  }
  return stroke;
}

RC_GTEST_PROP(SketchFit, JacobianMatchesFiniteDifferences, ()) {
  const Sitting sitting;
  const sketch::Armature armature = sketch::make_armature(sitting.body, sitting.body.rest, 30);
  sketch::Freedom freedom = sketch::no_freedom(armature);
  sketch::Posture posture = sketch::start_posture(armature);
  const auto some = [] { return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-100, 100))) / 100; };
  for (int node = 0; node < count(armature.nodes); ++node) {
    freedom.turns[node] = node % 5 != 4;
    freedom.slack[node] = static_cast<float>(node % 2);
    posture.turns[node] = Vec3(some(), some(), some());
    posture.lengths[node] = 1 + some() / 2;
  }
  posture.scale = 1.3F;
  sketch::Site site;
  for (int term = 0; term < 3; ++term) {
    site.add(
        {*rc::gen::resize(100, rc::gen::inRange(0, count(armature.nodes))), some(), Vec3(some(), some(), some()) / 10});
  }
  const Eigen::Matrix3Xf jacobian = sketch::jacobian(armature, freedom, posture, site);
  constexpr float kStep = 0.01F;
  for (Eigen::Index column = 0; column < jacobian.cols(); ++column) {
    const auto moved = [&](float by) {
      Eigen::VectorXf step = Eigen::VectorXf::Zero(jacobian.cols());
      step[column] = by;
      return site.in(sketch::frames_of(armature, sketch::stepped(freedom, posture, step)));
    };
    RC_ASSERT(((moved(kStep) - moved(-kStep)) / (2 * kStep) - jacobian.col(column)).norm() < 1e-3F);
  }
}

TEST(SketchMatching, DrawsABoneOntoItsLineAndIgnoresAStray) {
  const Sitting sitting;
  const sketch::Armature armature = sketch::make_armature(sitting.body, sitting.body.rest, 0);
  const sketch::Chain& arm = armature.chains.back();
  const int shoulder = arm.nodes[arm.root];
  const int elbow = arm.nodes[arm.root + 1];
  sketch::Posture posture = sketch::start_posture(armature);
  const sketch::Frames rest = sketch::frames_of(armature, posture);
  const Vec2 from = rest.points[shoulder].head<2>();
  const Vec2 to = from + Eigen::Rotation2Df(0.5F) * (rest.points[elbow].head<2>() - from);
  std::vector<sketch::Dot> dots;
  sketch::add_dots(sketch::resampled({from, to}, sketch::kSpacing), kNone, dots);
  sketch::add_dots(sketch::resampled({to + Vec2(0, 0.1F), to + Vec2(0.1F, 0.2F)}, sketch::kSpacing), kNone, dots);
  sketch::Freedom freedom = sketch::no_freedom(armature);
  freedom.placed = false;
  freedom.turns[shoulder] = true;
  const auto features = [&](const sketch::Frames& frames) {
    std::vector<sketch::Feature> found(14);
    for (int i = 0; i < count(found); ++i) {
      found[i] = {sketch::Site::between(shoulder, elbow, (static_cast<float>(i) + 0.5F) / 14),
                  sketch::Site::bone(shoulder, elbow).in(frames).head<2>().normalized()};
    }
    return found;
  };
  sketch::match_points(armature, freedom, dots, features, {}, {.first = 0.1F, .last = 0.01F, .rounds = 20}, posture);
  EXPECT_LT((sketch::frames_of(armature, posture).points[elbow].head<2>() - to).norm(), 0.012F);
}

TEST(StickFigure, NineInTenLandAtAnySizeAndPlaceInAnyOrderAndDirection) {
  int landed = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Sitting sitting;
    sitting.options.yaw = std::array{0.0F, 40.0F, -40.0F}[seed % 3];
    sitting.strike_pose();
    std::vector<Stroke> strokes = sitting.stick_figure();
    strokes.push_back({{90, 640}, {170, 600}});
    std::mt19937 dice(seed);
    const float zoom = std::array{0.003F, 1.0F, 40.0F}[seed / 10];
    for (Stroke& stroke : strokes) {
      stroke = sketch::resampled(stroke, 10);
      for (Vec2& point : stroke) {
        for (float& value : point) value += static_cast<float>(dice() % 5);
        point = zoom * (point - Vec2(900, 200));
      }
      if (dice() % 2 == 0) std::ranges::reverse(stroke);
    }
    std::ranges::shuffle(strokes, dice);
    const SketchedPose found = sitting.pose(strokes);
    landed += static_cast<int>(sitting.miss(found.stance) < 0.03F);
    EXPECT_NEAR(lowest_point(sitting.body, found.stance), 0, 1e-4) << seed;
  }
  EXPECT_GE(landed, 27);
}

TEST(StickFigure, AKneeSeenFromTheFrontBendsTheRightWay) {
  Sitting sitting;
  sitting.strike_pose();
  const Stance found = sitting.pose(sitting.stick_figure()).stance;
  EXPECT_GT(sitting.bone(found, "thigh.L", "shin.L").z(), 0.15F);
  EXPECT_LT(sitting.bone(found, "shin.L", "foot.L").z(), sitting.bone(found, "thigh.L", "shin.L").z());
}

TEST(StickFigure, InOtherProportionsGivesItsDirections) {
  const Sitting sitting({.leg = 0.3F, .arm = 0.4F, .head = 0.6F});
  const SketchedPose found = sitting.pose({ring({200, 90}, 38),
                                           {{200, 128}, {200, 280}},
                                           {{200, 165}, {125, 165}, {125, 90}},
                                           {{200, 165}, {255, 220}, {310, 275}},
                                           {{200, 280}, {200, 470}},
                                           {{200, 280}, {335, 415}}});
  EXPECT_FALSE(found.traced);
  const auto off = [&](const std::string& from, const std::string& to, float x, float y) {
    return angle_between(sitting.bone(found.stance, from, to), Vec3(x, y, 0));
  };
  EXPECT_LT(off("upper_arm.R", "forearm.R", -1, 0), radians(15));
  EXPECT_LT(off("forearm.R", "hand.R", 0, 1), radians(15));
  EXPECT_LT(off("upper_arm.L", "hand.L", 1, -1), radians(15));
  EXPECT_LT(off("thigh.L", "foot.L", 1, -1), radians(15));
  EXPECT_LT(off("thigh.R", "foot.R", 0, -1), radians(15));
}

/// The farthest that any joint outside that branch has moved.
float moved_outside(const Sitting& sitting, const Stance& found, const std::string& branch) {
  float most = 0;
  for (const int joint : sitting.body.order) {
    if (descends(sitting.body, joint, sitting.joint(branch))) continue;
    most = std::max(most, (found.points[joint] - sitting.body.rest.points[joint]).norm());
  }
  return most;
}

TEST(OneLimb, MovesAloneInTheFramingThatFits) {
  Sitting sitting;
  sitting.turn("forearm.R", 0, 0, -70);
  sitting.turn("upper_arm.R", 0, 0, 30);
  const SketchedPose found = sitting.pose({sitting.through({"upper_arm.R", "forearm.R", "hand.R", "hand_tip.R"})});
  EXPECT_EQ(found.kind, SketchKind::kStickLimbs);
  EXPECT_LT(sitting.miss(found.stance), 0.02F);
  EXPECT_LT(moved_outside(sitting, found.stance, "upper_arm.R"), 1e-5F);
}

TEST(OneLimb, MayBeAnOutline) {
  Sitting sitting;
  sitting.turn("upper_arm.L", 0, 0, 50);
  const Stroke arm = sitting.through({"upper_arm.L", "hand_tip.L"});
  const Vec2 aside = 11 * (arm[1] - arm[0]).unitOrthogonal();
  const SketchedPose found = sitting.pose({{arm[0] + aside, arm[1] + aside, arm[1] - aside, arm[0] - aside}});
  EXPECT_EQ(found.kind, SketchKind::kLimbOutlines);
  EXPECT_LT(sitting.miss(found.stance), 0.03F);
  EXPECT_LT(moved_outside(sitting, found.stance, "upper_arm.L"), 1e-5F);
}

TEST(Stretch, ReachesALongArmOnlyWhenAsked) {
  Sitting sitting;
  sitting.turn("upper_arm.L", 0, 0, 30);
  const float own = sitting.bone(sitting.truth, "upper_arm.L", "hand.L").norm();
  const Vec3 further = 0.3F * sitting.bone(sitting.truth, "upper_arm.L", "hand.L");
  for (const std::string name : {"forearm.L", "hand.L", "hand.L", "hand_tip.L", "hand_tip.L"}) {
    sitting.truth.points[sitting.joint(name)] += further;
  }
  const Stance rigid = sitting.pose(sitting.stick_figure()).stance;
  EXPECT_NEAR(sitting.bone(rigid, "upper_arm.L", "hand.L").norm(), own, 0.02F);
  EXPECT_LT(angle_between(sitting.bone(rigid, "upper_arm.L", "hand.L"), further), radians(15));
  sitting.options.stretch = true;
  const Stance stretched = sitting.pose(sitting.stick_figure()).stance;
  for (const std::string name : {"forearm.L", "hand.L", "hand.R"}) {
    const Vec3 off = sitting.bone(stretched, "hips", name) - sitting.bone(sitting.truth, "hips", name);
    EXPECT_LT(off.head<2>().norm(), 0.03F * sitting.body.height) << name;
  }
}

TEST(LineOfAction, BendsTheSpineAndALegAndLeavesTheArms) {
  const Sitting sitting;
  const SketchedPose found = sitting.pose({{{1330, 50}, {1255, 150}, {1215, 260}, {1225, 360}, {1280, 470}}});
  EXPECT_EQ(found.kind, SketchKind::kLineOfAction);
  EXPECT_LT(angle_between(sitting.bone(found.stance, "hips", "head"), Vec3(0.48F, 1, 0)), radians(15));
  Vec3 following = sitting.bone(found.stance, "thigh.L", "foot.L");
  Vec3 standing = sitting.bone(found.stance, "thigh.R", "foot.R");
  if (following.x() < standing.x()) std::swap(following, standing);
  EXPECT_LT(angle_between(following, Vec3(0.3F, -1, 0)), radians(10));
  EXPECT_LT(angle_between(standing, -Vec3::UnitY()), radians(3));
  EXPECT_LT(found.stance.turns[sitting.joint("hand.L")].angularDistance(found.stance.turns[sitting.joint("chest")]),
            1e-3F);
}

TEST(Storyboard, KeepsTravelLeapsAndSides) {
  Sitting sitting;
  sitting.options.yaw = 90;
  sitting.turn("upper_arm.L", 0, 0, -70);
  sitting.turn("upper_arm.R", 0, 0, 70);
  sitting.turn("upper_arm.L", 30, 0, 0);
  sitting.turn("upper_arm.R", -30, 0, 0);
  sitting.turn("thigh.R", 25, 0, 0);
  sitting.turn("thigh.L", -25, 0, 0);
  std::vector<SketchedPose> keys;
  for (const Vec2& origin : {Vec2(900, 700), Vec2(600, 550), Vec2(300, 706)}) {
    sitting.origin = origin;
    keys.push_back(sitting.pose(sitting.stick_figure(), keys));
  }
  const Take take = storyboard_take(sitting.body, keys, 90);
  ASSERT_EQ(count(take.frames), 25);
  EXPECT_NEAR(take.frames[24].points[sitting.body.hips].z() - take.frames[0].points[sitting.body.hips].z(), 2, 0.08F);
  EXPECT_NEAR(lowest_point(sitting.body, take.frames[0]), 0, 1e-4F);
  EXPECT_NEAR(lowest_point(sitting.body, take.frames[12]), 0.52F, 0.04F);
  const float stride = sitting.bone(take.frames[0], "foot.R", "foot.L").z();
  for (const Stance& frame : take.frames) EXPECT_NEAR(sitting.bone(frame, "foot.R", "foot.L").z(), stride, 0.1F);
}

TEST(BadSketch, WithoutStrokesOrAFigureIsRefused) {
  const Sitting sitting;
  const auto complaint = [&](const std::vector<Stroke>& strokes) {
    return testing::complaint_of([&] { return sitting.pose(strokes); });
  };
  EXPECT_THAT(complaint({}), HasSubstr("no strokes"));
  EXPECT_THAT(complaint({{{5, 5}}, {{9, 9}, {9, 9}}}), HasSubstr("no strokes"));
  EXPECT_THAT(complaint({ring({50, 50}, 20)}), HasSubstr("no figure"));
}

RC_GTEST_PROP(BadSketch, AnyScribbleGivesASoundPoseOrAMessage, ()) {
  Sitting sitting({.tail = true});
  sitting.options.stretch = *rc::gen::arbitrary<bool>();
  std::mt19937 dice(*rc::gen::arbitrary<unsigned>());
  std::vector<Stroke> strokes(1 + dice() % 5);
  for (Stroke& stroke : strokes) {
    stroke.resize(1 + dice() % 4);
    for (Vec2& point : stroke) point = Vec2(dice() % 9, dice() % 9) * 90;
  }
  Stance found = sitting.body.rest;
  testing::complaint_of([&] { found = sitting.pose(strokes).stance; });
  for (const Vec3& point : found.points) RC_ASSERT(point.norm() < 10);
}

}  // namespace
}  // namespace pegbar::motion
