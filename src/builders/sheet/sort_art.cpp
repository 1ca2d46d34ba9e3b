#include "builders/sheet/sort_art.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "builders/flat/dissect.hpp"
#include "builders/layers/flatten.hpp"
#include "builders/sheet/coats.hpp"
#include "builders/sheet/facing.hpp"
#include "builders/sheet/figures.hpp"
#include "builders/sheet/find_views.hpp"
#include "builders/sheet/flat_views.hpp"
#include "builders/sheet/leaves.hpp"
#include "builders/sheet/matching.hpp"
#include "builders/sheet/paint.hpp"
#include "builders/sheet/rivals.hpp"
#include "builders/sheet/sides.hpp"
#include "builders/sheet/swaps.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "model/character.hpp"

namespace pegbar::builders {
namespace {

void gather_names(const std::vector<Layer>& layers, std::vector<std::string>& names) {
  for (const Layer& layer : layers) {
    names.push_back(layer.name);
    gather_names(layer.children, names);
  }
}

void check_hinted_names(const Artwork& artwork, const std::vector<std::string>& sources, const Hints& hints) {
  std::vector<std::string> names = sources;
  gather_names(artwork.layers, names);
  std::vector<std::string> named = hints.ignore;
  for (const auto& [part, part_hints] : hints.parts) {
    named.insert(named.end(), part_hints.layers.begin(), part_hints.layers.end());
    named.insert(named.end(), part_hints.swaps.begin(), part_hints.swaps.end());
  }
  for (const std::string& name : named) {
    if (lists(names, name)) continue;
    throw InputError(
        "the hints name '{}', and the art has no such layer or group; correct the name, leaving out any number that "
        "a file has before it",
        name);
  }
  for (const auto& [view, yaw] : hints.views) {
    if (lists(sources, view) || lists(hints.ignore, view)) continue;
    throw InputError("the hints give an angle to '{}', and the art has no such view; its views are '{}'", view,
                     fmt::join(sources, "', '"));
  }
}

void check_view_count(const std::vector<ViewDraft>& views) {
  if (count(views) > limits::kViews) {
    throw InputError("has {} figures or views, and the limit is {}; keep one drawing from each side", views.size(),
                     limits::kViews);
  }
}

/// Takes off the view's own name where nearly all its layers carry it: `head_side` in `side`.
void strip_view_name(ViewDraft& view) {
  const std::vector<NameWord> mark = LayerName(view.source).words();
  const auto unmarked = [&](const LayerName& name) {
    const std::vector<NameWord>& words = name.words();
    auto at = std::ranges::find_end(words, mark, {}, &NameWord::meaning, &NameWord::meaning);
    if (at.end() != words.end()) at = std::ranges::search(words, mark, {}, &NameWord::meaning, &NameWord::meaning);
    if (at.empty() || at.size() == words.size()) return name;
    return name.without(
        [&](const NameWord& word) { return word.begin >= at.front().begin && word.end <= at.back().end; });
  };
  const auto marked = std::ranges::count_if(
      view.parts, [&](const PartDraft& part) { return unmarked(part.name).text() != part.name.text(); });
  if (!view.angle || 4 * marked <= 3 * std::ssize(view.parts)) return;
  for (PartDraft& part : view.parts) part.name = unmarked(part.name);
}

/// A `face` is the features on a head or a body. With nothing under it, it is the head.
void tell_face_from_head(std::vector<PartDraft>& parts) {
  for (PartDraft& face : parts) {
    const auto bears_it = [&](const PartDraft& part) {
      return is_core(part.name.anatomy()) && share_on(face.cel, part.cel) > 0.5F;
    };
    if (face.name.says(" face ") && face.name.without(std::set<std::string>{"face"}).anatomy() == Anatomy::kUnknown &&
        std::ranges::none_of(parts, bears_it))
      face.name = LayerName("head");
  }
}

ViewDraft assembled(ViewDraft view, std::vector<Leaf> leaves, std::vector<Ignored>& ignored) {
  hide_variants(leaves);
  view.layers.clear();
  view.canvas = leaves.front().canvas;
  view.is_flat = is_one_picture(leaves);
  view.parts = view.is_flat ? picture_parts(leaves, ignored) : layered_parts(leaves, ignored);
  if (count(view.parts) > limits::kParts) throw InputError("has over {} parts, the limit; merge some", limits::kParts);
  if (!view.is_flat) {
    strip_view_name(view);
    tell_face_from_head(view.parts);
  }
  add_alternates(view.parts, leaves, ignored);
  return view;
}

/// The views that groups, files and marks in names make, with their layers made into parts.
std::vector<ViewDraft> draft_views(const Artwork& artwork, const Hints& hints, std::vector<Ignored>& ignored) {
  std::vector<ViewDraft> found = find_views(artwork, hints, ignored);
  check_view_count(found);
  for (std::size_t k = 0, whole = found.size(); k < whole; ++k) {
    if (whole > 1 && found[k].angle != NamedAngle()) continue;
    const std::vector<ViewDraft> marked = take_marked_views(found[k]);
    found.insert(found.end(), marked.begin(), marked.end());
  }
  std::vector<ViewDraft> views;
  for (ViewDraft& view : found) {
    std::vector<Leaf> leaves = leaves_of(view, hints, ignored);
    if (std::ranges::all_of(leaves, &Leaf::hidden)) {
      for (const Leaf& leaf : leaves) ignored.push_back({leaf.path, "it is hidden"});
      if (!view.layers.empty()) ignored.push_back({view.source, "the view has no parts", true});
      continue;
    }
    const bool is_single = view.angle && found.size() > 1;
    const std::vector<std::vector<Leaf>> figures =
        is_single || is_one_picture(leaves) ? std::vector(1, leaves) : split_figures(leaves);
    if (figures.size() > 1) view = {"", "", view.is_file ? view.source : artwork.name};
    for (const std::vector<Leaf>& figure : figures) views.push_back(assembled(view, figure, ignored));
  }
  std::erase_if(views, [](const ViewDraft& view) { return view.parts.empty(); });
  return views;
}

/// Finds the figures in flat pictures. Those that share a page are `figure 1`, `figure 2` and so on.
std::vector<ViewDraft> with_figures(std::vector<ViewDraft> drafts, const std::string& title,
                                    std::vector<Ignored>& ignored) {
  std::vector<ViewDraft> views;
  for (ViewDraft& draft : drafts) {
    if (draft.is_flat) draft.page = draft.is_file ? draft.source : title;
    std::vector<ViewDraft> figures = draft.is_flat ? read_figures(draft, ignored) : std::vector(1, draft);
    for (ViewDraft& figure : figures) {
      if (figures.size() > 1) figure.angle.reset();
      if (figures.size() > 1 || (draft.is_flat && drafts.size() == 1)) figure.name = figure.source = "";
      views.push_back(std::move(figure));
    }
  }
  int number = 0;
  for (ViewDraft& view : views) {
    if (view.source.empty()) view.source = fmt::format("figure {}", ++number);
  }
  return views;
}

/// Layered views of one file share a page if they stand apart on it.
void mark_page(std::vector<ViewDraft>& views, const std::string& title) {
  const auto overlaps = [&](const ViewDraft& view) {
    return std::ranges::any_of(views, [&](const ViewDraft& other) {
      return &other != &view &&
             (view.canvas != other.canvas || share_in(extent_of(view.parts), extent_of(other.parts)) > 0.2F);
    });
  };
  if (views.size() < 2 || std::ranges::any_of(views, &ViewDraft::is_file) || std::ranges::any_of(views, overlaps))
    return;
  for (ViewDraft& view : views) view.page = title;
}

InputError nothing_drawn(const std::vector<Ignored>& ignored) {
  const std::string cause = ignored.empty() ? "" : fmt::format(" ('{}': {})", ignored[0].name, ignored[0].reason);
  return InputError("has no parts to build{}; draw a figure on a visible layer, with a closed outline or in colour",
                    cause);
}

}  // namespace

ModelSheet sort_art(const Artwork& artwork, const Hints& hints) {
  ModelSheet sheet;
  sheet.name = artwork.name;
  std::vector<ViewDraft> views =
      draft_views({artwork.name, settle_layers(artwork.layers), {}, artwork.canvas}, hints, sheet.ignored);
  drop_duplicates(views, hints, sheet.ignored);
  make_one_kind(views, sheet.ignored);
  views = with_figures(std::move(views), sheet.name, sheet.ignored);
  check_hinted_names(artwork, mapped(views, &ViewDraft::source), hints);
  std::erase_if(views, [&](const ViewDraft& view) {
    if (!lists(hints.ignore, view.source)) return false;
    sheet.ignored.push_back({view.source, "the hints say so", false, picture_of(view), view.page});
    return true;
  });
  if (views.empty()) throw nothing_drawn(sheet.ignored);
  check_view_count(views);
  settle_yaws(views, hints);
  choose_views(views, hints, sheet.ignored);
  mark_page(views, sheet.name);
  settle_sides(views);
  match_parts(views, sheet);
  // Pictures that are all named for a head have no limbs to find.
  const auto is_of_head = [](const ViewDraft& view) {
    return view.is_flat && anatomy_named(view.source) == Anatomy::kHead;
  };
  if (std::ranges::all_of(views, is_of_head)) sheet.parts.front() = "head";
  // Hints for the body as a whole ask for it to stay whole.
  const int body = flat_body_of(sheet);
  const auto is_body = [&](const auto& part) { return name_key(part.first) == name_key(sheet.parts[body]); };
  if (body != kNone && (sheet.parts[body] == "torso" || std::ranges::none_of(hints.parts, is_body)))
    dissect(sheet, body, hints);
  return sheet;
}

}  // namespace pegbar::builders
