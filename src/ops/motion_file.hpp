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

/// The character whose clips a motion file holds; nothing for a 2D track. Throws InputError, naming the file.
std::optional<Character> read_motion_source(const std::filesystem::path& file);

/// The clips to take from it, and what to call them. `wanted` picks one of several, or names an only one.
std::vector<std::pair<std::string, const Clip*>> chosen_clips(const Character& source,
                                                              const std::filesystem::path& file,
                                                              const std::optional<std::string>& wanted);

motion::Take source_take(const Character& source, const motion::Body& body, const Clip& clip,
                         const std::filesystem::path& file);

/// The joint or part of a character that one of the source's tracks would drive, or kNone. `twins` is from same_rig.
int extra_target(const Character& source, const Track& track, const Character& character,
                 const std::vector<int>& twins);

/// Throws InputError past the limit.
void check_clip_size(int frames, std::size_t joints);

Performance lift_track_file(const std::filesystem::path& file, const Performer& performer,
                            const std::optional<std::string>& name, float yaw, const Progress& progress);

/// Retargets the clips of a BVH or glTF file, or lifts a cutout's or a 2D track that was seen from `yaw`. `clip` picks
/// one of several clips, or names an only one. Throws InputError, naming the file.
std::vector<Performance> perform(const std::filesystem::path& file, const Performer& performer,
                                 const std::optional<std::string>& clip, float yaw, const Progress& progress);

}  // namespace pegbar::ops
