#pragma once

#include "raster/batch.hpp"

namespace pegbar::raster {

/// What is nearest at the centre of each texel, with cut-outs left open.
struct DepthMap {
  /// It is empty. `keeps_surfaces` says whether it is of what a viewer sees, and not of what stops a light.
  DepthMap(cv::Size size, bool keeps_surfaces);

  /// `projection` is as a Scene's. `is_flat` marks a surface that is lit alike from either side.
  void draw(const Batch& batch, const Eigen::Matrix4f& projection, bool is_flat = false);

  cv::Mat1f depth;  ///< kNoDepth where there is nothing.
  /// The world normal on the viewer's side, as three fields of kNormalBits from -1 to 1, and above those its Catcher.
  cv::Mat1i surfaces;
};

inline constexpr int kNormalBits = 10;

/// How a surface takes shadows.
enum class Catcher : std::uint8_t { kNothing, kSolid, kFlat, kFigure };

inline Catcher catcher_of(const Response& response, bool is_flat) {
  if (!response.catches) return Catcher::kNothing;
  if (is_flat) return Catcher::kFlat;
  return response.is_figure ? Catcher::kFigure : Catcher::kSolid;
}

}  // namespace pegbar::raster
