#include "motion/retarget/match.hpp"

#include <map>

#include "core/error.hpp"
#include "core/rotation.hpp"
#include "core/words.hpp"

namespace pegbar::motion {
namespace {

// Two exports of one rig agree to this share of its height.
constexpr float kSameRig = 2e-3F;

/// What two rigs' names for one joint share, whichever namespace or punctuation an exporter gave them.
std::string plain_name(const std::string& name) {
  return name_key(name.substr(name.find_last_of(":|") + 1));
}

std::vector<int> carried_joints(const Body& body) {
  std::vector<int> joints = body.order;
  std::erase_if(joints, [&](int joint) { return !descends(body, joint, body.hips); });
  return joints;
}

/// The joint and those after it that have its role, to the end of the chain.
std::vector<int> chain_from(const Body& body, int top) {
  std::vector<int> chain;
  for (int joint = top; joint != kNone && body.bones[joint].role == body.bones[top].role;
       joint = body.bones[joint].next) {
    if (!body.bones[joint].span.isZero()) chain.push_back(joint);
  }
  return chain;
}

/// The middle of each bone, as a share of their whole length.
std::vector<float> midpoints(const Body& body, const std::vector<int>& chain) {
  std::vector<float> places;
  float length = 0;
  for (const int joint : chain) {
    places.push_back(length + body.bones[joint].span.norm() / 2);
    length += body.bones[joint].span.norm();
  }
  for (float& place : places) place = length > 0 ? place / length : 0.5F;
  return places;
}

/// The joints of the spine after `from` and before `to`.
std::vector<int> between(const Body& body, int from, int to) {
  const auto first = std::ranges::find(body.spine, from);
  const auto last = std::ranges::find(body.spine, to);
  return first < last ? std::vector(first + 1, last) : std::vector<int>();
}

std::vector<Limb> on_side(const std::vector<Limb>& limbs, Side side) {
  std::vector<Limb> found = limbs;
  std::erase_if(found, [side](const Limb& limb) { return limb.side != side; });
  return found;
}

Side opposite(Side side) {
  return static_cast<Side>(-static_cast<int>(side));
}

/// Which finger a chain is by its name, counting from 0 at the thumb, or kNone.
int digit_named(const Body& body, int top) {
  constexpr std::array<std::string_view, 5> kDigits{"thumb", "index", "middle", "ring", "pinky"};
  for (const int joint : chain_from(body, top)) {
    const std::string key = name_key(body.bones[joint].name);
    const auto* found = std::ranges::find_if(kDigits, [&](std::string_view digit) { return key.contains(digit); });
    if (found != kDigits.end()) return static_cast<int>(found - kDigits.begin());
    if (key.contains("little")) return count(kDigits) - 1;
  }
  return kNone;
}

/// The first joints of a hand's fingers, by which each is. Unnamed ones are counted from the front, where the thumb is.
std::map<int, int> fingers_of(const Body& body, int hand) {
  std::vector<int> tops;
  for (const int joint : body.order) {
    if (body.bones[joint].parent == hand && body.bones[joint].role == Role::kFinger) tops.push_back(joint);
  }
  std::ranges::stable_sort(tops, {}, [&](int top) { return -(body.bones[top].offset + body.bones[top].span).z(); });
  const bool named = std::ranges::all_of(tops, [&](int top) { return digit_named(body, top) != kNone; });
  std::map<int, int> fingers;
  // One chain alone is a mitten's, and follows the index finger.
  for (int rank = 0; rank < count(tops); ++rank) {
    const int counted = tops.size() == 1 ? 1 : rank;
    fingers.emplace(named ? digit_named(body, tops[rank]) : counted, tops[rank]);
  }
  return fingers;
}

class Matcher {
 public:
  Matcher(const Body& source, const Body& target) : source_(source), target_(target) {
    match_.links.resize(target.bones.size());
  }

  Match run(const JointMap& overrides) {
    std::map<int, int> chosen;
    for (const auto& [name, followed] : overrides) {
      chosen[find_joint(target_, name, "character")] =
          followed.empty() ? kNone : find_joint(source_, followed, "motion");
    }
    const auto has_length = [&](int joint) { return !source_.bones[joint].span.isZero(); };
    if (source_.spine.size() > 1 && std::ranges::none_of(source_.order, has_length)) {
      throw InputError("none of its bones has any length; export it with its joints' offsets");
    }
    const int namesakes = link_namesakes();
    if (chosen.empty() && namesakes < 2) check_kinship();
    link_spine();
    link_loose_chains();
    for (const bool legs : {true, false}) {
      for (const Limb& limb : legs ? target_.legs : target_.arms) {
        const auto choice = chosen.find(limb.upper);
        const std::optional<Limb> followed = choice == chosen.end() ? counterpart(limb, legs) : limb_at(choice->second);
        if (!followed) continue;
        link_limb(limb, *followed);
        (legs ? match_.legs : match_.arms).push_back({limb, *followed});
        chosen.erase(limb.upper);
      }
    }
    for (const auto& [joint, followed] : chosen) impose(joint, followed);
    return match_;
  }

 private:
  static int find_joint(const Body& body, const std::string& name, std::string_view owner) {
    auto found = std::ranges::find(body.bones, name, &Bone::name);
    if (found == body.bones.end()) {
      found = std::ranges::find(body.bones, plain_name(name), [](const Bone& bone) { return plain_name(bone.name); });
    }
    if (found != body.bones.end()) return static_cast<int>(found - body.bones.begin());
    throw InputError("the hints' joints name '{}', which the {} does not have; `pegbar inspect` lists its joints", name,
                     owner);
  }

  void check_kinship() const {
    const auto has_limbs = [](const Body& body) { return !body.arms.empty() || !body.legs.empty(); };
    const auto is_one_piece = [&](const Body& body) { return !has_limbs(body) && body.spine.size() < 2; };
    if (has_limbs(source_) == has_limbs(target_) && is_one_piece(source_) == is_one_piece(target_)) return;
    const bool target_lacks = is_one_piece(target_) || (has_limbs(source_) && !has_limbs(target_));
    const Body& lacking = target_lacks ? target_ : source_;
    throw InputError(
        "the skeletons have nothing in common: the {} has {}, and their joints share no names; use a {}, or pair some "
        "joints under \"joints\" in the hints",
        target_lacks ? "character" : "motion", is_one_piece(lacking) ? "no chain of joints" : "no arms or legs",
        target_lacks ? "rigged figure" : "figure's motion");
  }

  /// Links joints outside the spine and limbs, such as a jaw or a cape, by name. Gives how many names are shared in
  /// all.
  int link_namesakes() {
    std::map<std::string, int> named;
    for (const int joint : carried_joints(source_)) named.emplace(plain_name(source_.bones[joint].name), joint);
    named.erase("");
    int shared = 0;
    for (const int joint : carried_joints(target_)) {
      const auto found = named.find(plain_name(target_.bones[joint].name));
      if (found == named.end()) continue;
      ++shared;
      const Bone& namesake = source_.bones[found->second];
      const bool is_extra = namesake.role == Role::kOther || is_loose(namesake.role);
      if (is_extra && namesake.role == target_.bones[joint].role) {
        match_.links[joint] = {.from = found->second, .base = namesake.parent};
      }
    }
    return shared;
  }

  /// Gives each bone of a chain the source's turn at the same share of the way along. `before` and `after` are the
  /// source's joints beyond its two ends, or kNone.
  void link_along(const std::vector<int>& chain, std::vector<int> followed, int before, int after) {
    std::vector<float> places = midpoints(source_, followed);
    if (before != kNone) {
      followed.insert(followed.begin(), before);
      places.insert(places.begin(), 0);
    }
    if (after != kNone) {
      followed.push_back(after);
      places.push_back(1);
    }
    const std::vector<float> wanted = midpoints(target_, chain);
    for (int k = 0; k < count(chain) && !followed.empty(); ++k) {
      const int to =
          std::min(static_cast<int>(std::ranges::lower_bound(places, wanted[k]) - places.begin()), count(places) - 1);
      const int from = std::max(to - 1, 0);
      const float gap = places[to] - places[from];
      match_.links[chain[k]] = {followed[from], followed[to],
                                gap > 0 ? std::min((wanted[k] - places[from]) / gap, 1.0F) : 1};
    }
  }

  void link_spine() {
    const int crown = source_.spine.back();
    link_along(between(target_, target_.hips, target_.chest), between(source_, source_.hips, source_.chest),
               source_.hips, source_.chest);
    link_along(between(target_, target_.chest, target_.spine.back()), between(source_, source_.chest, crown),
               source_.chest, crown);
    match_.links[target_.spine.back()] = {crown};
    match_.links[target_.chest] = {source_.chest};
    match_.links[target_.hips] = {source_.hips};
  }

  /// A tail follows a tail of any name and length, and an ear an ear.
  void link_loose_chains() {
    const auto starts_chain = [](const Body& body, int joint) {
      return is_loose(body.bones[joint].role) && !is_loose(body.bones[body.bones[joint].parent].role);
    };
    for (const int top : target_.order) {
      const Bone& bone = target_.bones[top];
      if (!starts_chain(target_, top) || bone.role > Role::kEar || match_.links[top].from != kNone) continue;
      const auto found = std::ranges::find_if(source_.order, [&](int other) {
        return starts_chain(source_, other) && source_.bones[other].role == bone.role &&
               source_.bones[other].side == bone.side;
      });
      if (found != source_.order.end()) link_along(chain_from(target_, top), chain_from(source_, *found), kNone, kNone);
    }
  }

  [[nodiscard]] std::optional<Limb> limb_at(int upper) const {
    for (const auto* limbs : {&source_.legs, &source_.arms}) {
      const auto found = std::ranges::find(*limbs, upper, &Limb::upper);
      if (found != limbs->end()) return *found;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Limb> counterpart(const Limb& limb, bool is_leg) const {
    const std::vector<Limb> own = on_side(is_leg ? target_.legs : target_.arms, limb.side);
    const auto rank = static_cast<int>(std::ranges::find(own, limb.upper, &Limb::upper) - own.begin());
    const std::vector<Limb> legs = on_side(source_.legs, limb.side);
    if (!is_leg) {
      const std::vector<Limb> arms = on_side(source_.arms, limb.side);
      if (!arms.empty()) return arms[std::min(rank, count(arms) - 1)];
      return legs.size() > 1 ? std::optional(legs.back()) : std::nullopt;
    }
    if (rank < count(legs)) return legs[rank];
    // Further legs step in turn with the other side's, which is a trot on four and a tripod on six.
    const std::vector<Limb> others = on_side(source_.legs, rank % 2 == 0 ? limb.side : opposite(limb.side));
    return others.empty() ? std::nullopt : std::optional(others.front());
  }

  /// The way that a limb points in the neutral stance, roughly: only an upright body's arms are held out.
  static Vec3 neutral_way(const Body& body, const Limb& limb) {
    const bool held_out = body.upright && body.bones[limb.upper].role == Role::kUpperArm;
    return held_out ? Vec3(static_cast<float>(limb.side), 0, 0) : -Vec3::UnitY();
  }

  void link_limb(const Limb& limb, const Limb& followed) {
    const Quat correction = rotation_between(neutral_way(target_, limb), neutral_way(source_, followed));
    // Only straightened limbs can be aimed: an animal's keep their drawn zigzag.
    const auto aim = [&](int joint) { return source_.upright ? joint : kNone; };
    const int last = followed.lower == kNone ? followed.upper : followed.lower;
    const bool in_one = limb.lower == kNone || followed.lower == kNone;
    match_.links[limb.upper] = {
        .from = followed.upper, .aim = aim(in_one ? followed.end : followed.lower), .correction = correction};
    if (limb.lower != kNone)
      match_.links[limb.lower] = {.from = last, .aim = aim(followed.end), .correction = correction};
    if (limb.end != kNone) {
      // Some rigs split the wrist into two joints at one place.
      int end = followed.end;
      while (end != kNone && source_.bones[end].span.isZero()) end = source_.bones[end].next;
      match_.links[limb.end] = {.from = end == kNone ? last : end, .correction = correction};
    }
    const int girdle = target_.bones[limb.upper].parent;
    const int followed_girdle = source_.bones[followed.upper].parent;
    if (target_.bones[girdle].role == Role::kCollar && source_.bones[followed_girdle].role == Role::kCollar) {
      match_.links[girdle] = {followed_girdle};
    }
    if (limb.end != kNone && followed.end != kNone) link_fingers(limb.end, followed.end);
  }

  void link_fingers(int hand, int followed_hand) {
    const std::map<int, int> others = fingers_of(source_, followed_hand);
    for (const auto& [digit, top] : fingers_of(target_, hand)) {
      // A glove with fewer sensors moves the missing fingers with the last one.
      const auto beyond = others.upper_bound(digit);
      if (beyond == others.begin()) continue;
      const auto found = std::prev(beyond);
      if (found->first == 0 && digit > 0) continue;
      // From the tip, since only some rigs have bones in the palm.
      const std::vector<int> chain = chain_from(target_, top);
      const std::vector<int> followed = chain_from(source_, found->second);
      for (int back = 1; back <= std::min(count(chain), count(followed)); ++back) {
        const int joint = followed[count(followed) - back];
        match_.links[chain[count(chain) - back]] = {.from = joint, .base = source_.bones[joint].parent};
      }
    }
  }

  void impose(int joint, int followed) {
    const Bone& bone = target_.bones[joint];
    match_.links[joint] = {followed};
    if (followed != kNone && bone.role != source_.bones[followed].role && bone.role >= Role::kCollar) {
      match_.links[joint].correction = rotation_between(bone.span, source_.bones[followed].span);
    }
    // A limb that is steered by hand is not also planted.
    const auto is_steered = [&](const LimbPair& pair) {
      return descends(target_, joint, pair.target.upper) && bone.role != Role::kFinger;
    };
    std::erase_if(match_.legs, is_steered);
    std::erase_if(match_.arms, is_steered);
  }

  const Body& source_;
  const Body& target_;
  Match match_;
};

}  // namespace

Match match_bodies(const Body& source, const Body& target, const JointMap& overrides) {
  return Matcher(source, target).run(overrides);
}

std::vector<int> same_rig(const Body& source, const Body& target) {
  std::vector<int> twins(target.bones.size(), kNone);
  std::vector<bool> taken(source.bones.size());
  for (const int joint : carried_joints(target)) {
    const Bone& bone = target.bones[joint];
    const auto is_twin = [&](int other) {
      const Bone& like = source.bones[other];
      if (joint == target.hips) return other == source.hips;
      return !taken[other] && like.parent != kNone && like.parent == twins[bone.parent] && like.name == bone.name &&
             (like.offset - bone.offset).norm() < kSameRig * target.height;
    };
    const auto found = std::ranges::find_if(source.order, is_twin);
    if (found == source.order.end() && bone.role != Role::kOther) return {};
    if (found == source.order.end()) continue;
    twins[joint] = *found;
    taken[*found] = true;
  }
  const bool stand_alike = source.facing.angularDistance(target.facing) < radians(1) &&
                           std::abs(source.ground - target.ground) < 0.05F * target.height;
  return stand_alike && target.spine.size() > 1 ? twins : std::vector<int>();
}

}  // namespace pegbar::motion
