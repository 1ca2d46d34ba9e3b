#include "builders/sheet/view_layers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "builders/sheet/names.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

bool lists(const std::vector<std::string>& names, const std::string& name) {
  const std::string key = name_key(name);
  return std::any_of(names.begin(), names.end(), [&](const std::string& other) { return name_key(other) == key; });
}

bool is_paper(const Layer& layer) {
  const cv::Rect canvas({}, layer.canvas);
  return (layer.cel.rect() & canvas) == canvas &&
         cv::countNonZero(image::alpha_of(layer.cel.pixels(canvas - layer.cel.offset))) == canvas.area();
}

class Gatherer {
 public:
  Gatherer(const Hints& hints, std::vector<Ignored>& ignored) : hints_(hints), ignored_(ignored) {}

  std::vector<NamedCel> gather(const Layer& view) {
    walk(view, view.name, "", 1);
    // `left/hand` and `right/hand` are two parts.
    std::map<std::string, std::set<std::string>> groups_by_name;
    for (const Found& found : found_) groups_by_name[name_key(found.name)].insert(found.group);
    std::vector<NamedCel> parts;
    for (Found& found : found_) {
      const bool shared = groups_by_name[name_key(found.name)].size() > 1 && !found.group.empty();
      merge(parts, {hinted_name(shared ? found.group + " " + found.name : found.name), std::move(found.cel)});
    }
    return parts;
  }

 private:
  struct Found {
    std::string group;
    std::string name;
    Cel cel;
  };

  [[nodiscard]] const char* reason_to_skip(const Layer& layer) const {
    if (is_ignored(layer.name, hints_)) return "the hints say so";
    if (!layer.visible || layer.opacity <= 0) return "it is hidden";
    if (layer.is_group) return nullptr;
    if (layer.cel.empty()) return "nothing is painted on it";
    return is_paper(layer) ? "it fills the canvas, like paper" : nullptr;
  }

  void walk(const Layer& group, const std::string& path, const std::string& group_name, float opacity) {
    const std::size_t first = found_.size();
    for (const Layer& layer : group.children) {
      const std::string name = stripped(layer.name).empty() ? "unnamed" : stripped(layer.name);
      const std::string layer_path = fmt::format("{}/{}", path, name);
      if (const char* reason = reason_to_skip(layer)) {
        ignored_.push_back({layer_path, reason});
      } else if (layer.is_group) {
        walk(layer, layer_path, names_a_coat(name) ? group_name : name, opacity * layer.opacity);
      } else if (const Cel cel = image::faded(layer.cel, opacity * layer.opacity);
                 layer.blend == LayerBlend::kNormal || !shade(first, cel, layer.blend)) {
        const bool coat = names_a_coat(name) && !group_name.empty();
        found_.push_back({coat ? "" : group_name, coat ? group_name : name, cel});
      }
    }
  }

  /// Blends a layer into those under it in its group. False if there are none.
  bool shade(std::size_t first, const Cel& cel, LayerBlend mode) {
    bool touched = false;
    for (std::size_t i = first; i < found_.size(); ++i) {
      if ((found_[i].cel.rect() & cel.rect()).empty()) continue;
      found_[i].cel = image::composite(found_[i].cel, cel, mode);
      touched = true;
    }
    return touched;
  }

  [[nodiscard]] std::string hinted_name(const std::string& layer) const {
    for (const auto& [part, hints] : hints_.parts) {
      if (lists(hints.layers, layer)) return part;
    }
    return layer;
  }

  /// A part that is on several layers takes the place of the nearest.
  static void merge(std::vector<NamedCel>& parts, NamedCel part) {
    const std::string key = name_key(part.name);
    const auto same =
        std::find_if(parts.begin(), parts.end(), [&](auto& other) { return name_key(other.name) == key; });
    if (same != parts.end()) {
      part.cel = image::composite(same->cel, part.cel);
      parts.erase(same);
    }
    parts.push_back(std::move(part));
  }

  const Hints& hints_;
  std::vector<Ignored>& ignored_;
  std::vector<Found> found_;
};

}  // namespace

bool is_ignored(const std::string& name, const Hints& hints) {
  return lists(hints.ignore, name);
}

std::vector<NamedCel> parts_in(const Layer& view, const Hints& hints, std::vector<Ignored>& ignored) {
  return Gatherer(hints, ignored).gather(view);
}

}  // namespace pegbar::builders
