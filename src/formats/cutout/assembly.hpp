#pragma once

#include <map>

#include "core/easing.hpp"
#include "formats/cutout.hpp"
#include "formats/cutout/album.hpp"
#include "formats/json_entry.hpp"

/// What the readers of Spine and DragonBones share.
namespace pegbar::formats::cutouts {

/// The places of things of one kind, by name.
struct Names {
  explicit Names(std::string_view thing) : kind(thing) {}

  /// Throws InputError if the name is taken.
  void add(const std::string& name, int place);
  /// Throws InputError, naming `user`, if there is none.
  [[nodiscard]] int of(const std::string& name, const Entry& user) const;
  [[nodiscard]] int of(const Entry& name) const { return of(name.text(), name); }

  std::string_view kind;
  std::map<std::string, int> places;
};

struct DrawingAt {
  int slot = 0;
  int attachment = 0;
};

/// A key of several dials at once.
struct Beat {
  float time = 0;
  std::vector<float> values;
  Easing easing = {};
};

/// A rig while it is being read.
class Assembly {
 public:
  Assembly(const std::filesystem::path& path, CutoutChoice wanted);

  /// Gives the place of the first.
  int add_dials(const std::vector<float>& values);
  /// Once, however often it is called.
  void warn(const std::string& message);

  int add_bone(cutout::Bone bone, const std::vector<float>& dials);
  int add_slot(cutout::Slot slot, const Vec4& colour, int order);
  /// Gives its place in the rig, or kNone if pictures are not wanted.
  int add_picture(const std::string& name);
  /// Reads "uvs" and "triangles".
  static void read_mesh(const Entry& entry, cutout::Attachment& mesh);

  /// A timeline for each of the beats' values, on the dials from `first` on. `handles` may give curves of their own.
  void add_timelines(cutout::Animation& animation, int first, const std::vector<Beat>& beats,
                     const std::function<void(int beat, int value, cutout::Key&)>& handles = {});

  /// The beats' values are x and y offsets for each pull.
  void add_deforms(cutout::Animation& animation, const std::vector<DrawingAt>& users, std::vector<Beat> beats);

  /// The beats' values are pairs: a place among `slots`, and how far that slot moves.
  void add_orders(cutout::Animation& animation, const std::vector<int>& slots, const std::vector<Beat>& beats,
                  const Entry& source);

  std::filesystem::path file;
  CutoutChoice choice;
  Album album;
  cutout::Rig rig;

 private:
  std::map<std::string, int> pictures_;
  std::int64_t keys_ = 0;
};

/// The bones, each after its parent. Throws InputError for a parent that is not there, or a cycle.
std::vector<Entry> parents_first(const std::vector<Entry>& bones);

/// The places of the skins that are asked for. Throws InputError, listing the names, if one is not there.
std::vector<int> choose_skins(const std::vector<std::string>& names, const CutoutChoice& choice);
void warn_of_skins(const std::vector<std::string>& names, const std::string& worn, Assembly& assembly);

/// As the dial of what a slot shows has it.
float place_of_attachment(const cutout::Slot& slot, const std::string& name);

/// The numbers under "vertices", after as many zeros as "offset" says, and filled up with zeros to `size`.
std::vector<float> deform_offsets(const Entry& key, int size);

/// The place of a member's text among `choices`, whatever its case; 0 if it is missing.
int choice_of(const Entry& entry, std::string_view key, std::initializer_list<std::string_view> choices);

}  // namespace pegbar::formats::cutouts
