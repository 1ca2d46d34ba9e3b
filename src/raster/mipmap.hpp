#pragma once

#include <vector>

#include "model/character.hpp"

namespace pegbar::raster {

/// A texture, ready to be sampled at any scale.
struct Mipmap {
  /// Premultiplied; each half the one before, down to one texel. A border of one texel holds what wrapping would find
  /// there, so the four texels about any point lie side by side.
  std::vector<Image> levels;
  Wrap wrap_u = Wrap::kClamp;
  Wrap wrap_v = Wrap::kClamp;
  bool smooth = true;

  /// Without the border.
  [[nodiscard]] cv::Size size(int level) const { return {levels[level].cols - 2, levels[level].rows - 2}; }
};

/// Levels are mixed only over this range between two of them, which keeps art sharp near 1:1.
inline constexpr float kMixFrom = 0.45F;
inline constexpr float kMixTo = 0.85F;

/// The level to sample where a pixel spans this many texels, and the share of the one after it.
std::pair<int, float> level_for(const Mipmap& texture, float texels);

enum class TextureAlpha { kIgnore, kKeep };

/// One level, for premultiplied pixels that will not be shrunk.
Mipmap unfiltered(const Image& premultiplied);

/// The texture must have pixels.
Mipmap make_mipmap(const Texture& texture, TextureAlpha alpha);

}  // namespace pegbar::raster
