#include "builders/shape/lumps.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/shape/relief.hpp"
#include "builders/shape/sections.hpp"
#include "core/lists.hpp"
#include "geometry/isosurface.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

constexpr int kFlatColour = 10;           // Levels between neighbouring pixels of one patch.
constexpr float kSameLumpColour = 30;     // Levels between two views of it.
constexpr float kSamePatchHeight = 0.3F;  // Of the patch's height, top and bottom together.
constexpr float kSmallest = 0.004F;       // Of the silhouette's area, as is the next.
constexpr float kLargest = 0.16F;
constexpr float kBodyRoundness = 0.75F;  // Of the inner radius: a disc this large does not reach into a lump.
constexpr float kSticksOut = 0.03F;      // Of the patch that such a disc must miss.

constexpr float kAtTheEdge = 0.04F;  // Of the part's width: no more than ink lies between the patch and the outline.
constexpr int kInkPixels = 2;        // Round a patch, which are the lump's too.

struct Patch {
  Mask mask;
  Vec4 colour;
  Box2 bounds;  ///< On the plane.
};

std::vector<Patch> patches_of(const PartDrawing& drawing, const Silhouette& silhouette) {
  const Lattice& lattice = silhouette.lattice;
  const bool from_behind = drawing.heading.toward.dot(silhouette.heading.toward) < 0;
  const Image picture = (from_behind ? drawing.mirrored(silhouette.heading.yaw) : drawing).colours_on(lattice);
  Mask flat = silhouette.distance > 0;
  const auto whole = static_cast<float>(cv::countNonZero(flat));
  for (int y = 0; y + 1 < flat.rows; ++y) {
    for (int x = 0; x + 1 < flat.cols; ++x) {
      if (std::max(image::colour_gap(picture(y, x), picture(y, x + 1)),
                   image::colour_gap(picture(y, x), picture(y + 1, x))) > kFlatColour)
        flat(y, x) = 0;
    }
  }
  cv::Mat1i labels;
  cv::Mat1i facts;
  cv::Mat1d centres;
  const int found = cv::connectedComponentsWithStats(flat, labels, facts, centres, 4);
  std::vector<Patch> patches;
  for (int label = 1; label < found; ++label) {
    const cv::Rect box(facts(label, 0), facts(label, 1), facts(label, 2), facts(label, 3));
    const auto area = static_cast<float>(facts(label, cv::CC_STAT_AREA));
    if (area < kSmallest * whole || area > kLargest * whole || area < 0.4F * static_cast<float>(box.area())) continue;
    const Mask mask = labels == label;
    patches.push_back({mask,
                       Eigen::Vector4d(cv::mean(picture, mask).val).cast<float>(),
                       {lattice.to_plane(Vec2(box.x, box.y)), lattice.to_plane(Vec2(box.br().x, box.br().y))}});
  }
  return patches;
}

/// What the body's large discs reach.
Mask core_of(const Silhouette& silhouette) {
  const float radius = kBodyRoundness * *std::max_element(silhouette.distance.begin(), silhouette.distance.end());
  return image::swollen(silhouette.distance > radius, radius);
}

bool is_same_thing(const Patch& a, const Patch& b) {
  const float miss =
      std::abs(a.bounds.min().y() - b.bounds.min().y()) + std::abs(a.bounds.max().y() - b.bounds.max().y());
  return miss < kSamePatchHeight * a.bounds.sizes().y() && image::colour_gap(a.colour, b.colour) < kSameLumpColour;
}

Silhouette reshaped(Silhouette silhouette, const Mask& mask) {
  Mask smooth;
  cv::GaussianBlur(mask, smooth, {5, 5}, 0);
  // Into new pixels: the copy shares its old ones with the original.
  silhouette.distance = cv::Mat1f(cv::min(silhouette.distance, image::signed_distance(smooth)));
  return silhouette;
}

/// The patches of other drawings that are the same thing as `patch`, if all of them lie clear of the middle.
Mask off_the_middle(const Patch& patch, const std::vector<Patch>& others, const Silhouette& silhouette) {
  Mask found(silhouette.lattice.size, 0);
  for (const Patch& other : others) {
    if (!is_same_thing(patch, other)) continue;
    const float middle = silhouette.bounds.center().x();
    if (other.bounds.min().x() < middle && other.bounds.max().x() > middle) return {};
    found |= other.mask;
  }
  return found;
}

Silhouette lump_outline(const Silhouette& whole, const Mask& patch) {
  const Mask mask = image::swollen(patch, kInkPixels);
  const cv::Rect box = cv::boundingRect(mask);
  Silhouette outline = reshaped(whole, mask);
  outline.bounds = {whole.lattice.to_plane(Vec2(box.x, box.y)), whole.lattice.to_plane(Vec2(box.br().x, box.br().y))};
  outline.sequels.clear();
  return outline;
}

/// Behind a lump the body's edge runs straight on from above to below.
Silhouette without_lumps(const Silhouette& whole, const geometry::Surface& lumps) {
  const Mask hidden = Relief(lumps, whole.heading, whole.lattice).nearest.triangle >= 0;
  Mask body = (whole.distance > -1) & ~image::swollen(hidden, 3 * kInkPixels);
  std::vector<cv::Point> rest;
  cv::findNonZero(body, rest);
  if (2 * count(rest) < cv::countNonZero(whole.distance > 0)) return whole;
  std::vector<cv::Point> hull;
  cv::convexHull(rest, hull);
  cv::fillConvexPoly(body, hull, 255);
  return reshaped(whole, body);
}

bool sticks_out(const Patch& patch, const Silhouette& profile, const Mask& core) {
  double shallowest = 0;
  cv::minMaxLoc(profile.distance, &shallowest, nullptr, nullptr, nullptr, patch.mask);
  return shallowest * profile.lattice.step < kAtTheEdge * profile.bounds.sizes().minCoeff() &&
         static_cast<float>(cv::countNonZero(patch.mask & ~core)) >
             kSticksOut * static_cast<float>(cv::countNonZero(patch.mask));
}

/// The pixels on the same side of an arc's chord as the arc.
Mask beyond_chord(const std::vector<cv::Point>& arc, const cv::Size& size) {
  const auto side = [&](const cv::Point& point) { return (arc.back() - arc.front()).cross(point - arc.front()); };
  Mask beyond(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) beyond(y, x) = side({x, y}) * side(arc[arc.size() / 2]) > 0 ? 255 : 0;
  }
  return beyond;
}

/// A lobe from the side, as tall as `rows`.
Silhouette oval(const Lobe& lobe, const Box2& rows, float step) {
  const Heading side(90);
  const Vec2 centre = side.project(Vec3(0, rows.center().y(), lobe.z));
  const Vec2 radii(lobe.depth / 2, rows.sizes().y() / 2);
  const Box2 box(centre - radii, centre + radii);
  const Lattice lattice = Lattice::around(box, step, 6);
  cv::Mat1f distance(lattice.size);
  for (int y = 0; y < distance.rows; ++y) {
    for (int x = 0; x < distance.cols; ++x)
      distance(y, x) = (1 - (lattice.centre(x, y) - centre).cwiseQuotient(radii).norm()) * radii.minCoeff() / step;
  }
  return {side, lattice, distance, box, {}};
}

}  // namespace

Lumpy find_lumps(const std::vector<PartDrawing>& drawings, const std::vector<Silhouette>& silhouettes, float cell) {
  Lumpy result{silhouettes, {}};
  const auto from = [](const auto& items, float yaw) {
    return std::find_if(items.begin(), items.end(), [&](const auto& one) { return one.heading.along(Heading(yaw)); });
  };
  const auto face = from(silhouettes, 0);
  const auto profile = from(silhouettes, 90);
  if (face == silhouettes.end() || profile == silhouettes.end()) return result;
  const Mask core = core_of(*profile);
  geometry::Surface lumps;
  for (const Patch& patch : patches_of(*from(drawings, 90), *profile)) {
    const Vec3 outward = profile->heading.right * (patch.bounds.center().x() - profile->bounds.center().x());
    const auto facing = std::find_if(drawings.begin(), drawings.end(), [&](const PartDrawing& one) {
      return one.heading.along(face->heading) && one.heading.toward.dot(outward) > 0;
    });
    if (facing == drawings.end() || !sticks_out(patch, *profile, core)) continue;
    const Mask across = off_the_middle(patch, patches_of(*facing, *face), *face);
    if (across.empty() || cv::countNonZero(across) == 0) continue;
    result.lumps.push_back(solid_from({lump_outline(*face, across), lump_outline(*profile, patch.mask)}, cell));
    geometry::append(lumps, geometry::isosurface(result.lumps.back()));
  }
  for (Silhouette& silhouette : result.body) {
    if (!lumps.triangles.empty() && !silhouette.heading.along(face->heading))
      silhouette = without_lumps(silhouette, lumps);
  }
  return result;
}

void add_lobes(Lumpy& lumpy, const std::vector<Lobe>& lobes, float cell) {
  const auto face = std::find_if(lumpy.body.begin(), lumpy.body.end(),
                                 [](const Silhouette& one) { return one.heading.along(Heading(0)); });
  if (face == lumpy.body.end()) return;
  const Silhouette whole = *face;  // NOLINT(performance-unnecessary-copy-initialization): `face` is cut below.
  for (const Lobe& lobe : lobes) {
    const std::vector<cv::Point> arc = mapped(lobe.outline, [&](const Vec2& point) {
      const Vec2 pixel = whole.lattice.to_pixels(whole.heading.project(Vec3(point.x(), point.y(), 0)));
      return cv::Point(cvFloor(pixel.x()), cvFloor(pixel.y()));
    });
    Mask outer(whole.lattice.size, 0);
    cv::fillPoly(outer, std::vector{arc}, 255);
    // It has a root inside the body, so that the two meet even where the body is past its widest.
    Mask root(whole.lattice.size, 0);
    cv::circle(root, (arc.front() + arc.back()) / 2, cvRound(cv::norm(arc.front() - arc.back()) / 2), 255, cv::FILLED);
    const Silhouette front = lump_outline(whole, (outer | root) & (whole.distance > 0));
    lumpy.lumps.push_back(solid_from({front, oval(lobe, front.bounds, whole.lattice.step)}, cell));
    *face = reshaped(*face, ~(image::swollen(outer, kInkPixels) & beyond_chord(arc, outer.size())));
  }
}

}  // namespace pegbar::builders
