#include "motion/spring/soundings.hpp"

#include <cmath>
#include <span>

namespace pegbar::motion {
namespace {

constexpr int kRays = 56;  // Along each side of the grid; a forearm is still several rays wide.

/// Rays lie off the middle of their cells, where the edges of a symmetric or boxy mesh would be.
Vec2 place_in_cell() {
  return {0.4713F, 0.5319F};
}

struct Crossing {
  float depth = 0;
  int surface = 0;
  int owner = 0;
  int winding = 0;  ///< 1 on the way in and -1 on the way out, or the reverse for all of a surface.
};

/// A stretch of a ray that is inside one surface.
struct Passage {
  Crossing in;
  Crossing out;
};

/// Parallel rays through a box, and what each crosses.
class Rays {
 public:
  Rays(const Box3& box, int axis) : axis_(axis), corner_(across(box.min())), cell_(across(box.sizes()) / kRays) {}

  void cross(const OwnedSurface& owned, int surface) {
    std::vector<Vec2> places(owned.surface.points.size());
    for (int vertex = 0; vertex < count(places); ++vertex) {
      places[vertex] = (across(owned.surface.points[vertex]) - corner_).cwiseQuotient(cell_) - place_in_cell();
    }
    for (const Triangle& corners : owned.surface.triangles) cross(owned, surface, corners, places);
  }

  [[nodiscard]] Vec3 point(int ray, float depth) const {
    const Eigen::Vector2i cell(ray % kRays, ray / kRays);
    const Vec2 place = corner_ + (cell.cast<float>() + place_in_cell()).cwiseProduct(cell_);
    Vec3 point;
    point[axis_] = depth;
    point[(axis_ + 1) % 3] = place.x();
    point[(axis_ + 2) % 3] = place.y();
    return point;
  }

  [[nodiscard]] double area_of_each() const { return static_cast<double>(cell_.x()) * cell_.y(); }
  std::vector<Crossing>& crossings(int ray) { return crossings_[ray]; }

 private:
  [[nodiscard]] Vec2 across(const Vec3& point) const { return {point[(axis_ + 1) % 3], point[(axis_ + 2) % 3]}; }

  void cross(const OwnedSurface& owned, int surface, const Triangle& corners, const std::vector<Vec2>& places) {
    const auto [a, b, c] = std::array{places[corners[0]], places[corners[1]], places[corners[2]]};
    const Vec2 least = a.cwiseMin(b).cwiseMin(c);
    const Vec2 most = a.cwiseMax(b).cwiseMax(c).cwiseMin(kRays - 1);
    // No place is as low as -1, so adding 1 and truncating rounds up.
    for (int y = static_cast<int>(least.y() + 1); static_cast<float>(y) <= most.y(); ++y) {
      for (int x = static_cast<int>(least.x() + 1); static_cast<float>(x) <= most.x(); ++x) {
        const Vec2 ray(x, y);
        const Vec3 areas(geometry::cross(b - ray, c - ray), geometry::cross(c - ray, a - ray),
                         geometry::cross(a - ray, b - ray));
        if (areas.minCoeff() <= 0 && areas.maxCoeff() >= 0) continue;
        const Vec3 shares = areas / areas.sum();
        float depth = 0;
        for (int k = 0; k < 3; ++k) depth += shares[k] * owned.surface.points[corners[k]][axis_];
        int nearest = 0;
        shares.maxCoeff(&nearest);
        crossings_[y * kRays + x].push_back({depth, surface, owned.owners[corners[nearest]], areas[0] < 0 ? 1 : -1});
      }
    }
  }

  int axis_;
  Vec2 corner_;
  Vec2 cell_;
  std::vector<std::vector<Crossing>> crossings_{std::size_t{kRays} * kRays};
};

/// Where one surface's crossings, in order, wind round the ray. If they do not close, it went through a hole.
void add_passages(std::span<const Crossing> crossings, std::vector<Passage>& passages) {
  int winding = 0;
  Crossing in;
  for (const Crossing& crossing : crossings) {
    if (winding == 0) in = crossing;
    winding += crossing.winding;
    if (winding == 0 || &crossing == &crossings.back()) passages.push_back({in, crossing});
  }
}

/// In the order in which they start.
std::vector<Passage> passages_of(std::vector<Crossing>& crossings) {
  std::ranges::sort(crossings, {}, [](const Crossing& one) { return std::pair(one.surface, one.depth); });
  std::vector<Passage> passages;
  for (auto first = crossings.begin(); first != crossings.end();) {
    const auto end = std::find_if(first, crossings.end(), [&](auto& one) { return one.surface != first->surface; });
    add_passages({first, end}, passages);
    first = end;
  }
  std::ranges::sort(passages, {}, [](const Passage& one) { return one.in.depth; });
  return passages;
}

}  // namespace

std::vector<Sounding> sound(const std::vector<OwnedSurface>& surfaces, int owners, float thinnest) {
  std::vector<Sounding> soundings(owners);
  Box3 box;
  for (const OwnedSurface& owned : surfaces) box.extend(geometry::bounds(owned.surface));
  if (box.isEmpty() || !box.sizes().allFinite()) return soundings;
  box.max() += Vec3::Constant(thinnest);

  std::vector<std::array<double, 3>> volumes(owners);
  for (int axis = 0; axis < 3; ++axis) {
    Rays rays(box, axis);
    for (int surface = 0; surface < count(surfaces); ++surface) rays.cross(surfaces[surface], surface);
    for (int ray = 0; ray < kRays * kRays; ++ray) {
      float filled = box.min()[axis];
      for (const auto& [in, out] : passages_of(rays.crossings(ray))) {
        const float end = std::max({out.depth, in.depth + thinnest, filled});
        for (const Crossing& crossing : {in, out}) {
          volumes[crossing.owner][axis] += rays.area_of_each() * (end - std::max(in.depth, filled)) / 2;
          soundings[crossing.owner].points.push_back(rays.point(ray, crossing.depth));
        }
        filled = end;
      }
    }
  }
  for (int owner = 0; owner < owners; ++owner) {
    // The middle one, since rays along an open tube find nothing. A flat sheet is found from one side only.
    std::ranges::sort(volumes[owner]);
    soundings[owner].volume = volumes[owner][1] > 0 ? volumes[owner][1] : volumes[owner][2];
  }
  return soundings;
}

}  // namespace pegbar::motion
