#include "ops/convert.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "core/files.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {

Command convert_command() {
  const auto request = std::make_shared<ops::ConvertRequest>();
  Command command("convert", "Convert between BVH and glTF, import a cutout, or flatten art to a picture");
  command.file("file", "IN", request->input, "A .bvh, .glb or .gltf; Spine or DragonBones .json; or art");
  command.file("-o,--output", "OUT", request->output, "A .bvh, .glb or .gltf; for art, a .png");
  command.text("--clip", "NAME", request->clip, "The only clip to write, or a name for that of a .bvh");
  add_skin_option(command, request->cutout.choice.skins);
  add_height_option(command, request->cutout.height);
  command.check = [request] {
    const bool flattens = extension_of(request->output) == ".png";
    if (flattens && (ops::names_a_character(request->input) || extension_of(request->input) == ".json")) {
      throw WrongCall("{}: is a character; for a picture of it, use render", request->input.string());
    }
    if (flattens && request->clip) throw WrongCall("--clip is for characters, and art has no clips");
    if (!flattens && !ops::names_a_character(request->output)) {
      throw WrongCall("{}: the name must end in .bvh, .glb or .gltf, or for art in .png", request->output.string());
    }
  };
  command.work = [request](const Progress& progress) {
    for (const std::string& warning : ops::convert_file(*request, progress)) {
      complain(fmt::format("warning: {}: {}", request->input.string(), warning));
    }
  };
  return command;
}

}  // namespace pegbar::cli
