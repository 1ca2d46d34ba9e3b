#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "model/brush.hpp"
#include "ops/cutout_file.hpp"

namespace pegbar::ops {

struct ConvertRequest {
  std::filesystem::path input;
  std::filesystem::path output;
  /// The only clip to write, or the name to give that of a BVH file. Needed to write BVH if there are several.
  std::optional<std::string> clip;
  CutoutOptions cutout = {};
  std::optional<Medium> medium = {};  ///< In which to redraw a drawing.
};

/// Between .bvh, .glb and .gltf, to those from Spine or DragonBones, from art to its flattened picture in a .png, or
/// from SVG keys or a drawing to a drawing. Returns warnings about what the input holds that could not be honoured.
/// Throws InputError, naming the file at fault, and then leaves any earlier output as it was.
std::vector<std::string> convert_file(const ConvertRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
