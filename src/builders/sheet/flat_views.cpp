#include "builders/sheet/flat_views.hpp"

#include <algorithm>

#include "builders/flat/angles.hpp"
#include "builders/flat/dissect.hpp"
#include "builders/flat/page.hpp"
#include "builders/layers/flatten.hpp"
#include "builders/sheet/draft.hpp"
#include "builders/sheet/names.hpp"
#include "builders/sheet/view_layers.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::builders {
namespace {

void gather_paint(const Layer& group, std::vector<const Layer*>& paint) {
  for (const Layer& layer : group.children) {
    if (!layer.visible) continue;
    if (!layer.cel.empty()) paint.push_back(&layer);
    gather_paint(layer, paint);
  }
}

double symmetry(const Cel& figure) {
  const Mask shape = image::alpha_of(figure.pixels) > 127;
  Mask mirrored;
  cv::flip(shape, mirrored, 1);
  return cv::countNonZero(shape & mirrored) / (cv::countNonZero(shape) + 1.0);
}

std::vector<ViewDraft> find_figures(ModelSheet& sheet, const std::vector<Layer>& pictures, const Hints& hints) {
  std::vector<ViewDraft> drafts;
  int number = 0;
  for (const Layer& picture : pictures) {
    std::vector<const Layer*> paint;
    gather_paint(picture, paint);
    const PageContents contents = read_page(flatten(picture.children));
    const bool alone = contents.figures.size() == 1 && pictures.size() > 1;
    const std::string page = pictures.size() > 1 ? picture.name : sheet.name;
    for (Ignored thing : contents.ignored) {
      thing.page = page;
      sheet.ignored.push_back(std::move(thing));
    }
    for (const Cel& figure : contents.figures) {
      ViewDraft draft{
          "", alone ? picture.name : fmt::format("figure {}", ++number), page, paint.front()->canvas, {}, {}, figure};
      if (alone) draft.yaw = yaw_named(picture.name);
      if (alone && names_a_profile(picture.name)) draft.turn = 90;
      for (const auto& [view, yaw] : hints.views) {
        if (name_key(view) == name_key(draft.source)) draft.yaw = wrapped_yaw(yaw);
      }
      if (is_ignored(draft.source, hints)) {
        sheet.ignored.push_back({draft.source, "the hints say so", false, figure, page});
      } else {
        drafts.push_back(std::move(draft));
      }
    }
  }
  return drafts;
}

std::string name_of_yaw(float yaw) {
  const float steps = yaw / 45;
  if (std::abs(steps - std::round(steps)) > 0.01F) return fmt::format("{:g}", yaw);
  return std::string(kStandardViews[static_cast<std::size_t>(std::lround(steps) % 8)]);
}

}  // namespace

bool is_flat(const Layer& view) {
  std::vector<const Layer*> paint;
  gather_paint(view, paint);
  return paint.size() == 1;
}

void add_flat_views(ModelSheet& sheet, const std::vector<Layer>& pictures, const Hints& hints) {
  std::vector<ViewDraft> drafts = find_figures(sheet, pictures, hints);
  if (drafts.empty()) throw InputError("has no figure in it; draw one, with a closed outline or in colour");
  const auto yaws = tell_angles(mapped(drafts, [](const ViewDraft& draft) {
    return AngleClue{draft.figure, draft.yaw, draft.turn};
  }));
  for (int k = 0; k < count(drafts); ++k) drafts[k].yaw = yaws[k];
  if (std::none_of(yaws.begin(), yaws.end(), [](auto& yaw) { return yaw.has_value(); })) drafts.front().yaw = 0;
  std::stable_sort(drafts.begin(), drafts.end(),
                   [](auto& a, auto& b) { return symmetry(a.figure) > symmetry(b.figure); });
  sheet.parts = {"body"};
  for (const ViewDraft& draft : drafts) {
    const auto same = [&](const SheetView& view) {
      return std::abs(std::remainder(view.yaw - *draft.yaw, 360.0F)) < 2;
    };
    if (!draft.yaw) {
      const std::string reason =
          fmt::format(R"(its angle cannot be told; put "views": {{"{}": DEGREES}} in the hints file)", draft.source);
      sheet.ignored.push_back({draft.source, reason, true, draft.figure, draft.page});
    } else if (std::any_of(sheet.views.begin(), sheet.views.end(), same)) {
      sheet.ignored.push_back(
          {draft.source, "another figure is drawn from its angle in a plainer pose", false, draft.figure, draft.page});
    } else {
      sheet.views.push_back(
          {name_of_yaw(*draft.yaw), *draft.yaw, draft.canvas, {{0, draft.figure}}, draft.source, draft.page});
    }
  }
  std::sort(sheet.views.begin(), sheet.views.end(), [](const auto& a, const auto& b) { return a.yaw < b.yaw; });
  dissect(sheet, 0, hints);
}

}  // namespace pegbar::builders
