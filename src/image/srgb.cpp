#include "image/srgb.hpp"

#include <charconv>

#include <span>

#include "core/text.hpp"

namespace pegbar::image {

Vec4 to_srgb(const Vec4& linear) {
  Vec4 colour = linear.cwiseMax(0).cwiseMin(1);
  for (float& value : colour.head<3>()) {
    if (value < 1) value = value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
  }
  return colour;
}

Vec4 to_linear(const Vec4& srgb) {
  Vec4 colour = srgb.cwiseMax(0).cwiseMin(1);
  for (float& value : colour.head<3>()) {
    if (value < 1) value = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  }
  return colour;
}

bool is_opaque(const Image& image) {
  for (int y = 0; y < image.rows; ++y) {
    const std::span row(image.ptr<std::uint32_t>(y), image.cols);
    if (std::ranges::fold_left(row, ~0U, std::bit_and()) >> 24 != 255) return false;
  }
  return true;
}

std::optional<Pixel> parse_colour(std::string_view text) {
  std::string digits = folded(text.substr(text.starts_with('#') ? 1 : 0));
  if (digits == "none") return Pixel::all(0);
  if (digits == "white") return Pixel::all(255);
  if (digits == "grey" || digits == "gray") return Pixel(128, 128, 128, 255);
  if (digits == "black") return Pixel(0, 0, 0, 255);
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  if (digits.size() == 6) digits += "ff";
  std::uint32_t rgba = 0;
  const char* const end = digits.data() + digits.size();
  if (digits.size() != 8 || std::from_chars(digits.data(), end, rgba, 16).ptr != end) return std::nullopt;
  return Pixel(rgba >> 24, rgba >> 16, rgba >> 8, rgba);
}

}  // namespace pegbar::image
