#pragma once

#include <vector>

#include "motion/body/body.hpp"

namespace pegbar::motion {

/// A coarse copy of a character's skinned meshes, to watch their volume by. Each bone keeps its own volume as it
/// stretches, but flesh that is shared between bones does not.
class Bulk {
 public:
  Bulk(const Character& character, const Body& body);

  /// For each bone, the share of its stretch that its far joint should not follow. A chest whose top follows a big head
  /// thins over only part of its length, so it must lengthen by less.
  [[nodiscard]] std::vector<float> slacks() const;

  /// The Stance::girth that gives a stretched stance the volume of the plain one.
  [[nodiscard]] float girth(const Stance& plain, const Stance& stretched) const;

 private:
  struct Piece {
    geometry::Surface surface;           ///< At rest.
    std::vector<Influences> influences;  ///< Their joints are bones.
  };

  static Piece coarsened(const Piece& fine, float cell);
  [[nodiscard]] float volume(const Stance& stance) const;

  const Body& body_;
  std::vector<Piece> pieces_;
  float volume_by_girth_ = 0;
};

}  // namespace pegbar::motion
