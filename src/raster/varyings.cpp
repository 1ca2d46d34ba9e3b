#include "raster/varyings.hpp"

#include <bit>
#include <cmath>

namespace pegbar::raster {
namespace {

/// More taps than this sharpen only surfaces that are nearly edge on.
constexpr float kMostTaps = 4;

/// Levels are mixed only over this range between two of them, which keeps art sharp near 1:1.
constexpr float kMixFrom = 0.45F;
constexpr float kMixTo = 0.85F;

/// A pixel that spans fewer texels than this is shaded at its centre, even if that is just off the triangle, so that
/// no edge shows in a sharp texture. The reach stays within an atlas's gutter.
constexpr float kSharpFootprint = 2;

constexpr Coverage kAllSamples = 0xFFFF;

/// For each value of one byte of a coverage, the sums of its samples' x and y, and their number.
constexpr std::array<std::array<float, 4>, 256> sample_sums(int first) {
  std::array<std::array<float, 4>, 256> sums{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) == 0) continue;
      sums[byte][0] += kSampleX[first + bit];
      sums[byte][1] += kSampleY[first + bit];
      sums[byte][2] += 1;
    }
  }
  return sums;
}

constexpr std::array<Coverage, 4> quarters() {
  std::array<Coverage, 4> masks{};
  for (int i = 0; i < kSamples; ++i) masks[(kSampleX[i] > 0.5F ? 1 : 0) + (kSampleY[i] > 0.5F ? 2 : 0)] |= 1 << i;
  return masks;
}

/// The mean of the samples, from the pixel's corner. It lies in any triangle that holds them all.
Vec2 centroid(Coverage coverage) {
  static constexpr auto kLow = sample_sums(0);
  static constexpr auto kHigh = sample_sums(8);
  const Vec4 sums = Vec4::Map(kLow[coverage & 0xFF].data()) + Vec4::Map(kHigh[coverage >> 8].data());
  return (sums / sums.z()).head<2>();
}

Vec2 place_of(int pixel, Coverage coverage) {
  return Eigen::Vector2i(pixel % kTileSide, pixel / kTileSide).cast<float>() + centroid(coverage);
}

/// From a value at each vertex of the batch's triangle.
Plane plane_of(const Facet& facet, const Vec3& values) {
  const Vec3 at_corners = facet.corners.transpose() * values;
  return facet.setup.interpolate(at_corners[0], at_corners[1], at_corners[2]);
}

/// How a value changes with x and y at a point, under perspective.
Vec2 gradient(const Plane& value, const Plane& one, const Vec2& point) {
  const double w = 1 / one.at(point.x(), point.y());
  const double here = value.at(point.x(), point.y()) * w;
  return Eigen::Vector2d((value.per_x - here * one.per_x) * w, (value.per_y - here * one.per_y) * w).cast<float>();
}

/// The ellipse that a pixel covers of a texture, in texels.
struct Footprint {
  float length = 0;
  float width = 0;
  Vec2 direction = Vec2::UnitX();
};

/// From the gradients of the two texel coordinates.
Footprint footprint_of(const Vec2& u, const Vec2& v) {
  const float mean = (u.squaredNorm() + v.squaredNorm()) / 2;
  if (!std::isfinite(square(mean))) return {};
  const float lean = (u.squaredNorm() - v.squaredNorm()) / 2;
  const float spread = std::sqrt(square(lean) + square(u.dot(v)));
  const Vec2 direction = lean > 0 ? Vec2(spread + lean, u.dot(v)) : Vec2(u.dot(v), spread - lean);
  return {std::sqrt(mean + spread), std::sqrt(std::max(mean - spread, 0.0F)), direction.normalized()};
}

Filter choose_filter(const Mipmap& texture, const Footprint& footprint, const Vec2& texels) {
  Filter filter;
  // The level goes by the footprint's width alone: by its length, a grazing surface would blur the whole atlas.
  const float width = std::max(footprint.width, 1.0F);
  const float detail = std::min(std::log2(width), static_cast<float>(count(texture.levels) - 1));
  filter.level = static_cast<int>(detail + 1 - kMixTo);
  filter.next_level = std::max((detail - static_cast<float>(filter.level) - kMixFrom) / (kMixTo - kMixFrom), 0.0F);
  filter.taps = cvRound(std::clamp(footprint.length / width, 1.0F, kMostTaps));
  const float spacing = std::min(footprint.length / static_cast<float>(filter.taps), width);
  filter.step = (footprint.direction * spacing).cwiseQuotient(texels);
  filter.nearest = !texture.smooth && footprint.width < 1 + kMixFrom;
  if (filter.nearest) filter.taps = 1;
  return filter;
}

/// Returns the length of a fragment's footprint, in texels.
float prepare_texture(const Facet& facet, const Vec2& middle, Varyings& varyings) {
  const Batch& batch = *facet.batch;
  const auto [a, b, c] = batch.triangles[facet.triangle];
  for (int axis = 0; axis < 2; ++axis) {
    varyings.uv[axis] = plane_of(facet, {batch.uvs[a][axis], batch.uvs[b][axis], batch.uvs[c][axis]});
  }
  const Vec2 texels(batch.texture->levels[0].cols, batch.texture->levels[0].rows);
  const Vec2 scale = texels * (batch.alpha == AlphaMode::kMask ? 0.5F : 1.0F);
  const Footprint footprint = footprint_of(gradient(varyings.uv[0], varyings.one, middle) * scale.x(),
                                           gradient(varyings.uv[1], varyings.one, middle) * scale.y());
  varyings.filter = choose_filter(*batch.texture, footprint, texels);
  Box2& bounds = varyings.filter.bounds;
  bounds = Box2(batch.uvs[a]).extend(batch.uvs[b]).extend(batch.uvs[c]);
  bounds = Box2(bounds.min() - texels.cwiseInverse() / 2, bounds.max() + texels.cwiseInverse() / 2);
  return footprint.length;
}

void prepare_colours(const Facet& facet, Varyings& varyings) {
  const std::span<const Vec4> colours = facet.batch->colours;
  const auto [a, b, c] = facet.batch->triangles[facet.triangle];
  for (int channel = 0; channel < 4; ++channel) {
    const Vec3 values(colours[a][channel], colours[b][channel], colours[c][channel]);
    varyings.colour[channel] = plane_of(facet, channel < 3 ? values.cwiseAbs2() : values);
  }
}

void prepare_light(const Facet& facet, const Vec2& middle, Varyings& varyings) {
  const Batch& batch = *facet.batch;
  const auto [a, b, c] = batch.light_corners[facet.triangle];
  const Vec3 light(batch.light[a], batch.light[b], batch.light[c]);
  varyings.light = plane_of(facet, facet.backward ? -light : light);
  varyings.light_per_pixel = gradient(varyings.light, varyings.one, middle).norm();
}

}  // namespace

Varyings prepare_shading(const Facet& facet, cv::Point tile_origin, Fragments& fragments) {
  const Batch& batch = *facet.batch;
  const int half = fragments.size / 2;
  const Vec2 middle = Vec2(tile_origin.x, tile_origin.y) + place_of(fragments.pixel[half], fragments.coverage[half]);
  Varyings varyings;
  varyings.one = plane_of(facet, Vec3::Ones());
  varyings.lit = !batch.light.empty();
  if (varyings.lit) prepare_light(facet, middle, varyings);
  if (!batch.colours.empty()) prepare_colours(facet, varyings);
  const bool sharp = batch.texture != nullptr && prepare_texture(facet, middle, varyings) < kSharpFootprint;
  const Coverage widen = sharp && batch.alpha != AlphaMode::kMask ? kAllSamples : 0;
  for (int i = 0; i < fragments.size; ++i) {
    const Vec2 place = place_of(fragments.pixel[i], fragments.coverage[i] | widen);
    fragments.x[i] = place.x();
    fragments.y[i] = place.y();
  }
  // The spare lanes of the last vector read the same texels as a real fragment.
  std::fill_n(&fragments.x[fragments.size], kSamples, fragments.x[fragments.size - 1]);
  std::fill_n(&fragments.y[fragments.size], kSamples, fragments.y[fragments.size - 1]);
  return varyings;
}

void split_in_quarters(Fragments& fragments) {
  static constexpr std::array<Coverage, 4> kQuarters = quarters();
  const int whole = fragments.size;
  for (int i = 0; i < whole; ++i) {
    for (const Coverage quarter : kQuarters) {
      const Coverage inside = fragments.coverage[i] & quarter;
      if (inside == 0 || inside == fragments.coverage[i]) continue;
      fragments.coverage[i] ^= inside;
      fragments.pixel[fragments.size] = fragments.pixel[i];
      fragments.coverage[fragments.size++] = inside;
    }
  }
}

}  // namespace pegbar::raster
