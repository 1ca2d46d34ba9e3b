#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "formats/svg/excerpts.hpp"
#include "formats/svg/source.hpp"
#include "formats/svg_paths.hpp"

namespace pegbar::formats {
namespace {

std::string label_of_key(pugi::xml_node group) {
  const std::string name = svg::name_of(group);
  return name.empty() ? group.attribute("id").value() : name;
}

/// Inkscape's layers, or in other programs' files the outermost groups that have ids.
std::vector<pugi::xml_node> key_layers(pugi::xml_node parent) {
  std::vector<pugi::xml_node> groups(parent.children("g").begin(), parent.children("g").end());
  if (count(groups) == 1) {
    std::vector<pugi::xml_node> inner = key_layers(groups[0]);
    const bool is_wrapper = svg::name_of(groups[0]).empty();
    std::erase_if(inner,
                  [&](pugi::xml_node group) { return !is_wrapper && group.attribute("inkscape:groupmode").empty(); });
    return inner;
  }
  const bool has_layers =
      std::ranges::any_of(groups, [](pugi::xml_node group) { return !group.attribute("inkscape:groupmode").empty(); });
  std::erase_if(groups, [&](pugi::xml_node group) {
    const std::vector<std::string> words = words_of(label_of_key(group));
    return (has_layers && group.attribute("inkscape:groupmode").empty()) || label_of_key(group).empty() ||
           std::ranges::any_of(words,
                               [](const std::string& word) { return among(word, " background bg backdrop paper "); });
  });
  std::map<std::pair<std::size_t, std::string>, pugi::xml_node> by_number;
  for (const pugi::xml_node group : groups) {
    std::vector<std::string> numbers = words_of(label_of_key(group));
    std::erase_if(numbers,
                  [](const std::string& word) { return word.find_first_not_of("0123456789") != std::string::npos; });
    if (numbers.empty()) return groups;
    const std::string digits =
        numbers.back().substr(std::min(numbers.back().find_first_not_of('0'), numbers.back().size()));
    by_number.emplace(std::pair(digits.size(), digits), group);
  }
  return by_number.size() < groups.size() ? groups : mapped(by_number, [](const auto& item) { return item.second; });
}

/// Whether they are named as the parts of one picture are, such as `head` and `arm`, or `lines` and `colour`.
bool are_parts(const std::vector<pugi::xml_node>& layers) {
  std::set<std::string> found;
  int named = 0;
  for (const pugi::xml_node layer : layers) {
    const std::vector<std::string> words = words_of(label_of_key(layer));
    const auto word = std::ranges::find_if(words, [](const std::string& one) {
      return among(one,
                   " head face hair eye eyes ear ears nose mouth neck body torso arm arms hand hands leg legs foot "
                   "feet tail wing"
                   " wings line lines lineart outline outlines ink fill fills flats colour color colours colors "
                   "shading shadow ");
    });
    if (word == words.end()) continue;
    found.insert(*word);
    ++named;
  }
  return count(found) > 1 && 2 * named >= count(layers);
}

}  // namespace

std::vector<SvgPaths> read_svg_layer_paths(ByteView file) {
  ArtBudget budget;
  const svg::Source source = svg::read_source(file, {}, budget);
  const pugi::xml_node root = source.document.document_element();
  const std::vector<pugi::xml_node> layers = key_layers(root);
  if (count(layers) < 2 || are_parts(layers)) return {read_exact_svg_paths(file)};
  if (count(layers) > limits::kStoryboardPages) {
    throw InputError("it has {} layers, over the limit of {}; split it", layers.size(), limits::kStoryboardPages);
  }
  for (const pugi::xml_node layer : layers) svg::override_style(layer, "display", "none");
  return mapped(layers, [&](pugi::xml_node layer) {
    // An animator dims the other keys to see through them.
    for (const auto& [property, value] :
         {std::pair("display", "inline"), {"visibility", "visible"}, {"opacity", "1"}}) {
      svg::override_style(layer, property, value);
    }
    SvgPaths page = read_exact_svg_paths(bytes_of(svg::printed(root)));
    svg::override_style(layer, "display", "none");
    return page;
  });
}

}  // namespace pegbar::formats
