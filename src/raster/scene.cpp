#include "raster/scene.hpp"

#include <memory>

#include "core/parallel.hpp"
#include "raster/outline.hpp"
#include "raster/samples.hpp"
#include "raster/shade.hpp"
#include "raster/varyings.hpp"

namespace pegbar::raster {
namespace {

/// What floats less than this before a surface lies on it, as a share of the subject's size; seen edge on, a patch's
/// small height becomes a long way in depth. Ink covers such things, and not a pane of glass farther off.
constexpr float kPatchReach = 0.03F;

/// A patch that faces the viewer by less than this cosine may peep past the surface that it floats on.
constexpr float kEdgeOn = 0.4F;

/// A scene, sorted into tiles.
struct Layout {
  Facets facets;
  std::vector<Dab> dabs;
  Bins dab_bins;
  PackedColour ink = 0;
  float patch_reach = 0;
};

Layout lay_out(const Scene& scene, cv::Size canvas) {
  Layout layout{make_facets(scene.batches, canvas), {}, Bins(canvas)};
  layout.dabs = trace_outline(scene, layout.facets);
  for (int i = 0; i < count(layout.dabs); ++i) layout.dab_bins.add(i, layout.dabs[i].box());
  layout.ink = 0xFF000000;
  for (int channel = 0; channel < 3; ++channel) {
    layout.ink |= cv::saturate_cast<std::uint8_t>(scene.outline.colour[channel] * 255) << (8 * channel);
  }
  layout.patch_reach = kPatchReach * scene.outline.subject_size;
  return layout;
}

/// Draws tiles one after another in the same memory.
class TilePainter {
 public:
  explicit TilePainter(const Layout& layout) : layout_(layout) {}

  void draw_tile(cv::Point origin, Image& canvas) {
    const std::span<const int> facets = layout_.facets.bins.at(origin);
    if (facets.empty()) return;
    cv::Rect touched;
    for (const int index : facets) touched |= layout_.facets.list[index].setup.box;
    tile_->origin = origin;
    tile_->used = (touched - origin) & cv::Rect(0, 0, kTileSide, kTileSide);
    load_tile(canvas, *tile_);
    draw_facets(facets, AlphaMode::kOpaque);
    draw_ink(layout_.dab_bins.at(origin));
    draw_facets(facets, AlphaMode::kMask);
    draw_facets(facets, AlphaMode::kBlend);
    blend_veils();
    resolve_tile(*tile_, canvas);
  }

 private:
  void draw_facets(std::span<const int> facets, AlphaMode alpha) {
    for (const int index : facets) {
      const Facet& facet = layout_.facets.list[index];
      if (facet.batch->alpha != alpha) continue;
      cover(facet.setup, *tile_, *fragments_);
      if (fragments_->size == 0) continue;
      if (alpha == AlphaMode::kMask) split_in_quarters(*fragments_);
      shade(facet, tile_->origin, *fragments_);
      if (alpha == AlphaMode::kMask) drop_cut_out();
      if (alpha == AlphaMode::kBlend) {
        keep_veils(facet);
      } else {
        paint(facet.setup, *fragments_, *tile_);
      }
    }
  }

  void draw_ink(std::span<const int> dabs) {
    if (dabs.empty()) return;
    for (const int index : dabs) mark_ink(layout_.dabs[index], *tile_);
    paint_ink(layout_.ink, layout_.patch_reach, *tile_);
  }

  void drop_cut_out() {
    for (int i = 0; i < fragments_->size; ++i) {
      if (fragments_->colour[i] == 0) fragments_->coverage[i] = 0;
    }
  }

  void keep_veils(const Facet& facet) {
    if (facet.batch->patch && facet.setup.facing() < kEdgeOn) {
      keep_backed(facet.setup, layout_.patch_reach, *tile_, *fragments_);
    }
    for (int i = 0; i < fragments_->size; ++i) {
      if (fragments_->colour[i] == 0) continue;
      const std::uint16_t pixel = fragments_->pixel[i];
      const cv::Point at = tile_->origin + cv::Point(pixel % kTileSide, pixel / kTileSide);
      // At the pixel's centre whatever is covered, so that close layers are compared at one point.
      const auto depth = static_cast<float>(facet.setup.depth.at(at.x + 0.5, at.y + 0.5));
      veils_.push_back({pixel, fragments_->coverage[i], depth, fragments_->colour[i], facet.batch->blend});
    }
  }

  void blend_veils() {
    std::ranges::stable_sort(veils_, {}, &Veil::depth);
    blend(veils_, *tile_);
    veils_.clear();
  }

  const Layout& layout_;
  std::unique_ptr<Tile> tile_ = std::make_unique_for_overwrite<Tile>();
  std::unique_ptr<Fragments> fragments_ = std::make_unique_for_overwrite<Fragments>();
  std::vector<Veil> veils_;
};

}  // namespace

void draw(const Scene& scene, Image& canvas) {
  const Layout layout = lay_out(scene, canvas.size());
  parallel_for(layout.facets.bins.rows(), [&](int row) {
    TilePainter painter(layout);
    for (int x = 0; x < canvas.cols; x += kTileSide) painter.draw_tile({x, row * kTileSide}, canvas);
  });
}

}  // namespace pegbar::raster
