#pragma once

#include "model/drawing.hpp"
#include "motion/acting/playback.hpp"

namespace pegbar::render {

/// What the files that a shot names hold, in the shot's order. Several things may share one.
struct StageProps {
  struct Player {
    const Character* character = nullptr;
    motion::TrackClips clips = {{}};
    MouthCues speech = {};                                    ///< All its lines, by the shot's time.
    std::vector<std::pair<const Mesh*, int>> materials = {};  ///< Those meshes that take one of the shot's.
  };

  /// One or the other.
  struct Picture {
    const Character* still = nullptr;  ///< From `plane_of`.
    const Drawing* drawing = nullptr;
  };

  std::vector<Picture> planes;
  std::vector<Player> characters;
  std::vector<const Image*> textures = {};  ///< For each of the shot's materials, or null.
};

/// A picture as a flat character, with a metre to each pixel and its origin at the top-left corner.
Character plane_of(const Image& picture);

/// Whether it is painted as cards, and not as a solid.
inline bool is_flat(const Character& character) {
  return character.puppet || character.turning;
}

}  // namespace pegbar::render
