#pragma once

#include "cli/command.hpp"

/// Each is in the source file of its name.
namespace pegbar::cli {

Command animate_command();
Command build_command();
Command convert_command();
Command inspect_command();
Command pose_command();
Command render_command();

}  // namespace pegbar::cli
