#pragma once

#include <vector>

#include "core/math.hpp"
#include "image/image.hpp"

/// A view's plane has u to the right and y up, in pixels of the reference view; the builders' space has the same unit.
namespace pegbar::builders {

/// Directions nearer together than this sine tell too little of depth to build from.
inline constexpr float kLeastParallax = 0.3F;

/// A level, orthographic look at the character.
struct Heading {
  explicit Heading(float degrees = 0);

  float yaw;
  Vec3 right;
  Vec3 toward;  ///< From the character to the camera.

  [[nodiscard]] Vec2 project(const Vec3& point) const { return {right.dot(point), point.y()}; }
  [[nodiscard]] Vec3 lift(const Vec2& on_plane, float depth = 0) const {
    return on_plane.x() * right + on_plane.y() * Vec3::UnitY() + depth * toward;
  }

  /// 0 for a view that shows the same silhouette, from either end; 1 for one at right angles.
  [[nodiscard]] float across(const Heading& other) const { return std::abs(toward.dot(other.right)); }
  [[nodiscard]] bool along(const Heading& other) const { return across(other) < 0.02F; }
};

/// A sighting of one point.
struct Sighting {
  Heading heading = Heading(0);
  Vec2 on_plane = Vec2::Zero();
  Vec2 weight = Vec2::Ones();  ///< Trust in u and in y.
};

/// The point that best fits its sightings; along any direction that they leave open, `guess`.
Vec3 triangulated(const std::vector<Sighting>& sightings, const Vec3& guess);

/// Pixels laid on a view's plane. Rows rise with y.
struct Lattice {
  Vec2 origin = Vec2::Zero();  ///< The outer corner of the first pixel.
  float step = 1;
  cv::Size size;

  /// Covers `box` with `margin` pixels to spare. Lattices of one step share their pixel edges.
  static Lattice around(const Box2& box, float step, int margin);

  [[nodiscard]] Vec2 to_pixels(const Vec2& on_plane) const { return (on_plane - origin) / step; }
  [[nodiscard]] Vec2 to_plane(const Vec2& pixels) const { return origin + step * pixels; }
  [[nodiscard]] Vec2 centre(int column, int row) const { return to_plane(Vec2(column + 0.5, row + 0.5)); }
};

/// Where a canvas lies on its view's plane: an affine map, then a stretching of the heights.
class Placement {
 public:
  [[nodiscard]] Vec2 to_plane(const Vec2& on_canvas) const;
  [[nodiscard]] Vec2 to_canvas(const Vec2& on_plane) const;

  /// Plane units to a canvas pixel.
  [[nodiscard]] float scale() const;

  /// Moves the canvas on the plane. After `match_heights`, the move must keep the rows level and upright.
  void move(const Eigen::Affine2f& motion);

  /// Moves and stretches the canvas so that `from` lands on `to`.
  void fit(const Box2& from, const Box2& to);

  /// Takes each height in `from` to the one in `to`, and those between in proportion. Both rise. Call it once.
  void match_heights(std::vector<float> from, std::vector<float> to);

 private:
  Eigen::Affine2f forward_ = Eigen::Affine2f::Identity();
  Eigen::Affine2f backward_ = Eigen::Affine2f::Identity();
  std::vector<float> heights_from_;
  std::vector<float> heights_to_;
};

}  // namespace pegbar::builders
