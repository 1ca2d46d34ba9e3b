#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace pegbar {

/// The mouth shapes that Rhubarb Lip Sync names A to H, and X.
enum class Viseme : std::uint8_t { kPressed, kTeeth, kOpen, kWide, kRound, kPuckered, kBitten, kTongue, kRest };

inline constexpr std::string_view kVisemeLetters = "ABCDEFGHX";
inline constexpr int kVisemes = kVisemeLetters.size();

/// By its letter, or by the name that Preston Blair's chart has for it. There, E is another shape than the letter's.
std::optional<Viseme> viseme_named(std::string_view name, bool as_in_blairs_chart = false);

struct MouthCue {
  double seconds = 0;
  Viseme shape = Viseme::kRest;
};

/// By rising time. Each holds until the next, and the last is at rest.
using MouthCues = std::vector<MouthCue>;

/// Samples a second of a voice that cues are made from.
inline constexpr int kVoiceRate = 16000;

}  // namespace pegbar
