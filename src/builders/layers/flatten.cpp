#include "builders/layers/flatten.hpp"

namespace pegbar::builders {

Cel flatten(const std::vector<Layer>& layers) {
  Cel whole;
  for (const Layer& layer : layers) {
    if (!layer.visible) continue;
    const Cel cel = layer.is_group ? flatten(layer.children) : layer.cel;
    whole = image::composite(whole, image::faded(cel, layer.opacity), layer.blend);
  }
  return whole;
}

std::vector<Layer> settle_layers(std::vector<Layer> layers) {
  return layers;
}

}  // namespace pegbar::builders
