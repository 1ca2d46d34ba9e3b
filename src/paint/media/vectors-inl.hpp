// Arithmetic on vectors of pixels.
#if defined(PEGBAR_PAINT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEGBAR_PAINT_VECTORS_INL
#undef PEGBAR_PAINT_VECTORS_INL
#else
#define PEGBAR_PAINT_VECTORS_INL
#endif

#include "paint/media/paper.hpp"
#include "paint/media/tile.hpp"
#include "raster/lanes-inl.hpp"

/// For a lambda in a loop over pixels.
#undef PEGBAR_INLINED
#define PEGBAR_INLINED HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace pegbar::paint::HWY_NAMESPACE {

using namespace raster::HWY_NAMESPACE;

HWY_INLINE Floats operator+(Floats a, float b) {
  return hn::Add(a, splat(b));
}

HWY_INLINE Floats operator-(Floats a, float b) {
  return hn::Sub(a, splat(b));
}

HWY_INLINE Floats operator-(float a, Floats b) {
  return hn::Sub(splat(a), b);
}

HWY_INLINE Floats operator*(float a, Floats b) {
  return hn::Mul(splat(a), b);
}

HWY_INLINE Floats read(const float* from) {
  return hn::LoadU(kFloats, from);
}

HWY_INLINE void write(float* to, Floats value) {
  hn::StoreU(value, kFloats, to);
}

HWY_INLINE Floats at_least(Floats value, float least) {
  return hn::Max(value, splat(least));
}

HWY_INLINE Floats blend(Floats a, Floats b, Floats share) {
  return a + (b - a) * share;
}

/// A smoothstep from 0 to 1.
HWY_INLINE Floats ease(Floats value) {
  const Floats t = clamp(value, 0, 1);
  return t * t * (3 - (t + t));
}

/// e to the minus `value`, which is not negative, to four digits.
HWY_INLINE Floats decay(Floats value) {
  const Floats x = 0.125F * value;
  Floats power = splat(1) / (x * (x * (1.0F / 6 * x + 0.5F) + 1) + 1);
  for (int times = 0; times < 3; ++times) power = power * power;
  return power;
}

/// From 0 to 1, so far right and down from the first texel of each quad.
HWY_INLINE Floats within_quads(Words quads, Floats right, Floats down) {
  const Colours quad = unpack(quads);
  return 1.0F / 255 * blend(blend(quad.red, quad.green, right), blend(quad.blue, quad.alpha, right), down);
}

inline const std::uint32_t* words_of(const cv::Mat4b& quads) {
  return reinterpret_cast<const std::uint32_t*>(quads.data);
}

/// Several short loops are quicker than one long one, since the processor then works on more pixels at once.
template <class Work>
HWY_INLINE void for_pixels(const Blocks& blocks, const Work& work) {
  for (const int first : blocks) {
    for (int pixel = first; pixel < first + kBlock; pixel += lanes()) work(pixel);
  }
}

/// The pattern less its mean, and so mostly within a third of 0, at the x and y that `place` gives for each pixel.
/// Those are texels.
template <class Place>
void look_up(const Pattern& pattern, const Touched& touched, const Place& place, Plane& found) {
  // Added to a number, this rounds it and leaves it in the low bits of the float.
  constexpr float kRounding = 3 << 22;
  const int side_bits = pattern.side_bits;
  HWY_ALIGN std::array<std::uint32_t, kTilePixels> texels;
  Plane downs;
  for_pixels(touched, [&](int pixel) PEGBAR_INLINED {
    const auto [x, y] = place(pixel);
    const Floats left = x - 0.5F + kRounding;
    const Floats top = y - 0.5F + kRounding;
    const Words wrap = hn::Set(kWords, (1U << side_bits) - 1);
    hn::Store((hn::BitCast(kWords, left) & wrap) | hn::ShiftLeftSame(hn::BitCast(kWords, top) & wrap, side_bits),
              kWords, &texels[pixel]);
    write(&found[pixel], clamp(x - (left - kRounding), 0, 1));
    write(&downs[pixel], clamp(y - (top - kRounding), 0, 1));
  });
  // One at a time, these loads take half as long as a gather does.
  const std::uint32_t* const quads = words_of(pattern.quads);
  for (const int first : touched) {
    for (int k = 0; k < kBlock; ++k) texels[first + k] = quads[texels[first + k]];
  }
  for_pixels(touched, [&](int pixel) PEGBAR_INLINED {
    write(&found[pixel],
          within_quads(hn::Load(kWords, &texels[pixel]), read(&found[pixel]), read(&downs[pixel])) - 0.5F);
  });
}

/// Places in pictures of one size, whose first element's centre is at (0.5, 0.5). The edge repeats.
class Taps {
 public:
  HWY_INLINE Taps(cv::Size size, Floats x, Floats y) : columns_(size.width) {
    x = clamp(x - 0.5F, 0, static_cast<float>(size.width) - 1.01F);
    y = clamp(y - 0.5F, 0, static_cast<float>(size.height) - 1.01F);
    const Ints left = hn::ConvertTo(kInts, x);
    const Ints top = hn::ConvertTo(kInts, y);
    right_ = x - hn::ConvertTo(kFloats, left);
    down_ = y - hn::ConvertTo(kFloats, top);
    first_ = top * hn::Set(kInts, columns_) + left;
  }

  HWY_INLINE Floats operator()(const cv::Mat1f& picture) const {
    const auto* const upper = reinterpret_cast<const float*>(picture.data);
    return blend(along(upper), along(upper + columns_), down_);
  }

  HWY_INLINE Floats operator()(const cv::Mat4b& quads) const {
    return within_quads(hn::GatherIndex(kWords, words_of(quads), first_), right_, down_);
  }

 private:
  HWY_INLINE Floats along(const float* row) const {
    return blend(hn::GatherIndex(kFloats, row, first_), hn::GatherIndex(kFloats, row + 1, first_), right_);
  }

  Floats right_;
  Floats down_;
  Ints first_;
  int columns_;
};

/// Keeps a share of the paint on pixels of a tile.
HWY_INLINE void thin_out(Tile& tile, int pixel, Floats kept) {
  for (Plane& plane : tile.on_black) write(&plane[pixel], read(&plane[pixel]) * kept);
  for (Plane& plane : tile.on_white) write(&plane[pixel], 1 - (1 - read(&plane[pixel])) * kept);
}

/// The centres of the pixels from this one of a tile on.
HWY_INLINE Floats x_of(int pixel) {
  return hn::Iota(kFloats, 0.5F) + static_cast<float>(pixel & (kTileSide - 1));
}

HWY_INLINE float y_of(int pixel) {
  const int row = pixel / kTileSide;
  return static_cast<float>(row) + 0.5F;
}

}  // namespace pegbar::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
