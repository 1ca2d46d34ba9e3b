#include "raster/scene.hpp"

#include <bit>
#include <map>
#include <memory>

#include <Eigen/LU>

#include "core/parallel.hpp"
#include "image/sampling.hpp"
#include "raster/claims.hpp"
#include "raster/coats.hpp"
#include "raster/outline.hpp"
#include "raster/shade.hpp"
#include "raster/veils.hpp"

namespace pegbar::raster {
namespace {

/// What floats less than this before a surface lies on it, as a share of the subject's size; seen edge on, a patch's
/// small height becomes a long way in depth. Ink covers such things, and not a pane of glass farther off.
constexpr float kPatchReach = 0.03F;

/// A patch that faces the viewer by less than this cosine may peep past the surface that it floats on.
constexpr float kEdgeOn = 0.4F;

/// A scene, sorted into tiles.
struct Layout {
  Layout(const Scene& drawn, cv::Size canvas)
      : scene(drawn),
        facets(scene, canvas),
        sheets(scene, canvas),
        dabs(trace_outline(scene, facets)),
        dab_bins(canvas) {
    for (int i = 0; i < count(dabs); ++i) dab_bins.add(i, dabs[i].box());
    if (scene.lighting != nullptr) field = std::make_unique<LightField>(scene, canvas);
  }

  [[nodiscard]] float patch_reach(int outline, float depth) const {
    const float size = outline < count(scene.outlines) ? scene.outlines[outline].subject_size : 1;
    return kPatchReach * size * square(nearness_at(scene, depth));
  }

  [[nodiscard]] PackedColour ink_of(const Dab& dab) const {
    const Outline& outline = scene.outlines[dab.outline];
    const Vec4 colour = 255 * ink_opacity(outline, nearness_at(scene, dab.depth)) * outline.colour.homogeneous();
    const auto ink = std::bit_cast<PackedColour>(image::pixel_of(colour).val);
    return field ? lit_colour(*field, {dab.centre.x(), dab.centre.y(), dab.depth}, ink) : ink;
  }

  const Scene& scene;
  Facets facets;
  Sheets sheets;
  Dabs dabs;
  Bins dab_bins;
  std::unique_ptr<LightField> field;
};

/// Draws tiles one after another in the same memory.
class TilePainter {
 public:
  explicit TilePainter(const Layout& layout) : layout_(layout), coats_(layout.sheets, layout.field.get()) {
    tile_->premultiplied = layout.scene.premultiplied;
  }

  void draw_tile(cv::Point origin, Image& canvas) {
    const Facets::Bin& solids = layout_.facets.at(origin);
    const cv::Rect pixels = cv::Rect(origin, cv::Size(kTileSide, kTileSide)) & cv::Rect({}, canvas.size());
    tile_->origin = origin;
    tile_->used = (solids.touched & pixels) - origin;
    DepthRange depths = solids.depths;
    float hidden_from = kNoDepth;
    if (!tile_->used.empty()) {
      claims_.draw(layout_.facets, *tile_);
      const DepthRange opaque = seen_depths(*tile_);
      hidden_from = opaque.farthest;
      depths.farthest = std::max(depths.farthest, hidden_from);
    }
    coats_.paint(pixels, depths, hidden_from);
    for (const Coat* coat : coats_.behind) coat->lay_on(origin, canvas);
    if (tile_->used.empty() && !coats_.among.empty()) {
      coats_.lay_clear_rows(origin, canvas);
      claims_.draw(layout_.facets, *tile_);
    }
    for (const Coat* coat : coats_.among) tile_->used |= coat->painted;
    if (!tile_->used.empty() && !coats_.hides_solids) draw_samples(canvas);
    for (const Coat* coat : coats_.before) coat->lay_on(origin, canvas);
  }

 private:
  void draw_samples(Image& canvas) {
    load_colours(canvas, *tile_);
    while (const Facet* facet = claims_.next_seen(*tile_, *fragments_)) {
      shade(layout_.scene, layout_.field.get(), *facet, tile_->origin, *fragments_);
      paint_colours(*fragments_, *tile_);
    }
    draw_ink(layout_.dab_bins.at(tile_->origin));
    draw_facets(AlphaMode::kMask);
    draw_facets(AlphaMode::kBlend);
    for (const Coat* coat : coats_.among) keep_veils(*coat);
    veils_.blend_into(*tile_);
    resolve_tile(*tile_, canvas);
  }

  /// Those that are not opaque.
  void draw_facets(AlphaMode alpha) {
    layout_.facets.for_each(tile_->origin, alpha, [this, alpha](const Facet& facet) {
      split_pixels(tile_->local(facet.setup.box), *tile_);
      cover(facet.setup, *tile_, *fragments_);
      if (fragments_->size == 0) return;
      if (alpha == AlphaMode::kMask) split_in_quarters(*fragments_);
      shade(layout_.scene, layout_.field.get(), facet, tile_->origin, *fragments_);
      if (alpha == AlphaMode::kMask) drop_cut_out();
      if (alpha == AlphaMode::kBlend) {
        keep_veils(facet);
      } else {
        paint(facet.setup, *fragments_, *tile_);
      }
    });
  }

  /// The dabs of each outline are together.
  void draw_ink(std::span<const int> dabs) {
    for (int i = 0; i < count(dabs); ++i) {
      const Dab& dab = layout_.dabs[dabs[i]];
      mark_ink(dab, *tile_);
      if (i + 1 < count(dabs) && layout_.dabs[dabs[i + 1]].outline == dab.outline) continue;
      paint_ink(layout_.ink_of(dab), layout_.patch_reach(dab.outline, dab.depth), *tile_);
    }
  }

  void drop_cut_out() {
    for (int i = 0; i < fragments_->size; ++i) {
      if (fragments_->colour[i] == 0) fragments_->coverage[i] = 0;
    }
  }

  void keep_veils(const Facet& facet) {
    if (facet.batch->patch && facet.setup.facing() < kEdgeOn) {
      keep_backed(facet.setup, layout_.patch_reach(facet.batch->outline, facet.setup.nearest), *tile_, *fragments_);
    }
    for (int i = 0; i < fragments_->size; ++i) {
      if (fragments_->colour[i] == 0) continue;
      const std::uint16_t pixel = fragments_->pixel[i];
      const cv::Point at = tile_->origin + cv::Point(pixel % kTileSide, pixel / kTileSide);
      // At the pixel's centre whatever is covered, so that close layers are compared at one point.
      const auto depth = static_cast<float>(facet.setup.depth.at(at.x + 0.5, at.y + 0.5));
      veils_.add({pixel, fragments_->coverage[i], depth, fragments_->colour[i], facet.batch->blend});
    }
  }

  void keep_veils(const Coat& coat) {
    split_pixels(coat.painted, *tile_);
    for (int y = coat.painted.y; y < coat.painted.br().y; ++y) {
      for (int x = coat.painted.x; x < coat.painted.br().x; ++x) {
        const auto pixel = static_cast<std::uint16_t>(y * kTileSide + x);
        if (coat.pixels[pixel] == 0) continue;
        veils_.add({pixel, 0xFFFF, coat.depth.at(Vec2(x + 0.5, y + 0.5)), coat.pixels[pixel], coat.blend, &coat.depth});
      }
    }
  }

  const Layout& layout_;
  CoatStack coats_;
  Claims claims_;
  std::unique_ptr<Tile> tile_ = std::make_unique_for_overwrite<Tile>();
  std::unique_ptr<Fragments> fragments_ = std::make_unique_for_overwrite<Fragments>();
  Veils veils_;
};

/// If there is nothing but unlit sheets, and no two of them meet, they are only cards in an order.
bool draw_as_cards(const Scene& scene, Image& canvas) {
  if (scene.sheets.empty() || !scene.batches.empty() || scene.lighting != nullptr) return false;
  const Vec3 normal = scene.sheets.front().plane.head<3>();
  const Vec4 eye = scene.projection.inverse().col(2);
  std::multimap<float, const Sheet*> by_depth;
  for (const Sheet& sheet : scene.sheets) {
    if (sheet.plane.head<3>() != normal) return false;
    const float clearance = sheet.plane.dot(eye);
    by_depth.emplace(eye.w() == 0 ? -sheet.plane.w() * clearance : -std::abs(clearance), &sheet);
  }
  std::vector<Card> cards;
  for (const auto& [depth, sheet] : by_depth) cards.append_range(sheet->cards);
  draw_cards(cards, canvas);
  return true;
}

}  // namespace

void draw(const Scene& scene, Image& canvas) {
  if (draw_as_cards(scene, canvas)) return;
  const Layout layout(scene, canvas.size());
  parallel_for(layout.facets.rows(), [&](int row) {
    TilePainter painter(layout);
    for (int x = 0; x < canvas.cols; x += kTileSide) painter.draw_tile({x, row * kTileSide}, canvas);
  });
}

}  // namespace pegbar::raster
