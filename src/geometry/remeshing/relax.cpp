#include "geometry/remeshing/relax.hpp"

#include <cmath>
#include <utility>

namespace pegbar::geometry::remeshing {
namespace {

/// A vertex is dropped from this many times its own height further out. The nearest place to a point well outside a
/// rim or a tip is the rim or the tip, so they draw vertices to them.
constexpr float kReach = 1.0F;

/// Sharpness past that of a knife's edge. Between these a vertex turns into a corner, which does not slide.
constexpr float kSliding = 0.68F;
constexpr float kPinned = 0.8F;

/// Between these sharpnesses a bump turns from a ripple into a feature.
constexpr float kRipple = 0.2F;
constexpr float kFeature = 0.35F;

constexpr int kFairingPasses = 4;
constexpr float kFairingStep = 0.06F;   ///< Twice this overshoots on the shortest ripples.
constexpr float kFairingLimit = 0.15F;  ///< Of an edge: about the depth of a voxel's step.

/// The triangles around a vertex, summed up.
struct Fan {
  Vec3 normal = Vec3::Zero();
  Vec3 to_middle = Vec3::Zero();
  float height = 0;  ///< Over its neighbours, along the normal.
  float sharpness = 0;
  float area = 0;
  float mean_curvature = 0;
  bool is_folded = false;
};

Fan survey(const Draft& draft, int vertex) {
  const HalfedgeMesh& mesh = draft.mesh;
  Fan fan;
  Vec3 volume_gradient = Vec3::Zero();
  Vec3 area_gradient = Vec3::Zero();
  Vec3 spokes = Vec3::Zero();
  float spoke_lengths = 0;
  float weights = 0;
  mesh.around(vertex, [&](int half) {
    const Vec3 a = mesh.points[mesh.to(half)] - mesh.points[vertex];
    const Vec3 b = mesh.points[mesh.apex(half)] - mesh.points[vertex];
    const Vec3 across = a.cross(b);
    const float doubled_area = across.norm();
    spokes += a;
    spoke_lengths += a.norm();
    if (doubled_area == 0) return;
    const float weight =
        doubled_area / square(draft.sites[vertex].edge_length + draft.sites[mesh.to(half)].edge_length +
                              draft.sites[mesh.apex(half)].edge_length);
    fan.is_folded |= draft.is_upside_down({vertex, mesh.to(half), mesh.apex(half)}, across / doubled_area);
    volume_gradient += across;
    area_gradient += across.cross(b - a) / doubled_area;
    fan.area += doubled_area / 2;
    fan.to_middle += weight * (a + b);
    weights += weight;
  });
  if (weights == 0 || fan.is_folded) {
    fan.to_middle = spokes / static_cast<float>(mesh.valence(vertex));
    fan.normal = draft.sites[vertex].normal.normalized();
    return fan;
  }
  fan.to_middle /= 3 * weights;

  // On a thin rim the faces' normals cancel out, and only the way in which the area grows still points outward.
  const Vec3 mean_normal = volume_gradient / (2 * fan.area);
  const float cancelled = 1 - mean_normal.squaredNorm();
  const bool hollow = mean_normal.dot(area_gradient) < 0 && cancelled < 0.75F;
  fan.normal = (mean_normal + (hollow ? -3.0F : 3.0F) * cancelled * area_gradient / spoke_lengths).normalized();
  fan.height = -fan.normal.dot(spokes) / static_cast<float>(mesh.valence(vertex));
  fan.sharpness = std::abs(fan.normal.dot(spokes)) / spoke_lengths;
  fan.mean_curvature = area_gradient.dot(fan.normal) / fan.area;
  return fan;
}

bool turns_a_face_over(const HalfedgeMesh& mesh, int vertex, const Vec3& moved, const Vec3& normal) {
  bool turns = false;
  mesh.around(vertex, [&](int half) {
    const Vec3& a = mesh.points[mesh.to(half)];
    const Vec3 side = mesh.points[mesh.apex(half)] - a;
    const Vec3 after = side.cross(moved - a);
    const Vec3 before = side.cross(mesh.points[vertex] - a);
    turns |= after.dot(before) <= 0 && after.dot(normal) <= before.dot(normal);
  });
  return turns;
}

}  // namespace

Draft start_draft(const Original& original, HalfedgeMesh mesh) {
  Draft draft{original, std::move(mesh), {}};
  draft.sites.resize(draft.mesh.points.size());
  for (int half = 0; half < draft.mesh.halfedge_end(); ++half) {
    draft.sites[draft.mesh.from(half)].stand_on(original, {half / 3, Vec3::Unit(half % 3)});
  }
  for (int vertex = 0; vertex < count(draft.sites); ++vertex) {
    draft.sites[vertex].sharpness = survey(draft, vertex).sharpness;
  }
  return draft;
}

void relax(Draft& draft) {
  for (int vertex = 0; vertex < count(draft.sites); ++vertex) {
    if (draft.mesh.valence(vertex) == 0) continue;
    const Fan fan = survey(draft, vertex);
    Site& site = draft.sites[vertex];
    site.sharpness = fan.sharpness;
    const Vec3 slide = fan.to_middle - fan.normal * fan.normal.dot(fan.to_middle);
    const Vec3 aim = draft.mesh.points[vertex] + smoothstep(kPinned, kSliding, fan.sharpness) * slide +
                     kReach * std::clamp(fan.height, -site.edge_length / 2, site.edge_length / 2) * fan.normal;
    const Foot foot = draft.original.drop_facing(aim, site.face, fan.normal);
    const Vec3 moved = draft.original.position(foot);
    if (!fan.is_folded && turns_a_face_over(draft.mesh, vertex, moved, fan.normal)) continue;
    draft.mesh.points[vertex] = moved;
    site.stand_on(draft.original, foot);
  }
}

void fair(Draft& draft) {
  HalfedgeMesh& mesh = draft.mesh;
  std::vector<Fan> fans(mesh.points.size());
  std::vector<float> moved(mesh.points.size());
  for (int pass = 0; pass < kFairingPasses; ++pass) {
    for (int vertex = 0; vertex < count(fans); ++vertex) fans[vertex] = survey(draft, vertex);
    for (int vertex = 0; vertex < count(fans); ++vertex) {
      const Fan& fan = fans[vertex];
      float excess = 0;
      float sharpest = fan.sharpness;
      mesh.around(vertex, [&](int half) {
        excess += fan.mean_curvature - fans[mesh.to(half)].mean_curvature;
        sharpest = std::max(sharpest, fans[mesh.to(half)].sharpness);
      });
      const float step = -kFairingStep * smoothstep(kFeature, kRipple, sharpest) * fan.area * excess /
                         static_cast<float>(mesh.valence(vertex));
      const float limit = kFairingLimit * draft.sites[vertex].edge_length;
      const float total = std::clamp(moved[vertex] + step, -limit, limit);
      mesh.points[vertex] += (total - std::exchange(moved[vertex], total)) * fan.normal;
    }
  }
}

}  // namespace pegbar::geometry::remeshing
