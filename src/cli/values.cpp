#include "cli/values.hpp"

#include <charconv>
#include <limits>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace pegbar::cli {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text, Number least, Number most) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= least && number <= most) return number;
  return std::nullopt;
}

/// Two numbers from 1 to `most`, about a separator.
std::optional<std::pair<int, int>> parse_pair(std::string_view text, char separator, int most) {
  const std::size_t split = text.find(separator);
  if (split == std::string_view::npos) return std::nullopt;
  const std::optional<int> first = parse_number(text.substr(0, split), 1, most);
  const std::optional<int> second = parse_number(text.substr(split + 1), 1, most);
  if (!first || !second) return std::nullopt;
  return std::pair(*first, *second);
}

}  // namespace

std::optional<builders::Method> parse_method(std::string_view text) {
  if (folded(text) == "sculpt") return builders::Method::kSculpt;
  if (folded(text) == "morph") return builders::Method::kMorph;
  if (folded(text) == "billboard") return builders::Method::kBillboard;
  if (folded(text) == "puppet") return builders::Method::kPuppet;
  if (folded(text) == "inflate") return builders::Method::kInflate;
  return std::nullopt;
}

std::optional<int> parse_triangles(std::string_view text) {
  return parse_number(text, 1, limits::kBuildTriangles);
}

std::optional<float> parse_height(std::string_view text) {
  return parse_number(text, limits::kLeastHeight, limits::kMostHeight);
}

std::optional<cv::Size> parse_size(std::string_view text) {
  const auto sides = parse_pair(folded(text), 'x', limits::kImageSide);
  if (!sides) return std::nullopt;
  return cv::Size(sides->first, sides->second);
}

std::optional<ops::FrameRange> parse_frames(std::string_view text) {
  if (const std::optional<int> only = parse_number(text, 1, limits::kFrames)) return ops::FrameRange{*only, *only};
  const auto ends = parse_pair(text, '-', limits::kFrames);
  if (!ends || ends->first > ends->second) return std::nullopt;
  return ops::FrameRange{ends->first, ends->second};
}

std::optional<float> parse_degrees(std::string_view text) {
  const std::optional<float> degrees =
      parse_number(text.substr(text.starts_with('+') ? 1 : 0), std::numeric_limits<float>::lowest(),
                   std::numeric_limits<float>::max());
  if (!degrees) return std::nullopt;
  return std::remainder(*degrees, 360.0F);
}

std::optional<float> parse_arm_space(std::string_view text) {
  return parse_number<float>(text, 0, 90);
}

std::optional<float> parse_amount(std::string_view text) {
  return parse_number<float>(text, 0, limits::kSpringAmount);
}

std::optional<float> parse_outline(std::string_view text) {
  return folded(text) == "none" ? 0.0F : parse_number<float>(text, 0, limits::kOutlinePixels);
}

std::optional<render::Tracking> parse_tracking(std::string_view text) {
  if (folded(text) == "follow") return render::Tracking::kFollow;
  if (folded(text) == "still") return render::Tracking::kStill;
  return std::nullopt;
}

std::optional<render::Shading> parse_shading(std::string_view text) {
  if (folded(text) == "flat") return render::Shading::kFlat;
  if (folded(text) == "toon") return render::Shading::kToon;
  return std::nullopt;
}

}  // namespace pegbar::cli
