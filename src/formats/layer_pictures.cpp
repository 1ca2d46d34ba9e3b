#include "formats/layer_pictures.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "formats/png.hpp"

namespace pegbar::formats {
namespace {

void gather_painted(std::vector<Layer>& layers, std::vector<Layer*>& painted) {
  for (Layer& layer : layers) {
    if (layer.is_group) {
      gather_painted(layer.children, painted);
    } else {
      painted.push_back(&layer);
    }
  }
}

}  // namespace

void LayerPictures::count_layer(int depth) {
  if (++layers_ > limits::kLayers) throw InputError("has over {} layers, the limit; merge some", limits::kLayers);
  if (depth > limits::kGroupDepth) {
    throw InputError("its groups nest over {} deep, the limit; flatten some", limits::kGroupDepth);
  }
}

cv::Size LayerPictures::add(std::string name, Bytes png) {
  const cv::Size size = concerning(name, [&] { return png_size(png); });
  pixels_ += size.area();
  if (pixels_ > limits::kArtPixels) {
    throw InputError("its layers hold over {} million pixels, the limit; crop them or scale the art down",
                     limits::kArtPixels / 1'000'000);
  }
  pictures_.push_back({std::move(name), std::move(png)});
  return size;
}

void LayerPictures::decode_into(std::vector<Layer>& layers) const {
  std::vector<Layer*> painted;
  gather_painted(layers, painted);
  parallel_for(count(painted), [&](int i) {
    const Image pixels = concerning(pictures_[i].name, [&] { return decode_png(pictures_[i].png); });
    painted[i]->cel = image::trimmed({pixels, painted[i]->cel.offset});
  });
}

}  // namespace pegbar::formats
