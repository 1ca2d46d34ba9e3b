#include "image/blending.hpp"

#include <algorithm>
#include <cmath>

namespace pegbar::image {
namespace {

using Colour = cv::Vec3f;  ///< From 0 to 1.

constexpr float kPerLevel = 1.0F / 255;
constexpr float kHalfLevel = kPerLevel / 2;

float burnt(float under, float over) {
  if (under > 1 - kHalfLevel) return 1;
  return over > 0 ? 1 - (1 - under) / over : 0;
}

float divided(float under, float over) {
  if (under < kHalfLevel) return 0;
  return over > 0 ? under / over : 1;
}

float hard_lit(float under, float over) {
  return over <= 0.5F ? 2 * under * over : 1 - 2 * (1 - under) * (1 - over);
}

/// Photoshop's, which Krita also has by default; the W3C's differs a little in the darks.
float soft_lit(float under, float over) {
  return under + (2 * over - 1) * (over <= 0.5F ? under * (1 - under) : std::sqrt(under) - under);
}

/// May lie outside 0 to 1.
float blended_channel(float under, float over, LayerBlend mode) {
  using enum LayerBlend;
  switch (mode) {
    case kDarken:
      return std::min(under, over);
    case kMultiply:
      return under * over;
    case kColourBurn:
      return burnt(under, over);
    case kLinearBurn:
      return under + over - 1;
    case kLighten:
      return std::max(under, over);
    case kScreen:
      return under + over - under * over;
    case kColourDodge:
      return divided(under, 1 - over);
    case kAdd:
      return under + over;
    case kOverlay:
      return hard_lit(over, under);  // NOLINT(readability-suspicious-call-argument): that is what overlay is.
    case kSoftLight:
      return soft_lit(under, over);
    case kHardLight:
      return hard_lit(under, over);
    case kVividLight:
      return over <= 0.5F ? burnt(under, 2 * over) : divided(under, 2 - 2 * over);
    case kLinearLight:
      return under + 2 * over - 1;
    case kPinLight:
      return std::clamp(under, 2 * over - 1, 2 * over);
    case kHardMix:
      return under + over > 1 - kHalfLevel ? 1 : 0;
    case kDifference:
      return std::abs(under - over);
    case kExclusion:
      return under + over - 2 * under * over;
    case kSubtract:
      return under - over;
    case kDivide:
      return divided(under, over);
    default:
      return over;
  }
}

float luminosity(const Colour& colour) {
  return colour.dot({0.3F, 0.59F, 0.11F});
}

float saturation(const Colour& colour) {
  return std::max({colour[0], colour[1], colour[2]}) - std::min({colour[0], colour[1], colour[2]});
}

/// A colour that would leave the gamut gives up saturation, and keeps its hue.
Colour with_luminosity(const Colour& colour, float wanted) {
  const Colour tint = colour - Colour::all(luminosity(colour));
  float share = 1;
  for (int c = 0; c < 3; ++c) {
    if (tint[c] != 0) share = std::min(share, ((tint[c] > 0 ? 1.0F : 0.0F) - wanted) / tint[c]);
  }
  return Colour::all(wanted) + tint * share;
}

/// Of no particular luminosity.
Colour with_saturation(const Colour& colour, float wanted) {
  const float present = saturation(colour);
  return present > 0 ? colour * (wanted / present) : colour;
}

Colour blended(const Colour& under, const Colour& over, LayerBlend mode) {
  using enum LayerBlend;
  switch (mode) {
    case kNormal:
      return over;
    case kDarkerColour:
      return luminosity(over) < luminosity(under) ? over : under;
    case kLighterColour:
      return luminosity(over) > luminosity(under) ? over : under;
    case kHue:
      return with_luminosity(with_saturation(over, saturation(under)), luminosity(under));
    case kSaturation:
      return with_luminosity(with_saturation(under, saturation(over)), luminosity(under));
    case kColour:
      return with_luminosity(over, luminosity(under));
    case kLuminosity:
      return with_luminosity(under, luminosity(over));
    default:
      break;
  }
  Colour result;
  for (int c = 0; c < 3; ++c) result[c] = std::clamp(blended_channel(under[c], over[c], mode), 0.0F, 1.0F);
  return result;
}

float unit(uchar value) {
  return static_cast<float>(value) * kPerLevel;
}

uchar level(float value) {
  return cv::saturate_cast<uchar>(255 * value);
}

void lay_pixel(Pixel& under, const Pixel& over, const Laying& laying) {
  const float cover = unit(over[3]) * laying.opacity;
  const float alpha = unit(under[3]);
  if (laying.blend == LayerBlend::kErase) {
    under[3] = level(alpha * (1 - cover));
    return;
  }
  const float backing = laying.keeps_alpha ? 1 : alpha;
  const float total = cover + backing * (1 - cover);
  const Colour base(unit(under[0]), unit(under[1]), unit(under[2]));
  const Colour paint(unit(over[0]), unit(over[1]), unit(over[2]));
  const Colour mixed = blended(base, paint, laying.blend);
  const float share = cover / total;
  for (int c = 0; c < 3; ++c) {
    const float shown = paint[c] + (mixed[c] - paint[c]) * backing;
    under[c] = level(base[c] + (shown - base[c]) * share);
  }
  if (!laying.keeps_alpha) under[3] = level(total);
}

}  // namespace

void lay(Cel& under, const Cel& top, const Laying& laying) {
  const cv::Rect both = under.rect() & top.rect();
  if (both.empty() || !(laying.opacity > kHalfLevel)) return;
  const Laying bounded{laying.blend, std::min(laying.opacity, 1.0F), laying.keeps_alpha};
  const bool plain = laying.blend == LayerBlend::kNormal && laying.opacity >= 1 && !laying.keeps_alpha;
  for (int y = both.y; y < both.br().y; ++y) {
    Pixel* target = &under.pixels(cv::Point(both.x, y) - under.offset);
    const Pixel* paint = &top.pixels(cv::Point(both.x, y) - top.offset);
    for (int x = 0; x < both.width; ++x) {
      if (paint[x][3] == 0 || (laying.keeps_alpha && target[x][3] == 0)) continue;
      if (plain && (paint[x][3] == 255 || target[x][3] == 0)) {
        target[x] = paint[x];
      } else {
        lay_pixel(target[x], paint[x], bounded);
      }
    }
  }
}

}  // namespace pegbar::image
