#include "builders/texture/sources.hpp"

#include "builders/shape/relief.hpp"
#include "builders/texture/far_side.hpp"
#include "builders/texture/ink.hpp"
#include "builders/texture/joins.hpp"
#include "core/parallel.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

// The front carries the face, and a seam is least seen well round the side.
constexpr float kFrontFavour = 1.3F;
constexpr float kSquareOnFavour = 1.05F;
// A mirrored three-quarter view would repeat whatever the front has on one side only.
constexpr float kObliqueMirrorFavour = 0.6F;
// A shape made from one view is not where the others think, so they paint only what that one cannot.
constexpr float kOnlyViewFavour = 6;
constexpr float kPlainFavour = 0.5F;

float favour_of(const Heading& heading) {
  if (heading.along(Heading(0))) return heading.toward.z() > 0 ? kFrontFavour : kSquareOnFavour;
  return heading.along(Heading(90)) ? kSquareOnFavour : 1;
}

std::vector<Source> decal_sources(const PartShape& shape) {
  std::vector<Source> sources;
  for (PartDrawing drawing : shape.paint) {
    // A clear border, since sampling repeats the edge; and no stray colour under what is clear.
    Image colours;
    cv::copyMakeBorder(drawing.cel.pixels, colours, 2, 2, 2, 2, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
    const Mask alpha = image::alpha_of(colours);
    image::spread_colour(colours, alpha > 8);
    cv::insertChannel(alpha, colours, 3);
    drawing.cel = {colours, drawing.cel.offset - cv::Point(2, 2)};
    sources.push_back({drawing, sources.empty() ? 2.0F : 1.0F, false, {}, true});
  }
  return sources;
}

bool any_within(const std::vector<Source>& sources, const Heading& heading, float degrees) {
  return std::any_of(sources.begin(), sources.end(), [&](const Source& source) {
    return source.drawing.heading.toward.dot(heading.toward) > std::cos(radians(degrees));
  });
}

/// The character's right side looks like its left, with twins changing places.
void add_mirror_images(std::vector<Source>& sources, const std::vector<Source>& own, const std::vector<Source>& twins,
                       const FigurePart& part, const geometry::Surface& surface) {
  constexpr float kSameSize = 0.15F;
  for (const std::vector<Source>* donors : {&twins, &own}) {
    for (const Source& donor : *donors) {
      const Heading heading(wrapped_yaw(-donor.drawing.heading.yaw));
      if (heading.along(Heading(0)) || any_within(sources, heading, 20)) continue;
      PartDrawing image = donor.drawing.mirrored(heading.yaw);
      const Box2 drawn = image.bounds();
      const Box2 built = projected_bounds(surface, heading);
      const bool profile = heading.along(Heading(90));
      if (donors == &own && profile) {
        // The outline from the far side is the same one, so the drawing is in place already.
      } else if (part.is_worn()) {
        image.placement.move(
            Eigen::Affine2f(Eigen::Translation2f(2 * geometry::bounds(surface).center().x() * heading.right.x(), 0)));
      } else if ((drawn.sizes() - built.sizes()).norm() < kSameSize * built.sizes().norm()) {
        image.placement.fit(drawn, built);
      } else {
        continue;
      }
      sources.push_back({image, donor.favour * (profile ? 1 : kObliqueMirrorFavour)});
    }
  }
}

/// The back is never the front over again, or it would have a face. Side views reach round it if there are any.
/// A limb is the exception: it has no face, and is much the same from behind. Held out level, the sides see it end on.
void add_far_side(std::vector<Source>& sources, const FigurePart& part, const Ink& ink) {
  for (int k = 0, drawn = count(sources); k < drawn; ++k) {
    const PartDrawing& near = sources[k].drawing;
    const Heading far_side(wrapped_yaw(near.heading.yaw + 180));
    const Vec2 size = near.bounds().sizes();
    const bool is_limb = part.anatomy >= Anatomy::kTail || (part.twin != kNone && part.anatomy != Anatomy::kOnHead);
    const bool level = size.x() > (part.anatomy == Anatomy::kHand ? 0.8F : 1.1F) * size.y();
    if (any_within(sources, far_side, is_limb && level ? 60 : 100)) continue;
    PartDrawing far = near.mirrored(far_side.yaw);
    if (!is_limb) {
      far.cel.pixels = sources[k].far_side = guess_far_side(
          near.cel.pixels, near.coverage, ink.width / near.placement.scale(), part.anatomy == Anatomy::kHead);
    }
    sources.push_back({far, is_limb ? 1 : kPlainFavour, false, sources[k].far_side});
  }
}

/// A drawing that was set aside is stretched over the shape, if it shows a side that no other does and is in its pose.
void add_asides(std::vector<Source>& sources, const FigurePart& part, const geometry::Surface& surface,
                const Ink& ink) {
  constexpr double kSamePose = 0.75;  // Intersection over union.
  const Heading behind(sources.front().drawing.heading.yaw + 180);
  for (PartDrawing aside : part.asides) {
    if (aside.heading.toward.dot(behind.toward) < 0.3F || any_within(sources, aside.heading, 30)) continue;
    const Box2 built = projected_bounds(surface, aside.heading);
    aside.placement.fit(aside.bounds(), built);
    const Relief relief(surface, aside.heading, built.sizes().maxCoeff() / 60);
    const Mask shape = relief.nearest.triangle >= 0;
    const Mask drawn = aside.coverage_on(relief.lattice, 1) >= 128;
    if (cv::countNonZero(shape & drawn) < kSamePose * cv::countNonZero(shape | drawn)) continue;
    aside.cel.pixels = without_outline(aside, ink).pixels;
    sources.push_back({aside});
  }
}

/// Cloth seen edge on shows its lining and its outside at once, so those views only stand in for a missing one.
void favour_the_faces(std::vector<Source>& sources, const Heading& chief) {
  const auto edge_on = [&](const Source& source) { return !source.drawing.heading.along(chief); };
  if (count(sources) - std::count_if(sources.begin(), sources.end(), edge_on) > 1) std::erase_if(sources, edge_on);
  for (Source& source : sources) source.favour = edge_on(source) ? 0.2F : 2;
}

}  // namespace

std::vector<std::vector<Source>> sources_for(const Figure& figure, const std::vector<PartShape>& shapes,
                                             const Ink& ink) {
  std::vector<std::vector<Source>> drawn(shapes.size());
  parallel_for(count(shapes), [&](int index) {
    const FigurePart& part = figure.parts[index];
    if (part.form == Form::kDecal) {
      drawn[index] = decal_sources(shapes[index]);
      return;
    }
    const Heading chief = chief_drawing(figure, part).heading;
    for (const PartDrawing& drawing : part.drawings) {
      const bool overrules = shapes[index].from_one_view && drawing.heading.along(chief);
      drawn[index].push_back(
          {drawing, overrules ? kOnlyViewFavour : favour_of(drawing.heading), drawing.heading.toward.z() > 0.95F});
    }
    parallel_for(count(part.drawings), [&](int k) {
      const Colours colours = without_outline(part.drawings[k], ink);
      drawn[index][k].drawing.cel.pixels = colours.pixels;
      if (colours.all_ink) drawn[index][k].favour = 0;
    });
    const auto is_line = [](const Source& source) { return source.favour == 0; };
    if (!std::all_of(drawn[index].begin(), drawn[index].end(), is_line)) std::erase_if(drawn[index], is_line);
    for (Source& source : drawn[index]) source.favour = std::max(source.favour, kPlainFavour);
  });
  match_at_joins(figure, ink, drawn);
  std::vector<std::vector<Source>> sources = drawn;
  parallel_for(count(shapes), [&](int index) {
    const FigurePart& part = figure.parts[index];
    if (part.form == Form::kDecal || shapes[index].surface.triangles.empty()) return;
    const bool has_twin = part.twin != kNone && figure.parts[part.twin].form == part.form;
    add_mirror_images(sources[index], drawn[index], has_twin ? drawn[part.twin] : std::vector<Source>(), part,
                      shapes[index].surface);
    add_asides(sources[index], part, shapes[index].surface, ink);
    add_far_side(sources[index], part, ink);
    if (part.form == Form::kSheet) favour_the_faces(sources[index], chief_drawing(figure, part).heading);
  });
  return sources;
}

}  // namespace pegbar::builders
