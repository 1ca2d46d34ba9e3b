#include "formats/json_entry.hpp"

#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "image/sampling.hpp"
#include "image/srgb.hpp"

namespace pegbar::formats {
namespace {

constexpr float kLargestNumber = 1e6F;  // Far past any canvas, and safe to square.
constexpr int kDeepestNesting = 64;     // A drawing takes two for each group, and twelve more.

Json parse(const Bytes& text, const Json::parser_callback_t& watch) {
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("{}; mend it, and save the file as JSON in UTF-8", cause.substr(cause.find("] ") + 2));
  }
}

bool is_sane(const Json& value) {
  return value.is_number() && std::abs(value.get<double>()) <= kLargestNumber;
}

Json parse_typed(const Bytes& text, std::string_view format) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kDeepestNesting) {
      throw InputError("it nests over {} deep; this is not a {} file", kDeepestNesting, format);
    }
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(folded(parsed.get<std::string>())).second) {
      throw InputError("the key {} is given twice; keep one", parsed.dump());
    }
    return true;
  };
  return parse(text, watch);
}

}  // namespace

void Entry::expect(bool holds, std::string_view kind) const {
  if (!holds) throw InputError("{} must be {}", path.empty() ? "the whole file" : path, kind);
}

float Entry::number() const {
  expect(is_sane(value), value.is_number() ? "within a million of 0" : "a number, without quotes");
  return value.get<float>();
}

std::string Entry::text() const {
  expect(value.is_string(), "a name in quotes");
  return value.get<std::string>();
}

bool Entry::flag() const {
  expect(value.is_boolean(), "true or false, without quotes");
  return value.get<bool>();
}

std::vector<Entry> Entry::list() const {
  expect(value.is_array(), "a list in [ ]");
  std::vector<Entry> items;
  for (const Json& item : value) items.push_back({item, fmt::format("{}[{}]", path, items.size())});
  return items;
}

std::vector<std::string> Entry::names() const {
  const std::vector<Entry> items = list();
  return mapped(items, [](const Entry& item) { return item.text(); });
}

std::vector<std::pair<std::string, Entry>> Entry::members() const {
  expect(value.is_object(), "an object in { }");
  std::vector<std::pair<std::string, Entry>> found;
  for (const auto& item : value.items()) {
    found.emplace_back(item.key(), Entry{item.value(), path.empty() ? item.key() : path + "." + item.key()});
  }
  return found;
}

void Entry::reject_key(std::string_view known) const {
  throw InputError("{} is not a known key; the keys there are {}", path, known);
}

std::vector<float> Entry::numbers() const {
  expect(value.is_array() && std::ranges::all_of(value, &Json::is_number), "a list of numbers in [ ]");
  expect(std::ranges::all_of(value, is_sane), "numbers within a million of 0");
  return mapped(value, [](const Json& item) { return item.get<float>(); });
}

std::vector<int> Entry::indices(int size) const {
  const std::vector<float> given = numbers();
  return mapped(given, [&](float index) {
    if (index < 0 || index >= static_cast<float>(size)) expect(false, fmt::format("numbers from 0 to {}", size - 1));
    return static_cast<int>(index);
  });
}

int Entry::choice(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::ranges::find(choices, name_key(value.is_string() ? folded(text()) : ""),
                                              [](std::string_view one) { return name_key(folded(one)); });
  if (found == choices.end()) expect(false, fmt::format("one of \"{}\"", fmt::join(choices, "\", \"")));
  return static_cast<int>(found - choices.begin());
}

Vec4 Entry::colour() const {
  const std::optional<Pixel> parsed = image::parse_colour(value.is_string() ? stripped(text()) : "");
  expect(parsed.has_value(), R"(a colour such as "#ffeecc")");
  return image::value_of(parsed.value_or(Pixel())) / 255;
}

std::optional<Entry> Entry::find(std::string_view key) const {
  expect(value.is_object(), "an object in { }");
  const auto found = value.find(key);
  if (found == value.end() || found->is_null()) return std::nullopt;
  return Entry{*found, path.empty() ? std::string(key) : fmt::format("{}.{}", path, key)};
}

Entry Entry::at(std::string_view key) const {
  if (std::optional<Entry> member = find(key)) return *std::move(member);
  throw InputError(R"({} has no "{}"; add it)", path.empty() ? "the file" : path, key);
}

float Entry::number(std::string_view key, float otherwise) const {
  const std::optional<Entry> member = find(key);
  return member ? member->number() : otherwise;
}

std::string Entry::text(std::string_view key, const std::string& otherwise) const {
  const std::optional<Entry> member = find(key);
  return member ? member->text() : otherwise;
}

bool Entry::flag(std::string_view key, bool otherwise) const {
  const std::optional<Entry> member = find(key);
  if (member && member->value.is_number()) return member->number() != 0;
  return member ? member->flag() : otherwise;
}

std::vector<Entry> Entry::list(std::string_view key) const {
  const std::optional<Entry> member = find(key);
  return member ? member->list() : std::vector<Entry>();
}

std::vector<float> Entry::numbers(std::string_view key) const {
  const std::optional<Entry> member = find(key);
  return member ? member->numbers() : std::vector<float>();
}

std::vector<std::pair<std::string, Entry>> Entry::members(std::string_view key) const {
  const std::optional<Entry> member = find(key);
  return member ? member->members() : std::vector<std::pair<std::string, Entry>>();
}

Json parse_foreign_json(const Bytes& text) {
  return parse(text, nullptr);
}

Json parse_json(const Bytes& text, std::string_view format, int newest_version) {
  Json root = parse_typed(text, format);
  for (const auto& [key, entry] : Entry{root, ""}.members()) {
    if (folded(key) == "version" && entry.number() > static_cast<float>(newest_version)) {
      throw InputError("it is version {} of the {} format, and this Pegbar reads up to {}; update Pegbar",
                       entry.number(), format, newest_version);
    }
  }
  return root;
}

}  // namespace pegbar::formats
