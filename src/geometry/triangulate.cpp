#include "geometry/triangulate.hpp"

#include <cmath>

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include "geometry/border.hpp"
#include "geometry/outline_sampling.hpp"
#include "geometry/patches.hpp"
#include "geometry/pieces.hpp"

// The inner points are laid out beforehand and not found by Delaunay refinement, whose work has no bound where
// outlines touch or nearly touch.
namespace pegbar::geometry {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Storage = CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_with_info_2<int, Kernel>,
                                                     CGAL::Constrained_triangulation_face_base_2<Kernel>>;
using Triangulation = CGAL::Constrained_Delaunay_triangulation_2<Kernel, Storage, CGAL::Exact_predicates_tag>;

/// Outline points are closer than inner ones, in edges, since the outline is the silhouette.
constexpr float kOutlineSpacing = 0.75F;

/// In edges, how far an inner point keeps from other points and from the outline. Nearer would make a sliver.
constexpr float kPointClearance = 0.55F;
constexpr float kOutlineClearance = 0.3F;

/// Outline points are rounded to about this share of an edge, so that those that nearly meet do meet.
constexpr float kSnap = 1.0F / 256;

/// The edge is lengthened to keep within these, over the bounding box and along the outlines.
constexpr float kMostAcross = 1000;
constexpr float kMostAlong = 100'000;

/// A piece is a crumb if its area is under both of these, in square edges and as a share of the whole.
constexpr float kCrumbArea = 0.25F;
constexpr float kCrumbShare = 1e-3F;

constexpr float kRowHeight = 0.8660254F;

struct Segment {
  Vec2 from;
  Vec2 to;
};

/// The outlines' segments, filed in level bands an edge high.
class Region {
 public:
  Region(const std::vector<Segment>& segments, const Box2& box, float edge)
      : bottom_(box.min().y()), edge_(edge), bands_(static_cast<int>(box.sizes().y() / edge) + 1) {
    for (const Segment& segment : segments) {
      const int last = band_of(std::max(segment.from.y(), segment.to.y()) + kOutlineClearance * edge);
      const int first = band_of(std::min(segment.from.y(), segment.to.y()) - kOutlineClearance * edge);
      for (int band = first; band <= last; ++band) bands_[band].push_back(segment);
    }
  }

  [[nodiscard]] bool contains(const Eigen::Vector2d& point) const {
    bool inside = false;
    for (const Segment& segment : bands_[band_of(static_cast<float>(point.y()))]) {
      const Eigen::Vector2d from = segment.from.cast<double>() - point;
      const Eigen::Vector2d to = segment.to.cast<double>() - point;
      if ((from.y() > 0) != (to.y() > 0) && (from.x() * to.y() > from.y() * to.x()) == (to.y() > 0)) inside = !inside;
    }
    return inside;
  }

  [[nodiscard]] bool has_room_at(const Vec2& point) const {
    const std::vector<Segment>& band = bands_[band_of(point.y())];
    return contains(point.cast<double>()) && std::none_of(band.begin(), band.end(), [&](const Segment& segment) {
             return distance_to_segment(point, segment.from, segment.to) < kOutlineClearance * edge_;
           });
  }

 private:
  [[nodiscard]] int band_of(float y) const {
    return std::clamp(static_cast<int>((y - bottom_) / edge_), 0, count(bands_) - 1);
  }

  float bottom_;
  float edge_;
  std::vector<std::vector<Segment>> bands_;
};

std::vector<Segment> even_segments(const std::vector<Outline>& outlines, float edge) {
  const float grain = std::exp2(std::floor(std::log2(kSnap * edge)));
  std::vector<Segment> segments;
  for (const Outline& outline : outlines) {
    Outline even = resample(outline, kOutlineSpacing * edge);
    for (Vec2& point : even) point = (point / grain).array().round() * grain;
    for (int k = 0; k < count(even); ++k) {
      if (const Vec2& to = even[(k + 1) % count(even)]; to != even[k]) segments.push_back({even[k], to});
    }
  }
  return segments;
}

/// A row that follows the outline, which gives an inflated shape an even rim, and then a lattice.
std::vector<Vec2> inner_candidates(const std::vector<Segment>& segments, const Box2& box, float edge) {
  std::vector<Vec2> candidates;
  for (const auto& [from, to] : segments) {
    const Vec2 aside = (to - from).unitOrthogonal() * kRowHeight * kOutlineSpacing * edge;
    candidates.insert(candidates.end(), {(from + to) / 2 + aside, (from + to) / 2 - aside});
  }
  const Vec2 step(edge, kRowHeight * edge);
  const Eigen::Vector2i last = box.sizes().cwiseQuotient(step).cast<int>();
  for (int row = 0; row <= last.y(); ++row) {
    for (int column = 0; column <= last.x(); ++column) {
      const Vec2 place(static_cast<float>(2 * column + row % 2) / 2, static_cast<float>(row));
      candidates.emplace_back(box.min() + place.cwiseProduct(step));
    }
  }
  return candidates;
}

Kernel::Point_2 to_cgal(const Vec2& point) {
  return {point.x(), point.y()};
}

void insert_outlines(Triangulation& mesh, const std::vector<Segment>& segments) {
  Triangulation::Face_handle near;
  for (const auto& [from, to] : segments) {
    const Triangulation::Vertex_handle start = mesh.insert(to_cgal(from), near);
    const Triangulation::Vertex_handle end = mesh.insert(to_cgal(to), start->face());
    mesh.insert_constraint(start, end);
    near = end->face();
  }
}

void insert_where_clear(Triangulation& mesh, const std::vector<Vec2>& points, float clearance) {
  Triangulation::Face_handle near;
  std::vector<Triangulation::Edge> hole;
  for (const Vec2& candidate : points) {
    const Kernel::Point_2 point = to_cgal(candidate);
    const auto crowds = [&](const Triangulation::Edge& side) {
      const Triangulation::Vertex_handle vertex = side.first->vertex(Triangulation::cw(side.second));
      return !mesh.is_infinite(vertex) && CGAL::squared_distance(vertex->point(), point) < square(clearance);
    };
    near = mesh.locate(point, near);
    if (crowds({near, 0}) || crowds({near, 1}) || crowds({near, 2})) continue;
    hole.clear();
    mesh.get_boundary_of_conflicts(point, std::back_inserter(hole), near);
    if (std::none_of(hole.begin(), hole.end(), crowds)) near = mesh.insert(point, near)->face();
  }
}

/// Keeps the points outside too.
Surface faces_within(const Triangulation& mesh, const Region& region) {
  Surface flat;
  for (const Triangulation::Vertex_handle vertex : mesh.finite_vertex_handles()) {
    vertex->info() = count(flat.points);
    flat.points.emplace_back(static_cast<float>(vertex->point().x()), static_cast<float>(vertex->point().y()), 0.0F);
  }
  for (const Triangulation::Face_handle face : mesh.finite_face_handles()) {
    const Triangle corners{face->vertex(0)->info(), face->vertex(1)->info(), face->vertex(2)->info()};
    const Kernel::Point_2 centre = CGAL::centroid(mesh.triangle(face));
    if (area_vector(flat, corners).z() > 0 && region.contains({centre.x(), centre.y()}))
      flat.triangles.push_back(corners);
  }
  return flat;
}

/// Where outlines run along each other, rounding leaves a string of slivers between them.
Surface without_slivers(const Surface& flat, float edge) {
  const float crumb = std::min(kCrumbArea * square(edge), kCrumbShare * area(flat));
  std::vector<bool> kept(flat.triangles.size());
  for (const std::vector<int>& piece : patches(std::vector<int>(kept.size()), face_neighbours(flat))) {
    if (area(flat, piece) < crumb) continue;
    for (const int face : piece) kept[face] = true;
  }
  return excerpt(flat, kept);
}

}  // namespace

Surface triangulate(const std::vector<Outline>& outlines, float edge) {
  Box2 box;
  float length = 0;
  for (const Outline& outline : outlines) {
    length += perimeter(outline);
    for (const Vec2& point : outline) box.extend(point);
  }
  if (!std::isnormal(length)) return {};
  const float extent = box.sizes().maxCoeff();
  edge = std::min(extent, std::max({extent / kMostAcross, length / kMostAlong, edge}));

  const std::vector<Segment> segments = even_segments(outlines, edge);
  Triangulation mesh;
  insert_outlines(mesh, segments);
  if (mesh.dimension() < 2) return {};
  const Region region(segments, box, edge);
  std::vector<Vec2> inner = inner_candidates(segments, box, edge);
  std::erase_if(inner, [&](const Vec2& point) { return !region.has_room_at(point); });
  insert_where_clear(mesh, inner, kPointClearance * edge);
  Surface flat = without_slivers(faces_within(mesh, region), edge);
  split_chords(flat);
  return flat;
}

}  // namespace pegbar::geometry
