#include "builders/figure/stages.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

void add_swaps(FigurePart& part, int view, const std::vector<NamedCel>& alternates) {
  for (const NamedCel& alternate : alternates) {
    auto swap = std::find_if(part.swaps.begin(), part.swaps.end(),
                             [&](const Swap& other) { return name_key(other.name) == name_key(alternate.name); });
    if (swap == part.swaps.end()) swap = part.swaps.insert(swap, {alternate.name, {}});
    swap->cels[view] = alternate.cel;
  }
}

Figure gather(const ModelSheet& sheet) {
  Figure figure;
  figure.name = sheet.name;
  figure.ignored = sheet.ignored;
  for (const std::string& name : sheet.parts) {
    FigurePart& part = figure.parts.emplace_back();
    part.name = name;
    part.anatomy = anatomy_named(name);
    part.shown = sheet.shown.contains(name) ? sheet.shown.at(name) : name;
  }
  for (const SheetView& view : sheet.views) {
    for (int order = 0; order < count(view.drawings); ++order) {
      PartDrawing& drawing = figure.parts[view.drawings[order].part].drawings.emplace_back();
      drawing.view = count(figure.views);
      drawing.heading = Heading(view.yaw);
      drawing.order = order;
      drawing.cel = view.drawings[order].cel;
      add_swaps(figure.parts[view.drawings[order].part], drawing.view, view.drawings[order].alternates);
    }
    figure.views.push_back(
        {view.name, Heading(view.yaw), view.canvas, {}, view.source.empty() ? view.name : view.source, view.page});
  }
  parallel_for(count(figure.parts), [&](int part) {
    for (PartDrawing& drawing : figure.parts[part].drawings) drawing.set_cel(drawing.cel);
  });
  return figure;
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
  apply_hints(figure, hints, sheet.known);
  align_views(figure);
  find_forms(figure);
  find_hierarchy(figure);
  set_aside_freehand(figure);
  settle_poses(figure);
  conform_opposite_view(figure);
  reconcile(figure);
  // Loose drawings may touch their true neighbours only now.
  if (std::none_of(figure.parts.begin(), figure.parts.end(),
                   [](auto& part) { return part.pose || !part.asides.empty(); })) {
    find_hierarchy(figure);
  }
  level_features(figure);
  find_lobes(figure);
  find_hinges(figure);
  carry_worn_parts(figure);
  return figure;
}

}  // namespace pegbar::builders
