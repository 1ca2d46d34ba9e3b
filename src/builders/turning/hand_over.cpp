#include "builders/turning/hand_over.hpp"

#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

/// Fades for which the first drawing stays under the second, since their meshes cut the line differently.
constexpr float kOverlap = 0.3F;
/// Fades at each end of a passage in which one drawing shows alone.
constexpr float kAloneFades = 1.5F + kOverlap;

constexpr float kLingering = 0.8F;

constexpr int kMoments = 32;
constexpr int kStrips = 32;

/// The line between two drawings, as a share of the way across the part. It runs from 1 to 0 as `t` runs from the first
/// drawing's angle to the second's.
class Wipe {
 public:
  Wipe(const std::array<PassageEnd, 2>& ends, const std::array<Course, 2>& courses, float alone)
      : ends_(ends), courses_(courses), steps_(count(courses[0].keys) - 1), alone_(alone), extents_(steps_ + 1) {
    for (int step = 0; step <= steps_; ++step) {
      for (int end = 0; end < 2; ++end) {
        for (const Vec2& point : key(end, step).points) extents_[step].extend(point);
      }
    }
    line_ = {{alone, 1}};
    for (int step = 1; step < steps_; ++step) {
      const float t = static_cast<float>(step) / static_cast<float>(steps_);
      if (t > alone && t < 1 - alone) line_.emplace_back(t, std::min(balance(step), line_.back().y()));
    }
    line_.emplace_back(1 - alone, 0);
  }

  /// The first time at which the line passes a vertex, or the last. `seam` is the u that the line has midway, in that
  /// vertex's row.
  [[nodiscard]] float passes(int end, int vertex, float seam, bool last) const {
    const float detour = std::clamp(across(steps_ / 2, seam), 0.0F, 1.0F) - line_at(0.5F);
    const auto lead = [&](float t) {
      const float place = t * static_cast<float>(steps_);
      const int step = std::min(static_cast<int>(place), steps_ - 1);
      const auto at = [&](int which) { return across(which, key(end, which).points[vertex].x()); };
      const float line = line_at(t) + detour * (1 - std::abs(t - 0.5F) / (0.5F - alone_));
      return (last ? -1.0F : 1.0F) * (std::lerp(at(step), at(step + 1), place - static_cast<float>(step)) - line);
    };
    const auto moment = [&](int k) {
      return std::lerp(alone_, 1 - alone_, static_cast<float>(last ? kMoments - k : k) / kMoments);
    };
    float before = std::min(lead(moment(0)), -1e-6F);
    for (int k = 1; k <= kMoments; ++k) {
      const float now = lead(moment(k));
      if (now >= 0) return std::lerp(moment(k - 1), moment(k), before / (before - now));
      before = now;
    }
    return moment(kMoments);
  }

  [[nodiscard]] const Key& key(int end, int step) const { return courses_[end].keys[end == 0 ? step : steps_ - step]; }

 private:
  [[nodiscard]] float across(int step, float u) const {
    return (u - extents_[step].min().x()) / extents_[step].sizes().x();
  }

  [[nodiscard]] float line_at(float t) const {
    const auto after =
        std::find_if(line_.begin() + 1, line_.end() - 1, [&](const Vec2& knot) { return knot.x() >= t; });
    const Vec2& before = *(after - 1);
    return std::lerp(before.y(), after->y(), (t - before.x()) / (after->x() - before.x()));
  }

  /// The upright line that shows the least stretched paint at a key. Where it makes no odds, it keeps an even pace.
  [[nodiscard]] float balance(int step) const {
    constexpr float kPace = 0.1F;
    std::array<float, kStrips> excess{};
    float total = 0;
    for (int end = 0; end < 2; ++end) {
      const std::vector<Vec2>& points = key(end, step).points;
      const geometry::Surface& flat = ends_[end].shell->flat;
      for (const Triangle& corners : flat.triangles) {
        const auto [a, b, c] = corners;
        const float area = geometry::cross(points[b] - points[a], points[c] - points[a]);
        const float stretch = std::clamp(area / std::max(geometry::area_vector(flat, corners).z(), 1e-6F), 1.0F, 4.0F);
        const float strip = kStrips * across(step, (points[a] + points[b] + points[c]).x() / 3);
        excess[static_cast<int>(image::clamped_to(kStrips - 1, strip))] += (end == 0 ? area : -area) * (stretch - 1);
        total += area / 2;
      }
    }
    const float even = 1 - static_cast<float>(step) / static_cast<float>(steps_);
    std::pair best(kPace * total * even, 0.0F);
    float cost = 0;
    for (int strip = 0; strip < kStrips; ++strip) {
      const float line = static_cast<float>(strip + 1) / kStrips;
      cost += excess[strip];
      best = std::min(best, {cost + kPace * total * std::abs(line - even), line});
    }
    return best.second;
  }

  const std::array<PassageEnd, 2>& ends_;
  const std::array<Course, 2>& courses_;
  int steps_;
  float alone_;
  std::vector<Box2> extents_;
  std::vector<Vec2> line_;  ///< Its times and places.
};

}  // namespace

void hand_over(const std::array<PassageEnd, 2>& ends, std::span<const float> seam, const Lattice& lattice,
               const PassageOptions& options, std::array<Course, 2>& courses) {
  const Wipe wipe(ends, courses, kAloneFades * options.fade / options.span);
  for (int end = 0; end < 2; ++end) {
    for (int vertex = 0; vertex < ends[end].shell->size(); ++vertex) {
      const float row = lattice.to_pixels(wipe.key(end, options.steps / 2).points[vertex]).y();
      const auto angle = [&](bool last) {
        return options.span *
               wipe.passes(end, vertex, seam[static_cast<int>(image::clamped_to(count(seam) - 1, row))], last);
      };
      // The second fades in over the first, which then fades out under it.
      const Vec2 reach = end == 0 ? Vec2(angle(true) + kAloneFades * options.fade, angle(false) + options.fade / 2)
                                  : Vec2::Constant(options.span - angle(false) + options.fade / 2);
      courses[end].reaches.emplace_back(reach.cwiseMax(options.fade).cwiseMin(options.span));
    }
  }
  // The two meshes cut the line most differently where it moves slowly, and no hole must open between them.
  const std::vector<float> exact = mapped(courses[0].reaches, [](const Vec2& reach) { return reach[0]; });
  for (const auto& [a, b, c] : ends[0].shell->flat.triangles) {
    const float latest = std::max({exact[a], exact[b], exact[c]});
    for (const int corner : {a, b, c}) {
      courses[0].reaches[corner][0] =
          std::max(courses[0].reaches[corner][0], std::lerp(exact[corner], latest, kLingering));
    }
  }
}

}  // namespace pegbar::builders
