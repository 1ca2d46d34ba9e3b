#include "formats/svg/layer_plan.hpp"

#include <algorithm>
#include <set>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "formats/layer_facts.hpp"
#include "formats/svg/labels.hpp"

namespace pegbar::formats::svg {
namespace {

using Element = pugi::xml_node;

bool is_container(Element element) {
  return among(element.name(), " g a svg switch ");
}

bool is_drawn(Element element) {
  return is_container(element) || is_shape(element) || among(element.name(), " use image ");
}

std::vector<Element> drawn_children(Element element) {
  std::vector<Element> children;
  if (is_container(element)) std::copy_if(element.begin(), element.end(), std::back_inserter(children), is_drawn);
  return children;
}

bool is_only_child(Element element) {
  return element.parent().find_child([&](Element other) { return other != element && is_drawn(other); }).empty();
}

bool is_definition(Element element) {
  while (is_drawn(element)) element = element.parent();
  return element.type() == pugi::node_element;
}

PlannedLayer loose_layer(std::vector<Element> elements, const std::string& name) {
  PlannedLayer planned;
  planned.layer.name = name;
  planned.elements = std::move(elements);
  planned.is_loose = true;
  return planned;
}

class Planner {
 public:
  Planner(Source& source, ArtBudget& budget)
      : source_(source), budget_(budget), root_(source.document.document_element()), styles_(elements_of(root_)) {
    for (const Element element : elements_of(root_)) {
      originals_.emplace(element.attribute("id").value(), element);
      if (std::string_view(element.attribute("clipPathUnits").value()) != "objectBoundingBox") continue;
      box_clips_.push_back(fmt::format("#{})", folded(element.attribute("id").value())));
    }
    originals_.erase("");
  }

  std::vector<PlannedLayer> plan() {
    unlink_clones(root_, 0);
    name_all(root_);
    if (names_.empty()) return plan_one_layer(source_);
    std::vector<PlannedLayer> layers = plan_inside(root_, "");
    count_layers(layers, 0);
    return layers;
  }

 private:
  [[nodiscard]] Element original_of(Element clone) const {
    const std::string_view link = clone.attribute("href").value();
    if (std::string_view(clone.name()) != "use" || !link.starts_with('#')) return {};
    const auto found = originals_.find(std::string(link.substr(1)));
    return found == originals_.end() ? Element() : found->second;
  }

  [[nodiscard]] std::string name_in_place(Element element) const {
    if (nameless_.contains(element)) return {};
    std::string name = name_of(element);
    if (const Element original = original_of(element); name.empty() && std::string_view(original.name()) == "symbol") {
      return name_of(original);
    }
    // Figma numbers a name that it has used before. Within one group the number tells twins apart.
    const std::string id = element.attribute("id").value();
    const std::size_t last = id.find_last_not_of("0123456789");
    if (name.empty() || last == std::string::npos || id[last] != '_' || !name.ends_with(id.substr(last))) return name;
    const auto first = originals_.find(id.substr(0, last));
    if (first == originals_.end() || !is_drawn(first->second)) return name;
    const auto is_twin = [&](Element other) {
      return other != element && std::string_view(other.attribute("id").value()).starts_with(id.substr(0, last + 1));
    };
    const Element parent = element.parent();
    return first->second.parent() == parent || !parent.find_child(is_twin).empty() ? name : name_of(first->second);
  }

  [[nodiscard]] bool holds_names(Element element) const {
    return !name_in_place(element).empty() ||
           std::ranges::any_of(drawn_children(element), [&](Element child) { return holds_names(child); });
  }

  void name_all(Element element) {
    for (const Element child : drawn_children(element)) {
      if (std::string name = name_in_place(child); !name.empty()) names_[child] = std::move(name);
      name_all(child);
    }
  }

  /// A clone of layers becomes a copy, so that it has layers too and keeps its look when they are changed.
  void unlink_clones(Element element, int depth) {
    const Element original = original_of(element);
    const bool is_group = std::string_view(original.name()) == "g";
    if (is_drawn(original) &&
        (is_definition(original) ? is_group && holds_names(original) : is_group || holds_names(original))) {
      source_.size.count(original, depth + 1);
      const bool has_own_name = !name_of(element).empty();
      const Element copy = element.append_copy(original);
      if (has_own_name) nameless_.insert(copy);
      element.set_name("g");
      element.remove_attribute("href");
      set_attribute(element, "transform",
                    fmt::format("{} translate({} {})", element.attribute("transform").value(),
                                element.attribute("x").as_double(), element.attribute("y").as_double()));
    }
    for (const Element child : drawn_children(element)) unlink_clones(child, depth + 1);
  }

  [[nodiscard]] bool has_filter(Element element) const {
    const std::string filter = styles_.value(element, "filter");
    return !filter.empty() && filter != "none";
  }

  /// Such a clip would take another shape round each of the group's layers.
  [[nodiscard]] bool has_clip_to_own_box(Element element) const {
    return std::ranges::any_of(
        box_clips_, [&](const std::string& link) { return styles_.value(element, "clip-path").contains(link); });
  }

  /// Moves to the layer what the element's style says of it as a whole.
  void take_style(Element element, Layer& layer) {
    const bool is_displayed = styles_.value(element, "display") != "none";
    const bool is_visible = !among(styles_.value(element, "visibility"), " hidden collapse ");
    layer.visible = is_displayed && is_visible;
    layer.opacity = opacity_from(styles_.value(element, "opacity"));
    layer.blend = blend_of(element, layer.name);
    if (!is_displayed) override_style(element, "display", "inline");
    if (!is_visible) override_style(element, "visibility", "visible");
    if (layer.opacity < 1) override_style(element, "opacity", "1");
  }

  LayerBlend blend_of(Element element, const std::string& name) {
    return blend_named(styles_.value(element, "mix-blend-mode"), name, source_.warnings);
  }

  /// The layers that an element gives: none if it is only one of its parent's loose shapes.
  std::vector<PlannedLayer> plan_element(Element element, const std::string& parent_name) {
    const std::string name = names_[element];
    const std::string shown = name.empty() ? parent_name : name;
    PlannedLayer planned;
    if (is_container(element) && !has_clip_to_own_box(element)) planned.children = plan_inside(element, shown);
    if (name.empty() && planned.children.empty()) return {};
    Layer& layer = planned.layer;
    layer.name = name.empty() ? "Group" : name;
    layer.is_group = !planned.children.empty();
    take_style(element, layer);
    layer.passes_through = layer.is_group && layer.opacity == 1 && layer.blend == LayerBlend::kNormal &&
                           styles_.value(element, "isolation") != "isolate";
    if (!layer.is_group) {
      planned.elements = {element};
    } else if (has_filter(element) && (planned.children.size() > 1 || planned.children[0].layer.is_group)) {
      source_.warnings.push_back(fmt::format("the filter on '{}' is applied to each of its layers by itself",
                                             name.empty() ? element.attribute("id").as_string("a group") : name));
    }
    const bool groups_nothing = planned.children.size() == 1 || is_only_child(element);
    const bool is_plain = layer.visible && layer.opacity == 1 && layer.blend == LayerBlend::kNormal;
    if (name.empty() && groups_nothing && is_plain) return std::move(planned.children);
    return {std::move(planned)};
  }

  /// The layers within an element: none if it is one drawing.
  std::vector<PlannedLayer> plan_inside(Element element, const std::string& name) {
    const std::vector<Element> children = drawn_children(element);
    auto inner = mapped(children, [&](Element child) { return plan_element(child, name); });
    std::vector<LayerBlend> blends(children.size(), LayerBlend::kNormal);
    bool is_one_drawing = true;
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (inner[i].empty()) blends[i] = blend_of(children[i], name);
      is_one_drawing &= inner[i].empty() && blends[i] == LayerBlend::kNormal;
    }
    std::vector<PlannedLayer> layers;
    for (std::size_t i = 0; i < children.size() && !is_one_drawing;) {
      if (!inner[i].empty()) {
        std::ranges::move(inner[i++], std::back_inserter(layers));
        continue;
      }
      const LayerBlend blend = blends[i];
      std::vector<Element> run;
      while (i < children.size() && inner[i].empty() && blends[i] == blend) run.push_back(children[i++]);
      layers.push_back(loose_layer(run, name));
      layers.back().layer.blend = blend;
    }
    return layers;
  }

  void count_layers(const std::vector<PlannedLayer>& layers, int depth) {
    for (const PlannedLayer& planned : layers) {
      budget_.count_layer(depth);
      count_layers(planned.children, depth + 1);
    }
  }

  Source& source_;
  ArtBudget& budget_;
  Element root_;
  StyleSheet styles_;
  std::map<std::string, Element> originals_;  ///< The first with each id.
  std::map<Element, std::string> names_;
  std::set<Element> nameless_;          ///< Copies that go by their clone's name.
  std::vector<std::string> box_clips_;  ///< How styles refer to them.
};

}  // namespace

std::vector<PlannedLayer> plan_layers(Source& source, ArtBudget& budget) {
  return Planner(source, budget).plan();
}

std::vector<PlannedLayer> plan_one_layer(const Source& source) {
  const std::vector<Element> all = drawn_children(source.document.document_element());
  if (all.empty()) return {};
  return {loose_layer(all, "")};
}

}  // namespace pegbar::formats::svg
