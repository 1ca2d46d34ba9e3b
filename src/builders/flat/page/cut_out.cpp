#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"

namespace pegbar::builders::page {
namespace {

constexpr int kSoftEdge = 2;  // Pixels over which paint fades into paper.

/// Paint on transparency is kept as it is. Where lines enclose nothing, white goes under them.
Cel cut_from_clear(const Mask& inside, const cv::Rect& rect, const Marks& marks) {
  Cel cel{Image(rect.size(), Pixel::all(0)), rect.tl()};
  marks.picture(rect).copyTo(cel.pixels, inside | (grown(inside, kSoftEdge) & ~marks.ink(rect)));
  const Mask bare = inside & ~marks.ink(rect);
  if (cv::countNonZero(bare) == 0) return cel;
  Cel white{Image(rect.size(), Pixel::all(0)), rect.tl()};
  white.pixels.setTo(Pixel::all(255), bare | (grown(inside, -kSoftEdge) & grown(bare, whole(marks.pen) + kSoftEdge)));
  return image::composite(white, cel);
}

}  // namespace

Image bled(const Image& pixels) {
  Image spread;
  cv::dilate(pixels, spread, cv::Mat());
  spread &= cv::Scalar(255, 255, 255, 0);
  pixels.copyTo(spread, image::alpha_of(pixels));
  return spread;
}

Cel cut_out(const Patch& patch, const Marks& marks) {
  const cv::Rect rect = padded(patch.rect, kSoftEdge + 1, marks.ink.size());
  Mask inside = Mask::zeros(rect.size());
  patch.mask.copyTo(inside(patch.rect - rect.tl()));
  if (marks.stock == Stock::kClear) return cut_from_clear(inside, rect, marks);

  // Coming in from outside, cover only ever rises: the far side of an outline is solid, however pale.
  Mask strength = marks.strength(rect) & inside;
  strength.setTo(255, inside & ~marks.ink(rect) & ~grown(marks.ink(rect), 1));
  // A broad stroke in a photograph fades over more, but never past its own middle.
  const int soft = std::clamp(whole(0.6F * marks.pen), kSoftEdge, marks.stock == Stock::kPhotographed ? 4 : kSoftEdge);
  Mask cover = inside.clone();
  for (int step = 0; step < soft; ++step) {
    cv::erode(cover, cover, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
    cover = cv::max(cover, strength);
  }
  const Image picture = marks.picture(rect);
  Cel cel{Image(rect.size(), Pixel::all(0)), rect.tl()};
  picture.copyTo(cel.pixels, inside);
  std::vector<cv::Point> edge;
  cv::findNonZero(inside & (cover < 255), edge);
  for (const cv::Point at : edge) {
    const cv::Rect near = padded({at, cv::Size(1, 1)}, soft, rect.size());
    cv::Point purest = at;
    for (int y = near.y; y < near.br().y; ++y) {
      for (int x = near.x; x < near.br().x; ++x) {
        if (strength(y, x) > strength(purest)) purest = {x, y};
      }
    }
    constexpr float kSolid = 0.85F;  // Paint varies this much without being any thinner.
    const float alpha = static_cast<float>(cover(at)) / std::max(1.0F, static_cast<float>(strength(purest)));
    if (alpha >= kSolid) continue;
    cel.pixels(at) = picture(purest);
    cel.pixels(at)[3] = cv::saturate_cast<uchar>(255 * alpha);
  }
  return cel;
}

}  // namespace pegbar::builders::page
