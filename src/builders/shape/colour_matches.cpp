#include "builders/shape/colour_matches.hpp"

#include "builders/shape/relief.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr float kStepsInGirth = 45;    // An eye is then several pixels wide.
constexpr float kEdgeContrast = 30;    // Levels; shading changes more slowly.
constexpr float kMatchingColour = 36;  // Levels.
constexpr float kRimShare = 0.06F;     // Of the girth: the ink of the outline, and features too foreshortened to place.
constexpr int kContextRows = 3;        // Above and below an edge, whose colours must agree too.

struct Edge {
  float u = 0;
  Vec3 hit;  ///< On the surface so far.
  Vec3 normal;
  std::array<Pixel, 6> colours;  ///< Left and right of it: in its row, above and below.
};

struct ColourScan {
  Heading heading;
  std::vector<std::vector<Edge>> rows;
};

ColourScan scan(const PartDrawing& drawing, const Surface& surface, const std::vector<Vec3>& normals,
                const Silhouette& silhouette, float girth) {
  const Relief relief(surface, drawing.heading, girth / kStepsInGirth);
  const Image picture = drawing.colours_on(relief.lattice);
  ColourScan result{drawing.heading, std::vector<std::vector<Edge>>(picture.rows)};
  for (int y = kContextRows; y + kContextRows < picture.rows; ++y) {
    const auto contrast = [&](int x) { return image::colour_gap(picture(y, x - 1), picture(y, x + 1)); };
    for (int x = 2; x + 2 < picture.cols; ++x) {
      const float here = contrast(x);
      const int triangle = relief.nearest.triangle(y, x);
      if (here < kEdgeContrast || here <= contrast(x - 1) || here < contrast(x + 1) || triangle < 0) continue;
      // A level edge could be anywhere along its row.
      if (image::colour_gap(picture(y - 1, x - 2), picture(y + 1, x - 2)) > here / 2 &&
          image::colour_gap(picture(y - 1, x + 2), picture(y + 1, x + 2)) > here / 2) {
        continue;
      }
      const Vec2 seen = relief.lattice.centre(x, y) + Vec2(here == contrast(x + 1) ? relief.lattice.step / 2 : 0, 0);
      const Vec3 hit = drawing.heading.lift(seen, relief.nearest.depth(y, x));
      if (silhouette.depth_inside(silhouette.heading.project(hit)) < kRimShare * girth) continue;
      Edge edge{seen.x(), hit, normals[surface.triangles[triangle][0]], {}};
      for (int k = 0; k < 6; ++k)
        edge.colours[k] = picture(y + (k / 2 + 1) % 3 * kContextRows - kContextRows, x + (k % 2 == 0 ? -1 : 2));
      result.rows[y].push_back(edge);
    }
  }
  return result;
}

/// Lower is better; over 1 is no match.
float mismatch(const Edge& a, const Heading& from_a, const Edge& b, const Heading& from_b, float girth) {
  constexpr float kFarthestApart = 0.6F;  // Girths between the two places where the drawings would paint one feature.
  if (a.normal.dot(from_b.toward) < 0 || b.normal.dot(from_a.toward) < 0) return 2;
  const float colour =
      std::max(image::colour_gap(a.colours[0], b.colours[0]), image::colour_gap(a.colours[1], b.colours[1]));
  if (colour > kMatchingColour) return 2;
  float context = 0;
  for (int k = 2; k < 6; ++k) context += image::colour_gap(a.colours[k], b.colours[k]) > kMatchingColour ? 0.12F : 0;
  return (a.hit - b.hit).norm() / (kFarthestApart * girth) + 0.2F * colour / kMatchingColour + context;
}

/// Pairs that each prefer the other.
void match_row(const ColourScan& a, const ColourScan& b, int y, float girth, std::vector<ColourMatch>& matches) {
  const auto best_for = [&](const Edge& edge, const ColourScan& own, const ColourScan& other) {
    const Edge* best = nullptr;
    float best_cost = 1;
    for (const Edge& candidate : other.rows[y]) {
      const float cost = mismatch(edge, own.heading, candidate, other.heading, girth);
      if (cost < best_cost) std::tie(best, best_cost) = std::pair(&candidate, cost);
    }
    return best;
  };
  for (const Edge& edge : a.rows[y]) {
    const Edge* partner = best_for(edge, a, b);
    if (partner == nullptr || best_for(*partner, b, a) != &edge) continue;
    const Vec3 middle = (edge.hit + partner->hit) / 2;
    const Vec3 point = triangulated({{a.heading, {edge.u, middle.y()}}, {b.heading, {partner->u, middle.y()}}}, middle);
    matches.push_back({point, (point - middle).dot((edge.normal + partner->normal).normalized())});
  }
}

}  // namespace

std::vector<ColourMatch> match_colours(const std::vector<PartDrawing>& drawings, const Surface& surface,
                                       const std::vector<Silhouette>& silhouettes, float girth) {
  const std::vector<Vec3> normals = geometry::vertex_normals(surface);
  std::vector<ColourScan> scans;
  for (const PartDrawing& drawing : drawings) {
    const auto own = std::find_if(silhouettes.begin(), silhouettes.end(),
                                  [&](const Silhouette& one) { return one.heading.along(drawing.heading); });
    scans.push_back(scan(drawing, surface, normals, *own, girth));
  }
  std::vector<ColourMatch> matches;
  for (const ColourScan& a : scans) {
    // Its neighbour is the next drawing round that is far enough on to give depth and near enough to share features.
    const ColourScan* neighbour = nullptr;
    const auto turn_to = [&](const ColourScan& other) {
      return std::fmod(other.heading.yaw - a.heading.yaw + 720, 360.0F);
    };
    for (const ColourScan& b : scans) {
      if (turn_to(b) >= 25 && turn_to(b) <= 100 && (neighbour == nullptr || turn_to(b) < turn_to(*neighbour)))
        neighbour = &b;
    }
    if (neighbour == nullptr) continue;
    for (int y = 0; y < count(a.rows); ++y) match_row(a, *neighbour, y, girth, matches);
  }
  std::erase_if(matches, [&](const ColourMatch& match) {
    return std::any_of(silhouettes.begin(), silhouettes.end(), [&](const Silhouette& silhouette) {
      return silhouette.depth_inside(silhouette.heading.project(match.point)) < -0.02F * girth;
    });
  });
  return matches;
}

}  // namespace pegbar::builders
