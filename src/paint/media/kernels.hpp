#pragma once

#include "paint/media/wash.hpp"

/// The loops over pixels and cells, for whichever vectors the processor has.
namespace pegbar::paint {

struct CoatInTile {
  const Coat* coat = nullptr;
  const CoatPiece* piece = nullptr;
};

/// For a dry medium, an eraser or a backing.
void lay_coat(const CoatInTile& coat, Tile& tile);

/// Glazes a tile with a wash, within the coats of which it was made.
void lay_wash(const Wash& wash, std::span<const CoatInTile> coats, Tile& tile);

/// Adds a coat's water, its share of each of the puddle's pigments, and its paper.
void load_puddle(const Coat& coat, const CoatPiece& piece, const Pigment& amounts, Puddle& puddle);

/// A step: the water gathers speed, and then it and what it holds move, first across and then with `down` 1.
void push_water(Puddle& puddle, std::span<const int> blocks);
void carry_pigment(Puddle& puddle, std::span<const int> blocks, int down);

void fill_tile(Tile& tile, const std::array<float, 3>& colour, float alpha);
void lay_stored(const StoredTile& stored, float opacity, Tile& under);
void store_tile(const Tile& tile, StoredTile& stored);

/// Keeps of `tile` only what the mask covers, or only what it does not.
void mask_tile(const Tile& mask, bool inverted, Tile& tile);
void lay_tile(const Tile& top, LayerKind kind, float opacity, Tile& under);

/// Writes so many of its columns and rows, with straight alpha.
void develop_tile(const Tile& tile, bool opaque, const Image& pixels);

}  // namespace pegbar::paint
