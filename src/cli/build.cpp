#include "ops/build.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/values.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "formats/puppet_plan.hpp"

namespace pegbar::cli {

void add_skin_option(Command& command, std::vector<std::string>& skins) {
  command.texts("--skin", "NAME", skins, "A skin for a Spine or DragonBones character to wear; may be repeated");
}

void add_height_option(Command& command, std::optional<float>& height) {
  command.value("--height", "M", height, parse_height,
                fmt::format("a height from {} to {} metres", limits::kLeastHeight, limits::kMostHeight),
                fmt::format("In metres (default {})", builders::BuildOptions().height));
}

Command build_command() {
  const auto request = std::make_shared<ops::BuildRequest>();
  Command command("build", "Make a rigged character or a puppet from art, or a 3D character from a cutout");
  command.files("art", "ART", request->files.art,
                "PSD, KRA, ORA, SVG or picture files, or a folder; Spine or DragonBones .json; a .puppet.json");
  command.file("-o,--output", "OUT", request->output, "A .glb; or a .puppet.json, to edit the pins");
  command.value("--method", "NAME", request->method, parse_method, "sculpt, inflate, morph, billboard or puppet",
                "sculpt: one solid that fits every view (default); inflate: from one view; morph: 3D that changes with "
                "the angle, to match each drawing; billboard: likewise in 2.5D; puppet: pinned flat parts");
  command.text("--view", "NAME", request->view, "The view to make a puppet of");
  command.value("--yaw", "DEG", request->yaw, parse_degrees, "an angle in degrees",
                "Where a puppet or a cutout was drawn from: 270 if it faces right");
  add_skin_option(command, request->skins);
  command.text("--hints", "FILE", request->files.hints, "Corrections (default: NAME.hints.json beside the art)");
  command.value("--triangles", "N", request->triangles, parse_triangles,
                fmt::format("a whole number up to {}", limits::kBuildTriangles),
                fmt::format("At most this many (default {})", request->triangles));
  add_height_option(command, request->height);
  command.check = [request] {
    if (extension_of(request->output) != ".glb" && !formats::names_a_puppet(request->output)) {
      throw WrongCall("{}: the name must end in .glb, or for pins in .puppet.json", request->output.string());
    }
  };
  command.work = [request](const Progress& progress) {
    for (const std::string& warning : ops::build_file(*request, progress)) {
      complain(fmt::format("warning: {}: {}", request->files.label(), warning));
    }
  };
  return command;
}

}  // namespace pegbar::cli
