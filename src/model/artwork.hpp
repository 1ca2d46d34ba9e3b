#pragma once

#include <string>
#include <vector>

#include "image/cel.hpp"

namespace pegbar {

/// A painted layer, or a group of layers.
struct Layer {
  std::string name;
  bool is_group = false;
  std::vector<Layer> children;  ///< The farthest first.
  Cel cel;
  cv::Size canvas;  ///< What the layer was painted on; loose pictures each have their own.
  float opacity = 1;
  bool visible = true;
  BlendMode blend = BlendMode::kNormal;
};

/// A layered file as the artist saved it.
struct Artwork {
  std::string name;
  std::vector<Layer> layers;          ///< The farthest first.
  std::vector<std::string> warnings;  ///< What the file holds that could not be honoured.
};

}  // namespace pegbar
