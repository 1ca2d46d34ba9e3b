#include "motion/sketch/pose_by_sketch.hpp"

#include <algorithm>

#include "motion/sketch/interpret.hpp"
#include "motion/sketch/standing.hpp"

namespace pegbar::motion {
namespace {

using sketch::Armature;

/// How much of its last move a joint is expected to make again.
constexpr float kMomentum = 0.4F;

/// Where the last two poses lead. It tells a leg that swings through from one that turns back.
Stance carried_on(const Body& body, std::span<const SketchedPose> before) {
  const Stance& last = before.back().stance;
  if (count(before) < 2) return last;
  std::vector<Quat> locals = sketch::local_turns(body, last);
  const std::vector<Quat> earlier = sketch::local_turns(body, before[before.size() - 2].stance);
  for (int joint = 0; joint < count(locals); ++joint) {
    locals[joint] = earlier[joint].slerp(1 + kMomentum, locals[joint]).normalized();
  }
  return sketch::from_parents(body, last, locals, {});
}

/// How many of the limb's nodes past its end the solution poses; negative if it is not drawn.
int posed_past_end(const Armature& armature, const sketch::Solution& solution, const Limb& limb) {
  for (int index = 1; index < count(armature.chains); ++index) {
    const sketch::Chain& chain = armature.chains[index];
    if (armature.nodes[chain.nodes[chain.root]].joint != limb.upper || solution.posed[index] == 0) continue;
    return std::max(0, solution.posed[index] - chain.end - 1);
  }
  return -1;
}

void stand(const Body& body, const Armature& armature, const sketch::Interpretation& found, Stance& stance) {
  for (const Limb& leg : body.legs) {
    if (found.kind != SketchKind::kLineOfAction || posed_past_end(armature, found.solution, leg) >= 0) continue;
    turn_branch(body, stance, leg.upper, armature.start.turns[leg.upper] * stance.turns[leg.upper].conjugate());
  }
  sketch::set_down(body, stance);
  if (found.solution.traced) return;
  for (const Limb& leg : body.legs) {
    if (posed_past_end(armature, found.solution, leg) == 0 && sketch::is_down(body, leg, stance)) {
      sketch::level_foot(body, leg, stance);
    }
  }
  sketch::set_down(body, stance);
}

}  // namespace

SketchedPose pose_by_sketch(const Character& character, const Body& body, const Sketch& sketch,
                            const FindFramings& framings, const SketchOptions& options,
                            std::span<const SketchedPose> before) {
  Armature armature = sketch::make_armature(body, before.empty() ? body.rest : before.back().stance, options.yaw);
  if (!before.empty()) sketch::expect(armature, body, carried_on(body, before));
  const sketch::Interpretation found = sketch::interpret(character, body, armature, sketch, framings, options.stretch);
  const sketch::Solution& solution = found.solution;
  SketchedPose pose{.stance = sketch::to_stance(body, armature, solution.posture),
                    .kind = found.kind,
                    .limbs = sketch::limbs_posed(armature, solution),
                    .traced = solution.traced,
                    .stands = solution.stands,
                    .hips = found.page.from_ink(solution.posture.origin),
                    .sole = found.page.from_ink(Vec2(0, solution.sole)).y(),
                    .height = solution.posture.scale * found.page.unit};
  if (solution.stands) stand(body, armature, found, pose.stance);
  return pose;
}

}  // namespace pegbar::motion
