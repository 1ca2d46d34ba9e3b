#pragma once

#include <optional>
#include <vector>

#include "formats/psd/path.hpp"
#include "formats/psd/plane.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats::psd {

/// A layer's pixel mask and vector mask, as one.
class Masks {
 public:
  /// `path` is the vector mask, unless the layer's paint is already cut to it. Where the file holds Photoshop's own
  /// drawing of the path, as `path_drawn` or among the record's masks, that is used.
  Masks(const Record& record, const Header& header, std::optional<Path> path,
        const std::optional<StoredMask>& path_drawn = {});

  /// The part of `box` outside which they hide everything.
  [[nodiscard]] cv::Rect shown_part(cv::Rect box) const;

  /// Right within `window` only. None if they hide nothing there.
  [[nodiscard]] std::optional<LayerMask> within(const cv::Rect& window, ArtBudget& budget) const;

 private:
  /// A path, or else stored values.
  struct Factor {
    Softening softening;
    std::optional<Path> path;
    StoredMask stored;
    std::optional<Plane> plane;

    [[nodiscard]] std::optional<cv::Rect> bounds_near(const cv::Rect& box) const;
    [[nodiscard]] Mask hard_values(const cv::Rect& window, ArtBudget& budget) const;
    [[nodiscard]] Mask values(const cv::Rect& window, ArtBudget& budget) const;
  };

  void add(const StoredMask& stored, const Softening& softening, const Header& header);

  std::vector<Factor> factors_;
};

}  // namespace pegbar::formats::psd
