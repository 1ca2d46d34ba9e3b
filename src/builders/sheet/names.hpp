#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/words.hpp"

namespace pegbar::builders {

/// View k has a yaw of 45k degrees.
inline constexpr std::array<std::string_view, 8> kStandardViews{"front", "front-left", "left",  "back-left",
                                                                "back",  "back-right", "right", "front-right"};

/// An angle in degrees, brought to 0 up to 360.
float wrapped_yaw(float degrees);

/// The yaw that a group's name states: `left`, `Back Right`, `30`, `yaw -60`.
std::optional<float> yaw_named(std::string_view name);

/// Whether a name is `side` or `profile`, which leaves open the way that the character faces.
bool names_a_profile(std::string_view name);

/// Whether a layer is named for a stage of painting (`line`, `colour`, `Layer 3`) and not for a part.
bool names_a_coat(std::string_view name);

/// Whether two names differ only in their side: `arm.L` and `arm.R`, `arm1` and `arm2`.
bool names_twins(std::string_view one, std::string_view other);

/// Whether two names are of opposite sides of the body, such as `arm.L` and `leg.R`.
bool names_opposite_sides(std::string_view one, std::string_view other);

/// Whether a name is a plural such as `arms`, with no side to it.
bool names_a_pair(std::string_view name);

/// What a name suggests. Geometry has the last word.
enum class Anatomy { kUnknown, kTrunk, kNeck, kHead, kOnHead, kFace, kWrap, kCloth, kTail, kArm, kHand, kLeg, kFoot };

Anatomy anatomy_named(std::string_view name);

}  // namespace pegbar::builders
