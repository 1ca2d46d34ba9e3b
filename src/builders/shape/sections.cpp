#include "builders/shape/sections.hpp"

#include <span>

#include "builders/shape/profiles.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

using geometry::Volume;
using Row = std::vector<float>;

constexpr float kFieldReach = 2.5F;  // Cells from the surface within which the field is a distance.

// How much of a further view's fullness the section must show: all of it would grow the section to the visual hull.
constexpr float kReachShare = 0.5F;
constexpr float kSlimFullness = 0.3F;  // What a finger counts as, beside the palm in its row.

/// The two most nearly at right angles; of equals, the front and the side.
std::pair<int, int> main_pair(const std::vector<Silhouette>& silhouettes) {
  std::pair<int, int> best;
  float best_merit = -1;
  for (int a = 0; a < count(silhouettes); ++a) {
    for (int b = 0; b < a; ++b) {
      const float square_on = std::abs(std::cos(2 * radians(silhouettes[a].heading.yaw)));
      const float merit = silhouettes[a].heading.across(silhouettes[b].heading) + 0.01F * square_on;
      if (merit > best_merit) std::tie(best, best_merit) = std::pair(std::pair(a, b), merit);
    }
  }
  return best;
}

Box3 room_for(const Silhouette& a, const Silhouette& b) {
  Box3 box;
  for (const Vec2& one : {a.bounds.min(), a.bounds.max()}) {
    for (const Vec2& other : {b.bounds.min(), b.bounds.max()}) {
      const Vec3 corner = triangulated({{a.heading, one}, {b.heading, other}}, Vec3::Zero());
      box.extend(Vec3(corner.x(), one.y(), corner.z())).extend(Vec3(corner.x(), other.y(), corner.z()));
    }
  }
  return box;
}

/// How the section leans between two directions that are not at right angles, if it is to be square to the body.
float correlation(const Silhouette& a, const Silhouette& b) {
  constexpr float kFlattest = 0.93F;  // Past this, noise in the widths would make the section a blade.
  const Vec3 p = a.heading.right;
  const Vec3 q = b.heading.right;
  const float determinant = square(p.x() * q.z()) - square(p.z() * q.x());
  if (std::abs(determinant) < 0.1F) return p.dot(q);
  const float wide_a = a.bounds.sizes().x();
  const float wide_b = b.bounds.sizes().x();
  const float floor = 0.1F * wide_a * wide_b;
  const float xx = std::max((square(wide_a * q.z()) - square(wide_b * p.z())) / determinant, floor);
  const float zz = std::max((square(wide_b * p.x()) - square(wide_a * q.x())) / determinant, floor);
  return std::clamp((xx * p.x() * q.x() + zz * p.z() * q.z()) / (wide_a * wide_b), -kFlattest, kFlattest);
}

void fill_section(std::span<float> slice, int y, const Profiles& a, const Profiles& b, float lean) {
  for (int cell = 0; cell < count(slice); ++cell)
    slice[cell] = a.at(a.fullness[y], cell) + b.at(b.fullness[y], cell) - 1;
  if (std::abs(lean) < 0.01F) return;
  for (int cell = 0; cell < count(slice); ++cell) {
    slice[cell] += 2 * lean * a.at(a.across[y], cell) * b.at(b.across[y], cell) - square(lean);
  }
}

/// Raises the section along each line of sight on which it falls short of the silhouette.
void reach(std::span<float> slice, const float* hull, int y, const Profiles& profiles) {
  constexpr float kNothing = -10;
  Row best(profiles.distance.cols, kNothing);
  for (int cell = 0; cell < count(slice); ++cell) {
    float& on_line = best[cvRound(profiles.columns[cell])];
    if (hull[cell] > -0.5F) on_line = std::max(on_line, slice[cell]);
  }
  const float* inside = profiles.distance[y];
  Row shortfall(best.size(), 0);
  for (int x = 0; x < count(best); ++x) {
    const float wanted = kReachShare * std::max(profiles.fullness(y, x), kSlimFullness * smoothstep(0, 2, inside[x]));
    if (best[x] > kNothing && inside[x] > 0) shortfall[x] = std::max(wanted - best[x], 0.0F);
  }
  Row rise = shortfall;
  for (int x = 1; x + 1 < count(best); ++x) {
    if (inside[x] <= 0) rise[x] = std::max(shortfall[x - 1], shortfall[x + 1]);
  }
  // Each line of sight crosses the grid differently, which would show as fluting.
  for (int round = 0; round < 3; ++round) {
    shortfall = rise;
    for (int x = 1; x + 1 < count(best); ++x) {
      if (inside[x - 1] > 0 && inside[x + 1] > 0) rise[x] = (shortfall[x - 1] + shortfall[x] + shortfall[x + 1]) / 3;
    }
  }
  for (int cell = 0; cell < count(slice); ++cell) slice[cell] += profiles.at(rise.data(), cell);
}

/// Divides by the slope, which makes the field a distance near its surface, and clips it to the hull.
void measure(Volume& volume, const std::vector<float>& hull) {
  const std::vector<float> field = volume.values;
  const std::array<int, 3> strides{1, volume.size.x(), volume.size.x() * volume.size.z()};
  for (int i = 0; i < count(field); ++i) {
    float cells = hull[i];
    if (cells > -kFieldReach && i >= strides[2] && i + strides[2] < count(field)) {
      float slope = 1e-8F;
      for (const int stride : strides) slope += square((field[i + stride] - field[i - stride]) / 2);
      cells = std::min(cells, field[i] / std::sqrt(slope));
    }
    volume.values[i] = volume.cell * std::clamp(cells, -kFieldReach, kFieldReach);
  }
}

}  // namespace

Volume solid_from(const std::vector<Silhouette>& silhouettes, float cell, const Box3& room) {
  const auto [a, b] = main_pair(silhouettes);
  Volume volume = Volume::around(room_for(silhouettes[a], silhouettes[b]).extend(room), cell, 0);
  std::vector<Profiles> profiles = mapped(silhouettes, [&](const Silhouette& one) { return Profiles(one, volume); });
  round_off(profiles[a], profiles[b]);
  localise_bumps(profiles[a], profiles[b]);
  thicken_slivers(profiles[a]);
  thicken_slivers(profiles[b]);
  const float lean = correlation(silhouettes[a], silhouettes[b]);
  const int slice_size = volume.size.x() * volume.size.z();
  std::vector<float> hull(volume.values.size(), kFieldReach);
  for (int y = 0; y < volume.size.y(); ++y) {
    float* slice_hull = &hull[volume.index(0, y, 0)];
    for (const Profiles& one : profiles) {
      for (int i = 0; i < slice_size; ++i) slice_hull[i] = std::min(slice_hull[i], one.at(one.distance[y], i));
    }
    const std::span slice(&volume.values[volume.index(0, y, 0)], slice_size);
    fill_section(slice, y, profiles[a], profiles[b], lean);
    if (profiles.size() == 2) continue;
    // The main two come last, since the others may have cut away where they were touched.
    for (int k = 0; k < count(profiles); ++k) {
      if (k != a && k != b) reach(slice, slice_hull, y, profiles[k]);
    }
    for (const int k : {a, b}) reach(slice, slice_hull, y, profiles[k]);
  }
  measure(volume, hull);
  return volume;
}

void soften(Volume& volume) {
  constexpr float kMostErosion = 0.15F;  // Cells; the blur would eat through whatever is under two cells thick.
  const std::vector<float> before = volume.values;
  std::vector<float> blurred = before;
  for (const int stride : {1, volume.size.x(), volume.size.x() * volume.size.z()}) {
    const std::vector<float>& sharp = volume.values;
    for (int i = stride; i + stride < count(sharp); ++i)
      blurred[i] = (sharp[i - stride] + 2 * sharp[i] + sharp[i + stride]) / 4;
    volume.values.swap(blurred);
  }
  for (int i = 0; i < count(before); ++i)
    volume.values[i] = std::max(volume.values[i], before[i] - kMostErosion * volume.cell);
}

}  // namespace pegbar::builders
