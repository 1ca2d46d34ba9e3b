#include "builders/cutout/solid.hpp"

#include "builders/cutout/depths.hpp"
#include "builders/rigging/weights.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "rig/deform.hpp"
#include "rig/transform.hpp"

namespace pegbar::cutout {
namespace {

// A limb that keeps more than the first share of its length is squashed, and one under the second is foreshortened.
constexpr float kSquashed = 0.98F;
constexpr float kForeshortened = 0.85F;

constexpr float kBoldestInk = 0.005F;  // Of the height. Painted sprites have dark rims that are shading, and no line.

/// A point of a mesh, as shares of three of its vertices.
struct Footing {
  Triangle corners{};
  Vec3 shares = Vec3::UnitX();

  [[nodiscard]] Vec3 among(const std::vector<Vec3>& points) const {
    return shares[0] * points[corners[0]] + shares[1] * points[corners[1]] + shares[2] * points[corners[2]];
  }
};

/// The place on the triangles that is nearest to a point, as seen along z.
Footing footing_on(const std::vector<Vec3>& points, const std::vector<Triangle>& triangles, const Vec3& point) {
  Footing best;
  float nearest = std::numeric_limits<float>::max();
  for (const Triangle& corners : triangles) {
    const auto from = [&](int k) -> Vec2 { return (points[corners[k % 3]] - point).head<2>(); };
    Vec3 shares(geometry::cross(from(1), from(2)), geometry::cross(from(2), from(0)),
                geometry::cross(from(0), from(1)));
    if (shares.sum() == 0) continue;
    shares = (shares / shares.sum()).cwiseMax(0);
    shares /= shares.sum();
    const float distance = (shares[0] * from(0) + shares[1] * from(1) + shares[2] * from(2)).squaredNorm();
    if (distance < nearest) std::tie(nearest, best) = std::pair(distance, Footing{corners, shares});
  }
  return best;
}

/// Moves the surfaces that were built onto the flat character's own bones. It works in that character's space, with z
/// toward the viewer, and turns the result to face +Z by its roots alone.
class Rerigger {
 public:
  Rerigger(const Character& flat, const SetupSheet& setup, Character built, std::map<int, int> limb_bones)
      : flat_(flat),
        setup_(setup),
        built_(std::move(built)),
        solid_(flat),
        limb_bones_(std::move(limb_bones)),
        flat_rest_(rig::rest_pose(flat)),
        flat_world_(rig::world_transforms(flat, flat_rest_)),
        rises_(flat.joints.size()) {
    const ArtView& view = built_.views.front();
    scale_ = view.pixels_per_metre / setup.view.pixels_per_metre;
    const Vec2 shift = (setup.view.origin - view.origin) / setup.view.pixels_per_metre;
    standing_ = Eigen::AngleAxisf(radians(view.yaw), Vec3::UnitY()) * Eigen::Translation3f(shift.x(), -shift.y(), 0);
  }

  Character rerig() {
    solid_.puppet.reset();
    solid_.views = built_.views;
    for (ArtView& view : solid_.views) view.pixels_per_metre /= scale_;
    solid_.ink = built_.ink.value_or(Ink());
    solid_.ink->width = scale_ * std::min(solid_.ink->width, kBoldestInk);
    skin_ = count(solid_.skins);
    for (Material material : built_.materials) {
      material.texture += count(solid_.textures);
      solid_.materials.push_back(material);
    }
    solid_.textures.append_range(built_.textures);
    std::vector<Surfaced> surfaced;
    for (const Part& part : built_.parts) {
      const int index = setup_.parts[std::ranges::find(setup_.sheet.parts, part.name) - setup_.sheet.parts.begin()];
      for (const Alternate& alternate : part.alternates)
        surfaced.push_back({index, std::stoi(alternate.name), alternate.meshes.front()});
    }
    parallel_for(count(surfaced), [&](int k) { drape(surfaced[k]); });
    give_depth(surfaced);
    for (Surfaced& one : surfaced) adopt(one);
    tidy();
    return solid_;
  }

  /// From a pose of the flat character to one of the solid.
  void lift(rig::Pose& pose) const {
    const std::vector<Affine> flat_world =
        limb_bones_.empty() ? std::vector<Affine>() : rig::world_transforms(flat_, pose);
    std::vector<Affine> world;
    std::vector<bool> tilted;
    for (int joint = 0; joint < count(pose.joints); ++joint) {
      Transform& local = pose.joints[joint];
      const int parent = flat_.joints[joint].parent;
      const Affine above = parent == kNone ? Affine::Identity() : world[parent];
      local.translation.z() = rises_[joint];
      local.scale.z() = std::abs(local.scale.y());
      world.push_back(above * rig::to_affine(local));
      const float dive = limb_bones_.contains(joint) ? dive_of(joint, flat_world[joint]) : 0;
      tilted.push_back(dive != 0);
      if (dive != 0 || (parent != kNone && tilted[parent])) {
        Eigen::Matrix3f axes = flat_world[joint].linear();
        axes(2, 0) = dive;
        const Vec3 normal = axes.col(0).cross(axes.col(1)).normalized();
        axes.col(2) = std::copysign(axes.col(1).norm(), normal.z()) * normal;
        world.back().linear() = axes;
        world.back().translation().head<2>() = flat_world[joint].translation().head<2>();
        local = rig::to_transform(above.inverse() * world.back());
      }
      if (parent != kNone) continue;
      local.translation = standing_ * local.translation;
      local.rotation = Quat(standing_.linear()) * local.rotation;
    }
    for (int part = 0; part < count(pose.parts); ++part) {
      rig::PartState& state = pose.parts[part];
      state.order = flat_.parts[part].order;
      state.visible = state.visible && flat_.parts[part].mask_end == kNone;
      if (const int host = setup_.hosts[part]; host != kNone) state.morph_weights = pose.parts[host].morph_weights;
      if (std::ranges::contains(setup_.parts, part))
        state.tint = state.tint.cwiseQuotient(flat_.parts[part].tint.cwiseMax(1e-3F)).cwiseMin(1);
    }
  }

 private:
  /// A built mesh, for one of the flat character's drawings.
  struct Surfaced {
    int part = 0;
    int alternate = 0;
    Mesh mesh;
  };

  /// How far the end of a bone's x axis must leave the picture for the bone to keep its proportions.
  [[nodiscard]] float dive_of(int joint, const Affine& now) const {
    const auto slimness = [](const Affine& world) {
      return world.linear().col(0).norm() / world.linear().col(1).norm();
    };
    const float share = std::max(slimness(now) / slimness(flat_world_[joint]), 0.05F);
    if (share >= kSquashed) return 0;
    return static_cast<float>(limb_bones_.at(joint)) * smoothstep(kSquashed, kForeshortened, share) *
           now.linear().col(0).norm() * std::sqrt(1 / square(share) - 1);
  }

  /// Gives each vertex the weights and deforms of the drawing at its place. What is worn takes its host's, to stay on
  /// it.
  void drape(Surfaced& surfaced) const {
    const int host = setup_.hosts[surfaced.part];
    const Part& part = flat_.parts[host == kNone ? surfaced.part : host];
    const Mesh& drawn = part.alternates[host == kNone ? surfaced.alternate : part.shown].meshes.front();
    const std::vector<Vec3> points = rig::deform(flat_, part, drawn, {}, flat_world_).points;
    Mesh& mesh = surfaced.mesh;
    mesh.material += count(flat_.materials);
    for (Vec3& point : mesh.surface.points) point = standing_.inverse() * (scale_ * point);
    for (Vec3& normal : mesh.normals) normal = standing_.linear().transpose() * normal;
    const std::vector<Footing> footings = mapped(
        mesh.surface.points, [&](const Vec3& point) { return footing_on(points, drawn.surface.triangles, point); });
    mesh.influences = mapped(footings, [&](const Footing& footing) {
      Eigen::VectorXf weights = Eigen::VectorXf::Zero(count(flat_.joints));
      if (drawn.influences.empty()) weights[part.joint] = 1;
      for (int k = 0; k < 12 && !drawn.influences.empty(); ++k) {
        const Influences& corner = drawn.influences[footing.corners[k / 4]];
        weights[flat_.skins[part.skin].joints[corner.joints[k % 4]]] += footing.shares[k / 4] * corner.weights[k % 4];
      }
      return builders::strongest_four(weights);
    });
    for (int morph = 0; morph < count(drawn.morphs); ++morph) {
      rig::PartState state{std::vector<float>(morph + 1)};
      state.morph_weights.back() = 1;
      const std::vector<Vec3> moved = rig::deform(flat_, part, drawn, state, flat_world_).points;
      const auto offset_at = [&](const Footing& footing) -> Vec3 {
        return footing.among(moved) - footing.among(points);
      };
      mesh.morphs.push_back({drawn.morphs[morph].name, mapped(footings, offset_at), {}});
    }
  }

  /// Each bone lies as deep as the middle of what it moves, or else as deep as its parent.
  void give_depth(const std::vector<Surfaced>& surfaced) {
    std::vector sums(flat_.joints.size(), Vec2::Zero().eval());
    for (const auto& [part, alternate, mesh] : surfaced) {
      for (int k = 0; k < 4 * count(mesh.influences) && setup_.hosts[part] == kNone; ++k) {
        sums[mesh.influences[k / 4].joints[k % 4]] +=
            mesh.influences[k / 4].weights[k % 4] * Vec2(mesh.surface.points[k / 4].z(), 1);
      }
    }
    std::vector<Vec2> placed;  // Depth, and the scale along it.
    for (int joint = 0; joint < count(sums); ++joint) {
      const Joint& own = flat_.joints[joint];
      const Vec2 above = own.parent == kNone ? Vec2::UnitY() : placed[own.parent];
      const bool has_depth = sums[joint].y() > 1 && above.y() > 1e-3F;
      if (has_depth) rises_[joint] = (sums[joint].x() / sums[joint].y() - above.x()) / above.y();
      placed.emplace_back(above.x() + above.y() * rises_[joint], above.y() * std::abs(own.rest.scale.y()));
    }
    rig::Pose rest = flat_rest_;
    lift(rest);
    for (int joint = 0; joint < count(sums); ++joint) solid_.joints[joint].rest = rest.joints[joint];
    for (int index = 0; index < count(rest.parts); ++index) {
      Part& part = solid_.parts[index];
      const rig::PartState& state = rest.parts[index];
      std::tie(part.tint, part.visible, part.morph_weights, part.mask_end) =
          std::tie(state.tint, state.visible, state.morph_weights, kNone);
    }
    Skin& skin = solid_.skins.emplace_back();
    for (const Affine& world : rig::world_transforms(solid_, rest)) {
      skin.joints.push_back(count(skin.joints));
      skin.inverse_binds.push_back(world.inverse() * standing_);
    }
  }

  /// What one bone carries needs no skin.
  void adopt(Surfaced& surfaced) {
    Part& part = solid_.parts[surfaced.part];
    const int host = setup_.hosts[surfaced.part];
    const Part& carrier = flat_.parts[host == kNone ? surfaced.part : host];
    Mesh& mesh = surfaced.mesh;
    part.joint = carrier.joint;
    part.skin = carrier.skin == kNone ? kNone : skin_;
    if (part.skin == kNone) {
      const Affine& to_joint = solid_.skins[skin_].inverse_binds[part.joint];
      mesh.influences.clear();
      for (Vec3& point : mesh.surface.points) point = to_joint * point;
      for (Vec3& normal : mesh.normals) normal = (to_joint.linear().inverse().transpose() * normal).normalized();
      for (MorphTarget& morph : mesh.morphs) {
        for (Vec3& offset : morph.position_offsets) offset = to_joint.linear() * offset;
      }
      for (Triangle& triangle : mesh.surface.triangles) {
        if (to_joint.linear().determinant() < 0) std::swap(triangle[1], triangle[2]);
      }
    }
    part.alternates[surfaced.alternate].meshes = {std::move(mesh)};
  }

  /// Drops the flat drawings that no longer fit their part, and the pictures that nothing shows.
  void tidy() {
    const std::vector<Material> materials = std::exchange(solid_.materials, {});
    const std::vector<Texture> textures = std::exchange(solid_.textures, {});
    std::map<int, int> kept_materials;
    std::map<int, int> kept_textures;
    for (int index = 0; index < count(solid_.parts); ++index) {
      Part& part = solid_.parts[index];
      for (Alternate& alternate : part.alternates) {
        std::erase_if(alternate.meshes, [&](const Mesh& mesh) {
          const bool is_rebound = setup_.hosts[index] != kNone || (part.skin == skin_ && !mesh.influences.empty());
          return mesh.material == kNone || (is_rebound && mesh.material < count(flat_.materials));
        });
        for (Mesh& mesh : alternate.meshes) {
          Material material = materials[mesh.material];
          const auto texture = kept_textures.try_emplace(material.texture, count(kept_textures));
          if (texture.second) solid_.textures.push_back(textures[material.texture]);
          material.texture = texture.first->second;
          const auto place = kept_materials.try_emplace(mesh.material, count(kept_materials));
          if (place.second) solid_.materials.push_back(material);
          mesh.material = place.first->second;
        }
      }
    }
  }

  const Character& flat_;
  const SetupSheet& setup_;
  Character built_;
  Character solid_;
  std::map<int, int> limb_bones_;
  rig::Pose flat_rest_;
  std::vector<Affine> flat_world_;
  std::vector<float> rises_;  ///< Of each joint, along its parent's z.
  float scale_ = 1;           ///< From the size that was built to the flat character's.
  Affine standing_;           ///< From the flat character's space to glTF's.
  int skin_ = 0;              ///< The one that the built surfaces share.
};

}  // namespace

Character build_solid(const Rig& rig, const Flattened& flat, float yaw, const std::map<int, int>& limb_bones,
                      int triangles, const Progress& progress) {
  const SetupSheet setup = setup_sheet(flat.character, yaw);
  Rerigger rerigger(flat.character, setup,
                    builders::build_in_depth(builders::study(setup.sheet, setup.hints), triangles, progress),
                    limb_bones);
  Character solid = rerigger.rerig();
  solid.clips = bake_clips(rig, flat, solid, {}, [&](rig::Pose& pose) { rerigger.lift(pose); });
  return solid;
}

}  // namespace pegbar::cutout
