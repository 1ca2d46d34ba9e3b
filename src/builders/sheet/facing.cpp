#include "builders/sheet/facing.hpp"

#include <algorithm>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "builders/flat/angles.hpp"
#include "builders/sheet/paint.hpp"
#include "core/lists.hpp"
#include "core/math.hpp"
#include "image/blending.hpp"

namespace pegbar::builders {
namespace {

constexpr float kClearFacingLead = 0.1F;  // A tenth of a part's width is more than a hand's wobble.
constexpr float kPlainAngle = 12;         // Degrees from a standard view within which an artist meant that view.

cv::Rect anatomy_bounds(const ViewDraft& view, Anatomy anatomy) {
  cv::Rect bounds;
  for (const PartDraft& part : view.parts) {
    if (part.name.anatomy() == anatomy) bounds |= part.cel.rect();
  }
  return bounds;
}

bool is_feature(const PartDraft& part) {
  return part.name.says(" eye brow mouth nose beak snout muzzle face ") && part.name.anatomy() != Anatomy::kWrap;
}

/// How far right of its middle the features lie on the head, or on a body that has no other, in half its width.
std::optional<float> face_lead(const ViewDraft& view) {
  const PartDraft* head = nullptr;
  cv::Rect face;
  for (const PartDraft& part : view.parts) {
    if (is_feature(part)) face |= part.cel.rect();
  }
  const auto rank = [](const PartDraft& part) {
    return std::pair(part.name.anatomy() == Anatomy::kHead, part.cel.pixels.total());
  };
  for (const PartDraft& part : view.parts) {
    if (is_core(part.name.anatomy()) && !(part.cel.rect() & face).empty() &&
        (head == nullptr || rank(part) > rank(*head)))
      head = &part;
  }
  if (head == nullptr) return std::nullopt;
  const cv::Rect rows(head->cel.offset.x, face.y, head->cel.pixels.cols, face.height);
  const cv::Rect across = cv::boundingRect(shape_in(head->cel, rows)) + rows.tl();
  if (across.empty()) return std::nullopt;
  // Each feature counts the same, since a mouth is nearer the middle line than large eyes are.
  float total = 0;
  float features = 0;
  for (const PartDraft& part : view.parts) {
    if (!is_feature(part)) continue;
    total += 2 * (middle_of(part.cel.rect()) - middle_of(across)) / static_cast<float>(across.width);
    ++features;
  }
  return std::clamp(total / features, -1.0F, 1.0F);
}

/// How far right the feet reach from the legs that stand on them, in their own lengths.
float toe_lead(const ViewDraft& view) {
  float total = 0;
  for (const PartDraft& foot : view.parts) {
    const cv::Rect rect = foot.cel.rect();
    const auto leg = std::ranges::find_if(view.parts, [&](const PartDraft& part) {
      return !(part.cel.rect() & rect).empty() && part.cel.offset.y < rect.y - rect.height;
    });
    if (foot.name.anatomy() != Anatomy::kFoot || leg == view.parts.end()) continue;
    total += (middle_of(rect) - middle_of(leg->cel.rect() & rect)) / static_cast<float>(rect.width);
  }
  return total;
}

/// Signs that the character faces the picture's right; negative for its left.
std::vector<float> leads_of(const ViewDraft& view) {
  const cv::Rect trunk = anatomy_bounds(view, Anatomy::kTrunk);
  const auto lead = [&](Anatomy anatomy) {
    const cv::Rect part = anatomy_bounds(view, anatomy);
    return part.empty() || trunk.empty() ? 0 : (middle_of(part) - middle_of(trunk)) / static_cast<float>(trunk.width);
  };
  return {face_lead(view).value_or(0) / 2, lead(Anatomy::kHead), -lead(Anatomy::kTail), -lead(Anatomy::kCloth),
          toe_lead(view)};
}

/// As NamedAngle::toward. To go against a name takes two signs, and none for it.
int toward_of(const ViewDraft& view, int named) {
  const std::vector<float> leads = leads_of(view);
  if (named != 0) {
    const auto with = std::ranges::count_if(
        leads, [&](float lead) { return lead * static_cast<float>(named) < -kClearFacingLead / 2; });
    const auto against =
        std::ranges::count_if(leads, [&](float lead) { return lead * static_cast<float>(named) > kClearFacingLead; });
    const bool face_against = leads.front() * static_cast<float>(named) > 2 * kClearFacingLead;
    return with == 0 && (against > 1 || face_against) ? -named : named;
  }
  const float rightward = std::accumulate(leads.begin(), leads.end(), 0.0F);
  if (std::abs(rightward) < kClearFacingLead) return 0;
  return rightward < 0 ? 1 : -1;
}

/// How far apart its twin limbs stand, in heights of the figure. Nothing if it has none.
std::optional<float> spread_of(const ViewDraft& view) {
  std::vector<float> gaps;
  for (const PartDraft& one : view.parts) {
    for (const PartDraft& other : view.parts) {
      if (&one >= &other || !is_limb(one.name.anatomy()) || one.name.anatomy() != other.name.anatomy()) continue;
      const auto stem = [](const PartDraft& part) { return part.name.without({Sense::kSide, Sense::kNumber}).key(); };
      if (stem(one) == stem(other)) gaps.push_back(std::abs(middle_of(one.cel.rect()) - middle_of(other.cel.rect())));
    }
  }
  if (gaps.size() < 2) return std::nullopt;
  return std::accumulate(gaps.begin(), gaps.end(), 0.0F) /
         static_cast<float>(count(gaps) * extent_of(view.parts).height);
}

/// The turn of a view with no name, from where its features lie and how its limbs close up.
std::optional<float> turn_of(const ViewDraft& view, const std::vector<ViewDraft>& views) {
  float widest = 0;
  for (const ViewDraft& other : views) widest = std::max(widest, spread_of(other).value_or(0));
  const std::optional<float> face = face_lead(view);
  const std::optional<float> spread = spread_of(view);
  const float by_limbs = spread && widest > 0 ? std::acos(*spread / widest) / radians(1) : 0;
  float turn = by_limbs;
  if (face) {
    // Limbs say little of a small turn, and a face little of a large one.
    turn = std::asin(std::abs(*face)) / radians(1);
    if (spread && turn > kPlainAngle) turn = by_limbs;
    if (!spread && turn > 50) turn = 90;
  } else if (std::ranges::any_of(views, [](const ViewDraft& other) { return face_lead(other).has_value(); }) &&
             spread) {
    turn = 180 - (by_limbs < 2 * kPlainAngle ? 0 : by_limbs);
  } else if (by_limbs < 90 - 2 * kPlainAngle) {
    return std::nullopt;
  }
  const float standard = 45 * std::round(turn / 45);
  return std::abs(turn - standard) < kPlainAngle || by_limbs > 90 - 2 * kPlainAngle ? standard
                                                                                    : 5 * std::round(turn / 5);
}

/// A drawing by itself is a front, unless its parts and its picture both make it a profile.
float yaw_alone(const ViewDraft& view) {
  const int toward = toward_of(view, 0);
  if (toward == 0) return 0;
  const float profile = wrapped_yaw(90 * static_cast<float>(toward));
  return tell_angles({{picture_of(view), {}, {}}}).front() == profile ? profile : 0;
}

/// What is known of a view before its picture is looked at.
AngleClue clue_of(const ViewDraft& view, const std::vector<ViewDraft>& views, const Hints& hints) {
  if (const std::optional<float> yaw = hinted_yaw(view.source, hints)) return {{}, yaw, {}};
  std::optional<NamedAngle> angle = view.angle;
  if (!angle && views.size() == 1 && !view.is_flat) return {{}, yaw_alone(view), {}};
  if (!angle && !view.is_flat) {
    if (const std::optional<float> turn = turn_of(view, views)) angle = NamedAngle{*turn};
  }
  if (!angle) return {};
  if (angle->turn == 0 || angle->turn == 180) return {{}, angle->turn, {}};
  const int toward = toward_of(view, angle->toward);
  if (toward == 0 || (view.is_flat && angle->bare)) return {{}, {}, angle->turn};
  return {{}, wrapped_yaw(static_cast<float>(toward) * angle->turn), {}};
}

}  // namespace

Cel picture_of(const ViewDraft& view) {
  if (view.parts.size() == 1) return view.parts.front().cel;
  const cv::Rect whole = extent_of(view.parts);
  Cel picture{Image::zeros(whole.size()), whole.tl()};
  for (const PartDraft& part : view.parts) image::lay(picture, part.cel, {});
  return picture;
}

void settle_yaws(std::vector<ViewDraft>& views, const Hints& hints) {
  std::vector<AngleClue> clues = mapped(views, [&](const ViewDraft& view) { return clue_of(view, views, hints); });
  std::vector<std::optional<float>> yaws = mapped(clues, &AngleClue::yaw);
  if (!std::ranges::all_of(clues, [](const AngleClue& clue) { return clue.yaw.has_value(); })) {
    for (int k = 0; k < count(views); ++k) clues[k].figure = picture_of(views[k]);
    yaws = tell_angles(clues);
  }
  for (int k = 0; k < count(views); ++k) {
    const NamedAngle named = views[k].angle.value_or(NamedAngle());
    views[k].yaw = yaws[k];
    // A name stands where its drawing tells nothing, or would make it another view's double.
    const bool in_doubt = !yaws[k] || std::count(yaws.begin(), yaws.end(), yaws[k]) > 1;
    if (named.toward != 0 && in_doubt && !hinted_yaw(views[k].source, hints))
      views[k].yaw = wrapped_yaw(static_cast<float>(named.toward) * named.turn);
  }
}

}  // namespace pegbar::builders
