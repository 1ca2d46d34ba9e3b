#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "model/hints.hpp"
#include "motion/take.hpp"

namespace pegbar::ops {

/// A clip of a motion file, as a character plays it.
struct Performance {
  std::string name;
  motion::Take take;
  bool padded = false;  ///< The take's last frame was added to make a loop of it.
  /// What a take cannot hold, such as morph weights, with a key for each of its frames.
  std::vector<Track> extras;
};

struct Performer {
  const Character& character;
  const motion::Body& body;
  const JointMap& overrides;
  float arm_space;  ///< As for motion::retarget.
};

/// Retargets the clips of a BVH or glTF file, or lifts a 2D track that was seen from `yaw`. `clip` picks one of several
/// clips, or names an only one. Throws InputError, naming the file.
std::vector<Performance> perform(const std::filesystem::path& file, const Performer& performer,
                                 const std::optional<std::string>& clip, float yaw, const Progress& progress);

}  // namespace pegbar::ops
