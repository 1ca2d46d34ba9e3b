#include "builders/flat/complete/cut_out.hpp"

#include <optional>

#include <opencv2/imgproc.hpp>

#include "builders/flat/complete/masks.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr float kLine = 0.006F;      // Of the figure's size: an ink line with its soft edge.
constexpr double kLeastPaint = 0.4;  // Of a part; with less between its strokes, they are its paint.
constexpr int kRun = 9;              // Samples that are asked for the colour beside a gap.
constexpr int kShortestRun = 3;      // Fewer are a scrap of outline.
constexpr float kSameColour = 40;    // Levels within which two ends of a gap are one colour, shaded.

/// Of the known colours from `start` on, the one most like the others.
std::optional<Pixel> colour_beside(const Image& picture, const Mask& known, int y, int start, int direction) {
  std::vector<Pixel> run;
  for (int x = start; x >= 0 && x < picture.cols && count(run) < kRun; x += direction) {
    if (known(y, x) != 0) run.push_back(picture(y, x));
  }
  if (count(run) < kShortestRun) return std::nullopt;
  const auto oddness = [&](const Pixel& one) {
    float total = 0;
    for (const Pixel& other : run) total += image::colour_gap(one, other);
    return total;
  };
  return *std::min_element(run.begin(), run.end(), [&](auto& a, auto& b) { return oddness(a) < oddness(b); });
}

void fill_row(Image& picture, const Mask& known, Mask& filled, int y) {
  for (int start = 0, end = 0; start < picture.cols; start = end + 1) {
    for (end = start; end < picture.cols && known(y, end) == 0;) ++end;
    if (end == start) continue;
    const std::optional<Pixel> before = colour_beside(picture, known, y, start - 1, -1);
    const std::optional<Pixel> after = colour_beside(picture, known, y, end, 1);
    if (!before && !after) continue;
    const Vec4 left = image::value_of(before.value_or(after.value_or(Pixel())));
    const Vec4 right = image::value_of(after.value_or(before.value_or(Pixel())));
    const bool shaded = image::colour_gap(left, right) < kSameColour;
    for (int x = start; x < end; ++x) {
      const float along = (static_cast<float>(x - start) + 0.5F) / static_cast<float>(end - start);
      picture(y, x) = image::pixel_of(left + (shaded ? along : std::round(along)) * (right - left));
      filled(y, x) = 255;
    }
  }
}

/// Paints all that is not `known`. Lines are not carried.
Image painted_on(Image picture, const Mask& known, bool upright) {
  if (!upright) return painted_on(Image(picture.t()), Mask(known.t()), true).t();
  Mask filled = known.clone();
  for (int y = 0; y < picture.rows; ++y) fill_row(picture, known, filled, y);

  // Rows that show nothing take after the nearest that do, less their lines.
  image::spread_colour(picture, filled);
  cv::medianBlur(picture, picture, 5);
  cv::erode(filled, filled, cv::Mat(), {-1, -1}, 2);
  image::spread_colour(picture, filled);
  return picture | cv::Scalar(0, 0, 0, 255);
}

/// What has the outline's colour and is no wider than a marker's stroke.
Mask strokes_in(const Image& pixels, const Mask& rim) {
  constexpr float kWidest = 8;  // Samples, for half a stroke.
  std::vector<Pixel> edge;
  for (int y = 0; y < pixels.rows; ++y) {
    for (int x = 0; x < pixels.cols; ++x) {
      if (rim(y, x) != 0) edge.push_back(pixels(y, x));
    }
  }
  cv::Scalar ink(0, 0, 0, 255);
  for (int c = 0; c < 3; ++c) ink[c] = median(mapped(edge, [&](const Pixel& pixel) -> float { return pixel[c]; }));
  Mask inked;
  cv::inRange(pixels, ink - cv::Scalar::all(kSameColour), ink + cv::Scalar::all(kSameColour), inked);
  inked &= ~image::swollen(image::swollen(inked, -kWidest), 2 * kWidest);
  return inked;
}

/// The part's paint over all its box, with a sample for every half of a line's width.
Image hidden_paint(const Image& pixels, const PartCut& cut, const Mask& anew, float line) {
  const double step = std::max(1.0F, line / 2);
  const cv::Size size(cvCeil(pixels.cols / step), cvCeil(pixels.rows / step));
  const auto sampled = [&](const cv::Mat& whole) {
    cv::Mat samples;
    cv::resize(whole, samples, size, 0, 0, cv::INTER_NEAREST);
    return samples;
  };
  Image picture = sampled(pixels);
  const Mask alpha = image::alpha_of(picture);
  const Mask own = sampled(cut.own);
  const Mask inner = image::swollen(alpha >= 128, -2);
  Mask source = own & ~sampled(anew) & inner;
  const Mask bare = source & ~strokes_in(picture, own & ~inner & (alpha == 255));
  if (cv::countNonZero(bare) > kLeastPaint * cv::countNonZero(source)) source = bare;
  for (int y = 0; y < size.height && !cut.row_colours.empty(); ++y) {
    if (cv::countNonZero(source.row(y)) > kShortestRun + 1) continue;
    picture.row(y) = cut.row_colours[y * pixels.rows / size.height];
    source.row(y) = 255;
  }
  return painted_on(picture, cv::countNonZero(source) > 0 ? source : own, cut.upright);
}

}  // namespace

float line_width(const Cel& figure) {
  return kLine * static_cast<float>(std::max(figure.pixels.rows, figure.pixels.cols));
}

Cel cut_out(const Cel& figure, const PartCut& cut) {
  Image pixels = figure.pixels(cut.box).clone();
  const Mask alpha = image::alpha_of(pixels);
  Mask anew = cut.hidden & alpha;
  if (const cv::Rect hidden = cv::boundingRect(anew); !hidden.empty()) {
    // The line round a nearer part is not this one's paint, whichever side of it the cut ran.
    const float line = line_width(figure);
    const cv::Rect window = widened(hidden, cvCeil(line) + 1, pixels.size());
    image::swollen(anew(window), line + 1).copyTo(anew(window));
    Image paint;
    cv::resize(hidden_paint(pixels, cut, anew, line), paint, pixels.size(), 0, 0, cv::INTER_LINEAR);
    paint(window).copyTo(pixels(window), anew(window));
  }
  cv::insertChannel(cv::min(cut.shape, alpha), pixels, 3);
  return image::trimmed({pixels, figure.offset + cut.box.tl()});
}

}  // namespace pegbar::builders
