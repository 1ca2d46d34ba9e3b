#include "render/floor.hpp"

#include <cmath>

#include "raster/triangle.hpp"
#include "render/ground.hpp"

namespace pegbar::render {
namespace {

/// Shares of the character's size. A tile is about a foot long.
constexpr float kTile = 0.2F;
constexpr float kReach = 1.3F;
constexpr float kEdgeThickness = 0.015F;

/// Faint enough to leave the shadow the darkest thing on the ground. The edge is thin, and needs more.
constexpr float kTileDarkness = 0.11F;
constexpr float kEdgeDarkness = 0.3F;

/// Degrees of pitch under which the tiles are too foreshortened to make out.
constexpr float kLevel = 3;

/// A wave that is 1 and -1 on tiles by turns, averaged over a pixel that spans `width` tiles.
float alternation(float place, float width) {
  const auto integral = [](float x) { return std::abs(x - 2 * std::floor(x / 2 + 0.5F)); };
  // Floats cannot take a difference across less.
  width = std::max(width, 1e-3F);
  return (integral(place + width / 2) - integral(place - width / 2)) / width;
}

float fade(float tiles_away) {
  return smoothstep(kReach / kTile, 0, tiles_away);
}

/// Where a point lies in the pattern, which repeats every two tiles.
float phase(float metres, float tile) {
  return std::remainder(metres / tile, 2.0F);
}

void draw_tiles(const Vec3& middle, float tile, const Camera& camera, Image& canvas) {
  const Box2 tiles(Vec2::Constant(-kReach / kTile), Vec2::Constant(kReach / kTile));
  const GroundView view = view_ground(middle, tile, tiles, camera);
  const Vec2 start(phase(middle.x(), tile), phase(middle.z(), tile));
  for (int y = view.pixels.y; y < view.pixels.br().y; ++y) {
    for (int x = view.pixels.x; x < view.pixels.br().x; ++x) {
      const Vec3 ray = view.ray(x, y);
      if (ray.z() <= 0) continue;
      const Vec2 at = ray.head<2>() / ray.z();
      const float strength = kTileDarkness * fade(at.norm());
      if (strength == 0) continue;
      const auto step = [&](int axis) {
        return (view.to_cells.col(axis).head<2>() - at * view.to_cells(2, axis)).cwiseAbs().eval();
      };
      const Vec2 width = (step(0) + step(1)) / ray.z();
      const float pattern = alternation(start.x() + at.x(), width.x()) * alternation(start.y() + at.y(), width.y());
      darken(canvas(y, x), strength * (1 + pattern) / 2);
    }
  }
}

void draw_edge(const Vec3& middle, float tile, const Camera& camera, Image& canvas) {
  const Vec4 seen = camera.projection() * middle.homogeneous();
  const Vec2 centre = seen.head<2>() / seen.w();
  const float tile_pixels = tile * camera.pixels_per_metre;
  const float thickness = std::max(kEdgeThickness / kTile * tile_pixels, 1.0F);
  const float start = phase(camera.rotation().row(0).dot(middle), tile);
  Box2 band(Vec2(0, centre.y()), Vec2(canvas.cols, centre.y() + thickness));
  band.clamp(Box2(Vec2::Zero(), Vec2(canvas.cols, canvas.rows)));
  const cv::Rect pixels = band.isEmpty() ? cv::Rect() : raster::pixels_of(band);
  for (int y = pixels.y; y < pixels.br().y; ++y) {
    for (int x = 0; x < canvas.cols; ++x) {
      const float at = (static_cast<float>(x) + 0.5F - centre.x()) / tile_pixels;
      darken(canvas(y, x), kEdgeDarkness * fade(std::abs(at)) * (2 + alternation(start + at, 1 / tile_pixels)) / 3);
    }
  }
}

}  // namespace

void draw_floor(float ground_height, float size, const Camera& camera, Image& canvas) {
  const Vec3 middle(camera.target.x(), ground_height, camera.target.z());
  if (std::abs(camera.pitch) < kLevel) {
    draw_edge(middle, kTile * size, camera, canvas);
  } else {
    draw_tiles(middle, kTile * size, camera, canvas);
  }
}

}  // namespace pegbar::render
