#include "geometry/remeshing/relax.hpp"

#include <cmath>
#include <utility>

#include "geometry/remeshing/fan.hpp"

namespace pegbar::geometry::remeshing {
namespace {

/// In edges. A vertex is dropped from its own height further out, up to this. The nearest place to a point well
/// outside a rim or a tip is the rim or the tip, so they draw vertices to them.
constexpr float kLongestReach = 0.35F;

/// A hollow sharper than this is a crack or a pit, too narrow to mesh, and is bridged.
constexpr float kCrack = 0.4F;

/// Sharpness past that of a knife's edge. Between these a vertex turns into a corner, which does not slide.
constexpr float kSliding = 0.68F;
constexpr float kPinned = 0.8F;

/// The original's normal is shorter than this only beside a crease.
constexpr float kOnACrease = 0.7F;

/// Between these sharpnesses a bump turns from a ripple into a feature.
constexpr float kRipple = 0.2F;
constexpr float kFeature = 0.35F;

constexpr int kFairingPasses = 8;
constexpr float kFairingStep = 0.06F;   ///< Much more overshoots on the shortest ripples.
constexpr float kFairingLimit = 0.15F;  ///< Of an edge: about the depth of a voxel's step.

/// Whether the vertex's neighbours stand on opposite sides of the original.
bool straddles_a_plate(const Draft& draft, int vertex) {
  bool straddles = false;
  draft.mesh.around(vertex, [&](int half) {
    const Vec3& normal = draft.sites[draft.mesh.to(half)].normal;
    draft.mesh.around(vertex,
                      [&](int other) { straddles |= normal.dot(draft.sites[draft.mesh.to(other)].normal) < 0; });
  });
  return straddles;
}

bool is_crack(const Fan& fan) {
  return fan.height < 0 && fan.sharpness > kCrack;
}

Foot better_place(const Draft& draft, int vertex, const Fan& fan) {
  const Site& site = draft.sites[vertex];
  const Vec3& point = draft.mesh.points[vertex];
  if (is_crack(fan)) return draft.original.drop(point + fan.to_middle, site.face);

  const Vec3 slide =
      smoothstep(kPinned, kSliding, fan.sharpness) * (fan.to_middle - fan.normal * fan.normal.dot(fan.to_middle));
  const float reach = std::clamp(fan.height, -kLongestReach * site.edge_length, kLongestReach * site.edge_length);
  Foot foot = draft.original.drop_facing(point + slide + reach * fan.normal, site.face, fan.normal);

  // A point that the original does not share is a tangle, which reaching would draw out further, unless it is a rim
  // that has slipped back from its place.
  const bool is_shared = fan.sharpness < kFeature || foot.squared_distance >= square(reach / 2);
  const bool may_be_rim = fan.sharpness < kSliding || draft.original.normal(foot).norm() < kOnACrease;
  if (is_shared || (may_be_rim && straddles_a_plate(draft, vertex))) return foot;
  return draft.original.drop(point + fan.to_middle / 2, site.face);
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
    site.sharpness = is_crack(fan) ? 0 : fan.sharpness;
    const Foot foot = better_place(draft, vertex, fan);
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
