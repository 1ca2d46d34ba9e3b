#pragma once

#include <optional>
#include <string>

#include "builders/flat/find_parts/stems.hpp"

namespace pegbar::builders::parting {

// What sticks out less is a bump.
inline constexpr float kShortestLimb = 0.03F * kSize;

enum class Kind { kUnknown, kTrunk, kHead, kArm, kLeg, kTail, kEar, kCape };

/// A part, in a tracing's pixels.
struct Member {
  Kind kind = Kind::kUnknown;
  Way way = {};    ///< From its joint to its far end.
  int hidden = 0;  ///< How many of those balls lie under its parent.
  int inner = 0;   ///< How many lie over or under other parts.
  Mask own = {};   ///< The pixels that the silhouette alone gives it; may be empty.
  std::string name = {};
  std::vector<Vec2> line = {};
  int parent = 0;
  int order = 0;

  [[nodiscard]] const Vec2& joint() const { return way.front().at; }
  [[nodiscard]] const Vec2& tip() const { return way.back().at; }
};

/// What is known of a figure so far.
struct Anatomy {
  float forward = 0;  ///< How much the way that it faces points to the picture's right.
  float toward = 1;   ///< And how much to the viewer.
  std::optional<Member> head = {};
  bool clear_neck = false;
  Ball chest = {};  ///< The trunk's fullest ball near the head.
  Way spine = {};   ///< From the neck, or the top, to the trunk's far end.
  bool upright = true;
  std::vector<Member> limbs = {};

  [[nodiscard]] bool in_profile() const { return std::abs(forward) > 0.9F; }
  [[nodiscard]] bool face_on() const { return std::abs(forward) < 0.4F; }
  [[nodiscard]] const Vec2& neck() const { return spine.front().at; }

  [[nodiscard]] bool is_person() const { return head && upright; }
  [[nodiscard]] int count_of(Kind kind) const {
    return static_cast<int>(std::ranges::count(limbs, kind, &Member::kind));
  }

  /// The y of the joint of a hanging arm of that radius.
  [[nodiscard]] float shoulder_height(float radius) const {
    return neck().y() + std::max(1.3F * radius, std::min(2 * radius, 0.55F * chest.radius));
  }

  /// The range of y in which an upright figure's hips lie, by the proportions of people and of cartoons.
  [[nodiscard]] float highest_hips(float ground) const { return std::lerp(neck().y(), ground, 0.36F); }
  [[nodiscard]] float lowest_hips(float ground) const {
    return std::max(std::lerp(neck().y(), ground, 0.44F), neck().y() + 4 * chest.radius);
  }
};

/// Finds the head and its ears. A figure may have none.
void find_head(const Tracing& tracing, Anatomy& anatomy);

/// Gives a figure that is all head the two round bumps near its top for ears.
void find_round_ears(const Tracing& tracing, Anatomy& anatomy);

/// Finds the trunk and adds what sticks out of it, as limbs of no kind yet.
void find_trunk(const Tracing& tracing, Anatomy& anatomy);

/// Tells legs, arms and tails apart, and drops what is none of them.
void sort_limbs(const Tracing& tracing, Anatomy& anatomy);

/// Adds the legs that the outline does not part from each other, or from the body or a cape.
void find_inner_legs(const Tracing& tracing, Anatomy& anatomy);

/// Adds the arms that lie wholly against the body or over it.
void find_inner_arms(const Tracing& tracing, Anatomy& anatomy);

/// Gives a figure with no limbs the patches of another colour that stand for its paws.
void find_paws(const Tracing& tracing, Anatomy& anatomy);

/// The cape that hangs behind both legs, if there is one.
std::optional<Member> find_cape(const Tracing& tracing, const Anatomy& anatomy);

/// Follows each limb over the body to its joint.
void follow_limbs(const Tracing& tracing, Anatomy& anatomy);

/// The trunk first, then the head and the limbs, each with its name, line, parent and order.
std::vector<Member> name_members(const Anatomy& anatomy);

/// For each pixel of the figure, the member that it shows.
Mask share_pixels(const Tracing& tracing, const std::vector<Member>& members, const Image& figure);

}  // namespace pegbar::builders::parting
