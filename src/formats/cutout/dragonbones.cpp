

#include <ranges>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/cutout/readers.hpp"

namespace pegbar::formats::cutouts {
namespace {

using cutout::Attachment;

/// The format has y down and turns clockwise.
Affine2 upside_down() {
  return affine_of(Point2(1, -1).asDiagonal(), Point2::Zero());
}

/// The dials of a bone, from the "transform" of a bone or a display.
std::vector<float> dials_of(const Entry& owner, cutout::Inherit inherit = cutout::Inherit::kAll) {
  const Json nothing = Json::object();
  const Entry at = owner.find("transform").value_or(Entry{nothing, ""});
  const float rotation = at.number("rotate", at.number("skY", 0));
  const float skew = at.number("skew", at.find("rotate") ? 0 : std::remainder(at.number("skX", 0) - rotation, 360.0F));
  return {at.number("x", 0),          -at.number("y", 0), -rotation, at.number("scX", 1), at.number("scY", 1), 0, -skew,
          static_cast<float>(inherit)};
}

Affine2 placement_of(const Entry& display) {
  const std::vector<float> dials = dials_of(display);
  return cutout::Local::from(dials.data()).affine();
}

/// Six numbers of the format's, as a map between spaces with y up.
Affine2 matrix_at(const std::vector<float>& numbers, int at) {
  const Linear2 linear = Eigen::Matrix2f(&numbers[at]).cast<double>();
  return upside_down() * affine_of(linear, {numbers[at + 4], numbers[at + 5]}) * upside_down();
}

cutout::Inherit inherit_of(const Entry& bone) {
  using enum cutout::Inherit;
  if (bone.flag("inheritScale", true)) return bone.flag("inheritRotation", true) ? kAll : kNoRotationOrReflection;
  return bone.flag("inheritRotation", true) ? kAngle : kNothing;
}

class ArmatureReader {
 public:
  /// `within` names the armatures that this one is nested in, the outermost first.
  ArmatureReader(const Entry& root, Assembly& assembly, Armature& armature, std::vector<std::string> within)
      : root_(root), assembly_(assembly), rig_(assembly.rig), armature_(armature), within_(std::move(within)) {}

  void read(int mount) {
    const Entry& entry = armature_.entry;
    armature_.rate = entry.number("frameRate", root_.number("frameRate", 24));
    entry.expect(armature_.rate >= limits::kLeastTrackRate, "an armature with a frame rate");
    if (mount != kNone) prefix_ = rig_.bones[mount].name + "/";
    const std::vector<Entry> bones = parents_first(entry.list("bone"));
    const auto is_root = [](const Entry& bone) { return bone.text("parent", "").empty(); };
    // Limbs are found, and a puppet is posed, in one tree.
    const bool needs_root = mount == kNone && std::ranges::count_if(bones, is_root) > 1;
    const int top =
        needs_root ? assembly_.add_bone({.name = entry.text("name", "") + " root"}, {0, 0, 0, 1, 1, 0, 0, 0}) : mount;
    for (const Entry& bone : bones) read_bone(bone, top);
    for (const Entry& slot : entry.list("slot")) read_slot(slot, mount != kNone);
    for (const Entry& constraint : entry.list("ik")) read_ik(constraint);
    if (!entry.list("path").empty()) assembly_.warn("path constraints of DragonBones 5.6 are not played");
    for (const Entry& skin : worn_skins()) {
      for (const Entry& slot : skin.list("slot")) dress(slot);
    }
    for (const int index : armature_.slot_order) {
      float& shown = rig_.dials[rig_.slots[index].dials + cutout::kShown];
      if (shown >= static_cast<float>(rig_.slots[index].attachments.size())) shown = kNone;
    }
  }

 private:
  [[nodiscard]] std::vector<Entry> worn_skins() const {
    const std::vector<Entry> skins = armature_.entry.list("skin");
    std::vector<Entry> worn;
    const std::vector<std::string> names = mapped(
        skins, [](const Entry& skin) { return skin.text("name", "").empty() ? "default" : skin.text("name", ""); });
    if (within_.size() == 1) {
      std::vector<int> chosen = choose_skins(names, assembly_.choice);
      if (chosen.empty() && skins.size() > 1) warn_of_skins(names, names.front(), assembly_);
      for (; !chosen.empty(); chosen.pop_back()) worn.push_back(skins[chosen.back()]);
    }
    if (!skins.empty()) worn.push_back(skins.front());
    return worn;
  }

  void read_bone(const Entry& entry, int mount) {
    const std::string parent = entry.text("parent", "");
    const cutout::Bone bone{.name = prefix_ + entry.at("name").text(),
                            .parent = parent.empty() ? mount : armature_.bones.of(parent, entry),
                            .length = entry.number("length", 0)};
    if (!entry.flag("inheritTranslation", true) || !entry.flag("inheritReflection", true)) {
      assembly_.warn("bones inherit their parents' place and reflection even where the file says not");
    }
    if (entry.text("type", "bone") != "bone") assembly_.warn("surfaces move as plain bones");
    armature_.bones.add(entry.at("name").text(), assembly_.add_bone(bone, dials_of(entry, inherit_of(entry))));
  }

  void read_slot(const Entry& entry, bool is_nested) {
    cutout::Slot slot;
    slot.name = prefix_ + entry.at("name").text();
    slot.bone = armature_.bones.of(entry.at("parent"));
    constexpr std::array<std::string_view, 4> kModes{"normal", "multiply", "screen", "add"};
    const std::string mode = folded(entry.text("blendMode", "normal"));
    const auto blend = std::ranges::find(kModes, mode) - kModes.begin();
    if (blend == count(kModes)) assembly_.warn("the blend mode '" + mode + "' is drawn as normal");
    slot.blend = static_cast<BlendMode>(blend % count(kModes));
    if (is_nested)
      std::tie(slot.host, slot.host_showing) = std::pair(armature_.shown_as.slot, armature_.shown_as.attachment);
    const int index = assembly_.add_slot(slot, dragonbones_colour(entry, assembly_), count(armature_.slot_order));
    rig_.dials[rig_.slots[index].dials + cutout::kShown] = std::max(entry.number("displayIndex", 0), -1.0F);
    armature_.slots.add(entry.at("name").text(), index);
    armature_.slot_order.push_back(index);
  }

  void read_ik(const Entry& entry) {
    cutout::Constraint constraint;
    constraint.name = entry.at("name").text();
    constraint.bones = {armature_.bones.of(entry.at("bone"))};
    const int parent = rig_.bones[constraint.bones[0]].parent;
    if (entry.number("chain", 0) > 0 && std::ranges::contains(std::views::values(armature_.bones.places), parent)) {
      constraint.bones.insert(constraint.bones.begin(), parent);
    }
    constraint.target = armature_.bones.of(entry.at("target"));
    constraint.dials = assembly_.add_dials({entry.number("weight", 1), 0, dragonbones_bend(entry), 0, 0});
    armature_.constraints.places.emplace(constraint.name, constraint.dials);
    // The format gives no order: a constraint applies when its first bone is reached.
    const auto later = std::ranges::find_if(
        rig_.constraints, [&](const cutout::Constraint& other) { return other.bones[0] > constraint.bones[0]; });
    rig_.constraints.insert(later, std::move(constraint));
  }

  void dress(const Entry& entry) {
    const int slot = armature_.slots.of(entry.at("name"));
    if (!rig_.slots[slot].attachments.empty()) return;
    for (const Entry& display : entry.list("display")) {
      const DrawingAt at{slot, count(rig_.slots[slot].attachments)};
      Attachment attachment =
          display.value.is_null() ? Attachment() : read_display(display, at, entry.at("name").text());
      rig_.slots[slot].attachments.push_back(std::move(attachment));
    }
  }

  Attachment read_display(const Entry& display, const DrawingAt& at, const std::string& slot_name) {
    Attachment attachment;
    const std::string name = display.text("name", "");
    attachment.name = name.substr(name.find_last_of('/') + 1);
    const std::string type = display.text("type", "image");
    if (type == "image" || type == "mesh") attachment.picture = assembly_.add_picture(display.text("path", name));
    if (type == "image") {
      place_image(display, attachment);
    } else if (type == "mesh") {
      const bool is_shared = display.find("share").has_value();
      const auto [owner, source] = is_shared ? shared_mesh(display) : std::pair(slot_name, display);
      const bool takes_keys = is_shared && display.flag("inheritDeform", display.flag("inheritFFD", true));
      Armature::Deformable& mesh =
          armature_.meshes[takes_keys ? std::pair(owner, source.text("name", "")) : std::pair(slot_name, name)];
      std::vector<Linear2> to_bones = read_mesh(source, placement_of(display), at.slot, attachment);
      if (mesh.users.empty()) mesh.to_bones = to_bones;
      if (mesh.to_bones.size() == to_bones.size()) mesh.users.push_back(at);
    } else if (type == "armature") {
      nest(display, at);
    } else {
      assembly_.warn(type == "boundingBox" ? "bounding boxes are left out" : "'" + type + "' displays are left out");
    }
    return attachment;
  }

  void place_image(const Entry& display, Attachment& image) const {
    image.kind = Attachment::Kind::kRegion;
    if (image.picture == kNone) return;
    const cutout::Picture& picture = rig_.pictures[image.picture];
    const std::optional<Entry> pivot = display.find("pivot");
    image.frame = placement_of(display);
    image.frame.scale(Point2(picture.size.width, -picture.size.height) / picture.pixels_per_unit);
    image.frame.translate(pivot ? Point2(-pivot->number("x", 0.5), -pivot->number("y", 0.5)) : Point2(-0.5, -0.5));
  }

  /// The mesh that a display shares, and the name of its slot.
  [[nodiscard]] std::pair<std::string, Entry> shared_mesh(const Entry& link) const {
    const std::string name = link.at("share").text();
    for (const Entry& skin : armature_.entry.list("skin")) {
      for (const Entry& slot : skin.list("slot")) {
        for (const Entry& other : slot.list("display")) {
          if (other.value.is_object() && other.text("name", "") == name && other.find("uvs"))
            return {slot.at("name").text(), other};
        }
      }
    }
    throw InputError("{} shares the mesh '{}', and there is none; export the armature again", link.path, name);
  }

  /// Gives the maps from a key's offsets to each pull's bone.
  std::vector<Linear2> read_mesh(const Entry& entry, const Affine2& placement, int slot, Attachment& mesh) const {
    mesh.kind = Attachment::Kind::kMesh;
    Assembly::read_mesh(entry, mesh);
    const std::vector<float> places = entry.numbers("vertices");
    entry.expect(places.size() == 2 * mesh.uvs.size(), "a mesh with as many vertices as uvs");
    const std::vector<float> weights = entry.numbers("weights");
    mesh.weighted = !weights.empty();
    const std::map<int, std::pair<int, Affine2>> binds = mesh.weighted ? binds_of(entry) : decltype(binds)();
    std::vector<Linear2> to_bones;
    const auto pull = [&](int vertex, int bone, const Affine2& to_bone, float weight) {
      const Affine2 map = to_bone * upside_down();
      mesh.pulls.push_back({vertex, bone, map * Point2(places[2UL * vertex], places[2UL * vertex + 1]), weight});
      to_bones.emplace_back(map.linear());
    };
    for (int vertex = 0, at = 0; vertex < count(mesh.uvs); ++vertex) {
      if (!mesh.weighted) {
        pull(vertex, rig_.slots[slot].bone, placement, 1);
        continue;
      }
      const int pulls = at < count(weights) ? static_cast<int>(weights[at++]) : 0;
      entry.expect(pulls >= 1 && at + 2 * pulls <= count(weights), "a mesh with weights for each vertex");
      for (const int end = at + 2 * pulls; at < end; at += 2) {
        const auto bind = binds.find(static_cast<int>(weights[at]));
        entry.expect(bind != binds.end(), "a mesh that is weighted only to the bones of its bonePose");
        pull(vertex, bind->second.first, bind->second.second, weights[at + 1]);
      }
    }
    return to_bones;
  }

  /// By a bone's place in the file, its place in the rig and the map to it from the mesh.
  [[nodiscard]] std::map<int, std::pair<int, Affine2>> binds_of(const Entry& mesh) const {
    const std::vector<float> slot_pose = mesh.numbers("slotPose");
    const std::vector<float> bone_poses = mesh.numbers("bonePose");
    mesh.expect(slot_pose.size() == 6 && bone_poses.size() % 7 == 0, "a mesh with a slotPose and a bonePose");
    const std::vector<Entry> bones = armature_.entry.list("bone");
    std::map<int, std::pair<int, Affine2>> binds;
    for (int at = 0; at < count(bone_poses); at += 7) {
      const auto listed = static_cast<int>(bone_poses[at]);
      const Affine2 to_bone = matrix_at(bone_poses, at + 1).inverse() * matrix_at(slot_pose, 0);
      mesh.expect(listed >= 0 && listed < count(bones) && to_bone.matrix().allFinite(),
                  "bound to the armature's bones");
      binds.emplace(listed, std::pair(armature_.bones.of(bones[listed].at("name")), to_bone));
    }
    return binds;
  }

  void nest(const Entry& display, const DrawingAt& at) {
    const std::string name = display.text("path", display.text("name", ""));
    const std::vector<Entry> armatures = root_.list("armature");
    const auto source = std::ranges::find(armatures, name, [](const Entry& one) { return one.text("name", ""); });
    if (source == armatures.end()) {
      throw InputError("{} shows the armature '{}', and the file has none; export the whole project", display.path,
                       name);
    }
    if (std::ranges::contains(within_, name) || count(within_) >= limits::kGroupDepth) {
      throw InputError("the armature '{}' is in a cycle: it is nested in itself; remove it from the slot '{}'", name,
                       rig_.slots[at.slot].name);
    }
    const int mount = assembly_.add_bone({.name = fmt::format("{}/{}", rig_.slots[at.slot].name, at.attachment + 1),
                                          .parent = rig_.slots[at.slot].bone,
                                          .is_mount = true},
                                         dials_of(display));
    Armature inner{.entry = *source, .shown_as = at, .default_clip = played_by(display.list("actions"))};
    if (inner.default_clip.empty()) inner.default_clip = played_by(source->list("defaultActions"));
    std::vector<std::string> within = within_;
    within.push_back(name);
    ArmatureReader(root_, assembly_, inner, std::move(within)).read(mount);
    armature_.nested.push_back(std::move(inner));
  }

  const Entry& root_;
  Assembly& assembly_;
  cutout::Rig& rig_;
  Armature& armature_;
  std::vector<std::string> within_;
  std::string prefix_;
};

/// The first that no other shows. Warns of the rest of those.
Entry chief_armature(const Entry& root, Assembly& assembly) {
  const std::vector<Entry> armatures = root.list("armature");
  root.at("armature").expect(!armatures.empty(), "a list of one armature or more");
  std::vector<std::string> shown;
  for (const Entry& armature : armatures) {
    for (const Entry& skin : armature.list("skin")) {
      for (const Entry& slot : skin.list("slot")) {
        for (const Entry& display : slot.list("display")) {
          if (display.value.is_object() && display.text("type", "") == "armature")
            shown.push_back(display.text("path", display.text("name", "")));
        }
      }
    }
  }
  std::optional<Entry> chief;
  for (const Entry& armature : armatures) {
    const std::string name = armature.text("name", "");
    if (std::ranges::contains(shown, name)) continue;
    if (chief) assembly.warn("the armature '" + name + "' is left out; to use it, export it alone");
    if (!chief) chief.emplace(armature);
  }
  return chief.value_or(armatures.front());
}

}  // namespace

Vec4 dragonbones_colour(const Entry& owner, Assembly& assembly) {
  const std::optional<Entry> colour = owner.find(owner.find("color") ? "color" : "value");
  if (!colour) return Vec4::Ones();
  for (const char* offset : {"rO", "gO", "bO", "aO"}) {
    if (colour->number(offset, 0) != 0) assembly.warn("colour offsets are not applied");
  }
  return Vec4(colour->number("rM", 100), colour->number("gM", 100), colour->number("bM", 100),
              colour->number("aM", 100)) /
         100;
}

void read_dragonbones(const Entry& root, Assembly& assembly) {
  const std::string version = root.text("compatibleVersion", root.text("version", "5.5"));
  if (!version.starts_with("5.5") && !version.starts_with("5.6")) {
    throw InputError("is in version {} of the DragonBones format, and Pegbar reads 5.5; export it again as that",
                     version);
  }
  std::string& name = assembly.rig.name;
  if (name.ends_with("_ske")) name.resize(name.size() - 4);
  if (assembly.choice.pictures) {
    for (const auto& file : assembly.album.files_like(name, "_tex")) read_json_atlas(file, assembly.album.atlas);
    assembly.album.loose_folders = {name + "_texture", "texture", "library", "."};
  }
  Armature armature{chief_armature(root, assembly)};
  ArmatureReader(root, assembly, armature, {armature.entry.text("name", "")}).read(kNone);
  for (const Entry& entry : armature.entry.list("animation")) {
    assembly.rig.animations.push_back(read_dragonbones_animation(entry, armature, assembly));
  }
}

}  // namespace pegbar::formats::cutouts
