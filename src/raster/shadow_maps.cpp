#include "raster/shadow_maps.hpp"

#include <map>

#include <Eigen/LU>

#include "raster/facets.hpp"

namespace pegbar::raster {
namespace {

/// A sun's texel, as a share of the least distance between the points that it is looked up at.
constexpr float kTexelShare = 1;

/// Each of a sun's maps serves twice the distance of the last. The first also serves all that is nearer.
constexpr int kMostCascades = 8;

constexpr int kLongestSide = 2048;

/// Half the side of a lamp's cube of maps, for each pixel between the points that it is looked up at.
constexpr float kCubeReach = 1536;

/// Rows that are right, down, and toward a viewer who is that way.
Eigen::Matrix3f axes_toward(const Vec3& toward) {
  const Vec3 right = (std::abs(toward.y()) < 0.999F ? Vec3::UnitY() : Vec3::UnitZ()).cross(toward).normalized();
  Eigen::Matrix3f axes;
  axes << right.transpose(), right.cross(toward).transpose(), toward.transpose();
  return axes;
}

/// Crops a map to the casters within `wanted`, by whole texels so that shadows hold still. False if there are none.
bool crop_to_casters(ShadowMap& map, Box2 wanted) {
  wanted = {wanted.min().array() - kWidestPenumbra, wanted.max().array() + kWidestPenumbra};
  Box3 all;
  for (const Batch* caster : std::exchange(map.casters, {})) {
    const Box3 seen = Projector(map.projection, *caster, 0).reach();
    if (!wanted.intersects({seen.min().head<2>(), seen.max().head<2>()})) continue;
    all.extend(seen);
    map.casters.push_back(caster);
  }
  if (map.casters.empty()) return false;
  // Looks past the map's edge read its last texels, which this leaves empty.
  wanted.clamp({all.min().head<2>().array() - 2, all.max().head<2>().array() + 2});
  const Vec2 corner = wanted.min().array().floor();
  const Vec2 size = (wanted.max() - corner).array().ceil().max(2).min(4 * kLongestSide);
  map.size = {cvRound(size.x()), cvRound(size.y())};
  map.projection.topRows<2>() -= corner * map.projection.row(3);
  map.to_world = map.projection.cast<double>().inverse().cast<float>();
  map.nearest = all.max().z();
  return size.allFinite();
}

/// The pixels and depths of all that shadows can fall on.
Box3 catching_part(const Scene& scene, cv::Size canvas) {
  Box3 all;
  const auto add = [&](const Batch& batch) {
    const Projector project(scene.projection, batch, 0);
    if (batch.response.catches && project.may_touch(canvas)) all.extend(project.reach());
  };
  for (const Batch* batch : scene.batches) add(*batch);
  for (const Sheet& sheet : scene.sheets) std::ranges::for_each(sheet.shape, add);
  return all.clamp(
      {Vec3(-kTileSide, -kTileSide, kNoDepth),
       Vec3(static_cast<float>(canvas.width + kTileSide), static_cast<float>(canvas.height + kTileSide), -kNoDepth)});
}

void add_cascade(const Scene& scene, const ShadowMap& start, const Box3& served, std::vector<ShadowMap>& maps) {
  const Light& sun = scene.lighting->lights[start.light];
  const Eigen::Matrix4f to_world = scene.projection.inverse();
  const Eigen::Matrix3f axes = axes_toward(sun.toward);
  Box2 lit;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec4 point = to_world * served.corner(static_cast<Box3::CornerType>(corner)).homogeneous();
    lit.extend(axes.topRows<2>() * point.hnormalized());
  }
  for (int doublings = 0; doublings < 16; ++doublings) {
    ShadowMap map = start;
    map.texel = std::ldexp(start.texel, doublings);
    map.projection.setIdentity();
    map.projection.topLeftCorner<3, 3>() = axes / map.texel;
    map.depth_unit = {1, 0};
    map.spread = std::tan(sun.size / 2);
    if (!crop_to_casters(map, {lit.min() / map.texel, lit.max() / map.texel})) return;
    if (std::max(map.size.width, map.size.height) <= kLongestSide) return maps.push_back(std::move(map));
  }
}

/// Texels are powers of two in the world, so they do not swim as the camera moves or zooms.
void add_sun_maps(const Scene& scene, const ShadowMap& start, const Box3& catching, int step,
                  std::vector<ShadowMap>& maps) {
  const Eigen::Matrix4f to_world = scene.projection.inverse();
  const float perspective = to_world(3, 2);
  const float spacing = static_cast<float>(step) * to_world.col(0).head<3>().norm();  // In the world, where w is 1.
  const auto cascade_at = [&](float depth) {
    return cvFloor(std::log2(spacing / std::max(1 + perspective * depth, 1e-6F)));
  };
  const int last = cascade_at(catching.min().z());
  const int first = std::max(cascade_at(catching.max().z()), last - kMostCascades + 1);
  for (int cascade = first; cascade <= last; ++cascade) {
    ShadowMap map = start;
    map.texel = std::ldexp(kTexelShare, cascade);
    Box3 served = catching;
    const float w = std::ldexp(1 / spacing, cascade);
    if (cascade > first) {
      map.region.emplace_back(scene.projection.row(3).transpose() - w * Vec4::UnitW());
      served.max().z() = (1 / w - 1) / perspective;
    }
    if (cascade < last) {
      map.region.emplace_back(2 * w * Vec4::UnitW() - scene.projection.row(3).transpose());
      served.min().z() = (1 / (2 * w) - 1) / perspective;
    }
    add_cascade(scene, map, served, maps);
  }
}

/// A face of a cube for each way that it shines, with the first along its beam.
void add_lamp_maps(const Lighting& lighting, const ShadowMap& start, int step, std::vector<ShadowMap>& maps) {
  const Light& lamp = lighting.lights[start.light];
  const Eigen::Matrix3f cube = axes_toward(lamp.toward);
  const float reach = kCubeReach / static_cast<float>(std::max(step, 4));
  for (int face = 0; face < 6; ++face) {
    // The cosine from the beam's axis at which this face begins.
    const std::array<float, 3> begins{1, std::numbers::sqrt2_v<float> / 2, -std::numbers::inv_sqrt3_v<float>};
    if (lamp.beam_edge >= begins[(face + 3) / 4]) continue;
    const int axis = face == 0 || face == 5 ? 2 : face % 2;
    const Vec3 back = cube.row(axis) * (face < 3 ? 1 : -1);
    const Vec3 right = cube.row((axis + 1) % 3);
    const auto through_lamp = [&](const Vec3& normal) {
      return Vec4(normal.x(), normal.y(), normal.z(), -normal.dot(lamp.place));
    };
    ShadowMap map = start;
    for (const Vec3& side : {right, Vec3(-right), right.cross(back), back.cross(right)})
      map.region.push_back(through_lamp(side - back));
    map.projection << reach * through_lamp(right).transpose(), reach * through_lamp(right.cross(back)).transpose(),
        Vec4::UnitW().transpose(), through_lamp(-back).transpose();
    map.texel = 1 / reach;
    map.depth_unit = {0, 1 / reach};
    map.spread = reach * lamp.size / 2;
    if (crop_to_casters(map, {Vec2::Constant(-reach), Vec2::Constant(reach)})) maps.push_back(std::move(map));
  }
}

}  // namespace

void ShadowMap::draw() {
  DepthMap map(size, false);
  for (const Batch* caster : casters) map.draw(*caster, projection);
  depth = map.depth;
}

std::vector<ShadowMap> plan_shadow_maps(const Scene& scene, cv::Size canvas, int step) {
  std::vector<ShadowMap> maps;
  const Box3 catching = catching_part(scene, canvas);
  if (catching.isEmpty() || !catching.sizes().allFinite()) return maps;
  // Those that let some light through have maps of their own.
  constexpr float kStrengths = 32;
  std::map<int, ShadowMap> by_strength;
  for (const Batch* caster : scene.lighting->casters)
    by_strength[cvRound(kStrengths * opacity_of(*caster))].casters.push_back(caster);
  by_strength.erase(0);
  for (auto& [strength, start] : by_strength) {
    start.strength = static_cast<float>(strength) / kStrengths;
    for (start.light = 0; start.light < count(scene.lighting->lights); ++start.light) {
      const Light& light = scene.lighting->lights[start.light];
      if (light.shadows && light.is_sun) add_sun_maps(scene, start, catching, step, maps);
      if (light.shadows && !light.is_sun) add_lamp_maps(*scene.lighting, start, step, maps);
    }
  }
  return maps;
}

}  // namespace pegbar::raster
