#include "raster/run.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "raster/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pegbar::raster::HWY_NAMESPACE {
namespace {

constexpr int kMostAlongRows = 2;

using RunWords = std::array<std::uint32_t, kLongestRun>;

HWY_INLINE Floats along(const Ramp& ramp, int first) {
  return splat(ramp.start) + splat(ramp.step) * (hn::Iota(kFloats, 0) + splat(static_cast<float>(first)));
}

/// Along a run that is not in perspective: in 65536ths of a texel, from the centre of the border's.
struct Stride {
  HWY_INLINE Stride(const Ramp& ramp, int size, int length)
      : first(fixed(static_cast<double>(ramp.start) * size + 0.5 + 1.0 / 512)),
        step(fixed(static_cast<double>(ramp.step) * size)) {
    const auto [low, high] = std::minmax({first, first + step * (length - 1)});
    is_within = low >= 0 && high < (size + 1L) << 16;
  }

  HWY_INLINE static std::int64_t fixed(double texels) {
    return std::abs(texels) < 1e6 ? static_cast<std::int64_t>(std::floor(texels * 65536 + 0.5)) : -1L << 40;
  }

  /// In 256ths. Lanes past the run's end repeat its last pixel.
  [[nodiscard]] HWY_INLINE Words at(Ints pixels) const {
    return hn::BitCast(kWords, hn::ShiftRight<8>(hn::Set(kInts, static_cast<int>(first)) +
                                                 pixels * hn::Set(kInts, static_cast<int>(step))));
  }

  std::int64_t first;
  std::int64_t step;
  bool is_within = false;  ///< So that nothing need be wrapped.
};

/// For a run along two rows of texels, at up to kMostAlongRows of them a pixel. Those lie side by side, so they are
/// mixed down the columns first, and then only shuffled.
HWY_INLINE void sample_rows(const Level& texels, const Stride& across, std::int64_t down, int length,
                            RunWords& colours) {
  const std::int64_t first = across.first >> 16;
  const int columns = static_cast<int>(((across.first + across.step * (length - 1)) >> 16) + 2 - first);
  const PackedColour* const upper = texels.texels + (down >> 16) * texels.stride + first;
  const Words weight = hn::Set(kWords, (down >> 8) & 0xFF);
  HWY_ALIGN std::array<PackedColour, kMostAlongRows * kLongestRun + 4 * kSamples> row;
  int done = 0;
  for (; done < columns; done += lanes()) {
    hn::Store(mix(hn::LoadU(kWords, upper + done), hn::LoadU(kWords, upper + texels.stride + done), weight), kWords,
              &row[done]);
    // What lies to the right is wanted next, and a run is too short for the processor to notice.
    __builtin_prefetch(upper + columns + done);
    __builtin_prefetch(upper + texels.stride + columns + done);
  }
  std::fill_n(&row[done], 2 * kSamples, 0);
  for (int i = 0; i < length; i += lanes()) {
    const std::int64_t start = (across.first + across.step * i) >> 16;
    const Words x = across.at(hn::Iota(kInts, 0) + hn::Set(kInts, i));
    const Ints offset = hn::BitCast(kInts, hn::ShiftRight<8>(x)) - hn::Set(kInts, static_cast<int>(start));
    const auto picks = hn::IndicesFromVec(kWords, offset & hn::Set(kInts, lanes() - 1));
    const PackedColour* const from = &row[start - first];
    Words left = hn::TableLookupLanes(hn::LoadU(kWords, from), picks);
    Words right = hn::TableLookupLanes(hn::LoadU(kWords, from + 1), picks);
    if (across.step > 1 << 16) {
      const auto is_far = hn::RebindMask(kWords, offset > hn::Set(kInts, lanes() - 1));
      left = hn::IfThenElse(is_far, hn::TableLookupLanes(hn::LoadU(kWords, from + lanes()), picks), left);
      right = hn::IfThenElse(is_far, hn::TableLookupLanes(hn::LoadU(kWords, from + lanes() + 1), picks), right);
    }
    hn::Store(mix(left, right, x & hn::Set(kWords, 0xFF)), kWords, &colours[i]);
  }
}

/// In three short loops, so that no load waits on the small stores just before it.
HWY_INLINE void sample_run(const Fill& fill, const Run& run, int level, RunWords& colours) {
  const Mipmap& texture = *fill.card->texture;
  const Level texels(texture, level);
  const int length = run.length;
  const Stride across(run.u, texels.size.width, length);
  const Stride down(run.v, texels.size.height, length);
  const bool is_plain = !fill.in_perspective && texture.smooth && across.is_within && down.is_within;
  if (is_plain && across.step == 1 << 16 && down.step == 0 && ((across.first | down.first) & 0xFF00) == 0) {
    const PackedColour* const first = texels.texels + (down.first >> 16) * texels.stride + (across.first >> 16);
    std::fill_n(std::copy_n(first, length, colours.begin()), -length & (kSamples - 1), 0);
    return;
  }
  // Whole vectors are read, which must not run off the end of the texture.
  const bool has_room = (down.first >> 16) < texels.size.height && texels.stride >= kSamples;
  if (is_plain && down.step == 0 && across.step > 0 && across.step <= kMostAlongRows << 16 && has_room)
    return sample_rows(texels, across, down.first, length, colours);
  HWY_ALIGN RunWords xs;
  HWY_ALIGN RunWords ys;
  HWY_ALIGN RunWords places;
  const auto keep = [&](int i, Words x, Words y) HWY_ATTR {
    hn::Store(x, kWords, &xs[i]);
    hn::Store(y, kWords, &ys[i]);
    hn::Store(texels.place_of(x, y), kWords, &places[i]);
  };
  for (int i = 0; is_plain && i < length; i += lanes()) {
    const Ints pixels = hn::Min(hn::Iota(kInts, 0) + hn::Set(kInts, i), hn::Set(kInts, length - 1));
    keep(i, across.at(pixels), down.at(pixels));
  }
  for (int i = 0; !is_plain && i < length; i += lanes()) {
    const Floats scale = splat(1) / along(run.one, i);
    keep(i, fine_texels(wrapped(along(run.u, i) * scale, texture.wrap_u), texels.size.width, !texture.smooth),
         fine_texels(wrapped(along(run.v, i) * scale, texture.wrap_v), texels.size.height, !texture.smooth));
  }
  HWY_ALIGN std::array<PackedColour, std::size_t{2} * kLongestRun> upper;
  HWY_ALIGN std::array<PackedColour, std::size_t{2} * kLongestRun> lower;
  for (int i = 0; i < length; i += lanes()) texels.fetch(&places[i], &upper[2UL * i], &lower[2UL * i]);
  for (int i = 0; i < length; i += lanes()) {
    hn::Store(Level::filtered(&upper[2UL * i], &lower[2UL * i], hn::Load(kWords, &xs[i]), hn::Load(kWords, &ys[i])),
              kWords, &colours[i]);
  }
}

/// The shares are in 256ths, in both halves of a word.
HWY_INLINE Words scaled(Words colours, Words even, Words odd) {
  return rejoined(times_halves(even_bytes(colours), even), times_halves(odd_bytes(colours), odd));
}

/// From 0 to 255, to 256ths.
HWY_INLINE Words share_of(Words level) {
  return in_both_halves(level + hn::ShiftRight<7>(level));
}

HWY_INLINE void fade_run(const Fill& fill, const Run& run, RunWords& colours) {
  HWY_ALIGN RunWords stencil;
  if (run.stencil != nullptr) std::fill(std::copy_n(run.stencil, run.length, stencil.begin()), stencil.end(), 0);
  for (int i = 0; i < run.length; i += lanes()) {
    Words colour = hn::Load(kWords, &colours[i]);
    if (fill.tinted) colour = scaled(colour, hn::Set(kWords, fill.tint[0]), hn::Set(kWords, fill.tint[1]));
    for (const Ramp& rim : run.rims) {
      const Words share = share_of(round_to_byte(along(rim, i) * splat(255)));
      colour = scaled(colour, share, share);
    }
    if (run.stencil != nullptr) {
      const Words share = share_of(hn::Load(kWords, &stencil[i]));
      colour = scaled(colour, share, share);
    }
    hn::Store(colour, kWords, &colours[i]);
  }
}

HWY_INLINE void lay_colours(BlendMode mode, const PackedColour* colours, int length, PackedColour* pixels) {
  const int whole = length / lanes() * lanes();
  for (int i = 0; i < whole; i += lanes()) {
    hn::StoreU(laid_over(mode, hn::LoadU(kWords, colours + i), hn::LoadU(kWords, pixels + i)), kWords, pixels + i);
  }
  if (whole == length) return;
  // Past the run's end are other threads' rows, or no pixels at all.
#if HWY_MEM_OPS_MIGHT_FAULT
  HWY_ALIGN std::array<PackedColour, kSamples> last{};
  std::copy(pixels + whole, pixels + length, last.begin());
  hn::Store(laid_over(mode, hn::LoadU(kWords, colours + whole), hn::Load(kWords, last.data())), kWords, last.data());
  std::copy_n(last.begin(), length - whole, pixels + whole);
#else
  const auto within = hn::FirstN(kWords, length - whole);
  hn::BlendedStore(laid_over(mode, hn::LoadU(kWords, colours + whole), hn::MaskedLoad(within, kWords, pixels + whole)),
                   within, kWords, pixels + whole);
#endif
}

void lay_run(BlendMode mode, const PackedColour* colours, int length, PackedColour* pixels) {
  lay_colours(mode, colours, length, pixels);
}

void fill_run(const Fill& fill, const Run& run) {
  HWY_ALIGN RunWords colours;
  sample_run(fill, run, fill.level, colours);
  if (fill.next_level > 0) {
    HWY_ALIGN RunWords coarser;
    sample_run(fill, run, fill.level + 1, coarser);
    for (int i = 0; i < run.length; i += lanes()) {
      hn::Store(mix(hn::Load(kWords, &colours[i]), hn::Load(kWords, &coarser[i]), hn::Set(kWords, fill.next_level)),
                kWords, &colours[i]);
    }
  }
  if (fill.tinted || !run.rims.empty() || run.stencil != nullptr) fade_run(fill, run, colours);
  lay_colours(fill.card->blend, colours.data(), run.length, run.pixels);
}

}  // namespace
}  // namespace pegbar::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::raster {

HWY_EXPORT(fill_run);
HWY_EXPORT(lay_run);

void lay_run(BlendMode mode, const PackedColour* colours, int length, PackedColour* pixels) {
  HWY_DYNAMIC_DISPATCH(lay_run)(mode, colours, length, pixels);
}

void paint_run(const Fill& fill, const Run& run) {
  HWY_DYNAMIC_DISPATCH(fill_run)(fill, run);
}

}  // namespace pegbar::raster
#endif
