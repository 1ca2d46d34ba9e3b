#pragma once

#include <string>
#include <vector>

#include "formats/psd/colours.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats::psd {

/// Unpacks a document's pixels, from any thread, and counts them before it allocates them.
class Painter {
 public:
  Painter(const Document& document, ArtBudget& budget) : document_(document), colours_(document), budget_(budget) {}

  /// Boxes that hold what a layer's mask leaves of its paint. The box round them is counted as painted.
  [[nodiscard]] std::vector<cv::Rect> measure(const Record& record) const;

  /// Gives a layer its cel and mask, within the boxes that were measured. Returns a warning, without the layer's name,
  /// if the paint falls short of Photoshop's.
  std::string paint_layer(const Record& record, const std::vector<cv::Rect>& boxes, Layer& layer) const;

  /// Gives a group, whose layers are painted already, its mask; and an artboard its edge and its background.
  void paint_group(const Record& record, Layer& group) const;

  /// The flat picture.
  [[nodiscard]] Image picture() const;

 private:
  const Document& document_;
  Colours colours_;
  ArtBudget& budget_;
};

}  // namespace pegbar::formats::psd
