#include "motion/sketch/posture.hpp"

#include "core/lists.hpp"
#include "core/rotation.hpp"

namespace pegbar::motion::sketch {

Posture start_posture(const Armature& armature) {
  return {.turns = mapped(armature.nodes, &Node::start), .lengths = std::vector<float>(armature.nodes.size(), 1)};
}

Frames frames_of(const Armature& armature, const Posture& posture) {
  const int nodes = count(armature.nodes);
  Frames frames{std::vector<Quat>(nodes), std::vector<Vec3>(nodes), posture.scale};
  frames.turns[0] = armature.nodes[0].link * rotation_by(posture.turns[0]);
  frames.points[0] << posture.origin, 0;
  for (int index = 1; index < nodes; ++index) {
    const Node& node = armature.nodes[index];
    const Quat& above = frames.turns[node.parent];
    frames.turns[index] = above * node.link * rotation_by(posture.turns[index]);
    frames.points[index] = frames.points[node.parent] + above * node.offset * (posture.scale * posture.lengths[index]);
  }
  return frames;
}

std::vector<Quat> local_turns(const Body& body, const Stance& stance) {
  std::vector<Quat> locals = stance.turns;
  for (int joint = 0; joint < count(locals); ++joint) {
    const int parent = body.bones[joint].parent;
    if (parent != kNone && joint != body.hips) locals[joint] = stance.turns[parent].conjugate() * stance.turns[joint];
  }
  return locals;
}

Stance from_parents(const Body& body, Stance base, std::span<const Quat> locals, std::vector<float> stretches) {
  base.turns[body.hips] = locals[body.hips];
  base.stretches = std::move(stretches);
  std::vector<bool> carried(body.bones.size());
  carried[body.hips] = true;
  for (const int joint : body.order) {
    const int parent = body.bones[joint].parent;
    if (parent == kNone || !carried[parent]) continue;
    carried[joint] = true;
    Vec3 offset = body.rest.turns[parent].conjugate() * (body.rest.points[joint] - body.rest.points[parent]);
    if (!base.stretches.empty()) {
      // A shoulder keeps to its place on a stretched chest.
      const Vec3 axis = body.bones[parent].span.normalized();
      offset += (base.stretches[parent] - 1) * std::max(0.0F, axis.dot(offset)) * axis;
    }
    base.turns[joint] = (base.turns[parent] * locals[joint]).normalized();
    base.points[joint] = base.points[parent] + base.turns[parent] * offset;
  }
  return base;
}

Stance to_stance(const Body& body, const Armature& armature, const Posture& posture) {
  std::vector<Quat> locals = local_turns(body, armature.start);
  std::vector<float> stretches = armature.start.stretches;
  for (int index = 0; index < count(armature.nodes); ++index) {
    const Node& node = armature.nodes[index];
    if (node.joint == kNone) continue;
    locals[node.joint] = rotation_by(posture.turns[index]);
    if (!node.elastic || posture.lengths[index] == 1) continue;
    stretches.resize(body.bones.size(), 1);
    for (int joint = node.joint; joint != armature.nodes[node.parent].joint;) {
      joint = body.bones[joint].parent;
      stretches[joint] = posture.lengths[index];
    }
  }
  locals[body.hips] = armature.camera.conjugate() * armature.nodes[0].link * locals[body.hips];
  return from_parents(body, armature.start, locals, std::move(stretches));
}

}  // namespace pegbar::motion::sketch
