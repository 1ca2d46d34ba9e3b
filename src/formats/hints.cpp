#include "formats/hints.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/typed_fields.hpp"

namespace pegbar::formats {
namespace {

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

std::vector<Marks> read_shared(const Entry& entry) {
  std::vector<Marks> regions;
  for (const Entry& item : entry.list()) {
    Marks& region = regions.emplace_back();
    for (const auto& [view, columns] : item.members()) {
      columns.expect(columns.value.is_array() && columns.value.size() == 2, "two columns, as [from, to]");
      const auto [from, to] = std::minmax({columns.list()[0].number(), columns.list()[1].number()});
      region[view] = Vec2(from, to);
    }
    item.expect(region.size() == 2, "marked in two neighbouring views");
  }
  return regions;
}

PartHints read_part(const Entry& part) {
  PartHints hints;
  for (const auto& [typed, entry] : part.members()) {
    const std::string key = folded(typed);
    if (key == "layers") {
      hints.layers = entry.names();
    } else if (key == "swaps") {
      hints.swaps = entry.names();
    } else if (key == "bends") {
      for (const Entry& bend : entry.list()) hints.bends.push_back(read_marks(bend));
    } else if (key == "tip") {
      hints.tip = read_marks(entry);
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
    } else if (key == "shared") {
      hints.shared = read_shared(entry);
    } else if (key == "depth") {
      hints.depth = entry.number();
    } else {
      entry.reject_key("layers, swaps, views, form, parent, joint, bends, tip, landmarks, shared and depth");
    }
  }
  return hints;
}

Hints read_root(const Entry& root) {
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
    } else if (key != "version" && key != "found") {
      entry.reject_key("version, height, views, ignore, parts, joints, loose and found");
    }
  }
  return hints;
}

}  // namespace

HintsFile read_hints(const std::filesystem::path& file) {
  return read_typed(file, "hints", kHintsVersion, [](const Entry& root) {
    HintsFile read{read_root(root), {}};
    for (const auto& [key, entry] : root.members()) {
      if (folded(key) == "found") read.found = read_root(entry);
    }
    return read;
  });
}

}  // namespace pegbar::formats
