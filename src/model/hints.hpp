#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math.hpp"

namespace pegbar {

/// What a part becomes.
enum class Form {
  kSolid,  ///< A body of its own: a head, an arm.
  kSheet,  ///< Thin cloth: a cape.
  kCover,  ///< A piece that wraps another part: hair, a hood.
  kDecal,  ///< A picture that lies on another part: an eye, a badge.
};

inline constexpr std::array<std::string_view, 4> kFormNames{"solid", "sheet", "cover", "decal"};

/// One place on the character: its canvas pixel in each view that shows it, by the view's name.
using Marks = std::map<std::string, Vec2>;

struct PartHints {
  std::vector<std::string> layers;  ///< Other layers that make up this part.
  std::vector<std::string> swaps;   ///< Layers that are alternate drawings of it.
  std::vector<std::string> views;   ///< If any, the only views whose drawings are used.
  std::optional<Form> form;
  std::optional<std::string> parent;  ///< An empty name makes this part the root.
  Marks joint;
  std::vector<Marks> bends;                     ///< Further joints within it, outward: an elbow, a wrist.
  Marks tip;                                    ///< Its far end.
  std::optional<std::vector<Marks>> landmarks;  ///< If given, they replace the ones that would be found.
  std::vector<Marks> struck;                    ///< Found landmarks that the user has deleted.
  std::vector<Marks> shared;  ///< For two neighbouring views, the first and last column of what both show.
  float depth = 0;            ///< Pixels to move the part, and all it carries, toward the reference view's camera.

  bool operator==(const PartHints&) const = default;
};

/// For a joint of the character, the joint of a motion that it follows. An empty name keeps it still.
using JointMap = std::map<std::string, std::string>;

/// The user's corrections. They go by name, so that they outlive a redraw.
struct Hints {
  std::optional<float> height;         ///< Metres.
  std::map<std::string, float> views;  ///< Yaw in degrees, by the name of a group or folder.
  std::vector<std::string> ignore;     ///< Layers or groups.
  std::map<std::string, PartHints> parts;
  JointMap joints;
  std::map<std::string, bool> loose;  ///< Whether a joint, and all that it carries, swings freely.

  bool operator==(const Hints&) const = default;
};

struct HintsFile {
  Hints hints;
  Hints found;  ///< If Pegbar wrote the file, what it understood then.
};

}  // namespace pegbar
