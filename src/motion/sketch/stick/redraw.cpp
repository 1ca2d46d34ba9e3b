#include "motion/sketch/stick/redraw.hpp"

#include <algorithm>

namespace pegbar::motion::sketch {
namespace {

/// A hand varies this much without meaning it, against the other limb and against the usual proportions.
constexpr float kTwinShortfall = 0.72F;
constexpr float kBuildShortfall = 0.55F;

/// For each node, the length of the line that ends at it; 0 if there is none.
std::vector<float> drawn_lengths(const Armature& armature, const Reading& reading) {
  std::vector<float> lengths(armature.nodes.size());
  for (int chain = 0; chain < count(reading.marks); ++chain) {
    const std::vector<Mark>& marks = reading.marks[chain];
    for (int i = 1; i < count(marks); ++i) {
      lengths[node_of(armature, reading, chain, marks[i])] = (marks[i].at - marks[i - 1].at).norm();
    }
  }
  return lengths;
}

/// The scale at which the trunk is as long as drawn, so that stretch goes to the limbs.
float scale_by_trunk(const Armature& armature, std::span<const float> drawn, float otherwise) {
  const Chain& spine = armature.chains.front();
  float seen = 0;
  float own = 0;
  for (int node = 1; node <= spine.end; ++node) {
    seen += drawn[node];
    own += armature.nodes[node].offset.norm();
  }
  return seen > 0 && own > 0 ? seen / own : otherwise;
}

}  // namespace

void redraw(const Armature& armature, bool stretch, Reading& reading, Posture& posture) {
  const std::vector<float> drawn = drawn_lengths(armature, reading);
  if (stretch) posture.scale = scale_by_trunk(armature, drawn, posture.scale);
  for (int index = 0; index < count(reading.marks); ++index) {
    const Chain& chain = armature.chains[index];
    const std::vector<Mark> given = reading.marks[index];
    for (int i = 1; i < count(given); ++i) {
      if (given[i].place <= chain.root) continue;
      const int node = node_of(armature, reading, index, given[i]);
      const float own = posture.scale * armature.nodes[node].offset.norm();
      const float twin = chain.twin == kNone ? 0 : drawn[armature.chains[chain.twin].nodes[given[i].place]];
      // A short piece of spine is only where its joints happened to be placed.
      const float usual = index == 0 ? 0 : reading.scale * reading.labelling.build->lengths[node];
      float full = std::max({drawn[node], kBuildShortfall * usual, 1e-6F});
      if (stretch && armature.nodes[node].elastic && given[i].place <= chain.end && index > 0) {
        posture.lengths[node] = std::clamp(full / own, kShortest, kLongest);
      } else {
        full = std::max(full, kTwinShortfall * std::min(twin, usual));
      }
      reading.marks[index][i].at =
          reading.marks[index][i - 1].at + (given[i].at - given[i - 1].at) * own * posture.lengths[node] / full;
    }
  }
}

}  // namespace pegbar::motion::sketch
