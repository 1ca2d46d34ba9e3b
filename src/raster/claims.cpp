#include "raster/claims.hpp"

#include <bit>

namespace pegbar::raster {

void Claims::draw(const Facets& facets, Tile& tile) {
  facets_.clear();
  claims_.clear();
  shares_.clear();
  taken_pixels_.fill(0);
  taken_samples_.fill(0);
  clear_depths(tile);
  Claim claim{};
  facets.for_each(tile.origin, AlphaMode::kOpaque, [&](const Facet& facet) {
    if (!claim_samples(facet.setup, tile, claim, shares_)) return;
    facets_.push_back(facet);
    claims_.push_back(claim);
  });
}

void Claims::add_share(int pixel, Coverage coverage, Fragments& fragments) {
  fragments.pixel[fragments.size] = pixel;
  fragments.coverage[fragments.size] = coverage & ~taken_samples_[pixel];
  fragments.size += fragments.coverage[fragments.size] != 0 ? 1 : 0;
  taken_samples_[pixel] |= coverage;
}

void Claims::add_whole_pixels(const Claim& claim, const Tile& tile, Fragments& fragments) {
  int size = 0;
  for (int row = claim.top; row < claim.bottom; ++row) {
    for (std::uint32_t left = claim.whole[row] & ~taken_pixels_[row] & ~tile.split[row]; left != 0; left &= left - 1)
      fragments.pixel[size++] = row * kTileSide + std::countr_zero(left);
  }
  std::fill_n(fragments.coverage.begin(), size, 0xFFFF);
  fragments.size = fragments.whole = size;
  for (int row = claim.top; row < claim.bottom; ++row) {
    for (std::uint32_t left = claim.whole[row] & ~taken_pixels_[row] & tile.split[row]; left != 0; left &= left - 1)
      add_share(row * kTileSide + std::countr_zero(left), 0xFFFF, fragments);
    taken_pixels_[row] |= claim.whole[row];
  }
}

const Facet* Claims::next_seen(const Tile& tile, Fragments& fragments) {
  while (!claims_.empty()) {
    const Claim& claim = claims_.back();
    add_whole_pixels(claim, tile, fragments);
    for (const auto [pixel, coverage] : std::span(shares_).subspan(claim.first, claim.end - claim.first)) {
      if ((taken_pixels_[pixel / kTileSide] >> pixel % kTileSide & 1) == 0) add_share(pixel, coverage, fragments);
    }
    claims_.pop_back();
    if (fragments.size > 0) return &facets_[claims_.size()];
  }
  return nullptr;
}

}  // namespace pegbar::raster
