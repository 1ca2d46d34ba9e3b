#pragma once

#include <vector>

#include "image/cel.hpp"

/// Measures of the paint on layers.
namespace pegbar::builders {

float middle_of(const cv::Rect& rect);

/// The share of `rect` that lies in `other`.
float share_in(const cv::Rect& rect, const cv::Rect& other);

/// The smaller over the larger.
float size_ratio(double one, double other);

/// Where a cel has paint that shows, within any window.
Mask shape_in(const Cel& cel, const cv::Rect& window);

float painted_area(const Cel& cel);

/// The share of one cel's paint that lies on the other's.
float share_on(const Cel& cel, const Cel& other);

/// Intersection over union of two shapes once they are centred on each other, and one is mirrored.
float mirror_likeness(const Cel& one, const Cel& other);

/// The mean width of its strokes or patches, in pixels.
float stroke_width(const Cel& cel);

/// Whether it is strokes, with little filled in.
bool is_line_work(const Cel& cel);

/// How many separate patches it has, specks aside.
int count_pieces(const Cel& cel);

/// The paint in these columns of the canvas.
Cel columns_of(const Cel& cel, int begin, int end);

/// The picture's left and right of a drawing that is two like pieces side by side; otherwise none.
std::vector<Cel> halves_of(const Cel& cel);

}  // namespace pegbar::builders
