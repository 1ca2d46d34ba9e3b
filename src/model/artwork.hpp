#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/cel.hpp"

namespace pegbar {

/// Multiplies the alpha of a layer or group.
struct LayerMask {
  Mask values;
  cv::Point offset;          ///< Of the top-left value, on the canvas.
  std::uint8_t outside = 0;  ///< The value everywhere else.
};

/// A painted layer, or a group of layers.
struct Layer {
  std::string name;
  bool is_group = false;
  std::vector<Layer> children;  ///< The farthest first.
  Cel cel;
  cv::Size canvas;  ///< What the layer was painted on; loose files each have their own.
  float opacity = 1;
  bool visible = true;
  LayerBlend blend = LayerBlend::kNormal;
  std::optional<LayerMask> mask = {};
  bool clipped = false;         ///< It shows only on the paint of the nearest layer under it that is not clipped.
  bool passes_through = false;  ///< A group whose layers blend with what is under it, and not just with each other.
  bool is_file = false;         ///< One of several files, or a file in a folder.
};

/// A layered file as the artist saved it.
struct Artwork {
  std::string name;
  std::vector<Layer> layers;          ///< The farthest first.
  std::vector<std::string> warnings;  ///< What the file holds that could not be honoured.
  cv::Size canvas = {};               ///< For loose files, the largest of theirs.
};

}  // namespace pegbar
