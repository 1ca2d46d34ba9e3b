#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/math.hpp"
#include "model/artwork.hpp"

/// Turnarounds drawn from solids that are known exactly, so that what is built from them can be checked.
namespace pegbar::testing {

struct Ellipsoid {
  Vec3 centre;
  Vec3 radii;
};

struct DollPart {
  std::string name;
  std::vector<Ellipsoid> lumps;
  /// The colour at a point of the surface. Where it is clear nothing is drawn, as round an eye on its own layer.
  std::function<Pixel(const Vec3&)> paint;
};

/// About 1 tall, standing on y = 0.
using Doll = std::vector<DollPart>;

std::function<Pixel(const Vec3&)> plain(const Pixel& colour);

/// Balls from one point to another, their radius changing evenly.
std::vector<Ellipsoid> limb(const Vec3& from, const Vec3& to, float from_radius, float to_radius);

/// A copy of a part that shows only within `radius` of `spot`, a hair above the part itself.
DollPart mark_on(const DollPart& host, const std::string& name, const Vec3& spot, float radius, const Pixel& colour);

/// Head, torso, and on each side an eye, upper_arm, forearm, thigh and shin. `stride` swings the legs, in radians.
Doll biped(float stride = 0);

/// A round body with any number of legs in two links, and no name that means anything.
Doll creature(int legs);

inline Pixel ink_colour() {
  return {20, 10, 30, 255};
}

inline Pixel eye_colour() {
  return {10, 200, 60, 255};
}

inline Pixel skin() {
  return {250, 200, 160, 255};
}

struct Pen {
  int pixels_per_unit = 200;
  int ink = 2;  ///< Pixels, inside each outline.
};

/// The canvas is 1.5 units square, with the origin at the middle of a ground line 0.1 above its foot.
Vec2 on_canvas(const Vec3& point, float yaw, const Pen& pen = {});

/// A group for the view, with the parts stacked by depth.
Layer draw_view(const Doll& doll, const std::string& name, float yaw, const Pen& pen = {});

/// Views are named by their angles.
Artwork draw(const Doll& doll, const std::vector<float>& yaws, const Pen& pen = {});

/// How far a point is from the part's surface, roughly; negative inside.
float distance_to(const DollPart& part, const Vec3& point);

}  // namespace pegbar::testing
