#include "ops/swaps.hpp"

#include <numeric>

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

int part_named(const Character& character, const std::string& name) {
  const int part = place_of(character.parts, name);
  if (part == kNone)
    throw InputError("the character has no part '{}'; its parts are {}", name, names_of(character.parts));
  return part;
}

/// By channel and part, then by frame.
using Looks = std::map<std::pair<Channel, int>, std::map<int, int>>;

void add_swaps(const Character& character, const ClipKey& key, Looks& looks) {
  for (const auto& [name, drawing] : key.show) {
    const auto [part, alternate] =
        drawing.empty() ? DrawingPlace{part_named(character, name), kNone} : find_drawing(character, name, drawing);
    const auto differs = [&](Channel channel, int value) {
      return looks[{channel, part}].emplace(key.frame, value).first->second != value;
    };
    if (differs(Channel::kVisible, alternate == kNone ? 0 : 1) ||
        (alternate != kNone && differs(Channel::kAlternate, alternate))) {
      throw InputError("'{}' shows two drawings at frame {}; remove one", name, key.frame);
    }
  }
}

/// Parts that move to one place keep their order among themselves. `stack` has the farthest first.
void restack(const Character& character, const ClipKey& key, std::vector<int>& stack, Looks& looks) {
  for (const bool over : {true, false}) {
    std::map<int, int> beside;
    for (const auto& [part, other] : over ? key.over : key.under)
      beside[part_named(character, part)] = part_named(character, other);
    std::vector<int> movers = stack;
    if (over) std::ranges::reverse(movers);
    for (const int part : movers) {
      if (!beside.contains(part) || beside[part] == part) continue;
      std::erase(stack, part);
      stack.insert(std::ranges::find(stack, beside[part]) + (over ? 1 : 0), part);
    }
  }
  for (int order = 0; order < count(stack); ++order) looks[{Channel::kOrder, stack[order]}][key.frame] = order;
}

Looks looks_in(const Character& character, const KeyedClip& keyed) {
  Looks looks;
  std::vector<int> stack(character.parts.size());
  std::ranges::iota(stack, 0);
  std::ranges::stable_sort(stack, {}, [&](int part) { return character.parts[part].order; });
  for (const ClipKey& key : keyed.keys) {
    add_swaps(character, key, looks);
    if (!key.over.empty() || !key.under.empty()) restack(character, key, stack, looks);
  }
  return looks;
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

void key_looks(const Character& character, const KeyedClip& keyed, Clip& clip) {
  for (auto& [driven, values] : looks_in(character, keyed)) {
    const auto& [channel, index] = driven;
    const Part& part = character.parts[index];
    const std::array at_rest{part.order, static_cast<int>(part.visible), part.shown};
    const int first = at_rest[static_cast<int>(channel) - static_cast<int>(Channel::kOrder)];
    std::erase_if(clip.tracks, [&](const Track& old) { return old.channel == channel && old.target == index; });
    const auto is_as_at_rest = [&](const auto& key) { return key.second == first; };
    if (channel != Channel::kAlternate && std::ranges::all_of(values, is_as_at_rest)) continue;
    values.emplace(1, first);
    values.emplace(keyed.frames, values.rbegin()->second);
    Track track{channel, index, Interpolation::kStep, {}, {}};
    for (const auto& [frame, value] : values) {
      track.times.push_back(static_cast<float>(frame - 1) / keyed.rate);
      track.values.push_back(static_cast<float>(value));
    }
    clip.tracks.push_back(std::move(track));
  }
}

}  // namespace pegbar::ops
