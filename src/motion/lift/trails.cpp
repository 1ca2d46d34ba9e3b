#include "motion/lift/trails.hpp"

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "geometry/surface.hpp"
#include "motion/lift/banded.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

constexpr float kGapTrust = 0.002F;    // Enough to keep a long gap from swinging wide, too little to bend a short one.
constexpr float kLeastGlitch = 0.05F;  // Of the figure's size; less is jitter.
constexpr float kMostAcceleration = 120;  // Sizes a second squared: a little more than a kick.
constexpr float kCalmShare = 0.3F;        // Of the joints, about as many as the trunk has.
constexpr float kLeastJitter = 1e-5F;     // Rounding alone leaves this much.

float figure_size(const std::vector<Pixels>& pixels, int frames) {
  std::vector<float> sizes;
  for (int frame = 0; frame < frames; ++frame) {
    Box2 box;
    for (const Pixels& joint : pixels) {
      if (joint.empty()) continue;
      if (const std::optional<Vec2>& pixel = joint[frame]) box.extend(*pixel);
    }
    if (!box.isEmpty() && box.diagonal().norm() > 1e-9F) sizes.push_back(box.diagonal().norm());
  }
  if (sizes.empty()) throw InputError("no frame has two joints at different places; check the track's points");
  return quantile(sizes, 0.75F);
}

/// Distrusts a point, or two in a row, that dart from the line between their neighbours faster than any limb can.
void drop_glitches(Trail& trail, float rate) {
  std::vector<int> known;
  for (int frame = 0; frame < count(trail.trust); ++frame) {
    if (trail.trust[frame] == 1) known.push_back(frame);
  }
  for (const int run : {1, 2}) {
    for (int first = 1; first + run < count(known); ++first) {
      const int before = known[first - 1];
      const int after = known[first + run];
      const auto darts = [&](int frame) {
        const float aside = geometry::distance_to_segment(trail.seen[frame], trail.seen[before], trail.seen[after]);
        const float leeway = static_cast<float>(frame - before) * static_cast<float>(after - frame) / square(rate);
        return aside > kLeastGlitch + kMostAcceleration * leeway / 2;
      };
      if (trail.trust[before] < 1 || trail.trust[after] < 1) continue;
      if (!darts(known[first]) || !darts(known[first + run - 1])) continue;
      trail.trust[known[first]] = trail.trust[known[first + run - 1]] = kGapTrust;
    }
  }
}

/// Bridges each gap in a straight line as seen from `carrier`, which may be empty, so that a limb stays with its body.
void fill_gaps(Trail& trail, const std::vector<Vec2>& carrier) {
  for (int frame = 0; frame < count(carrier); ++frame) trail.seen[frame] -= carrier[frame];
  trail.seen = bridged<Vec2>(trail.seen, trail.trust, Vec2::Zero());
  for (int frame = 0; frame < count(carrier); ++frame) trail.seen[frame] += carrier[frame];
}

/// Sixth differences leave little of true motion, and least of all in the calmer joints.
float measure_jitter(const std::vector<Trail>& trails) {
  constexpr std::array<float, 7> kTaps{1, -6, 15, -20, 15, -6, 1};
  constexpr float kMedianOfUnitJitter = 30.4F * 1.177F;  // The taps' norm, by the median of Rayleigh's distribution.
  std::vector<float> jitters;
  for (const Trail& trail : trails) {
    std::vector<float> sizes;
    for (int first = 0; first + count(kTaps) <= count(trail.seen); ++first) {
      Vec2 sum = Vec2::Zero();
      float trust = 1;
      for (int tap = 0; tap < count(kTaps); ++tap) {
        sum += kTaps[tap] * (trail.seen[first + tap] - trail.seen[first]);
        trust = std::min(trust, trail.trust[first + tap]);
      }
      if (trust >= 1) sizes.push_back(sum.norm());
    }
    if (!sizes.empty()) jitters.push_back(median(std::move(sizes)) / kMedianOfUnitJitter);
  }
  return std::max(quantile(jitters, kCalmShare), kLeastJitter);
}

/// Whittaker's smoother, on third differences.
std::vector<Vec2> stiffened(const Trail& trail, float stiffness) {
  const std::vector<double> third{-1, 3, -3, 1};
  const int frames = count(trail.seen);
  std::vector<Vec2> result(frames);
  for (int axis = 0; axis < 2; ++axis) {
    BandedSystem system(frames, 3);
    for (int frame = 0; frame < frames; ++frame) {
      system.at(frame, frame) += trail.trust[frame];
      system.right(frame) += static_cast<double>(trail.trust[frame]) * trail.seen[frame][axis];
      if (frame + 3 < frames) system.add_row(frame, third, 0, stiffness);
    }
    const std::vector<double> values = system.solve();
    for (int frame = 0; frame < frames; ++frame) result[frame][axis] = static_cast<float>(values[frame]);
  }
  return result;
}

/// The share of white noise that the smoother lets through.
float passed_share(float stiffness) {
  constexpr int kSteps = 64;
  float sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const float gain = 2 - 2 * std::cos(kPi * (static_cast<float>(step) + 0.5F) / kSteps);
    sum += 1 / (1 + stiffness * gain * gain * gain);
  }
  return sum / kSteps;
}

/// Picks the stiffness by Mallows's estimate of the error. Returns the share of the jitter's variance that is left.
float smooth(Trail& trail, float jitter) {
  constexpr float kCaution = 3;  // Mallows has 2, which now and then leaves a tremble.
  float least_risk = std::numeric_limits<float>::infinity();
  float left = 1;
  for (const float stiffness :
       {0.01F, 0.05F, 0.25F, 1.0F, 4.0F, 16.0F, 64.0F, 512.0F, 4096.0F, 32768.0F, 262144.0F, 2e6F}) {
    std::vector<Vec2> trial = stiffened(trail, stiffness);
    const float passed = passed_share(stiffness);
    float risk = 0;
    for (int frame = 0; frame < count(trial); ++frame) {
      const float miss = (trial[frame] - trail.seen[frame]).squaredNorm() / 2;
      risk += trail.trust[frame] * (miss + kCaution * passed * square(jitter));
    }
    if (risk > least_risk) break;
    least_risk = risk;
    left = passed;
    trail.smooth = std::move(trial);
  }
  return left;
}

}  // namespace

std::vector<float> mean_nearby(const std::vector<float>& values, float spread) {
  const int margin = static_cast<int>(3 * spread);
  std::vector<float> padded;
  for (int frame = -margin; frame < count(values) + margin; ++frame) {
    const int mirrored = std::min(std::abs(frame), 2 * (count(values) - 1) - frame);
    padded.push_back(values[std::clamp(mirrored, 0, count(values) - 1)]);
  }
  padded = smoothed(padded, spread);
  return {padded.begin() + margin, padded.end() - margin};
}

int seen_above(const Body& body, const Sighting& sighting, int joint) {
  int above = body.bones[joint].parent;
  while (above != kNone && !sighting.shows(above)) above = body.bones[above].parent;
  return above;
}

Sighting follow_trails(const Body& body, const std::vector<Pixels>& pixels, float rate) {
  Sighting sighting{.frames = count(pixels[body.hips]), .rate = rate, .trails = std::vector<Trail>(pixels.size())};
  const float size = figure_size(pixels, sighting.frames);
  for (const int joint : body.order) {
    if (pixels[joint].empty()) continue;
    Trail& trail = sighting.trails[joint];
    for (const std::optional<Vec2>& pixel : pixels[joint]) {
      trail.seen.emplace_back(pixel.value_or(Vec2::Zero()).cwiseProduct(Vec2(1, -1)) / size);
      trail.trust.push_back(pixel ? 1 : kGapTrust);
    }
    drop_glitches(trail, rate);
    const int above = seen_above(body, sighting, joint);
    fill_gaps(trail, above == kNone ? std::vector<Vec2>() : sighting.trails[above].seen);
  }
  sighting.jitter = measure_jitter(sighting.trails);
  std::vector<float> left;
  for (Trail& trail : sighting.trails) {
    if (!trail.seen.empty()) left.push_back(smooth(trail, sighting.jitter));
  }
  sighting.blur = sighting.jitter * std::sqrt(median(left));
  return sighting;
}

}  // namespace pegbar::motion
