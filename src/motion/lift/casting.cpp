#include "motion/lift/casting.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "motion/lift/stand_in.hpp"

namespace pegbar::motion {
namespace {

// Rigs of different builds share most of their names, so nearly all must match for a track to be the character's own.
constexpr float kOwnShare = 0.9F;

/// For a joint of a body, by its index or its name, the place in the track of the point that it follows.
using Columns = std::vector<int>;
using Places = std::map<std::string, int>;

std::string side_prefix(Side side) {
  return side == Side::kLeft ? "left_" : "right_";
}

Pixels column_of(const PointTrack& track, int column) {
  Pixels pixels;
  if (column == kNone) return pixels;
  for (const auto& frame : track.frames) {
    const std::optional<Vec2> pixel = column < count(frame) ? frame[column] : std::nullopt;
    pixels.push_back(pixel && pixel->allFinite() ? pixel : std::nullopt);
  }
  if (std::ranges::count(pixels, false, &std::optional<Vec2>::has_value) == count(pixels)) pixels.clear();
  return pixels;
}

/// The exact name if it is there, or else one that differs only in case or punctuation.
int find_name(const std::vector<std::string>& names, const std::vector<std::string>& keys, const std::string& name) {
  if (name.empty()) return kNone;
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return static_cast<int>(exact - names.begin());
  const auto near = std::ranges::find(keys, name_key(name));
  return near == keys.end() || near->empty() ? kNone : static_cast<int>(near - keys.begin());
}

/// For each joint of the body, the point of the same name or the one that the user chose.
struct Matches {
  Columns columns;
  std::vector<bool> chosen;
};

Matches match_names(const PointTrack& track, const Body& body, const JointMap& overrides) {
  const std::vector<std::string> names = mapped(body.bones, &Bone::name);
  const std::vector<std::string> keys = mapped(names, name_key);
  const std::vector<std::string> track_keys = mapped(track.joints, name_key);
  Matches matches{mapped(names, [&](const std::string& name) { return find_name(track.joints, track_keys, name); }),
                  std::vector<bool>(names.size())};
  for (const auto& [name, followed] : overrides) {
    const int joint = find_name(names, keys, name);
    if (joint == kNone) throw InputError("the hints map a joint \"{}\" that the character lacks; check its name", name);
    if (followed.empty()) continue;
    matches.columns[joint] = find_name(track.joints, track_keys, followed);
    matches.chosen[joint] = true;
    if (matches.columns[joint] == kNone) {
      throw InputError(R"(the hints have "{}" follow "{}", which the track lacks; check its name)", name, followed);
    }
  }
  return matches;
}

/// A limb's top, middle and end, and the tip of its hand or foot, from the points that have each of those roles.
/// Where two have one role, as a shoulder and an arm do, the later one is the farther along the limb.
std::array<int, 4> limb_places(std::array<std::vector<int>, 4> named) {
  auto& [upper, lower, end, tip] = named;
  if (upper.empty() && lower.size() > 1) {
    upper = {lower.front()};
    lower.erase(lower.begin());
  } else if (lower.empty() && upper.size() > 1) {
    lower = {upper.back()};
    upper.pop_back();
  }
  const auto first = [](const std::vector<int>& columns) { return columns.empty() ? kNone : columns.front(); };
  return {upper.empty() ? kNone : upper.back(), first(lower), first(end), first(tip)};
}

Places places_by_label(const PointTrack& track) {
  std::map<std::pair<Side, Role>, std::vector<int>> named;
  Places places;
  for (int column = 0; column < count(track.joints); ++column) {
    const std::vector<std::string> words = words_of(track.joints[column]);
    const auto says = [&](std::string_view list) {
      return std::ranges::any_of(words, [&](const std::string& word) { return among(word, list); });
    };
    if (says(" twist roll heel thumb ") || names_a_control(track.joints[column])) continue;
    if (says(" nose ")) places.emplace("nose", column);
    const Label label = label_named(track.joints[column]);
    named[{label.side, label.role}].push_back(column);
  }
  const auto take = [&](const std::string& place, Side side, Role role) {
    if (!named[{side, role}].empty()) places.emplace(place, named[{side, role}].front());
  };
  take("hips", Side::kMiddle, Role::kHips);
  take("chest", Side::kMiddle, Role::kNeck);
  take("head", Side::kMiddle, Role::kHead);
  for (const Side side : {Side::kLeft, Side::kRight}) {
    const std::string prefix = side_prefix(side);
    const auto of = [&](Role role) { return named[{side, role}]; };
    const auto add = [&](const std::array<const char*, 4>& names, const std::array<int, 4>& columns) {
      for (int step = 0; step < 4; ++step) {
        if (columns[step] != kNone) places.emplace(prefix + names[step], columns[step]);
      }
    };
    add({"shoulder", "elbow", "wrist", "wrist_end"},
        limb_places({of(Role::kUpperArm), of(Role::kForearm), of(Role::kHand), {}}));
    add({"hip", "knee", "ankle", "toe"},
        limb_places({of(Role::kThigh), of(Role::kShin), of(Role::kFoot), of(Role::kToe)}));
    take(prefix + "shoulder", side, Role::kCollar);
    take(prefix + "hip", side, Role::kPelvis);
    take(prefix + "cheek", side, Role::kEar);
    // Where a foot or a hand is named beside the ankle or the wrist, it is the far end.
    if (of(Role::kFoot).size() > 1) places.emplace(prefix + "toe", of(Role::kFoot)[1]);
    if (of(Role::kHand).size() > 1) places.emplace(prefix + "wrist_end", of(Role::kHand)[1]);
  }
  return places;
}

/// The stand-in's name for each joint of the body that has its like there.
std::map<int, std::string> counterparts(const Body& body) {
  std::map<int, std::string> names{{body.hips, "hips"}, {body.head, "head"}};
  const auto add = [&](const std::vector<Limb>& limbs, const std::array<const char*, 4>& places) {
    for (const Side side : {Side::kLeft, Side::kRight}) {
      const auto limb = std::ranges::find(limbs, side, &Limb::side);
      if (limb == limbs.end()) continue;
      const std::array joints{limb->upper, limb->lower, limb->end, limb->toe};
      for (int step = 0; step < 4; ++step) names.emplace(joints[step], side_prefix(side) + places[step]);
    }
  };
  add(body.arms, {"shoulder", "elbow", "wrist", ""});
  add(body.legs, {"hip", "knee", "ankle", "toe"});
  names.erase(kNone);
  return names;
}

/// Midway between two points. Where one is never seen, as a far side may not be, `middle` or the other serves.
Pixels midway(const Pixels& left, const Pixels& right, const Pixels& middle) {
  Pixels between;
  for (int frame = 0; frame < std::min(count(left), count(right)); ++frame) {
    const std::optional<Vec2>& one = left[frame];
    const std::optional<Vec2>& other = right[frame];
    between.push_back(one && other ? std::optional<Vec2>((*one + *other) / 2) : std::nullopt);
  }
  for (const Pixels* pixels : {&std::as_const(between), &middle, &left}) {
    if (std::ranges::any_of(*pixels, &std::optional<Vec2>::has_value)) return *pixels;
  }
  return right;
}

Casting cast_stand_in(const PointTrack& track, const Body& body, const Matches& matches, const JointMap& overrides) {
  Casting casting{stand_in(), std::vector<Pixels>(stand_in().bones.size()), {}};
  Places places = places_by_label(track);
  const std::map<int, std::string> alike = counterparts(body);
  for (const auto& [joint, place] : alike) {
    if (matches.chosen[joint]) places[place] = matches.columns[joint];
    if (matches.columns[joint] != kNone && label_named(body.bones[joint].name).role == Role::kOther) {
      places.emplace(place, matches.columns[joint]);
    }
  }
  const auto at = [&](const std::string& place) -> Pixels& { return casting.pixels[joint_named(stand_in(), place)]; };
  for (const auto& [place, column] : places) {
    at(place) = column_of(track, column);
    for (int joint = 0; joint < count(body.bones); ++joint) {
      if (matches.chosen[joint] && matches.columns[joint] == column && !alike.contains(joint)) {
        casting.onward[body.bones[joint].name] = place;
      }
    }
  }
  at("hips") = midway(at("left_hip"), at("right_hip"), at("hips"));
  at("chest") = midway(at("left_shoulder"), at("right_shoulder"), at("chest"));
  // Each tracker has "the head" somewhere else, so it is not mixed with the face.
  const bool has_face = !at("nose").empty() && !(at("left_cheek").empty() && at("right_cheek").empty());
  if (has_face) at("head").clear();
  if (!has_face && !at("head").empty()) at("nose").clear();
  if (!has_face) at("left_cheek") = at("right_cheek") = {};
  for (const auto& [name, followed] : overrides) {
    if (followed.empty()) casting.onward[name] = "";
  }
  return casting;
}

Casting cast_own(const PointTrack& track, const Body& body, const Matches& matches, const JointMap& overrides) {
  Casting casting{body, std::vector<Pixels>(body.bones.size()), {}};
  for (int joint = 0; joint < count(body.bones); ++joint) {
    // An IK target need not keep its distance from the joint that it is taken to ride on.
    const bool control = body.bones[joint].role == Role::kOther && names_a_control(body.bones[joint].name);
    if (!control && descends(body, joint, body.hips)) casting.pixels[joint] = column_of(track, matches.columns[joint]);
  }
  for (const auto& [name, followed] : overrides) {
    if (followed.empty()) casting.onward[name] = "";
  }
  return casting;
}

bool shows_a_figure(const Casting& casting) {
  const auto seen = std::ranges::count(casting.pixels, false, &Pixels::empty);
  return !casting.pixels[casting.player.hips].empty() && seen >= std::min(count(casting.pixels), 3);
}

}  // namespace

Casting cast_track(const PointTrack& track, const Body& body, const JointMap& overrides) {
  if (body.hips == kNone) throw InputError("the character has no skeleton to move; rig it first");
  const Matches matches = match_names(track, body, overrides);
  int matched = 0;
  for (int column = 0; column < count(track.joints); ++column) {
    matched += static_cast<int>(std::ranges::contains(matches.columns, column));
  }
  Casting own = cast_own(track, body, matches, overrides);
  const bool by_name = matches.chosen == std::vector<bool>(body.bones.size()) || !body.upright;
  if (shows_a_figure(own) && by_name &&
      static_cast<float>(matched) >= kOwnShare * static_cast<float>(count(track.joints))) {
    return own;
  }
  Casting other = cast_stand_in(track, body, matches, overrides);
  if (shows_a_figure(other)) return other;
  if (shows_a_figure(own)) return own;
  const auto shown = std::min<std::ptrdiff_t>(count(track.joints), 4);
  throw InputError(
      "the track's joints (\"{}\"{}) do not show a figure's hips and two more of its joints in any frame; give their "
      "points, and name them as "
      "the character's are or as left_hip, right_knee and so on, or map them under \"joints\" in the hints file",
      fmt::join(track.joints.begin(), track.joints.begin() + shown, "\", \""),
      shown < count(track.joints) ? ", ..." : "");
}

}  // namespace pegbar::motion
