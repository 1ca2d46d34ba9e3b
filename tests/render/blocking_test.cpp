#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "render/set.hpp"
#include "render/stage/collisions.hpp"
#include "support/errors.hpp"
#include "support/mannequin.hpp"

namespace pegbar::render::stage_tests {
namespace {

/// Two mannequins, of which the first walks along +Z from the origin.
struct Walkers : Set {
  Walkers() {
    shot.rate = 30;
    add(body, Vec3::Zero(), {&walk}).name = "first";
    add(body, {2, 0, 1});
  }

  Character body = testing::mannequin({.arm_droop = 70});
  Clip walk = testing::mannequin_walk({.arm_droop = 70});
};

RC_GTEST_PROP(Blocking, APropStaysOnItsSocketAndIsHandedOverAndLeft, (bool flipped)) {
  const auto yaw = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(-180, 180)));
  const int frame = *rc::gen::resize(100, rc::gen::inRange(1, 37));
  Walkers set;
  set.shot.characters[0].staging.yaw = Keyed(yaw);
  set.shot.characters[0].staging.scale = Keyed(1.5F);
  set.shot.characters[0].staging.flip = Keyed(flipped ? 1 : 0);
  set.add_ball(Vec3::Zero(), 0.1F).staging.holds = {{1, 0, "Hand_L"}, {40, 1, "head", {0, 0.3F, 0}}, {50}};
  set.shot.characters[1].staging.at.keys.insert(set.shot.characters[1].staging.at.keys.end(),
                                                {{50, {2, 0, 1, 0}}, {60, {9, 0, 0, 0}}});
  const StageProps props = set.props();
  const Blocking blocking(set.shot, props);
  const auto place = [&](double when) -> Vec3 { return blocking.stand(blocking.character(2), when).translation(); };
  const auto joint = [&](const rig::Pose& pose, const char* name) -> Vec3 {
    return rig::world_transforms(set.body, pose)[testing::joint_named(set.body, name)].translation();
  };
  const Vec3 hand = Eigen::AngleAxisf(radians(yaw), Vec3::UnitY()) *
                    joint(rig::sample(set.body, set.walk, static_cast<float>(frame - 1) / 30), "hand.L");
  RC_ASSERT((place(frame) - 1.5F * hand.cwiseProduct(Vec3(flipped ? -1 : 1, 1, 1))).norm() < 1e-4);
  const Vec3 head = joint(rig::rest_pose(set.body), "head") + Vec3(2, 0.3F, 1);
  for (const double when : {39.999, 40.0, 60.0}) RC_ASSERT((place(when) - head).norm() < 1e-4);
}

TEST(Blocking, AHoldThatCannotBeMadeSaysWhy) {
  Walkers set;
  const auto complaint = [&] { return testing::complaint_of([&] { const Image frame = set.frame(); }); };
  set.shot.characters[1].staging.holds = {{1, 0, "paw"}};
  EXPECT_THAT(complaint(), ::testing::HasSubstr("first has no socket named 'paw'; use one of the joints root, hips"));
  set.shot.characters[1].staging.holds = {{1, 0, "head"}};
  set.shot.characters[0].staging.holds = {{1, 1, "head"}};
  EXPECT_THAT(complaint(), ::testing::HasSubstr("first is held by something that it holds"));
}

TEST(Blocking, AWalkThroughAPropIsFoundAtItsFramesAndANearMissOrAHeldPropIsNot) {
  Walkers set;
  const float stride = testing::stride_of({});
  set.add_ball({0, 1.2F, 2 * stride}, 0.15F);
  set.add_ball({0, 2.1F, stride}, 0.15F);
  set.add_ball({0, -5, stride}, 5);
  set.add_ball(Vec3::Zero(), 0.15F).staging.holds = {{1, 0, "hand.R"}};
  const StageProps props = set.props();
  const std::vector<Collision> found = find_collisions(Blocking(set.shot, props), 1, 100);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].character, 0);
  EXPECT_EQ(found[0].prop, 2);
  // Its middle is at the ball's on frame 61, and its trunk is about 0.2 m deep.
  EXPECT_NEAR(found[0].first, 61 - 30 * 0.22 / stride, 2.5);
  EXPECT_NEAR(found[0].last, 61 + 30 * 0.22 / stride, 2.5);
}

}  // namespace
}  // namespace pegbar::render::stage_tests
