#include <opencv2/imgproc.hpp>

#include "builders/figure/stages.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// Intersections over unions, of two drawings of a part that are stretched to one box.
constexpr float kOppositeOutline = 0.93F;  // Over the whole figure; tracing one from the other does better.
constexpr float kOppositePose = 0.6F;
constexpr float kOppositeSize = 0.6F;  // The smaller area over the larger; less is a glimpse of the part.
constexpr float kOutlineRows = 96;

/// A part from the reference view's far side: as it was drawn, and as that view says its outline must be.
struct Facing {
  FigurePart* part;
  PartDrawing* drawn;
  PartDrawing wanted;
  PartDrawing fitted;  ///< `drawn`, stretched to the box of `wanted`.
  Lattice lattice;
  float agreement = 0;
};

Facing facing(FigurePart& part, const PartDrawing& reference, PartDrawing& opposite) {
  Facing result{&part, &opposite, reference.mirrored(opposite.heading.yaw), opposite, {}};
  const Box2 box = result.wanted.bounds();
  result.fitted.placement.fit(opposite.bounds(), box);
  result.lattice = Lattice::around(box, box.sizes().maxCoeff() / kOutlineRows, 1);
  const Mask one = result.wanted.coverage_on(result.lattice, 1) >= 128;
  const Mask other = result.fitted.coverage_on(result.lattice, 1) >= 128;
  result.agreement = static_cast<float>(cv::countNonZero(one & other)) /
                     std::max(static_cast<float>(cv::countNonZero(one | other)), 1.0F);
  return result;
}

/// The u at which each row begins and ends, smoothed so that the paint between does not ripple.
cv::Mat2f row_ends(const PartDrawing& drawing, const Lattice& lattice) {
  const Mask inside = drawing.coverage_on(lattice, 1) >= 128;
  cv::Mat2f ends(inside.rows, 1, cv::Vec2f());
  cv::Mat2f weights(inside.rows, 1, cv::Vec2f());
  for (int y = 0; y < inside.rows; ++y) {
    const cv::Rect run = cv::boundingRect(inside.row(y));
    weights(y) = cv::Vec2f::all(static_cast<float>(run.width) + 1e-3F);
    ends(y) =
        weights(y)[0] * cv::Vec2f(lattice.to_plane(Vec2(run.x, 0)).x(), lattice.to_plane(Vec2(run.br().x, 0)).x());
  }
  for (cv::Mat2f* rows : {&ends, &weights}) cv::GaussianBlur(*rows, *rows, {1, 31}, 0, kOutlineRows / 20);
  return ends / weights;
}

/// Gives the drawing the wanted outline, and slides each row of its paint across to fill it.
void conform(const Facing& pair) {
  const PartDrawing& fitted = pair.fitted;
  std::array<cv::Mat1f, 2> from;
  std::array<cv::Mat1f, 2> to;
  cv::split(row_ends(fitted, pair.lattice), from.data());
  cv::split(row_ends(pair.wanted, pair.lattice), to.data());
  const Box2 box = pair.wanted.bounds();
  Box2 frame;
  for (int k = 0; k < 4; ++k) frame.extend(fitted.placement.to_canvas(box.corner(static_cast<Box2::CornerType>(k))));
  const Lattice canvas = Lattice::around(frame, 1, 1);
  // Its own outline would otherwise run across the paint wherever it falls short.
  constexpr float kOutline = 0.012F;  // Of the drawing's size.
  const float outline = 1 + kOutline * std::sqrt(fitted.painted);
  Image colours = fitted.cel.pixels.clone();
  image::spread_colour(colours, image::signed_distance(fitted.coverage) > outline);
  Image pixels(canvas.size);
  for (int y = 0; y < pixels.rows; ++y) {
    for (int x = 0; x < pixels.cols; ++x) {
      const Vec2 point = fitted.placement.to_plane(canvas.centre(x, y));
      const auto end = [&](const cv::Mat1f& ends) { return image::bilinear(ends, pair.lattice.to_pixels(point)); };
      const float across = (point.x() - end(to[0])) / std::max(end(to[1]) - end(to[0]), pair.lattice.step);
      const Vec2 source(end(from[0]) + across * (end(from[1]) - end(from[0])), point.y());
      pixels(y, x) = image::pixel_of(image::bilinear(colours, fitted.to_cel(source)));
      const Vec2 spot = pair.wanted.to_cel(point);
      const bool framed = cv::Rect({}, pair.wanted.coverage.size()).contains({cvFloor(spot.x()), cvFloor(spot.y())});
      pixels(y, x)[3] = framed ? cv::saturate_cast<uchar>(image::bilinear(pair.wanted.coverage, spot)) : 0;
    }
  }
  const Cel cel = image::trimmed({pixels, {cvRound(canvas.origin.x()), cvRound(canvas.origin.y())}});
  if (cel.empty()) return;
  *pair.drawn = fitted;
  pair.drawn->set_cel(cel);
}

}  // namespace

void conform_opposite_view(Figure& figure) {
  std::vector<Facing> pairs;
  float shortfall = 0;
  for (FigurePart& part : figure.parts) {
    const PartDrawing* reference = part.in_view(figure.reference);
    if (reference == nullptr || part.form != Form::kSolid) continue;
    for (PartDrawing& drawing : part.drawings) {
      if (&drawing == reference || !drawing.heading.along(reference->heading)) continue;
      const auto [smaller, larger] = std::minmax({drawing.area(), reference->area()});
      if (smaller < kOppositeSize * larger && !part.cut) continue;
      pairs.push_back(facing(part, *reference, drawing));
      shortfall += reference->area() * (kOppositeOutline - pairs.back().agreement);
      break;
    }
  }
  if (shortfall <= 0) return;
  for (const Facing& pair : pairs) {
    if (pair.agreement >= kOppositePose) {
      conform(pair);
    } else {
      pair.part->drawings.erase(pair.part->drawings.begin() + (pair.drawn - pair.part->drawings.data()));
    }
  }
}

}  // namespace pegbar::builders
