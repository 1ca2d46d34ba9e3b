#pragma once

#include <memory>

#include "motion/acting/body_parts.hpp"
#include "motion/acting/played_clip.hpp"

namespace pegbar::motion {

/// For each track, the clip of each cue.
using TrackClips = std::vector<std::vector<const Clip*>>;

/// What one instance of a character does through a shot. Each moment is made from nothing but its frame.
class Playback {
 public:
  /// The character and the clips must outlive this. `from_stage` takes the places of a path to the character's own
  /// space on a frame. Throws InputError for cues that cannot be played.
  Playback(const Character& character, const std::vector<ClipTrack>& tracks, const TrackClips& clips, double rate,
           const std::function<Affine(double)>& from_stage);

  [[nodiscard]] Moment at(double frame) const;

  /// The frame on which every clip has played once.
  [[nodiscard]] double end() const;

  [[nodiscard]] bool is_still() const;

 private:
  struct Layer {
    std::vector<PlayedClip> clips;
    std::optional<BodyParts> parts;
    Keyed weight;
  };

  /// The fade by which a cue gives way.
  struct HandOver {
    double start = 1;
    double fade = 0;
  };

  const Body& body();
  /// Nothing if the cues do not say when that is.
  [[nodiscard]] std::optional<HandOver> hand_over_of(const ClipCue& cue, const ClipCue* next) const;
  void add_cue(const ClipTrack& track, int index, const Clip& clip, const std::function<Affine(double)>& from_stage);
  void append(PlayedClip played);
  [[nodiscard]] double fade_of(const ClipCue& cue) const;
  [[nodiscard]] Moment play(const Layer& layer, double frame, const rig::Pose& under) const;

  const Character* character_;
  double rate_;
  std::unique_ptr<Body> body_;  ///< Studied only if it is needed.
  std::vector<Layer> layers_;
};

}  // namespace pegbar::motion
