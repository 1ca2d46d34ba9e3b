#include "builders/sheet/names.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace pegbar::builders {
namespace {

bool is_number(const std::string& word) {
  return std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

std::vector<std::string> view_words(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  std::erase_if(words, [](const std::string& word) { return among(word, " view yaw angle deg degrees ° "); });
  return words;
}

std::optional<float> number_in(std::string_view name) {
  const std::size_t first = name.find_first_of("0123456789");
  float number = 0;
  const auto [end, problem] = std::from_chars(name.begin() + first, name.end(), number, std::chars_format::fixed);
  if (problem != std::errc() || std::string_view(end, name.end()).find_first_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  // In `yaw-30` the dash only parts the words.
  const bool negative =
      first > 0 && name[first - 1] == '-' && (first == 1 || words_of(name.substr(first - 2, 1)).empty());
  return number <= 360 ? std::optional(wrapped_yaw(negative ? -number : number)) : std::nullopt;
}

}  // namespace

float wrapped_yaw(float degrees) {
  return std::fmod(std::fmod(degrees, 360.0F) + 360, 360.0F);
}

std::optional<float> yaw_named(std::string_view name) {
  std::vector<std::string> words = view_words(name);
  if (words.empty()) return std::nullopt;
  if (std::all_of(words.begin(), words.end(), is_number)) return number_in(name);
  std::erase_if(words, [](const std::string& word) { return among(word, " side profile "); });
  std::replace(words.begin(), words.end(), std::string("rear"), std::string("back"));
  std::sort(words.begin(), words.end());  // Puts front and back before left and right.
  const std::string key = fmt::format("{}", fmt::join(words, ""));
  for (std::size_t k = 0; k < kStandardViews.size(); ++k) {
    if (key == name_key(kStandardViews[k]) || folded(name) == kStandardViews[k]) return 45.0F * static_cast<float>(k);
  }
  return std::nullopt;
}

bool names_a_profile(std::string_view name) {
  const std::vector<std::string> words = view_words(name);
  return words.size() == 1 && among(words.front(), " side profile ");
}

bool names_a_coat(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::all_of(words.begin(), words.end(), [](const std::string& word) {
    return is_number(word) || among(word,
                                    " line lines lineart art outline outlines ink inks colour colours color colors"
                                    " fill flat flats base shade shading shadow shadows highlight highlights paint"
                                    " layer copy ");
  });
}

bool names_twins(std::string_view one, std::string_view other) {
  const std::vector<std::string> a = words_of(one);
  const std::vector<std::string> b = words_of(other);
  if (a.size() != b.size() || a.size() < 2) return false;
  const auto [x, y] = std::mismatch(a.begin(), a.end(), b.begin());
  if (x == a.end() || !std::equal(x + 1, a.end(), y + 1)) return false;
  const Anatomy anatomy = anatomy_named(one);
  const bool comes_in_pairs = anatomy >= Anatomy::kArm || anatomy == Anatomy::kOnHead || anatomy == Anatomy::kFace;
  return side_of(*x) * side_of(*y) < 0 || (comes_in_pairs && among(*x + *y, " 12 21 nearfar farnear "));
}

bool names_opposite_sides(std::string_view one, std::string_view other) {
  const auto side = [](std::string_view name) {
    int total = 0;
    for (const std::string& word : words_of(name)) total += side_of(word);
    return total;
  };
  return side(one) * side(other) < 0;
}

bool names_a_pair(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const auto plural = [](const std::string& word) {
    return among(word, " arms forearms hands wings legs thighs shins feet paws shoes boots ears horns ");
  };
  return std::any_of(words.begin(), words.end(), plural) && std::none_of(words.begin(), words.end(), side_of);
}

Anatomy anatomy_named(std::string_view name) {
  // The more particular come first, so that `head_hair` is hair.
  static constexpr std::array<std::pair<Anatomy, std::string_view>, 13> kWords{{
      {Anatomy::kFace, " eye pupil iris brow eyebrow lid eyelid mouth lip cheek blush freckle badge emblem logo "},
      {Anatomy::kWrap,
       " hair fringe bangs beard hood helmet scarf neckerchief bandana collar"
       " mask belt sash vest apron "},
      {Anatomy::kCloth, " cape cloak mantle "},
      {Anatomy::kOnHead, " ear horn hat cap antler antenna snout muzzle beak jaw "},
      {Anatomy::kTail, " tail ponytail tentacle "},
      {Anatomy::kTrunk, " pelvis hips "},
      {Anatomy::kHand, " hand palm fist glove "},
      {Anatomy::kFoot, " foot feet paw hoof shoe boot "},
      {Anatomy::kArm, " arm forearm upperarm lowerarm wing "},
      {Anatomy::kLeg, " leg hip thigh shin calf foreleg hindleg "},
      {Anatomy::kNeck, " neck "},
      {Anatomy::kHead, " head skull "},
      {Anatomy::kTrunk, " torso body trunk chest "},
  }};
  const std::vector<std::string> words = words_of(name);
  for (const auto& [anatomy, list] : kWords) {
    for (const std::string& word : words) {
      if (among(word, list) || (word.ends_with('s') && among(word.substr(0, word.size() - 1), list))) return anatomy;
    }
  }
  return Anatomy::kUnknown;
}

}  // namespace pegbar::builders
