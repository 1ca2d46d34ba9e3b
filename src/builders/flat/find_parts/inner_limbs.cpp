#include <opencv2/imgproc.hpp>

#include "builders/flat/find_parts/anatomy.hpp"
#include "builders/flat/find_parts/ribbon.hpp"
#include "core/lists.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::parting {
namespace {

// Of the height from the neck to the ground: how much of a leg, and of an arm, must be clearly drawn.
constexpr float kLeastLeg = 0.1F;
constexpr float kLeastArm = 0.14F;
// Of the same: the shortest and the longest arm that hangs.
constexpr float kShortestArm = 0.28F;
constexpr float kLongestArm = 0.7F;
// Of the same. In profile an arm would run on down the leg.
constexpr float kLowestHand = 0.55F;

// Of the figure's height: how far a foot may stand above the other.
constexpr float kSoles = 0.04F;

float stature(const Tracing& tracing, const Anatomy& anatomy) {
  return tracing.ground() - anatomy.neck().y();
}

/// The y of the lowest pixel of a column, or 0.
int foot_of(const Mask& mask, int x) {
  int y = mask.rows - 1;
  while (y > 0 && mask(y, x) == 0) --y;
  return y;
}

/// The best ribbon that rises from the ground on one side of the body's middle.
Ribbon standing_ribbon(const Tracing& tracing, const Anatomy& anatomy, float side) {
  const cv::Rect soles = cv::boundingRect(
      tracing.inside.rowRange(cvFloor(tracing.ground() - kSoles * tracing.height()), tracing.inside.rows));
  const float middle = static_cast<float>(soles.x + soles.br().x) / 2;
  const float thickest = 0.6F * anatomy.chest.radius;
  std::vector<RibbonStart> starts;
  for (int x = tracing.frame.x; x < tracing.frame.br().x; x += 2) {
    const Vec2 sole = middle_of({x, foot_of(tracing.inside, x)});
    if (sole.y() < tracing.ground() - kSoles * tracing.height()) continue;
    for (int radius = cvCeil(std::max(kThinnestRibbon, thickest / 4)); radius < cvCeil(thickest); radius += 2) {
      const auto size = static_cast<float>(radius);
      starts.push_back({{sole - Vec2(0, 0.6F * size), size}, -kPi / 2});
    }
  }
  const float top = anatomy.highest_hips(tracing.ground());
  const auto allows = [&](const Ball& ball, const Vec2& heading) {
    return heading.y() < -0.85F && ball.at.y() > top && side * (ball.at.x() - middle) > 0.7F * ball.radius;
  };
  return follow_ribbon(
      tracing, starts,
      {.thinnest = std::max(kThinnestRibbon, thickest / 4), .thickest = thickest, .longest = kSize, .allows = allows});
}

/// Legs before a cape, or short ones that only a line parts.
void add_standing_legs(const Tracing& tracing, Anatomy& anatomy) {
  std::array ribbons{standing_ribbon(tracing, anatomy, -1), standing_ribbon(tracing, anatomy, 1)};
  if (std::min(ribbons[0].evidence, ribbons[1].evidence) < kLeastLeg * stature(tracing, anatomy)) return;
  const float hem = std::max(ribbons[0].way.back().at.y(), ribbons[1].way.back().at.y());
  for (Ribbon& ribbon : ribbons) {
    Way& way = ribbon.way;
    while (way.size() > 2 && way.back().at.y() < hem) way.pop_back();
    std::ranges::reverse(way);
    way.push_back({way.back().at + Vec2(0, 0.6F * way.back().radius), 0.6F * way.back().radius});
    way = evened(way);
    anatomy.limbs.push_back({.kind = Kind::kLeg, .way = way, .inner = count(way)});
  }
}

/// Row by row, the left and right halves of two legs that stand together.
std::array<Member, 2> halves_of(const Member& both) {
  std::array<Member, 2> halves;
  for (Member& half : halves) half = {.kind = Kind::kLeg, .own = Mask::zeros(both.own.size())};
  const cv::Rect box = cv::boundingRect(both.own);
  for (int y = box.y; y < box.br().y; ++y) {
    const cv::Rect row = cv::boundingRect(both.own.row(y)) + cv::Point(0, y);
    const float quarter = static_cast<float>(row.width) / 4;
    for (int k = 0; k < 2 && row.width > 1; ++k) {
      const cv::Rect half(row.x + k * (row.width / 2), y, (row.width + k) / 2, 1);
      both.own(half).copyTo(halves[k].own(half));
      const Vec2 at(static_cast<float>(half.x) + quarter, y);
      if (at.y() >= both.joint().y() && y % 4 == 0 && y + 4 < box.br().y) halves[k].way.push_back({at, quarter});
    }
  }
  for (Member& half : halves) half.way = evened(half.way);
  return halves;
}

/// From the side, the legs of a stocky figure are as thick as its body: they are its lowest third.
void add_lowest_third(const Tracing& tracing, Anatomy& anatomy) {
  const float hips = tracing.ground() - stature(tracing, anatomy) / 3;
  Member leg{.kind = Kind::kLeg, .own = tracing.inside.clone()};
  leg.own.rowRange(0, cvRound(hips)).setTo(0);
  for (int y = cvRound(hips); y < tracing.frame.br().y; y += 4) {
    const cv::Rect row = cv::boundingRect(leg.own.row(y));
    const float radius = static_cast<float>(row.width) / 2;
    if (row.width > 0) leg.way.push_back({Vec2(static_cast<float>(row.x) + radius, y), radius});
  }
  leg.way = evened(leg.way);
  if (count(leg.way) > 8 && length_of(leg.way) > girth_of(leg.way)) anatomy.limbs.push_back(std::move(leg));
}

/// The best ribbon that hangs from about a shoulder, clear of the other limbs.
Ribbon hanging_ribbon(const Tracing& tracing, const Anatomy& anatomy, float side) {
  const float chest = anatomy.chest.radius;
  const float thinnest = std::max(kThinnestRibbon, 0.16F * chest);
  const float thickest = (anatomy.in_profile() ? 0.7F : 0.5F) * chest;
  const float middle = (anatomy.chest.at.x() + anatomy.neck().x()) / 2;
  const int spread = cvRound((anatomy.in_profile() ? 0.3F : 0.5F) * chest);
  std::vector<RibbonStart> starts;
  for (int radius = cvCeil(thinnest); radius <= cvFloor(thickest); radius += 2) {
    const auto size = static_cast<float>(radius);
    for (int x = -spread; x <= spread; x += 2) {
      const Vec2 at(middle + side * (chest - size / 2) + static_cast<float>(x),
                    anatomy.shoulder_height(size) + size / 2);
      for (const float turn : {-0.45F, 0.0F, 0.45F}) starts.push_back({{at, size}, kPi / 2 + turn});
    }
  }
  Mask taken = anatomy.head ? anatomy.head->own.clone() : Mask(Mask::zeros(tracing.inside.size()));
  for (const Member& limb : anatomy.limbs) {
    if (limb.kind == Kind::kLeg && side == 0) continue;
    for (int k = limb.hidden; k < count(limb.way); ++k) image::stamp(taken, limb.way[k]);
  }
  const auto allows = [&](const Ball& ball, const Vec2& heading) {
    const bool high = ball.at.y() < anatomy.neck().y() + std::max(0.2F * stature(tracing, anatomy), 1.3F * chest);
    const float out = (ball.at.x() - middle) / chest;
    const bool low = ball.at.y() + ball.radius >
                     anatomy.neck().y() + std::max(kLowestHand * stature(tracing, anatomy), 2.5F * chest);
    return !low && heading.y() > (high ? 0.7F : -0.1F) && image::nearest(taken, ball.at) == 0 &&
           (!high || (side == 0 ? std::abs(out) < 0.4F : side * out > 0.45F * std::abs(side)));
  };
  return follow_ribbon(tracing, starts,
                       {.thinnest = thinnest,
                        .thickest = thickest,
                        .longest = kLongestArm * stature(tracing, anatomy),
                        .outline = anatomy.in_profile() ? 0.5F : 0.75F,
                        .allows = allows});
}

bool is_arm(const Tracing& tracing, const Anatomy& anatomy, const Ribbon& ribbon) {
  const float height = stature(tracing, anatomy);
  return ribbon.evidence > std::max(kLeastArm * height, 0.4F * length_of(ribbon.way)) &&
         length_of(ribbon.way) > std::max(kShortestArm * height, 4 * girth_of(ribbon.way));
}

void add_arm(const Tracing& tracing, Way way, Anatomy& anatomy) {
  const Vec2 onward = (way.back().at - along(way, 0.85F).at).normalized();
  Ball shoulder{way.front().at, girth_of(way, 0, 0.3F)};
  while (shoulder.at.y() > anatomy.neck().y() + 1.3F * shoulder.radius &&
         tracing.depth_at(shoulder.at - Vec2(0, shoulder.radius)) > 0)
    --shoulder.at.y();
  way.insert(way.begin(), shoulder);
  way.push_back({way.back().at + way.back().radius * onward, way.back().radius / 2});
  way = evened(way);
  anatomy.limbs.push_back({.kind = Kind::kArm, .way = way, .inner = count(way)});
}

}  // namespace

void find_inner_legs(const Tracing& tracing, Anatomy& anatomy) {
  if (!anatomy.upright || anatomy.count_of(Kind::kLeg) > 1) return;
  const auto leg = std::ranges::find(anatomy.limbs, Kind::kLeg, &Member::kind);
  if (anatomy.in_profile()) {
    if (leg == anatomy.limbs.end() && anatomy.head) add_lowest_third(tracing, anatomy);
  } else if (leg == anatomy.limbs.end()) {
    if (anatomy.head) add_standing_legs(tracing, anatomy);
  } else if (std::abs(leg->joint().x() - anatomy.spine.back().at.x()) < 0.6F * leg->way.front().radius &&
             girth_of(leg->way) > std::max(kThinnestRibbon, 0.35F * anatomy.chest.radius)) {
    const std::array<Member, 2> halves = halves_of(*leg);
    if (count(halves[0].way) < 8) return;
    *leg = halves[0];
    anatomy.limbs.push_back(halves[1]);
  }
}

void find_inner_arms(const Tracing& tracing, Anatomy& anatomy) {
  if (!anatomy.is_person() || anatomy.count_of(Kind::kArm) > 1) return;
  std::vector<float> sides{-anatomy.toward, anatomy.toward};
  if (anatomy.in_profile()) sides = {0};
  for (const Member& limb : anatomy.limbs) {
    if (limb.kind != Kind::kArm) continue;
    // In profile, an arm that does not show over the body is the far one.
    const bool over_body = static_cast<float>(limb.inner) > anatomy.chest.radius;
    const float aside = along(limb.way, 0.3F).at.x() - anatomy.chest.at.x();
    std::erase_if(sides, [&](float side) { return side == 0 ? over_body : side * aside > 0; });
  }
  std::vector<Ribbon> ribbons = mapped(sides, [&](float side) { return hanging_ribbon(tracing, anatomy, side); });
  std::erase_if(ribbons, [&](const Ribbon& ribbon) { return !is_arm(tracing, anatomy, ribbon); });
  // From the front, one arm alone is more likely a lapel or a shadow.
  if (anatomy.face_on() && count(ribbons) + anatomy.count_of(Kind::kArm) < 2) return;
  for (const Ribbon& ribbon : ribbons) add_arm(tracing, ribbon.way, anatomy);
}

}  // namespace pegbar::builders::parting
