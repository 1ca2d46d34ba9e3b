#include "raster/light_field.hpp"

#include <bit>

#include <Eigen/LU>

#include "core/parallel.hpp"
#include "raster/light.hpp"

namespace pegbar::raster {
namespace {

/// A frame has between this many nodes from top to bottom and twice as many, which costs about the same at any size.
constexpr int kNodesDown = 180;

cv::Size nodes_over(cv::Size canvas, int step) {
  const auto along = [&](int pixels) {
    return (pixels + kTileSide - 1) / kTileSide * kTileSide / step + 2 + 2 * LightField::kMargin;
  };
  return {(along(canvas.width) + kSamples - 1) / kSamples * kSamples, along(canvas.height)};
}

void draw_nodes(const Scene& scene, LightField& field) {
  Eigen::Matrix4f projection = scene.projection;
  projection.topRows<2>() /= static_cast<float>(field.step);
  projection.topRows<2>() += Vec2::Constant(LightField::kMargin + 0.5F) * projection.row(3);
  for (const Batch* batch : scene.batches) {
    if (batch->response.catches) field.nodes.draw(*batch, projection);
  }
  for (const Sheet& sheet : scene.sheets) {
    for (const Batch& batch : sheet.shape) {
      if (batch.response.catches) field.nodes.draw(batch, projection, true);
    }
  }
}

}  // namespace

LightField::LightField(const Scene& scene, cv::Size canvas)
    : lighting(*scene.lighting),
      step(static_cast<int>(std::bit_floor(std::clamp(std::min(canvas.width, canvas.height) / kNodesDown, 2, 8) + 0U))),
      to_world(scene.projection.cast<double>().inverse().cast<float>()),
      pixels_per_metre(1 / to_world.col(0).head<3>().norm()),
      eye(to_world.col(2)),
      maps(plan_shadow_maps(scene, canvas, step)),
      nodes(nodes_over(canvas, step), true),
      per_slack(nodes.depth.size()),
      openness(nodes.depth.size()),
      shine(lighting.lights.size()) {
  parallel_for(count(maps) + 1,
               [&](int task) { return task < count(maps) ? maps[task].draw() : draw_nodes(scene, *this); });
  for (const ShadowMap& map : maps) shine[map.light].create(nodes.depth.size());
  parallel_for(nodes.depth.rows, [&](int row) { light_nodes(*this, row); });
  if (lighting.occlusion <= 0) return;
  cv::Mat1f across = openness.clone();
  const int rows = nodes.depth.rows - 2 * kMargin;
  parallel_for(rows, [&](int row) { smooth_nodes(*this, row + kMargin, 1, openness, across); });
  parallel_for(rows, [&](int row) { smooth_nodes(*this, row + kMargin, nodes.depth.cols, across, openness); });
}

}  // namespace pegbar::raster
