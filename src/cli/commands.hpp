#pragma once

#include "cli/command.hpp"
#include "model/brush.hpp"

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

void add_brush_option(Command& command, std::optional<Medium>& medium);

}  // namespace pegbar::cli
