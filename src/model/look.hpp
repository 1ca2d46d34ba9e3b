#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/keyed.hpp"

/// The light and the air of a shot. Colours are sRGB, lengths are metres and angles are degrees.
namespace pegbar {

enum class LightKind { kSun, kPoint, kSpot };

struct ShotLight {
  LightKind kind = LightKind::kSun;
  Keyed colour{Vec4::Ones()};
  Keyed intensity{0.6F};  ///< Of a lamp, at a metre.
  Keyed yaw{-35};         ///< Where a sun stands: 0 is toward +Z, and 90 toward +X.
  Keyed pitch{45};
  Keyed at;
  Keyed aim;            ///< The place that a spot points at.
  Keyed size;           ///< A lamp's width, or the angle that a sun spans.
  Keyed cone{50};       ///< The angle across a spot's beam,
  Keyed feather{0.3F};  ///< and the share of that over which it fades.
  bool shadows = true;
};

struct ShotSky {
  Keyed top{Vec4(0.49F, 0.70F, 0.91F, 1)};
  Keyed horizon{Vec4(0.90F, 0.94F, 0.96F, 1)};
  Keyed light;        ///< How much it gives. If it has no keys, some if there are other lights and otherwise 1.
  bool shown = true;  ///< Behind all else.
};

struct ShotFog {
  Keyed colour;          ///< If it has no keys, the horizon's.
  Keyed density{0.05F};  ///< It leaves exp(-density * metres) of a colour.
  Keyed start;
  Keyed height;  ///< It thins to 1 / e over this rise. At 0 it is even.
};

struct ShotOcclusion {
  float strength = 0.6F;
  float reach = 0.25F;
};

/// With what it inherits. What has no keys is left as the model has it.
struct ShotMaterial {
  std::string name;
  Keyed colour;
  Keyed opacity;
  Keyed glow;
  Keyed softness;
  Keyed tiling{1};
  std::filesystem::path texture;
};

struct Look {
  std::vector<ShotLight> lights;
  std::optional<ShotSky> sky;
  std::optional<ShotFog> fog;
  std::optional<ShotOcclusion> occlusion;
  std::vector<ShotMaterial> materials;
};

}  // namespace pegbar
