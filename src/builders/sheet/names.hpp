#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/words.hpp"

namespace pegbar::builders {

/// View k has a yaw of 45k degrees.
inline constexpr std::array<std::string_view, 8> kStandardViews{"front", "front-left", "left",  "back-left",
                                                                "back",  "back-right", "right", "front-right"};

/// An angle in degrees, brought to 0 up to 360.
float wrapped_yaw(float degrees);

/// Whether two names differ only in their side: `arm.L` and `right arm`, `arm1` and `arm2`.
bool names_twins(std::string_view one, std::string_view other);

/// Whether two names are of opposite sides of the body, such as `arm.L` and `leg.R`.
bool names_opposite_sides(std::string_view one, std::string_view other);

/// What a name suggests. Geometry has the last word.
enum class Anatomy { kUnknown, kTrunk, kNeck, kHead, kOnHead, kFace, kWrap, kCloth, kTail, kArm, kHand, kLeg, kFoot };

Anatomy anatomy_named(std::string_view name);

}  // namespace pegbar::builders
