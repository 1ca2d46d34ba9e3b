#include "geometry/remesh.hpp"

#include <limits>
#include <utility>

#include "geometry/remeshing/edits.hpp"
#include "geometry/remeshing/relax.hpp"
#include "geometry/remeshing/uncross.hpp"

// Isotropic remeshing after Botsch and Kobbelt (2004), with the number of faces held at the budget in every round.
namespace pegbar::geometry {
namespace {

using remeshing::Draft;
using remeshing::Keep;

/// Relative edge lengths outside these are mended. Halving a long edge does not make a short one.
constexpr float kTooShort = 0.65F;
constexpr float kTooLong = 1.4F;
constexpr float kAnyLength = std::numeric_limits<float>::max();

/// The most that the number of faces changes by before the vertices go back on the surface.
constexpr int kLargestStep = 2;

/// More rounds hardly improve the angles. The settling ones leave the edges' lengths alone.
constexpr int kRounds = 4;
constexpr int kSettlingRounds = 2;

/// Lets a flip cost some shape for better valences, since relaxing wins the shape back.
constexpr float kValenceWeight = 0.15F;

/// A pass removes up to a quarter of the faces, so a step that needs more passes than this is stuck.
constexpr int kMostPasses = 12;

/// Flips may free a collapse around a handle. After this many tries the topology is taken to allow no fewer faces.
constexpr int kMostStalls = 8;

/// A mesh with too few faces to hold on to the shape slides off it into a knot. Under this share of the original's
/// area, its vertices stay where the collapses put them.
constexpr float kLeastArea = 0.6F;

void compact(Draft& draft) {
  const std::vector<int> former = draft.mesh.compact();
  for (int vertex = 0; vertex < count(former); ++vertex) draft.sites[vertex] = draft.sites[former[vertex]];
  draft.sites.resize(former.size());
}

/// Collapses the shortest edges or splits the longest until there are `goal` faces, or no collapse is allowed.
void bring_to(Draft& draft, int goal, Keep keep) {
  for (int pass = 0; pass < kMostPasses && collapse_edges(draft, kAnyLength, goal, keep); ++pass) continue;
  while (split_edges(draft, 0, goal)) continue;
  compact(draft);
}

void improve(Draft& draft, float valence_weight) {
  flip_edges(draft, valence_weight);
  const std::vector<Vec3> points = draft.mesh.points;
  const std::vector<remeshing::Site> sites = draft.sites;
  relax(draft);
  if (area(draft.mesh.surface()) >= kLeastArea * draft.original.area()) return;
  draft.mesh.points = points;
  draft.sites = sites;
}

/// Reaches the budget in steps, giving up on the shape only where nothing else helps.
void approach(Draft& draft, int triangles) {
  const HalfedgeMesh& mesh = draft.mesh;
  for (int stalls = 0; stalls < kMostStalls && (mesh.face_count() > triangles || mesh.face_count() + 1 < triangles);) {
    const int before = mesh.face_count();
    const int goal = std::clamp(triangles, before / kLargestStep, before * kLargestStep);
    bring_to(draft, goal, Keep::kShape);
    if (mesh.face_count() == before) bring_to(draft, goal, Keep::kTopologyOnly);
    if (mesh.face_count() == before) ++stalls;
    improve(draft, stalls > 0 ? kValenceWeight : 0);
  }
}

}  // namespace

Surface remesh(const Surface& surface, int triangles) {
  if (!(area(surface) > 0)) return {};
  triangles = std::max(triangles, 4);
  HalfedgeMesh mesh(surface);
  mesh.compact();
  const remeshing::Original original(mesh, triangles);
  Draft draft = start_draft(original, std::move(mesh));
  approach(draft, triangles);
  for (int round = 0; round < kRounds; ++round) {
    split_edges(draft, kTooLong, triangles + triangles / 4);
    collapse_edges(draft, kTooShort, triangles - triangles / 4, Keep::kShape);
    bring_to(draft, triangles, Keep::kShape);
    improve(draft, kValenceWeight);
    improve(draft, kValenceWeight);
  }
  approach(draft, triangles);
  for (int round = 0; round < kSettlingRounds; ++round) improve(draft, 0);
  fair(draft);
  uncross(draft);
  return draft.mesh.surface();
}

}  // namespace pegbar::geometry
