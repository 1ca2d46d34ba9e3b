#include "ops/convert.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "core/files.hpp"
#include "formats/drawing.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {

Command convert_command() {
  const auto request = std::make_shared<ops::ConvertRequest>();
  Command command("convert",
                  "Convert between BVH and glTF, import a cutout or SVG keys, flatten art, or make mouth cues");
  command.file("file", "IN", request->input,
               "A .bvh, .glb or .gltf; Spine or DragonBones .json; art; SVG keys; or a voice");
  command.file("-o,--output", "OUT", request->output,
               "A .bvh, .glb or .gltf; for art, a .png; for SVG keys, a .drawing.json; for a voice, a .tsv");
  command.text("--clip", "NAME", request->clip, "The only clip to write, or a name for that of a .bvh");
  add_skin_option(command, request->cutout.choice.skins);
  add_height_option(command, request->cutout.height);
  add_brush_option(command, request->medium);
  command.check = [request] {
    if (formats::names_a_drawing(request->output)) return;
    if (request->medium) throw WrongCall("--brush is for an output named like cat.drawing.json");
    if (extension_of(request->output) == ".tsv") {
      if (request->clip) throw WrongCall("--clip is for characters, and a voice has no clips");
      return;
    }
    const bool flattens = extension_of(request->output) == ".png";
    if (flattens && (ops::names_a_character(request->input) || extension_of(request->input) == ".json")) {
      throw WrongCall("{}: is a character; for a picture of it, use render", request->input.string());
    }
    if (flattens && request->clip) throw WrongCall("--clip is for characters, and art has no clips");
    if (!flattens && !ops::names_a_character(request->output)) {
      throw WrongCall(
          "{}: the name must end in .bvh, .glb or .gltf, for art in .png, for SVG keys in .drawing.json, or for a "
          "voice in .tsv",
          request->output.string());
    }
  };
  command.work = [request](const Progress& progress) {
    for (const std::string& warning : ops::convert_file(*request, progress)) {
      const bool names_its_file = formats::names_a_drawing(request->output);
      complain(names_its_file ? "warning: " + warning
                              : fmt::format("warning: {}: {}", request->input.string(), warning));
    }
  };
  return command;
}

}  // namespace pegbar::cli
