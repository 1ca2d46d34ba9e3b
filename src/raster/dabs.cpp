#include "raster/dabs.hpp"

#include "raster/bins.hpp"

namespace pegbar::raster {
namespace {

/// The length of a stroke's point, as a share of the subject's size; a mark much shorter than this is a speck.
/// It spans several dabs even in a thumbnail, and is bounded in a close-up, since the work grows with it.
constexpr float kTaper = 0.016F;
constexpr float kLeastTaperPixels = 2;
constexpr float kMostTaperPixels = 256;

/// How much line there is about a dab is 1 along a stroke, and a half at its tip. The taper runs between these.
constexpr float kTipSupport = 0.45F;
constexpr float kFullSupport = 0.95F;

/// Evening out may widen a dab by this factor at most, so that a faint flick beside a bold line stays faint.
constexpr float kMostWidening = 2;

float taper_of(const Dab& dab) {
  return std::clamp(kTaper * dab.subject_size, kLeastTaperPixels, kMostTaperPixels);
}

/// Dabs in a row on one edge, as one of a length that their taper cannot tell from them. There are far fewer of these.
std::vector<Dab> joined(const std::vector<Dab>& dabs) {
  constexpr float kHalfLength = 0.12F;  // Of the taper.
  std::vector<Dab> lengths;
  for (const Dab& dab : dabs) {
    Dab* const last = lengths.empty() ? nullptr : &lengths.back();
    const float half_length = last == nullptr ? 0 : last->half_length + dab.half_length;
    if (last == nullptr || last->inward != dab.inward || half_length > kHalfLength * taper_of(dab) ||
        (last->centre - dab.centre).squaredNorm() > square(1.1F * half_length)) {
      lengths.push_back(dab);
      continue;
    }
    last->centre += dab.half_length / half_length * (dab.centre - last->centre);
    last->radius += dab.half_length / half_length * (dab.radius - last->radius);
    last->half_length = half_length;
  }
  return lengths;
}

/// Any line near it holds off the taper, so a stroke that runs under another keeps its width up to the join.
float shaped_radius(const Dab& dab, const std::vector<Dab>& dabs, std::span<const int> nearby, float reach) {
  float length = 0;
  float alongside = 0;
  float radii = 0;
  for (const int index : nearby) {
    const Dab& other = dabs[index];

    const float closeness = 1 - (other.centre - dab.centre).squaredNorm() / square(reach);
    if (closeness <= 0 || other.outline != dab.outline) continue;
    const float share = closeness * 2 * other.half_length;
    const float share_alongside = share * std::max(other.inward.dot(dab.inward), 0.0F);
    length += share;
    alongside += share_alongside;
    radii += share_alongside * other.radius;
  }
  const float support = length / (reach * 4 / 3);
  const float t = std::clamp((support - kTipSupport) / (kFullSupport - kTipSupport), 0.0F, 1.0F);
  return t * std::min(radii / alongside, kMostWidening * dab.radius);
}

}  // namespace

cv::Rect Dab::box() const {
  const Vec2 along = inward.reverse().cwiseAbs() * (half_length + radius);
  const Vec2 across = inward * radius;
  return pixels_of({centre - along + across.cwiseMin(0), centre + along + across.cwiseMax(0)});
}

std::vector<Dab> shape_strokes(const std::vector<Dab>& dabs, cv::Size canvas) {
  const std::vector<Dab> lengths = joined(dabs);
  Bins within_reach(canvas);
  for (int i = 0; i < count(lengths); ++i) {
    const float reach = taper_of(lengths[i]);
    within_reach.add(i, pixels_of({lengths[i].centre.array() - reach, lengths[i].centre.array() + reach}));
  }
  std::vector<Dab> shaped;
  for (Dab dab : dabs) {
    if (dab.floor > kNoDepth) {
      const cv::Point pixel(std::clamp(cvFloor(dab.centre.x()), 0, canvas.width - 1),
                            std::clamp(cvFloor(dab.centre.y()), 0, canvas.height - 1));
      dab.radius = shaped_radius(dab, lengths, within_reach.at(pixel), taper_of(dab));
    }
    if (dab.radius > 0) shaped.push_back(dab);
  }
  return shaped;
}

}  // namespace pegbar::raster
