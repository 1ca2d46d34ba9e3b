#pragma once

#include "raster/run.hpp"

namespace pegbar::raster {

/// One side of a shard, as the column at which it crosses a row's centre.
struct Flank {
  double per_row = 0;
  double offset = 0;
};

/// A triangle or a convex polygon. Lines through homogeneous corners leave out what is behind the eye, with no
/// clipping.
struct Shard {
  Fill fill;
  Eigen::Vector3d u, v, one;
  cv::Rect box;
  std::array<std::vector<Flank>, 2> flanks = {};  ///< Those on its left, and those on its right.
  std::vector<Eigen::Vector3d> rims = {};  ///< The coverage of a pixel, for each side that is soft, or for a fade.

  /// `line` is positive within it.
  void add_side(const Eigen::Vector3d& line);
};

/// Adds those that are seen, in the cards' order. They point to the cards.
void add_shards(std::span<const Card> cards, cv::Size canvas, std::vector<Shard>& shards);

/// Paints some columns of a row of the canvas, on an image whose top-left pixel is at `origin` there.
void paint_row(const Shard& shard, int y, cv::Range columns, Image& target, cv::Point origin);

inline constexpr int kCacheLine = 16;  // Texels.

}  // namespace pegbar::raster
