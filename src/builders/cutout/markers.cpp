#include "builders/cutout/markers.hpp"

#include <opencv2/imgproc.hpp>

#include "core/text.hpp"
#include "core/words.hpp"

namespace pegbar::builders {
namespace {

constexpr double kWidestMarker = 0.06;  // Of the canvas's longer side. Anything wider is a drawing of a pin.

/// The rest of a name that says that it is a marker's.
std::optional<std::string> marked_name(const std::string& name) {
  constexpr std::string_view kGaps = " _-.:";
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return std::nullopt;
  if (among(words.front(), " pin pins pivot pivots peg pegs joints markers ")) {
    const std::size_t rest =
        name.find_first_not_of(kGaps, folded("." + name).find(words.front()) - 1 + words.front().size());
    return rest == std::string::npos ? "" : stripped(name.substr(rest));
  }
  if (words.back() != "pivot") return std::nullopt;
  return name.substr(0, name.find_last_not_of(kGaps, folded("." + name).rfind("pivot") - 2) + 1);
}

/// None if the layer has anything larger on it.
std::vector<PivotMarker> dots_on(const Layer& layer, const std::string& name, const std::vector<std::string>& groups) {
  if (layer.cel.empty()) return {};
  cv::Mat1i labels;
  cv::Mat1i boxes;
  cv::Mat1d centres;
  const int pieces = cv::connectedComponentsWithStats(image::alpha_of(layer.cel.pixels) > 32, labels, boxes, centres);
  std::vector<PivotMarker> dots;
  for (int piece = 1; piece < pieces; ++piece) {
    const int width = std::max(boxes(piece, cv::CC_STAT_WIDTH), boxes(piece, cv::CC_STAT_HEIGHT));
    if (width > kWidestMarker * std::max(layer.canvas.width, layer.canvas.height)) return {};
    const Vec2 at(centres(piece, 0) + layer.cel.offset.x + 0.5, centres(piece, 1) + layer.cel.offset.y + 0.5);
    dots.push_back({pieces == 2 ? name : "", at, static_cast<float>(width) / 2, groups});
  }
  return dots;
}

void take_from(std::vector<Layer>& layers, const std::vector<std::string>& groups, bool in_marker_group,
               std::vector<PivotMarker>& markers) {
  std::vector<Layer> kept;
  for (Layer& layer : layers) {
    const std::optional<std::string> name = marked_name(layer.name);
    const std::size_t before = markers.size();
    if (layer.is_group) {
      std::vector<std::string> within = groups;
      within.push_back(layer.name);
      take_from(layer.children, within, in_marker_group || name, markers);
    } else if (name || in_marker_group) {
      markers.append_range(dots_on(layer, name.value_or(layer.name), groups));
    }
    if (markers.size() == before || !layer.children.empty()) kept.push_back(std::move(layer));
  }
  layers = std::move(kept);
}

}  // namespace

std::vector<PivotMarker> take_markers(Artwork& artwork) {
  std::vector<PivotMarker> markers;
  take_from(artwork.layers, {}, false, markers);
  return markers;
}

}  // namespace pegbar::builders
