#include "builders/flat/dissect/divide_view.hpp"

#include <queue>

#include <opencv2/imgproc.hpp>

#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr int kRowSlack = 2;         // Rows that a part may gain at either end.
constexpr float kShortSpread = 8;    // Cells, in a view that has nothing new to add to the figure's shape.
constexpr float kLevelsInCell = 20;  // A change of colour that is as hard to cross as a cell.
constexpr float kSlightPart = 6;     // How much slower a part spreads in a row that it does not fill.
constexpr float kAbsent = 0.02F;     // This and the next are a paint's share of a part.
constexpr float kPlentiful = 0.08F;
constexpr float kOneSurface = 5;  // Cells in depth between neighbours, at most, where they run into each other.
constexpr float kBuriedCost = 1e3F;
constexpr float kFarAway = 1e7F;

}  // namespace

DividedView::DividedView(std::vector<PartPlace> places, const std::vector<RoughPart>& body, const LevelView& view,
                         bool adds_shape)
    : places_(std::move(places)), owners_(view.solid.size(), kNone), nearness_(view.solid.size(), -kFarAway) {
  cv::Mat1f best = nearness_.clone();
  for (int part = 0; part < count(places_); ++part) {
    // An end that is only rounded off lies inside its neighbour.
    cv::Mat1f rank = places_[part].nearness - kBuriedCost;
    rank.rowRange(places_[part].shown) += kBuriedCost;
    const Mask wins = places_[part].region & (rank > best);
    owners_.setTo(part, wins);
    rank.copyTo(best, wins);
    places_[part].nearness.copyTo(nearness_, wins);
  }
  spread(body, view, adds_shape ? kFarAway : kShortSpread);
  for (int part = 0; part < count(places_); ++part) {
    if (body[part].anatomy == Anatomy::kArm && adds_shape) claim_own_paint(body, view, part);
    if (body[part].anatomy >= Anatomy::kArm) yield_to_trunk(body, view, part);
  }
}

/// Gives what no part has to the one that reaches it across the fewest lines, and has its row.
void DividedView::spread(const std::vector<RoughPart>& body, const LevelView& view, float farthest) {
  std::priority_queue<std::tuple<float, int, int, short>> queue;
  const auto reach_round = [&](const cv::Point& from, float distance) {
    const RoughPart& part = body[owners_(from)];
    for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const cv::Point to = from + step;
      if (!cv::Rect({}, owners_.size()).contains(to) || owners_(to) != kNone || view.solid(to) == 0) continue;
      if (to.y < part.top - kRowSlack || to.y >= part.bottom + kRowSlack) continue;
      const float further = distance + std::lerp(kSlightPart, 1.0F, part.row_near(static_cast<float>(to.y)).fills) +
                            image::colour_gap(view.pixels(from), view.pixels(to)) / kLevelsInCell;
      if (further < farthest) queue.emplace(-further, to.y, to.x, owners_(from));
    }
  };
  for (int y = 0; y < owners_.rows; ++y) {
    for (int x = 0; x < owners_.cols; ++x) {
      if (owners_(y, x) != kNone) reach_round({x, y}, 0);
    }
  }
  while (!queue.empty()) {
    const auto [closeness, y, x, owner] = queue.top();
    queue.pop();
    if (owners_(y, x) != kNone) continue;
    owners_(y, x) = owner;
    reach_round({x, y}, -closeness);
  }
}

/// A cape or a pack may cover a limb from this side. It has the trunk's paint, which the limb has nowhere else.
void DividedView::yield_to_trunk(const std::vector<RoughPart>& body, const LevelView& view, int limb) {
  const Eigen::VectorXf limbs = overall(body[limb].paints);
  const Eigen::VectorXf trunks = overall(paint_shares(view, own(0), count(limbs), 0));
  Mask covered(owners_.size(), 0);
  for (int paint = 0; paint < count(limbs); ++paint) {
    if (limbs[paint] < kAbsent && trunks[paint] > kPlentiful) covered |= view.paints == paint;
  }
  cv::medianBlur(covered, covered, 5);
  covered = image::swollen(covered, 1.5F) & own(limb);
  for (int y = 0; y < owners_.rows; ++y)
    owners_.row(y).setTo(y >= body[0].top && y < body[0].bottom ? 0 : kNone, covered.row(y));
  nearness_.setTo(kFarAway, covered);
}

/// A hand is seldom drawn alike from two sides, and its fingers must not be left on the hip.
void DividedView::claim_own_paint(const std::vector<RoughPart>& body, const LevelView& view, int arm) {
  constexpr int kReach = 7;  // Cells.
  if (shown(arm) < 0.5F) return;
  const Mask before = own(arm);
  const Eigen::VectorXf arms = overall(body[arm].paints);
  const Mask near = image::swollen(before, kReach);
  Mask claimed = before.clone();
  // Higher up, paint that the arm shares with a strap or a pack would bring those along.
  const RoughPart& limb = body[arm];
  const int elbow = cvRound(limb.joint.y()) + (limb.bottom - cvRound(limb.joint.y())) / 2;
  const bool hangs = !limb.level && 2 * limb.joint.y() < static_cast<float>(limb.top + limb.bottom);
  for (int y = hangs ? elbow : 0; y < owners_.rows; ++y) {
    for (int x = 0; x < owners_.cols; ++x) {
      if (near(y, x) == 0 || owners_(y, x) == kNone || arms[view.paints(y, x)] < kPlentiful) continue;
      const auto others = body[owners_(y, x)].paints.col(y);
      if (others.sum() > 0 && others[view.paints(y, x)] < kAbsent) claimed(y, x) = 255;
    }
  }
  if (body[arm].level) {
    // Seen end on, a flat hand is a ledge on the body's outline.
    Mask thick;
    const int height = std::min(body[arm].shown.size() / 2, kReach) | 1;
    cv::morphologyEx(view.solid, thick, cv::MORPH_OPEN, Mask(height, 1, 1));
    const Mask ledges = view.solid & ~thick & near;
    ledges.rowRange(body[arm].shown).copyTo(claimed.rowRange(body[arm].shown), ledges.rowRange(body[arm].shown));
    places_[0].region.rowRange(body[arm].shown) &= ~ledges.rowRange(body[arm].shown);
  }
  claimed = image::swollen(image::swollen(claimed, 2.5F), -2.5F) & view.solid;
  owners_.setTo(arm, islands_touching(claimed, before));
}

float DividedView::shown(int part) const {
  return static_cast<float>(cv::countNonZero(own(part))) / static_cast<float>(cv::countNonZero(shape(part)) + 1);
}

Mask DividedView::hidden(const std::vector<RoughPart>& body, int part) const {
  Mask covered = places_[part].region & ~own(part);
  for (int other = 0; other < count(body); ++other) {
    if (body[other].parent != part && body[part].parent != other) continue;
    const RoughPart& limb = body[body[other].parent == part ? other : part];
    if (limb.anatomy == Anatomy::kArm) continue;
    // An ear's root is too unsure to paint out an eye for.
    if (limb.anatomy == Anatomy::kOnHead) covered &= ~own(other);
    covered &= ~own(other) | (nearness_ - places_[part].nearness > std::min(limb.radius, kOneSurface));
  }
  return covered;
}

}  // namespace pegbar::builders
