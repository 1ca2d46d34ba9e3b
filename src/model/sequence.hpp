#pragma once

#include <opencv2/core/types.hpp>

#include "model/acting.hpp"

namespace pegbar {

struct SequenceShot {
  std::filesystem::path file;
  std::optional<std::pair<int, int>> trim = {};  ///< The first and last of its frames that are used.
  int dissolve = 0;                              ///< Frames by which it overlaps the one before; 0 is a cut.
};

/// Shots joined into a film.
struct Sequence {
  std::optional<cv::Size> size;  ///< If not given, that of the first shot.
  std::vector<SequenceShot> shots;
  std::vector<ShotSound> sounds;  ///< Over the shots' own, by the film's frames.
};

}  // namespace pegbar
