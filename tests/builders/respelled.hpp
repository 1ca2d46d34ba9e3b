#pragma once

#include "builders/layers/flatten.hpp"
#include "builders/sheet/layer_name.hpp"
#include "layered.hpp"

/// The doll as other artists would name, layer and lay it out.
namespace pegbar::testing::layered {

enum class Spelling { kOurs, kCamel, kWords, kNumbers, kCopies, kFrench, kJapanese, kAsSeen, kNameless, kCount };
enum class Coats { kMerged, kSuffixes, kGroupEach, kGroupAll, kCount };
enum class Layout { kGroups, kFiles, kSuffixes, kPrefixes, kUnnamedGroups, kOneCanvas, kCount };

inline std::string respelled(const std::string& name, Spelling spelling, float yaw, int place) {
  static const std::map<std::string, std::array<std::string, 3>> kWords{{"head", {"head", "Tête", "頭"}},
                                                                        {"torso", {"body", "Corps", "体"}},
                                                                        {"eye", {"eye", "Oeil", "目"}},
                                                                        {"upper_arm", {"armUpper", "Bras", "上腕"}},
                                                                        {"forearm", {"armLower", "Avant-bras", "前腕"}},
                                                                        {"thigh", {"legUpper", "Cuisse", "太もも"}},
                                                                        {"shin", {"legLower", "Jambe", "すね"}}};
  const std::string stem = name.substr(0, name.find('.'));
  const auto sided = [&](const std::string& left, const std::string& right) {
    return stem == name ? std::string() : std::array{right, left}[name.ends_with('L') ? 1 : 0];
  };
  const std::array<std::string, static_cast<std::size_t>(Spelling::kCount)> spellings{
      name,
      kWords.at(stem)[0] + sided("L", "R"),
      "hero-" + sided("left-", "right-") + stem,
      stem + (place % 3 == 0 ? sided("1", "2") : sided("2", "1")),
      stem + sided(" copy", ""),
      kWords.at(stem)[1] + sided(" gauche", " droit"),
      sided("左", "右") + kWords.at(stem)[2],
      stem + (yaw == 0 ? sided("_R", "_L") : sided("_L", "_R")),
      fmt::format("Layer {}", place + 1)};
  return spellings[static_cast<std::size_t>(spelling)];
}

/// The doll's layers in other names, with other twins' numbers in each view, and with their ink apart.
inline std::vector<Layer> redone(float yaw, Spelling spelling, Coats coats) {
  std::vector<Layer> layers;
  std::vector<Layer> lines;
  int place = 0;
  for (Layer layer : doll("", yaw).children) {
    layer.name =
        respelled(layer.name, spelling, yaw, spelling == Spelling::kNumbers ? static_cast<int>(yaw / 90) : place++);
    auto [line, colour] = line_and_colour(layer);
    if (coats == Coats::kSuffixes) {
      line.name += " line";
      colour.name += " colour";
      layers.insert(layers.end(), {colour, line});
    } else if (coats == Coats::kGroupEach) {
      line.name = "Ink";
      colour.name = "Flats";
      layers.push_back(group(layer.name, {colour, line}));
    } else {
      layers.push_back(coats == Coats::kMerged ? layer : colour);
      lines.push_back(line);
    }
  }
  return coats == Coats::kGroupAll ? std::vector{group("Colours", layers), group("Lineart", lines)} : layers;
}

inline void move_to(Layer& layer, int column) {
  layer.cel.offset.x += column * kCanvas;
  layer.canvas.width = 3 * kCanvas;
  for (Layer& child : layer.children) move_to(child, column);
}

inline void mark(std::vector<Layer>& layers, const std::string& before, const std::string& after) {
  for (Layer& layer : layers) {
    if (layer.name == "Colours" || layer.name == "Lineart") {
      mark(layer.children, before, after);
    } else {
      layer.name = fmt::format("{}{}{}", before, layer.name, after);
    }
  }
}

inline std::vector<Layer> arranged(Layout layout, std::vector<Layer> layers, const std::string& view, int column) {
  if (layout == Layout::kUnnamedGroups || layout == Layout::kOneCanvas) {
    for (Layer& layer : layers) move_to(layer, column);
  }
  if (layout == Layout::kSuffixes) mark(layers, "", "_" + view);
  if (layout == Layout::kPrefixes) mark(layers, view + " ", "");
  if (layout == Layout::kGroups) return {column == 0 ? group(view, layers) : hidden(group(view, layers))};
  if (layout == Layout::kFiles) return {as_file(group("hero-" + view + "-v2", layers))};
  return layout == Layout::kUnnamedGroups ? std::vector{group(fmt::format("Group {}", column + 1), layers)} : layers;
}

}  // namespace pegbar::testing::layered
