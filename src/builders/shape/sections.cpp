#include "builders/shape/sections.hpp"

#include <cstdlib>
#include <span>

#include "image/fields.hpp"

float knob(const char* name, float value) {
  const char* s = std::getenv(name);
  return s ? std::atof(s) : value;
}

namespace pegbar::builders {
namespace {

using geometry::Volume;
using Row = std::vector<float>;

constexpr float kReach = 2.5F;  // Cells from the surface within which the field is a distance.

/// One silhouette, sampled on the volume's rows.
class Profiles {
 public:
  Profiles(const Silhouette& silhouette, const Volume& volume) {
    const float first = silhouette.bounds.min().x() - 4 * volume.cell;
    const int columns = static_cast<int>(silhouette.bounds.sizes().x() / volume.cell) + 10;
    distance_.create(volume.size.y(), columns);
    for (int y = 0; y < distance_.rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        distance_(y, x) =
            silhouette.depth_inside(Vec2(first, volume.origin.y()) + volume.cell * Vec2(x, y)) / volume.cell;
      }
    }
    bulge_ = image::poisson_bulge(distance_);
    for (int z = 0; z < volume.size.z(); ++z) {
      for (int x = 0; x < volume.size.x(); ++x) {
        const float column = (silhouette.heading.right.dot(volume.position(x, 0, z)) - first) / volume.cell;
        columns_.push_back(std::clamp(column, 0.0F, static_cast<float>(columns) - 1.001F));
      }
    }
  }

  [[nodiscard]] Row distance(int y) const { return {distance_[y], distance_[y] + distance_.cols}; }

  /// The row's inflation, squared and scaled to peak at 1; it falls on below zero outside.
  [[nodiscard]] Row fullness(int y) const {
    Row row(bulge_[y], bulge_[y] + bulge_.cols);
    const float peak = *std::max_element(row.begin(), row.end());
    for (int x = 0; x < count(row); ++x) row[x] = peak > 0 ? row[x] / peak : 0;
    return row;
  }

  /// From -1 to 1 across each run of the row that is inside.
  [[nodiscard]] Row across(int y) const {
    Row row(distance_.cols, 1);
    const float* distance = distance_[y];
    for (int start = 1; start < count(row); ++start) {
      if (distance[start] <= 0) continue;
      int end = start;
      while (end + 1 < count(row) && distance[end] > 0) ++end;
      const float left = static_cast<float>(start) - distance[start] / (distance[start] - distance[start - 1]);
      const float right = static_cast<float>(end) + distance[end] / std::max(distance[end - 1] - distance[end], 1e-6F);
      for (int x = start - 1; x < end; ++x) row[x] = std::clamp((2 * x - left - right) / (right - left), -1.0F, 1.0F);
      start = end;
    }
    return row;
  }

  /// A row's value at one cell of a level slice.
  [[nodiscard]] float at(const Row& row, int cell) const {
    const auto column = static_cast<int>(columns_[cell]);
    return row[column] + (columns_[cell] - static_cast<float>(column)) * (row[column + 1] - row[column]);
  }

  [[nodiscard]] int column(int cell) const { return static_cast<int>(columns_[cell] + 0.5F); }

 private:
  cv::Mat1f distance_;
  cv::Mat1f bulge_;
  std::vector<float> columns_;
};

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

/// A row that is flat-topped in one view is a limb lying level. Flat-topped in both, it is a disc such as a hat's
/// brim, not a square slab: so what both have over an ellipse's profile is taken from both.
void round_off(Row& one, const Row& one_across, Row& other, const Row& other_across) {
  const auto excess = [](const Row& row, const Row& across, int x) {
    return std::max(row[x] - 1 + square(across[x]), 0.0F);
  };
  const auto flatness = [&](const Row& row, const Row& across) {
    float total = 0;
    float width = 1e-3F;
    for (int x = 0; x < count(row); ++x) {
      total += excess(row, across, x);
      width += row[x] > 0 ? 1 : 0;
    }
    return total / width + 1e-6F;
  };
  const float flat_one = flatness(one, one_across);
  const float flat_other = flatness(other, other_across);
  static const float kShare = knob("ROUND", 1);
  const float shared = kShare * std::min(flat_one, flat_other);
  for (int x = 0; x < count(one); ++x) one[x] -= shared / flat_one * excess(one, one_across, x);
  for (int x = 0; x < count(other); ++x) other[x] -= shared / flat_other * excess(other, other_across, x);
}

void fill_section(std::span<float> slice, int y, const Profiles& a, const Profiles& b, float lean) {
  // Leaves some thickness at the very edge of a silhouette, so that the grid does not lose spikes and fingers.
  static const float kEdgeThickness = knob("BIAS", 0.05F);
  static const float kMix = knob("MIX", 0);
  Row full_a = a.fullness(y);
  Row full_b = b.fullness(y);
  const Row across_a = a.across(y);
  const Row across_b = b.across(y);
  round_off(full_a, across_a, full_b, across_b);
  for (int x = 0; x < count(full_a); ++x) full_a[x] += kMix * std::max(0.F, 1 - square(across_a[x]) - full_a[x]);
  for (int x = 0; x < count(full_b); ++x) full_b[x] += kMix * std::max(0.F, 1 - square(across_b[x]) - full_b[x]);
  for (int cell = 0; cell < count(slice); ++cell) {
    const float skew = 2 * lean * a.at(across_a, cell) * b.at(across_b, cell) - square(lean);
    slice[cell] = a.at(full_a, cell) + b.at(full_b, cell) - 1 + skew + kEdgeThickness * (1 - square(lean));
  }
}

/// Raises the section along each line of sight on which it falls short of the silhouette.
void reach(std::span<float> slice, const Row& hull, int y, const Profiles& profiles) {
  static const float kGain = knob("GAIN", 0.5F);
  const Row wanted = profiles.fullness(y);
  constexpr float kNothing = -10;
  Row best(wanted.size(), kNothing);
  for (int cell = 0; cell < count(slice); ++cell) {
    if (hull[cell] > -0.5F) best[profiles.column(cell)] = std::max(best[profiles.column(cell)], slice[cell]);
  }
  Row shortfall(wanted.size(), 0);
  for (int x = 0; x < count(wanted); ++x) {
    if (best[x] > kNothing && wanted[x] > 0) shortfall[x] = std::max(kGain * wanted[x] - best[x], 0.0F);
  }
  Row smooth = shortfall;
  for (int x = 1; x + 1 < count(wanted); ++x) {
    smooth[x] = wanted[x] > 0 ? shortfall[x] : std::max(shortfall[x - 1], shortfall[x + 1]);
  }
  for (int cell = 0; cell < count(slice); ++cell) slice[cell] += profiles.at(smooth, cell);
}

/// Divides by the slope, which makes the field a distance near its surface, and clips it to the hull.
void measure(Volume& volume, const std::vector<float>& hull) {
  const std::vector<float> field = volume.values;
  const std::array<int, 3> strides{1, volume.size.x(), volume.size.x() * volume.size.z()};
  for (int i = 0; i < count(field); ++i) {
    float cells = hull[i];
    if (cells > -kReach && i >= strides[2] && i + strides[2] < count(field)) {
      float slope = 1e-8F;
      for (const int stride : strides) slope += square((field[i + stride] - field[i - stride]) / 2);
      cells = std::min(cells, field[i] / std::sqrt(slope));
    }
    volume.values[i] = volume.cell * std::clamp(cells, -kReach, kReach);
  }
}

}  // namespace

Volume solid_from(const std::vector<Silhouette>& silhouettes, float cell, const Box3& room) {
  const auto [a, b] = main_pair(silhouettes);
  Volume volume = Volume::around(room_for(silhouettes[a], silhouettes[b]).extend(room), cell, 0);
  std::vector<Profiles> profiles;
  for (const Silhouette& silhouette : silhouettes) profiles.emplace_back(silhouette, volume);
  const float lean = correlation(silhouettes[a], silhouettes[b]);
  const int slice_size = volume.size.x() * volume.size.z();
  std::vector<float> hull;
  for (int y = 0; y < volume.size.y(); ++y) {
    Row slice_hull(slice_size, kReach);
    for (const Profiles& one : profiles) {
      const Row distance = one.distance(y);
      for (int i = 0; i < slice_size; ++i) slice_hull[i] = std::min(slice_hull[i], one.at(distance, i));
    }
    const std::span slice(&volume.values[volume.index(0, y, 0)], slice_size);
    fill_section(slice, y, profiles[a], profiles[b], lean);
    if (profiles.size() > 2) {
      for (int k = 0; k < count(profiles); ++k)
        if (k != a && k != b) reach(slice, slice_hull, y, profiles[k]);
      reach(slice, slice_hull, y, profiles[a]);
      reach(slice, slice_hull, y, profiles[b]);
    }
    hull.insert(hull.end(), slice_hull.begin(), slice_hull.end());
  }
  measure(volume, hull);
  return volume;
}

void soften(Volume& volume) {
  std::vector<float> blurred = volume.values;
  for (const int stride : {1, volume.size.x(), volume.size.x() * volume.size.z()}) {
    const std::vector<float>& sharp = volume.values;
    for (int i = stride; i + stride < count(sharp); ++i)
      blurred[i] = (sharp[i - stride] + 2 * sharp[i] + sharp[i + stride]) / 4;
    volume.values.swap(blurred);
  }
}

}  // namespace pegbar::builders
