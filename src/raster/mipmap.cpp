#include "raster/mipmap.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::raster {

Mipmap make_mipmap(const Texture& texture, TextureAlpha alpha) {
  Image level;
  if (alpha == TextureAlpha::kKeep) {
    cv::cvtColor(texture.image, level, cv::COLOR_RGBA2mRGBA);
  } else {
    cv::bitwise_or(texture.image, cv::Scalar(0, 0, 0, 255), level);
  }
  Mipmap mipmap{{level}, texture.wrap_u, texture.wrap_v, texture.smooth};
  while (mipmap.levels.back().total() > 1) {
    const Image& larger = mipmap.levels.back();
    Image smaller;
    cv::resize(larger, smaller, {(larger.cols + 1) / 2, (larger.rows + 1) / 2}, 0, 0, cv::INTER_AREA);
    mipmap.levels.push_back(smaller);
  }
  return mipmap;
}

}  // namespace pegbar::raster
