#pragma once

#include <map>
#include <set>

#include <fmt/format.h>

#include "builders/sheet/sort_art.hpp"
#include "core/lists.hpp"
#include "support/doll.hpp"

/// Layered art to be sorted, and what to ask of the result.
namespace pegbar::testing::layered {

inline constexpr int kCanvas = 300;  // As the doll's.

inline Layer paint(const std::string& name, const cv::Rect& rect = {20, 20, 50, 50},
                   const Pixel& colour = {200, 100, 50, 255}) {
  return {name, false, {}, {Image(rect.size(), colour), rect.tl()}, {kCanvas, kCanvas}};
}

inline Layer group(const std::string& name, std::vector<Layer> children) {
  return {name, true, std::move(children), {}, {}};
}

inline Layer hidden(Layer layer) {
  layer.visible = false;
  return layer;
}

inline Layer as_file(Layer layer) {
  layer.is_file = true;
  return layer;
}

/// The doll from one side. Each is drawn once.
inline Layer doll(const std::string& name, float yaw) {
  static std::map<float, Layer> drawn;
  if (!drawn.contains(yaw)) drawn[yaw] = draw_view(biped(), "", yaw);
  return group(name, drawn[yaw].children);
}

inline Layer& layer_of(Layer& view, const std::string& name) {
  return *std::ranges::find(view.children, name, &Layer::name);
}

inline Layer with(Layer view, const std::vector<Layer>& more) {
  view.children.insert(view.children.end(), more.begin(), more.end());
  return view;
}

inline ModelSheet sorted(std::vector<Layer> layers, const Hints& hints = {}) {
  return builders::sort_art({"art", std::move(layers), {}}, hints);
}

inline std::vector<float> yaws_of(const ModelSheet& sheet) {
  return mapped(sheet.views, &SheetView::yaw);
}

inline const SheetDrawing& drawing_of(const ModelSheet& sheet, std::string_view part, int view = 0) {
  for (const SheetDrawing& drawing : sheet.views.at(view).drawings) {
    if (sheet.parts[drawing.part] == part) return drawing;
  }
  throw std::runtime_error(fmt::format("no '{}' among {}", part, fmt::join(sheet.parts, ", ")));
}

inline std::vector<std::string> alternates_of(const ModelSheet& sheet, const std::string& part) {
  return mapped(drawing_of(sheet, part).alternates, &NamedCel::name);
}

inline std::map<std::string, std::string> reasons_of(const ModelSheet& sheet) {
  std::map<std::string, std::string> reasons;
  for (const Ignored& thing : sheet.ignored) reasons[thing.name] = thing.reason;
  return reasons;
}

/// Each part as its drawings' yaws, sizes, heights and pixels, whatever it is called and wherever its views lie.
inline std::multiset<std::string> essence_of(const ModelSheet& sheet) {
  std::vector<std::string> parts(sheet.parts.size());
  for (const SheetView& view : sheet.views) {
    cv::Rect whole;
    for (const SheetDrawing& drawing : view.drawings) whole |= drawing.cel.rect();
    for (const SheetDrawing& drawing : view.drawings) {
      const cv::Rect rect = drawing.cel.rect() - whole.tl();
      parts[drawing.part] += fmt::format("{}: {},{} {}x{} {}; ", view.yaw, rect.x, rect.y, rect.width, rect.height,
                                         cv::sum(drawing.cel.pixels)[3]);
    }
  }
  return {parts.begin(), parts.end()};
}

/// A layer's ink, and its colour with the ink left in place under it.
inline std::pair<Layer, Layer> line_and_colour(const Layer& layer) {
  Mask ink;
  cv::inRange(layer.cel.pixels, ink_colour(), ink_colour(), ink);
  Layer line = layer;
  Layer colour = layer;
  line.cel.pixels = Image(ink.size(), Pixel::all(0));
  layer.cel.pixels.copyTo(line.cel.pixels, ink);
  line.cel = image::trimmed(line.cel);
  colour.cel.pixels = layer.cel.pixels.clone();
  colour.cel.pixels.setTo(skin(), ink);
  return {line, colour};
}

}  // namespace pegbar::testing::layered
