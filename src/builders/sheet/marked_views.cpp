#include <algorithm>

#include "builders/layers/flatten.hpp"
#include "builders/sheet/aids.hpp"
#include "builders/sheet/find_views.hpp"
#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"

namespace pegbar::builders {
namespace {

/// The words for a view that a head or a trunk carries, and that other layers may then carry too.
struct ViewMark {
  LayerName words;
  NamedAngle angle;
  bool leads = false;  ///< It comes before the part's name.
  bool hidden = true;  ///< Every head and trunk that has it is hidden.
  std::vector<const Layer*> cores = {};
};

struct ViewCensus {
  std::vector<ViewMark> marks;
  std::vector<const Layer*> plain_cores;  ///< Heads and trunks with no mark.
  std::set<std::string> keys;
};

/// The part of a name that tells of a view, if the rest is a head or a trunk, or nothing.
std::optional<ViewMark> mark_on_core(const LayerName& name, Anatomy around) {
  const std::optional<NamedAngle> angle = name.angle();
  const LayerName stem = name.without_angle();
  const bool is_whole = stem.is_blank() && (is_core(around) || around == Anatomy::kUnknown);
  if (!angle || !(is_core(stem.anatomy()) || is_whole)) return std::nullopt;
  if (is_whole && !name.has(Sense::kView) && *angle != NamedAngle{45}) return std::nullopt;
  const std::vector<std::string> rest = mapped(stem.words(), &NameWord::meaning);
  const LayerName words = name.without(std::set<std::string>(rest.begin(), rest.end()));
  if (words.words().empty()) return std::nullopt;
  const auto noun = std::ranges::find(name.words(), Sense::kPart, &NameWord::sense);
  const auto first = std::ranges::find(name.words(), words.words().front().meaning, &NameWord::meaning);
  return ViewMark{words, *angle, noun != name.words().end() && first < noun};
}

void take_census(const std::vector<Layer>& layers, Anatomy around, bool hidden, ViewCensus& found) {
  for (const Layer& layer : layers) {
    const LayerName name(layer.name);
    if (!reason_in_name(layer.name).empty() || bounds_of(layer).empty()) continue;
    found.keys.insert(name.key());
    const bool hides = hidden || !layer.visible;
    if (const std::optional<ViewMark> mark = mark_on_core(name, around)) {
      auto same = std::ranges::find(found.marks, mark->words.key(), [](const ViewMark& m) { return m.words.key(); });
      if (same == found.marks.end()) same = found.marks.insert(same, *mark);
      same->hidden = same->hidden && hides;
      same->cores.push_back(&layer);
      continue;
    }
    if (is_core(name.anatomy()) && !hides && !layer.is_group) found.plain_cores.push_back(&layer);
    take_census(layer.children, name.has(Sense::kPart) ? name.anatomy() : around, hides, found);
  }
}

Cel picture_of(const Layer& layer) {
  return layer.is_group ? flatten(layer.children) : layer.cel;
}

/// Beside an unmarked head, a visible `head back` may be the hair behind it. Another view is as tall, and either stands
/// apart or has the same outline.
bool is_another_view(const ViewMark& mark, const ViewCensus& found) {
  const Layer& core = *mark.cores.front();
  const LayerName name(core.name);
  std::vector<const Layer*> others = found.plain_cores;
  for (const ViewMark& other : found.marks) {
    if (&other != &mark) others.insert(others.end(), other.cores.begin(), other.cores.end());
  }
  const bool only_a_view =
      name.says(" side quarter degree ") || (mark.angle.turn != 0 && mark.angle.turn != 180 && mark.angle.turn != 90);
  const bool some_tell = only_a_view || mark.hidden || core.is_file || found.plain_cores.empty();
  return std::ranges::any_of(others, [&](const Layer* other) {
    if (LayerName(other->name).anatomy() != name.anatomy() && name.has(Sense::kPart)) return false;
    if (size_ratio(bounds_of(core).height, bounds_of(*other).height) < 0.7F) return false;
    if (some_tell || (bounds_of(core) & bounds_of(*other)).empty()) return true;
    return mark.cores.size() > 1 && mirror_likeness(picture_of(core), picture_of(*other)) > 0.85F;
  });
}

class Sorter {
 public:
  explicit Sorter(ViewCensus found) : found_(std::move(found)) {
    std::ranges::stable_sort(found_.marks, std::greater(), [](const ViewMark& m) { return m.words.words().size(); });
  }

  [[nodiscard]] const std::vector<ViewMark>& marks() const { return found_.marks; }

  /// The tree with only the layers that have these marks, taken off their names. Null stands for no mark.
  [[nodiscard]] std::vector<Layer> pick(const std::vector<Layer>& layers, const std::vector<const ViewMark*>& wanted,
                                        bool hidden, bool inside) const {
    std::vector<Layer> picked;
    for (const Layer& layer : layers) {
      const bool hides = hidden || !layer.visible;
      const auto [mark, stem] = mark_of(LayerName(layer.name), hides);
      const bool is_wanted = std::ranges::contains(wanted, mark);
      if (!inside && !is_wanted && (mark != nullptr || !layer.is_group)) continue;
      Layer copy = layer;
      copy.children = pick(layer.children, wanted, hides, inside || mark != nullptr);
      if (mark != nullptr && is_wanted) copy.name = stem.text();
      const bool shows_view = mark == nullptr ? !is_wanted : mark->hidden || stem.is_blank();
      if (shows_view && !inside) copy.visible = true;
      if (!layer.is_group || !copy.children.empty()) picked.push_back(std::move(copy));
    }
    return picked;
  }

 private:
  /// The name without the mark, if it has the mark where the head and trunk have theirs.
  static std::optional<LayerName> unmarked(const LayerName& name, const ViewMark& mark) {
    std::vector<NameWord> words = name.words();
    std::erase_if(words, [](const NameWord& w) {
      return w.sense == Sense::kLine || w.sense == Sense::kColour || w.sense == Sense::kShade;
    });
    const std::vector<NameWord>& wanted = mark.words.words();
    const auto same = [](const NameWord& a, const NameWord& b) { return a.meaning == b.meaning; };
    const auto at = mark.leads ? std::ranges::search(words, wanted, same) : std::ranges::find_end(words, wanted, same);
    if (at.empty()) return std::nullopt;
    const auto noun = std::ranges::find(words, Sense::kPart, &NameWord::sense);
    if (noun != words.end() && (at.begin() < noun) != mark.leads) return std::nullopt;
    return name.without(
        [&](const NameWord& word) { return word.begin >= at.front().begin && word.end <= at.back().end; });
  }

  [[nodiscard]] std::pair<const ViewMark*, LayerName> mark_of(const LayerName& name, bool hidden) const {
    std::pair<const ViewMark*, LayerName> best(nullptr, name);
    std::size_t best_margin = std::string::npos;
    for (const ViewMark& mark : found_.marks) {
      const std::optional<LayerName> stem = unmarked(name, mark);
      if (!stem || (mark.hidden && !hidden && !found_.plain_cores.empty())) continue;
      // With an unmarked front, `arm_left` is an arm of that view if it has a twin that is no view's.
      const bool is_twin = mark.words.is_only({Sense::kSide}) && !found_.plain_cores.empty() && stem->side() == 0 &&
                           comes_in_pairs(*stem) && !found_.keys.contains(stem->key()) &&
                           found_.keys.contains(name.on_side(-name.side()).key());
      // In `hair_back_side` the word nearer the end is the view.
      const auto& a = name.words();
      const auto& b = stem->words();
      const std::size_t margin =
          mark.leads ? std::ranges::mismatch(a, b, {}, &NameWord::meaning, &NameWord::meaning).in1 - a.begin()
                     : std::mismatch(
                           a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                           [](auto& x, auto& y) {
                             return x.meaning == y.meaning;
                           }).first -
                           a.rbegin();
      if (!is_twin && margin < best_margin) std::tie(best, best_margin) = std::pair(std::pair(&mark, *stem), margin);
    }
    return best;
  }

  ViewCensus found_;
};

}  // namespace

std::vector<ViewDraft> take_marked_views(ViewDraft& view) {
  ViewCensus found;
  take_census(view.layers, Anatomy::kUnknown, false, found);
  const ViewCensus all = found;
  found.marks.clear();
  std::ranges::copy_if(all.marks, std::back_inserter(found.marks),
                       [&](const ViewMark& mark) { return is_another_view(mark, all); });
  if (found.marks.empty()) return {};
  const Sorter sorter(found);
  // Layers with no mark stay, and so do those that are marked as this view's.
  const NamedAngle own = view.angle.value_or(NamedAngle());
  std::vector<ViewDraft> views;
  std::vector<const ViewMark*> staying{nullptr};
  for (const ViewMark& mark : sorter.marks()) {
    if (mark.angle == own) {
      staying.push_back(&mark);
      continue;
    }
    ViewDraft& draft = views.emplace_back(ViewDraft{mark.words.text(), mark.words.text(), "", view.canvas, mark.angle});
    draft.is_extra = !found.plain_cores.empty();
    draft.layers = sorter.pick(view.layers, {&mark}, false, false);
  }
  view.layers = sorter.pick(view.layers, staying, false, false);
  view.angle = own;
  return views;
}

}  // namespace pegbar::builders
