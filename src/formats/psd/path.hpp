#pragma once

#include <array>
#include <optional>
#include <vector>

#include "formats/psd/document.hpp"

namespace pegbar::formats::psd {

/// How a line is drawn along a path, in the terms of SVG.
struct LineStyle {
  double width = 1;
  enum class Side { kCentre, kInside, kOutside } side = Side::kCentre;
  enum class Join { kMitre, kRound, kBevel } join = Join::kMitre;
  enum class Cap { kButt, kRound, kSquare } cap = Cap::kButt;
};

/// A layer's vector mask, which for a shape layer is its shape.
struct Path {
  struct Contour {
    std::vector<std::array<cv::Point2d, 3>> knots;  ///< The handle before, the anchor and the handle after.
    bool closed = true;
  };

  /// Contours that are filled together, then combined with the figures before.
  struct Figure {
    enum class Operation { kExclude, kUnite, kSubtract, kIntersect } operation = Operation::kUnite;
    bool nonzero = false;
    std::vector<Contour> contours;
  };

  std::vector<Figure> figures;
  bool starts_full = false;
  bool inverted = false;

  /// Holds all that it covers, unless that has no bound.
  [[nodiscard]] std::optional<cv::Rect> bounds() const;
};

/// In pixels of the canvas. None if the layer has none, or it is disabled.
std::optional<Path> read_path(const Record& record, cv::Size canvas);

/// How much of each pixel in `window` lies inside. The work is counted as stored pixels.
Mask area_of(const Path& path, const cv::Rect& window, ArtBudget& budget);

/// How much of each pixel in `window` a line along the path covers.
Mask line_along(const Path& path, const LineStyle& style, const cv::Rect& window, ArtBudget& budget);

}  // namespace pegbar::formats::psd
