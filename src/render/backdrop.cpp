#include "render/backdrop.hpp"

#include <cstring>

#include "image/sampling.hpp"

namespace pegbar::render {
namespace {

/// Pale blue over warm paper: dark enough to show a white character, and quiet beside any palette.
constexpr std::array<float, 4> kSky{214, 226, 236, 255};
constexpr std::array<float, 4> kFloor{244, 239, 230, 255};

Pixel studio_colour(float down) {
  const float floor = smoothstep(-0.2F, 1, down);
  return image::pixel_of((1 - floor) * Vec4(kSky.data()) + floor * Vec4(kFloor.data()));
}

}  // namespace

Image make_backdrop(cv::Size size, const std::optional<Pixel>& colour) {
  Image canvas(size);
  for (int y = 0; y < size.height; ++y) {
    const Pixel shade = colour.value_or(studio_colour(static_cast<float>(y) / static_cast<float>(size.height)));
    std::uint32_t packed = 0;
    std::memcpy(&packed, shade.val, sizeof packed);
    std::fill_n(canvas.ptr<std::uint32_t>(y), size.width, packed);
  }
  return canvas;
}

}  // namespace pegbar::render
