#include "geometry/border.hpp"

#include <utility>

namespace pegbar::geometry {

std::vector<std::array<int, 2>> border_edges(const Surface& sheet) {
  const std::vector<int> twins = twin_halfedges(sheet);
  std::vector<std::array<int, 2>> edges;
  for (int half = 0; half < count(twins); ++half) {
    const Triangle& corners = sheet.triangles[half / 3];
    if (twins[half] < 0) edges.push_back({corners[half % 3], corners[(half + 1) % 3]});
  }
  return edges;
}

std::vector<bool> border_vertices(const Surface& sheet) {
  std::vector<bool> on_border(sheet.points.size());
  for (const auto& [from, to] : border_edges(sheet)) on_border[from] = on_border[to] = true;
  return on_border;
}

void split_chords(Surface& sheet) {
  const std::vector<int> twins = twin_halfedges(sheet);
  const std::vector<bool> on_border = border_vertices(sheet);
  std::vector<std::array<int, 3>> middles(sheet.triangles.size(), {-1, -1, -1});
  for (int half = 0; half < count(twins); ++half) {
    const int from = sheet.triangles[half / 3][half % 3];
    const int to = sheet.triangles[half / 3][(half + 1) % 3];
    if (twins[half] < half || !on_border[from] || !on_border[to]) continue;
    for (const int side : {half, twins[half]}) middles[side / 3][side % 3] = count(sheet.points);
    sheet.points.emplace_back((sheet.points[from] + sheet.points[to]) / 2);
  }
  const std::vector<Triangle> whole = std::exchange(sheet.triangles, {});
  for (int face = 0; face < count(whole); ++face) {
    const int first = 3 * face;
    if (std::max({twins[first], twins[first + 1], twins[first + 2]}) >= 0) {
      add_pieces(sheet.triangles, whole[face], middles[face]);
      continue;
    }
    const auto [a, b, c] = whole[face];
    const int centre = count(sheet.points);
    sheet.points.emplace_back((sheet.points[a] + sheet.points[b] + sheet.points[c]) / 3);
    sheet.triangles.insert(sheet.triangles.end(), {{a, b, centre}, {b, c, centre}, {c, a, centre}});
  }
}

void add_pieces(std::vector<Triangle>& pieces, Triangle corners, std::array<int, 3> cuts) {
  if (*std::max_element(cuts.begin(), cuts.end()) < 0) {
    pieces.push_back(corners);
    return;
  }
  const bool all_cut = *std::min_element(cuts.begin(), cuts.end()) >= 0;
  while (!all_cut && (cuts[0] < 0 || cuts[2] >= 0)) {
    std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    std::rotate(cuts.begin(), cuts.begin() + 1, cuts.end());
  }
  const auto [a, b, c] = corners;
  const auto [ab, bc, ca] = cuts;
  if (all_cut) {
    pieces.insert(pieces.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
  } else if (bc >= 0) {
    pieces.insert(pieces.end(), {{a, ab, c}, {b, bc, ab}, {c, ab, bc}});
  } else {
    pieces.insert(pieces.end(), {{a, ab, c}, {b, c, ab}});
  }
}

}  // namespace pegbar::geometry
