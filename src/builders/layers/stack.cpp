#include "builders/layers/stack.hpp"

#include <algorithm>

#include "image/blending.hpp"

namespace pegbar::builders {
namespace {

Cel part_of(const Cel& cel, const cv::Rect& window) {
  const cv::Rect part = cel.rect() & window;
  return part.empty() ? Cel() : Cel{cel.pixels(part - cel.offset), part.tl()};
}

Mask values_within(const LayerMask& mask, const cv::Rect& window) {
  Mask values(window.size(), mask.outside);
  const cv::Rect stored = cv::Rect(mask.offset, mask.values.size()) & window;
  if (!stored.empty()) mask.values(stored - mask.offset).copyTo(values(stored - window.tl()));
  return values;
}

/// Moves each pixel of `before` towards that of `after`, by its `share` times the opacity.
void mix_in(Image& before, const Image& after, const Mask& share, float opacity) {
  for (int y = 0; y < before.rows; ++y) {
    for (int x = 0; x < before.cols; ++x) {
      Pixel& pixel = before(y, x);
      if (pixel == after(y, x)) continue;
      const float taken = static_cast<float>(share(y, x)) / 255 * opacity;
      const float fresh = static_cast<float>(after(y, x)[3]) * taken;
      const float alpha = fresh + static_cast<float>(pixel[3]) * (1 - taken);
      if (alpha > 0) pixel = cv::Vec4f(pixel) + (cv::Vec4f(after(y, x)) - cv::Vec4f(pixel)) * (fresh / alpha);
      pixel[3] = cv::saturate_cast<uchar>(alpha);
    }
  }
}

void paint_runs(Cel& target, std::span<const Layer> layers, bool keeps_alpha);

/// The group's opacity and mask choose between the picture with its layers and the picture without.
void pass_through(Cel& target, const Layer& group, bool keeps_alpha) {
  if (group.opacity >= 1 && !group.mask) return paint_runs(target, group.children, keeps_alpha);
  Cel before = part_of(target, paint_bounds(group));
  if (before.empty()) return;
  Cel after{before.pixels.clone(), before.offset};
  paint_runs(after, group.children, keeps_alpha);
  const Mask share = values_within(group.mask.value_or(LayerMask{{}, {}, 255}), before.rect());
  mix_in(before.pixels, after.pixels, share, std::min(group.opacity, 1.0F));
}

void paint_run(Cel& target, const Layer& base, std::span<const Layer> clipped, bool keeps_alpha) {
  if (!base.visible || base.opacity <= 0) return;
  const bool clips = std::ranges::any_of(clipped, &Layer::visible);
  if (base.is_group && base.passes_through && !clips) return pass_through(target, base, keeps_alpha);
  Cel paint = own_paint(base, target.rect());
  if (clips && !paint.empty()) {
    paint.pixels = paint.pixels.clone();
    paint_clipped(paint, clipped);
  }
  image::lay(target, paint, {base.blend, base.opacity, keeps_alpha});
}

void paint_runs(Cel& target, std::span<const Layer> layers, bool keeps_alpha) {
  while (!layers.empty()) {
    const std::size_t run = clipping_run(layers);
    paint_run(target, layers.front(), layers.subspan(1, run - 1), keeps_alpha);
    layers = layers.subspan(run);
  }
}

}  // namespace

std::size_t clipping_run(std::span<const Layer> layers) {
  if (layers.front().clipped) return 1;
  return std::find_if_not(layers.begin() + 1, layers.end(), std::mem_fn(&Layer::clipped)) - layers.begin();
}

cv::Rect paint_bounds(const Layer& layer) {
  cv::Rect bounds = layer.cel.rect();
  for (const Layer& child : layer.children) {
    if (child.visible) bounds |= paint_bounds(child);
  }
  if (layer.mask && layer.mask->outside == 0) bounds &= cv::Rect(layer.mask->offset, layer.mask->values.size());
  return bounds;
}

void paint_stack(Cel& target, std::span<const Layer> layers) {
  paint_runs(target, layers, false);
}

void paint_clipped(Cel& target, std::span<const Layer> layers) {
  for (const Layer& layer : layers) paint_run(target, layer, {}, true);
}

Cel own_paint(const Layer& layer, const cv::Rect& window) {
  const cv::Rect reach = paint_bounds(layer) & window;
  if (reach.empty()) return {};
  Cel paint = layer.is_group ? Cel{Image::zeros(reach.size()), reach.tl()} : part_of(layer.cel, reach);
  paint_stack(paint, layer.children);
  return layer.mask ? masked(paint, *layer.mask) : paint;
}

Cel masked(const Cel& cel, const LayerMask& mask) {
  if (cel.empty()) return {};
  Cel result{cel.pixels.clone(), cel.offset};
  const Mask values = values_within(mask, cel.rect());
  for (int y = 0; y < values.rows; ++y) {
    Pixel* row = result.pixels[y];
    const uchar* shares = values[y];
    for (int x = 0; x < values.cols; ++x) row[x][3] = static_cast<uchar>((row[x][3] * shares[x] + 127) / 255);
  }
  return result;
}

}  // namespace pegbar::builders
