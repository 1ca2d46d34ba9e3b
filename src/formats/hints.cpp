#include "formats/hints.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace pegbar::formats {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr float kLargestNumber = 1e6F;  // Far past any canvas, and safe to square.
constexpr int kDeepestNesting = 16;     // The format itself needs six.

/// A value and the keys that lead to it, for messages.
struct Entry {
  const Json& value;
  std::string path;

  void expect(bool holds, std::string_view kind) const {
    if (!holds) throw InputError("{} must be {}", path.empty() ? "the whole file" : path, kind);
  }

  [[nodiscard]] float number() const {
    expect(value.is_number() && std::abs(value.get<double>()) <= kLargestNumber, "a number, without quotes");
    return value.get<float>();
  }

  [[nodiscard]] std::string text() const {
    expect(value.is_string(), "a name in quotes");
    return value.get<std::string>();
  }

  [[nodiscard]] std::string text_or_null() const { return value.is_null() ? "" : text(); }

  [[nodiscard]] bool flag() const {
    expect(value.is_boolean(), "true or false, without quotes");
    return value.get<bool>();
  }

  [[nodiscard]] std::vector<Entry> list() const {
    expect(value.is_array(), "a list in [ ]");
    std::vector<Entry> items;
    for (const Json& item : value) items.push_back({item, fmt::format("{}[{}]", path, items.size())});
    return items;
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const Entry& item : list()) found.push_back(item.text());
    return found;
  }

  [[nodiscard]] std::vector<std::pair<std::string, Entry>> members() const {
    expect(value.is_object(), "an object in { }");
    std::vector<std::pair<std::string, Entry>> found;
    for (const auto& item : value.items()) {
      found.emplace_back(item.key(), Entry{item.value(), path.empty() ? item.key() : path + "." + item.key()});
    }
    return found;
  }

  [[noreturn]] void reject_key(std::string_view known) const {
    throw InputError("{} is not a known key; the keys there are {}", path, known);
  }
};

Marks read_marks(const Entry& entry) {
  Marks marks;
  for (const auto& [view, pixel] : entry.members()) {
    pixel.expect(pixel.value.is_array() && pixel.value.size() == 2, "a pixel, as [x, y]");
    marks[view] = Vec2(pixel.list()[0].number(), pixel.list()[1].number());
  }
  return marks;
}

Form read_form(const Entry& entry) {
  const auto* found = std::find(kFormNames.begin(), kFormNames.end(), folded(entry.text()));
  entry.expect(found != kFormNames.end(), fmt::format("one of {}", fmt::join(kFormNames, ", ")));
  return static_cast<Form>(found - kFormNames.begin());
}

std::vector<Marks> read_landmarks(const Entry& entry) {
  std::vector<Marks> landmarks;
  for (const Entry& item : entry.list()) {
    landmarks.push_back(read_marks(item));
    item.expect(landmarks.back().size() >= 2, "marked in two views or more");
  }
  return landmarks;
}

PartHints read_part(const Entry& part) {
  PartHints hints;
  for (const auto& [typed, entry] : part.members()) {
    const std::string key = folded(typed);
    if (key == "layers") {
      hints.layers = entry.names();
    } else if (key == "views") {
      hints.views = entry.names();
    } else if (key == "form") {
      hints.form = read_form(entry);
    } else if (key == "parent") {
      hints.parent = entry.text_or_null();
    } else if (key == "joint") {
      hints.joint = read_marks(entry);
    } else if (key == "landmarks") {
      hints.landmarks = read_landmarks(entry);
    } else if (key == "depth") {
      hints.depth = entry.number();
    } else {
      entry.reject_key("layers, views, form, parent, joint, landmarks and depth");
    }
  }
  return hints;
}

void check_version(const Entry& root) {
  for (const auto& [key, entry] : root.members()) {
    if (folded(key) == "version" && entry.number() > kVersion) {
      throw InputError("it is version {} of the hints format, and this Pegbar reads up to {}; update Pegbar",
                       entry.number(), kVersion);
    }
  }
}

Hints read_root(const Entry& root) {
  check_version(root);
  Hints hints;
  for (const auto& [typed, entry] : root.members()) {
    const std::string key = folded(typed);
    if (key == "height") {
      hints.height = entry.number();
      entry.expect(*hints.height >= limits::kLeastHeight && *hints.height <= limits::kMostHeight,
                   fmt::format("from {} to {} metres", limits::kLeastHeight, limits::kMostHeight));
    } else if (key == "views") {
      for (const auto& [name, yaw] : entry.members()) hints.views[name] = yaw.number();
    } else if (key == "ignore") {
      hints.ignore = entry.names();
    } else if (key == "parts") {
      for (const auto& [name, part] : entry.members()) hints.parts[name] = read_part(part);
    } else if (key == "joints") {
      for (const auto& [name, followed] : entry.members()) hints.joints[name] = followed.text_or_null();
    } else if (key == "loose") {
      for (const auto& [name, swings] : entry.members()) hints.loose[name] = swings.flag();
    } else if (key != "version") {
      entry.reject_key("version, height, views, ignore, parts, joints and loose");
    }
  }
  return hints;
}

Json parse(const Bytes& text) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kDeepestNesting) throw InputError("it nests over {} deep; this is not a hints file", kDeepestNesting);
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

Hints read_hints(const std::filesystem::path& file) {
  const Bytes text = read_file(file);
  return concerning(file, [&] { return read_root({parse(text), ""}); });
}

}  // namespace pegbar::formats
