#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf.hpp"
#include "formats/gltf/container.hpp"
#include "model/character.hpp"

namespace pegbar::formats::gltf {

/// Where one of a part's alternates is in the file, and what was baked into it.
struct AlternateRecord {
  std::string name;
  int node = kNone;
  float lift = 0;              ///< Metres added to every z, for the part's order.
  std::vector<int> materials;  ///< Of each primitive, before the part's tint and blend mode.
};

struct PartRecord {
  Part part;  ///< Without its alternates.
  std::vector<AlternateRecord> alternates;
};

/// A joint whose node does not tell all: it is sheared, or its name was shortened.
struct JointRecord {
  int joint = 0;
  std::string name;
  Transform rest;
};

struct ClipRecord {
  Clip clip;              ///< With only the tracks that the animation does not hold as they are.
  int animation = kNone;  ///< glTF allows none without a channel.
};

/// How to undo the baking. The character's own joints, skins and materials are the file's first; the rest are baked.
struct Baking {
  int joints = 0;
  int skins = 0;
  int materials = 0;
  std::vector<int> later_joints;  ///< The nodes of joints that were added to the finished file.
  std::vector<JointRecord> altered_joints;
  std::vector<PartRecord> parts;
  std::vector<ClipRecord> clips;
};

/// Where a Sweep is in the file. No node has its mesh, so a viewer that knows nothing of the table leaves it out.
struct SweepRecord {
  int mesh = kNone;
  int skin = kNone;  ///< That of its alternate's node, so that keys which hide the one hide the other.
};

/// What is kept under `extras.pegbar`. docs/gltf.md gives the format.
struct Extras {
  std::optional<Ink> ink;
  std::vector<ArtView> views;
  std::optional<Baking> baking;         ///< Not if another program has since rearranged the file.
  std::optional<CaptureSpace> capture;  ///< Likewise, as is the next.
  std::optional<Puppetry> puppet;
  std::optional<Turning> turning = {};  ///< Its sweeps have no meshes.
  std::vector<SweepRecord> sweeps = {};
};

/// Refuses a newer format version. The indices in the result are unchecked.
Extras read_extras(const tinygltf::Model& model);

/// Call it last, as it records the model's layout.
void write_extras(const Extras& extras, tinygltf::Model& model);

/// Replaces the baking and the layout in the JSON of a file that has been amended.
void update_extras(const Baking& baking, nlohmann::json& document);

/// With U+FFFD for each malformed sequence, which JSON cannot hold.
std::string valid_utf8(const std::string& text);

}  // namespace pegbar::formats::gltf
