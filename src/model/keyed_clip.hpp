#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/easing.hpp"

/// Places here are pixels of the canvas that a puppet was drawn on, with y down, and angles are degrees anticlockwise.
namespace pegbar {

/// A pin or a tip by its name, or a place.
using PivotName = std::variant<std::string, Vec2>;

/// Turns or mirrors the side of the pivot that has `part`; with no part, the whole puppet.
struct PivotEdit {
  std::optional<PivotName> pivot;
  std::string part;
  float by = 0;
};

struct DragEdit {
  std::string part;
  std::optional<Vec2> from;    ///< Where that point was drawn; the part's far end if not given.
  std::optional<Vec2> to;      ///< Where the point is, if not given.
  Vec2 by = Vec2::Zero();      ///< Added to that.
  std::optional<float> angle;  ///< That the part is to have in the picture, from the drawing.
  std::optional<std::vector<std::string>> pins;
  std::optional<int> sweeps = {};  ///< Of the pins, after which it stops however far it has come.
};

/// Changes to the pose of the key before, in the order in which they are made.
struct PoseEdits {
  std::optional<std::vector<std::string>> plant;  ///< What stays put, on the way to this key and after it.
  std::optional<int> like;                        ///< The frame of an earlier key, whose pose to take.
  std::map<std::string, float> angles;            ///< By pin, from the pose that was drawn.
  std::optional<Vec2> place;                      ///< Of the trunk's middle.
  std::optional<Vec2> move;
  std::vector<PivotEdit> turns;
  std::vector<DragEdit> drags;
  std::vector<PivotEdit> flips;

  std::optional<Easing> ease;  ///< On the way to this key, as is the next.
  std::optional<int> on;       ///< How many frames each in-between is shown for.
  int hold = 0;                ///< Frames that the pose is kept for.
};

struct ClipKey {
  int frame = 1;                                 ///< Counted from 1.
  std::map<std::string, std::string> show = {};  ///< By part, the drawing that it shows from here on; empty hides it.
  std::map<std::string, std::string> over = {};  ///< By part, the one that it comes just in front of.
  std::map<std::string, std::string> under = {};
  std::optional<PoseEdits> pose = {};
};

/// Keys as an animator writes them: by name, so that they outlive a rebuild.
struct KeyedClip {
  std::string name;
  float rate = 24;            ///< Frames a second.
  int frames = 1;             ///< At least the last key's.
  std::vector<ClipKey> keys;  ///< By rising frame.
  Easing ease = {};           ///< For keys that give none, as is the next.
  int on = 1;
};

}  // namespace pegbar
