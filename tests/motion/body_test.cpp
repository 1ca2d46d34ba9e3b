#include "motion/body/body.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "disguise.hpp"
#include "motion/contacts.hpp"
#include "motion/take.hpp"

namespace pegbar::motion {
namespace {

using namespace pegbar::testing;

/// The limbs of one side as lists of joints, without their toes.
std::vector<std::array<int, 3>> limbs_on(const std::vector<Limb>& limbs, Side side) {
  std::vector<std::array<int, 3>> found;
  for (const Limb& limb : limbs) {
    if (limb.side == side) found.push_back({limb.upper, limb.lower, limb.end});
  }
  return found;
}

std::array<int, 3> joints_named(const Character& character, const std::array<std::string, 3>& names) {
  return {joint_named(character, names[0]), joint_named(character, names[1]), joint_named(character, names[2])};
}

TEST(Labels, TheUsualConventionsGiveRoleAndSide) {
  const std::vector<std::tuple<std::string, Role, Side>> cases{{"mixamorig:LeftForeArm", Role::kForearm, Side::kLeft},
                                                               {"DEF-upper_arm.R.001", Role::kUpperArm, Side::kRight},
                                                               {"Bip01 L Calf", Role::kShin, Side::kLeft},
                                                               {"rShldr", Role::kUpperArm, Side::kRight},
                                                               {"lfemur", Role::kThigh, Side::kLeft},
                                                               {"RIGHT_HIP", Role::kThigh, Side::kRight},
                                                               {"LeftHandThumb1", Role::kFinger, Side::kLeft},
                                                               {"ball_r", Role::kToe, Side::kRight},
                                                               {"left_foot_index", Role::kToe, Side::kLeft},
                                                               {"pelvis", Role::kHips, Side::kMiddle},
                                                               {"LowerBack", Role::kSpine, Side::kMiddle},
                                                               {"Rear", Role::kOther, Side::kMiddle},
                                                               {"leaf", Role::kOther, Side::kMiddle},
                                                               {"", Role::kOther, Side::kMiddle}};
  for (const auto& [name, role, side] : cases) {
    EXPECT_EQ(label_named(name).role, role) << name;
    EXPECT_EQ(label_named(name).side, side) << name;
  }
  EXPECT_EQ(label_named("LeftShoulder", "LeftArm").role, Role::kCollar);
  EXPECT_EQ(label_named("left_shoulder", "left_elbow").role, Role::kUpperArm);
}

RC_GTEST_PROP(Anatomy, IsFoundWithNoNamesInAnySpace, ()) {
  MannequinShape shape = any_shape();
  shape.fleshed = *rc::gen::arbitrary<bool>();
  shape.tail = *rc::gen::arbitrary<bool>();
  const Character named = mannequin(shape);
  Character character = named;
  forget_names(character);
  scramble_axes(character);
  const float yaw = radians(*rc::gen::element(0.0F, 90.0F, 180.0F, -90.0F));
  const bool z_up = !shape.fleshed && *rc::gen::arbitrary<bool>();
  const Quat tip = rotation_by((z_up ? kPi / 2 : 0) * Vec3::UnitX());
  change_space(character, tip * rotation_by(yaw * Vec3::UnitY()), *rc::gen::element(1.0F, 100.0F, 0.01F));

  const Body body = study_body(character);
  RC_ASSERT(body.upright);
  RC_ASSERT(body.hips == joint_named(named, "hips"));
  RC_ASSERT(body.chest == joint_named(named, "chest"));
  RC_ASSERT(body.head == joint_named(named, "head"));
  RC_ASSERT(limbs_on(body.arms, Side::kLeft) ==
            std::vector{joints_named(named, {"upper_arm.L", "forearm.L", "hand.L"})});
  RC_ASSERT(limbs_on(body.legs, Side::kRight) == std::vector{joints_named(named, {"thigh.R", "shin.R", "foot.R"})});
  RC_ASSERT(body.facing.angularDistance(rotation_by(yaw * Vec3::UnitY())) < 1e-3F);
  RC_ASSERT(body.to_y_up.angularDistance(tip.conjugate()) < 1e-3F);
  if (shape.tail) RC_ASSERT(body.bones[joint_named(named, "tail_2")].role == Role::kTail);

  const Stance neutral = neutral_stance(body);
  const Limb& arm = body.arms.front();
  const Vec3 out(static_cast<float>(arm.side), 0, 0);
  RC_ASSERT(angle_between(neutral.points[arm.end] - neutral.points[arm.upper], out) < 1e-2F);
}

TEST(Anatomy, AHeadThatLeansFarToOneSideIsNoArm) {
  Character character;
  const auto add = [&](const std::string& name, const std::string& parent, const Vec3& offset) {
    character.joints.push_back({name, parent.empty() ? kNone : joint_named(character, parent), {}});
    character.joints.back().rest.translation = offset;
  };
  add("hips", "", {0, 0.4F, 0});
  add("chest", "hips", {0, 0.2F, 0});
  add("head", "chest", {-0.02F, 0.1F, 0});
  add("head_top", "head", {-0.1F, 0.22F, 0});
  for (const auto& [side, x] : {std::pair<std::string, float>(".L", 1), {".R", -1}}) {
    add("arm" + side, "chest", {0.17F * x, 0, 0});
    add("hand" + side, "arm" + side, {0.2F * x, -0.13F, 0});
    add("leg" + side, "hips", {0.09F * x, 0, 0});
    add("foot" + side, "leg" + side, {0.1F * x, -0.4F, 0});
  }
  const Body body = study_body(character);
  EXPECT_EQ(body.head, joint_named(character, "head"));
  EXPECT_EQ(body.arms.size(), 2);
}

TEST(Anatomy, SixArmsAreCountedFromTheTop) {
  const Character character = mannequin({.arm_pairs = 3});
  const auto arms = limbs_on(study_body(character).arms, Side::kLeft);
  ASSERT_EQ(arms.size(), 3);
  EXPECT_EQ(arms[0], joints_named(character, {"upper_arm.L", "forearm.L", "hand.L"}));
  EXPECT_EQ(arms[2], joints_named(character, {"upper_arm3.L", "forearm3.L", "hand3.L"}));
}

TEST(Anatomy, SidesThatAreNamedAsTheViewerSeesThemAreStillTheBodysOwn) {
  const Character named = mannequin();
  Character character = named;
  for (Joint& joint : character.joints) {
    if (joint.name.ends_with(".L") || joint.name.ends_with(".R")) joint.name.back() ^= 'L' ^ 'R';
  }
  EXPECT_EQ(study_body(character).bones[joint_named(named, "hand.L")].side, Side::kLeft);
}

TEST(Anatomy, AFootThatHangsFromTheRootBelongsToItsLeg) {
  for (const bool fleshed : {true, false}) {
    Character character = mannequin({.fleshed = fleshed});
    const int foot = joint_named(character, "foot.L");
    character.joints[foot].rest.translation = points_at(character, {}, 0)[foot];
    character.joints[foot].parent = 0;
    EXPECT_EQ(limbs_on(study_body(character).legs, Side::kLeft),
              std::vector{joints_named(character, {"thigh.L", "shin.L", "foot.L"})});
  }
}

TEST(Anatomy, ChainsThatAnExporterFlattenedAreOneBodyAgain) {
  const Character named = mannequin({.tail = true});
  Character character = named;
  const std::vector<Vec3> points = points_at(character, {}, 0);
  for (const char* name : {"thigh.L", "thigh.R", "collar.L", "collar.R", "upper_arm.L", "upper_arm.R", "tail"}) {
    Joint& joint = character.joints[joint_named(named, name)];
    joint.rest.translation = points[joint_named(named, name)];
    joint.parent = 0;
  }
  forget_names(character);
  const Body body = study_body(character);
  EXPECT_EQ(limbs_on(body.arms, Side::kRight),
            std::vector{joints_named(named, {"upper_arm.R", "forearm.R", "hand.R"})});
  EXPECT_EQ(limbs_on(body.legs, Side::kLeft), std::vector{joints_named(named, {"thigh.L", "shin.L", "foot.L"})});
  EXPECT_TRUE(descends(body, joint_named(named, "tail_3"), body.hips));
}

TEST(Anatomy, ASwordIsNoPartOfTheArm) {
  Character character = mannequin({.fleshed = false});
  character.joints.push_back({"Sword", joint_named(character, "hand.R"), {.translation = {-0.1F, 0, 0}}});
  character.joints.push_back({"end", count(character.joints) - 1, {.translation = {-0.7F, 0, 0}}});
  const Body body = study_body(character);
  EXPECT_EQ(limbs_on(body.arms, Side::kRight),
            std::vector{joints_named(character, {"upper_arm.R", "forearm.R", "hand.R"})});
  EXPECT_EQ(body.bones[joint_named(character, "Sword")].role, Role::kOther);
}

TEST(Anatomy, AFileSavedInAPoseIsStudiedAsItWasBound) {
  Character character = mannequin();
  const float height = study_body(character).height;
  character.joints[joint_named(character, "hips")].rest.rotation = rotation_by({0.5F, 0.3F, 0});
  character.joints[joint_named(character, "chest")].rest.rotation = rotation_by({1, 0, 0.4F});
  const Body body = study_body(character);
  EXPECT_TRUE(body.upright);
  EXPECT_NEAR(body.height, height, 1e-4);
  EXPECT_NEAR(body.rest.turns[body.hips].angularDistance(rotation_by({0.5F, 0.3F, 0})), 0, 1e-3);
}

RC_GTEST_PROP(Takes, AClipSurvivesBeingATake, ()) {
  const MannequinShape shape = any_shape();
  Character character = mannequin(shape);
  change_space(character, rotation_by(any_between(-3, 3) * Vec3::UnitY()), *rc::gen::element(1.0F, 0.01F));
  const Clip clip = mannequin_walk(shape, {.rate = 12, .cycles = 1});
  const Body body = study_body(character);
  const Clip again = to_clip(character, body, to_take(character, body, clip), "again");
  const std::vector<Vec3> before = points_at(character, clip, 0.75F);
  const std::vector<Vec3> after = points_at(character, again, 0.75F);
  for (int joint = 0; joint < count(before); ++joint)
    RC_ASSERT((before[joint] - after[joint]).norm() < 2e-4F * body.height);
}

TEST(Footing, FindsTheStanceOfAWalkOnTheGroundAndInPlace) {
  const Character character = mannequin();
  const Body body = study_body(character);
  const Limb& left = *std::ranges::find(body.legs, Side::kLeft, &Limb::side);
  for (const bool in_place : {false, true}) {
    const Take take = to_take(character, body, mannequin_walk({}, {.in_place = in_place}));
    EXPECT_NEAR(treadmill_speed(body, take, 0).z(), in_place ? stride_of({}) : 0, 0.02);
    const std::vector<float> planted = footing(body, left, take, 0);
    for (const int frame : {32, 39, 46}) EXPECT_EQ(planted[frame], 1) << frame;
    for (const int frame : {22, 24, 26}) EXPECT_EQ(planted[frame], 0) << frame;
  }
}

RC_GTEST_PROP(Reach, ALegGetsToAnyGoalInRangeWithItsKneeForward, ()) {
  const Body body = study_body(mannequin());
  const Limb& leg = body.legs.front();
  Stance stance = neutral_stance(body);
  const Vec3 hip = stance.points[leg.upper];
  const Vec3 goal = hip + Vec3(any_between(-0.2F, 0.2F), any_between(-0.7F, -0.3F), any_between(-0.3F, 0.3F));
  reach(body, leg, goal, stance);
  RC_ASSERT((stance.points[leg.end] - goal).norm() < 1e-4F);
  RC_ASSERT(std::abs((stance.points[leg.lower] - hip).norm() - MannequinShape().leg / 2) < 1e-4F);
  RC_ASSERT(stance.points[leg.lower].z() > (hip.z() + goal.z()) / 2);
}

}  // namespace
}  // namespace pegbar::motion
