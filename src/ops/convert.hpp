#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/progress.hpp"

namespace pegbar::ops {

struct ConvertRequest {
  std::filesystem::path input;
  std::filesystem::path output;
  /// The only clip to write, or the name to give that of a BVH file. Needed to write BVH if there are several.
  std::optional<std::string> clip;
};

/// Between .bvh, .glb and .gltf. Throws InputError, naming the file at fault, and then leaves any earlier output as it
/// was.
void convert_file(const ConvertRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
