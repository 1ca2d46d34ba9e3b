#include "geometry/halfedge_mesh.hpp"

#include <stdexcept>
#include <utility>

namespace pegbar::geometry {

HalfedgeMesh::HalfedgeMesh(const Surface& surface) : points(surface.points), face_count_(count(surface.triangles)) {
  corners_.reserve(3 * surface.triangles.size());
  for (const Triangle& triangle : surface.triangles) {
    for (const int corner : triangle) corners_.push_back(corner);
  }
  twins_ = twin_halfedges(surface);
  if (std::ranges::contains(twins_, kNone)) {
    throw std::invalid_argument("a halfedge mesh needs a closed surface");
  }
  find_fans();
}

void HalfedgeMesh::find_fans() {
  leaving_.assign(points.size(), kNone);
  valences_.assign(points.size(), 0);
  std::vector<bool> seen(corners_.size());
  for (int first = 0; first < halfedge_end(); ++first) {
    if (seen[first]) continue;
    int vertex = from(first);
    if (valences_[vertex] > 0) {
      points.push_back(points[vertex]);
      leaving_.push_back(kNone);
      valences_.push_back(0);
      vertex = count(points) - 1;
    }
    leaving_[vertex] = first;
    for (int half = first; !seen[half]; half = twins_[previous(half)]) {
      seen[half] = true;
      corners_[half] = vertex;
      ++valences_[vertex];
    }
  }
}

bool HalfedgeMesh::are_joined(int vertex, int other) const {
  bool joined = false;
  around(vertex, [&](int half) { joined |= to(half) == other; });
  return joined;
}

bool HalfedgeMesh::can_flip(int half) const {
  return apex(half) != apex(twin(half)) && !are_joined(apex(half), apex(twin(half)));
}

bool HalfedgeMesh::can_collapse(int half) const {
  if (valence(apex(half)) <= 3 || valence(apex(twin(half))) <= 3) return false;
  const int kept = to(half);
  int shared = 0;
  around(from(half), [&](int spoke) { shared += are_joined(kept, to(spoke)) ? 1 : 0; });
  return shared == 2;
}

void HalfedgeMesh::pair_up(int half, int other) {
  twins_[half] = other;
  twins_[other] = half;
}

void HalfedgeMesh::flip(int half) {
  const int back = twin(half);
  const std::array<int, 2> apexes{apex(half), apex(back)};
  const std::array<int, 2> outer{twin(next(half)), twin(next(back))};
  for (const int side : {half, back}) {
    --valences_[from(side)];
    ++valences_[apex(side)];
    leaving_[from(side)] = side;
    leaving_[apex(side)] = previous(side);
  }
  corners_[next(half)] = apexes[1];
  corners_[next(back)] = apexes[0];
  pair_up(half, outer[1]);
  pair_up(back, outer[0]);
  pair_up(next(half), next(back));
}

/// Shortens the halfedge to end at `middle`, and returns the new halfedge that goes on from there.
int HalfedgeMesh::split_face(int half, int middle) {
  const int onward = halfedge_end();
  corners_.insert(corners_.end(), {middle, to(half), apex(half)});
  twins_.resize(corners_.size());
  leaving_[to(half)] = onward + 1;
  ++valences_[apex(half)];
  corners_[next(half)] = middle;
  pair_up(onward + 1, twin(next(half)));
  pair_up(onward + 2, next(half));
  ++face_count_;
  return onward;
}

void HalfedgeMesh::split(int half, const Vec3& point) {
  const int back = twin(half);
  const int middle = count(points);
  points.push_back(point);
  valences_.push_back(4);
  leaving_.push_back(next(half));
  const int onward = split_face(half, middle);
  pair_up(half, split_face(back, middle));
  pair_up(back, onward);
}

void HalfedgeMesh::collapse(int half) {
  const int gone = from(half);
  const int kept = to(half);
  const std::array<int, 2> sides{half, twin(half)};
  around(gone, [&](int spoke) { corners_[spoke] = kept; });
  valences_[kept] += std::exchange(valences_[gone], 0) - 4;
  for (const int side : sides) {
    const int from_apex = twin(next(side));
    leaving_[kept] = twin(previous(side));
    leaving_[apex(side)] = from_apex;
    --valences_[apex(side)];
    pair_up(from_apex, leaving_[kept]);
    for (const int dead : {side, next(side), previous(side)}) twins_[dead] = kNone;
  }
  face_count_ -= 2;
}

std::vector<int> HalfedgeMesh::compact() {
  std::vector<int> new_half(corners_.size());
  int halves = 0;
  for (int half = 0; half < halfedge_end(); ++half) new_half[half] = twins_[half] == kNone ? kNone : halves++;

  std::vector<int> former;
  std::vector<int> new_vertex(points.size());
  for (int vertex = 0; vertex < count(points); ++vertex) {
    if (valences_[vertex] == 0) continue;
    const int slot = new_vertex[vertex] = count(former);
    former.push_back(vertex);
    points[slot] = points[vertex];
    valences_[slot] = valences_[vertex];
    leaving_[slot] = new_half[leaving_[vertex]];
  }
  for (int half = 0; half < halfedge_end(); ++half) {
    if (new_half[half] == kNone) continue;
    corners_[new_half[half]] = new_vertex[corners_[half]];
    twins_[new_half[half]] = new_half[twins_[half]];
  }
  points.resize(former.size());
  valences_.resize(former.size());
  leaving_.resize(former.size());
  corners_.resize(halves);
  twins_.resize(halves);
  return former;
}

Surface HalfedgeMesh::surface() const {
  Surface plain{points, std::vector<Triangle>(face_count_)};
  for (int face = 0; face < face_count_; ++face) plain.triangles[face] = corners(face);
  return plain;
}

}  // namespace pegbar::geometry
