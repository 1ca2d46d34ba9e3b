#include "builders/flat/dissect.hpp"

#include <numeric>

#include "builders/figure/plane.hpp"
#include "builders/flat/complete.hpp"
#include "builders/flat/dissect/carry_parts.hpp"
#include "builders/flat/dissect/key_parts.hpp"
#include "builders/sheet/names.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

// The front is the most telling view, unless another shows this much more, as the side of a dog does.
constexpr float kFullerThanFront = 1.45F;

auto drawing_of(SheetView& view, int part) {
  return std::find_if(view.drawings.begin(), view.drawings.end(), [&](auto& drawing) { return drawing.part == part; });
}

int most_telling(const std::vector<Cel>& figures, const std::vector<float>& yaws) {
  std::vector<float> merits(figures.size());
  for (int view = 0; view < count(figures); ++view) {
    const Heading heading(yaws[view]);
    const bool square_on = heading.along(Heading(0)) || heading.along(Heading(90));
    const float facing = std::max(heading.toward.z(), -0.8F * heading.toward.z());
    const auto area = static_cast<float>(cv::countNonZero(image::alpha_of(figures[view].pixels) >= 128));
    merits[view] = area / square(static_cast<float>(figures[view].pixels.rows)) * (square_on ? 1 : 0.5F) *
                   (1 + (kFullerThanFront - 1) * facing + 0.02F * heading.toward.x());
  }
  return static_cast<int>(std::max_element(merits.begin(), merits.end()) - merits.begin());
}

/// The trunk takes the body's place in the sheet. A name that another layer has is left to that layer.
std::vector<int> enter_parts(ModelSheet& sheet, int body, const std::vector<FlatPart>& parts) {
  sheet.parts[body].clear();
  return mapped(parts, [&](const FlatPart& part) {
    std::string name = part.name;
    const auto has_name = [&](const std::string& other) { return name_key(other) == name_key(name); };
    while (std::any_of(sheet.parts.begin(), sheet.parts.end(), has_name)) name.insert(0, "main_");
    const int place = part.parent == kNone ? body : count(sheet.parts);
    sheet.parts.resize(std::max(count(sheet.parts), place + 1));
    sheet.parts[place] = name;
    return place;
  });
}

/// In a profile the far twin of a limb is often wholly hidden, and then it is the near one over again.
void stand_behind_twins(std::vector<CarriedPart>& seen, const KeyParts& key, const Heading& key_heading) {
  constexpr float kLevel = 0.15F;  // Of a limb's length.
  for (int far = 0; far < count(seen) && key_heading.along(Heading(0)); ++far) {
    for (int near = 0; near < count(seen) && seen[far].cel.empty(); ++near) {
      if (!names_twins(key.parts[far].name, key.parts[near].name)) continue;
      const cv::Rect one = key.cels[far].rect();
      const cv::Rect other = key.cels[near].rect();
      const int uneven = std::max(std::abs(one.y - other.y), std::abs(one.br().y - other.br().y));
      if (static_cast<float>(uneven) > kLevel * static_cast<float>(std::max(one.width, one.height))) continue;
      seen[far] = seen[near];
      seen[far].nearness = -1e6F;
    }
  }
}

void replace_body(SheetView& view, int body, const std::vector<CarriedPart>& seen, const std::vector<int>& places) {
  std::vector<int> order(seen.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int index) { return seen[index].cel.empty(); });
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return seen[a].nearness < seen[b].nearness; });
  const std::vector<SheetDrawing> drawings =
      mapped(order, [&](int index) { return SheetDrawing{places[index], seen[index].cel}; });
  view.drawings.insert(view.drawings.erase(drawing_of(view, body)), drawings.begin(), drawings.end());
}

PartHints known_of(const FlatPart& part, const std::string& view) {
  PartHints known;
  known.form = anatomy_named(part.name) == Anatomy::kCloth ? Form::kSheet : Form::kSolid;
  if (part.line.size() < 2) return known;
  known.joint = {{view, part.line.front()}};
  known.tip = {{view, part.line.back()}};
  for (int k = 1; k + 1 < count(part.line); ++k) known.bends.push_back({{view, part.line[k]}});
  return known;
}

}  // namespace

void dissect(ModelSheet& sheet, int body, const Hints& hints) {
  std::vector<SheetView*> views;
  for (SheetView& view : sheet.views) {
    if (drawing_of(view, body) != view.drawings.end()) views.push_back(&view);
  }
  const auto has_swaps = [&](SheetView* view) { return !drawing_of(*view, body)->alternates.empty(); };
  if (views.empty() || std::any_of(views.begin(), views.end(), has_swaps)) return;
  const std::vector<Cel> figures = mapped(views, [&](SheetView* view) { return drawing_of(*view, body)->cel; });
  const std::vector<float> yaws = mapped(views, &SheetView::yaw);
  const int key = most_telling(figures, yaws);

  const KeyParts found = key_parts(figures[key], *views[key], sheet.parts, hints);
  if (found.parts.size() < 2) return;
  std::vector<std::vector<CarriedPart>> seen = carry_parts(figures, yaws, key, found.parts, found.cels);
  const std::vector<int> places = enter_parts(sheet, body, found.parts);
  for (int view = 0; view < count(views); ++view) {
    if (Heading(yaws[view]).along(Heading(90))) stand_behind_twins(seen[view], found, Heading(yaws[key]));
  }
  for (int index = 0; index < count(places); ++index) {
    const FlatPart& part = found.parts[index];
    seen[key][index] = {found.cels[index], static_cast<float>(part.order), {}, {}};
    PartHints& known = sheet.known[sheet.parts[places[index]]] = known_of(part, views[key]->name);
    known.parent = part.parent == kNone ? "" : sheet.parts[places[part.parent]];
    for (int view = 0; view < count(views); ++view) {
      if (const auto& joint = seen[view][index].joint) known.joint[views[view]->name] = *joint;
      if (const auto& tip = seen[view][index].tip) known.tip[views[view]->name] = *tip;
    }
  }
  for (int view = 0; view < count(views); ++view) replace_body(*views[view], body, seen[view], places);
}

}  // namespace pegbar::builders
