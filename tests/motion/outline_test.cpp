#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "motion/sketch/pose_by_sketch.hpp"
#include "support/mannequin.hpp"

namespace pegbar::motion {
namespace {

constexpr int kPage = 700;

/// A limb as drawn: degrees from straight down, away from the trunk.
struct DrawnLimb {
  int upper;
  int lower;
};

/// A gingerbread figure that faces the viewer, far stouter than a mannequin.
struct Gingerbread {
  std::array<DrawnLimb, 2> arms{{{60, 60}, {60, 60}}};  ///< Its right, then its left.
  std::array<DrawnLimb, 2> legs{{{20, 20}, {20, 20}}};
  int limb_width = 44;
  int bone = 90;
};

/// On the page, whose y runs down.
Vec2 heading(int degrees, int side) {
  const float angle = radians(static_cast<float>(degrees));
  return {(side == 0 ? -1.0F : 1.0F) * std::sin(angle), std::cos(angle)};
}

std::vector<Stroke> outline_of(const Gingerbread& figure) {
  Mask dough = Mask::zeros(kPage, kPage);
  cv::circle(dough, {350, 195}, 50, 255, cv::FILLED);
  cv::line(dough, {350, 285}, {350, 385}, 255, 90);
  const auto add_limb = [&](cv::Point from, const DrawnLimb& limb, int side) {
    for (const int degrees : {limb.upper, limb.lower}) {
      const Vec2 step = heading(degrees, side) * figure.bone;
      const cv::Point to = from + cv::Point(cvRound(step.x()), cvRound(step.y()));
      cv::line(dough, std::exchange(from, to), to, 255, figure.limb_width);
    }
  };
  for (const int side : {0, 1}) {
    add_limb({315 + 70 * side, 280}, figure.arms[side], side);
    add_limb({325 + 50 * side, 405}, figure.legs[side], side);
  }
  std::vector<std::vector<cv::Point>> edges;
  cv::findContours(dough, edges, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  return mapped(edges, [](const auto& edge) { return mapped(edge, [](cv::Point at) { return Vec2(at.x, at.y); }); });
}

/// A mannequin, posed by strokes.
struct Outlined {
  explicit Outlined(std::vector<Stroke> strokes)
      : pose(pose_by_sketch(character, study_body(character), {std::move(strokes), Vec2(kPage, kPage), {}},
                            [] { return std::vector<Framing>(); }, {})) {}

  /// The degrees, in space, between a bone and a direction on the page.
  [[nodiscard]] float miss(const std::string& from, const std::string& to, const Vec2& drawn) const {
    const Vec3 bone = pose.stance.points[testing::joint_named(character, to)] -
                      pose.stance.points[testing::joint_named(character, from)];
    return std::acos(std::min(1.0F, bone.normalized().dot(Vec3(drawn.x(), -drawn.y(), 0)))) / radians(1);
  }

  [[nodiscard]] float worst_miss(const Gingerbread& figure) const {
    float worst = miss("hips", "head", Vec2(0, -1));
    for (const int side : {0, 1}) {
      const std::string end = side == 0 ? ".R" : ".L";
      worst = std::max({worst, miss("upper_arm" + end, "forearm" + end, heading(figure.arms[side].upper, side)),
                        miss("forearm" + end, "hand" + end, heading(figure.arms[side].lower, side)),
                        miss("thigh" + end, "shin" + end, heading(figure.legs[side].upper, side)),
                        miss("shin" + end, "foot" + end, heading(figure.legs[side].lower, side))});
    }
    return worst;
  }

  Character character = testing::mannequin();
  SketchedPose pose;
};

TEST(Outline, InOtherProportionsIsFollowedBoneByBone) {
  const Gingerbread figure{.arms = {{{40, 40}, {95, 160}}}, .legs = {{{10, 10}, {65, 15}}}};
  const Outlined found(outline_of(figure));
  EXPECT_EQ(found.pose.kind, SketchKind::kOutline);
  EXPECT_FALSE(found.pose.traced);
  EXPECT_LT(found.worst_miss(figure), 20);
}

TEST(Outline, MayHaveItsLegsTogetherAndAnArmAgainstItsSide) {
  const Gingerbread figure{.arms = {{{0, 0}, {130, 130}}}, .legs = {{{-2, -2}, {-2, -2}}}};
  // The hidden arm is held a little out, so as to clear the body.
  EXPECT_LT(Outlined(outline_of(figure)).worst_miss(figure), 25);
}

TEST(Outline, MayHaveItsHandsOnItsHips) {
  const Gingerbread figure{.arms = {{{55, -55}, {55, -55}}}, .limb_width = 30, .bone = 100};
  EXPECT_LT(Outlined(outline_of(figure)).worst_miss(figure), 30);
}

TEST(Outline, MayBeUpsideDown) {
  std::vector<Stroke> strokes = outline_of({});
  for (Vec2& point : strokes.front()) point.y() = kPage - point.y();
  EXPECT_LT(Outlined(strokes).miss("hips", "head", Vec2(0, 1)), 15);
}

RC_GTEST_PROP(Outline, IsFollowedAtAnySizeAndPlace, ()) {
  const auto straight = [](int least, int most) {
    const int degrees = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most));
    return DrawnLimb{degrees, degrees};
  };
  const Gingerbread figure{.arms = {straight(45, 130), straight(45, 130)},
                           .legs = {straight(10, 45), straight(10, 45)},
                           .limb_width = *rc::gen::inRange(34, 50)};
  const float size = static_cast<float>(*rc::gen::inRange(2, 10)) / 10;
  std::vector<Stroke> strokes = outline_of(figure);
  for (Vec2& point : strokes.front()) point = size * point + Vec2(60, 20);
  RC_ASSERT(Outlined(strokes).worst_miss(figure) < 20);
}

}  // namespace
}  // namespace pegbar::motion
