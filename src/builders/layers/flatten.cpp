#include "builders/layers/flatten.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "builders/layers/stack.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "image/blending.hpp"

namespace pegbar::builders {
namespace {

/// Each open group needs pixels of its own. Painted a band at a time, they stay few and in the cache.
constexpr int kBandRows = 32;

/// Specks are looked for in layers of this many pixels; in smaller ones they cost too little to matter here.
constexpr std::size_t kLargeLayer = 1'000'000;
/// A speck has under this share of a layer's paint, and lies this share of the rest's size away from it. The study of
/// a figure leaves out larger and nearer dots than these.
constexpr double kSpeckShare = 0.002;
constexpr double kSpeckGap = 0.25;

void cut(Layer& layer, const LayerMask& mask) {
  layer.cel = image::trimmed(masked(layer.cel, mask));
  for (Layer& child : layer.children) cut(child, mask);
}

/// A group's layers are cut one by one, so that no picture of the whole group is ever needed.
void cut_to_base(Layer& layer, const Layer& base) {
  for (Layer& child : layer.children) cut_to_base(child, base);
  const Cel shape = own_paint(base, layer.cel.rect());
  layer.cel = shape.empty() ? Cel() : image::trimmed(masked(layer.cel, {image::alpha_of(shape.pixels), shape.offset}));
}

/// Shading in a group must not show on plain paint that is clipped over the group.
void clear_under(Cel& shading, const Layer& clipped) {
  if (!clipped.visible || clipped.blend != LayerBlend::kNormal || clipped.passes_through) return;
  image::lay(shading, own_paint(clipped, shading.rect()), {.blend = LayerBlend::kErase, .opacity = clipped.opacity});
}

void merge_into(Layer& base, const Layer& clipped, bool is_shading) {
  for (Layer& child : base.children) merge_into(child, clipped, is_shading || child.blend != LayerBlend::kNormal);
  if ((base.cel.rect() & paint_bounds(clipped)).empty()) return;
  base.cel.pixels = base.cel.pixels.clone();
  if (is_shading) {
    clear_under(base.cel, clipped);
  } else {
    paint_clipped(base.cel, {&clipped, 1});
  }
  if (is_shading || clipped.blend == LayerBlend::kErase) base.cel = image::trimmed(base.cel);
}

/// Drops all that shows. False if nothing is left.
bool keep_hidden(Layer& layer) {
  if (!layer.visible) return true;
  std::vector<Layer> hidden;
  for (Layer& child : layer.children) {
    if (keep_hidden(child)) hidden.push_back(std::move(child));
  }
  layer.children = std::move(hidden);
  return !layer.children.empty();
}

/// Of the rows or columns with these counts of painted pixels, the first that is not a stray. The main paint starts at
/// `core`, and takes in whatever lies before it up to a clear stretch of `gap`.
template <class Counts>
int first_kept(const Counts& counts, int core, int gap) {
  int first = core;
  for (int i = core; i >= std::max(first - gap, 0); --i) {
    if (counts[i] > 0) first = i;
  }
  return first;
}

template <class Counts>
int first_past(const Counts& counts, double pixels) {
  int i = 0;
  while ((pixels -= counts[i]) >= 0) ++i;
  return i;
}

/// Every later step works on the whole box round a layer's paint, which one slip of the pen can make many times larger.
Cel without_far_specks(const Cel& cel) {
  if (cel.pixels.total() < kLargeLayer) return cel;
  std::vector<int> rows(cel.pixels.rows);
  std::vector<int> columns(cel.pixels.cols);
  for (int y = 0; y < cel.pixels.rows; ++y) {
    const Pixel* row = cel.pixels[y];
    int painted = 0;
    for (std::size_t x = 0; x < columns.size(); ++x) {
      const int is_painted = row[x][3] > 0 ? 1 : 0;
      columns[x] += is_painted;
      painted += is_painted;
    }
    rows[y] = painted;
  }
  const double speck = kSpeckShare * std::accumulate(rows.begin(), rows.end(), 0.0);
  if (speck == 0) return cel;
  // Each is measured from its own edge.
  const int left = first_past(columns.begin(), speck);
  const int right = first_past(columns.rbegin(), speck);
  const int top = first_past(rows.begin(), speck);
  const int bottom = first_past(rows.rbegin(), speck);
  const int gap = 1 + cvRound(kSpeckGap * std::max(cel.pixels.cols - left - right, cel.pixels.rows - top - bottom));
  const cv::Rect kept(cv::Point(first_kept(columns.begin(), left, gap), first_kept(rows.begin(), top, gap)),
                      cv::Point(cel.pixels.cols - first_kept(columns.rbegin(), right, gap),
                                cel.pixels.rows - first_kept(rows.rbegin(), bottom, gap)));
  return kept.size() == cel.pixels.size() ? cel : image::trimmed({cel.pixels(kept), cel.offset + kept.tl()});
}

void apply_masks(Layer& layer) {
  layer.cel = without_far_specks(layer.cel);
  layer.children = settle_layers(std::move(layer.children));
  if (const std::optional<LayerMask> mask = std::exchange(layer.mask, {})) cut(layer, *mask);
}

}  // namespace

Cel flatten(const std::vector<Layer>& layers, const cv::Rect& window) {
  Cel whole{Image(window.size()), window.tl()};
  parallel_for((window.height + kBandRows - 1) / kBandRows, [&](int i) {
    const int top = i * kBandRows;
    Cel band{whole.pixels.rowRange(top, std::min(top + kBandRows, window.height)), window.tl() + cv::Point(0, top)};
    band.pixels.setTo(0);
    paint_stack(band, layers);
  });
  return whole;
}

Cel flatten(const std::vector<Layer>& layers) {
  cv::Rect bounds;
  for (const Layer& layer : layers) {
    if (layer.visible) bounds |= paint_bounds(layer);
  }
  if (std::int64_t{bounds.width} * bounds.height > limits::kArtPixels) {
    throw InputError("its layers are spread over {} x {} pixels, past the limit; delete what lies far off the canvas",
                     bounds.width, bounds.height);
  }
  return bounds.empty() ? Cel() : flatten(layers, bounds);
}

std::vector<Layer> settle_layers(std::vector<Layer> layers) {
  std::vector<Layer> settled;
  std::optional<std::size_t> base;
  for (Layer& layer : layers) {
    const bool clipped = std::exchange(layer.clipped, false);
    if (!clipped) base = settled.size();
    if (clipped && base) {
      Layer& under = settled[*base];
      if (layer.visible) {
        merge_into(under, layer, false);
        under.passes_through = false;
      }
      if (!keep_hidden(layer)) continue;
      apply_masks(layer);
      cut_to_base(layer, under);
    } else {
      apply_masks(layer);
    }
    settled.push_back(std::move(layer));
  }
  return settled;
}

}  // namespace pegbar::builders
