#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats {

/// Gathers the PNGs of a layer tree as it is read, holds them to the limits, then decodes them all at once.
class LayerPictures {
 public:
  /// Counts one more layer or group, `depth` groups deep. Throws InputError past the limits.
  void count_layer(int depth);

  /// Takes the next layer's picture, in the order of a walk through the finished tree. Returns its size.
  cv::Size add(std::string name, Bytes png);

  /// Fills each layer that is not a group, cutting away its transparent margin.
  void decode_into(std::vector<Layer>& layers) const;

 private:
  struct Picture {
    std::string name;
    Bytes png;
  };
  std::vector<Picture> pictures_;
  int layers_ = 0;
  std::int64_t pixels_ = 0;
};

}  // namespace pegbar::formats
