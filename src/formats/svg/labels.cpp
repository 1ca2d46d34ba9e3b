#include "formats/svg/labels.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <set>
#include <sstream>

#include <fmt/core.h>
#include <glib.h>

#include "core/lists.hpp"
#include "core/math.hpp"
#include "core/text.hpp"
#include "core/words.hpp"

namespace pegbar::formats::svg {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr const char* kDigits = "0123456789";

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(stripped(piece));
  return pieces;
}

/// Illustrator ends a repeated name with `_1_` or a long number, and writes `_x2F_` for a slash.
std::string without_illustrator_marks(std::string id) {
  constexpr std::size_t kLongestEscape = 6;
  if (id.size() > 2 && id.back() == '_') {
    const std::size_t start = id.find_last_not_of(kDigits, id.size() - 2);
    const std::size_t escape = id.rfind("_x", start == kNone || start == 0 ? 0 : start - 1);
    const bool closes_escape = escape != kNone && start - escape == 4;
    if (start != kNone && id[start] == '_' && !closes_escape) id.erase(start);
  }
  for (std::size_t start = id.find("_x"); start != kNone; start = id.find("_x", start + 1)) {
    const std::size_t end = id.find('_', start + 2);
    gunichar code = 0;
    if (end == kNone || end < start + 4 || end - start > kLongestEscape ||
        std::from_chars(&id[start + 2], &id[end], code, 16).ptr != &id[end]) {
      continue;
    }
    std::array<char, 6> letter{};
    id.replace(start, end + 1 - start, letter.data(), g_unichar_to_utf8(code, letter.data()));
  }
  return id;
}

/// Figma writes each byte of a name's UTF-8 as a letter of its own.
std::string without_figma_bytes(const std::string& id) {
  if (g_str_is_ascii(id.c_str()) != 0) return id;
  const std::unique_ptr<char, void (*)(void*)> bytes(
      g_convert(id.c_str(), -1, "ISO-8859-1", "UTF-8", nullptr, nullptr, nullptr), &g_free);
  return bytes && g_utf8_validate(bytes.get(), -1, nullptr) != 0 ? bytes.get() : id;
}

bool is_made_up(const std::string& name, bool of_group) {
  // An artist may mean these for a group, but programs give them to shapes.
  if (of_group && among(folded(name), " line fill stroke mask star text ")) return false;
  // An angle is a name.
  if (name.size() <= 4 && name.find_first_of(kDigits) != kNone && name.find_first_not_of("0123456789-/_ ") == kNone)
    return false;
  constexpr std::size_t kShortestSerial = 12;
  if (name.size() >= kShortestSerial && name.find_first_not_of("0123456789abcdefABCDEF-_") == kNone) return true;
  // Adobe Animate's pieces of a symbol.
  if (name.ends_with("_FILL") || name.ends_with("_STROKES")) return true;
  return std::ranges::all_of(words_of(name), [](const std::string& word) {
    return word.find_first_not_of(kDigits) == kNone || (word.size() == 1 && side_of(word) == 0) ||
           among(word,
                 " path rect circle ellipse line polyline polygon text tspan use image svg svgid xmlid id group vector"
                 " rectangle oval shape curve fill stroke combined compound clip clipped mask union subtract intersect"
                 " exclude star triangle copy glyph surface symbol switch page artboard frame ");
  });
}

/// The last that a block of declarations gives it.
std::string declared(std::string_view block, std::string_view property) {
  std::string value;
  if (block.find(property) == kNone) return value;
  for (const std::string& declaration : split(std::string(block), ';')) {
    const std::size_t colon = declaration.find(':');
    if (colon != kNone && folded(declaration.substr(0, colon)) == property) value = declaration.substr(colon + 1);
  }
  return folded(value.substr(0, value.find('!')));
}

}  // namespace

std::string name_of(pugi::xml_node element) {
  std::string name;
  for (const char* label : {element.attribute("inkscape:label").value(), element.attribute("data-name").value(),
                            element.attribute("serif:id").value(), element.attribute("vectornator:layerName").value(),
                            element.child("title").text().get()}) {
    if (name.empty()) name = stripped(label);
  }
  if (name.empty()) name = without_figma_bytes(without_illustrator_marks(element.attribute("id").value()));
  // Adobe Animate adds `_FL` each time that it repeats a name. One alone may be a front left leg.
  if (const std::size_t mark = name.find("_FL_FL"); mark != kNone) name.resize(mark);
  if (std::string_view(element.attribute("inkscape:groupmode").value()) == "layer")
    return name.empty() ? "Layer" : name;
  return is_made_up(name, std::string_view(element.name()) == "g") ? "" : name;
}

StyleSheet::StyleSheet(const std::vector<pugi::xml_node>& elements) {
  for (const pugi::xml_node element : elements) {
    if (std::string_view(element.name()) != "style") continue;
    for (const pugi::xml_node text : element) add_rules(text.value());
  }
}

void StyleSheet::add_rules(std::string text) {
  for (std::size_t start = text.find("/*"); start != kNone; start = text.find("/*", start)) {
    const std::size_t end = std::min(text.find("*/", start + 2), text.size() - 2) + 2;
    std::fill(&text[start], &text[end], ' ');
  }
  for (const std::string& rule : split(text, '}')) {
    const std::size_t brace = rule.find('{');
    if (brace == kNone) continue;
    const std::string block = rule.substr(brace + 1);
    for (const std::string& selector : split(rule.substr(0, brace), ',')) {
      const bool is_simple = selector.find_first_of(" \t\n>+~*[:\\") == kNone && selector.find('#', 1) == kNone &&
                             selector.find_first_of(".#") == selector.find_last_of(".#");
      if (is_simple) blocks_by_selector_.emplace(selector, count(blocks_));
      if (!is_simple) unmatched_.push_back(block);
    }
    blocks_.push_back(block);
  }
}

std::vector<std::string_view> StyleSheet::blocks_for(pugi::xml_node element) const {
  if (blocks_.empty()) return {};
  std::set<std::pair<int, int>> ranked;
  const auto consider = [&](const std::string& selector, int specificity) {
    for (auto [rule, end] = blocks_by_selector_.equal_range(selector); rule != end; ++rule)
      ranked.emplace(specificity, rule->second);
  };
  consider(element.name(), 0);
  for (const std::string& name : split(element.attribute("class").value(), ' ')) {
    consider("." + name, 1);
    consider(fmt::format("{}.{}", element.name(), name), 2);
  }
  consider(fmt::format("#{}", element.attribute("id").value()), 3);
  return mapped(ranked, [&](const auto& rule) { return std::string_view(blocks_[rule.second]); });
}

std::string StyleSheet::value(pugi::xml_node element, const char* property) const {
  std::vector<std::string_view> blocks = blocks_for(element);
  blocks.emplace_back(element.attribute("style").value());
  std::string found = folded(element.attribute(property).value());
  for (const std::string_view block : blocks) {
    if (std::string given = declared(block, property); !given.empty()) found = std::move(given);
  }
  return found;
}

}  // namespace pegbar::formats::svg
