#include <limits>
#include <utility>

#include "geometry/border.hpp"
#include "geometry/halfedge_mesh.hpp"
#include "geometry/inflate.hpp"

namespace pegbar::geometry {
namespace {

/// A round rim rises as the root of the distance from it, so it has half its lift a quarter of the way in.
constexpr float kShoulderPlace = 0.25F;
constexpr float kShoulderLift = 0.5F;

/// The lift of a new vertex that has no lifted neighbour, over the distance to its nearest neighbour.
constexpr float kUnaidedLift = 0.5F;

/// Gives the vertices that `split_chords` added the longest lift among their old neighbours.
void extend_lift(const Surface& sheet, std::vector<Vec3>& lift) {
  const int old = count(lift);
  if (old == count(sheet.points)) return;
  const std::vector<std::vector<int>> neighbours = vertex_neighbours(sheet);
  const std::vector<Vec3> normals = vertex_normals(sheet);
  for (int vertex = old; vertex < count(sheet.points); ++vertex) {
    Vec3 longest = Vec3::Zero();
    float nearest = std::numeric_limits<float>::max();
    for (const int other : neighbours[vertex]) {
      nearest = std::min(nearest, (sheet.points[other] - sheet.points[vertex]).norm());
      if (other < old && lift[other].squaredNorm() > longest.squaredNorm()) longest = lift[other];
    }
    lift.push_back(longest.isZero(0) ? Vec3(kUnaidedLift * nearest * normals[vertex]) : longest);
  }
}

/// Cuts each edge that leads in from the border, or else the steep first step would be one long flat facet.
void add_shoulder(Surface& sheet, std::vector<Vec3>& lift, const std::vector<bool>& on_border) {
  const std::vector<int> twins = twin_halfedges(sheet);
  std::vector<std::array<int, 3>> cuts(sheet.triangles.size(), {-1, -1, -1});
  for (int half = 0; half < count(twins); ++half) {
    const int from = sheet.triangles[half / 3][half % 3];
    const int to = sheet.triangles[half / 3][(half + 1) % 3];
    if (!on_border[from] || on_border[to]) continue;
    for (const int side : {half, twins[half]}) cuts[side / 3][side % 3] = count(sheet.points);
    sheet.points.emplace_back(sheet.points[from] + kShoulderPlace * (sheet.points[to] - sheet.points[from]));
    lift.emplace_back(kShoulderLift * lift[to]);
  }
  const std::vector<Triangle> whole = std::exchange(sheet.triangles, {});
  for (int face = 0; face < count(whole); ++face) add_pieces(sheet.triangles, whole[face], cuts[face]);
}

bool lifts_to_the_front(const Surface& sheet, const std::vector<Vec3>& lift) {
  double swept = 0;
  for (const Triangle& corners : sheet.triangles) {
    swept += area_vector(sheet, corners).dot(lift[corners[0]] + lift[corners[1]] + lift[corners[2]]);
  }
  return swept >= 0;
}

}  // namespace

Surface sew_two_sides(const Surface& sheet, const std::vector<Vec3>& lift) {
  Surface sewn = sheet;
  std::vector<Vec3> lifts = lift;
  if (!lifts_to_the_front(sheet, lift)) {
    for (Vec3& one : lifts) one = -one;
  }
  split_chords(sewn);
  extend_lift(sewn, lifts);
  std::vector<bool> on_border = border_vertices(sewn);
  add_shoulder(sewn, lifts, on_border);
  on_border.resize(sewn.points.size());

  std::vector<int> behind(sewn.points.size());
  for (int vertex = 0; vertex < count(behind); ++vertex) {
    behind[vertex] = on_border[vertex] ? vertex : count(sewn.points);
    if (on_border[vertex]) continue;
    sewn.points.emplace_back(sewn.points[vertex] - lifts[vertex]);
    sewn.points[vertex] += lifts[vertex];
  }
  for (int face = 0, faces = count(sewn.triangles); face < faces; ++face) {
    const auto [a, b, c] = sewn.triangles[face];
    sewn.triangles.push_back({behind[a], behind[c], behind[b]});
  }
  // Parts the vertices at which the border touches itself.
  return HalfedgeMesh(sewn).surface();
}

Surface thickened(const Surface& sheet, float half_thickness) {
  std::vector<Vec3> lifts = vertex_normals(sheet);
  for (Vec3& lift : lifts) lift *= half_thickness;
  return sew_two_sides(sheet, lifts);
}

}  // namespace pegbar::geometry
