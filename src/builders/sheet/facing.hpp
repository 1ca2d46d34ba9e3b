#pragma once

#include <optional>

#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// The yaw of a view that is only known to be a profile: 90 if it faces the picture's left, 270 if its right.
/// Goes by the face, the toes and the tail; nothing if they are missing or disagree.
std::optional<float> yaw_of_profile(const SheetView& view, const std::vector<std::string>& parts);

}  // namespace pegbar::builders
