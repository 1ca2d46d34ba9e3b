#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "motion/sketch/pose_by_sketch.hpp"

namespace pegbar::ops {

struct PoseRequest {
  std::filesystem::path character;
  std::filesystem::path sketch;  ///< An SVG, a PNG, or a folder of them.
  std::filesystem::path output;
  std::optional<std::string> clip;  ///< Replaces a clip of this name. If not given, the clip is named after the sketch.
  motion::SketchOptions options;
};

/// Poses a character as a sketch shows it, or animates it through a folder of sketches, and writes it. Returns a line
/// for each sketch that says what it was taken for. Throws InputError, naming the file, and then leaves any earlier
/// output as it was.
std::vector<std::string> pose_file(const PoseRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
