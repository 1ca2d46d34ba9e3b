#include "builders/shape/shape_parts.hpp"

#include <numeric>

#include "builders/shape/depth_order.hpp"
#include "builders/shape/relief.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "geometry/pieces.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr int kFewestTriangles = 24;    // For one part.
constexpr float kShareExponent = 0.7F;  // Under 1, so that a hand gets more triangles for its size than a torso.
constexpr float kDecalLift = 0.0014F;   // Of the figure's height: clear of depth buffers' rounding, too little to see.

constexpr float kHair = 2e-5F;  // Of the height: well over the rounding of a float.

/// The surface of a ball is four times its silhouette.
float surface_guess(const FigurePart& part) {
  float total = 0;
  for (const PartDrawing& drawing : part.drawings) total += drawing.area();
  return (part.form == Form::kSheet ? 2.5F : 4) * total / static_cast<float>(part.drawings.size());
}

/// A cell that gives the mesher over twice the triangles that it is to keep.
float cell_for(const FigurePart& part, float triangles) {
  constexpr float kFewestCells = 28;  // Along the part's longest side, as is the next.
  constexpr float kMostCells = 220;
  float longest = 0;
  float thinnest = std::numeric_limits<float>::max();
  for (const PartDrawing& drawing : part.drawings) {
    longest = std::max(longest, drawing.bounds().sizes().maxCoeff());
    thinnest = std::min(thinnest, 2 * drawing.area() / (drawing.perimeter * drawing.placement.scale()));
  }
  float cell = std::sqrt(surface_guess(part) / triangles);
  if (part.form == Form::kSolid) cell = std::min(cell, std::max(thinnest / 7, cell / 2));
  // A wire frame has little surface and a large box, and the work follows the box.
  const float most_samples = std::max(1.5e6F, 200 * triangles);
  cell = std::max(cell, std::cbrt(longest * part.drawings.front().bounds().sizes().prod() / most_samples));
  constexpr float kFinestCell = 0.6F;  // Pixels; finer would only shape the art's anti-aliasing.
  return std::max(std::clamp(cell, longest / kMostCells, longest / kFewestCells), kFinestCell);
}

std::vector<Detail> share_out(const Figure& figure, int budget) {
  std::vector<float> claims;
  float total = 0;
  for (const FigurePart& part : figure.parts) {
    // A face is looked at most, and a cover has an inside as well as an outside.
    const float head_bonus = part.anatomy == Anatomy::kHead ? 1.3F : 1;
    claims.push_back(std::pow(surface_guess(part), kShareExponent) * (part.form == Form::kCover ? 2.5F : head_bonus));
  }
  for (int index = 0; index < count(claims); ++index) {
    const FigurePart& part = figure.parts[index];
    if (part.form != Form::kDecal) {
      total += claims[index];
      continue;
    }
    // A patch copies its host's triangles twice, with a margin.
    float largest = 0;
    for (const PartDrawing& drawing : part.drawings) largest = std::max(largest, drawing.bounds().volume());
    total += claims[part.parent] * std::min(7 * largest / surface_guess(figure.parts[part.parent]), 2.0F);
  }
  std::vector<Detail> details;
  const auto spare = static_cast<float>(budget - kFewestTriangles * count(claims));
  for (int index = 0; index < count(claims); ++index) {
    const float share = claims[index] / total;
    // A small budget is better met by simplifying a fine shape than by starting from a coarse one.
    const float fine = share * static_cast<float>(std::max(budget, BuildOptions().triangles));
    details.push_back({kFewestTriangles + static_cast<int>(share * spare), cell_for(figure.parts[index], fine)});
  }
  // A cover's grid also holds its host, however small the cover is.
  for (int index = 0; index < count(claims); ++index) {
    const FigurePart& part = figure.parts[index];
    if (part.form == Form::kCover)
      details[index].cell = std::max(details[index].cell, 0.7F * details[part.parent].cell);
  }
  return details;
}

/// Cloth that is seen only edge on has nothing to lay out, and is inflated like any solid.
bool has_face(const FigurePart& cloth) {
  return shows_depth(cloth.drawings) || std::abs(cloth.drawings.front().heading.toward.x()) < 0.9F;
}

PartShape body_shape(const Figure& figure, int index, Method method, const Detail& detail) {
  const FigurePart& part = figure.parts[index];
  if (part.form == Form::kSheet && has_face(part)) return {draped(figure, part, detail), true, {}};
  PartShape shape =
      method == Method::kSculpt && shows_depth(part.drawings) ? sculpted(figure, index, detail) : PartShape();
  // Hairlines that cross share no volume.
  if (shape.surface.triangles.empty()) shape = {inflated(figure, part, detail), true, {}};
  return shape;
}

/// How many decals of the same host lie under this one, one on another.
int stack_height(const Figure& figure, const FigurePart& decal) {
  int height = 0;
  const PartDrawing& own = chief_drawing(figure, decal);
  for (const FigurePart& other : figure.parts) {
    const PartDrawing* under =
        other.form == Form::kDecal && other.parent == decal.parent ? other.in_view(own.view) : nullptr;
    if (under != nullptr && under->order < own.order && under->bounds().intersects(own.bounds())) ++height;
  }
  return std::min(height, 6);
}

/// Moves a part and all that it carries. Their drawings come along, since their pose is what moves.
void move_limb(Figure& figure, int index, const Vec3& shift, const std::vector<PartShape>& shapes,
               std::vector<Surface>& bodies) {
  FigurePart& part = figure.parts[index];
  part.pose = Eigen::Translation3f(shift) * part.pose.value_or(Eigen::Isometry3f::Identity());
  part.hinge.point += shift;
  bodies[index] = posed_surface(part, shapes[index].surface);
  for (int other = 0; other < count(bodies); ++other) {
    if (figure.parts[other].parent == index) move_limb(figure, other, shift, shapes, bodies);
  }
}

std::vector<PartShape> shape_all(Figure& figure, Method method, const std::vector<Detail>& details) {
  std::vector<int> largest_first(details.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::stable_sort(largest_first.begin(), largest_first.end(),
                   [&](int a, int b) { return details[a].triangles > details[b].triangles; });
  std::vector<PartShape> shapes(details.size());
  parallel_for(count(details), [&](int k) {
    const int index = largest_first[k];
    if (!figure.parts[index].is_worn()) shapes[index] = body_shape(figure, index, method, details[index]);
  });

  std::vector<Surface> bodies(details.size());
  const auto is_placed = [&](const FigurePart& part) {
    return shows_depth(part.drawings) || (part.pose && !part.pose->matrix().isIdentity());
  };
  for (int index = 0; index < count(bodies); ++index) {
    if (is_placed(figure.parts[index])) bodies[index] = posed_surface(figure.parts[index], shapes[index].surface);
  }
  for (const int index : figure.top_down()) {
    if (figure.parts[index].is_worn() || is_placed(figure.parts[index])) continue;
    place_by_layers(figure, index, shapes[index].surface, bodies);
    bodies[index] = shapes[index].surface;
  }
  for (const int index : figure.top_down()) {
    const FigurePart& part = figure.parts[index];
    if (part.is_worn() || part.parent == kNone) continue;
    if (part.form == Form::kSheet && has_face(part)) {
      keep_clear(figure, part, shapes[index].surface, bodies[part.parent]);
    } else if (const std::optional<Vec3> shift = gap_to_parent(part, bodies[index], bodies[part.parent])) {
      move_limb(figure, index, *shift, shapes, bodies);
    }
    if (part.hints.depth != 0)
      move_limb(figure, index, part.hints.depth * figure.views[figure.reference].heading.toward, shapes, bodies);
  }

  parallel_for(count(details), [&](int k) {
    const int index = largest_first[k];
    const FigurePart& part = figure.parts[index];
    if (part.form == Form::kCover) shapes[index].surface = wrapped(figure, index, bodies, details[index]);
    if (part.form != Form::kDecal) return;
    const float lift = kDecalLift * figure.height * (1 + 0.6F * static_cast<float>(stack_height(figure, part)));
    shapes[index] = patch_on(figure, part, shapes[part.parent].surface, lift);
  });
  parallel_for(count(shapes),
               [&](int index) { geometry::part_coincident(shapes[index].surface, kHair * figure.height); });
  return shapes;
}

}  // namespace

Surface posed_surface(const FigurePart& part, const Surface& surface) {
  return part.pose ? transformed(surface, *part.pose) : surface;
}

std::vector<PartShape> shape_parts(Figure& figure, const BuildOptions& options) {
  const int floor = kFewestTriangles * count(figure.parts);
  // Patches and holes cost what they cost, so the first share-out can come out over.
  for (int budget = options.triangles, attempt = 1; budget >= floor; ++attempt) {
    Figure placed = figure;
    std::vector<PartShape> shapes = shape_all(placed, options.method, share_out(figure, budget));
    int over = -options.triangles;
    for (const PartShape& shape : shapes) over += count(shape.surface.triangles);
    if (over <= 0) {
      figure = std::move(placed);
      return shapes;
    }
    if (budget == floor) break;
    budget = std::max(budget - attempt * attempt * (3 * over / 2 + options.triangles / 50), floor);
  }
  throw InputError("{} triangles are too few for its {} parts; raise --triangles", options.triangles,
                   figure.parts.size());
}

}  // namespace pegbar::builders
