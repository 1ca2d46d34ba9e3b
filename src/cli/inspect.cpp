#include "ops/inspect.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "ops/character_file.hpp"

namespace pegbar::cli {
namespace {

void check(const ops::InspectRequest& request) {
  const std::vector<std::filesystem::path>& files = request.files.art;
  const auto character = std::ranges::find_if(
      files, [](const auto& file) { return ops::names_a_character(file) || extension_of(file) == ".json"; });
  if (character != files.end() && (files.size() > 1 || !request.picture.empty() || request.write_hints)) {
    throw WrongCall("{}: is a character, and -o, --write-hints and several files are for art", character->string());
  }
  if (!request.picture.empty() && extension_of(request.picture) != ".png") {
    throw WrongCall("{}: the name must end in .png", request.picture.string());
  }
}

}  // namespace

Command inspect_command() {
  const auto request = std::make_shared<ops::InspectRequest>();
  Command command("inspect", "Show what is understood of art or of a character");
  command.files("file", "FILE", request->files.art,
                "Art, a .drawing.json, or a .glb, .gltf, .bvh, cutout or .puppet.json");
  command.flag("--json", request->style, ops::ReportStyle::kJson, "Print it as JSON");
  command.text("-o,--output", "PICTURE", request->picture, "Draw the views, parts, joints and landmarks in a .png");
  command.flag("--write-hints", request->write_hints, true, "Save it all in the hints file, to edit");
  command.text("--hints", "FILE", request->files.hints, "Corrections (default: NAME.hints.json beside the art)");
  command.check = [request] { check(*request); };
  command.work = [request](const Progress& progress) { print(ops::inspect_file(*request, progress)); };
  return command;
}

}  // namespace pegbar::cli
