#include "formats/layer_facts.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/words.hpp"

namespace pegbar::formats {
namespace {

bool may_overlap(const Layer& a, const Layer& b) {
  return a.is_group || b.is_group || !(a.cel.rect() & b.cel.rect()).empty();
}

void count_copy(const Layer& layer, ArtBudget& budget) {
  budget.count_layer(0);
  for (const Layer& child : layer.children) count_copy(child, budget);
}

}  // namespace

pugi::xml_document parse_layer_list(ByteView xml) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
    throw InputError("its list of layers is damaged ({}); save it again", parsed.description());
  }
  return document;
}

LayerBlend blend_named(std::string_view mode, const std::string& layer, std::vector<std::string>& warnings) {
  using enum LayerBlend;
  static const std::map<LayerBlend, std::string_view> kNames{{kNormal, " normal srcover srcatop spectralwgm "},
                                                             {kDarken, " darken "},
                                                             {kMultiply, " multiply "},
                                                             {kColourBurn, " colorburn burn "},
                                                             {kLinearBurn, " linearburn plusdarker "},
                                                             {kDarkerColour, " darkercolor "},
                                                             {kLighten, " lighten "},
                                                             {kScreen, " screen "},
                                                             {kColourDodge, " colordodge dodge "},
                                                             {kAdd, " plus add lineardodge pluslighter "},
                                                             {kLighterColour, " lightercolor "},
                                                             {kOverlay, " overlay "},
                                                             {kSoftLight, " softlight softlightsvg "},
                                                             {kHardLight, " hardlight "},
                                                             {kVividLight, " vividlight "},
                                                             {kLinearLight, " linearlight "},
                                                             {kPinLight, " pinlight "},
                                                             {kHardMix, " hardmixphotoshop "},
                                                             {kDifference, " difference diff "},
                                                             {kExclusion, " exclusion "},
                                                             {kSubtract, " subtract "},
                                                             {kDivide, " divide "},
                                                             {kHue, " hue "},
                                                             {kSaturation, " saturation "},
                                                             {kColour, " color "},
                                                             {kLuminosity, " luminosity luminize "},
                                                             {kErase, " erase dstout "}};
  // OpenRaster puts the name of whoever defined the mode before a colon.
  const std::string key = name_key(mode.substr(mode.find(':') + 1));
  if (key.empty()) return kNormal;
  for (const auto& [blend, names] : kNames) {
    if (among(key, names)) return blend;
  }
  warnings.push_back(
      fmt::format("'{}' has the blend mode {}, and is used as a normal layer; merge it down to keep it", layer, mode));
  return kNormal;
}

float opacity_from(std::string_view text, float opaque) {
  std::string number = stripped(text);
  std::ranges::replace(number, ',', '.');
  float value = opaque;
  std::from_chars(number.data(), number.data() + number.size(), value);
  return std::isfinite(value) ? std::clamp(value / (number.ends_with('%') ? 100 : opaque), 0.0F, 1.0F) : 1;
}

void clip_to_all_below(std::vector<Layer>& layers, ArtBudget& budget, std::vector<std::string>& warnings) {
  std::vector<std::vector<Layer>> piles;  // Each is a layer, and then those clipped to it.
  for (Layer& layer : layers) {
    if (!layer.clipped) {
      piles.emplace_back().push_back(std::move(layer));
      continue;
    }
    int copies = 0;
    bool is_reordered = false;
    for (std::vector<Layer>& pile : piles) {
      if (!may_overlap(pile.front(), layer)) continue;
      // Shading adds no shape of its own to show on.
      if (copies > 0 && pile.front().blend != LayerBlend::kNormal) {
        is_reordered |= layer.visible && pile.front().visible && pile.front().blend != layer.blend;
        continue;
      }
      if (copies++ > 0) count_copy(layer, budget);
      pile.push_back(layer);
    }
    if (is_reordered) {
      warnings.push_back(
          fmt::format("'{}' inherits alpha, and is laid under the blended layers that it lies over; "
                      "merge them to keep the order",
                      layer.name));
    }
    if (copies == 0 && layer.visible && !layer.cel.empty()) {
      warnings.push_back(
          fmt::format("'{}' inherits alpha with nothing under it in its group, and is left out", layer.name));
    }
  }
  layers.clear();
  for (std::vector<Layer>& pile : piles) std::ranges::move(pile, std::back_inserter(layers));
}

}  // namespace pegbar::formats
