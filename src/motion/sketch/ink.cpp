#include "motion/sketch/ink.hpp"

#include <algorithm>
#include <utility>

#include "core/statistics.hpp"
#include "geometry/surface.hpp"
#include "image/centre_lines.hpp"

namespace pegbar::motion::sketch {
namespace {

/// A figure's height over the distance from its middle within which three quarters of its ink lies.
constexpr float kHeightOverSpread = 2.9F;
/// In units. A stroke that goes farther from the middle is cut off there.
constexpr float kFarthest = 4;
constexpr float kSpeck = 0.012F;
/// More strokes or ink than these make a drawing that was scratched in or gone over, rather than drawn once.
constexpr int kMostCleanStrokes = 70;
constexpr float kMostCleanLength = 9;
/// The pen, in units, under which such strokes run together.
constexpr float kBluntPen = 0.028F;
constexpr int kMostStrokes = 100;

struct Spread {
  Vec2 centre;
  float radius;
};

/// By length and by quantiles, so that neither a slow pen nor a far stray counts for much.
Spread spread_of(const std::vector<Stroke>& strokes, float length) {
  constexpr int kSamples = 400;
  std::vector<float> xs;
  std::vector<float> ys;
  double ahead = 0;
  for (const Stroke& stroke : strokes) {
    for (int i = 1; i < count(stroke); ++i) {
      const float step = (stroke[i] - stroke[i - 1]).norm();
      while (ahead < step) {
        const Vec2 point = stroke[i - 1] + (stroke[i] - stroke[i - 1]) * static_cast<float>(ahead / step);
        xs.push_back(point.x());
        ys.push_back(point.y());
        ahead += length / kSamples;
      }
      ahead -= step;
    }
  }
  const Vec2 centre(median(xs), median(ys));
  for (int i = 0; i < count(xs); ++i) xs[i] = (Vec2(xs[i], ys[i]) - centre).norm();
  return {centre, quantile(xs, 0.75F)};
}

/// From how far each point lies off the chord of its near neighbours. Corners are too few to move the median.
float shake_of(const std::vector<Stroke>& strokes) {
  constexpr float kNear = 0.12F;
  constexpr float kMostShake = 0.012F;  // More is the shape of a polygon with a few short sides.
  std::vector<float> strays;
  for (const Stroke& given : strokes) {
    // Between points as close as a tablet's or a picture's, no wobble shows.
    const float length = length_of(given);
    const bool is_dense = length > 0 && length < kSpacing / 2 * static_cast<float>(count(given));
    const Stroke stroke = is_dense ? resampled(given, 3 * kSpacing) : given;
    for (int i = 1; i + 1 < count(stroke); ++i) {
      if (std::max((stroke[i] - stroke[i - 1]).norm(), (stroke[i + 1] - stroke[i]).norm()) > kNear) continue;
      strays.push_back(geometry::distance_to_segment(stroke[i], stroke[i - 1], stroke[i + 1]));
    }
  }
  return count(strays) > 3 * count(strokes) / 2 ? std::min(median(strays), kMostShake) : 0;
}

/// Averages each point with its neighbours; the ends stay.
void smooth(Stroke& stroke, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    Vec2 before = stroke.front();
    for (int i = 1; i + 1 < count(stroke); ++i) {
      const Vec2 mean = (before + 2 * stroke[i] + stroke[i + 1]) / 4;
      before = std::exchange(stroke[i], mean);
    }
  }
}

Stroke steadied(Stroke stroke, float shake) {
  // Jitter that is as long as the steps between points would otherwise be resampled as if it were line.
  const float step = length_of(stroke) / static_cast<float>(count(stroke) - 1);
  if (step < 5 * shake) smooth(stroke, step < 3 * shake ? 3 : 1);
  stroke = resampled(stroke, kSpacing / 2);
  smooth(stroke, 1 + static_cast<int>(std::min(8.0F, square(shake / 0.003F))));
  return resampled(stroke, kSpacing);
}

}  // namespace

float length_of(const Stroke& stroke) {
  double length = 0;
  for (int i = 1; i < count(stroke); ++i) length += (stroke[i] - stroke[i - 1]).norm();
  return static_cast<float>(length);
}

float length_of(const Ink& ink) {
  float length = 0;
  for (const Stroke& stroke : ink.strokes) length += length_of(stroke);
  return length;
}

Stroke resampled(const Stroke& stroke, float spacing) {
  const float length = length_of(stroke);
  const int steps = std::max(1, static_cast<int>(std::lround(length / spacing)));
  Stroke even{stroke.front()};
  double passed = 0;
  for (int i = 1; i < count(stroke); ++i) {
    const float step = (stroke[i] - stroke[i - 1]).norm();
    while (count(even) < steps) {
      const double ahead = static_cast<double>(length) * count(even) / steps - passed;
      if (ahead >= step) break;
      even.emplace_back(stroke[i - 1] + (stroke[i] - stroke[i - 1]) * static_cast<float>(ahead / step));
    }
    passed += step;
  }
  even.push_back(stroke.back());
  return even;
}

Ink prepare_ink(const Sketch& sketch, std::optional<float> unit) {
  Ink ink;
  ink.strokes = sketch.strokes;
  const float pixels = length_of(ink);
  if (!std::isnormal(pixels / 1e6F)) return {};
  const Spread spread = spread_of(ink.strokes, pixels);
  ink.page = {spread.centre, unit.value_or(kHeightOverSpread * spread.radius)};
  if (!std::isnormal(ink.page.unit)) return {};
  for (Stroke& stroke : ink.strokes) {
    for (Vec2& point : stroke) point = ink.page.to_ink(point).cwiseMax(-kFarthest).cwiseMin(kFarthest);
  }
  const auto is_speck = [](const Stroke& stroke) { return length_of(stroke) < kSpeck; };
  const auto drawn = count(ink.strokes) - std::ranges::count_if(ink.strokes, is_speck);
  ink.shake = shake_of(ink.strokes);
  if (drawn <= kMostCleanStrokes && length_of(ink) < 4 * kMostCleanLength) {
    std::erase_if(ink.strokes, is_speck);
    for (Stroke& stroke : ink.strokes) stroke = steadied(std::move(stroke), ink.shake);
  }
  if (count(ink.strokes) > kMostCleanStrokes || length_of(ink) > kMostCleanLength || ink.strokes.empty()) {
    ink.shake = 0;
    ink.strokes = image::merged_lines(ink.strokes, kBluntPen);
    std::erase_if(ink.strokes, is_speck);
    std::ranges::stable_sort(ink.strokes, std::greater{}, [](const Stroke& stroke) { return length_of(stroke); });
    ink.strokes.resize(std::min(count(ink.strokes), kMostStrokes));
    for (Stroke& stroke : ink.strokes) stroke = steadied(std::move(stroke), 0);
  }
  return ink;
}

void add_dots(const Stroke& stroke, int chain, std::vector<Dot>& dots) {
  for (int i = 1; i < count(stroke); ++i) {
    const Vec2 chord = stroke[std::min(i + 1, count(stroke) - 1)] - stroke[std::max(i - 2, 0)];
    dots.push_back({(stroke[i - 1] + stroke[i]) / 2, chord.normalized(), chain});
  }
}

}  // namespace pegbar::motion::sketch
