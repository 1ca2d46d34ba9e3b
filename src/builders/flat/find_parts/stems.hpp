#pragma once

#include <vector>

#include "builders/flat/find_parts/tracing.hpp"
#include "image/middle_ways.hpp"
#include "model/character.hpp"

namespace pegbar::builders::parting {

using image::Ball;

/// Balls along the middle of something, a pixel apart.
using Way = std::vector<Ball>;

/// The middle lines of a silhouette, as a tree with a knot for each pixel along them.
class Stems {
 public:
  struct Knot : Ball {
    float area = 0;  ///< Of the pixels that lie beside it.
    int parent = kNone;
    std::vector<int> children;  ///< The farthest reaching first.
    int tip = kNone;            ///< The farthest knot beyond it.
    float reach = 0;            ///< The length of the way to that.
    float area_beyond = 0;      ///< With its own.
    float lowest = 0;           ///< The greatest y of itself and the knots beyond.
  };

  /// Of the piece that holds the deepest point, and rooted there. `depth` is 0 outside the shape.
  explicit Stems(const cv::Mat1f& depth);

  /// Roots them at the knot that is nearest to a point.
  void root_near(const Vec2& point);

  [[nodiscard]] const Knot& operator[](int knot) const { return knots_[knot]; }
  [[nodiscard]] int size() const { return count(knots_); }
  [[nodiscard]] int root() const { return order_.front(); }

  /// A knot and all beyond it, parents first.
  [[nodiscard]] std::vector<int> beyond(int knot) const;

  /// From a knot to one beyond it.
  [[nodiscard]] Way way(int from, int to) const;

  /// The pixels that lie beside a knot or one beyond it.
  [[nodiscard]] Mask pixels_beyond(int knot) const;

 private:
  void measure();

  std::vector<Knot> knots_;
  std::vector<int> order_;
  cv::Mat1i owners_;
};

/// With its balls a pixel apart again. Never empty, unless it was.
Way evened(const Way& way);

/// The ball that lies a share of the way along.
const Ball& along(const Way& way, float share);

/// The median radius between two shares of the way.
float girth_of(const Way& way, float from = 0, float to = 1);

inline float length_of(const Way& way) {
  return static_cast<float>(way.size());
}

}  // namespace pegbar::builders::parting
