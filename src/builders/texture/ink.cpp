#include "builders/texture/ink.hpp"

#include <opencv2/imgproc.hpp>

#include "core/statistics.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

// Of the figure's height. A band wider than the first may be shading or hair, and is ink only if it is even.
constexpr float kSurelyInk = 0.02F;
constexpr float kWidestInk = 0.09F;
constexpr float kEvenWidth = 1.6F;    // The upper quartile over the lower.
constexpr float kInkContrast = 24;    // Levels by which a line is darker than the paint inside it.
constexpr float kInkedShare = 0.25F;  // Of the edges; the rest may be open at joints, or black on black.

struct Stroke {
  Pixel colour;
  float width = 0;
};

int brightness(const Pixel& pixel) {
  return std::max({pixel[0], pixel[1], pixel[2]});
}

/// Walks in from the edge at `start`, and gives the dark line that it crosses, if it does.
std::optional<Stroke> stroke_at(const PartDrawing& drawing, int y, int start, int direction, int widest) {
  const auto within = [&](int x) { return x >= 0 && x < drawing.coverage.cols && drawing.coverage(y, x) >= 128; };
  Pixel darkest = drawing.cel.pixels(y, start);
  float width = within(start - direction) || start - direction < 0 || start - direction >= drawing.coverage.cols
                    ? 0
                    : static_cast<float>(drawing.coverage(y, start - direction)) / 255;
  for (int x = start; within(x + direction) && std::abs(x - start) < widest; x += direction) {
    const Pixel& here = drawing.cel.pixels(y, x);
    if (brightness(here) < brightness(darkest)) darkest = here;
    const int rise = brightness(here) - brightness(darkest);
    if (static_cast<float>(rise) > kInkContrast) {
      const int full = std::max(brightness(drawing.cel.pixels(y, x + direction)) - brightness(darkest), rise);
      return Stroke{darkest, width + 1 - static_cast<float>(rise) / static_cast<float>(full)};
    }
    width += static_cast<float>(drawing.coverage(y, x)) / 255;
  }
  return std::nullopt;
}

/// Probes the left and right edges where they run upright, so that a row crosses the line squarely.
void probe(const PartDrawing& drawing, float height, std::vector<Stroke>& strokes, int& probes) {
  const float scale = drawing.placement.scale();
  const int widest = std::max(3, static_cast<int>(kWidestInk * height / scale));
  const int stride = std::max(1, static_cast<int>(height / scale / 200));
  cv::Rect before;
  for (int y = 0; y < drawing.coverage.rows; y += stride) {
    const cv::Rect run = cv::boundingRect(drawing.coverage.row(y) >= 128);
    for (const int direction : {1, -1}) {
      const auto end_of = [&](const cv::Rect& rect) { return direction > 0 ? rect.x : rect.br().x - 1; };
      if (run.empty() || before.empty() || 2 * std::abs(end_of(run) - end_of(before)) > stride) continue;
      ++probes;
      if (const auto stroke = stroke_at(drawing, y, end_of(run), direction, widest)) {
        strokes.push_back({stroke->colour, stroke->width * scale});
      }
    }
    before = run;
  }
}

}  // namespace

Ink measure_ink(const Figure& figure) {
  std::vector<Stroke> strokes;
  int probes = 0;
  for (const FigurePart& part : figure.parts) {
    const PartDrawing* drawing = part.in_view(figure.reference);
    if (drawing != nullptr && part.form != Form::kDecal) probe(*drawing, figure.height, strokes, probes);
  }
  Ink ink;
  if (strokes.empty() || static_cast<float>(strokes.size()) < kInkedShare * static_cast<float>(probes)) return ink;
  const auto typical = [&](const auto& measure, float share = 0.5F) {
    std::vector<float> values;
    values.reserve(strokes.size());
    for (const Stroke& stroke : strokes) values.push_back(measure(stroke));
    return quantile(values, share);
  };
  const auto width = [](const Stroke& stroke) { return stroke.width; };
  const bool even = typical(width, 0.75F) < kEvenWidth * typical(width, 0.25F);
  if (!even && typical(width, 0.25F) > kSurelyInk * figure.height) return ink;
  ink.width = typical(width, even ? 0.5F : 0.3F);
  for (int c = 0; c < 3; ++c) ink.colour[c] = typical([&](const Stroke& stroke) { return stroke.colour[c]; }) / 255;
  return ink;
}

Colours without_outline(const PartDrawing& drawing, const Ink& ink) {
  constexpr float kSoftestEdge = 0.6F;  // Of the line's width: how far a soft brush or an enlarged scan fades.
  constexpr float kSoftEdge = 1.6F;     // Pixels of anti-aliasing, and of the matte that careless exports leave.
  constexpr float kSwelling = 2.5F;     // A brush line thickens, and fills sharp corners.
  const float width = ink.width / drawing.placement.scale();
  Mask padded;
  cv::copyMakeBorder(drawing.coverage >= 128, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat1f distance;
  cv::distanceTransform(padded, distance, cv::DIST_L2, cv::DIST_MASK_5);
  distance = distance(cv::Rect({1, 1}, drawing.coverage.size()));

  const float fade = std::max(kSoftEdge, kSoftestEdge * width);
  Mask known = distance > width + fade;
  if (width > 0) {
    const cv::Scalar colour(255 * ink.colour.x(), 255 * ink.colour.y(), 255 * ink.colour.z(), 128);
    const cv::Scalar tolerance(kInkContrast, kInkContrast, kInkContrast, 128);
    Mask inked;
    cv::inRange(drawing.cel.pixels, colour - tolerance, colour + tolerance, inked);
    cv::dilate(inked & (distance < kSwelling * width + fade), inked, cv::Mat(), {-1, -1}, cvRound(0.7F * fade));
    // A finger too slim to have an inside still has its own colour down the middle.
    cv::Mat1f peak;
    cv::dilate(distance, peak, cv::Mat());
    known = (known & ~inked) | ((distance >= peak) & (distance > width + 0.5F) & ~inked);
  }
  const bool all_ink = static_cast<float>(cv::countNonZero(known)) < 0.03F * drawing.painted;
  if (cv::countNonZero(known) == 0) known = distance >= *std::max_element(distance.begin(), distance.end());
  Image colours = drawing.cel.pixels | cv::Scalar(0, 0, 0, 255);
  image::spread_colour(colours, known);
  return {colours, all_ink};
}

Image plain_version(const Image& colours, const Mask& coverage) {
  constexpr float kInset = 0.06F;  // Of the row, clear of any shading along the edge.
  Image plain = colours.clone();
  for (int y = 0; y < colours.rows; ++y) {
    const cv::Rect run = cv::boundingRect(coverage.row(y) >= 128);
    const float inset = kInset * static_cast<float>(run.width);
    const Pixel left = image::nearest(colours, Vec2(static_cast<float>(run.x) + inset, y));
    const Pixel right = image::nearest(colours, Vec2(static_cast<float>(run.br().x) - inset, y));
    for (int x = 0; x < colours.cols && !run.empty(); ++x) plain(y, x) = 2 * (x - run.x) < run.width ? left : right;
  }
  // A line that only crosses the edge would be drawn out into a band.
  constexpr int kReduced = 96;
  const double scale = std::min(1.0, static_cast<double>(kReduced) / std::max(colours.rows, colours.cols));
  Image small;
  cv::resize(plain, small, {std::max(1, cvRound(scale * colours.cols)), std::max(1, cvRound(scale * colours.rows))}, 0,
             0, cv::INTER_NEAREST);
  cv::medianBlur(small, small, 5);
  cv::resize(small, plain, colours.size(), 0, 0, cv::INTER_LINEAR);
  return plain;
}

}  // namespace pegbar::builders
