#include "model/cutout.hpp"

namespace pegbar::cutout {
namespace {

// A bone that is scaled to nothing still needs axes, for what it carries.
constexpr double kLeastScale = 1e-4;

double not_flat(double scale) {
  return std::abs(scale) < kLeastScale ? kLeastScale : scale;
}

}  // namespace

Local Local::from(const float* dials) {
  return {{dials[kX], dials[kY]},
          dials[kRotation] * kDegree,
          {dials[kScaleX], dials[kScaleY]},
          {dials[kShearX] * kDegree, dials[kShearY] * kDegree}};
}

Local Local::from(const Affine2& affine, bool backward) {
  const double way = backward ? -1 : 1;
  const Point2 along = way * affine.linear().col(0);
  const double side = affine.linear().determinant() * way < 0 ? -1 : 1;
  const Point2 across = side * affine.linear().col(1);
  return {affine.translation(),
          angle_of(along),
          {way * along.norm(), side * across.norm()},
          {0, angle_from(along, across) - kFullTurn / 4}};
}

Affine2 Local::affine() const {
  Linear2 axes;
  axes << not_flat(scale.x()) * turn_by(rotation + shear.x()).col(0),
      not_flat(scale.y()) * turn_by(rotation + shear.y()).col(1);
  return affine_of(axes, place);
}

}  // namespace pegbar::cutout
