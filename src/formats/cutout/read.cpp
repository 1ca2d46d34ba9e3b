#include "formats/cutout.hpp"

#include "core/error.hpp"
#include "formats/cutout/readers.hpp"
#include "formats/typed_fields.hpp"

namespace pegbar::formats {
namespace {

bool is_binary_cutout(const std::filesystem::path& file) {
  const std::string extension = extension_of(extension_of(file) == ".bytes" ? file.stem() : file);
  return extension == ".skel" || extension == ".spine" || extension == ".dbbin" || extension == ".dbproj";
}

/// With no pictures, nothing else would tell where the last bone of a limb ends.
void add_tips(cutouts::Assembly& assembly) {
  const std::vector<cutout::Bone> bones = assembly.rig.bones;
  for (int bone = 0; bone < count(bones); ++bone) {
    if (bones[bone].length <= 0 || std::ranges::contains(bones, bone, &cutout::Bone::parent)) continue;
    assembly.add_bone({.name = bones[bone].name + "_tip", .parent = bone}, {bones[bone].length, 0, 0, 1, 1, 0, 0, 0});
  }
}

}  // namespace

bool is_cutout(const std::filesystem::path& file) {
  if (is_binary_cutout(file)) return true;
  std::error_code missing;
  if (extension_of(file) != ".json" || !std::filesystem::is_regular_file(file, missing)) return false;
  const Bytes content = read_file(file);
  const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
  const bool is_track = text.contains(R"("joints")") && text.contains(R"("frames")");
  return !is_track && !is_json_of_kind(file, "clip") && !is_json_of_kind(file, "puppet") &&
         (text.contains(R"("bones")") || text.contains(R"("armature")"));
}

cutout::Rig read_cutout(const std::filesystem::path& file, const CutoutChoice& choice) {
  const Bytes text = read_file(file);
  return concerning(file, [&] {
    if (is_binary_cutout(file)) {
      throw InputError("is a binary file of {0}, and Pegbar reads its JSON; in {0}, choose Export, then JSON",
                       file.filename().string().contains(".db") ? "DragonBones" : "Spine");
    }
    const Json json = parse_foreign_json(text);
    const Entry root{json, ""};
    cutouts::Assembly assembly(std::filesystem::absolute(file), choice);
    if (root.find("armature")) {
      cutouts::read_dragonbones(root, assembly);
    } else {
      cutouts::read_spine(root, assembly);
    }
    if (!choice.pictures) add_tips(assembly);
    return std::move(assembly.rig);
  });
}

}  // namespace pegbar::formats
