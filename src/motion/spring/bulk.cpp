#include "motion/spring/bulk.hpp"

#include <cmath>
#include <map>

#include "geometry/pieces.hpp"
#include "motion/spring/bone_springs.hpp"
#include "motion/spring/stretch.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

using Eigen::Matrix3f;

constexpr float kVertices = 1500;  // Enough to tell a change of volume to a few parts in a thousand.
// Past these, the parts on either side of a joint would be seen to slide.
constexpr float kLeastSlack = -0.3F;
constexpr float kMostSlack = 0.7F;
constexpr float kNarrowest = 1e-4F;  // In square heights. Less joins two rigid parts, whose volume nothing changes.
constexpr float kFlattest = 1e-4F;   // In cubic heights. Less is a cutout, with no volume to keep.
constexpr float kGirthStep = 0.02F;
constexpr float kMostGirthChange = 0.1F;  // A mesh that asks for more is open, and its volume means little.

/// How the volume changes as the vertices that follow one joint move.
struct Slopes {
  Vec3 by_shift = Vec3::Zero();
  Matrix3f by_strain = Matrix3f::Zero();  ///< About the joint.
};

void add_slopes(const Body& body, const geometry::Surface& surface, const std::vector<Influences>& influences,
                std::vector<Slopes>& slopes) {
  for (const Triangle& corners : surface.triangles) {
    const Vec3 gradient = geometry::area_vector(surface, corners) / 6;
    for (const int vertex : corners) {
      const auto& [joints, weights] = influences[vertex];
      for (int k = 0; k < count(joints); ++k) {
        const Vec3 lever = surface.points[vertex] - body.rest.points[joints[k]];
        slopes[joints[k]].by_shift += weights[k] * gradient;
        slopes[joints[k]].by_strain += weights[k] * gradient * lever.transpose();
      }
    }
  }
}

std::vector<Influences> on_bones(const Character& character, const Body& body, const Skin& skin,
                                 std::vector<Influences> influences) {
  for (Influences& vertex : influences) {
    for (std::uint16_t& place : vertex.joints) {
      const Joint& joint = character.joints[skin.joints[place]];
      place = std::min(is_stretch_leaf(joint) ? joint.parent : skin.joints[place], count(body.bones) - 1);
    }
  }
  return influences;
}

}  // namespace

Bulk::Bulk(const Character& character, const Body& body) : body_(body) {
  const rig::Pose pose = rig::rest_pose(character);
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  float vertices = 0;
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    for (const Mesh& mesh : part.alternates[part.shown].meshes) {
      if (!part.visible || part.skin == kNone || mesh.influences.empty() || mesh.surface.triangles.empty()) continue;
      pieces_.push_back({{rig::deform(character, part, mesh, pose.parts[index], world).points, mesh.surface.triangles},
                         on_bones(character, body, character.skins[part.skin], mesh.influences)});
      vertices += static_cast<float>(mesh.influences.size());
    }
  }
  for (Piece& piece : pieces_) {
    const float cell = geometry::mean_edge(piece.surface) * std::sqrt(vertices / kVertices);
    if (vertices > 2 * kVertices && cell > 1e-4F * body.height) piece = coarsened(piece, cell);
  }
  Stance fatter = body.rest;
  fatter.girth += kGirthStep;
  volume_by_girth_ = (volume(fatter) - volume(body.rest)) / kGirthStep;
}

/// The first vertex in each cell of a grid stands for the rest.
Bulk::Piece Bulk::coarsened(const Piece& fine, float cell) {
  Piece coarse;
  std::map<std::array<float, 3>, int> kept;
  std::vector<int> stand_ins(fine.influences.size());
  for (int vertex = 0; vertex < count(stand_ins); ++vertex) {
    const Vec3 place = (fine.surface.points[vertex] / cell).array().floor();
    const auto [entry, is_first] = kept.try_emplace({place.x(), place.y(), place.z()}, count(coarse.influences));
    stand_ins[vertex] = entry->second;
    if (!is_first) continue;
    coarse.surface.points.push_back(fine.surface.points[vertex]);
    coarse.influences.push_back(fine.influences[vertex]);
  }
  for (const Triangle& corners : fine.surface.triangles) {
    const auto [a, b, c] = Triangle{stand_ins[corners[0]], stand_ins[corners[1]], stand_ins[corners[2]]};
    if (a != b && b != c && c != a) coarse.surface.triangles.push_back({a, b, c});
  }
  return coarse;
}

float Bulk::volume(const Stance& stance) const {
  std::vector<Eigen::Matrix4f> moves(body_.bones.size(), Eigen::Matrix4f::Identity());
  for (int joint = 0; joint < count(moves); ++joint) {
    const Matrix3f linear =
        flesh_matrix(body_, stance, joint) *
        (is_springy(body_, joint) ? scaling_matrix(body_.bones[joint].span, 1, stance.girth) : Matrix3f::Identity()) *
        body_.rest.turns[joint].conjugate().toRotationMatrix();
    moves[joint].topLeftCorner<3, 3>() = linear;
    moves[joint].topRightCorner<3, 1>() =
        stance.points[joint] - stance.points[body_.hips] - linear * body_.rest.points[joint];
  }
  float total = 0;
  for (const Piece& piece : pieces_) {
    geometry::Surface posed = piece.surface;
    for (int vertex = 0; vertex < count(posed.points); ++vertex) {
      const auto& [joints, weights] = piece.influences[vertex];
      const Vec4 point = posed.points[vertex].homogeneous();
      Vec4 moved = Vec4::Zero();
      for (int k = 0; k < count(joints); ++k) {
        if (weights[k] > 0) moved += weights[k] * (moves[joints[k]] * point);
      }
      posed.points[vertex] = moved.head<3>();
    }
    total += geometry::volume(posed);
  }
  return total;
}

float Bulk::girth(const Stance& plain, const Stance& stretched) const {
  if (std::abs(volume_by_girth_) < kFlattest * std::pow(body_.height, 3)) return stretched.girth;
  const float change = (volume(plain) - volume(stretched)) / volume_by_girth_;
  return stretched.girth + static_cast<float>(softly_bounded(change, kMostGirthChange));
}

std::vector<float> Bulk::slacks() const {
  std::vector<Slopes> slopes(body_.bones.size());
  for (const Piece& piece : pieces_) add_slopes(body_, piece.surface, piece.influences, slopes);
  // A bone that stretches shifts each child with all that the child carries.
  for (int place = count(body_.order) - 1; place >= 0; --place) {
    const int joint = body_.order[place];
    const int parent = body_.bones[joint].parent;
    if (parent == kNone) continue;
    const Vec3 shift = slopes[joint].by_shift;
    slopes[parent].by_shift += shift;
    slopes[parent].by_strain += shift * (body_.rest.points[joint] - body_.rest.points[parent]).transpose();
  }
  std::vector<float> slacks(slopes.size());
  for (int joint = 0; joint < count(slacks); ++joint) {
    const Bone& bone = body_.bones[joint];
    if (bone.next == kNone) continue;
    const Vec3 along = body_.rest.turns[joint] * bone.span.normalized();
    const Matrix3f& by_strain = slopes[joint].by_strain;
    const float gained = 1.5F * along.dot(by_strain * along) - 0.5F * by_strain.trace();
    const float section = slopes[bone.next].by_shift.dot(along);
    if (std::abs(section) > kNarrowest * square(body_.height)) {
      slacks[joint] = std::clamp(gained / section / bone.span.norm(), kLeastSlack, kMostSlack);
    }
  }
  return slacks;
}

}  // namespace pegbar::motion
