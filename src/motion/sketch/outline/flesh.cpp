#include "motion/sketch/outline/flesh.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/statistics.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion::sketch {
namespace {

/// In heights. The vertices of one bone within a cube of this side are merged.
constexpr float kGrain = 0.028F;
/// A smaller weight moves a vertex too little to be worth its columns in the Jacobian.
constexpr float kLeastWeight = 0.12F;

struct Weight {
  int node;
  float weight;
};

/// Heaviest first.
using Weights = std::array<Weight, 4>;

Weights weights_of(const Character& character, const Armature& armature, const Part& part, const Mesh& mesh,
                   int vertex) {
  Weights weights{};
  if (part.skin == kNone || mesh.influences.empty()) {
    weights[0] = {part.joint == kNone ? 0 : armature.carriers[part.joint], 1};
    return weights;
  }
  const Influences& influences = mesh.influences[vertex];
  for (int i = 0; i < 4; ++i) {
    const int node = armature.carriers[character.skins[part.skin].joints[influences.joints[i]]];
    weights[i].node = node;
    std::ranges::find(weights, node, &Weight::node)->weight += influences.weights[i];
  }
  std::ranges::sort(weights, std::greater{}, &Weight::weight);
  return weights;
}

struct Cluster {
  Weights weights;
  Vec4 sum = Vec4::Zero();
};

std::uint64_t cell_of(const Vec3& point, int node) {
  auto cell = static_cast<std::uint64_t>(node);
  for (const float coordinate : point) {
    cell = (cell << 16U) | static_cast<std::uint16_t>(std::clamp(coordinate / kGrain + 3e4F, 0.0F, 6e4F));
  }
  return cell;
}

std::vector<Cluster> cluster_meshes(const Character& character, const Body& body, const Armature& armature,
                                    std::vector<Triangle>& triangles) {
  const rig::Pose pose = rig::rest_pose(character);
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Cluster> clusters;
  std::unordered_map<std::uint64_t, int> by_cell;
  const auto add_mesh = [&](const Part& part, const rig::PartState& state, const Mesh& mesh) {
    std::vector<int> merged;
    for (const Vec3& seen : rig::deform(character, part, mesh, state, world).points) {
      const Vec3 point = seen.allFinite() ? body.to_y_up * seen : body.rest.points[body.hips];
      const Weights weights = weights_of(character, armature, part, mesh, count(merged));
      const auto [found, is_new] = by_cell.try_emplace(cell_of(point / body.height, weights[0].node), count(clusters));
      if (is_new) clusters.push_back({weights});
      clusters[found->second].sum += point.homogeneous();
      merged.push_back(found->second);
    }
    for (const auto& [a, b, c] : mesh.surface.triangles) {
      if (merged[a] != merged[b] && merged[b] != merged[c] && merged[c] != merged[a]) {
        triangles.push_back({merged[a], merged[b], merged[c]});
      }
    }
  };
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    if (!part.visible) continue;
    for (const Mesh& mesh : part.alternates[part.shown].meshes) add_mesh(part, pose.parts[index], mesh);
  }
  return clusters;
}

}  // namespace

Flesh flesh_of(const Character& character, const Body& body, const Armature& armature) {
  std::vector<int> ends(armature.nodes.size(), kNone);
  for (const Chain& chain : armature.chains) {
    for (int place = chain.root + 1; place < count(chain.nodes); ++place)
      ends[chain.nodes[place - 1]] = chain.nodes[place];
  }
  Flesh flesh;
  std::vector<std::vector<float>> radii(armature.nodes.size());
  for (const Cluster& cluster : cluster_meshes(character, body, armature, flesh.triangles)) {
    const auto counts = [&](const Weight& one) {
      return one.weight >= std::min(kLeastWeight, cluster.weights[0].weight);
    };
    float total = 1e-9F;
    for (const Weight& one : cluster.weights) total += counts(one) ? one.weight : 0;
    Site& site = flesh.vertices.emplace_back();
    flesh.owners.push_back(cluster.weights[0].node);
    for (const Weight& one : cluster.weights) {
      if (!counts(one)) break;
      const int joint = armature.nodes[one.node].joint;
      const Vec3 arm =
          body.rest.turns[joint].conjugate() * (cluster.sum.hnormalized() - body.rest.points[joint]) / body.height;
      const float weight = one.weight / total;
      // Part of the weight goes to the bone's end, so that the flesh stretches with the bone.
      const Vec3 bone = ends[one.node] == kNone ? Vec3::Zero() : armature.nodes[ends[one.node]].offset;
      const float along = geometry::nearest_share<Vec3>(arm, Vec3::Zero(), bone);
      site.add({one.node, weight * (1 - along), weight * (arm - along * bone)});
      if (along > 0) site.add({ends[one.node], weight * along});
      if (&one == cluster.weights.data()) radii[one.node].push_back((arm - along * bone).norm());
    }
  }
  for (std::vector<float>& node : radii) flesh.girths.push_back(median(std::move(node), kGrain));
  return flesh;
}

}  // namespace pegbar::motion::sketch
