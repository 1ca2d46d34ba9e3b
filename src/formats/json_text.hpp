#pragma once

#include <fmt/format.h>

#include "formats/json_entry.hpp"

/// Writes JSON that is laid out to be edited by hand.
namespace pegbar::formats {

using Lines = std::vector<std::string>;

inline std::string as_json(const std::string& name) {
  return name.empty() ? "null" : Json(name).dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline std::string as_json(float number) {
  return fmt::format("{}", number + 0.0F);
}

inline std::string as_json(bool flag) {
  return flag ? "true" : "false";
}

inline std::string member(const std::string& key, const std::string& value) {
  return fmt::format("{}: {}", as_json(key), value);
}

/// On one line if `depth` is negative, and otherwise an item a line, indented that far.
inline std::string enclosed(std::string_view brackets, const Lines& items, int depth = -1) {
  if (depth < 0 || items.empty()) return fmt::format("{}{}{}", brackets[0], fmt::join(items, ", "), brackets[1]);
  const std::string margin = "\n" + std::string(static_cast<std::size_t>(depth) * 2, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", brackets[0], margin, fmt::join(items, "," + margin + "  "), brackets[1]);
}

}  // namespace pegbar::formats
