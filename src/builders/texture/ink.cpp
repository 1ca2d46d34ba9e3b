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
    // The lighter an ink is, the more it varies along a stroke.
    const auto level = static_cast<float>(brightness(darkest));
    if (static_cast<float>(rise) > std::max(kInkContrast, std::min(0.3F * level, (255 - level) / 2))) {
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

/// The pixels that are much nearer to the ink's colour than the drawing's `paint` is. A pen on paper varies widely.
Mask ink_in(const Image& pixels, const Ink& ink, const Mask& paint) {
  const cv::Scalar colour(255 * ink.colour.x(), 255 * ink.colour.y(), 255 * ink.colour.z(), 128);
  const cv::Scalar mean = cv::countNonZero(paint) > 0 ? cv::mean(pixels, paint) : colour;
  const double reach = std::max(static_cast<double>(kInkContrast),
                                0.3 * std::max({mean[0] - colour[0], mean[1] - colour[1], mean[2] - colour[2]}));
  const cv::Scalar tolerance(reach, reach, reach, 128);
  Mask inked;
  cv::inRange(pixels, colour - tolerance, colour + tolerance, inked);
  return inked;
}

/// The ink that runs from the edge straight in, and soon gives way to paint. Black hair, an eye near the edge and a
/// line that runs into the outline do not.
Mask outline_among(const Mask& inked, const cv::Mat1f& distance, float width, float fade) {
  constexpr float kSwelling = 2.5F;  // A brush line thickens, and fills sharp corners.
  const float deepest = kSwelling * width + fade;
  Mask outline(inked.size(), 0);
  for (int y = 0; y < inked.rows; ++y) {
    for (int x = 0; x < inked.cols; ++x) {
      const float depth = distance(y, x);
      if (inked(y, x) == 0 || depth == 0 || depth >= deepest) continue;
      const Vec2 start(x + 0.5, y + 0.5);
      const Vec2 inward = image::inward(distance, start);
      const auto ink_for = [&](float length, const Vec2& way) {
        for (int step = 1; static_cast<float>(step) < length; ++step) {
          if (image::nearest(inked, start + step * way) == 0) return false;
        }
        return true;
      };
      if (depth <= width || (ink_for(depth - width, -inward) && !ink_for(deepest - depth + 1, inward)))
        outline(y, x) = 255;
    }
  }
  return outline;
}

/// The pixels that are clear of an outline `width` wide, and whether there are next to none.
std::pair<Mask, bool> paint_within(const Image& pixels, const Mask& coverage, const Ink& ink, float width, float fade) {
  const cv::Mat1f distance = image::depth_within(coverage >= 128);
  Mask known = distance > width + fade;
  if (width > 0) {
    const Mask inked = ink_in(pixels, ink, known);
    Mask outline = outline_among(inked, distance, width, fade);
    cv::dilate(outline, outline, cv::Mat(), {-1, -1}, cvRound(0.7F * fade));
    // A finger too slim to have an inside still has its own colour down the middle.
    cv::Mat1f peak;
    cv::dilate(distance, peak, cv::Mat());
    known = (known | ((distance >= peak) & (distance > width + 0.5F) & ~inked)) & ~outline;
  }
  const bool all_ink = cv::countNonZero(known) < 0.03 * cv::sum(coverage)[0] / 255;
  if (cv::countNonZero(known) == 0) known = distance >= *std::max_element(distance.begin(), distance.end());
  return {known, all_ink};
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
  constexpr float kSoftEdge = 1.6F;     // Samples of anti-aliasing, and of the matte that careless exports leave.
  constexpr float kWidestFade = 4;      // Pixels; a marker's edge is no softer than a pen's.
  constexpr float kFineEnough = 4;      // Samples across the line, however many pixels large art gives it.
  const float width = ink.width / drawing.placement.scale();
  const float step = std::max(1.0F, std::floor(width / kFineEnough));
  const float fade = std::max(kSoftEdge, std::min(kSoftestEdge * width, kWidestFade + width / 8) / step);
  const cv::Size size = drawing.coverage.size();
  const auto resized = [](const cv::Mat& picture, const cv::Size& to) {
    cv::Mat result;
    cv::resize(picture, result, to, 0, 0, cv::INTER_NEAREST_EXACT);
    return result;
  };
  const cv::Size reduced(cvCeil(static_cast<float>(size.width) / step), cvCeil(static_cast<float>(size.height) / step));
  Image spread = resized(drawing.cel.pixels, reduced);
  const auto [known, all_ink] = paint_within(spread, resized(drawing.coverage, reduced), ink, width / step, fade);
  image::spread_colour(spread, known);
  Image colours = resized(spread, size);
  drawing.cel.pixels.copyTo(colours, resized(known, size));
  return {colours | cv::Scalar(0, 0, 0, 255), all_ink};
}

}  // namespace pegbar::builders
