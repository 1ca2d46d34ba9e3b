#include "builders/figure/stages.hpp"
#include "core/error.hpp"

namespace pegbar::builders {
namespace {

/// A mark must be on the part or close beside it: anything else is a slip, and would swing the part from mid-air.
void check_marks(const Figure& figure, const FigurePart& part, const Marks& marks, std::string_view what) {
  constexpr float kNearShare = 0.25F;
  for (const auto& [view, pixel] : marks) {
    const PartDrawing* drawing = part.in_view(figure.hinted_view(view));
    if (drawing == nullptr) {
      throw InputError("the hints mark {} of '{}' in '{}', where that part is not drawn; mark it in a view that has it",
                       what, part.name, view);
    }
    const cv::Rect rect = drawing->cel.rect();
    const Box2 box(Vec2(rect.x, rect.y), Vec2(rect.br().x, rect.br().y));
    if (box.exteriorDistance(pixel) > kNearShare * box.sizes().maxCoeff()) {
      throw InputError(
          "the hints put {} of '{}' at ({}, {}) in '{}', outside the part, which spans ({}, {}) to ({}, {}); "
          "give a pixel on it, counted from the canvas's top-left corner",
          what, part.name, pixel.x(), pixel.y(), view, rect.x, rect.y, rect.br().x, rect.br().y);
    }
  }
}

void check_landmark(const Figure& figure, const FigurePart& part, const Marks& marks) {
  check_marks(figure, part, marks, "a landmark");
  const auto heading = [&](const auto& mark) { return figure.views[figure.hinted_view(mark.first)].heading; };
  if (std::none_of(marks.begin(), marks.end(),
                   [&](auto& mark) { return heading(mark).across(heading(*marks.begin())) > kLeastParallax; })) {
    throw InputError(
        "the hints mark a landmark of '{}' only in views that look along one line; mark it from the side too",
        part.name);
  }
}

void keep_hinted_views(const Figure& figure, FigurePart& part) {
  if (part.hints.views.empty()) return;
  std::vector<bool> wanted(figure.views.size());
  for (const std::string& view : part.hints.views) wanted[figure.hinted_view(view)] = true;
  std::erase_if(part.drawings, [&](const PartDrawing& drawing) { return !wanted[drawing.view]; });
  if (part.drawings.empty()) {
    throw InputError(R"('{}' is drawn in none of the "views" that the hints give it; list one that has it)", part.name);
  }
}

/// What sorting learned fills in wherever the user is silent.
void add_known(const Figure& figure, FigurePart& part, const PartHints& known, bool root_is_hinted) {
  const auto in_drawn_views = [&](Marks marks) {
    std::erase_if(marks, [&](const auto& mark) { return part.in_view(figure.hinted_view(mark.first)) == nullptr; });
    return marks;
  };
  part.cut = !known.joint.empty();
  PartHints& hints = part.hints;
  if (!hints.form) hints.form = known.form;
  if (!hints.parent && !root_is_hinted) hints.parent = known.parent;
  if (!hints.landmarks) hints.landmarks = known.landmarks;
  if (hints.joint.empty()) hints.joint = in_drawn_views(known.joint);
  if (hints.tip.empty()) hints.tip = in_drawn_views(known.tip);
  if (!hints.bends.empty()) return;
  for (const Marks& bend : known.bends) hints.bends.push_back(in_drawn_views(bend));
  std::erase_if(hints.bends, [](const Marks& bend) { return bend.empty(); });
}

}  // namespace

void apply_hints(Figure& figure, const Hints& hints, const std::map<std::string, PartHints>& known) {
  const auto roots =
      std::count_if(hints.parts.begin(), hints.parts.end(), [](auto& part) { return part.second.parent == ""; });
  if (roots > 1) {
    throw InputError(R"(the hints give more than one part a "parent" of null; only the root may have none)");
  }
  for (const auto& [name, part_hints] : hints.parts) {
    FigurePart& part = figure.parts[figure.hinted_part(name)];
    part.hints = part_hints;
    keep_hinted_views(figure, part);
    check_marks(figure, part, part_hints.joint, "the joint");
    check_marks(figure, part, part_hints.tip, "the tip");
    for (const Marks& bend : part_hints.bends) check_marks(figure, part, bend, "a bend");
    for (const Marks& marks : part_hints.landmarks.value_or(std::vector<Marks>())) check_landmark(figure, part, marks);
  }
  for (FigurePart& part : figure.parts) {
    if (const auto found = known.find(part.name); found != known.end())
      add_known(figure, part, found->second, roots > 0);
  }
}

}  // namespace pegbar::builders
