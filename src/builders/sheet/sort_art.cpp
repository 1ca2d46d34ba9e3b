#include "builders/sheet/sort_art.hpp"

#include <algorithm>
#include <set>

#include "builders/layers/flatten.hpp"
#include "builders/sheet/facing.hpp"
#include "builders/sheet/flat_views.hpp"
#include "builders/sheet/matching.hpp"
#include "builders/sheet/names.hpp"
#include "builders/sheet/view_layers.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

std::optional<float> stated_yaw(const std::string& name, const Hints& hints) {
  for (const auto& [view, yaw] : hints.views) {
    if (folded(view) == folded(name)) return wrapped_yaw(yaw);
  }
  return yaw_named(name);
}

bool is_view(const Layer& layer, const Hints& hints) {
  return !is_ignored(layer.name, hints) && (stated_yaw(layer.name, hints) || names_a_profile(layer.name));
}

/// The level of the tree that holds the views: the top, or the inside of a group that wraps everything.
const std::vector<Layer>* level_of_views(const std::vector<Layer>& layers, const Hints& hints) {
  const auto groups = std::count_if(layers.begin(), layers.end(), [](const Layer& layer) { return layer.is_group; });
  // Loose layers called 1, 2 and 3 are parts, not angles.
  const auto marks_level = [&](const Layer& layer) {
    return is_view(layer, hints) && (layer.is_group || (groups == 0 && !names_a_coat(layer.name)));
  };
  if (std::any_of(layers.begin(), layers.end(), marks_level)) return &layers;
  if (groups != 1) return nullptr;
  return level_of_views(
      std::find_if(layers.begin(), layers.end(), [](const Layer& layer) { return layer.is_group; })->children, hints);
}

Layer group_of(std::string name, std::vector<Layer> children) {
  Layer group;
  group.name = std::move(name);
  group.is_group = true;
  group.children = std::move(children);
  return group;
}

bool has_paint(const Layer& layer) {
  return !layer.cel.empty() || std::any_of(layer.children.begin(), layer.children.end(), has_paint);
}

/// Views count even when hidden, since artists show one at a time on a shared canvas.
std::vector<Layer> view_groups(const Artwork& artwork, const Hints& hints, std::vector<Ignored>& ignored) {
  const std::vector<Layer>* level = level_of_views(artwork.layers, hints);
  if (level == nullptr) return {group_of("front", artwork.layers)};
  const bool grouped = std::any_of(level->begin(), level->end(), [](const Layer& layer) { return layer.is_group; });
  std::vector<Layer> views;
  for (const Layer& layer : *level) {
    if (is_view(layer, hints) && layer.is_group) {
      views.push_back(layer);
    } else if (is_view(layer, hints) && !grouped) {
      Layer& whole = views.emplace_back(group_of(layer.name, {layer})).children.front();
      whole.name = "body";
      whole.visible = true;
    } else if (is_ignored(layer.name, hints)) {
      ignored.push_back({layer.name, "the hints say so"});
    } else if (layer.is_group && layer.visible && has_paint(layer)) {
      throw InputError(
          R"(cannot tell from which side '{0}' is drawn; name it for a view such as front-left or for an angle such )"
          R"(as 30, or put "views": {{"{0}": DEGREES}} or "ignore": ["{0}"] in the hints file)",
          layer.name);
    } else {
      ignored.push_back({layer.name, "it is in no view"});
    }
  }
  if (count(views) > limits::kViews) throw InputError("has over {} views, the limit; remove some", limits::kViews);
  return views;
}

/// Loose pictures say where a part goes only by sharing one canvas.
void find_canvas(const Layer& layer, const Layer*& first, const Hints& hints) {
  if (is_ignored(layer.name, hints)) return;
  if (!layer.cel.empty() && first == nullptr) first = &layer;
  if (!layer.cel.empty() && layer.canvas != first->canvas) {
    throw InputError(
        "'{}' is {} x {} pixels and '{}' in the same view is {} x {}, so they cannot be put together; export "
        "each part on the whole canvas, untrimmed",
        first->name, first->canvas.width, first->canvas.height, layer.name, layer.canvas.width, layer.canvas.height);
  }
  for (const Layer& child : layer.children) find_canvas(child, first, hints);
}

int part_named(ModelSheet& sheet, const std::string& name) {
  const std::string key = name_key(name);
  for (int part = 0; part < count(sheet.parts); ++part) {
    if (name_key(sheet.parts[part]) == key) return part;
  }
  if (count(sheet.parts) == limits::kParts)
    throw InputError("has over {} parts, the limit; merge some", limits::kParts);
  sheet.parts.push_back(name);
  return count(sheet.parts) - 1;
}

void add_view(ModelSheet& sheet, const Layer& group, const Hints& hints) {
  SheetView view{stripped(group.name), 0, {}, {}};
  std::vector<NamedCel> parts = parts_in(group, hints, sheet.ignored);
  if (parts.empty()) {
    sheet.ignored.push_back({view.name, "the view has no parts", true});
    return;
  }
  const Layer* first = nullptr;
  for (const Layer& layer : group.children) find_canvas(layer, first, hints);
  view.canvas = first == nullptr ? group.canvas : first->canvas;
  strip_view_marks(parts, view.name);
  match_renamed(parts, stated_yaw(group.name, hints).value_or(90), sheet);
  for (NamedCel& part : parts) view.drawings.push_back({part_named(sheet, part.name), std::move(part.cel)});
  std::optional<float> yaw = stated_yaw(group.name, hints);
  if (!yaw) yaw = yaw_of_profile(view, sheet.parts);
  if (!yaw) {
    throw InputError(R"(cannot tell which way '{0}' faces; name it left if the nose points to the picture's left )"
                     R"(and right if not, or put "views": {{"{0}": 90}} or 270 in the hints file)",
                     view.name);
  }
  view.yaw = *yaw;
  for (const SheetView& other : sheet.views) {
    if (std::abs(std::remainder(other.yaw - view.yaw, 360.0F)) < 2) {
      throw InputError(R"('{}' and '{}' are both drawn from {} degrees; give their angles under "views" in the hints )"
                       R"(file, or one of them under "ignore")",
                       other.name, view.name, std::round(view.yaw));
    }
  }
  sheet.views.push_back(std::move(view));
}

void gather_keys(const std::vector<Layer>& layers, std::set<std::string>& keys) {
  for (const Layer& layer : layers) {
    keys.insert(name_key(layer.name));
    gather_keys(layer.children, keys);
  }
}

void check_hinted_layers(const Artwork& artwork, const Hints& hints) {
  std::set<std::string> keys;
  gather_keys(artwork.layers, keys);
  std::vector<std::string> named = hints.ignore;
  for (const auto& [view, yaw] : hints.views) named.push_back(view);
  for (const auto& [part, part_hints] : hints.parts) {
    named.insert(named.end(), part_hints.layers.begin(), part_hints.layers.end());
  }
  for (const std::string& name : named) {
    if (!keys.contains(name_key(name)) && !name_key(name).starts_with("figure")) {
      throw InputError(
          "the hints name '{}', and the art has no such layer or group; correct the name, leaving out any number that "
          "a file has before it",
          name);
    }
  }
}

}  // namespace

ModelSheet sort_art(const Artwork& artwork, const Hints& hints) {
  check_hinted_layers(artwork, hints);
  ModelSheet sheet;
  sheet.name = artwork.name;
  std::vector<Layer> groups =
      view_groups({artwork.name, settle_layers(artwork.layers), {}, artwork.canvas}, hints, sheet.ignored);
  if (!groups.empty() && std::all_of(groups.begin(), groups.end(), is_flat) &&
      std::all_of(groups.begin(), groups.end(), [](const Layer& group) {
        return group.children.size() == 1 && (group.children[0].cel.pixels.total() > 400);
      })) {
    add_flat_views(sheet, groups, hints);
    return sheet;
  }
  // The same order however the file has them, so that the front view's spelling names each part.
  std::stable_sort(groups.begin(), groups.end(), [&](const Layer& a, const Layer& b) {
    return stated_yaw(a.name, hints).value_or(90) < stated_yaw(b.name, hints).value_or(90);
  });
  for (const auto& [name, yaw] : hints.views) {
    const auto has_name = [&, key = folded(name)](const Layer& group) { return folded(group.name) == key; };
    if (!is_ignored(name, hints) && std::none_of(groups.begin(), groups.end(), has_name)) {
      throw InputError(
          R"(the hints give an angle to '{}', which is not a group at the top of the art; name one that is)", name);
    }
  }
  for (const Layer& group : groups) add_view(sheet, group, hints);
  if (sheet.views.empty()) {
    const std::string cause =
        sheet.ignored.size() > 1 ? fmt::format(" ('{}': {})", sheet.ignored[0].name, sheet.ignored[0].reason) : "";
    throw InputError("has no parts to build{}; draw each part on its own visible layer or PNG, on transparency", cause);
  }
  split_pairs(sheet);
  std::sort(sheet.views.begin(), sheet.views.end(), [](const auto& a, const auto& b) { return a.yaw < b.yaw; });
  return sheet;
}

}  // namespace pegbar::builders
