#pragma once

#include "formats/cutout/assembly.hpp"

namespace pegbar::formats::cutouts {

void read_spine(const Entry& root, Assembly& assembly);
void read_dragonbones(const Entry& root, Assembly& assembly);

/// What a Spine skeleton's animations refer to.
struct SpineIndex {
  bool is_old = false;  ///< Before 4.0.
  Names bones{"bone"};
  Names slots{"slot"};
  std::array<Names, 3> constraints{Names("IK constraint"), Names("transform constraint"), Names("path constraint")};
  /// By skin, slot and name, the attachments in use that its deform keys move.
  std::map<std::array<std::string, 3>, std::vector<DrawingAt>> deformed;
};

/// The values of a constraint's dials, from the constraint or from one of its keys.
std::vector<float> spine_mixes(const Entry& entry, cutout::Constraint::Kind kind);

Vec4 spine_colour(const Entry& entry, std::string_view key);
cutout::Inherit spine_inherit(const Entry& entry);

cutout::Animation read_spine_animation(const Entry& entry, const SpineIndex& index, Assembly& assembly);

/// One armature of a DragonBones file, as it was placed in the rig.
struct Armature {
  Entry entry;
  float rate = 24;
  Names bones{"bone"};
  Names slots{"slot"};
  Names constraints{"IK constraint"};
  std::vector<int> slot_order = {};

  struct Deformable {
    std::vector<DrawingAt> users;
    std::vector<Linear2> to_bones;  ///< For each pull, from the offsets of a key.
  };
  std::map<std::pair<std::string, std::string>, Deformable> meshes = {};  ///< By slot and name.

  std::vector<Armature> nested = {};
  DrawingAt shown_as = {};        ///< For one that is nested.
  std::string default_clip = {};  ///< Likewise.
};

Vec4 dragonbones_colour(const Entry& owner, Assembly& assembly);

inline float dragonbones_bend(const Entry& entry) {
  return entry.flag("bendPositive", true) ? -1 : 1;
}

/// The name of the animation that a list of actions plays, or nothing.
std::string played_by(const std::vector<Entry>& actions);

cutout::Animation read_dragonbones_animation(const Entry& entry, const Armature& armature, Assembly& assembly);

}  // namespace pegbar::formats::cutouts
