#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "motion/retarget/retarget.hpp"
#include "ops/springs.hpp"

namespace pegbar::ops {

enum class Travel {
  kAsGiven,
  kInPlace,     ///< Facing forward, and going nowhere.
  kRootMotion,  ///< Facing forward, and travelling even if the motion was performed in place.
};

struct AnimateRequest {
  std::filesystem::path character;
  std::vector<std::filesystem::path> motions;  ///< BVH, glTF, cutouts, 2D tracks, or keys.
  std::filesystem::path output;
  std::filesystem::path hints;  ///< If empty, `NAME.hints.json` beside the character, should there be one.
  /// Which of a motion's several clips to take, or what to call its only one. It replaces a clip of that name,
  /// except that keys are added to it.
  std::optional<std::string> clip;
  float yaw = 0;  ///< Of the camera that saw a 2D track, in degrees.
  float arm_space = motion::kArmSpace;
  bool loop = false;
  Travel travel = Travel::kAsGiven;
  SpringOptions springs;  ///< Its `loose` comes from the hints.
};

struct AnimateReport {
  std::string fit;  ///< Of the springs to a cartoon, if one was given.
  std::vector<std::string> warnings;
  int made = 0;  ///< How many clips.
};

/// Whether a motion is a file of keys, which are added once the other motions are in.
bool holds_keys(const std::filesystem::path& motion);

/// Gives a character that was read from the request's file the clips of the motions, ahead of those that it has.
AnimateReport animate_character(Character& character, const AnimateRequest& request, const Progress& progress = {});

/// Reads the character, does so, and writes it.
/// Throws InputError, naming the file at fault, and then leaves any earlier output as it was.
AnimateReport animate_file(const AnimateRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
