#include "ops/pose.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/values.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {

Command pose_command() {
  const auto request = std::make_shared<ops::PoseRequest>();
  Command command("pose", "Pose a character from a sketch, or animate it from a storyboard");
  command.file("character", "CHARACTER", request->character, "A .glb, .gltf or .bvh");
  command.file("sketch", "SKETCH", request->sketch, "An .svg, a .png, or a folder of them");
  command.file("-o,--output", "OUT", request->output, "A .glb, .gltf or .bvh");
  command.value("--yaw", "DEG", request->options.yaw, parse_degrees, "an angle in degrees",
                "The side that is drawn: 0 is its front, 90 its left");
  command.flag("--stretch", request->options.stretch, true, "Let bones lengthen or shorten to reach the drawing");
  command.text("--clip", "NAME", request->clip, "A name for the clip (default: the sketch's)");
  command.check = [request] {
    if (!ops::names_a_character(request->output)) {
      throw WrongCall("{}: the name must end in .bvh, .glb or .gltf", request->output.string());
    }
  };
  command.work = [request](const Progress& progress) {
    for (const std::string& line : ops::pose_file(*request, progress)) print(line + "\n");
  };
  return command;
}

}  // namespace pegbar::cli
