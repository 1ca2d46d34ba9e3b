#include "geometry/isosurface.hpp"

#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

namespace pegbar::geometry {
namespace {

/// The share of a cell that a vertex keeps from the samples, so that no triangle loses its area.
constexpr float kSampleClearance = 0.02F;

/// A loop this long may cross one face twice. A diagonal could then lie in that face and be repeated by the next cell.
constexpr int kLoopWithCentre = 6;

// A cell's corner has a bit for each axis. A cell's edge is 3 * its upper corner + its axis.
constexpr int kEdgeSlots = 24;
using Loop = std::vector<int>;

int edge_between(int corner, int other) {
  return 3 * (corner | other) + ((corner ^ other) >> 1);
}

/// Where the surface goes next from each edge that it crosses, or -1. On each face it cuts off the runs of outside
/// corners, so the two cells of a face agree, and a thin slanted plate stays whole.
std::array<int, kEdgeSlots> steps_across_faces(int inside_corners) {
  const auto inside = [&](int corner) { return ((inside_corners >> corner) & 1) != 0; };
  std::array<int, kEdgeSlots> next{};
  next.fill(-1);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int base = (face % 2) << axis;
    const int u = 1 << ((axis + 2 - face % 2) % 3);
    const int v = 7 ^ u ^ (1 << axis);
    const std::array<int, 4> anticlockwise{base, base | u, base | u | v, base | v};
    const auto corner = [&](int k) { return anticlockwise[k % 4]; };
    for (int first = 0; first < 4; ++first) {
      if (!inside(corner(first)) || inside(corner(first + 1))) continue;
      int last = first + 1;
      while (!inside(corner(last + 1))) ++last;
      next[edge_between(corner(last), corner(last + 1))] = edge_between(corner(first), corner(first + 1));
    }
  }
  return next;
}

/// The loops of edges that the surface makes in a cell, for each set of inside corners.
std::array<std::vector<Loop>, 256> trace_loops() {
  std::array<std::vector<Loop>, 256> loops;
  for (int inside_corners = 0; inside_corners < 256; ++inside_corners) {
    std::array<int, kEdgeSlots> next = steps_across_faces(inside_corners);
    for (int start = 0; start < kEdgeSlots; ++start) {
      Loop loop;
      for (int edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1)) loop.push_back(edge);
      if (!loop.empty()) loops[inside_corners].push_back(loop);
    }
  }
  return loops;
}

void fill_from_centre(Surface& surface, std::span<const int> loop) {
  Vec3 sum = Vec3::Zero();
  for (int k = 0; k < count(loop); ++k) {
    sum += surface.points[loop[k]];
    surface.triangles.push_back({loop[k], loop[(k + 1) % count(loop)], count(surface.points)});
  }
  surface.points.emplace_back(sum / static_cast<float>(loop.size()));
}

void fill_by_shortest_diagonals(Surface& surface, std::span<int> loop) {
  for (; loop.size() > 3; loop = loop.first(loop.size() - 1)) {
    const auto at = [&](int k) { return loop[k % count(loop)]; };
    const auto diagonal = [&](int k) { return (surface.points[at(k)] - surface.points[at(k + 2)]).squaredNorm(); };
    int best = 0;
    for (int k = 1; k < count(loop); ++k) best = diagonal(k) < diagonal(best) ? k : best;
    surface.triangles.push_back({at(best), at(best + 1), at(best + 2)});
    std::shift_left(loop.begin() + (best + 1) % count(loop), loop.end(), 1);
  }
  surface.triangles.push_back({loop[0], loop[1], loop[2]});
}

/// Marching cubes, a level at a time. A cell is named by its upper corner, and makes the vertices on the three edges
/// that end there; earlier cells have made those on its other edges.
class Marcher {
 public:
  explicit Marcher(const Volume& volume) : volume_(volume), width_(volume.size.x()), depth_(volume.size.z()) {
    for (Level& level : levels_) {
      level.inside.resize(static_cast<std::size_t>(width_) * depth_);
      level.vertices.resize(level.inside.size());
      level.row_is_used.resize(depth_);
    }
  }

  Surface run() && {
    for (int y = 1; y < volume_.size.y(); ++y) {
      std::swap(levels_[0], levels_[1]);
      for (int z = 1; z < depth_; ++z) {
        classify_row(y, z);
        const auto is_used = [&](const Level& level) { return level.row_is_used[z - 1] || level.row_is_used[z]; };
        if (is_used(levels_[0]) || is_used(levels_[1])) march_row(y, z);
      }
    }
    return std::move(surface_);
  }

 private:
  struct Level {
    std::vector<std::uint8_t> inside;
    std::vector<bool> row_is_used;
    std::vector<std::array<int, 3>> vertices;  ///< On the edges that end at each sample.
  };

  void classify_row(int y, int z) {
    const float* values = &volume_.values[volume_.index(0, y, z)];
    std::uint8_t* inside = &levels_[1].inside[static_cast<std::size_t>(z) * width_];
    const std::uint8_t positive = y + 1 < volume_.size.y() && z + 1 < depth_ ? 1 : 0;
    std::uint8_t any = 0;
    for (int x = 1, end = width_ - 1; x < end; ++x) {
      inside[x] = values[x] > 0 ? positive : 0;
      any |= inside[x];
    }
    levels_[1].row_is_used[z] = any != 0;
  }

  void march_row(int y, int z) {
    const std::vector<std::uint8_t>& below = levels_[0].inside;
    const std::vector<std::uint8_t>& above = levels_[1].inside;
    int corners = 0;
    for (int x = 1; x < width_; ++x) {
      const int near = z * width_ + x;
      const int far = near - width_;
      corners = ((corners >> 1) & 0x55) | below[far] << 1 | above[far] << 3 | below[near] << 5 | above[near] << 7;
      if (corners == 0 || corners == 255) continue;
      add_vertices({x, y, z}, corners);
      add_triangles(near, corners);
    }
  }

  void add_vertices(const Eigen::Vector3i& upper, int corners) {
    const auto magnitude = [&](const Eigen::Vector3i& at, bool inside) {
      const float value = volume_.values[volume_.index(at.x(), at.y(), at.z())];
      return inside ? value : std::max(-value, 0.0F);
    };
    const bool upper_inside = (corners >> 7) != 0;
    for (int axis = 0; axis < 3; ++axis) {
      if ((((corners >> (7 ^ (1 << axis))) & 1) != 0) == upper_inside) continue;
      const float here = magnitude(upper, upper_inside);
      const float share = here / (here + magnitude(upper - Eigen::Vector3i::Unit(axis), !upper_inside));
      Vec3 point = volume_.position(upper.x(), upper.y(), upper.z());
      point[axis] -=
          volume_.cell * (std::isnan(share) ? 0.5F : std::clamp(share, kSampleClearance, 1 - kSampleClearance));
      levels_[1].vertices[upper.z() * width_ + upper.x()][axis] = count(surface_.points);
      surface_.points.push_back(point);
    }
  }

  void add_triangles(int upper, int corners) {
    static const std::array<std::vector<Loop>, 256> kLoops = trace_loops();
    for (const Loop& edges : kLoops[corners]) {
      std::array<int, 12> storage{};
      const std::span<int> loop(storage.data(), edges.size());
      std::transform(edges.begin(), edges.end(), loop.begin(), [&](int edge) {
        const int corner = edge / 3;
        const int sample = upper - (1 - (corner & 1)) - (1 - (corner >> 2)) * width_;
        return levels_[(corner >> 1) & 1].vertices[sample][edge % 3];
      });
      if (count(loop) >= kLoopWithCentre) {
        fill_from_centre(surface_, loop);
      } else {
        fill_by_shortest_diagonals(surface_, loop);
      }
    }
  }

  const Volume& volume_;
  int width_;
  int depth_;
  std::array<Level, 2> levels_;  ///< Below and above the cells in hand.
  Surface surface_;
};

}  // namespace

Surface isosurface(const Volume& volume) {
  if (volume.size.minCoeff() < 3) return {};
  return Marcher(volume).run();
}

}  // namespace pegbar::geometry
