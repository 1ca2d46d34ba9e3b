#include "formats/art_budget.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace pegbar::formats {
namespace {

std::int64_t pixels_in(cv::Size size) {
  return std::int64_t{size.width} * size.height;
}

}  // namespace

void ArtBudget::count_layer(int depth) {
  if (++layers_ > limits::kLayers) throw InputError("has over {} layers, the limit; merge some", limits::kLayers);
  if (depth > limits::kGroupDepth) {
    throw InputError("its groups nest over {} deep, the limit; flatten some", limits::kGroupDepth);
  }
}

void ArtBudget::count_stored(cv::Size size) {
  stored_ += pixels_in(size);
  if (stored_ > limits::kStoredPixels) {
    throw InputError("its layers store over {} million pixels, the limit; merge some or scale the art down",
                     limits::kStoredPixels / 1'000'000);
  }
}

void ArtBudget::count_painted(cv::Size size) {
  painted_ += pixels_in(size);
  if (painted_ > limits::kArtPixels) {
    throw InputError("its layers' paint spans over {} million pixels, the limit; merge some or scale the art down",
                     limits::kArtPixels / 1'000'000);
  }
}

Cel ArtBudget::keep(const Cel& cel) {
  Cel kept = image::trimmed(cel);
  count_painted(kept.pixels.size());
  return kept;
}

cv::Size checked_canvas(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > limits::kImageSide) {
    throw InputError("its canvas is {} x {} pixels, and must be 1 to {} a side; resize it", width, height,
                     limits::kImageSide);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

cv::Size checked_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 0 || std::max(width, height) > limits::kImageSide) {
    throw InputError("the picture is {} x {} pixels, over the limit of {} a side; scale it down", width, height,
                     limits::kImageSide);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

cv::Point checked_offset(std::int64_t x, std::int64_t y) {
  if (std::min(x, y) < -limits::kImageSide || std::max(x, y) > limits::kImageSide) {
    throw InputError("lies over {} pixels from the canvas's corner, the limit; move it back", limits::kImageSide);
  }
  return {static_cast<int>(x), static_cast<int>(y)};
}

}  // namespace pegbar::formats
