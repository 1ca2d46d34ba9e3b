#pragma once

#include <optional>

#include "formats/psd/path.hpp"
#include "formats/psd/plane.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats::psd {

/// A layer's pixel mask and vector mask, as one.
class Masks {
 public:
  /// `path` is the vector mask, unless the layer's paint is already cut to it.
  Masks(const Record& record, std::optional<Path> path, const Header& header);

  /// The part of `box` outside which they hide everything.
  [[nodiscard]] cv::Rect shown_part(cv::Rect box) const;

  /// Right within `window` only. None if they hide nothing there.
  [[nodiscard]] std::optional<LayerMask> within(const cv::Rect& window, ArtBudget& budget) const;

 private:
  [[nodiscard]] Mask stored_values(const cv::Rect& window) const;

  std::optional<Plane> plane_;
  StoredMask stored_{{}, {}, 255};
  std::optional<Path> path_;
  Softening stored_softening_;
  Softening path_softening_;
};

}  // namespace pegbar::formats::psd
