#include "render/ground.hpp"

#include "raster/triangle.hpp"

namespace pegbar::render {
namespace {

/// A dusky blue, to go with toon shade.
constexpr std::array<float, 3> kShadowColour{38, 36, 62};

constexpr float kFaintest = 0.5F / 255;

cv::Rect pixels_under(const Eigen::Matrix3f& to_canvas, const Box2& cells, cv::Size size) {
  Box2 box;
  for (const auto corner : {Box2::BottomLeft, Box2::BottomRight, Box2::TopLeft, Box2::TopRight}) {
    const Vec3 point = to_canvas * cells.corner(corner).homogeneous();
    if (point.z() <= 0) return {{}, size};
    box.extend(point.hnormalized());
  }
  box.clamp(Box2(Vec2::Zero(), Vec2(size.width, size.height)));
  return box.isEmpty() ? cv::Rect() : raster::pixels_of(box);
}

}  // namespace

GroundView view_ground(const Vec3& origin, float cell, const Box2& patch, const Camera& camera) {
  const Eigen::Matrix4f projection = camera.projection();
  Eigen::Matrix<float, 4, 3> ground;
  ground << projection.col(0) * cell, projection.col(2) * cell, projection * origin.homogeneous();
  Eigen::Matrix3f to_canvas;
  to_canvas << ground.topRows<2>(), ground.row(3);
  const Eigen::Matrix3f to_cells = to_canvas.inverse();
  if (to_canvas.determinant() <= 0 || !to_cells.allFinite()) return {};
  return {to_cells, pixels_under(to_canvas, patch, camera.size)};
}

void darken(Pixel& pixel, float darkness) {
  if (darkness <= kFaintest) return;
  const float alpha = darkness + static_cast<float>(pixel[3]) / 255 * (1 - darkness);
  const float share = darkness / alpha;
  for (int channel = 0; channel < 3; ++channel) {
    const auto under = static_cast<float>(pixel[channel]);
    pixel[channel] = cvRound(under + (kShadowColour[channel] - under) * share);
  }
  pixel[3] = cvRound(alpha * 255);
}

}  // namespace pegbar::render
