#pragma once

#include <vector>

#include "raster/samples.hpp"

namespace pegbar::raster {

/// The veils of a tile, each pixel's kept in order of depth. Where depths tie, the later is in front.
class Veils {
 public:
  Veils() { nearest_.fill(kNone); }

  void add(const Veil& veil) {
    links_.push_back({veil, kNone});
    int* place = &nearest_[veil.pixel];
    while (*place != kNone && links_[*place].veil.depth > veil.depth) place = &links_[*place].behind;
    links_.back().behind = std::exchange(*place, count(links_) - 1);
  }

  /// And forgets them.
  void blend_into(Tile& tile) {
    if (links_.empty()) return;
    sorted_.resize(links_.size());
    auto next = sorted_.rbegin();
    for (int& nearest : nearest_) {
      for (int link = std::exchange(nearest, kNone); link != kNone; link = links_[link].behind)
        *next++ = links_[link].veil;
    }
    blend(sorted_, tile);
    links_.clear();
  }

 private:
  struct Link {
    Veil veil;
    int behind = kNone;
  };

  std::array<int, kTilePixels> nearest_{};
  std::vector<Link> links_;
  std::vector<Veil> sorted_;
};

}  // namespace pegbar::raster
