#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "formats/cutout/readers.hpp"

namespace pegbar::formats::cutouts {
namespace {

using cutout::Attachment;
using cutout::Constraint;

// A skin draws a whole figure if it fills this share of the slots that the fullest one does.
constexpr float kWholeFigure = 0.6F;

struct SpineSkin {
  std::string name;
  Entry entry;
  std::vector<std::pair<std::string, Entry>> slots;

  [[nodiscard]] std::optional<Entry> find(const std::string& slot, const std::string& attachment) const {
    const auto found = std::ranges::lower_bound(slots, slot, {}, [](const auto& one) -> auto& { return one.first; });
    return found == slots.end() || found->first != slot ? std::nullopt : found->second.find(attachment);
  }
};

class SpineReader {
 public:
  SpineReader(const Entry& root, Assembly& assembly) : root_(root), assembly_(assembly), rig_(assembly.rig) {}

  void read() {
    read_header();
    read_skins();
    for (const Entry& bone : parents_first(root_.at("bones").list())) read_bone(bone);
    for (const Entry& slot : root_.list("slots")) read_slot(slot);
    for (const SpineSkin* skin : worn_) wear(*skin);
    for (const Entry& slot : root_.list("slots")) show_setup(slot);
    read_constraints();
    if (!root_.list("physics").empty()) assembly_.warn("physics constraints are not played");
    for (const auto& [name, entry] : root_.members("animations")) {
      rig_.animations.push_back(read_spine_animation(entry, index_, assembly_));
      rig_.animations.back().name = name;
    }
  }

 private:
  void read_header() {
    const std::optional<Entry> header = root_.find("skeleton");
    const std::string version = header ? header->text("spine", "4.2") : "4.2";
    float number = 0;
    std::from_chars(version.data(), version.data() + version.size(), number);
    if (number < 3.75F || number > 4.25F) {
      throw InputError("is from Spine {}, and Pegbar reads 3.8 to 4.2; export it again with one of those versions",
                       version);
    }
    index_.is_old = number < 4;
    if (!assembly_.choice.pictures) return;
    Album& album = assembly_.album;
    for (const auto& file : album.files_like(rig_.name, ".atlas")) read_text_atlas(file, album.atlas);
    album.loose_folders = {"images", "."};
    const std::filesystem::path named = header ? header->text("images", "") : "";
    if (!named.empty() && named.is_relative()) album.loose_folders.insert(album.loose_folders.begin(), named);
  }

  void read_skins() {
    for (const Entry& skin : root_.list("skins")) {
      skins_.push_back({skin.at("name").text(), skin, skin.members("attachments")});
    }
    const auto base = std::ranges::find(skins_, "default", &SpineSkin::name);
    const std::vector<std::string> names = mapped(skins_, &SpineSkin::name);
    for (const int chosen : choose_skins(names, assembly_.choice)) worn_.insert(worn_.begin(), &skins_[chosen]);
    if (base != skins_.end()) worn_.push_back(&*base);
    if (!assembly_.choice.skins.empty() || skins_.size() < 2) return;

    const std::vector<Entry> slots = root_.list("slots");
    const std::vector<float> filled = mapped(skins_, [&](const SpineSkin& skin) {
      return static_cast<float>(std::ranges::count_if(slots, [&](const Entry& slot) {
        const auto has = [&](const SpineSkin& in) {
          return in.find(slot.text("name", ""), slot.text("attachment", ""));
        };
        return has(skin) || (base != skins_.end() && has(*base));
      }));
    });
    const float enough = kWholeFigure * std::ranges::max(filled);
    const auto first = std::ranges::find_if(filled, [&](float some) { return some >= enough; }) - filled.begin();
    worn_.insert(worn_.begin(), &skins_[first]);
    warn_of_skins(names, names[first], assembly_);
  }

  /// Whether something that asks for a skin is listed by one that is worn.
  [[nodiscard]] bool is_enabled(const Entry& thing, std::string_view list) const {
    return !thing.flag("skin", false) || std::ranges::any_of(worn_, [&](const SpineSkin* skin) {
      const std::optional<Entry> listed = skin->entry.find(list);
      return listed && std::ranges::contains(listed->names(), thing.at("name").text());
    });
  }

  void read_bone(const Entry& entry) {
    const std::optional<Entry> parent = entry.find("parent");
    const cutout::Bone bone{.name = entry.at("name").text(),
                            .parent = parent ? index_.bones.of(*parent) : kNone,
                            .length = entry.number("length", 0),
                            .active = is_enabled(entry, "bones")};
    const int place =
        assembly_.add_bone(bone, {entry.number("x", 0), entry.number("y", 0), entry.number("rotation", 0),
                                  entry.number("scaleX", 1), entry.number("scaleY", 1), entry.number("shearX", 0),
                                  entry.number("shearY", 0), static_cast<float>(spine_inherit(entry))});
    index_.bones.add(bone.name, place);
    for (int above = bone.parent; bone.active && above != kNone && !rig_.bones[above].active;) {
      rig_.bones[above].active = true;
      above = rig_.bones[above].parent;
    }
  }

  void read_slot(const Entry& entry) {
    cutout::Slot slot;
    slot.name = entry.at("name").text();
    slot.bone = index_.bones.of(entry.at("bone"));
    slot.blend = static_cast<BlendMode>(choice_of(entry, "blend", {"normal", "multiply", "screen", "additive"}));
    if (entry.find("dark") && !spine_colour(entry, "dark").head<3>().isZero()) {
      assembly_.warn("the dark colours of two-colour tints are not applied");
    }
    index_.slots.add(slot.name, assembly_.add_slot(slot, spine_colour(entry, "color"), count(rig_.slots)));
  }

  void wear(const SpineSkin& skin) {
    for (const auto& [slot_name, attachments] : skin.slots) {
      const int slot = index_.slots.of(slot_name, attachments);
      std::vector<Attachment>& known = rig_.slots[slot].attachments;
      for (const auto& [name, entry] : attachments.members()) {
        if (std::ranges::contains(known, name, &Attachment::name)) continue;
        std::array<std::string, 3> owner{skin.name, slot_name, name};
        known.push_back(read_attachment(entry, slot, owner));
        known.back().name = name;
        index_.deformed[owner].push_back({slot, count(known) - 1});
      }
    }
  }

  void show_setup(const Entry& entry) {
    const cutout::Slot& slot = rig_.slots[index_.slots.of(entry.at("name"))];
    rig_.dials[slot.dials + cutout::kShown] = place_of_attachment(slot, entry.text("attachment", ""));
  }

  /// A linked mesh that takes its parent's keys changes `owner` to that.
  Attachment read_attachment(const Entry& entry, int slot, std::array<std::string, 3>& owner) {
    enum Type { kRegion, kMesh, kLinkedMesh, kClipping, kPath, kBoundingBox, kPoint };
    const int type =
        choice_of(entry, "type", {"region", "mesh", "linkedmesh", "clipping", "path", "boundingbox", "point"});
    Attachment attachment;
    if (type <= kLinkedMesh) {
      attachment.picture = assembly_.add_picture(picture_name(entry, owner[2]));
      attachment.colour = spine_colour(entry, "color");
    }
    if (type == kRegion) {
      place_region(entry, attachment);
    } else if (type <= kLinkedMesh) {
      const Entry source = entry.find("parent") ? linked_source(entry, owner) : entry;
      attachment.kind = Attachment::Kind::kMesh;
      Assembly::read_mesh(source, attachment);
      read_pulls(source, count(attachment.uvs), slot, attachment);
    } else if (type == kClipping) {
      attachment.kind = Attachment::Kind::kMask;
      read_pulls(entry, static_cast<int>(entry.at("vertexCount").number()), slot, attachment);
      if (const std::optional<Entry> end = entry.find("end")) attachment.mask_end = index_.slots.of(*end);
    } else if (type == kPath) {
      attachment.kind = Attachment::Kind::kPath;
      read_pulls(entry, static_cast<int>(entry.at("vertexCount").number()), slot, attachment);
      entry.expect(attachment.vertices() >= 6 && attachment.vertices() % 3 == 0, "a path of two knots or more");
      attachment.closed = entry.flag("closed", false);
      if (!entry.flag("constantSpeed", true)) attachment.lengths = entry.numbers("lengths");
    } else {
      assembly_.warn("bounding boxes and points are left out");
    }
    return attachment;
  }

  std::string picture_name(const Entry& entry, const std::string& key) {
    std::string name = entry.text("path", entry.text("name", key));
    const std::optional<Entry> sequence = entry.find("sequence");
    if (!sequence) return name;
    assembly_.warn(fmt::format("the image sequence '{}' shows only the frame that it is set up with", name));
    return fmt::format("{}{:0{}}", name, cvRound(sequence->number("start", 1) + sequence->number("setup", 0)),
                       std::clamp(cvRound(sequence->number("digits", 0)), 1, 20));
  }

  void place_region(const Entry& entry, Attachment& region) const {
    const cv::Size own = region.picture == kNone ? cv::Size() : rig_.pictures[region.picture].size;
    const Point2 size(entry.number("width", static_cast<float>(own.width)) * entry.number("scaleX", 1),
                      -entry.number("height", static_cast<float>(own.height)) * entry.number("scaleY", 1));
    region.kind = Attachment::Kind::kRegion;
    region.frame = affine_of(turn_by(entry.number("rotation", 0) * kDegree) * size.asDiagonal(),
                             {entry.number("x", 0), entry.number("y", 0)});
    region.frame.translate(Point2(-0.5, -0.5));
  }

  Entry linked_source(const Entry& link, std::array<std::string, 3>& owner) const {
    const std::array<std::string, 3> parent{link.text("skin", "default"), owner[1], link.at("parent").text()};
    const auto skin = std::ranges::find(skins_, parent[0], &SpineSkin::name);
    const std::optional<Entry> source = skin == skins_.end() ? std::nullopt : skin->find(parent[1], parent[2]);
    if (!source || !source->find("uvs")) {
      throw InputError("{} is linked to the mesh '{}' of the skin '{}', and there is none; export that skin too",
                       link.path, parent[2], parent[0]);
    }
    if (link.flag("timelines", link.flag("deform", true))) owner = parent;
    return *source;
  }

  /// Plain vertices are pairs. Weighted ones are a count, then that many of: a bone, x, y and a weight.
  void read_pulls(const Entry& entry, int vertices, int slot, Attachment& attachment) const {
    const Entry list = entry.at("vertices");
    const std::vector<float> numbers = list.numbers();
    attachment.weighted = count(numbers) != 2 * vertices;
    int at = 0;
    for (int vertex = 0; vertex < vertices; ++vertex) {
      if (!attachment.weighted) {
        attachment.pulls.push_back({vertex, rig_.slots[slot].bone, {numbers[at], numbers[at + 1]}});
        at += 2;
        continue;
      }
      const int pulls = at < count(numbers) ? static_cast<int>(numbers[at++]) : 0;
      list.expect(pulls >= 1 && at + 4 * pulls <= count(numbers), "a place for each vertex");
      for (const int end = at + 4 * pulls; at < end; at += 4) {
        const auto listed = static_cast<int>(numbers[at]);
        list.expect(listed >= 0 && listed < count(rig_.bones), "weighted to bones that the skeleton has");
        const int bone = index_.bones.places.at(root_.value["bones"][listed]["name"]);
        attachment.pulls.push_back({vertex, bone, {numbers[at + 1], numbers[at + 2]}, numbers[at + 3]});
      }
    }
  }

  [[nodiscard]] Constraint read_constraint(const Entry& entry, Constraint::Kind kind) const {
    Constraint constraint;
    constraint.name = entry.at("name").text();
    constraint.kind = kind;
    for (const Entry& bone : entry.at("bones").list()) constraint.bones.push_back(index_.bones.of(bone));
    constraint.target = (kind == Constraint::Kind::kPath ? index_.slots : index_.bones).of(entry.at("target"));
    constraint.uniform = entry.flag("uniform", false);
    constraint.local = entry.flag("local", false);
    constraint.relative = entry.flag("relative", false);
    constraint.offsets = {entry.number("x", 0),      entry.number("y", 0),      entry.number("rotation", 0),
                          entry.number("scaleX", 0), entry.number("scaleY", 0), 0,
                          entry.number("shearY", 0)};
    constraint.position_is_share = choice_of(entry, "positionMode", {"percent", "fixed"}) == 0;
    constraint.spacing = static_cast<Constraint::Spacing>(
        choice_of(entry, "spacingMode", {"length", "fixed", "percent", "proportional"}));
    constraint.heading =
        static_cast<Constraint::Heading>(choice_of(entry, "rotateMode", {"tangent", "chain", "chainScale"}));
    const std::vector<int>& bones = constraint.bones;
    const bool is_limb = bones.size() == 1 || (bones.size() == 2 && rig_.bones[bones[1]].parent == bones[0]);
    entry.expect(kind != Constraint::Kind::kIk || is_limb, "a constraint on one bone, or on a bone and its child");
    return constraint;
  }

  void read_constraints() {
    constexpr std::array<std::string_view, 3> kLists{"ik", "transform", "path"};
    std::multimap<float, Constraint> by_order;
    for (int kind = 0; kind < count(kLists); ++kind) {
      for (const Entry& entry : root_.list(kLists[kind])) {
        Constraint constraint = read_constraint(entry, static_cast<Constraint::Kind>(kind));
        constraint.active = is_enabled(entry, kLists[kind]);
        constraint.dials = assembly_.add_dials(spine_mixes(entry, constraint.kind));
        if (constraint.kind == Constraint::Kind::kPath) {
          assembly_.add_dials({entry.number("position", 0), entry.number("spacing", 0)});
        }
        index_.constraints[kind].add(constraint.name, constraint.dials);
        by_order.emplace(entry.number("order", 0), std::move(constraint));
      }
    }
    for (auto& [order, constraint] : by_order) rig_.constraints.push_back(std::move(constraint));
  }

  const Entry& root_;
  Assembly& assembly_;
  cutout::Rig& rig_;
  SpineIndex index_;
  std::vector<SpineSkin> skins_;
  std::vector<const SpineSkin*> worn_;  ///< The one that has the last word first.
};

}  // namespace

std::vector<float> spine_mixes(const Entry& entry, Constraint::Kind kind) {
  if (kind == Constraint::Kind::kIk) {
    return {entry.number("mix", 1), entry.number("softness", 0), entry.flag("bendPositive", true) ? 1.0F : -1.0F,
            static_cast<float>(entry.flag("compress", false)), static_cast<float>(entry.flag("stretch", false))};
  }
  const float x = entry.number("mixX", entry.number("translateMix", 1));
  std::vector mixes{entry.number("mixRotate", entry.number("rotateMix", 1)), x, entry.number("mixY", x)};
  if (kind == Constraint::Kind::kPath) return mixes;
  const float scale = entry.number("mixScaleX", entry.number("scaleMix", 1));
  mixes.insert(mixes.end(),
               {scale, entry.number("mixScaleY", scale), entry.number("mixShearY", entry.number("shearMix", 1))});
  return mixes;
}

Vec4 spine_colour(const Entry& entry, std::string_view key) {
  const std::optional<Entry> member = entry.find(key);
  return member ? member->colour() : Vec4::Ones();
}

cutout::Inherit spine_inherit(const Entry& entry) {
  return static_cast<cutout::Inherit>(
      choice_of(entry, entry.find("inherit") ? "inherit" : "transform",
                {"normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"}));
}

void read_spine(const Entry& root, Assembly& assembly) {
  SpineReader(root, assembly).read();
}

}  // namespace pegbar::formats::cutouts
