#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "builders/sheet/vocabulary.hpp"

namespace pegbar::builders {

/// What a name says of the angle that something is drawn from.
struct NamedAngle {
  float turn = 0;     ///< From the front, 0 to 180.
  int toward = 0;     ///< 1 if it shows the character's left, -1 its right, and 0 if the name leaves that open.
  bool bare = false;  ///< A number alone, which an artist may count either way round.

  bool operator==(const NamedAngle&) const = default;
};

/// A name as the artist spelled it, and what its words mean.
class LayerName {
 public:
  LayerName() = default;

  /// Takes off what programs add: `copy 2`, `#1`, `.001`, a leading `+`, and tags such as `[slot]`.
  explicit LayerName(std::string_view name);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<NameWord>& words() const { return words_; }
  [[nodiscard]] bool has(Sense sense) const;

  /// Whether it has any of these meanings, each with a space on both sides.
  [[nodiscard]] bool says(std::string_view meanings) const;

  /// Whether every word is a number or has one of these senses.
  [[nodiscard]] bool is_only(std::initializer_list<Sense> senses) const;

  /// Whether it tells of no part, only of a stage of painting: `line`, `colour`, `Layer 3`.
  [[nodiscard]] bool is_blank() const;

  /// Whether one of its words could be on a mouth chart: `A`, `Oh`, `MBP`, `3`.
  [[nodiscard]] bool spells_a_sound(const NameWord& word) const;

  [[nodiscard]] Anatomy anatomy() const;

  /// 1 for the left, -1 for the right, and otherwise 0.
  [[nodiscard]] int side() const;

  /// The same for names with the same meanings, in any order.
  [[nodiscard]] std::string key() const;

  [[nodiscard]] LayerName without(const std::function<bool(const NameWord&)>& unwanted) const;
  [[nodiscard]] LayerName without(std::initializer_list<Sense> senses) const;
  [[nodiscard]] LayerName without(const std::set<std::string>& meanings) const;

  /// The name for that side, in the artist's style if it has a side already: `Arm_R`, `right arm`; or else `arm.R`.
  [[nodiscard]] LayerName on_side(int side) const;

  /// The angle in `side`, `3/4 back`, `hero-45-left` or `yaw -60`, whatever other words there are.
  [[nodiscard]] std::optional<NamedAngle> angle() const;

  /// Without the words that state the angle.
  [[nodiscard]] LayerName without_angle() const;

 private:
  std::string text_;
  std::vector<NameWord> words_;
};

/// What the layers of a group or a figure are named for.
class Contents {
 public:
  void add(const LayerName& name);

  /// Whether it has a head or a trunk.
  [[nodiscard]] bool has_core() const;

  /// Whether both could be the whole of one character.
  [[nodiscard]] bool is_like(const Contents& other) const;

 private:
  std::set<Anatomy> anatomies_;
  std::set<std::string> others_;  ///< The keys of names that tell of no anatomy.
};

/// The yaw that a name states, if it says nothing else: `left`, `Back Right`, `30`, `yaw -60`.
std::optional<float> yaw_named(std::string_view name);

/// The meanings that at least this share of the names have, and at least two of them.
std::set<std::string> shared_meanings(const std::vector<LayerName>& names, float share);

/// Whether a body has two of these, as a rule.
bool comes_in_pairs(const LayerName& name);

inline bool is_limb(Anatomy anatomy) {
  return anatomy >= Anatomy::kArm;
}

inline bool is_core(Anatomy anatomy) {
  return anatomy == Anatomy::kTrunk || anatomy == Anatomy::kHead;
}

}  // namespace pegbar::builders
