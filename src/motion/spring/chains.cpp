#include "motion/spring/chains.hpp"

#include <optional>

#include "core/error.hpp"

namespace pegbar::motion {
namespace {

constexpr float kLeastKeyedTurn = radians(0.5F);  // Less is rounding, from a program that keys every joint.

bool is_animated(const Body& body, const Take& take, int joint) {
  const auto own_turn = [&](const Stance& stance) {
    return stance.turns[body.bones[joint].parent].conjugate() * stance.turns[joint];
  };
  return std::ranges::any_of(take.frames, [&](const Stance& stance) {
    return own_turn(stance).angularDistance(own_turn(take.frames.front())) > kLeastKeyedTurn;
  });
}

std::vector<bool> loose_joints(const Body& body, const std::map<std::string, bool>& loose) {
  for (const auto& [name, swings] : loose) {
    if (!std::ranges::contains(body.bones, name, &Bone::name)) {
      throw InputError("the hints make '{}' loose or stiff, but there is no such joint; `pegbar inspect` lists them",
                       name);
    }
  }
  std::vector<std::optional<bool>> hinted(body.bones.size());
  std::vector<bool> flags(body.bones.size());
  for (const int joint : body.order) {
    const Bone& bone = body.bones[joint];
    if (bone.parent != kNone) hinted[joint] = hinted[bone.parent];
    if (loose.contains(bone.name)) hinted[joint] = loose.at(bone.name);
    flags[joint] = bone.parent != kNone && hinted[joint].value_or(is_loose(bone.role));
  }
  return flags;
}

}  // namespace

std::vector<LooseChain> loose_chains(const Body& body, const Take& take, const std::map<std::string, bool>& loose) {
  const std::vector<bool> flags = loose_joints(body, loose);
  std::vector<LooseChain> chains;
  std::vector<int> chain_of(body.bones.size(), kNone);
  for (const int joint : body.order) {
    if (body.bones[joint].parent != kNone) chain_of[joint] = chain_of[body.bones[joint].parent];
    if (chain_of[joint] == kNone && flags[joint]) {
      chain_of[joint] = count(chains);
      chains.emplace_back();
    }
    if (chain_of[joint] == kNone) continue;
    chains[chain_of[joint]].joints.push_back(joint);
    if (flags[joint]) chains[chain_of[joint]].swinging.push_back(joint);
  }
  std::erase_if(chains, [&](const LooseChain& chain) {
    return std::ranges::any_of(chain.swinging, [&](int joint) { return is_animated(body, take, joint); });
  });
  return chains;
}

}  // namespace pegbar::motion
