#include "formats/psd/path.hpp"

#include <memory>

#include <cairo.h>

#include "formats/psd/cursor.hpp"

namespace pegbar::formats::psd {
namespace {

using Operation = Path::Figure::Operation;

constexpr int kRecordBytes = 26;
/// Drawing takes time with the square of this where edges cross. A traced drawing has a few thousand.
constexpr std::size_t kMostKnots = 50'000;
/// Drawing an edge across one row takes about as long as unpacking this many pixels.
constexpr int kEdgeCost = 256;
constexpr double kCurveTolerance = 0.02;  ///< Pixels. Cairo's own 0.1 shows on an edge, as up to 25 levels.
constexpr int kMostSide = 32767;          ///< Cairo's.

cv::Point2d read_point(Cursor& in, cv::Size canvas) {
  constexpr double kOne = 1 << 24;
  const double y = in.i32() / kOne;
  return {in.i32() / kOne * canvas.width, y * canvas.height};
}

void start_contour(Cursor in, bool closed, Path& path) {
  in.take(2);
  const int operation = in.i16();
  const bool is_new = operation >= 0 && operation <= 3;
  if (is_new || path.figures.empty()) {
    path.figures.push_back({is_new ? static_cast<Operation>(operation) : Operation::kUnite, in.u16() == 2, {}});
  }
  path.figures.back().contours.push_back({{}, closed});
}

void trace(cairo_t* pen, const Path::Figure& figure) {
  for (const auto& [knots, closed] : figure.contours) {
    if (knots.empty()) continue;
    cairo_move_to(pen, knots[0][1].x, knots[0][1].y);
    for (std::size_t i = 1; i < knots.size() + (closed ? 1 : 0); ++i) {
      const cv::Point2d& leaving = knots[i - 1][2];
      const auto& next = knots[i % knots.size()];
      cairo_curve_to(pen, leaving.x, leaving.y, next[0].x, next[0].y, next[1].x, next[1].y);
    }
    if (closed) cairo_close_path(pen);
  }
}

/// Traces each figure, and has `finish` fill or stroke it.
template <class Finish>
Mask drawn(const Path& path, const cv::Rect& window, std::uint8_t ground, ArtBudget& budget, const Finish& finish) {
  if (std::max(window.width, window.height) > kMostSide) checked_size(window.width, window.height);
  for (const Path::Figure& figure : path.figures) {
    if (figure.operation == Operation::kIntersect) budget.count_stored(window.size());
    for (const Path::Contour& contour : figure.contours) {
      const cv::Rect box = Path{{{.contours = {contour}}}}.bounds().value_or(window) & window;
      budget.count_stored({box.width + kEdgeCost * static_cast<int>(contour.knots.size()), box.height});
    }
  }
  Mask padded(window.height, cairo_format_stride_for_width(CAIRO_FORMAT_A8, window.width), ground);
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_image_surface_create_for_data(padded.data, CAIRO_FORMAT_A8, window.width, window.height, padded.cols),
      &cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen(cairo_create(surface.get()), &cairo_destroy);
  cairo_set_tolerance(pen.get(), kCurveTolerance);
  cairo_translate(pen.get(), -window.x, -window.y);
  for (const Path::Figure& figure : path.figures) {
    trace(pen.get(), figure);
    finish(pen.get(), figure);
  }
  cairo_surface_flush(surface.get());
  return padded.colRange(0, window.width);
}

}  // namespace

std::optional<cv::Rect> Path::bounds() const {
  if (starts_full || inverted) return std::nullopt;
  cv::Rect box;
  for (const Figure& figure : figures) {
    for (const Contour& contour : figure.contours) {
      for (const auto& knot : contour.knots) {
        for (const cv::Point2d& point : knot) box |= cv::Rect(cvFloor(point.x), cvFloor(point.y), 1, 1);
      }
    }
  }
  return box;
}

std::optional<Path> read_path(const Record& record, cv::Size canvas) {
  const std::optional<ByteView> block = record.blocks.any_of({"vmsk", "vsms"});
  if (!block) return std::nullopt;
  Cursor in(*block);
  in.take(4);
  const unsigned flags = in.u32();
  if ((flags & 4U) != 0) return std::nullopt;
  if (in.left() / kRecordBytes > kMostKnots) {
    throw InputError("its path has over {} points, the limit; rasterise it", kMostKnots);
  }
  Path path;
  path.inverted = (flags & 1U) != 0;
  while (in.left() >= kRecordBytes) {
    Cursor entry(in.take(kRecordBytes));
    const int kind = entry.u16();
    if (kind == 0 || kind == 3) {
      start_contour(entry, kind == 0, path);
    } else if (kind <= 5 && !path.figures.empty()) {
      path.figures.back().contours.back().knots.push_back(
          {read_point(entry, canvas), read_point(entry, canvas), read_point(entry, canvas)});
    } else if (kind == 8) {
      path.starts_full = entry.u16() != 0;
    }
  }
  // Photoshop heeds the stored start only when there is no figure.
  if (!path.figures.empty()) path.starts_full = path.figures.front().operation >= Operation::kSubtract;
  return path;
}

Mask area_of(const Path& path, const cv::Rect& window, ArtBudget& budget) {
  Mask area = drawn(path, window, path.starts_full ? 255 : 0, budget, [](cairo_t* pen, const Path::Figure& figure) {
    constexpr std::array kOperators{CAIRO_OPERATOR_XOR, CAIRO_OPERATOR_OVER, CAIRO_OPERATOR_DEST_OUT,
                                    CAIRO_OPERATOR_DEST_IN};
    cairo_set_operator(pen, kOperators.at(static_cast<int>(figure.operation)));
    cairo_set_fill_rule(pen, figure.nonzero ? CAIRO_FILL_RULE_WINDING : CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(pen);
  });
  if (path.inverted) cv::bitwise_not(area, area);
  return area;
}

Mask line_along(const Path& path, const LineStyle& style, const cv::Rect& window, ArtBudget& budget) {
  const bool is_centred = style.side == LineStyle::Side::kCentre;
  Mask line = drawn(path, window, 0, budget, [&](cairo_t* pen, const Path::Figure&) {
    cairo_set_line_width(pen, is_centred ? style.width : 2 * style.width);
    cairo_set_line_join(pen, static_cast<cairo_line_join_t>(style.join));
    cairo_set_line_cap(pen, static_cast<cairo_line_cap_t>(style.cap));
    cairo_stroke(pen);
  });
  if (is_centred) return line;
  const Mask area = area_of(path, window, budget);
  const Mask other_side = style.side == LineStyle::Side::kInside ? Mask(~area) : area;
  cv::subtract(line, other_side, line);
  return line;
}

}  // namespace pegbar::formats::psd
