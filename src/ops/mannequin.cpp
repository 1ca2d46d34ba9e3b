#include "ops/mannequin.hpp"

#include "motion/body/body.hpp"
#include "ops/capture_space.hpp"
#include "render/stick_figure.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

using motion::Role;

/// Shares of the figure's height.
constexpr float kHeadRadius = 0.062F;
constexpr float kEyeRadius = 0.009F;

float radius_of(Role role) {
  switch (role) {
    case Role::kHips:
    case Role::kSpine:
      return 0.032F;
    case Role::kPelvis:
    case Role::kThigh:
      return 0.024F;
    case Role::kCollar:
    case Role::kUpperArm:
    case Role::kShin:
      return 0.02F;
    case Role::kNeck:
    case Role::kForearm:
    case Role::kFoot:
    case Role::kToe:
      return 0.016F;
    case Role::kFinger:
      return 0.006F;
    default:
      return 0.012F;
  }
}

/// Warm and cool, which differ in lightness too and so stay apart for the colour-blind.
Vec3 colour_of(motion::Side side) {
  if (side == motion::Side::kMiddle) return {0.86F, 0.76F, 0.58F};
  return side == motion::Side::kLeft ? Vec3(0.92F, 0.24F, 0.13F) : Vec3(0.06F, 0.24F, 0.66F);
}

class Dresser {
 public:
  explicit Dresser(const Character& skeleton)
      : skeleton_(skeleton),
        body_(motion::study_body(skeleton)),
        rest_(rig::world_transforms(skeleton, rig::rest_pose(skeleton))),
        height_(body_.height > 0 ? body_.height : 1) {}

  std::vector<render::Stick> sticks() && {
    for (int joint = 0; joint < count(body_.bones); ++joint) {
      if (is_drawn_to(joint)) add_bone_to(joint);
    }
    if (body_.head != kNone) add_head();
    if (sticks_.empty()) add_ball(body_.hips, rest_[body_.hips].translation(), kHeadRadius, colour_of({}));
    return std::move(sticks_);
  }

 private:
  [[nodiscard]] bool is_above_hips(int joint) const {
    int above = skeleton_.joints[body_.hips].parent;
    while (above != kNone && above != joint) above = skeleton_.joints[above].parent;
    return above != kNone;
  }

  /// Not from the nodes that only place the hips in the world, nor to what the head's ball stands for.
  [[nodiscard]] bool is_drawn_to(int joint) const {
    const int parent = body_.bones[joint].parent;
    if (parent == kNone || is_above_hips(parent)) return false;
    return body_.head == kNone || !motion::descends(body_, parent, body_.head) ||
           motion::is_loose(body_.bones[joint].role);
  }

  void add_bone_to(int joint) {
    const motion::Bone& end = body_.bones[joint];
    const motion::Bone& start = body_.bones[end.parent];
    // A branch off the trunk or the hand belongs to what it leads to.
    const motion::Bone& owner = start.next == joint || (end.role == Role::kOther && start.next == kNone) ? start : end;
    sticks_.push_back({end.parent, skeleton_.joints[joint].parent == end.parent ? joint : kNone,
                       rest_[end.parent].translation(), rest_[joint].translation(), radius_of(owner.role) * height_,
                       colour_of(owner.side)});
  }

  void add_ball(int joint, const Vec3& centre, float radius, const Vec3& colour) {
    sticks_.push_back({joint, kNone, centre, centre, radius * height_, colour});
  }

  /// With eyes, to show which way it looks.
  void add_head() {
    const motion::Bone& head = body_.bones[body_.head];
    const Eigen::Matrix3f from_neutral = rest_[body_.head].linear() * head.axes.inverse();
    const Vec3 up = head.span.norm() > 0 ? head.span.normalized() : Vec3::UnitY();
    const float radius = kHeadRadius * height_;
    const Vec3 centre = rest_[body_.head].translation() + from_neutral * (0.7F * radius * up);
    add_ball(body_.head, centre, kHeadRadius, colour_of({}));
    for (const float side : {-1.0F, 1.0F}) {
      const Vec3 toward = Vec3(0.38F * side, 0.12F, 1).normalized();
      add_ball(body_.head, centre + from_neutral * (0.95F * radius * toward), kEyeRadius, Vec3::Constant(0.015F));
    }
  }

  const Character& skeleton_;
  motion::Body body_;
  std::vector<Affine> rest_;
  float height_;
  std::vector<render::Stick> sticks_;
};

}  // namespace

Character as_mannequin(Character skeleton) {
  if (skeleton.joints.empty()) return skeleton;
  enter_gltf_space(gltf_space_for(skeleton), skeleton);
  render::add_sticks(Dresser(skeleton).sticks(), skeleton);
  return skeleton;
}

}  // namespace pegbar::ops
