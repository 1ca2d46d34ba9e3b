#pragma once

#include <vector>

#include "raster/batch.hpp"

/// Lengths are the world's. An amount of light multiplies the square of an sRGB colour, which is nearly how light adds
/// up, so where it totals 1 a surface has its own colour.
namespace pegbar::raster {

struct Light {
  bool is_sun = true;
  Vec3 amount = Vec3::Ones();   ///< From a lamp, at a distance of 1.
  Vec3 place = Vec3::Zero();    ///< Of a lamp.
  Vec3 toward = Vec3::UnitY();  ///< Unit: to the sun, or back along a lamp's beam.
  float size = 0;               ///< A lamp's width, or the sun's in radians.
  float beam_edge = -2;         ///< The cosine from the beam's axis at which a lamp's light ends,
  float beam_core = -1;         ///< and that within which it is whole.
  bool shadows = true;
};

/// It leaves exp(-integral of the density along the line of sight) of a surface's colour.
struct Fog {
  Vec3 colour = Vec3::Ones();  ///< sRGB.
  float density = 0;           ///< At y = 0.
  float start = 0;             ///< The distance from the eye at which it begins.
  float thinning = 0;          ///< The density falls as exp(-thinning * y).
};

struct Lighting {
  Vec3 ambient = Vec3::Ones();
  std::vector<Light> lights;
  std::vector<const Batch*> casters;  ///< Of shadows; they need not be in the picture.
  float occlusion = 0;                ///< From 0 to 1, how dark a crevice gets.
  float occlusion_reach = 0;
  float figure_clearance = 0;  ///< How far off a thing must be to shade a figure.
  Fog fog;
  /// The eye; for an orthographic lens, a point in the plane that distances are measured from.
  Vec3 eye = Vec3::Zero();
};

}  // namespace pegbar::raster
