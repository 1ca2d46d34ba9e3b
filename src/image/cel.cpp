#include "image/cel.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace pegbar::image {
namespace {

float blended(float under, float over, LayerBlend mode) {
  switch (mode) {
    case LayerBlend::kMultiply:
      return under * over / 255;
    case LayerBlend::kScreen:
      return under + over - under * over / 255;
    case LayerBlend::kAdd:
      return std::min(under + over, 255.0F);
    default:
      break;
  }
  return over;
}

void lay(Pixel& under, const Pixel& over, LayerBlend mode) {
  const float cover = static_cast<float>(over[3]) / 255;
  const float alpha = static_cast<float>(under[3]) / 255;
  const float total = mode == LayerBlend::kNormal ? cover + alpha * (1 - cover) : 1;
  for (int c = 0; c < 3; ++c) {
    const float base = under[c];
    under[c] = cv::saturate_cast<uchar>(base + (blended(base, over[c], mode) - base) * cover / total);
  }
  if (mode == LayerBlend::kNormal) under[3] = cv::saturate_cast<uchar>(255 * total);
}

}  // namespace

Mask alpha_of(const Image& image) {
  Mask alpha;
  cv::extractChannel(image, alpha, 3);
  return alpha;
}

Cel trimmed(const Cel& cel) {
  const cv::Rect painted = cel.empty() ? cv::Rect() : cv::boundingRect(alpha_of(cel.pixels));
  if (painted.empty()) return {};
  return {cel.pixels(painted).clone(), cel.offset + painted.tl()};
}

Cel faded(const Cel& cel, float opacity) {
  if (opacity >= 1 || cel.empty()) return cel;
  Cel result{Image(), cel.offset};
  cv::multiply(cel.pixels, cv::Scalar(1, 1, 1, opacity), result.pixels);
  return result;
}

Cel composite(const Cel& bottom, const Cel& top, LayerBlend mode) {
  if (top.empty()) return bottom;
  if (bottom.empty()) return mode == LayerBlend::kNormal ? top : bottom;
  const cv::Rect whole = bottom.rect() | top.rect();
  Cel result{Image(whole.size(), Pixel::all(0)), whole.tl()};
  bottom.pixels.copyTo(result.pixels(bottom.rect() - whole.tl()));
  Image target = result.pixels(top.rect() - whole.tl());
  for (int y = 0; y < target.rows; ++y) {
    for (int x = 0; x < target.cols; ++x) {
      if (top.pixels(y, x)[3] > 0) lay(target(y, x), top.pixels(y, x), mode);
    }
  }
  return mode == LayerBlend::kNormal ? result : trimmed(result);
}

}  // namespace pegbar::image
