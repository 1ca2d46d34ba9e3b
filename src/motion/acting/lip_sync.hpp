#pragma once

#include <span>

#include "model/speech.hpp"

namespace pegbar::motion {

/// Mouth cues for a voice in any language, from its loudness and its resonances. There are kVoiceRate samples a second,
/// from -1 to 1. The last cue is at the end of the sound.
MouthCues cues_for_voice(std::span<const float> samples);

}  // namespace pegbar::motion
