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

void add_skin_option(Command& command, std::vector<std::string>& skins);
void add_height_option(Command& command, std::optional<float>& height);

}  // namespace pegbar::cli
