#include "model/speech.hpp"

#include <array>

#include "core/text.hpp"

namespace pegbar {

std::optional<Viseme> viseme_named(std::string_view name, bool as_in_blairs_chart) {
  static constexpr std::array<std::string_view, kVisemes> kBlairs{"mbp", "etc", "e", "ai", "o", "u", "fv", "l", "rest"};
  const std::string key = folded(name);
  for (int shape = 0; shape < kVisemes; ++shape) {
    if (!as_in_blairs_chart && key == folded(kVisemeLetters.substr(shape, 1))) return static_cast<Viseme>(shape);
  }
  for (int shape = 0; shape < kVisemes; ++shape) {
    if (key == kBlairs[shape]) return static_cast<Viseme>(shape);
  }
  return key == "wq" ? std::optional(Viseme::kPuckered) : std::nullopt;
}

}  // namespace pegbar
