#pragma once

#include <span>
#include <vector>

#include "raster/mipmap.hpp"

namespace pegbar::raster {

/// A flat, textured mesh, as the camera sees it.
struct Card {
  std::vector<Vec3> points;  ///< Homogeneous pixels; behind the eye the third is negative.
  std::span<const Triangle> triangles;
  std::span<const Triangle> neighbours;  ///< Across the side from each corner. If given, the border is anti-aliased.
  std::span<const Vec2> uvs;
  const Mipmap* texture = nullptr;
  Vec4 tint = Vec4::Ones();  ///< sRGB, with straight alpha.
  BlendMode blend = BlendMode::kNormal;
  Mask stencil = {};  ///< Multiplies its alpha. Empty, or the size of the canvas.
  /// Multiplies its alpha too, once it has been interpolated and held to between 0 and 1. For each vertex, or empty;
  /// not with `neighbours`.
  std::span<const float> fades = {};
  /// Some of it is pressed thin one way, and must not be blurred the other way for that.
  bool pressed = false;
};

/// Paints the cards in their order on a premultiplied canvas. There is no depth and one sample a pixel, which makes
/// this several times as fast as a Scene. The result is the same on any number of threads.
void draw_cards(std::span<const Card> cards, Image& canvas);

/// A card that lays a whole texture over `box`, which is in pixels.
Card card_over(const Mipmap& texture, const Box2& box);

}  // namespace pegbar::raster
