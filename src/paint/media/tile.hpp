#pragma once

#include <array>
#include <cstdint>

namespace pegbar::paint {

/// Paint is worked a tile at a time, which keeps it in the processor's nearest cache.
inline constexpr int kTileSide = 32;
inline constexpr int kTilePixels = kTileSide * kTileSide;
inline constexpr int kBlock = 8;  ///< Pixels of a row that are worked together.

/// With a cache line to spare, or the same pixel of every plane would compete for one place in the cache.
struct alignas(32) Plane : std::array<float, kTilePixels + 16> {};

/// Paint as it looks on black and on white, in sRGB. Between them they give its look on anything, a glaze's too.
struct Tile {
  std::array<Plane, 3> on_black;
  std::array<Plane, 3> on_white;
};

/// The same six planes at rest.
struct StoredTile {
  std::array<std::uint16_t, 6UL * kTilePixels> levels;
};

/// Some blocks of a tile, each by its first pixel.
class Blocks {
 public:
  /// So many along a row. It writes a whole row's worth, which is quicker than a loop of unknown length.
  void add(int pixel, int blocks) {
    for (int k = 0; k < kTileSide / kBlock; ++k) firsts_[size_ + k] = static_cast<std::int16_t>(pixel + k * kBlock);
    size_ += blocks;
  }

  [[nodiscard]] const std::int16_t* begin() const { return firsts_.data(); }
  [[nodiscard]] const std::int16_t* end() const { return firsts_.data() + size_; }

 private:
  std::array<std::int16_t, (kTilePixels + kTileSide) / kBlock> firsts_{};
  int size_ = 0;
};

/// Those that something has touched. Planes that go with it hold nothing elsewhere.
class Touched : public Blocks {
 public:
  /// Returns whether it is new.
  bool touch(int pixel) {
    if (marks_[pixel / kBlock]) return false;
    marks_[pixel / kBlock] = true;
    add(pixel, 1);
    return true;
  }

 private:
  std::array<bool, kTilePixels / kBlock> marks_{};
};

}  // namespace pegbar::paint
