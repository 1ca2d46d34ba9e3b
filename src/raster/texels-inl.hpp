// Bilinear sampling for the kernels. Highway includes this once for each target, so its guard toggles.
#if defined(PEGBAR_RASTER_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_TEXELS_INL
#undef PEGBAR_RASTER_TEXELS_INL
#else
#define PEGBAR_RASTER_TEXELS_INL
#endif

#include "raster/lanes-inl.hpp"
#include "raster/mipmap.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

/// A texture coordinate, brought into the range 0 to 1.
HWY_INLINE Floats wrapped(Floats value, Wrap wrap) {
  if (wrap == Wrap::kRepeat) value -= hn::Floor(value);
  if (wrap == Wrap::kMirror) value = hn::Abs(value - splat(2) * hn::Floor(value * splat(0.5F) + splat(0.5F)));
  // The comparison also turns NaN to 0.
  return hn::Min(hn::IfThenElseZero(value > splat(0), value), splat(1));
}

/// In 256ths of a texel from the centre of the border's.
HWY_INLINE Words fine_texels(Floats coordinate, int size, bool nearest) {
  const Floats fine = coordinate * splat(static_cast<float>(size) * 256);
  if (!nearest) return hn::BitCast(kWords, hn::ConvertTo(kInts, fine + splat(128.5F)));
  const Ints whole = hn::Min(hn::ShiftRight<8>(hn::ConvertTo(kInts, fine)) + hn::Set(kInts, 1), hn::Set(kInts, size));
  return hn::BitCast(kWords, hn::ShiftLeft<8>(whole));
}

/// The product of each half of each word. None may pass 16 bits.
HWY_INLINE Words times_halves(Words a, Words b) {
#if HWY_TARGET == HWY_SCALAR
  const Words low = hn::Set(kWords, 0xFFFF);
  return ((a & low) * (b & low)) | (hn::AndNot(low, a) * hn::ShiftRight<16>(b));
#else
  const hn::Repartition<std::uint16_t, FloatTag> halves;
  return hn::BitCast(kWords, hn::BitCast(halves, a) * hn::BitCast(halves, b));
#endif
}

HWY_INLINE Words in_both_halves(Words value) {
  return value | hn::ShiftLeft<16>(value);
}

/// A packed colour from its even and its odd channels, in 256ths of a level.
HWY_INLINE Words rejoined(Words even, Words odd) {
  const Words half = hn::Set(kWords, 0x00800080);
  return odd_bytes(even + half) | hn::AndNot(hn::Set(kWords, kEvenBytes), odd + half);
}

/// The weight of `to` is in 256ths.
HWY_INLINE Words mix(Words from, Words to, Words weight) {
  const Words share = in_both_halves(weight);
  const Words rest = hn::Set(kWords, 0x01000100) - share;
  return rejoined(times_halves(even_bytes(from), rest) + times_halves(even_bytes(to), share),
                  times_halves(odd_bytes(from), rest) + times_halves(odd_bytes(to), share));
}

HWY_INLINE Words mix_pairs(const PackedColour* pairs, Words weight) {
  Words left = hn::Zero(kWords);
  Words right = hn::Zero(kWords);
  hn::LoadInterleaved2(kWords, pairs, left, right);
  return mix(left, right, weight);
}

/// One level of a mipmap.
struct Level {
  const PackedColour* texels;
  int stride;
  cv::Size size;

  Level(const Mipmap& texture, int level)
      : texels(texture.levels[level].ptr<PackedColour>()),
        stride(texture.levels[level].cols),
        size(texture.size(level)) {}

  /// Of the top-left texel of the four about a point.
  [[nodiscard]] HWY_INLINE Words place_of(Words x, Words y) const {
    return hn::ShiftRight<8>(y) * hn::Set(kWords, stride) + hn::ShiftRight<8>(x);
  }

  /// For one vector of places.
  HWY_INLINE void fetch(const std::uint32_t* places, PackedColour* upper, PackedColour* lower) const {
    fetch_pairs(texels, stride, places, upper, lower);
  }

  HWY_INLINE static Words filtered(const PackedColour* upper, const PackedColour* lower, Words x, Words y) {
    const Words fraction = hn::Set(kWords, 0xFF);
    return mix(mix_pairs(upper, x & fraction), mix_pairs(lower, x & fraction), y & fraction);
  }

  [[nodiscard]] HWY_INLINE Words bilinear(Floats u, Floats v, bool nearest) const {
    const Words x = fine_texels(u, size.width, nearest);
    const Words y = fine_texels(v, size.height, nearest);
    HWY_ALIGN std::array<std::uint32_t, kSamples> places;
    hn::Store(place_of(x, y), kWords, places.data());
    HWY_ALIGN std::array<PackedColour, std::size_t{2} * kSamples> upper;
    HWY_ALIGN std::array<PackedColour, std::size_t{2} * kSamples> lower;
    fetch(places.data(), upper.data(), lower.data());
    return filtered(upper.data(), lower.data(), x, y);
  }
};

/// One premultiplied channel, 0 to 255.
HWY_INLINE Floats blend_channel(BlendMode mode, Floats top, Floats top_alpha, Floats under, Floats under_alpha) {
  const Floats unit = splat(1.0F / 255);
  switch (mode) {
    case BlendMode::kMultiply:
      return top + under + (top * under - top * under_alpha - under * top_alpha) * unit;
    case BlendMode::kScreen:
      return top + under - top * under * unit;
    case BlendMode::kAdd:
      return top + under;
    case BlendMode::kNormal:
      break;
  }
  return top + under - under * top_alpha * unit;
}

HWY_INLINE Words blended(BlendMode mode, const Colours& top, const Colours& under) {
  return pack({blend_channel(mode, top.red, top.alpha, under.red, under.alpha),
               blend_channel(mode, top.green, top.alpha, under.green, under.alpha),
               blend_channel(mode, top.blue, top.alpha, under.blue, under.alpha),
               blend_channel(BlendMode::kNormal, top.alpha, top.alpha, under.alpha, under.alpha)});
}

/// The usual mode is in integers. Opaque pixels stay exactly opaque.
HWY_INLINE Words laid_over(BlendMode mode, Words top, Words under) {
  if (mode != BlendMode::kNormal) return blended(mode, unpack(top), unpack(under));
  const Words clear = hn::Set(kWords, kEvenBytes) - in_both_halves(hn::ShiftRight<24>(top));
  const Words even = times_halves(even_bytes(under), clear);
  const Words odd = times_halves(odd_bytes(under), clear);
  const Words kept = rejoined(even + odd_bytes(even), odd + odd_bytes(odd));
#if HWY_TARGET == HWY_SCALAR
  return pack({channel_of<0>(top) + channel_of<0>(kept), channel_of<8>(top) + channel_of<8>(kept),
               channel_of<16>(top) + channel_of<16>(kept), channel_of<24>(top) + channel_of<24>(kept)});
#else
  const hn::Repartition<std::uint8_t, FloatTag> bytes;
  return hn::BitCast(kWords, hn::SaturatedAdd(hn::BitCast(bytes, top), hn::BitCast(bytes, kept)));
#endif
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
