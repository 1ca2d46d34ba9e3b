#pragma once

#include "raster/lighting.hpp"
#include "render/stage/lens.hpp"

namespace pegbar::render {

/// Whether anything is to be lit, fogged or occluded.
inline bool is_lit(const Look& look) {
  return !look.lights.empty() || look.sky || look.fog || look.occlusion;
}

/// With no casters yet.
raster::Lighting lighting_at(const Look& look, const StageLens& lens, double frame);

/// Pixels between the points at which the sky is worked out.
inline constexpr int kSkyCell = 16;

/// A point for each corner of the cells that cover the camera's picture.
Image sky_picture(const ShotSky& sky, const raster::Fog& fog, const Camera& camera, double frame);

}  // namespace pegbar::render
