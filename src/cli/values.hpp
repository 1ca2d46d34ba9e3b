#pragma once

#include <optional>
#include <string_view>

#include "builders/options.hpp"
#include "ops/render.hpp"

/// Readers of the values that options take. Each gives nothing for text that is malformed or out of range.
namespace pegbar::cli {

/// `sculpt`, `inflate` or `puppet`.
std::optional<builders::Method> parse_method(std::string_view text);

std::optional<int> parse_triangles(std::string_view text);

/// Metres.
std::optional<float> parse_height(std::string_view text);

/// `WxH`.
std::optional<cv::Size> parse_size(std::string_view text);

/// `A-B`, or one number.
std::optional<ops::FrameRange> parse_frames(std::string_view text);

/// Any finite number.
std::optional<float> parse_degrees(std::string_view text);

/// Degrees, from 0 to 90.
std::optional<float> parse_arm_space(std::string_view text);

/// How much of a spring's effect to give.
std::optional<float> parse_amount(std::string_view text);

/// Pixels, or `none` for 0.
std::optional<float> parse_outline(std::string_view text);

/// `follow` or `still`.
std::optional<render::Tracking> parse_tracking(std::string_view text);

/// `flat` or `toon`.
std::optional<render::Shading> parse_shading(std::string_view text);

}  // namespace pegbar::cli
