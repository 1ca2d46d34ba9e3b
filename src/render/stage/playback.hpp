#pragma once

#include "model/shot.hpp"
#include "rig/pose.hpp"

namespace pegbar::render {

/// What one instance of a character does through a shot. A clip that travels goes on from where the last left off.
class Playback {
 public:
  /// There is a clip for each cue. They and the character must outlive this.
  Playback(const Character& character, const std::vector<ClipCue>& cues, const std::vector<const Clip*>& clips,
           double rate);

  struct Moment {
    rig::Pose pose;
    Vec3 shift = Vec3::Zero();  ///< Over the ground, in the character's own space.
  };

  [[nodiscard]] Moment at(int frame) const;

  /// The frame on which the last clip has played once.
  [[nodiscard]] double end() const;

 private:
  struct Played {
    const Clip* clip = nullptr;
    int start = 1;
    double pace = 1;  ///< Seconds of the clip a frame.
    double length = 0;
    bool loops = false;
    Vec3 stride = Vec3::Zero();  ///< How far it goes in one cycle.
    Vec3 shift = Vec3::Zero();   ///< At its start.
  };

  [[nodiscard]] Moment play(const Played& played, int frame) const;

  const Character* character_;
  std::vector<Played> played_;
};

}  // namespace pegbar::render
