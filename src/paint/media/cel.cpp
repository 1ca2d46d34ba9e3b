#include "paint/media/cel.hpp"

#include <sys/mman.h>

#include "core/parallel.hpp"
#include "paint/media/kernels.hpp"

namespace pegbar::paint {
namespace {

/// Traces are made ready this many tiles' worth at a time, which bounds the memory that washes take.
constexpr int kTilesAtOnce = 40'000;

constexpr std::size_t kLargePage = 2 << 20;

}  // namespace

void ask_for_large_pages(void* memory, std::size_t bytes) {
  if (std::align(kLargePage, kLargePage, memory, bytes) != nullptr)
    madvise(memory, bytes - bytes % kLargePage, MADV_HUGEPAGE);
}

/// A dry trace, or wet ones that dry together.
struct PaintedCel::Application {
  std::vector<Coat> coats;
  Wash wash;
};

int wash_length(std::span<const Trace> traces) {
  const auto joins = [&](const Trace& trace) { return is_wet(trace.brush.medium) && trace.wash == traces[0].wash; };
  return std::max(1, static_cast<int>(std::ranges::find_if_not(traces, joins) - traces.begin()));
}

void PaintedCel::paint(std::span<const Trace> traces, const Raster& raster) {
  while (!traces.empty()) {
    std::vector<std::span<const Trace>> groups;
    for (int tiles = 0; !traces.empty() && tiles < kTilesAtOnce;) {
      const std::span<const Trace> together = traces.first(wash_length(traces));
      traces = traces.subspan(together.size());
      const int before = tiles;
      for (const Trace& trace : together) tiles += tiles_under(painted_bounds(trace, raster.grain), raster).area();
      if (tiles > before) groups.push_back(together);
    }
    std::vector<Application> batch(groups.size());
    parallel_for(count(batch), [&](int number) {
      auto& [coats, wash] = batch[number];
      if (is_wet(groups[number][0].brush.medium)) wash = Wash(groups[number], raster);
      coats.reserve(groups[number].size());
      for (const Trace& trace : groups[number]) coats.emplace_back(trace, raster);
    });
    apply(batch, raster.tiles);
  }
}

void PaintedCel::apply(std::span<const Application> applications, const cv::Rect& tiles) {
  struct Work {
    std::vector<CoatInTile> coats;
    std::vector<const Application*> owners;
  };
  std::vector<Work> work(tiles.area());
  for (const Application& application : applications) {
    for (const Coat& coat : application.coats) {
      for (const CoatPiece& piece : coat.pieces) {
        Work& here = work[(piece.tile.y - tiles.y) * tiles.width + piece.tile.x - tiles.x];
        here.coats.push_back({&coat, &piece});
        here.owners.push_back(&application);
      }
    }
  }
  std::erase_if(work, [](const Work& here) { return here.coats.empty(); });
  // A few tiles are kept apart, so that one which outlives the others does not hold their memory too.
  std::shared_ptr<StoredTile> slab;
  if (work.size() * sizeof(StoredTile) > 2 * kLargePage) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    slab = std::static_pointer_cast<StoredTile>(std::make_shared_for_overwrite<StoredTile[]>(work.size()));
    ask_for_large_pages(slab.get(), work.size() * sizeof(StoredTile));
  }
  parallel_for(count(work), [&](int number) {
    const auto& [coats, owners] = work[number];
    std::shared_ptr<const StoredTile>& kept = tiles_[coats[0].piece->tile.y * columns_ + coats[0].piece->tile.x];
    Tile tile;
    fill_tile(tile, {}, 0);
    if (kept) lay_stored(*kept, 1, tile);
    for (int first = 0, end = 0; first < count(coats); first = end) {
      while (end < count(coats) && owners[end] == owners[first]) ++end;
      const Wash& wash = owners[first]->wash;
      if (!wash.deposits.empty()) lay_wash(wash, std::span(coats).subspan(first, end - first), tile);
      if (!is_wet(coats[first].coat->trace.brush.medium)) lay_coat(coats[first], tile);
    }
    auto stored =
        slab ? std::shared_ptr<StoredTile>(slab, slab.get() + number) : std::make_shared_for_overwrite<StoredTile>();
    store_tile(tile, *stored);
    kept = std::move(stored);
  });
}

}  // namespace pegbar::paint
