// Vector helpers for the kernels. Highway includes this once for each target, so its guard toggles.
// Nothing here fuses a multiply with an add or approximates, which keeps the targets' results the same.
#if defined(PEGBAR_RASTER_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_RASTER_LANES_INL
#undef PEGBAR_RASTER_LANES_INL
#else
#define PEGBAR_RASTER_LANES_INL
#endif

#include <cstring>

#include <hwy/highway.h>

#include "raster/tile.hpp"
#include "raster/triangle.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kSamples>;
inline constexpr FloatTag kFloats;
inline constexpr hn::RebindToSigned<FloatTag> kInts;
inline constexpr hn::RebindToUnsigned<FloatTag> kWords;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<hn::RebindToSigned<FloatTag>>;
using Words = hn::Vec<hn::RebindToUnsigned<FloatTag>>;

/// Two channels of a packed colour, each with a byte of room above it, can be summed or scaled as one.
inline constexpr std::uint32_t kEvenBytes = 0x00FF00FF;

HWY_INLINE int lanes() {
  return static_cast<int>(hn::Lanes(kFloats));
}

HWY_INLINE Floats splat(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE Floats clamp(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, splat(low)), splat(high));
}

HWY_INLINE Words even_bytes(Words colours) {
  return colours & hn::Set(kWords, kEvenBytes);
}

HWY_INLINE Words odd_bytes(Words colours) {
  return even_bytes(hn::ShiftRight<8>(colours));
}

/// Premultiplied, 0 to 255.
struct Colours {
  Floats red, green, blue, alpha;
};

template <int kShift>
HWY_INLINE Floats channel_of(Words colours) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<kShift>(colours) & hn::Set(kWords, 0xFF)));
}

HWY_INLINE Colours unpack(Words colours) {
  return {channel_of<0>(colours), channel_of<8>(colours), channel_of<16>(colours), channel_of<24>(colours)};
}

HWY_INLINE Words round_to_byte(Floats value) {
  return hn::BitCast(kWords, hn::ConvertTo(kInts, clamp(value, 0, 255) + splat(0.5F)));
}

HWY_INLINE Words pack(const Colours& colours) {
  return round_to_byte(colours.red) | hn::ShiftLeft<8>(round_to_byte(colours.green)) |
         hn::ShiftLeft<16>(round_to_byte(colours.blue)) | hn::ShiftLeft<24>(round_to_byte(colours.alpha));
}

/// For one vector of places in an image, the element at each and the next, and the two under those. This is quicker
/// than four gathers.
template <class Element, class Place>
HWY_INLINE void fetch_pairs(const Element* image, int stride, const Place* places, Element* upper, Element* lower) {
  const std::size_t pairs = lanes();
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < pairs; ++lane) {
    const Element* const first = image + places[lane];
    std::memcpy(upper + 2 * lane, first, 2 * sizeof(Element));
    std::memcpy(lower + 2 * lane, first + stride, 2 * sizeof(Element));
  }
}

HWY_INLINE Floats value_at(const LocalPlane& plane, Floats x, Floats y) {
  return splat(plane.per_x) * x + (splat(plane.per_y) * y + splat(plane.offset));
}

}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
