#include "paint/media/kernels.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "paint/media/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "paint/media/dry-inl.hpp"
#include "paint/media/layers-inl.hpp"
#include "paint/media/wet-inl.hpp"

#if HWY_ONCE
namespace pegbar::paint {

HWY_EXPORT(lay_coat);
HWY_EXPORT(lay_wash);
HWY_EXPORT(load_puddle);
HWY_EXPORT(push_water);
HWY_EXPORT(carry_pigment);
HWY_EXPORT(fill_tile);
HWY_EXPORT(lay_stored);
HWY_EXPORT(store_tile);
HWY_EXPORT(mask_tile);
HWY_EXPORT(lay_tile);
HWY_EXPORT(develop_tile);

void lay_coat(const CoatInTile& coat, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(lay_coat)(coat, tile);
}

void lay_wash(const Wash& wash, std::span<const CoatInTile> coats, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(lay_wash)(wash, coats, tile);
}

void load_puddle(const Coat& coat, const CoatPiece& piece, const Pigment& amounts, Puddle& puddle) {
  HWY_DYNAMIC_DISPATCH(load_puddle)(coat, piece, amounts, puddle);
}

void push_water(Puddle& puddle, std::span<const int> blocks) {
  HWY_DYNAMIC_DISPATCH(push_water)(puddle, blocks);
}

void carry_pigment(Puddle& puddle, std::span<const int> blocks, int down) {
  HWY_DYNAMIC_DISPATCH(carry_pigment)(puddle, blocks, down);
}

void fill_tile(Tile& tile, const std::array<float, 3>& colour, float alpha) {
  HWY_DYNAMIC_DISPATCH(fill_tile)(tile, colour, alpha);
}

void lay_stored(const StoredTile& stored, float opacity, Tile& under) {
  HWY_DYNAMIC_DISPATCH(lay_stored)(stored, opacity, under);
}

void store_tile(const Tile& tile, StoredTile& stored) {
  HWY_DYNAMIC_DISPATCH(store_tile)(tile, stored);
}

void mask_tile(const Tile& mask, bool inverted, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(mask_tile)(mask, inverted, tile);
}

void lay_tile(const Tile& top, LayerKind kind, float opacity, Tile& under) {
  HWY_DYNAMIC_DISPATCH(lay_tile)(top, kind, opacity, under);
}

void develop_tile(const Tile& tile, bool opaque, const Image& pixels) {
  HWY_DYNAMIC_DISPATCH(develop_tile)(tile, opaque, pixels);
}

}  // namespace pegbar::paint
#endif
