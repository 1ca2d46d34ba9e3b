#include "builders/layers/flatten.hpp"

#include <algorithm>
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

void apply_masks(Layer& layer) {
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
