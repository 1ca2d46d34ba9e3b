#include "raster/varyings.hpp"

#include <bit>
#include <cmath>

namespace pegbar::raster {
namespace {

/// More taps than this sharpen only surfaces that are nearly edge on.
constexpr float kMostTaps = 4;

/// A pixel that spans fewer texels than this is shaded at its centre, even if that is just off the triangle, so that
/// no edge shows in a sharp texture. The reach stays within an atlas's gutter.
constexpr float kSharpFootprint = 2;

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
inline Vec2 centroid(Coverage coverage) {
  static constexpr auto kLow = sample_sums(0);
  static constexpr auto kHigh = sample_sums(8);
  const Vec4 sums = Vec4::Map(kLow[coverage & 0xFF].data()) + Vec4::Map(kHigh[coverage >> 8].data());
  return (sums / sums.z()).head<2>();
}

Vec2 corner_of(int pixel) {
  return Eigen::Vector2i(pixel % kTileSide, pixel / kTileSide).cast<float>();
}

void place_at_centres(Fragments& fragments) {
  for (int i = 0; i < fragments.size; ++i) {
    fragments.x[i] = static_cast<float>(fragments.pixel[i] % kTileSide) + 0.5F;
    fragments.y[i] = static_cast<float>(fragments.pixel[i] >> kTileShift) + 0.5F;
  }
}

void move_to_centroids(Fragments& fragments) {
  for (int i = fragments.whole; i < fragments.size; ++i) {
    const Vec2 place = centroid(fragments.coverage[i]);
    fragments.x[i] += place.x() - 0.5F;
    fragments.y[i] += place.y() - 0.5F;
  }
}

/// A facet within one tile.
struct Piece {
  const Facet& facet;
  cv::Point origin;
  Vec2 middle;  ///< A point on it, from the origin, whose gradients serve for all of it.

  /// From a value at each vertex of the batch's triangle.
  [[nodiscard]] LocalPlane plane_of(const Vec3& values) const {
    const Vec3 at_corners = facet.corners.transpose() * values;
    return measured_from(origin, facet.setup.interpolate(at_corners[0], at_corners[1], at_corners[2]));
  }

  /// How a value changes with x and y, under perspective.
  [[nodiscard]] Vec2 gradient(const LocalPlane& value, const LocalPlane& one) const {
    const float w = 1 / one.at(middle);
    const float here = value.at(middle) * w;
    return Vec2(value.per_x - here * one.per_x, value.per_y - here * one.per_y) * w;
  }
};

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
  std::tie(filter.level, filter.next_level) = level_for(texture, width);
  filter.taps = cvRound(std::clamp(footprint.length / width, 1.0F, kMostTaps));
  const float spacing = std::min(footprint.length / static_cast<float>(filter.taps), width);
  filter.step = (footprint.direction * spacing).cwiseQuotient(texels);
  filter.nearest = !texture.smooth && footprint.width < 1 + kMixFrom;
  if (filter.nearest) filter.taps = 1;
  return filter;
}

/// Returns the length of a fragment's footprint, in texels.
float prepare_texture(const Piece& piece, Varyings& varyings) {
  const Facet& facet = piece.facet;
  const Batch& batch = *facet.batch;
  const auto uv = [&](int corner) -> Vec2 { return batch.tiling * batch.uvs[batch.triangles[facet.triangle][corner]]; };
  const std::array<Vec2, 3> uvs{uv(0), uv(1), uv(2)};
  for (int axis = 0; axis < 2; ++axis) varyings.uv[axis] = piece.plane_of({uvs[0][axis], uvs[1][axis], uvs[2][axis]});
  const Vec2 texels(batch.texture->size(0).width, batch.texture->size(0).height);
  const Vec2 scale = texels * (batch.alpha == AlphaMode::kMask ? 0.5F : 1.0F);
  const Footprint footprint = footprint_of(piece.gradient(varyings.uv[0], varyings.one) * scale.x(),
                                           piece.gradient(varyings.uv[1], varyings.one) * scale.y());
  varyings.filter = choose_filter(*batch.texture, footprint, texels);
  Box2& bounds = varyings.filter.bounds;
  bounds = Box2(uvs[0]).extend(uvs[1]).extend(uvs[2]);
  bounds = Box2(bounds.min() - texels.cwiseInverse() / 2, bounds.max() + texels.cwiseInverse() / 2);
  return footprint.length;
}

void prepare_colours(const Piece& piece, Varyings& varyings) {
  const Facet& facet = piece.facet;
  const std::span<const Vec4> colours = facet.batch->colours;
  const auto [a, b, c] = facet.batch->triangles[facet.triangle];
  for (int channel = 0; channel < 4; ++channel) {
    const Vec3 values(colours[a][channel], colours[b][channel], colours[c][channel]);
    varyings.colour[channel] = piece.plane_of(channel < 3 ? values.cwiseAbs2() : values);
  }
}

void prepare_normals(const Piece& piece, Varyings& varyings) {
  constexpr float kStepPixels = 1.5F;
  const Facet& facet = piece.facet;
  const Batch& batch = *facet.batch;
  const auto [a, b, c] = batch.normal_corners[facet.triangle];
  const Eigen::Matrix3f axes = batch.placement.linear();
  Eigen::Matrix3f normals;
  normals << axes * batch.normals[a], axes * batch.normals[b], axes * batch.normals[c];
  normals /= facet.backward ? -axes.col(0).norm() : axes.col(0).norm();
  float bending = 0;
  for (int axis = 0; axis < 3; ++axis) {
    varyings.normal[axis] = piece.plane_of(normals.row(axis));
    bending += piece.gradient(varyings.normal[axis], varyings.one).squaredNorm();
  }
  varyings.step_width = kStepPixels * std::sqrt(bending / 2);
}

}  // namespace

Varyings prepare_shading(const Facet& facet, cv::Point tile_origin, Fragments& fragments) {
  const Batch& batch = *facet.batch;
  const int half = fragments.size / 2;
  const Piece piece{facet, tile_origin, corner_of(fragments.pixel[half]) + centroid(fragments.coverage[half])};
  Varyings varyings;
  varyings.one = piece.plane_of(Vec3::Ones());
  varyings.lit = !batch.normals.empty();
  if (varyings.lit) prepare_normals(piece, varyings);
  if (!batch.colours.empty()) prepare_colours(piece, varyings);
  const bool sharp = batch.texture != nullptr && prepare_texture(piece, varyings) < kSharpFootprint;
  place_at_centres(fragments);
  if (!sharp || batch.alpha == AlphaMode::kMask) move_to_centroids(fragments);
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
