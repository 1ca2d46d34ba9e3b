#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/files.hpp"

namespace pegbar::formats {

using Json = nlohmann::json;

/// A value in a file that a user may have typed, and the keys that lead to it, for messages.
/// Each accessor throws InputError if the value is of another kind.
struct Entry {
  const Json& value;
  std::string path;

  void expect(bool holds, std::string_view kind) const;
  [[nodiscard]] float number() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or_null() const { return value.is_null() ? "" : text(); }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::vector<Entry> list() const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::pair<std::string, Entry>> members() const;
  [[noreturn]] void reject_key(std::string_view known) const;
};

/// Parses a file of one of our formats, such as "hints", with comments allowed.
/// Throws InputError for bad syntax, a repeated key, or a version past `newest_version`.
Json parse_json(const Bytes& text, std::string_view format, int newest_version);

}  // namespace pegbar::formats
