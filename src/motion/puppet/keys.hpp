#pragma once

#include "model/keyed_clip.hpp"
#include "motion/puppet/inbetween.hpp"

namespace pegbar::motion {

/// A key with its edits made.
struct PuppetKey {
  int frame = 1;
  PuppetPose arrival;    ///< Before its flips.
  PuppetPose departure;  ///< After them.
  std::vector<Hold> planted = {};
  std::optional<PointOn> pivot = {};
  Easing ease = {};
  int on = 1;
  int hold = 0;
};

/// Makes each key's edits on the pose of the one before, starting from the drawing at frame 1. Throws InputError,
/// naming the frame, for a name that the puppet lacks or an edit that would move what is planted.
std::vector<PuppetKey> make_keys(const Character& character, const Puppet& puppet, const KeyedClip& clip,
                                 std::vector<std::string>& warnings);

/// The keys and their in-betweens as tracks for the joints, `frames` long. Throws InputError past the limit.
Clip bake_keys(const Character& character, const Puppet& puppet, const std::vector<PuppetKey>& keys, float rate,
               int frames);

/// A clip that turns the pieces out of their plane, with each laid back in it to point as it seemed to.
Clip laid_flat(const Character& character, const Clip& clip);

/// As tracks that keep what is planted within 1e-4 of the height.
Clip clip_of(const Character& character, const Puppet& puppet, const std::vector<float>& times,
             const std::vector<PuppetPose>& poses);

}  // namespace pegbar::motion
