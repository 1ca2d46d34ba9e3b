#include "ops/page_framings.hpp"

#include <algorithm>

#include "ops/mannequin.hpp"
#include "render/framing.hpp"
#include "render/posed.hpp"

namespace pegbar::ops {
namespace {

constexpr int kMostUnderlays = 3;
/// Only the shape of a canvas matters to where a render puts the character, so any size will do.
constexpr float kCanvasSide = 2000;

/// For a canvas that is fitted into the middle of `place`.
motion::Framing fitted(const Box2& place, const Vec2& canvas, const Vec2& origin, float pixels_per_unit) {
  const float zoom = place.sizes().cwiseQuotient(canvas).minCoeff();
  return {place.center() + (origin - canvas / 2) * zoom, pixels_per_unit * zoom};
}

void add_framings(const Character& character, const motion::Body& body, const Box2& place, float yaw,
                  std::vector<motion::Framing>& framings) {
  for (const ArtView& view : character.views) {
    if (std::abs(std::remainder(view.yaw - yaw, 360.0F)) > 1) continue;
    framings.push_back(fitted(place, Vec2(view.width, view.height), view.origin, view.pixels_per_metre));
  }
  const Vec2 canvas = (place.sizes() * kCanvasSide / place.sizes().maxCoeff()).array().ceil();
  float bottom = motion::lowest_point(body, body.rest);
  float height = body.height;
  if (const Box3 box = render::bounds(render::posed_meshes(character, rig::rest_pose(character))); !box.isEmpty()) {
    const render::Timing still(nullptr, false);
    const render::Camera camera = render::frame_film(
        character, still, render::measure_extent(character, still, render::Tracking::kStill),
        {.yaw = yaw, .size = {cvRound(canvas.x()), cvRound(canvas.y())}}, render::Lens::kOrthographic);
    framings.push_back(fitted(place, canvas, camera.projection().col(3).head<2>(), camera.pixels_per_metre));
    if (!body.bones[body.hips].hull.empty()) std::tie(bottom, height) = std::pair(box.min().y(), box.sizes().y());
  }
  const float scale = place.sizes().y() / height;
  const float across = (render::Camera{.yaw = yaw, .size = {}}.rotation() * body.rest.points[body.hips]).x();
  framings.push_back({{place.center().x() - scale * across, place.max().y() + scale * bottom}, scale});
}

}  // namespace

std::vector<motion::Framing> page_framings(const Character& character, const motion::Body& body, const Sketch& sketch,
                                           float yaw) {
  const std::optional<Character> mannequin =
      character.parts.empty() ? std::optional(as_mannequin(character)) : std::nullopt;
  std::vector<Box2> places(sketch.underlays.begin(),
                           sketch.underlays.begin() + std::min(count(sketch.underlays), kMostUnderlays));
  const Box2 page(Vec2::Zero(), sketch.page);
  if (std::ranges::none_of(places, [&](const Box2& place) { return place.isApprox(page, 0.01F); }))
    places.push_back(page);
  std::vector<motion::Framing> framings;
  for (const Box2& place : places) {
    if (place.volume() > 0) add_framings(mannequin ? *mannequin : character, body, place, yaw, framings);
  }
  return framings;
}

}  // namespace pegbar::ops
