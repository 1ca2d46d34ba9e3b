#pragma once

#include <filesystem>
#include <optional>

#include "core/progress.hpp"
#include "formats/cutout.hpp"

namespace pegbar::ops {

struct CutoutOptions {
  formats::CutoutChoice choice = {};
  std::optional<float> height = {};  ///< Of the setup pose, in metres; 1 if not given.
};

struct Imported {
  Character character;
  std::vector<std::string> warnings;  ///< What the file holds that is not honoured.
};

/// A Spine or DragonBones skeleton as a flat character, with its clips. Throws InputError, naming the file.
Imported import_cutout(const std::filesystem::path& file, const CutoutOptions& options = {},
                       const Progress& progress = {});

}  // namespace pegbar::ops
