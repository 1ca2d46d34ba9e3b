// Dabs of an outline, on the samples. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_INK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_INK_INL
#undef PEGBAR_RASTER_INK_INL
#else
#define PEGBAR_RASTER_INK_INL
#endif

#include "raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

/// Ink reaches this many pixels outside its contour, so that no rim of colour shows where the edge was snapped.
inline constexpr float kInkSlack = 0.05F;

inline void mark_ink(const Dab& dab, Tile& tile) {
  const cv::Rect box = tile.local(dab.box());
  const Vec2 centre = dab.centre - Vec2(tile.origin.x, tile.origin.y);
  const Vec2 tangent(-dab.inward.y(), dab.inward.x());
  const LocalPlane across{dab.inward.x(), dab.inward.y(), -dab.inward.dot(centre)};
  const LocalPlane along{tangent.x(), tangent.y(), -tangent.dot(centre)};
  const Floats half_length = splat(dab.half_length);
  const Floats squared_radius = splat(square(dab.radius));
  const Floats floor = splat(dab.floor);
  for (int row = box.y; row < box.br().y; ++row) {
    // The half capsule fills little of its box, so the pixels' centres are tried first.
    std::uint32_t near = 0;
    for (int column = box.x; column < box.br().x; column += lanes()) {
      const Floats x = hn::Iota(kFloats, 0.5F) + splat(kWholeNumbers[column]);
      const Floats y = splat(kWholeNumbers[row] + 0.5F);
      const Floats in = value_at(across, x, y);
      const Floats inner = hn::ZeroIfNegative(in - splat(half_range(across)));
      const Floats past_end =
          hn::ZeroIfNegative(hn::Abs(value_at(along, x, y)) - splat(dab.half_length + half_range(along)));
      near |= to_bits(hn::And(in > splat(-kInkSlack - half_range(across)),
                              inner * inner + past_end * past_end < squared_radius),
                      0)
              << column;
    }
    near &= columns_between(box.x, box.br().x);
    split_row(row, near, tile);
    tile.ink_marks[row] |= near;
    for (; near != 0; near &= near - 1) {
      const int column = std::countr_zero(near);
      const int pixel = row * kTileSide + column;
      if (tile.inked[pixel] == 0xFFFF) continue;
      for (int first = 0; first < kSamples; first += lanes()) {
        const Floats x = sample_x(column, first);
        const Floats y = sample_y(row, first);
        const Floats in = value_at(across, x, y);
        const Floats past_end = hn::ZeroIfNegative(hn::Abs(value_at(along, x, y)) - half_length);
        const auto under = hn::And(in > splat(-kInkSlack), in * in + past_end * past_end < squared_radius);
        const auto on_shape = hn::Load(kFloats, &tile.depth[pixel * kSamples + first]) > floor;
        tile.inked[pixel] |= to_bits(hn::And(under, on_shape), first);
      }
    }
  }
}

inline void paint_ink(PackedColour colour, float lift, Tile& tile) {
  for (int row = 0; row < kTileSide; ++row) {
    for (std::uint32_t left = std::exchange(tile.ink_marks[row], 0); left != 0; left &= left - 1) {
      const int pixel = row * kTileSide + std::countr_zero(left);
      const Coverage inked = std::exchange(tile.inked[pixel], 0);
      for (int first = 0; first < kSamples; first += lanes()) {
        const int at = pixel * kSamples + first;
        const auto mask = to_mask(inked, first);
        hn::Store(hn::Load(kFloats, &tile.depth[at]) + hn::IfThenElseZero(mask, splat(lift)), kFloats, &tile.depth[at]);
        const Words ink = hn::Set(kWords, colour);
        store_colour(mask,
                     colour >> 24 == 255 ? ink : laid_over(BlendMode::kNormal, ink, hn::Load(kWords, &tile.colour[at])),
                     &tile.colour[at]);
      }
    }
  }
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
