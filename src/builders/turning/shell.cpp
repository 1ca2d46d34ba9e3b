#include "builders/turning/shell.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "geometry/border.hpp"
#include "geometry/inflate.hpp"
#include "geometry/triangulate.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr int kFaintest = 6;             // Of 255. Fainter paint need not be meshed.
constexpr float kCellsPerEdge = 6;       // In the picture of where the paint is.
constexpr float kMargin = 0.15F;         // Edges. The mesher seldom cuts a corner by more than this.
constexpr float kSketchSide = 200;       // Pixels.
constexpr float kLeastRoundness = 0.5F;  // Times the inflation that best fits the sculpted depth,
constexpr float kMostRoundness = 2.5F;   // to which each vertex is held.

/// A plate's canvas at a coarser pitch.
struct Coarse {
  cv::Rect rect;  ///< On the canvas; a whole number of cells.
  int cell = 1;
  Eigen::Affine2f to_plane;

  Coarse(const Plate& plate, float edge) {
    const Eigen::Affine2f placed = plate.canvas_to_agreed();
    const float pixels = edge / std::sqrt(std::abs(placed.linear().determinant()));
    cell = std::max(cvRound(pixels / kCellsPerEdge), 1);
    for (const Picture& picture : plate.pictures) {
      for (const Cel& cel : picture.cels) rect |= cel.rect();
    }
    const int spare = cvCeil(2 * pixels) + 4;
    rect = {rect.x - spare, rect.y - spare, ((rect.width + 2 * spare) / cell + 1) * cell,
            ((rect.height + 2 * spare) / cell + 1) * cell};
    to_plane = placed * Eigen::Translation2f(Vec2(rect.x, rect.y)) * Eigen::Scaling(static_cast<float>(cell));
  }

  [[nodiscard]] cv::Size size() const { return rect.size() / cell; }
  [[nodiscard]] float scale() const { return std::sqrt(std::abs(to_plane.linear().determinant())); }

  /// Every cell that holds any of a picture's paint.
  [[nodiscard]] Mask touched_by(const Picture& picture) const {
    Mask touched(size(), 0);
    for (const Cel& cel : picture.cels) {
      const cv::Point corner = cel.offset - rect.tl();
      for (int y = 0; y < cel.pixels.rows; ++y) {
        const Pixel* row = cel.pixels[y];
        uchar* cells = touched[(corner.y + y) / cell];
        for (int x = 0; x < cel.pixels.cols; ++x) {
          if (row[x][3] >= kFaintest) cells[(corner.x + x) / cell] = 255;
        }
      }
    }
    return touched;
  }

  [[nodiscard]] cv::Mat1i triangles_under(const geometry::Surface& flat) const {
    const Eigen::Affine2f to_cells = to_plane.inverse();
    const auto in_cells = [&](const Vec3& point) -> Vec3 { return (to_cells * Vec2(point.head<2>())).homogeneous(); };
    return raster::rasterise(mapped(flat.points, in_cells), flat.triangles, size()).triangle;
  }
};

Mask widened(const Mask& mask) {
  Mask wider;
  cv::dilate(mask, wider, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  return wider;
}

/// Widens the margin wherever paint is left outside.
cv::Mat1i mesh_round(const Mask& painted, const Coarse& coarse, Shell& shell) {
  constexpr int kMostTries = 6;
  const cv::Mat1f distance = image::signed_distance(painted);
  const float edge = shell.edge / coarse.scale();
  cv::Mat1i under;
  cv::Mat1f reach = distance + (1 + kMargin * edge);
  for (int tries = 0; tries < kMostTries; ++tries) {
    std::vector<geometry::Outline> outlines = image::outlines(reach, edge / 2);
    for (geometry::Outline& outline : outlines) {
      for (Vec2& point : outline) point = coarse.to_plane * point;
    }
    shell.flat = geometry::triangulate(outlines, shell.edge);
    geometry::split_chords(shell.flat);
    under = coarse.triangles_under(shell.flat);
    const Mask missed = painted & widened(under < 0);
    if (cv::countNonZero(missed) == 0) break;
    reach += cv::max(kMargin * edge * (1 - image::distance_from(missed) / (2 * edge)), 0);
  }
  const std::vector<bool> on_border = geometry::border_vertices(shell.flat);
  for (int vertex = 0; vertex < shell.size(); ++vertex) {
    const Vec2 cell = coarse.to_plane.inverse() * Vec2(shell.flat.points[vertex].head<2>());
    // A cell is marked if it has any paint, so the paint ends within it.
    const float outside = on_border[vertex] ? 0.5F - image::bilinear(distance, cell) : 0;
    shell.margins.emplace_back(coarse.to_plane.linear() * (-outside * image::inward(distance, cell)));
  }
  return under;
}

std::vector<int> patch_of(const Mask& touched, const cv::Mat1i& under, const geometry::Surface& flat) {
  // A sliver may hold the middle of no cell.
  std::vector<bool> has_paint(flat.triangles.size());
  std::vector<bool> sampled(flat.triangles.size());
  const Mask near = widened(widened(touched));
  for (int y = 0; y < under.rows; ++y) {
    for (int x = 0; x < under.cols; ++x) {
      if (under(y, x) < 0) continue;
      sampled[under(y, x)] = true;
      if (near(y, x) != 0) has_paint[under(y, x)] = true;
    }
  }
  std::vector<int> patch;
  for (int triangle = 0; triangle < count(has_paint); ++triangle) {
    if (has_paint[triangle] || !sampled[triangle]) patch.push_back(triangle);
  }
  return patch;
}

void add_sketch(const Plate& plate, Shell& shell) {
  const Cel whole = plate.whole();
  const Vec2 size(whole.pixels.cols, whole.pixels.rows);
  const Vec2 small = (size * std::min(kSketchSide / size.maxCoeff(), 0.5F)).array().ceil();
  Image pixels;
  cv::cvtColor(whole.pixels, pixels, cv::COLOR_RGBA2mRGBA);
  cv::resize(pixels, pixels, {cvRound(small.x()), cvRound(small.y())}, 0, 0, cv::INTER_AREA);
  cv::copyMakeBorder(pixels, shell.sketch, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  shell.to_sketch = Eigen::Translation2f(1, 1) * Eigen::Scaling(Vec2(small.cwiseQuotient(size))) *
                    Eigen::Translation2f(-Vec2(whole.offset.x, whole.offset.y)) * plate.canvas_to_agreed().inverse();
}

/// Facets cut inside a round surface, and would leave a slim limb too slim from the side. For each vertex, how much
/// further out its front and back must go to make up for that.
std::vector<float> bulges(const Shell& shell, const DepthSpan& depths, const std::vector<Vec2>& spans) {
  const auto half = [](const Vec2& span) { return (span[0] - span[1]) / 2; };
  const auto within = [&](int vertex) { return shell.margins[vertex].isZero(0); };
  std::vector<Vec2> sums(spans.size(), Vec2::Zero());
  for (const Triangle& corners : shell.flat.triangles) {
    Vec2 middle = Vec2::Zero();
    float faceted = 0;
    for (const int corner : corners) {
      middle += shell.spot(corner) / 3;
      faceted += within(corner) ? half(spans[corner]) / 3 : 0;
    }
    const float shortfall = half(depths.at(middle)) - faceted;
    for (const int corner : corners)
      sums[corner] += Vec2(shortfall, static_cast<float>(std::ranges::count_if(corners, within)) / 3);
  }
  return mapped(sums,
                [&](const Vec2& sum) { return sum[1] > 0 ? std::clamp(sum[0] / sum[1], 0.0F, shell.edge / 3) : 0; });
}

void inflate_shell(const Heading& heading, const geometry::Surface& sculpted, Shell& shell) {
  const std::vector<float> heights = geometry::inflation_heights(shell.flat);
  const DepthSpan depths(sculpted, heading, shell.edge / 3);
  std::vector<Vec2> spans;
  float fit = 0;
  float total = std::numeric_limits<float>::min();
  for (int vertex = 0; vertex < shell.size(); ++vertex) {
    const Vec2 span = spans.emplace_back(depths.at(shell.spot(vertex)));
    fit += heights[vertex] * (span[0] - span[1]) / 2;
    total += square(heights[vertex]);
  }
  const std::vector<float> extra = bulges(shell, depths, spans);
  shell.solid.points.resize(spans.size());
  for (int vertex = 0; vertex < shell.size(); ++vertex) {
    const float round = std::max(fit / total, 0.0F) * heights[vertex];
    const float half = std::clamp((spans[vertex][0] - spans[vertex][1]) / 2 + extra[vertex], kLeastRoundness * round,
                                  kMostRoundness * round);
    const Vec2 spot = shell.spot(vertex);
    shell.solid.points[vertex] = heading.lift(spot, spans[vertex].mean() + half);
    shell.behind.push_back(heights[vertex] > 0 ? count(shell.solid.points) : vertex);
    if (heights[vertex] > 0) shell.solid.points.push_back(heading.lift(spot, spans[vertex].mean() - half));
  }
  shell.solid.triangles = shell.flat.triangles;
  for (const auto& [a, b, c] : shell.flat.triangles)
    shell.solid.triangles.push_back({shell.behind[a], shell.behind[c], shell.behind[b]});
}

}  // namespace

DepthSpan::DepthSpan(const geometry::Surface& solid, const Heading& heading, float step) {
  const Box2 box = solid.points.empty() ? Box2(Vec2::Zero()) : projected_bounds(solid, heading);
  lattice_ = Lattice::around(box, step, 1);
  Heading from = heading;
  for (cv::Mat1f& depths : depths_) {
    const Relief relief(solid, from, lattice_);
    const Mask known = relief.nearest.triangle >= 0;
    depths = relief.nearest.depth;
    if (cv::countNonZero(known) == 0)
      depths = solid.points.empty() ? 0 : from.toward.dot(geometry::bounds(solid).center());
    // A depth is as long as a pixel, and is only copied.
    Image as_pixels(depths.rows, depths.cols, depths.ptr<Pixel>());
    image::spread_colour(as_pixels, known);
    from.toward *= -1;
  }
}

Vec2 DepthSpan::at(const Vec2& on_plane) const {
  const Vec2 pixel = lattice_.to_pixels(on_plane);
  return {image::bilinear(depths_[0], pixel), -image::bilinear(depths_[1], pixel)};
}

std::vector<Vec2> Shell::points() const {
  return mapped(flat.points, [](const Vec3& point) -> Vec2 { return point.head<2>(); });
}

Box2 Shell::paint_bounds() const {
  Box2 box;
  for (int vertex = 0; vertex < size(); ++vertex) box.extend(spot(vertex));
  return box;
}

Shell make_shell(const Plate& plate, const Heading& heading, const geometry::Surface& sculpted, float edge) {
  Shell shell;
  if (plate.pictures.empty()) return shell;
  shell.edge = edge;
  const Coarse coarse(plate, edge);
  const std::vector<Mask> touched =
      mapped(plate.pictures, [&](const Picture& picture) { return coarse.touched_by(picture); });
  Mask painted(coarse.size(), 0);
  for (const Mask& one : touched) painted |= one;
  const cv::Mat1i under = mesh_round(painted, coarse, shell);
  if (shell.flat.triangles.empty()) return {};
  shell.patches = mapped(touched, [&](const Mask& one) { return patch_of(one, under, shell.flat); });
  add_sketch(plate, shell);
  inflate_shell(heading, sculpted, shell);
  return shell;
}

}  // namespace pegbar::builders
