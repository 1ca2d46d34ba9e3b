#include "rig/frames.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/statistics.hpp"
#include "rig/pose.hpp"

namespace pegbar::rig {
namespace {

// Keys further apart than this, in seconds, are poses to pass through rather than frames.
constexpr double kLongestFrame = 0.3;
// The share of a frame by which a key may miss the beat, as times that were rounded to milliseconds do.
constexpr double kOffBeat = 0.1;
// Uneven keys are sampled at one of these rates if that meets them all.
constexpr std::array kUsualRates = {30.0, 24.0, 25.0, 60.0};
// Otherwise about as densely as they come, within these.
constexpr double kLeastRate = 30;
constexpr double kMostRate = 120;

/// The usual time between a track's keys, of which it has two or more. Averaged, since late times are coarse as floats.
double beat_of(const std::vector<float>& times) {
  std::vector<float> gaps(times.size() - 1);
  for (int i = 0; i < count(gaps); ++i) gaps[i] = times[i + 1] - times[i];
  const double usual = median(gaps);
  double beats = 0;
  for (const float gap : gaps) beats += std::round(gap / usual);
  return (static_cast<double>(times.back()) - times.front()) / beats;
}

bool keeps_beat(const Clip& clip, double start, double beat) {
  return std::ranges::all_of(clip.tracks, [&](const Track& track) {
    return std::ranges::all_of(track.times, [&](float time) {
      const double place = (time - start) / beat;
      return std::abs(place - std::rint(place)) <= kOffBeat;
    });
  });
}

double step_for(const Clip& clip, double start, double beat) {
  if (beat >= limits::kLeastFrameTime / 2 && beat <= kLongestFrame && keeps_beat(clip, start, beat)) return beat;
  for (const double rate : kUsualRates) {
    if (beat * rate > 1 && keeps_beat(clip, start, 1 / rate)) return 1 / rate;
  }
  return 1 / std::clamp(kLeastRate * std::round(1 / (beat * kLeastRate)), kLeastRate, kMostRate);
}

}  // namespace

Frames frames_of(const Clip& clip) {
  const auto densest = std::ranges::max_element(clip.tracks, {}, [](const Track& track) { return track.times.size(); });
  if (densest == clip.tracks.end() || densest->times.empty()) return {};
  double start = densest->times.front();
  for (const Track& track : clip.tracks) {
    if (!track.times.empty()) start = std::min<double>(start, track.times.front());
  }
  const double span = duration(clip) - start;
  if (span <= 0) return {.start = start};

  const double step = step_for(clip, start, densest->times.size() > 1 ? beat_of(densest->times) : span);
  const double steps = std::max(std::round(span / step), 1.0);
  if (steps >= limits::kFrames) {
    throw InputError("the clip '{}' is {:.0f} frames long, and the limit is {}; cut it into shorter clips", clip.name,
                     steps + 1, limits::kFrames);
  }
  return {start, span / steps, static_cast<int>(steps) + 1};
}

}  // namespace pegbar::rig
