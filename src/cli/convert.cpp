#include "ops/convert.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {

Command convert_command() {
  const auto request = std::make_shared<ops::ConvertRequest>();
  Command command("convert", "Convert between BVH and glTF");
  command.file("file", "IN", request->input, "A .bvh, .glb or .gltf");
  command.file("-o,--output", "OUT", request->output, "A .bvh, .glb or .gltf");
  command.text("--clip", "NAME", request->clip, "The only clip to write, or a name for that of a .bvh");
  command.check = [request] {
    if (!ops::names_a_character(request->output)) {
      throw WrongCall("{}: the name must end in .bvh, .glb or .gltf", request->output.string());
    }
  };
  command.work = [request](const Progress& progress) { ops::convert_file(*request, progress); };
  return command;
}

}  // namespace pegbar::cli
