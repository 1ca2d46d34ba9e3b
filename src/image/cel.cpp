#include "image/cel.hpp"

#include <opencv2/imgproc.hpp>

#include "image/blending.hpp"

namespace pegbar::image {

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
  const cv::Rect whole = mode == LayerBlend::kNormal ? bottom.rect() | top.rect() : bottom.rect();
  Cel result{Image::zeros(whole.size()), whole.tl()};
  bottom.pixels.copyTo(result.pixels(bottom.rect() - whole.tl()));
  lay(result, top, {.blend = mode, .keeps_alpha = mode != LayerBlend::kNormal});
  return mode == LayerBlend::kNormal ? result : trimmed(result);
}

}  // namespace pegbar::image
