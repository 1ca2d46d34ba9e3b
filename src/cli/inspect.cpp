#include "ops/inspect.hpp"

#include <memory>

#include "cli/commands.hpp"

namespace pegbar::cli {

Command inspect_command() {
  const auto files = std::make_shared<ops::ArtFiles>();
  const auto style = std::make_shared<ops::ReportStyle>(ops::ReportStyle::kText);
  Command command("inspect", "Show what is understood of art or of a character");
  command.file("file", "FILE", files->art, "Art, or a .glb, .gltf or .bvh");
  command.flag("--json", *style, ops::ReportStyle::kJson, "Print it as JSON");
  command.text("--hints", "FILE", files->hints, "Corrections (default: NAME.hints.json beside the art)");
  command.work = [files, style](const Progress& progress) { print(ops::inspect_file(*files, *style, progress)); };
  return command;
}

}  // namespace pegbar::cli
