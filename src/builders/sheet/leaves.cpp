#include "builders/sheet/leaves.hpp"

#include <algorithm>
#include <map>

#include "builders/layers/flatten.hpp"
#include "builders/sheet/aids.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

/// What the groups round a layer say of it.
struct Setting {
  std::string path;
  LayerName owner = {};  ///< The nearest group that is named for something.
  LayerName state = {};
  int side = 0;
  Sense coat = Sense::kOther;
  LayerBlend blend = LayerBlend::kNormal;
  float opacity = 1;
  bool hidden = false;
  bool is_one_part = false;
  int group = 0;
  int scope = 0;
};

Sense coat_in(const LayerName& name, Sense otherwise) {
  for (const Sense coat : {Sense::kShade, Sense::kLine, Sense::kColour}) {
    if (name.has(coat)) return coat;
  }
  return otherwise;
}

LayerName without_coat(const LayerName& name) {
  return name.is_blank() ? name : name.without({Sense::kLine, Sense::kColour, Sense::kShade});
}

void gather_names(const std::vector<Layer>& layers, std::vector<LayerName>& names) {
  for (const Layer& layer : layers) {
    if (!layer.is_group) names.emplace_back(layer.name);
    gather_names(layer.children, names);
  }
}

bool only_places(const LayerName& name) {
  return name.is_only({Sense::kSide, Sense::kView, Sense::kPlace});
}

bool is_mouth(const LayerName& name) {
  return name.says(" mouth lip viseme phoneme lipsync ");
}

/// An eye, a brow or a mouth is one drawing, however many layers it takes.
bool holds_one_part(const Layer& group, const LayerName& name) {
  if (folded(group.name).contains("[merge]")) return true;
  const std::vector<LayerName> inner = mapped(group.children, [](const Layer& layer) { return LayerName(layer.name); });
  if (name.is_blank()) {
    const auto is_coat = [](const LayerName& child) {
      return child.is_blank() && coat_in(child, Sense::kOther) != Sense::kOther;
    };
    return coat_in(name, Sense::kOther) == Sense::kOther && std::ranges::any_of(inner, is_coat) &&
           std::ranges::all_of(inner, &LayerName::is_blank);
  }
  const auto is_sided = [&](const LayerName& child) { return child.side() != 0 && name.side() == 0; };
  return is_mouth(name) || (name.says(" eye brow ") && std::ranges::none_of(inner, is_sided));
}

class LeafGatherer {
 public:
  LeafGatherer(const ViewDraft& view, const Hints& hints, bool heeds_names) : hints_(hints), heeds_names_(heeds_names) {
    std::vector<LayerName> names;
    gather_names(view.layers, names);
    if (names.size() > 3) shared_ = shared_meanings(names, 0.8F);
    walk(view.layers, {view.source});
    tell_namesakes_apart();
  }

  std::vector<Leaf> leaves;
  std::vector<Ignored> ignored;

 private:
  [[nodiscard]] std::string reason_to_skip(const Layer& layer) const {
    if (lists(hints_.ignore, layer.name)) return "the hints say so";
    if (!layer.is_group && layer.cel.empty()) return "nothing is painted on it";
    return heeds_names_ && hinted_part(layer.name).empty() ? reason_in_name(layer.name, shared_) : "";
  }

  [[nodiscard]] std::string hinted_part(const std::string& layer) const {
    for (const auto& [part, hints] : hints_.parts) {
      if (lists(hints.layers, layer) || lists(hints.swaps, layer)) return part;
    }
    return "";
  }

  void walk(const std::vector<Layer>& layers, const Setting& around) {
    for (const Layer& layer : layers) {
      Setting here = around;
      here.path += "/" + (stripped(layer.name).empty() ? "unnamed" : stripped(layer.name));
      if (const std::string reason = reason_to_skip(layer); !reason.empty()) {
        ignored.push_back({here.path, reason});
        continue;
      }
      const LayerName name(layer.name);
      here.hidden = around.hidden || !layer.visible || layer.opacity <= 0;
      if (layer.opacity > 0) here.opacity *= layer.opacity;
      if (layer.blend != LayerBlend::kNormal) here.blend = layer.blend;
      here.coat = coat_in(name.without(shared_), around.coat);
      if (here.hidden && name.has(Sense::kBackup)) {
        ignored.push_back({here.path, "it is a hidden backup"});
      } else if (layer.is_group) {
        enter(layer, name, here, here.hidden && !around.hidden);
      } else {
        add(layer, name, here);
      }
    }
  }

  /// Whether a name within a part's group tells one of its drawings from the others.
  static bool names_a_state(const LayerName& name, const Setting& here, bool hides) {
    const Anatomy anatomy = here.owner.anatomy();
    if (anatomy == Anatomy::kUnknown && !is_mouth(here.owner)) return false;
    if (name.has(Sense::kState) || name.says(" fist "))
      return name.anatomy() == Anatomy::kUnknown || name.anatomy() == anatomy;
    const bool is_sound =
        is_mouth(here.owner) && !name.words().empty() &&
        std::ranges::all_of(name.words(), [&](const NameWord& word) { return name.spells_a_sound(word); });
    const bool swaps = here.is_one_part || anatomy == Anatomy::kHand;
    return is_sound ||
           (hides && swaps && here.coat == Sense::kOther && (!name.has(Sense::kPart) || name.anatomy() == anatomy));
  }

  void enter(const Layer& group, const LayerName& name, Setting here, bool hides) {
    if (const std::string part = hinted_part(group.name); !part.empty()) {
      Layer whole = group;
      whole.cel = flatten(group.children);
      if (!whole.cel.empty()) add(whole, name, here);
      return;
    }
    const bool is_state = name.has(Sense::kState) && name.is_only({Sense::kState, Sense::kDefault});
    if (here.state.text().empty() && (is_state || names_a_state(name, here, hides))) {
      here.state = name;
    } else if (!here.is_one_part) {
      here.is_one_part = holds_one_part(group, name);
      if (!name.is_blank() || here.is_one_part) {
        here.owner = without_coat(name);
        here.group = ++groups_;
      }
      if (name.side() != 0) here.side = name.side();
    }
    const bool reaches_out = group.passes_through || here.blend != LayerBlend::kNormal || here.coat != Sense::kOther;
    if (!reaches_out) here.scope = count(leaves);
    walk(group.children, here);
  }

  void add(const Layer& layer, const LayerName& name, const Setting& here) {
    Leaf leaf{here.path,
              layer.name,
              name,
              without_coat(name),
              here.state,
              here.coat,
              image::faded(layer.cel, here.opacity),
              here.blend,
              here.hidden,
              layer.is_file,
              false,
              here.group,
              here.scope,
              count(leaves),
              layer.canvas};
    const bool owned = !here.owner.text().empty();
    const bool is_state = here.state.text().empty() && names_a_state(leaf.name, here, here.hidden);
    if (is_state) leaf.state = leaf.name;
    if (const std::string part = hinted_part(layer.name); !part.empty()) {
      const bool swaps = lists(hints_.parts.at(part).swaps, layer.name);
      leaf.state = swaps ? name : LayerName();
      leaf.hidden = swaps || leaf.hidden;
      leaf.name = LayerName(part);
      leaf.joins = true;
      leaf.group = -1;
    } else if (owned && (here.is_one_part || is_state || name.is_blank())) {
      leaf.name = here.owner;
      leaf.joins = true;
    } else if (owned && only_places(leaf.name)) {
      leaf.name = LayerName(here.owner.text() + " " + leaf.name.text());  // `Arms/left`, `Left Leg/upper`
    }
    if (here.side != 0 && leaf.name.side() == 0 && leaf.group >= 0) leaf.name = leaf.name.on_side(here.side);
    owners_.push_back(here.owner);
    leaves.push_back(std::move(leaf));
  }

  /// `near/hand` and `far/hand` are two parts.
  void tell_namesakes_apart() {
    std::map<std::string, std::set<std::string>> owners_by_name;
    const std::vector<std::string> keys = mapped(leaves, [](const Leaf& leaf) { return leaf.name.key(); });
    for (const Leaf& leaf : leaves) {
      if (!leaf.hidden) owners_by_name[keys[leaf.place]].insert(owners_[leaf.place].key());
    }
    for (Leaf& leaf : leaves) {
      const LayerName& owner = owners_[leaf.place];
      if (leaf.joins || owners_by_name[keys[leaf.place]].size() < 2 || owner.text().empty()) continue;
      if (owner.key() == keys[leaf.place] || leaf.name.side() != 0) continue;
      // Of `Arm 2/hand` only the number matters.
      const LayerName mark = leaf.name.has(Sense::kPart) && !owner.without({Sense::kPart}).text().empty()
                                 ? owner.without({Sense::kPart})
                                 : owner;
      leaf.name = LayerName(mark.text() + " " + leaf.name.text());
    }
  }

  const Hints& hints_;
  bool heeds_names_;
  std::set<std::string> shared_;
  std::vector<LayerName> owners_;
  int groups_ = 0;
};

/// Loose pictures say where a part goes only by sharing one canvas.
void check_one_canvas(const std::vector<Leaf>& leaves) {
  for (const Leaf& leaf : leaves) {
    const Leaf& first = leaves.front();
    if (leaf.canvas == first.canvas) continue;
    throw InputError(
        "'{}' is {} x {} pixels and '{}' in the same view is {} x {}, so they cannot be put together; export "
        "each part on the whole canvas, untrimmed",
        first.label, first.canvas.width, first.canvas.height, leaf.label, leaf.canvas.width, leaf.canvas.height);
  }
}

}  // namespace

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::any_of(names, [&](const std::string& other) { return name_key(other) == name_key(name); });
}

std::vector<Leaf> leaves_of(const ViewDraft& view, const Hints& hints, std::vector<Ignored>& ignored) {
  LeafGatherer gathered(view, hints, true);
  // If a `sketch` or a `Background` is all there is, it is the drawing.
  const auto is_drawing = [](const Leaf& leaf) { return !leaf.hidden && leaf.blend == LayerBlend::kNormal; };
  const bool bare = std::ranges::none_of(gathered.leaves, is_drawing);
  LeafGatherer chosen = bare ? LeafGatherer(view, hints, false) : std::move(gathered);
  ignored.insert(ignored.end(), chosen.ignored.begin(), chosen.ignored.end());
  check_one_canvas(chosen.leaves);
  remove_aids(chosen.leaves, ignored);
  return std::move(chosen.leaves);
}

}  // namespace pegbar::builders
