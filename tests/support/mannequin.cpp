#include "support/mannequin.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace pegbar::testing {
namespace {

constexpr float kAnkleHeight = 0.08F;
constexpr float kStanceShare = 0.6F;

/// Adds a line of joints, each at its offset from the one before, and gives the first.
int add_chain(Character& character, int parent, const std::vector<std::pair<std::string, Vec3>>& links) {
  const int first = count(character.joints);
  for (const auto& [name, offset] : links) {
    character.joints.push_back({name, parent, {.translation = offset}});
    parent = count(character.joints) - 1;
  }
  return first;
}

void add_side(Character& character, const MannequinShape& shape, float x) {
  const auto name = [x](std::string_view part, int pair = 1) {
    return fmt::format("{}{}.{}", part, pair > 1 ? std::to_string(pair) : "", x > 0 ? "L" : "R");
  };
  const Vec3 out(x * std::cos(radians(shape.arm_droop)), -std::sin(radians(shape.arm_droop)), 0);
  for (int pair = 1; pair <= shape.arm_pairs; ++pair) {
    const float y = shape.trunk * (0.45F - 0.15F * static_cast<float>(pair));
    add_chain(character, joint_named(character, "chest"),
              {{name("collar", pair), {0.03F * x, y, 0}},
               {name("upper_arm", pair), {0.14F * x, 0, 0}},
               {name("forearm", pair), 0.52F * shape.arm * out},
               {name("hand", pair), 0.48F * shape.arm * out},
               {name("hand_tip", pair), 0.3F * shape.arm * out}});
  }
  add_chain(character, joint_named(character, "hips"),
            {{name("thigh"), {x * shape.hip_width / 2, 0, 0}},
             {name("shin"), {0, -shape.leg / 2, 0}},
             {name("foot"), {0, -shape.leg / 2, 0}},
             {name("toe"), {0, -kAnkleHeight, 0.14F}},
             {name("toe_tip"), {0, 0, 0.06F}}});
}

void add_box(Mesh& mesh, const Box3& box, int joint) {
  const int first = count(mesh.surface.points);
  for (int corner = 0; corner < 8; ++corner) {
    mesh.surface.points.push_back(box.corner(static_cast<Box3::CornerType>(corner)));
    mesh.influences.push_back({{static_cast<std::uint16_t>(joint)}, {1}});
  }
  for (const auto& [a, b, c, d] : std::vector<std::array<int, 4>>{
           {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}) {
    mesh.surface.triangles.push_back({first + a, first + b, first + c});
    mesh.surface.triangles.push_back({first + a, first + c, first + d});
  }
}

void add_flesh(Character& character) {
  std::vector<Vec3> points;
  Skin skin;
  Mesh mesh;
  for (const Joint& joint : character.joints) {
    const int index = count(points);
    points.emplace_back(joint.rest.translation + (joint.parent == kNone ? Vec3::Zero() : points[joint.parent]));
    skin.joints.push_back(index);
    skin.inverse_binds.emplace_back(Eigen::Translation3f(-points[index]));
    if (joint.parent <= 0 || joint.parent != index - 1) continue;
    const bool wide = joint.parent <= joint_named(character, "head") && joint.name != "head";
    const Vec3 girth = wide ? Vec3(0.11F, 0, 0.09F) : Vec3::Constant(0.035F);
    const Vec3 least = points[index].cwiseMin(points[joint.parent]) - girth;
    const Vec3 most = points[index].cwiseMax(points[joint.parent]) + girth;
    add_box(mesh, Box3(Vec3(least.x(), std::max(least.y(), 0.0F), least.z()), most), joint.parent);
  }
  character.skins.push_back(std::move(skin));
  Part& part = character.parts.emplace_back();
  part.name = "body";
  part.skin = 0;
  part.alternates.push_back({"body", {std::move(mesh)}});
}

/// The ankle's place beside its hip, ahead and above its standing height, at a time in the leg's own cycle.
Vec2 ankle_at(float stride, float cycles) {
  const float phase = cycles - std::floor(cycles);
  const float swing = std::max(phase - kStanceShare, 0.0F) / (1 - kStanceShare);
  return stride * Vec2(kStanceShare / 2 - phase + smoothstep(0, 1, swing), 0.12F * square(std::sin(kPi * swing)));
}

Quat about(const Vec3& axis, float angle) {
  return Quat(Eigen::AngleAxisf(angle, axis));
}

}  // namespace

Character mannequin(const MannequinShape& shape) {
  Character character;
  character.name = "mannequin";
  add_chain(character, kNone,
            {{"root", Vec3::Zero()},
             {"hips", {0, shape.leg + kAnkleHeight, 0}},
             {"spine", {0, 0.25F * shape.trunk, 0}},
             {"chest", {0, 0.35F * shape.trunk, 0}},
             {"neck", {0, 0.4F * shape.trunk, 0}},
             {"head", {0, 0.08F, 0}},
             {"head_tip", {0, shape.head, 0}}});
  add_side(character, shape, 1);
  add_side(character, shape, -1);
  const Vec3 back(0, 0, -0.18F);
  if (shape.tail) add_chain(character, 1, {{"tail", back / 2}, {"tail_2", back}, {"tail_3", back}, {"tail_tip", back}});
  if (shape.fleshed) add_flesh(character);
  return character;
}

int joint_named(const Character& character, const std::string& name) {
  const auto found = std::ranges::find(character.joints, name, &Joint::name);
  if (found == character.joints.end()) throw std::out_of_range("no joint is named " + name);
  return static_cast<int>(found - character.joints.begin());
}

float stride_of(const MannequinShape& shape) {
  return 1.2F * shape.leg;
}

Clip mannequin_walk(const MannequinShape& shape, const Gait& gait) {
  const Character character = mannequin(shape);
  Clip clip{"walk", {}};
  const auto key = [&](const std::string& name, Channel channel, float time, const auto& value) {
    const int joint = joint_named(character, name);
    const auto is_it = [&](const Track& track) { return track.target == joint && track.channel == channel; };
    if (std::ranges::none_of(clip.tracks, is_it))
      clip.tracks.push_back({channel, joint, Interpolation::kLinear, {}, {}});
    Track& track = *std::ranges::find_if(clip.tracks, is_it);
    track.times.push_back(time);
    track.values.insert(track.values.end(), value.begin(), value.end());
  };
  const float stride = stride_of(shape);
  for (int frame = 0; frame <= std::lround(gait.cycles * gait.rate); ++frame) {
    const float time = static_cast<float>(frame) / gait.rate;
    const auto turn = [&](const std::string& name, const Quat& by) {
      key(name, Channel::kRotation, time, by.coeffs());
    };
    const float hips = shape.leg * (0.94F - 0.025F * std::cos(4 * kPi * (time - 0.05F)));
    key("hips", Channel::kTranslation, time, Vec3(0, kAnkleHeight + hips, gait.in_place ? 0 : stride * time));
    turn("chest", about(Vec3::UnitY(), 0.12F * std::cos(2 * kPi * time)));
    for (const float x : {1.0F, -1.0F}) {
      const std::string side = x > 0 ? ".L" : ".R";
      const Vec2 ankle = ankle_at(stride, time + (1 - x) / 4) - Vec2(0, hips);
      const float lead = std::atan2(ankle.x(), -ankle.y());
      const float bend = std::acos(std::min(ankle.norm() / shape.leg, 1.0F));
      turn("thigh" + side, about(Vec3::UnitX(), -lead - bend));
      turn("shin" + side, about(Vec3::UnitX(), 2 * bend));
      turn("foot" + side, about(Vec3::UnitX(), lead - bend));
      const Quat undroop = about(Vec3::UnitZ(), x * radians(shape.arm_droop));
      const Quat hang = about(Vec3::UnitX(), 0.5F * x * std::cos(2 * kPi * time)) * about(Vec3::UnitZ(), -x * 1.35F);
      turn("upper_arm" + side, hang * undroop);
      turn("forearm" + side, undroop.conjugate() * about(Vec3::UnitY(), -x * 0.5F) * undroop);
    }
  }
  return clip;
}

}  // namespace pegbar::testing
