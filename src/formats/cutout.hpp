#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/cutout.hpp"

namespace pegbar::formats {

struct CutoutChoice {
  /// Worn over the default skin. If there are none and that one draws no whole figure, the first that does.
  std::vector<std::string> skins = {};
  bool pictures = true;  ///< Without them there is only the skeleton and its motion.
};

/// Whether a file is a Spine or DragonBones skeleton, as JSON or not.
bool is_cutout(const std::filesystem::path& file);

/// Reads a skeleton, and its pictures from the atlases or image folders beside it.
/// Throws InputError, naming the file, if it cannot be used.
cutout::Rig read_cutout(const std::filesystem::path& file, const CutoutChoice& choice = {});

}  // namespace pegbar::formats
