#include "geometry/inflate.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/shape/forms.hpp"
#include "builders/shape/sections.hpp"
#include "geometry/remesh.hpp"
#include "geometry/triangulate.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

constexpr float kFullerDrawing = 1.5F;     // Times the reference drawing's area, as a tail has from the side.
constexpr float kClothThickness = 0.005F;  // Of the figure's height.

/// The silhouette as a flat mesh on its plane. One too fine to trace becomes its bounding box.
Surface flat_mesh(const Silhouette& silhouette, const Detail& detail) {
  // About as fine as the finished surface, which has two sides and a rim; the outline's corners are kept in any case.
  const float area = static_cast<float>(cv::countNonZero(silhouette.distance > 0)) * square(silhouette.lattice.step);
  const float edge =
      std::clamp(std::sqrt(6 * area / static_cast<float>(detail.triangles)), detail.cell, 2 * detail.cell);
  Surface flat = geometry::triangulate(silhouette.outlines(edge), edge);
  if (!flat.triangles.empty()) return flat;
  const Box2& box = silhouette.bounds;
  return geometry::triangulate({{box.min(), box.corner(Box2::BottomRight), box.max(), box.corner(Box2::TopLeft)}},
                               edge);
}

/// A stretch of a line.
struct Span {
  float middle = 0;
  float half = 0;
};

/// Where each row of a silhouette begins and ends, smoothed so that notches in its edge do not ripple the part.
class RowSpans {
 public:
  RowSpans(const Silhouette& other, float blur_share) : lattice_(other.lattice) {
    cv::Mat2f sums(other.distance.rows, 1, cv::Vec2f(0, 0));
    cv::Mat2f weights = sums.clone();
    for (int y = 0; y < sums.rows; ++y) {
      const cv::Rect run = cv::boundingRect(other.distance.row(y) > 0);
      if (run.empty()) continue;
      sums(y) = cv::Vec2f(static_cast<float>(run.x), static_cast<float>(run.br().x));
      weights(y) = cv::Vec2f(1, 1);
    }
    const double blur = blur_share * static_cast<float>(sums.rows);
    const cv::Size kernel(1, 2 * sums.rows + 1);
    for (cv::Mat2f* rows : {&sums, &weights}) cv::GaussianBlur(*rows, *rows, kernel, 1, blur, cv::BORDER_CONSTANT);
    cv::split(sums / cv::max(weights, 1e-20), ends_.data());
  }

  [[nodiscard]] Span at(float height) const {
    const Vec2 row(0, lattice_.to_pixels(Vec2(0, height)).y());
    const auto place = [&](const cv::Mat1f& end) { return lattice_.to_plane(Vec2(image::bilinear(end, row), 0)).x(); };
    return {(place(ends_[0]) + place(ends_[1])) / 2, (place(ends_[1]) - place(ends_[0])) / 2};
  }

 private:
  Lattice lattice_;
  std::array<cv::Mat1f, 2> ends_;
};

/// The depth of a row toward the chief view, from its width there and in another, taking it for an ellipse.
Span depth_of(const Span& in_chief, const Heading& chief, const Span& in_other, const Heading& other) {
  const float cosine = chief.right.dot(other.right);
  const float sine = chief.toward.dot(other.right);
  return {(in_other.middle - cosine * in_chief.middle) / sine,
          std::sqrt(std::max(square(in_other.half) - square(cosine * in_chief.half), 0.0F)) / std::abs(sine)};
}

/// The chief silhouette, and the one that tells most of its depth if any does.
struct Outlines {
  Outlines(const Figure& figure, const FigurePart& part, const Detail& detail) {
    std::vector<PartDrawing> drawings{chief_drawing(figure, part)};
    for (const std::vector<PartDrawing>* others : {&part.drawings, &part.asides}) {
      std::copy_if(others->begin(), others->end(), std::back_inserter(drawings), [&](const PartDrawing& drawing) {
        return drawing.heading.across(drawings.front().heading) > kLeastParallax;
      });
    }
    const std::vector<Silhouette> all = silhouettes_of(drawings, detail.cell / 2, Merge::kMean);
    chief = all.front();
    if (all.size() == 1) return;
    other = *std::max_element(all.begin(), all.end(), [&](const Silhouette& a, const Silhouette& b) {
      return a.heading.across(chief.heading) < b.heading.across(chief.heading);
    });
  }

  Silhouette chief;
  std::optional<Silhouette> other;
};

/// A drawing that was set aside may be in another pose, and then says nothing of the depth.
bool agree_in_height(const Silhouette& one, const Silhouette& other) {
  return std::abs(one.bounds.min().y() - other.bounds.min().y()) +
             std::abs(one.bounds.max().y() - other.bounds.max().y()) <
         0.3F * one.bounds.sizes().y();
}

Surface at_depths(Surface flat, const Heading& heading, const std::vector<float>& depths) {
  for (int vertex = 0; vertex < count(depths); ++vertex)
    flat.points[vertex] = heading.lift(flat.points[vertex].head<2>(), depths[vertex]);
  return flat;
}

}  // namespace

float belly_sign(const Figure& figure, const FigurePart& part) {
  if (part.parent == kNone) return -1;
  const PartDrawing& own = chief_drawing(figure, part);
  const FigurePart& parent = figure.parts[part.parent];
  if (!shows_depth(part.drawings) || !shows_depth(parent.drawings)) {
    const PartDrawing* under = parent.in_view(own.view);
    return under != nullptr && under->order < own.order ? 1 : -1;
  }
  return (part.middle() - parent.middle()).dot(own.heading.toward) > 0 ? 1 : -1;
}

const PartDrawing& chief_drawing(const Figure& figure, const FigurePart& part) {
  const auto merit = [&](const PartDrawing& drawing) {
    const bool square_on = drawing.heading.along(Heading(0)) || drawing.heading.along(Heading(90));
    return drawing.area() * (drawing.view == figure.reference ? kFullerDrawing : 1) * (square_on ? 1 : 0.7F);
  };
  return *std::max_element(part.drawings.begin(), part.drawings.end(),
                           [&](auto& a, auto& b) { return merit(a) < merit(b); });
}

Surface inflated(const Figure& figure, const FigurePart& part, const Detail& detail) {
  constexpr float kHandRoundness = 0.6F;  // A palm is a slab, not a ball.
  const Outlines outlines(figure, part, detail);
  const Surface flat = flat_mesh(outlines.chief, detail);
  std::vector<float> heights = geometry::inflation_heights(flat);
  std::vector<float> depths(heights.size(), part.pose ? outlines.chief.heading.toward.dot(part.hinge.point) : 0);
  float roundness = part.anatomy == Anatomy::kHand ? kHandRoundness : 1;
  if (outlines.other && agree_in_height(outlines.chief, *outlines.other)) {
    constexpr float kBlur = 0.12F;  // Of the height: the part may lean and bow, but its surface stays its own.
    const RowSpans widths(outlines.chief, kBlur);
    const RowSpans spans(*outlines.other, kBlur);
    const auto depth_at = [&](float y) {
      return depth_of(widths.at(y), outlines.chief.heading, spans.at(y), outlines.other->heading);
    };
    const float parallax = outlines.other->heading.across(outlines.chief.heading);
    // The less the other view has turned, the more of what it seems to say is the wobble of the pen.
    const float trust = smoothstep(0.35F, 0.64F, parallax);
    const float middle = shows_depth(part.drawings) ? 0 : depth_at(outlines.chief.bounds.center().y()).middle;
    float drawn = 0;
    for (int vertex = 0; vertex < count(depths); ++vertex) {
      const Span depth = depth_at(flat.points[vertex].y());
      depths[vertex] = shows_depth(part.drawings) ? depth.middle : depths[vertex] + trust * (depth.middle - middle);
      drawn = std::max(drawn, depth.half);
    }
    const float tallest = *std::max_element(heights.begin(), heights.end());
    if (tallest > 0)
      roundness += trust * (std::clamp(drawn / tallest, parallax > 0.9F ? 0.25F : 0.6F, 2.0F) - roundness);
  }
  std::vector<Vec3> lifts;
  lifts.reserve(heights.size());
  for (const float height : heights)
    lifts.emplace_back(std::max(height * roundness, detail.cell / 10) * outlines.chief.heading.toward);
  return geometry::remesh(geometry::sew_two_sides(at_depths(flat, outlines.chief.heading, depths), lifts),
                          detail.triangles);
}

Surface draped(const Figure& figure, const FigurePart& part, const Detail& detail) {
  constexpr float kUndrawnCurve = 0.15F;  // Depth over width, where no view says.
  const Outlines outlines(figure, part, detail);
  const Heading& heading = outlines.chief.heading;
  const Surface flat = flat_mesh(outlines.chief, detail);
  // From an oblique view depth is a small difference of two widths, and needs more smoothing.
  const float blur = outlines.other && outlines.other->heading.across(heading) < 0.9F ? 0.2F : 0.04F;
  const RowSpans widths(outlines.chief, blur);
  const std::optional<RowSpans> spans = outlines.other ? std::optional(RowSpans(*outlines.other, blur)) : std::nullopt;
  const float sign = belly_sign(figure, part);
  const float half_thickness = kClothThickness * figure.height / 2;
  std::vector<float> depths;
  for (const Vec3& point : flat.points) {
    const Span width = widths.at(point.y());
    const Span depth = spans ? depth_of(width, heading, spans->at(point.y()), outlines.other->heading)
                             : Span{0, kUndrawnCurve * width.half};
    const float across = std::min(std::abs(point.x() - width.middle) / std::max(width.half, detail.cell), 1.1F);
    depths.push_back(depth.middle + sign * std::max(depth.half - half_thickness, 0.0F) * (1 - 2 * square(across)));
  }
  return geometry::remesh(geometry::thickened(at_depths(flat, heading, depths), half_thickness), detail.triangles);
}

}  // namespace pegbar::builders
