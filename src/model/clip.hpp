#pragma once

#include <string>
#include <vector>

namespace pegbar {

/// What a track drives. The first four belong to a joint and the rest to a part.
enum class Channel {
  kTranslation,   ///< 3 values a key.
  kRotation,      ///< 4: x, y, z, w.
  kScale,         ///< 3.
  kShear,         ///< 3.
  kMorphWeights,  ///< One for each morph target.
  kTint,          ///< 4.
  kOrder,         ///< 1, always stepped, as are those below.
  kVisible,
  kAlternate,
  kBlend,
};

enum class Interpolation { kStep, kLinear, kCubic };

struct Track {
  Channel channel = Channel::kTranslation;
  int target = 0;  ///< A joint or a part.
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times;   ///< Seconds, rising.
  std::vector<float> values;  ///< Key by key. A cubic key is its in-tangent, value and out-tangent, as in glTF.
};

struct Clip {
  std::string name;
  std::vector<Track> tracks;
};

}  // namespace pegbar
