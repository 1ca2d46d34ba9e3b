#include "ops/character_file.hpp"

#include "core/error.hpp"
#include "formats/bvh.hpp"
#include "formats/gltf.hpp"

namespace pegbar::ops {
namespace {

bool is_bvh(const std::filesystem::path& file) {
  return extension_of(file) == ".bvh";
}

}  // namespace

bool is_character_file(const std::filesystem::path& file) {
  return is_bvh(file) || extension_of(file) == ".glb" || extension_of(file) == ".gltf";
}

Character read_character(const std::filesystem::path& file) {
  return is_bvh(file) ? formats::read_bvh(file) : formats::read_gltf(file);
}

Bytes encode_character(const Character& character, const std::filesystem::path& original,
                       const std::filesystem::path& output, const Clip* clip) {
  if (is_bvh(output)) {
    return is_bvh(original) ? formats::rewrite_bvh(character, clip, original) : formats::encode_bvh(character, clip);
  }
  if (extension_of(output) != ".glb") throw InputError("{}: end the name in .glb or .bvh", output.string());
  return formats::encode_glb(character);
}

}  // namespace pegbar::ops
