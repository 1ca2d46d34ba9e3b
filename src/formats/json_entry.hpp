#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/math.hpp"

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

  [[nodiscard]] std::vector<float> numbers() const;
  /// Whole numbers from 0 up to, and not reaching, `size`.
  [[nodiscard]] std::vector<int> indices(int size) const;
  /// The text's place among `choices`, whatever its case and punctuation.
  [[nodiscard]] int choice(std::initializer_list<std::string_view> choices) const;
  /// sRGB, 0 to 1.
  [[nodiscard]] Vec4 colour() const;

  /// A member of this object, by its exact key. One that is null counts as missing.
  [[nodiscard]] std::optional<Entry> find(std::string_view key) const;
  /// Throws InputError if it is missing.
  [[nodiscard]] Entry at(std::string_view key) const;
  /// These give `otherwise`, or nothing, for a member that is missing.
  [[nodiscard]] float number(std::string_view key, float otherwise) const;
  [[nodiscard]] std::string text(std::string_view key, const std::string& otherwise) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise) const;
  [[nodiscard]] std::vector<Entry> list(std::string_view key) const;
  [[nodiscard]] std::vector<float> numbers(std::string_view key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Entry>> members(std::string_view key) const;
};

/// Parses a file of one of our formats, such as "hints", with comments allowed.
/// Throws InputError for bad syntax, a repeated key, or a version past `newest_version`.
Json parse_json(const Bytes& text, std::string_view format, int newest_version);

/// Parses another program's file. Throws InputError for bad syntax.
Json parse_foreign_json(const Bytes& text);

}  // namespace pegbar::formats
