#include "render/stage/air.hpp"

#include "core/rotation.hpp"
#include "image/sampling.hpp"

namespace pegbar::render {
namespace {

/// With the usual sun, a lit surface then has its own colour, and a shadow two thirds of it.
constexpr float kUsualSkyLight = 0.6F;

/// The light where there is no sky: cool, as a painter's shadow is.
constexpr std::array<float, 3> kStudioLight{0.4F, 0.41F, 0.5F};

/// The sine of the height at which the sky has its top colour. It is low, since a long lens sees little above that.
constexpr float kSkyTop = 0.3F;

/// An even fog would hide all of the sky, so for that it is taken to be this many metres deep.
constexpr float kFogDepth = 2;

Vec3 amount_of(const Vec4& srgb) {
  return srgb.head<3>().cwiseMax(0).cwiseAbs2();
}

raster::Light light_at(const ShotLight& keyed, double frame) {
  raster::Light light;
  light.is_sun = keyed.kind == LightKind::kSun;
  light.amount = std::max(keyed.intensity.number(frame), 0.0F) * amount_of(keyed.colour.value(frame));
  light.shadows = keyed.shadows;
  light.size = std::max(keyed.size.number(frame), 0.0F);
  light.place = keyed.at.place(frame);
  if (light.is_sun) {
    light.size = radians(std::min(light.size, 90.0F));
    light.toward =
        Camera{.yaw = keyed.yaw.number(frame), .pitch = keyed.pitch.number(frame), .size = {}}.rotation().row(2);
  } else if (keyed.kind == LightKind::kSpot) {
    const Vec3 back = light.place - keyed.aim.place(frame);
    if (!back.isZero()) light.toward = back.normalized();
    const float half = radians(keyed.cone.number(frame)) / 2;
    light.beam_edge = std::cos(half);
    light.beam_core = std::cos(half * (1 - keyed.feather.number(frame)));
  }
  return light;
}

Vec3 ambient_at(const Look& look, double frame) {
  if (!look.sky) return look.lights.empty() ? Vec3::Ones() : Vec3(kStudioLight.data());
  const ShotSky& sky = *look.sky;
  // Half of what a sky gives comes back off the ground and the clouds, with its colour gone.
  const Vec3 own = (amount_of(sky.top.value(frame)) + amount_of(sky.horizon.value(frame))) / 2;
  const Vec3 softened = (own.array() + own.maxCoeff()) / 2;
  if (!sky.light.keys.empty()) return std::max(sky.light.number(frame), 0.0F) * softened;
  if (!look.lights.empty()) return kUsualSkyLight * softened;
  // Alone, a day's sky shows paint as it is, and a darker one tints it.
  const float day = smoothstep(0.3F, 0.8F, own.maxCoeff());
  return (1 - day) * softened / 0.8F + Vec3::Constant(day);
}

}  // namespace

raster::Lighting lighting_at(const Look& look, const StageLens& lens, double frame) {
  raster::Lighting lighting;
  lighting.ambient = ambient_at(look, frame);
  lighting.eye = lens.place;
  for (const ShotLight& keyed : look.lights) {
    // One that is out is kept if it is the first, since a scene with none is shaded by the key light.
    raster::Light light = light_at(keyed, frame);
    light.shadows = light.shadows && !light.amount.isZero();
    if (!light.amount.isZero() || lighting.lights.empty()) lighting.lights.push_back(light);
  }
  if (look.occlusion) {
    lighting.occlusion = look.occlusion->strength;
    lighting.occlusion_reach = look.occlusion->reach;
  }
  if (const std::optional<ShotFog>& fog = look.fog) {
    const Vec4 colour =
        fog->colour.keys.empty() ? look.sky.value_or(ShotSky()).horizon.value(frame) : fog->colour.value(frame);
    const float height = fog->height.number(frame);
    lighting.fog = {colour.head<3>(), fog->density.number(frame), fog->start.number(frame),
                    height > 0 ? 1 / height : 0};
  }
  return lighting;
}

Image sky_picture(const ShotSky& sky, const raster::Fog& fog, const Camera& camera, double frame) {
  const Eigen::Matrix3f to_world = camera.rotation().transpose();
  // An orthographic lens has no horizon, so it is given that of the usual one.
  const float focal = camera.convergence > 0 ? camera.pixels_per_metre / camera.convergence
                                             : 1.87F * static_cast<float>(camera.size.height);
  const Vec4 top = 255 * sky.top.value(frame);
  const Vec4 horizon = 255 * sky.horizon.value(frame);
  const float fog_overhead = fog.density / (fog.thinning > 0 ? fog.thinning : 1 / kFogDepth);
  Image picture(camera.size.height / kSkyCell + 2, camera.size.width / kSkyCell + 2);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const Vec2 aside = Vec2(x * kSkyCell, y * kSkyCell) - camera.centre;
      const float height = to_world.row(1).dot(Vec3(aside.x(), -aside.y(), -focal).normalized());
      const float share = 1 - square(1 - std::clamp(height / kSkyTop, 0.0F, 1.0F));
      const Vec4 clear = horizon + share * smoothstep(0, 0.1F * kSkyTop, height) * (top - horizon);
      const float haze = 1 - std::exp(-fog_overhead / std::max(height, 1e-3F));
      picture(y, x) = image::pixel_of(clear + haze * (255 * fog.colour.homogeneous() - clear));
      picture(y, x)[3] = 255;
    }
  }
  return picture;
}

}  // namespace pegbar::render
