#include "builders/sheet/rivals.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "builders/sheet/facing.hpp"
#include "builders/sheet/paint.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"

namespace pegbar::builders {
namespace {

constexpr int kMostRepeats =
    6;  // Of angles already drawn. A model sheet has a few extra poses, and a sprite sheet more.
constexpr float kRivalYaw = 2;  // Degrees.

std::string name_of_yaw(float yaw) {
  const float steps = yaw / 45;
  if (std::abs(steps - std::round(steps)) > 0.01F) return fmt::format("{:g}", yaw);
  return std::string(kStandardViews[static_cast<std::size_t>(std::lround(steps) % 8)]);
}

bool is_uncoloured(const ViewDraft& view) {
  return view.is_flat && is_line_work(view.parts.front().cel);
}

/// Why `other` makes `view` needless; null if it does not.
const char* reason_to_yield(const ViewDraft& view, const ViewDraft& other) {
  const bool same_name = !view.source.empty() && name_key(view.source) == name_key(other.source);
  if (!same_name && (!view.angle || view.angle != other.angle)) return nullptr;
  if (view.is_extra && !other.is_extra) return "the art has that view in full";
  if (view.is_flat && !other.is_flat && !other.is_extra) return "the art has that view in parts";
  if (is_uncoloured(view) && !is_uncoloured(other)) return "the art has that view in colour";
  const auto size = [](const ViewDraft& draft) { return std::pair(extent_of(draft.parts).height, &draft); };
  const bool alike = view.is_flat == other.is_flat && is_uncoloured(view) == is_uncoloured(other);
  return same_name && view.is_file && alike && size(view) < size(other) ? "another file of that name is as large"
                                                                        : nullptr;
}

InputError unknown_angle(const ViewDraft& view) {
  if (view.angle) {
    return InputError(R"(cannot tell which way '{0}' faces; put "views": {{"{0}": {1}}} in the hints file if the nose )"
                      R"(points to the picture's left, and {2} if not)",
                      view.source, view.angle->turn, 360 - view.angle->turn);
  }
  return InputError(
      R"(cannot tell from which side '{0}' is drawn; name it for a view such as front-left or for an angle such )"
      R"(as 30, or put "views": {{"{0}": DEGREES}} or "ignore": ["{0}"] in the hints file)",
      view.source);
}

/// Stated angles come before guessed ones, and a plain pose before a lively one.
auto merit_of(const ViewDraft& view, const Hints& hints) {
  const Cel& body = view.parts.front().cel;
  return std::tuple(hinted_yaw(view.source, hints).has_value(), !view.is_extra, view.angle.has_value(),
                    LayerName(view.source).says(" default "), view.is_flat ? mirror_likeness(body, body) : 0);
}

/// On a sheet of poses, a turned figure is also in mid-stride, and would bend the body. Front and back are safe.
bool is_stray_pose(const ViewDraft& view, const std::vector<ViewDraft>& views, const Hints& hints) {
  std::set<std::optional<float>> yaws;
  for (const ViewDraft& other : views) yaws.insert(other.yaw);
  const bool are_poses = count(views) >= count(yaws) + kMostRepeats || (view.is_file && count(views) > count(yaws) + 1);
  return are_poses && view.is_flat && !view.angle && !hinted_yaw(view.source, hints) && view.yaw != 0 &&
         view.yaw != 180;
}

void leave_out(const ViewDraft& view, const std::string& reason, bool surprising, std::vector<Ignored>& ignored) {
  ignored.push_back({view.source, reason, surprising, view.page.empty() ? Cel() : picture_of(view), view.page});
}

}  // namespace

void drop_duplicates(std::vector<ViewDraft>& views, const Hints& hints, std::vector<Ignored>& ignored) {
  std::vector<ViewDraft> kept;
  for (const ViewDraft& view : views) {
    const char* reason = nullptr;
    for (const ViewDraft& other : views) {
      const bool told_apart = view.source != other.source && hinted_yaw(view.source, hints);
      if (reason == nullptr && &other != &view && !told_apart) reason = reason_to_yield(view, other);
    }
    if (reason == nullptr) {
      kept.push_back(view);
    } else {
      ignored.push_back({view.source, reason});
    }
  }
  views = std::move(kept);
}

void choose_views(std::vector<ViewDraft>& views, const Hints& hints, std::vector<Ignored>& ignored) {
  auto ranked = mapped(views, [&](ViewDraft& view) { return std::pair(merit_of(view, hints), &view); });
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first > b.first; });
  if (ViewDraft& best = *ranked.front().second;
      best.is_flat && !best.angle && std::ranges::none_of(views, [](auto& view) { return view.yaw.has_value(); }))
    best.yaw = 0;
  std::vector<ViewDraft> chosen;
  for (const auto& [merit, view] : ranked) {
    const float yaw = view->yaw.value_or(0);
    const auto same = std::ranges::find_if(chosen, [&](const ViewDraft& other) {
      return std::abs(std::remainder(other.yaw.value_or(0) - yaw, 360.0F)) < kRivalYaw;
    });
    const bool dispensable = view->is_extra || (view->is_flat && !hinted_yaw(view->source, hints));
    if (!view->yaw) {
      if (!dispensable || (view->angle && !view->is_extra)) throw unknown_angle(*view);
      leave_out(
          *view,
          fmt::format(R"(its angle cannot be told; put "views": {{"{}": DEGREES}} in the hints file)", view->source),
          true, ignored);
    } else if (same == chosen.end() && !chosen.empty() && is_stray_pose(*view, views, hints)) {
      leave_out(*view,
                fmt::format(R"(it is one of many poses; to use it, put "views": {{"{}": {}}} in the hints file)",
                            view->source, yaw),
                false, ignored);
    } else if (same == chosen.end()) {
      if (view->name.empty()) view->name = name_of_yaw(yaw);
      chosen.push_back(*view);
    } else if (dispensable) {
      leave_out(*view, fmt::format("'{}' is drawn from its angle too, in a plainer pose", same->source), false,
                ignored);
    } else if (!view->angle && !hinted_yaw(view->source, hints)) {
      throw unknown_angle(*view);
    } else {
      throw InputError(R"('{0}' and '{1}' are both drawn from {2} degrees; put "views": {{"{1}": DEGREES}} or )"
                       R"("ignore": ["{1}"] in the hints file)",
                       same->source, view->source, std::round(yaw));
    }
  }
  views = std::move(chosen);
  std::ranges::sort(views, {}, &ViewDraft::yaw);
}

}  // namespace pegbar::builders
