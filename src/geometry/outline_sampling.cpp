#include "geometry/outline_sampling.hpp"

#include <cmath>

namespace pegbar::geometry {
namespace {

/// Keeps a small island or hole round.
constexpr int kFewestPoints = 12;

/// A turn within a spacing either way that makes a corner. The steps of pixels come to 45 degrees at most.
constexpr float kCornerTurn = radians(55);

/// A corner this near to a sharper one, in spacings, is the same corner.
constexpr double kCornerWidth = 0.6;

/// Samples on each side in an average along the outline.
constexpr int kAverageSamples = 8;

/// An outline by the distance along it, which wraps around.
class Path {
 public:
  explicit Path(const Outline& outline) : points_(outline), distances_{0} {
    for (int k = 0; k < count(outline); ++k) {
      distances_.push_back(distances_.back() + (outline[(k + 1) % count(outline)] - outline[k]).norm());
    }
  }

  [[nodiscard]] double length() const { return distances_.back(); }
  [[nodiscard]] int size() const { return count(points_); }
  [[nodiscard]] double distance_of(int point) const { return distances_[point]; }

  [[nodiscard]] Vec2 at(double distance) const {
    distance -= length() * std::floor(distance / length());
    const auto after = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance);
    const auto k = static_cast<int>(after - distances_.begin()) - 1;
    const double share = *after > distances_[k] ? (distance - distances_[k]) / (*after - distances_[k]) : 0;
    return points_[k] + static_cast<float>(share) * (points_[(k + 1) % size()] - points_[k]);
  }

  /// The middle of the parabola that best fits the outline within `reach` (Savitzky and Golay).
  [[nodiscard]] Vec2 smoothed_at(double distance, double reach) const {
    const Vec2 middle = at(distance);
    Vec2 sum = Vec2::Zero();
    float weights = 0;
    for (int k = -kAverageSamples; k <= kAverageSamples; ++k) {
      const auto weight = static_cast<float>(3 * kAverageSamples * (kAverageSamples + 1) - 1 - 5 * k * k);
      sum += weight * (at(distance + reach * k / kAverageSamples) - middle);
      weights += weight;
    }
    return middle + sum / weights;
  }

  [[nodiscard]] float turn_at(double distance, double reach) const {
    const Vec2 in = at(distance) - at(distance - reach);
    const Vec2 out = at(distance + reach) - at(distance);
    return std::abs(std::atan2(cross(in, out), in.dot(out)));
  }

 private:
  const Outline& points_;
  std::vector<double> distances_;
};

/// Distances along the path, rising.
std::vector<double> find_corners(const Path& path, double spacing) {
  std::vector<double> corners;
  float last_turn = 0;
  for (int point = 0; point < path.size(); ++point) {
    const double distance = path.distance_of(point);
    const float turn = path.turn_at(distance, spacing);
    if (turn < kCornerTurn) continue;
    if (!corners.empty() && distance - corners.back() < kCornerWidth * spacing) {
      if (turn <= last_turn) continue;
      corners.pop_back();
    }
    corners.push_back(distance);
    last_turn = turn;
  }
  if (corners.size() > 1 && corners.front() + path.length() - corners.back() < kCornerWidth * spacing) {
    corners.erase(last_turn > path.turn_at(corners.front(), spacing) ? corners.begin() : corners.end() - 1);
  }
  return corners;
}

}  // namespace

float perimeter(const Outline& outline) {
  return static_cast<float>(Path(outline).length());
}

Outline resample(const Outline& outline, float spacing) {
  const Path path(outline);
  if (!(path.length() > 0)) return {};
  const double step = std::min<double>(spacing, path.length() / kFewestPoints);
  std::vector<double> stops = find_corners(path, step);
  const bool has_corners = !stops.empty();
  if (!has_corners) stops.push_back(0);
  stops.push_back(stops.front() + path.length());

  Outline even;
  for (int run = 0; run + 1 < count(stops); ++run) {
    const double length = stops[run + 1] - stops[run];
    const auto pieces = static_cast<int>(std::ceil(length / step));
    for (int k = 0; k < pieces; ++k) {
      const double along = length * k / pieces;
      const double to_corner = has_corners ? std::min(along, length - along) : length;
      even.push_back(path.smoothed_at(stops[run] + along, std::min(2 * step, to_corner)));
    }
  }
  return even;
}

}  // namespace pegbar::geometry
