#include "ops/build.hpp"

#include "builders/build_character.hpp"
#include "builders/turning/build_turning.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/gltf.hpp"
#include "formats/puppet_plan.hpp"
#include "ops/puppet_file.hpp"

namespace pegbar::ops {
namespace {

Imported build_from_art(const BuildRequest& request, const Progress& progress) {
  StudiedArt art = study_art(request.files, progress);
  builders::BuildOptions options{request.method, request.triangles};
  options.height = request.height.value_or(art.height.value_or(options.height));

  Character character = concerning(request.files.label(), [&] {
    return changes_with_angle(options.method) ? builders::build_turning(art.sheet, art.figure, options, progress)
                                              : builders::build_character(art.figure, options, progress);
  });
  art.warnings.append_range(left_out(art.figure.ignored));
  return {std::move(character), art.warnings};
}

std::vector<std::string> write_pins(const BuildRequest& request, const Progress& progress) {
  const std::filesystem::path& art = request.files.art.front();
  if (request.files.art.size() > 1 || extension_of(art) == ".json") {
    throw InputError("{}: pins are written for one file or folder of art; give that alone, or write a .glb",
                     request.output.string());
  }
  auto [made, plan] = pin_puppet(request.files, {request.view, request.yaw, request.height}, progress);
  plan.art = std::filesystem::proximate(plan.art, std::filesystem::absolute(request.output).parent_path());
  write_file(request.output, bytes_of(formats::puppet_plan_text(plan)));
  return made.warnings;
}

}  // namespace

Imported build_from_files(const BuildRequest& request, const Progress& progress) {
  const std::filesystem::path& first = request.files.art.front();
  const bool is_flat = request.method == builders::Method::kPuppet || formats::names_a_puppet(first);
  if (formats::is_cutout(first)) {
    if (request.files.art.size() > 1 || request.view || !request.files.hints.empty())
      throw InputError("{}: is a whole rig in one view; give it alone, with no --view or --hints", first.string());
    if (changes_with_angle(request.method)) {
      throw InputError("{}: is drawn from one side, so it has no views to turn between; leave out --method",
                       first.string());
    }
    const CutoutOptions options{{request.skins}, request.height, request.yaw};
    return is_flat ? import_cutout(first, options, progress)
                   : inflate_cutout(first, options, request.triangles, progress);
  }
  if (!request.skins.empty())
    throw InputError("{}: is not from Spine or DragonBones, so it has no skins; leave out --skin", first.string());
  if (is_flat) return pin_puppet(request.files, {request.view, request.yaw, request.height}, progress).made;
  if (request.view || request.yaw)
    throw InputError("{}: --view and --yaw are for puppets; add --method puppet", first.string());
  return build_from_art(request, progress);
}

std::vector<std::string> build_file(const BuildRequest& request, const Progress& progress) {
  if (formats::names_a_puppet(request.output)) return write_pins(request, progress);
  PendingFile output(request.output);
  const Imported built = build_from_files(request, progress);
  progress.report("writing", 0.85);
  output.write(formats::encode_glb(built.character));
  progress.report("writing", 1);
  output.commit();
  return built.warnings;
}

}  // namespace pegbar::ops
