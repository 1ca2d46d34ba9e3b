#include "raster/mipmap.hpp"

#include <opencv2/imgproc.hpp>

namespace pegbar::raster {
namespace {

Image with_border(const Image& level, const Texture& texture) {
  Image bordered;
  cv::copyMakeBorder(level, bordered, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  if (texture.wrap_u == Wrap::kRepeat) {
    bordered.col(level.cols).copyTo(bordered.col(0));
    bordered.col(1).copyTo(bordered.col(level.cols + 1));
  }
  if (texture.wrap_v == Wrap::kRepeat) {
    bordered.row(level.rows).copyTo(bordered.row(0));
    bordered.row(1).copyTo(bordered.row(level.rows + 1));
  }
  return bordered;
}

}  // namespace

std::pair<int, float> level_for(const Mipmap& texture, float texels) {
  // Two to the power of kMixFrom, rounded down.
  if (texels < 1.36F || std::isnan(texels)) return {0, 0};
  const float detail = std::min(std::log2(texels), static_cast<float>(count(texture.levels) - 1));
  const auto level = static_cast<int>(detail + 1 - kMixTo);
  return {level, std::max((detail - static_cast<float>(level) - kMixFrom) / (kMixTo - kMixFrom), 0.0F)};
}

Mipmap unfiltered(const Image& premultiplied) {
  return {{with_border(premultiplied, {})}};
}

Mipmap make_mipmap(const Texture& texture, TextureAlpha alpha) {
  Image level;
  if (alpha == TextureAlpha::kKeep) {
    cv::cvtColor(texture.image, level, cv::COLOR_RGBA2mRGBA);
  } else {
    cv::bitwise_or(texture.image, cv::Scalar(0, 0, 0, 255), level);
  }
  Mipmap mipmap{{with_border(level, texture)}, texture.wrap_u, texture.wrap_v, texture.smooth};
  while (level.total() > 1) {
    cv::resize(level, level, {(level.cols + 1) / 2, (level.rows + 1) / 2}, 0, 0, cv::INTER_AREA);
    mipmap.levels.push_back(with_border(level, texture));
  }
  return mipmap;
}

}  // namespace pegbar::raster
