#pragma once

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// Some of a character's joints and parts.
struct BodyParts {
  std::vector<bool> joints;
  std::vector<bool> parts;
};

/// Each name is that of a joint, which brings all that it carries; of a part; or of a region such as `upper body` or
/// `left arm`. Throws InputError, listing the choices, for one that is none of these.
BodyParts select_body_parts(const Character& character, const Body& body, const std::vector<std::string>& names);

/// The joint that has this name, whatever its case and punctuation, or else that of the pin or the part that has. kNone
/// if there is none.
int joint_named(const Character& character, std::string_view name);

/// For a message.
std::string joint_names(const Character& character);

}  // namespace pegbar::motion
