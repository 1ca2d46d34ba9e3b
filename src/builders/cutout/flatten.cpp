#include "builders/cutout/bake.hpp"
#include "builders/cutout/binding.hpp"
#include "builders/rigging/weights.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "rig/card.hpp"

namespace pegbar::cutout {
namespace {

using Kind = Attachment::Kind;

// In the rig's units, which are pixels as a rule. Drawings that were bound farther apart cannot share a skin.
constexpr double kSameBind = 0.2;

Eigen::AlignedBox2d setup_bounds(const Rig& rig, const Moment& setup) {
  Eigen::AlignedBox2d box;
  for (int slot = 0; slot < count(rig.slots); ++slot) {
    if (setup.slots[slot].shown == kNone) continue;
    const Attachment& shown = rig.slots[slot].attachments[setup.slots[slot].shown];
    if (shown.kind == Kind::kMesh) {
      for (const Point2& vertex : setup.vertices(shown)) box.extend(vertex);
    }
    for (int corner = 0; corner < 4 && shown.kind == Kind::kRegion; ++corner) {
      box.extend(setup.bones[rig.slots[slot].bone] * shown.frame * Point2(corner & 1, corner >> 1));
    }
  }
  if (!box.isEmpty() && box.sizes().y() > 1e-3) return box;
  for (const Affine2& bone : setup.bones) box.extend(bone.translation());
  return box.extend(box.min() + Point2::Ones());
}

class Flattener {
 public:
  Flattener(const Rig& rig, float height) : rig_(rig), setup_(moment_of(rig, {}, 0)), character_(flat_.character) {
    const Eigen::AlignedBox2d box = setup_bounds(rig, setup_);
    flat_.metres_per_unit = height / box.sizes().y();
    const double zoom = std::min(1.0, (limits::kImageSide - 2) / box.sizes().maxCoeff());
    const Eigen::Vector2i low = (zoom * box.min()).array().floor().cast<int>();
    const Eigen::Vector2i high = (zoom * box.max()).array().ceil().cast<int>().max(low.array() + 1);
    character_.views = {{"front", 0, high.x() - low.x(), high.y() - low.y(),
                         static_cast<float>(zoom / flat_.metres_per_unit), Vec2(-low.x(), high.y())}};
  }

  Flattened flatten() && {
    character_.name = rig_.name;
    character_.puppet.emplace();
    for (const Bone& bone : rig_.bones) character_.joints.push_back({bone.name, bone.parent, {}});
    for (int slot = 0; slot < count(rig_.slots); ++slot) add_slot(slot);
    for (int part = 0; part < count(character_.parts); ++part) finish_part(part);
    const rig::Pose rest = pose_of(rig_, flat_, setup_);
    for (int joint = 0; joint < count(rest.joints); ++joint) character_.joints[joint].rest = rest.joints[joint];
    for (int index = 0; index < count(rest.parts); ++index) {
      Part& part = character_.parts[index];
      const rig::PartState& state = rest.parts[index];
      std::tie(part.shown, part.order, part.tint, part.visible) =
          std::tie(state.shown, state.order, state.tint, state.visible);
      if (part.tint.w() == 0) part.tint.w() = 1;
    }
    return std::move(flat_);
  }

 private:
  [[nodiscard]] Affine2 in_metres(const Affine2& map) const {
    return affine_of(map.linear(), map.translation() * flat_.metres_per_unit);
  }

  int add_part(int slot, const std::string& name) {
    Part& part = character_.parts.emplace_back();
    part.name = name;
    part.joint = rig_.slots[slot].bone;
    part.blend = rig_.slots[slot].blend;
    flat_.part_slots.push_back(slot);
    flat_.morph_dials.emplace_back();
    binds_.emplace_back();
    skin_places_.emplace_back();
    mask_ends_.emplace_back();
    return count(character_.parts) - 1;
  }

  /// A slot is one part, but for masks and for meshes that were bound in a pose of their own.
  void add_slot(int index) {
    const Slot& slot = rig_.slots[index];
    flat_.places.emplace_back(slot.attachments.size());
    int shared = kNone;
    for (int which = 0; which < count(slot.attachments); ++which) {
      const Attachment& attachment = slot.attachments[which];
      const bool is_mask = attachment.kind == Kind::kMask && attachment.vertices() > 2;
      if (!is_mask && attachment.picture == kNone) continue;
      const bool stands_apart = is_mask || (attachment.weighted && shared != kNone &&
                                            bind_mesh(attachment, setup_, binds_[shared]).miss >
                                                bind_mesh(attachment, setup_, {}).miss + kSameBind);
      if (!stands_apart && shared == kNone) shared = add_part(index, slot.name);
      const int part = stands_apart ? add_part(index, slot.name + "/" + attachment.name) : shared;
      if (is_mask) mask_ends_[part] = attachment.mask_end;
      flat_.places[index][which] = {part, count(character_.parts[part].alternates)};
      Mesh mesh = attachment.kind == Kind::kRegion ? region_of(attachment) : mesh_of(attachment, part);
      character_.parts[part].alternates.push_back({attachment.name, {std::move(mesh)}});
    }
  }

  Mesh region_of(const Attachment& region) {
    const Picture& picture = rig_.pictures[region.picture];
    const Point2 pixel = Point2(picture.size.width, picture.size.height).cwiseMax(1).cwiseInverse();
    const Affine2 placement = Eigen::Scaling(flat_.metres_per_unit) * region.frame * pixel.asDiagonal();
    auto [known, is_new] = cards_.try_emplace(region.picture);
    if (is_new)
      known->second = rig::add_card(character_, picture.name, picture.paint, Affine2::Identity(), picture.smooth);
    Mesh card = known->second;
    for (Vec3& point : card.surface.points) point = in_space(placement * on_plane(point));
    return card;
  }

  void paint_mesh(const Attachment& attachment, Mesh& mesh) {
    const Picture& picture = rig_.pictures[attachment.picture];
    const cv::Rect box = rig::with_margin({{}, picture.size});
    const auto [known, is_new] = materials_.try_emplace(attachment.picture);
    if (is_new) known->second = rig::add_picture(character_, picture.name, picture.paint, box, picture.smooth);
    mesh.material = known->second;
    for (const Vec2& uv : attachment.uvs) {
      const Vec2 pixel = uv.cwiseProduct(Vec2(picture.size.width, picture.size.height));
      mesh.uvs.emplace_back((pixel - Vec2(box.x, box.y)).cwiseQuotient(Vec2(box.width, box.height)));
    }
  }

  void weigh(const Attachment& attachment, int part, Mesh& mesh) {
    std::map<int, int>& places = skin_places_[part];
    for (const Pull& pull : attachment.pulls) places.try_emplace(pull.bone, count(places));
    Eigen::VectorXf weights = Eigen::VectorXf::Zero(count(places));
    for (int i = 0; i < count(attachment.pulls); ++i) {
      const Pull& pull = attachment.pulls[i];
      weights[places[pull.bone]] += std::max(pull.weight, 2e-4F);
      if (i + 1 < count(attachment.pulls) && attachment.pulls[i + 1].vertex == pull.vertex) continue;
      mesh.influences.push_back(builders::strongest_four(weights));
      weights.setZero();
    }
  }

  Mesh mesh_of(const Attachment& attachment, int part) {
    Mesh mesh;
    const int own_bone = character_.parts[part].joint;
    const Binding binding =
        bind_mesh(attachment, setup_, attachment.weighted ? binds_[part] : Binds{{own_bone, Affine2::Identity()}});
    for (const Point2& vertex : binding.vertices)
      mesh.surface.points.push_back(in_space(Point2(vertex * flat_.metres_per_unit)));
    mesh.surface.triangles = attachment.triangles;
    if (attachment.kind == Kind::kMesh) paint_mesh(attachment, mesh);
    for (int corner = 2; attachment.kind == Kind::kMask && corner < attachment.vertices(); ++corner) {
      mesh.surface.triangles.push_back({0, corner - 1, corner});
    }
    if (attachment.weighted) {
      binds_[part] = binding.binds;
      weigh(attachment, part, mesh);
    }
    std::vector<int>& dials = flat_.morph_dials[part];
    mesh.morphs.resize(dials.size());
    for (const Deform& deform : attachment.deforms) {
      std::vector offsets(attachment.vertices(), Vec3::Zero().eval());
      for (int i = 0; i < count(attachment.pulls); ++i) {
        const Pull& pull = attachment.pulls[i];
        const Linear2 from_bone = binding.binds.at(pull.bone).linear().inverse();
        offsets[pull.vertex] += in_space(Point2(from_bone * deform.offsets[i] * pull.weight * flat_.metres_per_unit));
      }
      dials.push_back(deform.dial);
      mesh.morphs.push_back({fmt::format("{} {}", attachment.name, dials.size()), std::move(offsets), {}});
    }
    return mesh;
  }

  void finish_part(int index) {
    Part& part = character_.parts[index];
    part.morph_weights.resize(flat_.morph_dials[index].size());
    if (const std::optional<int> end = mask_ends_[index]) {
      // The slot that it ends at may draw nothing.
      const auto after = std::ranges::upper_bound(flat_.part_slots, *end);
      part.mask_end =
          after == flat_.part_slots.begin() ? index : static_cast<int>(after - flat_.part_slots.begin() - 1);
    }
    if (skin_places_[index].empty()) return;
    const std::size_t size = skin_places_[index].size();
    Skin skin{std::vector<int>(size), std::vector<Affine>(size)};
    for (const auto& [bone, place] : skin_places_[index]) {
      skin.joints[place] = bone;
      skin.inverse_binds[place] = in_space(in_metres(binds_[index][bone]));
    }
    part.skin = count(character_.skins);
    character_.skins.push_back(std::move(skin));
  }

  const Rig& rig_;
  Moment setup_;
  Flattened flat_;
  Character& character_;
  std::map<int, Mesh> cards_;     ///< By picture, in its pixels.
  std::map<int, int> materials_;  ///< By picture, for meshes.
  std::vector<Binds> binds_;      ///< By part, as are those below.
  std::vector<std::map<int, int>> skin_places_;
  std::vector<std::optional<int>> mask_ends_;
};

}  // namespace

Flattened flatten_rig(const Rig& rig, float height) {
  if (rig.bones.empty()) throw InputError("has no bones; export a skeleton");
  return Flattener(rig, height).flatten();
}

}  // namespace pegbar::cutout
