#include "builders/texture/creases.hpp"

#include "geometry/pieces.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr float kOtherColour = 24;  // Levels.
constexpr float kShallowestCrease =
    0.4F;                             // The sine of the angle at a crease; where it is less, the line would wander.
constexpr float kClearShare = 0.65F;  // Of a crease that must be both steep and a change of colour.
constexpr float kCreaseReach = 3;     // Edges from the crease within which the distance matters.

/// Lowers `distances` to the crease with one other body, if that crease deserves a line.
void add_crease(std::vector<float>& distances, const Surface& own, const Coat& own_coat, const Surface& other,
                const Coat& other_coat) {
  const float edge = geometry::mean_edge(own);
  const Box3 box = geometry::bounds(other);
  if (box.exteriorDistance(geometry::bounds(own)) > 0) return;
  const std::vector<Vec3> own_normals = geometry::vertex_normals(own);
  const std::vector<Vec3> other_normals = geometry::vertex_normals(other);
  std::vector<float> found(own.points.size(), kCreaseReach * edge);
  float on_crease = 0;
  float clear = 0;
  for (int vertex = 0; vertex < count(found); ++vertex) {
    const Vec3& point = own.points[vertex];
    if (box.exteriorDistance(point) > kCreaseReach * edge) continue;
    const int nearest = geometry::nearest_vertex(other, point);
    const Vec3 offset = point - other.points[nearest];
    const float height = offset.dot(other_normals[nearest]);
    if (height > 0 && offset.norm() > 2 * kCreaseReach * edge) continue;
    const float sine = own_normals[vertex].cross(other_normals[nearest]).norm();
    found[vertex] = std::min(height / std::max(sine, kShallowestCrease), kCreaseReach * edge);
    if (std::abs(height) > edge / 2) continue;
    ++on_crease;
    if (sine > kShallowestCrease && image::colour_gap(own_coat.fill[vertex], other_coat.fill[nearest]) > kOtherColour)
      ++clear;
  }
  if (clear <= kClearShare * on_crease) return;
  if (distances.empty()) distances = found;
  for (int vertex = 0; vertex < count(found); ++vertex) distances[vertex] = std::min(distances[vertex], found[vertex]);
}

}  // namespace

std::vector<float> distances_to_crease(const Figure& figure, int part, const std::vector<Surface>& surfaces,
                                       const std::vector<Coat>& coats) {
  const FigurePart& own = figure.parts[part];
  std::vector<float> distances;
  if (own.parent == kNone || own.form == Form::kDecal || own.form == Form::kSheet || surfaces[part].triangles.empty())
    return distances;
  // Only what moves with it, or the line would be left behind: its parent, and what the parent wears.
  for (int other = 0; other < count(surfaces); ++other) {
    const FigurePart& beside = figure.parts[other];
    const bool worn_there =
        beside.form == Form::kCover && beside.swap_of == kNone && beside.parent == own.parent && !own.is_worn();
    const bool wrapped_too = own.is_worn() && other == figure.parts[own.parent].parent;
    if ((other != own.parent && !worn_there && !wrapped_too) || surfaces[other].triangles.empty()) continue;
    add_crease(distances, surfaces[part], coats[part], surfaces[other], coats[other]);
  }
  return distances;
}

}  // namespace pegbar::builders
