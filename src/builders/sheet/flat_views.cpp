#include "builders/sheet/flat_views.hpp"

#include <algorithm>
#include <span>

#include "builders/flat/page.hpp"
#include "builders/sheet/facing.hpp"
#include "builders/sheet/paint.hpp"
#include "builders/sheet/swaps.hpp"
#include "core/lists.hpp"
#include "model/character.hpp"

namespace pegbar::builders {
namespace {

constexpr float kOnBody = 0.8F;  // Of a part with no telling name: with less of it on the body, it may be a limb.

void flatten_view(ViewDraft& view) {
  std::vector<PartDraft> features;
  const auto is_feature = [](const PartDraft& part) {
    return part.name.anatomy() == Anatomy::kFace && !part.alternates.empty();
  };
  std::ranges::copy_if(view.parts, std::back_inserter(features), is_feature);
  if (features.size() == view.parts.size()) return;
  std::erase_if(view.parts, is_feature);
  features.insert(features.begin(), {LayerName("body"), picture_of(view)});
  view.parts = std::move(features);
  view.is_flat = true;
}

}  // namespace

std::vector<ViewDraft> read_figures(const ViewDraft& picture, std::vector<Ignored>& ignored) {
  const PageContents contents = read_page(picture.parts.front().cel);
  for (const Ignored& thing : contents.ignored) ignored.emplace_back(thing).page = picture.page;
  return mapped(contents.figures, [&](const Cel& figure) {
    ViewDraft view = picture;
    view.parts = {{picture.parts.front().name, figure}};
    const cv::Rect rect = figure.rect();
    for (const PartDraft& feature : std::span(picture.parts).subspan(1)) {
      const PartDraft own =
          contents.figures.size() == 1 ? feature : cut_in_two(cut_in_two(feature, rect.x)[1], rect.br().x)[0];
      if (!(own.cel.rect() & rect).empty()) view.parts.push_back(own);
    }
    return view;
  });
}

void make_one_kind(std::vector<ViewDraft>& views, std::vector<Ignored>& ignored) {
  const auto is_layered = [](const ViewDraft& view) { return !view.is_flat && !view.is_extra; };
  const auto layered = std::ranges::count_if(views, is_layered);
  if (std::ranges::none_of(views, &ViewDraft::is_flat)) return;
  if (layered < 2) {
    for (ViewDraft& view : views) {
      if (is_layered(view)) flatten_view(view);
    }
  }
  std::erase_if(views, [&](const ViewDraft& view) {
    if (view.is_flat == (layered < 2)) return false;
    ignored.push_back({view.source,
                       view.is_flat ? "it is one flat picture, where the other views have parts"
                                    : "it has only some parts, where the other views are flat",
                       true});
    return true;
  });
  const auto agrees = [&](const ViewDraft& view) {
    return view.parts.front().name.key() == views.front().parts.front().name.key();
  };
  if (layered >= 2 || std::ranges::all_of(views, agrees)) return;
  for (ViewDraft& view : views) view.parts.front().name = LayerName("body");
}

int flat_body_of(const ModelSheet& sheet) {
  const std::vector<Anatomy> anatomies = mapped(sheet.parts, anatomy_named);
  if (sheet.parts.size() == 1)
    return anatomies.front() == Anatomy::kTrunk || anatomies.front() == Anatomy::kUnknown ? 0 : kNone;
  const std::vector<SheetDrawing>& drawings = sheet.views.front().drawings;
  const SheetDrawing& body =
      *std::ranges::max_element(drawings, {}, [](const SheetDrawing& drawing) { return drawing.cel.pixels.total(); });
  if (anatomies[body.part] != Anatomy::kTrunk && anatomies[body.part] != Anatomy::kUnknown) return kNone;
  for (int part = 0; part < count(anatomies); ++part) {
    const Anatomy anatomy = anatomies[part];
    if (part != body.part && (is_limb(anatomy) || is_core(anatomy))) return kNone;
  }
  const auto stands_off = [&](const SheetDrawing& drawing) {
    return anatomies[drawing.part] == Anatomy::kUnknown && share_on(drawing.cel, body.cel) < kOnBody;
  };
  return std::ranges::any_of(drawings, stands_off) ? kNone : body.part;
}

}  // namespace pegbar::builders
