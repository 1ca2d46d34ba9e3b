#include "raster/probes.hpp"

#include <bit>

#include "core/parallel.hpp"

namespace pegbar::raster {
namespace {

cv::Point pixel_of(const Probe& probe) {
  return {cvFloor(probe.point.x()), cvFloor(probe.point.y())};
}

/// The open probes of one tile, pixel by pixel, so that a facet meets only those under its box.
class ProbeGrid {
 public:
  ProbeGrid(std::span<Probe> probes, std::span<const int> in_tile, cv::Point origin) : origin_(origin) {
    first_.fill(kNone);
    links_.reserve(in_tile.size());
    for (const int index : in_tile) {
      const cv::Point pixel = pixel_of(probes[index]) - origin;
      const int next = std::exchange(first_[pixel.y * kTileSide + pixel.x], count(links_));
      links_.push_back({&probes[index], snap(probes[index].point), next});
      occupied_[pixel.y] |= 1U << pixel.x;
    }
  }

  void offer(const TriangleSetup& setup) {
    const cv::Rect box = (setup.box - origin_) & cv::Rect(0, 0, kTileSide, kTileSide);
    const std::uint32_t columns = columns_between(box.x, box.br().x);
    for (int y = box.y; y < box.br().y; ++y) {
      for (std::uint32_t left = occupied_[y] & columns; left != 0; left &= left - 1) {
        offer_to_pixel(setup, y * kTileSide + std::countr_zero(left));
      }
    }
  }

  [[nodiscard]] const PixelSet& occupied() const { return occupied_; }

 private:
  struct Link {
    Probe* probe;
    cv::Point snapped;
    int next;
  };

  void offer_to_pixel(const TriangleSetup& setup, int pixel) {
    for (int* at = &first_[pixel]; *at != kNone;) {
      Link& link = links_[*at];
      Probe& probe = *link.probe;
      if (setup.contains(link.snapped)) {
        const float depth = setup.depth_at(probe.point.x(), probe.point.y());
        if (depth > probe.depth) probe = {probe.point, probe.enough, depth, setup.facing()};
      }
      if (probe.depth > probe.enough) {
        *at = link.next;
      } else {
        at = &link.next;
      }
    }
    if (first_[pixel] == kNone) occupied_[pixel / kTileSide] &= ~(1U << pixel % kTileSide);
  }

  cv::Point origin_;
  std::vector<Link> links_;
  std::array<int, kTilePixels> first_{};
  PixelSet occupied_{};
};

}  // namespace

void answer_probes(std::span<Probe> probes, const Facets& facets) {
  Bins bins(facets.canvas());
  for (int i = 0; i < count(probes); ++i) bins.add(i, {pixel_of(probes[i]), cv::Size(1, 1)});
  parallel_for(bins.rows(), [&](int row) {
    for (cv::Point origin(0, row * kTileSide); origin.x < facets.canvas().width; origin.x += kTileSide) {
      if (bins.at(origin).empty()) continue;
      ProbeGrid grid(probes, bins.at(origin), origin);
      facets.for_each(
          origin, AlphaMode::kOpaque, [&](const Facet& facet) { grid.offer(facet.setup); }, &grid.occupied());
    }
  });
}

}  // namespace pegbar::raster
