#include "ops/build.hpp"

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
  for (const Ignored& ignored : art.figure.ignored) {
    if (ignored.surprising) art.warnings.push_back(fmt::format("'{}' is left out: {}", ignored.name, ignored.reason));
  }
  return art.warnings;
}

}  // namespace pegbar::ops
