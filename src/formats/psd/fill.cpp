#include "formats/psd/fill.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/lists.hpp"

namespace pegbar::formats::psd {
namespace {

constexpr double kMostLineWidth = 1200;  ///< Photoshop's own limit, in pixels.
constexpr double kWhole = 4096;          ///< Of a gradient's length or smoothness.
constexpr int kRampSteps = 1024;         ///< Enough that a gradient of several stops shows no bands.

bool is_gradient(const Descriptor& content) {
  return !content["Grad"]["Clrs"].items.empty();
}

LineStyle line_style(const Descriptor& stroke) {
  LineStyle style;
  const Descriptor& width = stroke["strokeStyleLineWidth"];
  const double pixels_per_unit = width.word == "#Pnt" ? stroke.number_or("strokeStyleResolution", 72) / 72 : 1;
  style.width = std::clamp(width.number * pixels_per_unit, 0.0, kMostLineWidth);
  const std::string_view side = stroke["strokeStyleLineAlignment"].word;
  if (side == "strokeStyleAlignInside") style.side = LineStyle::Side::kInside;
  if (side == "strokeStyleAlignOutside") style.side = LineStyle::Side::kOutside;
  const std::string_view join = stroke["strokeStyleLineJoinType"].word;
  if (join == "strokeStyleRoundJoin") style.join = LineStyle::Join::kRound;
  if (join == "strokeStyleBevelJoin") style.join = LineStyle::Join::kBevel;
  const std::string_view cap = stroke["strokeStyleLineCapType"].word;
  if (cap == "strokeStyleRoundCap") style.cap = LineStyle::Cap::kRound;
  if (cap == "strokeStyleSquareCap") style.cap = LineStyle::Cap::kSquare;
  return style;
}

/// Evenly spaced values between a gradient's stops, of colour or of opacity. At full smoothness they lie on a
/// Catmull-Rom spline.
template <class ValueOf>
std::vector<cv::Vec4d> ramp_of(const Descriptor& gradient, std::string_view list, const ValueOf& value_of) {
  const std::vector<Descriptor>& stops = gradient[list].items;
  const std::vector<cv::Vec4d> values = mapped(stops, value_of);
  const auto value = [&](std::ptrdiff_t i) { return values[std::clamp<std::ptrdiff_t>(i, 0, std::ssize(values) - 1)]; };
  const double smoothness = std::clamp(gradient["Intr"].number / kWhole, 0.0, 1.0);
  std::vector<cv::Vec4d> ramp;
  for (std::ptrdiff_t i = 0; i < std::ssize(stops); ++i) {
    const double middle = std::clamp(stops[i].number_or("Mdpn", 50) / 100, 0.01, 0.99);
    const auto start = static_cast<double>(ramp.size());
    const double end = std::clamp(stops[i]["Lctn"].number / kWhole, 0.0, 1.0) * (kRampSteps - 1);
    const cv::Vec4d rise = value(i) - value(i - 1);
    const cv::Vec4d leaving = (value(i) - value(i - 2)) / 2 - rise;
    const cv::Vec4d arriving = (value(i + 1) - value(i - 1)) / 2 - rise;
    for (int step = static_cast<int>(start); step < end; ++step) {
      const double along = (step - start) / (end - start);
      const double t = along < middle ? along / middle / 2 : 1 - (1 - along) / (1 - middle) / 2;
      ramp.push_back(value(i - 1) + rise * t + (leaving * (1 - t) - arriving * t) * (t * (1 - t) * smoothness));
    }
  }
  ramp.resize(kRampSteps, values.empty() ? cv::Vec4d::all(255) : values.back());
  return ramp;
}

/// From 0 to 1. The point is measured from the gradient's middle, with its end at (1, 0).
double along_gradient(std::string_view style, const cv::Point2d& point) {
  if (style == "Rdl ") return cv::norm(point);
  if (style == "Rflc") return std::abs(point.x);
  if (style == "Dmnd") return std::abs(point.x) + std::abs(point.y);
  if (style == "Angl") return 0.5 + std::atan2(-point.y, -point.x) / (2 * std::numbers::pi);
  return (point.x + 1) / 2;
}

Image gradient(const Descriptor& content, const cv::Rect2d& frame, const cv::Rect& window, const Colours& colours) {
  const auto tints =
      ramp_of(content["Grad"], "Clrs", [&](const Descriptor& stop) { return cv::Vec4d(colours.pixel(stop["Clr "])); });
  const auto alphas = ramp_of(content["Grad"], "Trns", [](const Descriptor& stop) {
    return cv::Vec4d::all(2.55 * std::clamp(stop["Opct"].number, 0.0, 100.0));
  });
  const double angle = content["Angl"].number * std::numbers::pi / 180;
  const cv::Point2d heading(std::cos(angle), -std::sin(angle));
  const double to_edge = 0.5 / std::max(std::abs(heading.x) / std::max(frame.width, 1.0),
                                        std::abs(heading.y) / std::max(frame.height, 1.0));
  const cv::Point2d axis = heading / (to_edge * std::max(content.number_or("Scl ", 100), 1.0) / 100);
  const cv::Point2d middle(frame.x + frame.width * (0.5 + content["Ofst"]["Hrzn"].number / 100),
                           frame.y + frame.height * (0.5 + content["Ofst"]["Vrtc"].number / 100));
  const std::string_view style = content["Type"].word;
  const bool reversed = content["Rvrs"].number != 0;
  Image image(window.size());
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const cv::Point2d from_middle = cv::Point2d(window.x + x + 0.5, window.y + y + 0.5) - middle;
      const double along =
          std::clamp(along_gradient(style, {axis.dot(from_middle), axis.cross(from_middle)}), 0.0, 1.0);
      const int step = cvRound((reversed ? 1 - along : along) * (kRampSteps - 1));
      image(y, x) = cv::Vec4d(tints[step][0], tints[step][1], tints[step][2], alphas[step][3]);
    }
  }
  return image;
}

/// `coverage` is empty to cover the window.
Cel painted(const Descriptor& content, const Mask& coverage, const cv::Rect& frame, const cv::Rect& window,
            const Colours& colours) {
  if (!content.has("Clr ") && !is_gradient(content)) return {};
  Cel cel{is_gradient(content) ? gradient(content, frame, window, colours)
                               : Image(window.size(), colours.pixel(content["Clr "])),
          window.tl()};
  if (!coverage.empty()) cv::insertChannel(Mask(image::alpha_of(cel.pixels).mul(coverage, 1.0 / 255)), cel.pixels, 3);
  return cel;
}

std::string shortfall_of(const Descriptor& content) {
  if (content.has("Clr ")) return {};
  if (is_gradient(content)) return "its gradient is redrawn only roughly";
  return content.has("Grad") ? "its noise gradient is left out" : "its pattern is left out";
}

}  // namespace

bool is_fill(const Record& record) {
  return record.blocks.any_of({"SoCo", "GdFl", "PtFl", "vscg"}).has_value();
}

Fill read_fill(const Record& record) {
  Fill fill;
  if (const auto block = record.blocks.any_of({"SoCo", "GdFl", "PtFl"})) {
    fill.content = read_descriptor(*block);
  } else if (const auto keyed = record.blocks.find("vscg")) {
    fill.content = read_descriptor(*keyed, 4);
  }
  if (const auto block = record.blocks.find("vstk")) fill.stroke = read_descriptor(*block);
  return fill;
}

std::string shortfall_of(const Fill& fill, const std::optional<Path>& shape) {
  std::string shortfall = fill.is_filled() ? shortfall_of(fill.content) : "";
  if (!shortfall.empty() || !fill.is_stroked() || !shape) return shortfall;
  if (!fill.stroke["strokeStyleLineDashSet"].items.empty()) return "its dashed stroke is redrawn solid";
  if (shape->figures.size() > 1) return "its stroke is redrawn round each of its paths";
  return shortfall_of(fill.stroke["strokeStyleContent"]);
}

cv::Rect fill_bounds(const Fill& fill, const std::optional<Path>& shape, cv::Size canvas) {
  const std::optional<cv::Rect> box = shape ? shape->bounds() : std::nullopt;
  if (!box) return {{}, canvas};
  constexpr double kMitreReach = 10;  // Cairo's longest mitre, in widths.
  const int margin = fill.is_stroked() ? cvCeil(line_style(fill.stroke).width * kMitreReach) : 0;
  const cv::Rect surroundings(-canvas.width / 2, -canvas.height / 2, 2 * canvas.width - 1, 2 * canvas.height - 1);
  return (*box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & surroundings;
}

Cel draw_fill(const Fill& fill, const std::optional<Path>& shape, const cv::Rect& window, const Colours& colours,
              cv::Size canvas, ArtBudget& budget) {
  const cv::Rect whole({}, canvas);
  if (!shape) return painted(fill.content, {}, whole, window, colours);
  const cv::Rect frame = fill.content.number_or("Algn", 1) != 0 ? shape->bounds().value_or(whole) : whole;
  Cel inside =
      fill.is_filled() ? painted(fill.content, area_of(*shape, window, budget), frame, window, colours) : Cel();
  if (!fill.is_stroked()) return inside;
  const Mask line = line_along(*shape, line_style(fill.stroke), window, budget);
  const double opacity = std::clamp(fill.stroke.number_or("strokeStyleOpacity", 100) / 100, 0.0, 1.0);
  const Cel stroke = painted(fill.stroke["strokeStyleContent"], line, frame, window, colours);
  return image::composite(inside, image::faded(stroke, static_cast<float>(opacity)));
}

}  // namespace pegbar::formats::psd
