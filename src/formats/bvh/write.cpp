#include <cmath>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "formats/bvh.hpp"
#include "formats/bvh/euler.hpp"
#include "formats/bvh/numbers.hpp"
#include "formats/bvh/plan.hpp"
#include "rig/frames.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"

namespace pegbar::formats {
namespace bvh {
namespace {

// Angles are written to this fraction of a degree, which hides the noise of floats.
constexpr double kAngleSteps = 1e4;
// Less motion than this needs no channel: in degrees, and as a share of the longest bone.
constexpr float kStillAngle = 1e-3F;
constexpr float kStillShare = 1e-4F;

/// What one node does over the clip, in its parent node's space.
struct Curves {
  std::array<int, 3> axes{};  ///< Of the angles, outermost first.
  std::vector<Vec3> positions;
  std::vector<Vec3> angles;  ///< By axis.

  [[nodiscard]] float at(int frame, const Column& column) const {
    return (column.turns ? angles : positions)[frame][column.axis];
  }

  void add(const Vec3& position, const Quat& rotation) {
    Eigen::Vector3d previous = Eigen::Vector3d::Zero();
    for (int i = 0; i < 3 && !angles.empty(); ++i) previous[i] = angles.back()[axes[i]];
    const Eigen::Vector3d next = euler_angles(rotation.cast<double>().normalized().toRotationMatrix(), axes, previous);
    positions.push_back(position);
    angles.emplace_back();
    for (int i = 0; i < 3; ++i) angles.back()[axes[i]] = static_cast<float>(next[i]);
  }
};

/// No frames yet, and the node's own order of turns, followed by any that it lacks.
Curves curves_for(const Node& node) {
  std::vector<int> axes;
  const auto take = [&](int axis) {
    if (!std::ranges::contains(axes, axis)) axes.push_back(axis);
  };
  for (const Column& column : node.columns) {
    if (column.turns) take(column.axis);
  }
  for (const int axis : {2, 0, 1}) take(axis);
  return {{axes[0], axes[1], axes[2]}, {}, {}};
}

void add_frame(const Character& character, const rig::Pose& pose, const Plan& plan, std::vector<Curves>& curves) {
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Quat> turns(plan.nodes.size());
  for (int node = 0; node < count(turns); ++node) {
    const int joint = plan.joints[node];
    const int parent = plan.nodes[node].parent;
    if (joint == kNone) continue;
    if (!world[joint].matrix().allFinite()) throw InputError("its joints move too far to count; mend its scales");
    turns[node] = rig::to_transform(world[joint]).rotation * plan.unturned[node].conjugate();
    if (parent == kNone) {
      curves[node].add(world[joint].translation(), turns[node]);
    } else {
      // Not a difference of places in the world, which is coarse far from the origin.
      const Vec3 reach = world[plan.joints[parent]].linear() * pose.joints[joint].translation;
      curves[node].add(turns[parent].conjugate() * reach, turns[parent].conjugate() * turns[node]);
    }
  }
}

/// Gives a node all three positions, or all three turns, if it moves in a way that its own columns cannot hold.
void add_needed_columns(const Curves& curves, float still_distance, Node& node) {
  const auto falls_short = [&](bool turns) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto listed = std::ranges::count(node.columns, Column{turns, axis});
      const auto moved = [&](const Vec3& value) {
        return turns ? std::abs(value[axis]) > kStillAngle : std::abs(value[axis] - node.offset[axis]) > still_distance;
      };
      if (listed > 1 || (listed == 0 && std::ranges::any_of(turns ? curves.angles : curves.positions, moved)))
        return true;
    }
    return false;
  };
  if (falls_short(false)) {
    std::erase_if(node.columns, [](const Column& column) { return !column.turns; });
    node.columns.insert(node.columns.begin(), {{false, 0}, {false, 1}, {false, 2}});
  }
  if (falls_short(true)) {
    std::erase_if(node.columns, [](const Column& column) { return column.turns; });
    for (const int axis : curves.axes) node.columns.push_back({true, axis});
  }
}

void add_needed_columns(const std::vector<Curves>& curves, std::vector<Node>& nodes) {
  const float longest = longest_bone(nodes);
  std::vector<bool> has_child(nodes.size());
  for (const Node& node : nodes) {
    if (node.parent != kNone) has_child[node.parent] = true;
  }
  for (int node = 0; node < count(nodes); ++node) {
    const bool is_tip = nodes[node].columns.empty() && !has_child[node] && nodes[node].parent != kNone;
    if (!is_tip) add_needed_columns(curves[node], kStillShare * longest, nodes[node]);
  }
}

Bytes encode(const Character& character, const Clip* clip, Plan plan) {
  const rig::Frames frames = clip == nullptr ? rig::Frames() : rig::frames_of(*clip);
  if (std::int64_t{frames.count} * count(character.joints) > limits::kClipKeys) {
    throw InputError("{} frames of {} joints are past the limit of {} keys for BVH; cut the clip into shorter ones",
                     frames.count, character.joints.size(), limits::kClipKeys);
  }
  std::vector<Curves> curves = mapped(plan.nodes, curves_for);
  for (int frame = 0; frame < frames.count; ++frame) {
    add_frame(character,
              clip == nullptr ? rig::rest_pose(character) : rig::sample(character, *clip, frames.time(frame)), plan,
              curves);
  }
  add_needed_columns(curves, plan.nodes);

  const double steps = length_steps(plan.nodes);
  std::string text;
  const std::vector<int> order = write_hierarchy(plan.nodes, text);
  text += fmt::format("MOTION\nFrames: {}\nFrame Time: {:.6g}\n", frames.count, frames.step);
  for (int frame = 0; frame < frames.count; ++frame) {
    for (const int node : order) {
      for (const Column& column : plan.nodes[node].columns) {
        append_number(rounded(curves[node].at(frame, column), column.turns ? kAngleSteps : steps), text);
        text += ' ';
      }
    }
    text.back() = '\n';
  }
  return {text.begin(), text.end()};
}

}  // namespace
}  // namespace bvh

Bytes encode_bvh(const Character& character, const Clip* clip) {
  return bvh::encode(character, clip, bvh::plan_afresh(character));
}

Bytes rewrite_bvh(const Character& character, const Clip* clip, const std::filesystem::path& original) {
  const Bytes content = read_file(original);
  std::vector<bvh::Node> nodes = concerning(original, [&] {
    bvh::Scanner scanner(content);
    return bvh::read_hierarchy(scanner);
  });
  if (nodes.size() > character.joints.size() ||
      !std::ranges::equal(nodes, std::span(character.joints).first(nodes.size()), {}, &bvh::Node::parent,
                          &Joint::parent)) {
    return encode_bvh(character, clip);
  }
  return concerning(original, [&] { return bvh::encode(character, clip, bvh::plan_as_read(std::move(nodes))); });
}

}  // namespace pegbar::formats
