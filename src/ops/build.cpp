#include "ops/build.hpp"

#include <map>

#include "builders/build_character.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/gltf.hpp"

namespace pegbar::ops {

std::vector<std::string> build_file(const BuildRequest& request, const Progress& progress) {
  PendingFile output(request.output);
  StudiedArt art = study_art(request.files, progress);
  builders::BuildOptions options{request.method, request.triangles};
  options.height = request.height.value_or(art.height.value_or(options.height));
  const Character character =
      concerning(request.files.label(), [&] { return builders::build_character(art.figure, options, progress); });
  progress.report("writing", 0.85);
  output.write(formats::encode_glb(character));
  progress.report("writing", 1);
  output.commit();
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Ignored& ignored : art.figure.ignored) {
    if (ignored.surprising) by_reason[ignored.reason].push_back(ignored.name);
  }
  for (const auto& [reason, names] : by_reason) {
    const std::string others =
        names.size() > 1 ? fmt::format("; so for {} more, which inspect lists", names.size() - 1) : "";
    art.warnings.push_back(fmt::format("'{}' is left out: {}{}", names.front(), reason, others));
  }
  return art.warnings;
}

}  // namespace pegbar::ops
