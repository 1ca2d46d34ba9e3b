#include "render/stick_figure.hpp"

#include <cmath>
#include <span>

#include "rig/pose.hpp"

namespace pegbar::render {
namespace {

/// Enough that a head has no corners at 1080 pixels.
constexpr int kSides = 32;
constexpr int kRingsInCap = 8;

/// Its near half follows the first joint of its skin, and its far half the second.
Mesh capsule(const Stick& stick) {
  const Vec3 reach = stick.to - stick.from;
  const Vec3 along = std::isnormal(reach.squaredNorm()) ? reach.normalized() : Vec3::UnitY();
  const Vec3 across = along.unitOrthogonal();
  const Vec3 third = along.cross(across);
  Mesh mesh;
  const auto add_vertex = [&](const Vec3& normal, bool far) {
    mesh.surface.points.emplace_back((far ? stick.to : stick.from) + stick.radius * normal);
    mesh.normals.push_back(normal);
    mesh.influences.push_back({{far ? std::uint16_t{1} : std::uint16_t{0}}, {1}});
  };
  for (int ring = 0; ring < 2 * kRingsInCap; ++ring) {
    const bool far = ring >= kRingsInCap;
    const float tilt = kPi / 2 * static_cast<float>(ring - kRingsInCap + (far ? 0 : 1)) / kRingsInCap;
    for (int side = 0; side < kSides; ++side) {
      const float turn = 2 * kPi * static_cast<float>(side) / kSides;
      add_vertex(std::sin(tilt) * along + std::cos(tilt) * (std::cos(turn) * across + std::sin(turn) * third), far);
    }
  }
  const int pole = count(mesh.normals);
  add_vertex(-along, false);
  add_vertex(along, true);
  for (int side = 0; side < kSides; ++side) {
    const int next = (side + 1) % kSides;
    const int last = pole - kSides;
    mesh.surface.triangles.push_back({pole, next, side});
    mesh.surface.triangles.push_back({pole + 1, last + side, last + next});
    for (int ring = 0; ring < last; ring += kSides) {
      mesh.surface.triangles.push_back({ring + side, ring + next, ring + kSides + next});
      mesh.surface.triangles.push_back({ring + side, ring + kSides + next, ring + kSides + side});
    }
  }
  return mesh;
}

/// Adds a joint that slides as `joint` does but never turns, so that a rod's end neither parts from it nor twists.
int add_slider(int joint, Character& character) {
  const int slider = count(character.joints);
  character.joints.push_back({"", character.joints[joint].parent, {character.joints[joint].rest.translation}});
  for (Clip& clip : character.clips) {
    const auto slides = std::ranges::find_if(clip.tracks, [&](const Track& track) {
      return track.target == joint && track.channel == Channel::kTranslation;
    });
    if (slides == clip.tracks.end()) continue;
    Track copy = *slides;
    copy.target = slider;
    clip.tracks.push_back(std::move(copy));
  }
  return slider;
}

}  // namespace

void add_sticks(const std::vector<Stick>& sticks, Character& character) {
  const std::size_t first_skin = character.skins.size();
  for (const Stick& stick : sticks) {
    Mesh mesh = capsule(stick);
    mesh.material = count(character.materials);
    character.materials.emplace_back().colour << stick.colour, 1;
    Part& part = character.parts.emplace_back();
    part.skin = count(character.skins);
    part.alternates.push_back({"", {std::move(mesh)}});
    character.skins.push_back(
        {{stick.joint, stick.reaches == kNone ? stick.joint : add_slider(stick.reaches, character)}, {}});
  }
  const std::vector<Affine> rest = rig::world_transforms(character, rig::rest_pose(character));
  for (Skin& skin : std::span(character.skins).subspan(first_skin)) {
    for (const int joint : skin.joints) skin.inverse_binds.push_back(rest[joint].inverse());
  }
}

}  // namespace pegbar::render
