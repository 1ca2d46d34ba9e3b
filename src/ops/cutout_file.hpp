#pragma once

#include <filesystem>
#include <optional>

#include "core/progress.hpp"
#include "formats/cutout.hpp"

namespace pegbar::ops {

struct CutoutOptions {
  formats::CutoutChoice choice = {};
  std::optional<float> height = {};  ///< Of the setup pose, in metres; 1 if not given.
  std::optional<float> yaw = {};     ///< That it was drawn from. If not given, its feet tell.
};

struct Imported {
  Character character;
  std::vector<std::string> warnings;  ///< What the file holds that is not honoured.
};

/// A Spine or DragonBones skeleton as a flat character, with its clips. Throws InputError, naming the file.
Imported import_cutout(const std::filesystem::path& file, const CutoutOptions& options = {},
                       const Progress& progress = {});

/// The same as a solid character that faces +Z, in at most so many triangles.
Imported inflate_cutout(const std::filesystem::path& file, const CutoutOptions& options, int triangles,
                        const Progress& progress = {});

}  // namespace pegbar::ops
