#include "ops/build.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/values.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"

namespace pegbar::cli {

Command build_command() {
  const auto request = std::make_shared<ops::BuildRequest>();
  Command command("build", "Make a rigged, textured character from layered or flat art");
  command.files("art", "ART", request->files.art, "PSD, KRA, ORA, SVG, PNG, JPEG or WebP files, or a folder of them");
  command.file("-o,--output", "OUT", request->output, "A .glb");
  command.value("--method", "sculpt|inflate", request->method, parse_method, "sculpt or inflate",
                "Fit every view (default), or blow each part up from one");
  command.text("--hints", "FILE", request->files.hints, "Corrections (default: NAME.hints.json beside the art)");
  command.value("--triangles", "N", request->triangles, parse_triangles,
                fmt::format("a whole number up to {}", limits::kBuildTriangles),
                fmt::format("At most this many (default {})", request->triangles));
  command.value("--height", "M", request->height, parse_height,
                fmt::format("a height from {} to {} metres", limits::kLeastHeight, limits::kMostHeight),
                fmt::format("In metres (default {})", builders::BuildOptions().height));
  command.check = [request] {
    if (extension_of(request->output) != ".glb") {
      throw WrongCall("{}: the name must end in .glb", request->output.string());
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
