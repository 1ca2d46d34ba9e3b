#pragma once

#include <vector>

#include "image/cel.hpp"

namespace pegbar::builders::angles {

/// A small patch that differs from everything round it, as lines and edges do not.
struct Spot {
  cv::Point2f at;
  float radius = 0;
  float strength = 0;
  Pixel colour;
};

/// What one drawing shows of its angle. Directions are from -1, toward the picture's left, to 1.
struct Portrait {
  Image pixels;  ///< All portraits are equally tall.
  Mask shape;
  Image upper;  ///< The head and chest without the arms, where poses differ least.
  Image rows;   ///< Coarse rows of the body, each stretched from edge to edge; clear where there is none.

  std::vector<Spot> spots;  ///< In its upper part, the strongest first.

  float lopsided = 0;       ///< The share of its outline's area that has no mirror image.
  float head_lopsided = 0;  ///< The share of its upper part whose mirror image is of another colour.
  float face = 0;           ///< How strongly spots such as eyes and a nose stand out in its upper part.
  float face_side = 0;      ///< Where they lie on the head.
  float eye_pair = 0;       ///< From 0 to 1: how surely two of them are alike and level.
  float toes = 0;           ///< Which way the feet reach from the ankles.
  float head_end = 0;       ///< At which end of a long body the head is.
  float arms_out = 0;       ///< How far thin parts reach past the body on both sides, over its height.
  float legs_apart = 0;     ///< The share of its lower rows that cross more than one leg.
};

/// `figure` must have paint.
Portrait portrait_of(const Cel& figure);

/// How two drawings of one character compare.
struct Comparison {
  float onward = 0;   ///< Positive if what faces us in the first has moved left in the second, as when yaw grows.
  float plainer = 0;  ///< Positive if the middle of the second head lacks colours that the first has.
  float unlike = 0;   ///< The share of their upper parts that differs.

  float reshaped = 0;  ///< How much their widths differ, row by row.
};

Comparison compare(const Portrait& first, const Portrait& second);

/// How the face of a front view shows in another drawing.
struct Sighting {
  float likeness = 0;  ///< Of the best match for the whole face, up to 1.
  float side = 0;      ///< Where that lies on the head.
};

Sighting find_face(const Portrait& front, const Portrait& other);

}  // namespace pegbar::builders::angles
