#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "geometry/surface.hpp"

namespace pegbar {

/// An index that points at nothing.
inline constexpr int kNone = -1;

/// The joints that move one vertex, as places in its part's skin. The weights sum to 1.
struct Influences {
  std::array<std::uint16_t, 4> joints{};
  std::array<float, 4> weights{};
};

struct MorphTarget {
  std::string name;
  std::vector<Vec3> position_offsets;  ///< One for each vertex, or empty.
  std::vector<Vec3> normal_offsets;    ///< Likewise.
};

/// Triangles of one material. Each list holds a value for every vertex, or is empty.
struct Mesh {
  geometry::Surface surface;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;      ///< (0, 0) is the texture's top-left corner.
  std::vector<Vec4> colours;  ///< Linear, with straight alpha.
  std::vector<Influences> influences;
  std::vector<MorphTarget> morphs;
  int material = kNone;
};

}  // namespace pegbar
