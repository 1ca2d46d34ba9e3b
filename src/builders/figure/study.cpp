#include "builders/figure/stages.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

Figure gather(const ModelSheet& sheet) {
  Figure figure;
  figure.name = sheet.name;
  figure.ignored = sheet.ignored;
  for (const std::string& name : sheet.parts) {
    FigurePart& part = figure.parts.emplace_back();
    part.name = name;
    part.anatomy = anatomy_named(name);
  }
  for (const SheetView& view : sheet.views) {
    for (int order = 0; order < count(view.drawings); ++order) {
      PartDrawing& drawing = figure.parts[view.drawings[order].part].drawings.emplace_back();
      drawing.view = count(figure.views);
      drawing.heading = Heading(view.yaw);
      drawing.order = order;
      drawing.cel = view.drawings[order].cel;
    }
    figure.views.push_back({view.name, Heading(view.yaw), view.canvas, {}});
  }
  parallel_for(count(figure.parts), [&](int part) {
    for (PartDrawing& drawing : figure.parts[part].drawings) drawing.set_cel(drawing.cel);
  });
  return figure;
}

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

void apply_hints(Figure& figure, const Hints& hints) {
  if (std::count_if(hints.parts.begin(), hints.parts.end(), [](auto& part) { return part.second.parent == ""; }) > 1) {
    throw InputError(R"(the hints give more than one part a "parent" of null; only the root may have none)");
  }
  for (const auto& [name, part_hints] : hints.parts) {
    FigurePart& part = figure.parts[figure.hinted_part(name)];
    part.hints = part_hints;
    if (!part_hints.views.empty()) {
      std::vector<bool> wanted(figure.views.size());
      for (const std::string& view : part_hints.views) wanted[figure.hinted_view(view)] = true;
      std::erase_if(part.drawings, [&](const PartDrawing& drawing) { return !wanted[drawing.view]; });
      if (part.drawings.empty()) {
        throw InputError(R"('{}' is drawn in none of the "views" that the hints give it; list one that has it)", name);
      }
    }
    check_marks(figure, part, part_hints.joint, "the joint");
    for (const Marks& marks : part_hints.landmarks.value_or(std::vector<Marks>())) {
      check_marks(figure, part, marks, "a landmark");
      const auto heading = [&](const auto& mark) { return figure.views[figure.hinted_view(mark.first)].heading; };
      if (std::none_of(marks.begin(), marks.end(),
                       [&](auto& mark) { return heading(mark).across(heading(*marks.begin())) > kLeastParallax; })) {
        throw InputError(
            "the hints mark a landmark of '{}' only in views that look along one line; mark it from the side too",
            name);
      }
    }
  }
}

/// Covers and decals move with the part that they lie on.
void carry_worn_parts(Figure& figure) {
  for (FigurePart& part : figure.parts) {
    if (!part.is_worn()) continue;
    const FigurePart& host = figure.parts[part.parent];
    part.pose = host.pose;
    part.hinge = host.hinge;
    for (PartDrawing& drawing : part.drawings) {
      if (const PartDrawing* under = host.in_view(drawing.view)) drawing.placement = under->placement;
    }
    const auto floats = [&](const PartDrawing& drawing) { return host.in_view(drawing.view) == nullptr; };
    if (!std::all_of(part.drawings.begin(), part.drawings.end(), floats)) std::erase_if(part.drawings, floats);
  }
}

}  // namespace

Figure study(const ModelSheet& sheet, const Hints& hints) {
  Figure figure = gather(sheet);
  apply_hints(figure, hints);
  align_views(figure);
  find_forms(figure);
  find_hierarchy(figure);
  settle_poses(figure);
  reconcile(figure);
  // Loose drawings may touch their true neighbours only now.
  if (std::none_of(figure.parts.begin(), figure.parts.end(), [](auto& part) { return part.pose.has_value(); })) {
    find_hierarchy(figure);
  }
  level_features(figure);
  find_hinges(figure);
  carry_worn_parts(figure);
  return figure;
}

}  // namespace pegbar::builders
