#include "formats/json_entry.hpp"

#include <set>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::formats {
namespace {

constexpr float kLargestNumber = 1e6F;  // Far past any canvas, and safe to square.
constexpr int kDeepestNesting = 16;     // Our formats need six.

Json parse(const Bytes& text, std::string_view format) {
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
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("{}; mend it, and save the file as JSON in UTF-8", cause.substr(cause.find("] ") + 2));
  }
}

}  // namespace

void Entry::expect(bool holds, std::string_view kind) const {
  if (!holds) throw InputError("{} must be {}", path.empty() ? "the whole file" : path, kind);
}

float Entry::number() const {
  expect(value.is_number() && std::abs(value.get<double>()) <= kLargestNumber, "a number, without quotes");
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
  return mapped(items, &Entry::text);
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

Json parse_json(const Bytes& text, std::string_view format, int newest_version) {
  Json root = parse(text, format);
  for (const auto& [key, entry] : Entry{root, ""}.members()) {
    if (folded(key) == "version" && entry.number() > static_cast<float>(newest_version)) {
      throw InputError("it is version {} of the {} format, and this Pegbar reads up to {}; update Pegbar",
                       entry.number(), format, newest_version);
    }
  }
  return root;
}

}  // namespace pegbar::formats
