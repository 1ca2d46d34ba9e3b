#include "core/lists.hpp"
#include "formats/hints.hpp"
#include "formats/json_text.hpp"

namespace pegbar::formats {
namespace {

using formats::as_json;

std::string as_json(const Vec2& pixel) {
  return fmt::format("[{}, {}]", as_json(std::round(10 * pixel.x()) / 10), as_json(std::round(10 * pixel.y()) / 10));
}

template <class Value>
std::string as_json(const std::map<std::string, Value>& values) {
  return enclosed("{}", mapped(values, [](const auto& item) { return member(item.first, as_json(item.second)); }));
}

template <class Value>
std::string as_json(const std::vector<Value>& values, int depth = -1) {
  return enclosed("[]", mapped(values, [](const Value& value) { return as_json(value); }), depth);
}

template <class Values>
void add(Lines& lines, const std::string& key, const Values& values) {
  if (!values.empty()) lines.push_back(member(key, as_json(values)));
}

std::string as_json(const PartHints& part, bool spread) {
  Lines lines;
  if (part.form) lines.push_back(member("form", as_json(std::string(kFormNames[static_cast<int>(*part.form)]))));
  if (part.parent) lines.push_back(member("parent", as_json(*part.parent)));
  add(lines, "layers", part.layers);
  add(lines, "swaps", part.swaps);
  add(lines, "views", part.views);
  if (part.depth != 0) lines.push_back(member("depth", as_json(part.depth)));
  add(lines, "joint", part.joint);
  if (!part.bends.empty()) lines.push_back(member("bends", as_json(part.bends, spread ? 3 : -1)));
  add(lines, "tip", part.tip);
  if (part.landmarks) lines.push_back(member("landmarks", as_json(*part.landmarks, spread ? 3 : -1)));
  add(lines, "shared", part.shared);
  return enclosed("{}", lines, spread ? 2 : -1);
}

/// The user's are spread out to be edited; the record of what was found takes a line for each part.
Lines members_of(const Hints& hints, bool spread) {
  Lines lines;
  if (hints.height) lines.push_back(member("height", as_json(*hints.height)));
  add(lines, "views", hints.views);
  add(lines, "ignore", hints.ignore);
  add(lines, "joints", hints.joints);
  add(lines, "loose", hints.loose);
  const auto part_line = [&](const auto& part) { return member(part.first, as_json(part.second, spread)); };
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
