#include <fmt/format.h>

#include "core/lists.hpp"
#include "formats/hints.hpp"
#include "formats/json_entry.hpp"

namespace pegbar::formats {
namespace {

using Lines = std::vector<std::string>;

std::string text_of(const std::string& name) {
  return name.empty() ? "null" : Json(name).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(float number) {
  return fmt::format("{}", number + 0.0F);
}

std::string text_of(bool flag) {
  return flag ? "true" : "false";
}

std::string text_of(const Vec2& pixel) {
  return fmt::format("[{}, {}]", text_of(std::round(10 * pixel.x()) / 10), text_of(std::round(10 * pixel.y()) / 10));
}

std::string member(const std::string& key, const std::string& value) {
  return fmt::format("{}: {}", text_of(key), value);
}

/// On one line if `depth` is negative, and otherwise an item a line, indented that far.
std::string enclosed(std::string_view brackets, const Lines& items, int depth = -1) {
  if (depth < 0 || items.empty()) return fmt::format("{}{}{}", brackets[0], fmt::join(items, ", "), brackets[1]);
  const std::string margin = "\n" + std::string(static_cast<std::size_t>(depth) * 2, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", brackets[0], margin, fmt::join(items, "," + margin + "  "), brackets[1]);
}

template <class Value>
std::string text_of(const std::map<std::string, Value>& values) {
  return enclosed("{}", mapped(values, [](const auto& item) { return member(item.first, text_of(item.second)); }));
}

template <class Value>
std::string text_of(const std::vector<Value>& values, int depth = -1) {
  return enclosed("[]", mapped(values, [](const Value& value) { return text_of(value); }), depth);
}

template <class Values>
void add(Lines& lines, const std::string& key, const Values& values) {
  if (!values.empty()) lines.push_back(member(key, text_of(values)));
}

std::string text_of(const PartHints& part, bool spread) {
  Lines lines;
  if (part.form) lines.push_back(member("form", text_of(std::string(kFormNames[static_cast<int>(*part.form)]))));
  if (part.parent) lines.push_back(member("parent", text_of(*part.parent)));
  add(lines, "layers", part.layers);
  add(lines, "swaps", part.swaps);
  add(lines, "views", part.views);
  if (part.depth != 0) lines.push_back(member("depth", text_of(part.depth)));
  add(lines, "joint", part.joint);
  if (!part.bends.empty()) lines.push_back(member("bends", text_of(part.bends, spread ? 3 : -1)));
  add(lines, "tip", part.tip);
  if (part.landmarks) lines.push_back(member("landmarks", text_of(*part.landmarks, spread ? 3 : -1)));
  add(lines, "shared", part.shared);
  return enclosed("{}", lines, spread ? 2 : -1);
}

/// The user's are spread out to be edited; the record of what was found takes a line for each part.
Lines members_of(const Hints& hints, bool spread) {
  Lines lines;
  if (hints.height) lines.push_back(member("height", text_of(*hints.height)));
  add(lines, "views", hints.views);
  add(lines, "ignore", hints.ignore);
  add(lines, "joints", hints.joints);
  add(lines, "loose", hints.loose);
  const auto part_line = [&](const auto& part) { return member(part.first, text_of(part.second, spread)); };
  lines.push_back(member("parts", enclosed("{}", mapped(hints.parts, part_line), spread ? 1 : 2)));
  return lines;
}

}  // namespace

std::string hints_text(const HintsFile& file) {
  Lines lines = members_of(file.hints, true);
  lines.insert(lines.begin(), member("version", std::to_string(kHintsVersion)));
  lines.push_back(member("found", enclosed("{}", members_of(file.found, false), 1)));
  return enclosed("{}", lines, 0) + '\n';
}

}  // namespace pegbar::formats
