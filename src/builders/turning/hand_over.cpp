#include "builders/turning/hand_over.hpp"

#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

/// The share of a passage at each end in which one drawing shows alone.
constexpr float kAlone = 0.16F;

/// Fades for which the first drawing stays under the second, since their meshes cut the line differently.
constexpr float kOverlap = 0.3F;

constexpr int kMoments = 32;

/// From the first drawing's angle to the second's.
class Wipe {
 public:
  Wipe(std::span<const float> seam, const Lattice& lattice, const std::array<Course, 2>& courses)
      : seam_(seam), lattice_(lattice), courses_(courses), steps_(count(courses[0].keys) - 1), extents_(steps_ + 1) {
    for (int step = 0; step <= steps_; ++step) {
      for (int end = 0; end < 2; ++end) {
        for (const Vec2& point : key(end, step).points) extents_[step].extend(point);
      }
    }
  }

  /// The first time at which the line passes a vertex of the second drawing, or the last for one of the first.
  [[nodiscard]] float passes(int end, int vertex) const {
    const float row = lattice_.to_pixels(key(end, steps_ / 2).points[vertex]).y();
    const float midway =
        std::clamp(across(steps_ / 2, seam_[static_cast<int>(image::clamped_to(count(seam_) - 1, row))]), 0.0F, 1.0F);
    const auto lead = [&](float t) {
      const float place = t * static_cast<float>(steps_);
      const int step = std::min(static_cast<int>(place), steps_ - 1);
      const auto at = [&](int which) { return across(which, key(end, which).points[vertex].x()); };
      const float line = std::lerp(midway, t < 0.5F ? 1.0F : 0.0F, std::abs(t - 0.5F) / (0.5F - kAlone));
      return (end == 0 ? -1.0F : 1.0F) * (std::lerp(at(step), at(step + 1), place - static_cast<float>(step)) - line);
    };
    const auto moment = [&](int k) {
      return std::lerp(kAlone, 1 - kAlone, static_cast<float>(end == 0 ? kMoments - k : k) / kMoments);
    };
    float before = std::min(lead(moment(0)), -1e-6F);
    for (int k = 1; k <= kMoments; ++k) {
      const float now = lead(moment(k));
      if (now >= 0) return std::lerp(moment(k - 1), moment(k), before / (before - now));
      before = now;
    }
    return moment(kMoments);
  }

 private:
  [[nodiscard]] const Key& key(int end, int step) const { return courses_[end].keys[end == 0 ? step : steps_ - step]; }
  [[nodiscard]] float across(int step, float u) const {
    return (u - extents_[step].min().x()) / extents_[step].sizes().x();
  }

  std::span<const float> seam_;
  const Lattice& lattice_;
  const std::array<Course, 2>& courses_;
  int steps_;
  std::vector<Box2> extents_;
};

}  // namespace

void hand_over(std::span<const float> seam, const Lattice& lattice, const PassageOptions& options,
               std::array<Course, 2>& courses) {
  const Wipe wipe(seam, lattice, courses);
  for (int end = 0; end < 2; ++end) {
    for (int vertex = 0; vertex < count(courses[end].keys[0].points); ++vertex) {
      const float angle = options.span * wipe.passes(end, vertex);
      // The second fades in over the first, which then fades out under it.
      const float reach = end == 0 ? angle + (1.5F + kOverlap) * options.fade : options.span - angle + options.fade / 2;
      courses[end].reaches.push_back(std::clamp(reach, options.fade, options.span));
    }
  }
}

}  // namespace pegbar::builders
