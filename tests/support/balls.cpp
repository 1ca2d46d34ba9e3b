#include "support/balls.hpp"

#include <cmath>

namespace pegbar::testing {

Mesh ball(const Vec3& centre, float radius) {
  constexpr int kRings = 24;
  constexpr int kAround = 48;
  Mesh mesh;
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int step = 0; step <= kAround; ++step) {
      const float down = kPi * static_cast<float>(ring) / kRings;
      const float around = 2 * kPi * static_cast<float>(step % kAround) / kAround;
      const float girth = ring % kRings == 0 ? 0 : std::sin(down);
      const Vec3 outward(girth * std::sin(around), std::cos(down), girth * std::cos(around));
      mesh.surface.points.emplace_back(centre + radius * outward);
      if (ring == kRings || step == kAround) continue;
      const int here = ring * (kAround + 1) + step;
      const int below = here + kAround + 1;
      if (ring > 0) mesh.surface.triangles.push_back({here, below, here + 1});
      if (ring < kRings - 1) mesh.surface.triangles.push_back({here + 1, below, below + 1});
    }
  }
  return mesh;
}

Part& add_part(Character& character, Mesh mesh, const Vec4& colour) {
  mesh.material = count(character.materials);
  character.materials.push_back({.name = "paint",
                                 .colour = colour,
                                 .alpha = colour[3] < 1 ? AlphaMode::kBlend : AlphaMode::kOpaque,
                                 .unlit = true});
  Part& part = character.parts.emplace_back();
  part.name = "ball";
  part.alternates.push_back({"", {std::move(mesh)}});
  return part;
}

Character rolling_ball() {
  Character character;
  character.joints.push_back({"root", kNone, {}});
  add_part(character, ball(Vec3::UnitY(), 1), {1, 0, 0, 1}).joint = 0;
  character.clips.push_back({"roll", {{.times = {0, 0.5F}, .values = {0, 0, 0, 3, 0, 0}}}});
  return character;
}

}  // namespace pegbar::testing
