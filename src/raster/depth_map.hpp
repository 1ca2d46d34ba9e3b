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
  /// The world normal on the viewer's side, as three fields of kNormalBits from -1 to 1, and the flags below.
  cv::Mat1i surfaces;
};

inline constexpr int kNormalBits = 10;
inline constexpr std::uint32_t kCatchesFlag = 1U << 30;
inline constexpr std::uint32_t kFlatFlag = 1U << 31;

}  // namespace pegbar::raster
