#include "model/medium.hpp"

namespace pegbar {
namespace {

/// Of each medium in turn, on a page that is 1200 pixels long or less: below these it could be any other.
constexpr std::array kLeastRadii{0.0F, 5.0F, 2.0F, 3.0F, 3.5F, 3.0F, 3.0F, 2.5F};

float lightness_of(const Vec3& colour) {
  return 0.3F * colour.x() + 0.59F * colour.y() + 0.11F * colour.z();
}

void redraw_layer(Medium medium, cv::Size page, DrawnLayer& layer) {
  if (layer.kind != LayerKind::kPaint) return;
  for (DrawnPose& pose : layer.poses) {
    for (DrawnMark& mark : pose.marks) redraw_in(medium, page, mark);
  }
  for (DrawnLayer& child : layer.layers) redraw_layer(medium, page, child);
}

}  // namespace

void redraw_in(Medium medium, cv::Size page, DrawnMark& mark) {
  const Brush old = mark.brush;
  Brush& brush = mark.brush = in_medium(old, medium);
  if (brush.medium == old.medium) return;
  const bool is_fill = mark.shape != MarkShape::kLine;
  const float least = kLeastRadii[static_cast<int>(medium)] *
                      std::max(1.0F, static_cast<float>(std::max(page.width, page.height)) / 1200);
  brush.radius = is_fill ? (medium == Medium::kScraperboard ? 3.0F : 1.0F) * least
                         : std::max(least, (medium == Medium::kAirbrush ? 1.6F : 1) * old.radius);
  const bool hides = medium == Medium::kPaintbrush || medium == Medium::kGouache;
  const bool hid = old.opacity > 0.95F && (old.medium == Medium::kPaintbrush || old.medium == Medium::kGouache);
  brush.backing = old.backing || (hid && !hides && (is_fill || lightness_of(old.colour) > 0.75F));
  if (medium == Medium::kScraperboard) brush.colour = brush_of(medium).colour;
  for (PenPath& path : mark.paths) {
    if (medium == Medium::kScraperboard && is_fill) path.pressure = {square(lightness_of(old.colour))};
    if (!path.pressure.empty() || medium == Medium::kPaintbrush || medium == Medium::kAirbrush) continue;
    // A hand lands and lifts, alike whichever way the line was drawn.
    path.pressure = is_fill || path.closed || path.curves() == 0 ? std::vector{0.95F}
                                                                 : std::vector{0.6F, 0.9F, 0.95F, 0.95F, 0.9F, 0.6F};
  }
}

void redraw_in(Medium medium, Drawing& drawing) {
  redraw_layer(medium, drawing.size, drawing.root);
  if (medium == Medium::kScraperboard && lightness_of(drawing.paper) > 0.5F) drawing.paper = scraperboard_black();
}

}  // namespace pegbar
