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
Surface flat_mesh(const Silhouette& silhouette, float edge) {
  Surface flat = geometry::triangulate(silhouette.outlines(edge), edge);
  if (!flat.triangles.empty()) return flat;
  const Box2& box = silhouette.bounds;
  return geometry::triangulate({{box.min(), box.corner(Box2::BottomRight), box.max(), box.corner(Box2::TopLeft)}},
                               edge);
}

/// Where each row of another drawing begins and ends, smoothed so that notches in its edge do not ripple the part.
class RowSpans {
 public:
  RowSpans(const Silhouette& other, const Heading& chief, float blur_share) : other_(other), chief_(chief) {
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

  /// The least and greatest depth toward the chief view at a point of its plane.
  [[nodiscard]] std::pair<float, float> at(const Vec2& on_chief) const {
    const Vec2 row(0, other_.lattice.to_pixels(on_chief).y());
    const auto depth = [&](const cv::Mat1f& end) {
      const float u = other_.lattice.to_plane(Vec2(image::bilinear(end, row), 0)).x();
      return (u - on_chief.x() * chief_.right.dot(other_.heading.right)) / chief_.toward.dot(other_.heading.right);
    };
    return std::minmax({depth(ends_[0]), depth(ends_[1])});
  }

 private:
  const Silhouette& other_;
  Heading chief_;
  std::array<cv::Mat1f, 2> ends_;
};

/// The chief silhouette, and the one that tells most of its depth if any does.
struct Outlines {
  Outlines(const Figure& figure, const FigurePart& part, const Detail& detail) {
    std::vector<PartDrawing> drawings{chief_drawing(figure, part)};
    std::copy_if(
        part.drawings.begin(), part.drawings.end(), std::back_inserter(drawings),
        [&](const PartDrawing& drawing) { return drawing.heading.across(drawings.front().heading) > kLeastParallax; });
    const std::vector<Silhouette> all = silhouettes_of(drawings, detail.cell / 3, Merge::kMean);
    chief = all.front();
    if (all.size() == 1) return;
    other = *std::max_element(all.begin(), all.end(), [&](const Silhouette& a, const Silhouette& b) {
      return a.heading.across(chief.heading) < b.heading.across(chief.heading);
    });
  }

  Silhouette chief;
  std::optional<Silhouette> other;
};

Surface sewn(Surface flat, const Heading& heading, const std::vector<float>& depths,
             const std::vector<float>& heights) {
  std::vector<Vec3> lifts;
  for (int vertex = 0; vertex < count(flat.points); ++vertex) {
    flat.points[vertex] = heading.lift(flat.points[vertex].head<2>(), depths[vertex]);
    lifts.emplace_back(heights[vertex] * heading.toward);
  }
  return geometry::sew_two_sides(flat, lifts);
}

/// Which way cloth bellies: away from the body that wears it.
float belly_sign(const Figure& figure, const FigurePart& part, const Heading& heading) {
  if (part.parent == kNone) return -1;
  const PartDrawing& own = chief_drawing(figure, part);
  const FigurePart& parent = figure.parts[part.parent];
  if (!shows_depth(part.drawings) || !shows_depth(parent.drawings)) {
    const PartDrawing* under = parent.in_view(own.view);
    return under != nullptr && under->order < own.order ? 1 : -1;
  }
  return (part.middle() - parent.middle()).dot(heading.toward) > 0 ? 1 : -1;
}

}  // namespace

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
  const Surface flat = flat_mesh(outlines.chief, detail.cell * 1.2F);
  std::vector<float> heights = geometry::inflation_heights(flat);
  std::vector<float> depths(heights.size(), part.pose ? outlines.chief.heading.toward.dot(part.hinge.point) : 0);
  float roundness = part.anatomy == Anatomy::kHand ? kHandRoundness : 1;
  if (outlines.other) {
    const RowSpans spans(*outlines.other, outlines.chief.heading, 0.12F);
    float drawn = 0;
    for (int vertex = 0; vertex < count(depths); ++vertex) {
      const auto [least, most] = spans.at(flat.points[vertex].head<2>());
      depths[vertex] = (least + most) / 2;
      drawn = std::max(drawn, (most - least) / 2);
    }
    const float tallest = *std::max_element(heights.begin(), heights.end());
    const bool square_on = outlines.other->heading.across(outlines.chief.heading) > 0.9F;
    if (tallest > 0 && square_on) roundness = std::clamp(drawn / tallest, 0.25F, 2.0F);
  }
  for (float& height : heights) height = std::max(height * roundness, detail.cell / 10);
  return geometry::remesh(sewn(flat, outlines.chief.heading, depths, heights), detail.triangles);
}

Surface draped(const Figure& figure, const FigurePart& part, const Detail& detail) {
  constexpr float kUndrawnCurve = 0.15F;  // Depth over width, where no view says.
  const Outlines outlines(figure, part, detail);
  const Heading& heading = outlines.chief.heading;
  const Surface flat = flat_mesh(outlines.chief, detail.cell * 1.2F);
  const RowSpans widths(outlines.chief, Heading(heading.yaw - 90), 0.05F);
  const std::optional<RowSpans> spans =
      outlines.other ? std::optional(RowSpans(*outlines.other, heading, 0.03F)) : std::nullopt;
  const float sign = belly_sign(figure, part, heading);
  const float half_thickness = kClothThickness * figure.height / 2;
  std::vector<float> depths;
  for (const Vec3& point : flat.points) {
    // Seen from a quarter turn back, depth is minus u.
    const auto [right, left] = widths.at(Vec2(0, point.y()));
    const float across = std::min(std::abs((2 * point.x() + left + right) / std::max(left - right, detail.cell)), 1.1F);
    const float curve = kUndrawnCurve * (left - right);
    const auto [least, most] = spans ? spans->at(point.head<2>()) : std::pair(-curve / 2, curve / 2);
    const float belly = std::max((most - least) / 2 - half_thickness, 0.0F);
    depths.push_back((least + most) / 2 + sign * belly * (1 - 2 * std::pow(across, 2.3F)));
  }
  return geometry::remesh(sewn(flat, heading, depths, std::vector(depths.size(), half_thickness)), detail.triangles);
}

}  // namespace pegbar::builders
