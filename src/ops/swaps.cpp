#include "ops/swaps.hpp"

#include "core/words.hpp"
#include "ops/named.hpp"

namespace pegbar::ops {
namespace {

template <class Named>
int place_of(const std::vector<Named>& choices, const std::string& name) {
  auto found = std::ranges::find(choices, name, &Named::name);
  if (found == choices.end()) {
    found = std::ranges::find(choices, name_key(name), [](const Named& choice) { return name_key(choice.name); });
  }
  return found == choices.end() ? kNone : static_cast<int>(found - choices.begin());
}

/// By part, then by frame.
using Swaps = std::map<int, std::map<int, int>>;

Swaps swaps_in(const Character& character, const KeyedClip& keyed) {
  Swaps swaps;
  for (const ClipKey& key : keyed.keys) {
    for (const auto& [part, drawing] : key.show) {
      const DrawingPlace place = find_drawing(character, part, drawing);
      if (swaps[place.part].emplace(key.frame, place.alternate).first->second != place.alternate) {
        throw InputError("'{}' shows two drawings at frame {}; remove one", part, key.frame);
      }
    }
  }
  return swaps;
}

}  // namespace

DrawingPlace find_drawing(const Character& character, const std::string& part, const std::string& drawing) {
  const int index = place_of(character.parts, part);
  if (index == kNone) {
    struct Set {
      std::string name;
    };
    std::vector<Set> sets;
    for (const Part& other : character.parts) {
      if (other.alternates.size() > 1) sets.push_back({other.name});
    }
    throw InputError("the character has no part '{}'; {}", part,
                     sets.empty() ? "nor has any part swaps" : "those with swaps are " + names_of(sets));
  }
  const std::vector<Alternate>& alternates = character.parts[index].alternates;
  const int alternate = place_of(alternates, drawing);
  if (alternate == kNone)
    throw InputError("'{}' has no drawing '{}'; choose one of {}", part, drawing, names_of(alternates));
  return {index, alternate};
}

void key_swaps(const Character& character, const KeyedClip& keyed, Clip& clip) {
  for (auto& [part, shown] : swaps_in(character, keyed)) {
    shown.emplace(1, character.parts[part].shown);
    shown.emplace(keyed.frames, shown.rbegin()->second);
    Track track{Channel::kAlternate, part, Interpolation::kStep, {}, {}};
    for (const auto& [frame, alternate] : shown) {
      track.times.push_back(static_cast<float>(frame - 1) / keyed.rate);
      track.values.push_back(static_cast<float>(alternate));
    }
    std::erase_if(clip.tracks,
                  [&](const Track& old) { return old.channel == track.channel && old.target == track.target; });
    clip.tracks.push_back(std::move(track));
  }
}

}  // namespace pegbar::ops
