#include <map>
#include <set>

#include "core/lists.hpp"
#include "formats/gltf.hpp"
#include "formats/gltf/extras.hpp"
#include "formats/gltf/materials.hpp"
#include "formats/gltf/meshes.hpp"
#include "formats/gltf/skeleton.hpp"
#include "formats/gltf/tracks.hpp"
#include "formats/gltf/turning.hpp"
#include "rig/pose.hpp"

namespace pegbar::formats {
namespace gltf {
namespace {

// Metres between flat parts of neighbouring order: a 24-bit depth buffer resolves it from several metres away.
constexpr float kOrderStep = 0.0002F;
// Too small to see. Some engines cannot invert a scale of zero.
constexpr float kHiddenScale = 1e-5F;
// glTF has no blend modes; what lies under such a part should at least show through.
constexpr float kBlendedOpacity = 0.5F;

bool is_switch(Channel channel) {
  return channel == Channel::kOrder || channel == Channel::kVisible || channel == Channel::kAlternate;
}

/// Only flat parts tie in depth, and to move a solid one would spoil the model.
bool is_flat(const Part& part) {
  Box3 box;
  for (const Alternate& alternate : part.alternates) {
    for (const Mesh& mesh : alternate.meshes) box.extend(geometry::bounds(mesh.surface));
  }
  return !box.isEmpty() && box.sizes().z() < kOrderStep;
}

void add_places(const Mesh& mesh, std::set<int>& used) {
  for (const Influences& vertex : mesh.influences) {
    for (int i = 0; i < 4; ++i) {
      if (vertex.weights[i] > 0) used.insert(vertex.joints[i]);
    }
  }
}

class Writer {
 public:
  explicit Writer(const Character& character)
      : character_(character), skeleton_(character, model_), parts_(character.parts.size()) {}

  Bytes write(const std::optional<CaptureSpace>& space) && {
    model_.asset.generator = "Pegbar";
    model_.defaultScene = 0;
    model_.scenes.emplace_back().name = valid_utf8(character_.name);
    model_.scenes[0].nodes = {skeleton_.root()};
    baking_.joints = count(character_.joints);
    baking_.skins = count(character_.skins);
    baking_.materials = count(character_.materials);
    for (int joint = 0; joint < baking_.joints; ++joint) {
      const Joint& own = character_.joints[joint];
      if (skeleton_.is_sheared(joint) || model_.nodes[joint].name != own.name) {
        baking_.altered_joints.push_back({joint, own.name, own.rest});
      }
    }
    add_textures(model_, character_.textures);
    for (const Material& material : character_.materials) add_material(model_, material);
    for (const Skin& skin : character_.skins) add_skin(skin);
    survey_parts();
    for (int part = 0; part < count(parts_); ++part) add_part(part);
    for (const Clip& clip : character_.clips) add_clip(clip);
    Extras extras{character_.ink, character_.views, baking_, space, character_.puppet};
    if (character_.turning) add_turning(*character_.turning, mapped(parts_, &PartNodes::skins), model_, extras);
    write_extras(extras, model_);
    return save_model(model_);
  }

 private:
  struct PartNodes {
    bool flat = false;
    bool switched = false;      ///< Whether a clip hides, swaps or reorders it.
    std::vector<int> meshes;    ///< The nodes of those alternates that have a mesh.
    std::vector<int> switches;  ///< For each alternate, the node whose scale hides it and whose z orders it.
    std::vector<int> skins;     ///< For each alternate, if it is skinned.
  };

  void add_skin(const Skin& skin) {
    tinygltf::Skin added;
    added.joints = skin.joints;
    added.inverseBindMatrices = add_floats(model_, inverse_bind_numbers(skin), TINYGLTF_TYPE_MAT4);
    // Skins that share their skeleton open in Blender as one armature, which takes the skin's name.
    added.skeleton = skeleton_.root();
    added.name = valid_utf8(character_.name);
    model_.skins.push_back(std::move(added));
  }

  void survey_parts() {
    for (int i = 0; i < count(parts_); ++i) {
      parts_[i].flat = is_flat(character_.parts[i]);
      if (parts_[i].flat) flat_orders_.insert(character_.parts[i].order);
    }
    for (const Clip& clip : character_.clips) {
      for (const Track& track : clip.tracks) {
        if (!is_switch(track.channel) || character_.parts[track.target].mask_end != kNone) continue;
        const bool orders = track.channel == Channel::kOrder;
        if (!orders || parts_[track.target].flat) parts_[track.target].switched = true;
        if (!orders || !parts_[track.target].flat) continue;
        for (const float time : track.times) {
          flat_orders_.insert(rig::sample(character_, {"", {track}}, time).parts[track.target].order);
        }
      }
    }
  }

  [[nodiscard]] float lift(int part, int order) const {
    if (!parts_[part].flat) return 0;
    return kOrderStep * static_cast<float>(std::distance(flat_orders_.begin(), flat_orders_.lower_bound(order)));
  }

  int baked_material(const Part& part, int index) {
    if (part.tint == Vec4::Ones() && part.blend == BlendMode::kNormal) return index;
    Material material = index == kNone ? Material() : character_.materials[index];
    material.name += "." + part.name;
    material.colour.array() *= part.tint.array();
    if (part.blend != BlendMode::kNormal) material.colour.w() *= kBlendedOpacity;
    if (part.tint.w() < 1 || part.blend != BlendMode::kNormal) material.alpha = AlphaMode::kBlend;
    return add_material(model_, material);
  }

  /// The meshes as other programs should see them. Notes in `record` how to get the originals back.
  std::vector<Mesh> baked_meshes(const Part& part, const Alternate& alternate, AlternateRecord& record) {
    std::vector<Mesh> meshes = alternate.meshes;
    std::erase_if(meshes, [](const Mesh& mesh) { return mesh.surface.triangles.empty(); });
    for (Mesh& mesh : meshes) {
      for (Vec3& point : mesh.surface.points) point.z() += record.lift;
      record.materials.push_back(mesh.material);
      mesh.material = baked_material(part, mesh.material);
      mesh.morphs.resize(part.morph_weights.size());
      if (part.skin == kNone) mesh.influences.clear();
    }
    return meshes;
  }

  AlternateRecord add_alternate(int index, const Part& part, int which) {
    const Alternate& alternate = character_.parts[index].alternates[which];
    const std::string name = which == part.shown ? part.name : part.name + "." + alternate.name;
    const bool shown = part.visible && which == part.shown && part.mask_end == kNone;
    const Transform rest{.scale = Vec3::Constant(shown ? 1 : kHiddenScale)};
    AlternateRecord record{alternate.name, kNone, lift(index, part.order), {}};
    const std::vector<Mesh> meshes = baked_meshes(part, alternate, record);

    std::set<int> used;
    for (const Mesh& mesh : meshes) add_places(mesh, used);
    // A sweep may follow any joint.
    for (int place = 0; character_.turning && place < count(character_.skins[part.skin].joints); ++place)
      used.insert(place);
    if (used.empty()) {
      record.node = skeleton_.add_node(name, part.joint == kNone ? skeleton_.root() : part.joint, rest);
      parts_[index].switches.push_back(record.node);
    } else {
      record.node = skeleton_.add_node(name, kNone);
      model_.scenes[0].nodes.push_back(record.node);
      int skin = part.skin;
      if (parts_[index].switched || !shown) {
        parts_[index].switches.push_back(skeleton_.add_node(name + ".switch", skeleton_.root(), rest));
        skin = skeleton_.add_skin_under(parts_[index].switches.back(), skin, used);
      }
      if (!meshes.empty()) model_.nodes[record.node].skin = skin;
      parts_[index].skins.push_back(skin);
    }
    if (!meshes.empty()) {
      model_.nodes[record.node].mesh = add_meshes(model_, meshes, part.morph_weights);
      model_.nodes[record.node].name = model_.meshes.back().name = valid_utf8(name);
      parts_[index].meshes.push_back(record.node);
    }
    return record;
  }

  void add_part(int index) {
    PartRecord record{character_.parts[index], {}};
    std::size_t morphs = record.part.morph_weights.size();
    for (const Alternate& alternate : std::exchange(record.part.alternates, {})) {
      for (const Mesh& mesh : alternate.meshes) morphs = std::max(morphs, mesh.morphs.size());
    }
    record.part.morph_weights.resize(morphs);
    for (int which = 0; which < count(character_.parts[index].alternates); ++which) {
      record.alternates.push_back(add_alternate(index, record.part, which));
    }
    baking_.parts.push_back(std::move(record));
  }

  /// Steps each alternate's switch at every key of the part's order, visibility and choice of alternate.
  void animate_switches(int part, const Clip& switching, tinygltf::Animation& animation) {
    std::set<float> times;
    for (const Track& track : switching.tracks) times.insert(track.times.begin(), track.times.end());
    std::vector<rig::PartState> states;
    states.reserve(times.size());
    for (const float time : times) states.push_back(rig::sample(character_, switching, time).parts[part]);
    const Track stepped{Channel::kScale, 0, Interpolation::kStep, {times.begin(), times.end()}, {}};

    Track depth = stepped;
    depth.channel = Channel::kTranslation;
    for (const rig::PartState& state : states) {
      depth.values.insert(depth.values.end(),
                          {0, 0, lift(part, state.order) - lift(part, character_.parts[part].order)});
    }
    if (parts_[part].flat) add_track(model_, depth, parts_[part].switches, animation);
    for (int which = 0; which < count(parts_[part].switches); ++which) {
      Track size = stepped;
      for (const rig::PartState& state : states) {
        size.values.insert(size.values.end(), 3, state.visible && state.shown == which ? 1 : kHiddenScale);
      }
      add_track(model_, size, {parts_[part].switches[which]}, animation);
    }
  }

  void add_clip(const Clip& clip) {
    tinygltf::Animation animation;
    animation.name = valid_utf8(clip.name);
    ClipRecord record{{clip.name, {}}, kNone};
    std::map<int, Clip> switching;
    for (const Track& track : live_tracks(clip)) {
      bool held = false;
      if (track.channel <= Channel::kShear) {
        skeleton_.animate(track, animation);
        held = track.channel == Channel::kScale ||
               (track.channel != Channel::kShear && !skeleton_.is_sheared(track.target));
      } else if (track.channel == Channel::kMorphWeights) {
        add_track(model_, track, parts_[track.target].meshes, animation);
        held = !parts_[track.target].meshes.empty();
      } else if (is_switch(track.channel) && parts_[track.target].switched) {
        switching[track.target].tracks.push_back(track);
      }
      if (!held) record.clip.tracks.push_back(track);
    }
    for (const auto& [part, tracks] : switching) animate_switches(part, tracks, animation);
    if (!animation.channels.empty()) record.animation = add(model_.animations, std::move(animation));
    baking_.clips.push_back(std::move(record));
  }

  const Character& character_;
  tinygltf::Model model_;
  Skeleton skeleton_;
  std::vector<PartNodes> parts_;
  std::set<int> flat_orders_;  ///< Every order that a flat part ever has.
  Baking baking_;
};

}  // namespace
}  // namespace gltf

Bytes encode_glb(const Character& character) {
  return gltf::Writer(character).write(std::nullopt);
}

Bytes encode_glb(const Character& character, const CaptureSpace& space) {
  return gltf::Writer(character).write(space);
}

}  // namespace pegbar::formats
