#include "ops/character_file.hpp"

#include "core/error.hpp"
#include "formats/bvh.hpp"
#include "formats/gltf.hpp"
#include "formats/puppet_plan.hpp"
#include "ops/capture_space.hpp"
#include "ops/puppet_file.hpp"

namespace pegbar::ops {
namespace {

void check_name(const std::filesystem::path& file) {
  if (!names_a_character(file)) {
    throw InputError("{}: is not named as a character's file; use a .glb, .gltf or .bvh", file.string());
  }
}

/// A skeleton that came from a capture file goes back to that file's axes and unit.
Bytes gltf_as_bvh(const Character& character, const std::filesystem::path& original, const Clip* clip) {
  Character skeleton = character;
  // First, so that it moves with the skeleton.
  if (clip != nullptr) skeleton.clips.insert(skeleton.clips.begin(), *clip);
  if (const auto space = formats::read_capture_space(original)) leave_gltf_space(*space, skeleton);
  return concerning(original,
                    [&] { return formats::encode_bvh(skeleton, clip == nullptr ? nullptr : skeleton.clips.data()); });
}

}  // namespace

bool is_bvh(const std::filesystem::path& file) {
  return extension_of(file) == ".bvh";
}

bool names_a_character(const std::filesystem::path& file) {
  return is_bvh(file) || extension_of(file) == ".glb" || extension_of(file) == ".gltf";
}

bool holds_a_character(const std::filesystem::path& file) {
  return names_a_character(file) || formats::names_a_puppet(file) || formats::is_cutout(file);
}

Imported open_character(const std::filesystem::path& file, const CutoutOptions& options, Textures textures,
                        const Progress& progress) {
  if (formats::is_cutout(file)) return import_cutout(file, options, progress);
  if (!options.choice.skins.empty() || options.height) {
    throw InputError("{}: is not from Spine or DragonBones, so it has no skins or height to choose; leave those out",
                     file.string());
  }
  if (formats::names_a_puppet(file)) return pin_puppet({{file}, {}}, {}, progress).made;
  if (extension_of(file) == ".json") {
    read_file(file);
    throw InputError("{}: holds no character; use a skeleton that Spine or DragonBones exported, or a NAME.puppet.json",
                     file.string());
  }
  check_name(file);
  if (is_bvh(file)) return {formats::read_bvh(file), {}};
  return {textures == Textures::kAlways ? formats::read_gltf(file) : formats::read_gltf_untextured(file), {}};
}

Character read_character(const std::filesystem::path& file) {
  return open_character(file, {}, Textures::kIfImported).character;
}

Bytes encode_character(const Character& character, const std::filesystem::path& original,
                       const std::filesystem::path& output, const Clip* clip) {
  check_name(output);
  const bool is_imported = !names_a_character(original);
  if (is_bvh(output)) {
    if (is_imported) return concerning(original, [&] { return formats::encode_bvh(character, clip); });
    return is_bvh(original) ? formats::rewrite_bvh(character, clip, original) : gltf_as_bvh(character, original, clip);
  }
  Bytes glb;
  if (is_imported) {
    glb = formats::encode_glb(character);
  } else {
    glb = is_bvh(original) ? encode_capture(character, formats::read_bvh(original))
                           : formats::amend_gltf(character, original);
  }
  if (extension_of(output) == ".gltf") return formats::glb_as_text(glb);
  return glb;
}

}  // namespace pegbar::ops
