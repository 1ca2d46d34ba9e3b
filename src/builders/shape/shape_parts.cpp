#include "builders/shape/shape_parts.hpp"

#include <numeric>

#include "builders/shape/depth_order.hpp"
#include "builders/shape/relief.hpp"
#include "builders/shape/swaps.hpp"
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

Surface posed_surface(const FigurePart& part, const Surface& surface) {
  return part.pose ? transformed(surface, *part.pose) : surface;
}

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
    const float head_bonus = part.anatomy == Anatomy::kHead ? 1.6F : 1;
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
  if (!shows_depth(part.drawings) && is_turned(part)) shape = {turned(chief_drawing(figure, part), detail), true, {}};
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

/// `shapes` and `bodies` are by part: the one in the space of its drawings, and the other in the figure's.
PartShape worn_shape(const Figure& figure, int index, const std::vector<PartShape>& shapes,
                     const std::vector<Surface>& bodies, const Detail& detail) {
  const FigurePart& part = figure.parts[index];
  if (part.form == Form::kCover && part.anatomy == Anatomy::kFace)
    return {bulge_on(figure, part, shapes[part.parent].surface, detail), true, {}};
  if (part.form == Form::kCover) return {wrapped(figure, index, bodies, detail), false, {}};
  const float lift = kDecalLift * figure.height * (1 + 0.6F * static_cast<float>(stack_height(figure, part)));
  return patch_on(figure, part, shapes[part.parent].surface, lift);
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
    if (figure.parts[index].is_worn()) shapes[index] = worn_shape(figure, index, shapes, bodies, details[index]);
  });
  parallel_for(count(shapes),
               [&](int index) { geometry::part_coincident(shapes[index].surface, kHair * figure.height); });
  return shapes;
}

/// A swap that one direction alone shows lies as deep as the drawing that it stands in for.
PartShape swapped_body(const Figure& variant, int index, const Surface& own, Method method, const Detail& detail) {
  PartShape shape = body_shape(variant, index, method, detail);
  const std::vector<PartDrawing>& drawings = variant.parts[index].drawings;
  if (!shows_depth(drawings)) {
    const Vec3& toward = drawings.front().heading.toward;
    const float depth = toward.dot(geometry::bounds(own).center() - geometry::bounds(shape.surface).center());
    for (Vec3& point : shape.surface.points) point += depth * toward;
  }
  return shape;
}

void shape_swaps(Figure& figure, std::vector<PartShape>& shapes, Method method, const std::vector<Detail>& details) {
  std::vector<SwappedPart> swaps;
  std::vector<Surface> bodies(shapes.size());
  for (int index = 0; index < count(shapes); ++index) {
    const FigurePart& part = figure.parts[index];
    if (!part.is_worn()) bodies[index] = posed_surface(part, shapes[index].surface);
    for (const Swap& swap : part.swaps) swaps.push_back(swapped(part, index, swap));
  }
  std::vector<PartShape> further(swaps.size());
  parallel_for(count(swaps), [&](int k) {
    const int index = swaps[k].part.swap_of;
    if (swaps[k].same_outline) further[k] = shapes[index];
    if (swaps[k].same_outline || swaps[k].part.drawings.empty()) return;
    Figure variant = figure;
    variant.parts[index] = swaps[k].part;
    variant.parts[index].swap_of = kNone;
    further[k] = swaps[k].part.is_worn() ? worn_shape(variant, index, shapes, bodies, details[index])
                                         : swapped_body(variant, index, shapes[index].surface, method, details[index]);
    geometry::part_coincident(further[k].surface, kHair * figure.height);
  });
  for (int k = 0; k < count(swaps); ++k) {
    if (further[k].surface.triangles.empty()) {
      figure.ignored.push_back(
          {swaps[k].part.shown, fmt::format("it cannot stand in for '{}'", swaps[k].part.name), true});
      continue;
    }
    figure.parts.push_back(std::move(swaps[k].part));
    shapes.push_back(std::move(further[k]));
  }
}

}  // namespace

std::vector<Surface> posed_surfaces(const Figure& figure, const std::vector<PartShape>& shapes) {
  std::vector<Surface> surfaces(shapes.size());
  for (int part = 0; part < count(shapes); ++part)
    surfaces[part] = posed_surface(figure.parts[part], shapes[part].surface);
  return surfaces;
}

std::vector<PartShape> shape_parts(Figure& figure, const BuildOptions& options) {
  const int floor = kFewestTriangles * count(figure.parts);
  // Patches and holes cost what they cost, so the first share-out can come out over.
  for (int budget = options.triangles, attempt = 1; budget >= floor; ++attempt) {
    Figure placed = figure;
    const std::vector<Detail> details = share_out(figure, budget);
    std::vector<PartShape> shapes = shape_all(placed, options.method, details);
    int over = -options.triangles;
    for (const PartShape& shape : shapes) over += count(shape.surface.triangles);
    if (over <= 0) {
      figure = std::move(placed);
      shape_swaps(figure, shapes, options.method, details);
      return shapes;
    }
    if (budget == floor) break;
    budget = std::max(budget - attempt * attempt * (3 * over / 2 + options.triangles / 50), floor);
  }
  throw InputError("{} triangles are too few for its {} parts; raise --triangles", options.triangles,
                   figure.parts.size());
}

}  // namespace pegbar::builders
