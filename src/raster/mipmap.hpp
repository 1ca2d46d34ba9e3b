#pragma once

#include <vector>

#include "model/character.hpp"

namespace pegbar::raster {

/// A texture, ready to be sampled at any scale.
struct Mipmap {
  std::vector<Image> levels;  ///< Premultiplied and continuous; each half the one before, down to one texel.
  Wrap wrap_u = Wrap::kClamp;
  Wrap wrap_v = Wrap::kClamp;
  bool smooth = true;
};

enum class TextureAlpha { kIgnore, kKeep };

/// The texture must have pixels.
Mipmap make_mipmap(const Texture& texture, TextureAlpha alpha);

}  // namespace pegbar::raster
