#include "motion/puppet/inbetween.hpp"

namespace pegbar::motion {
namespace {

constexpr double kUnmoved = 1e-5;  // Of the height, or in radians.

}  // namespace

Inbetweens::Inbetweens(const Puppet& puppet, PuppetPose from, PuppetPose to, std::vector<Hold> planted,
                       const std::optional<PointOn>& pivot)
    : puppet_(puppet),
      from_(std::move(from)),
      to_(std::move(to)),
      anchor_{0, puppet.pieces[0].centre},
      still_(std::move(planted)),
      must_stay_(count(still_)) {
  find_still(pivot);
  if (!still_.empty()) {
    anchor_ = {still_[0].piece, still_[0].drawn};
  } else if (pivot) {
    anchor_ = *pivot;
  } else if (std::abs(to_.turns[0] - from_.turns[0]) < kFullTurn / 2) {
    // In a somersault the ends of a part's path say nothing of its length, and the trunk is the one to follow.
    for (int piece = 1; piece < count(puppet.pieces); ++piece) {
      const PointOn centre{piece, puppet.pieces[piece].centre};
      if (travel_of(centre) < travel_of(anchor_) - kUnmoved) anchor_ = centre;
    }
  }
}

double Inbetweens::travel_of(const PointOn& point) const {
  return (point_on(puppet_, to_, point.piece, point.drawn) - point_on(puppet_, from_, point.piece, point.drawn))
             .norm() /
         puppet_.height;
}

void Inbetweens::find_still(const std::optional<PointOn>& pivot) {
  const auto turn_of = [&](int piece) { return std::abs(to_.turns[piece] - from_.turns[piece]); };
  const auto add = [&](const PointOn& point, bool whole) {
    if (travel_of(point) > kUnmoved) return;
    // What has gone right round is back in its place, and was not there all along.
    const auto winds = [&](int piece) { return turn_of(piece) >= kFullTurn / 2; };
    const bool is_chosen = pivot && pivot->piece == point.piece && pivot->drawn == point.drawn;
    if (!is_chosen &&
        std::ranges::any_of(way_between(puppet_, still_.empty() ? point.piece : still_[0].piece, point.piece), winds))
      return;
    still_.push_back({point.piece, point.drawn, point_on(puppet_, from_, point.piece, point.drawn),
                      whole ? std::optional(from_.turns[point.piece]) : std::nullopt});
  };

  for (int piece = 0; piece < count(puppet_.pieces); ++piece) {
    if (turn_of(piece) < kUnmoved) add({piece, puppet_.pieces[piece].pin}, true);
  }
  if (pivot) add(*pivot, false);
  for (int piece = 0; piece < count(puppet_.pieces); ++piece) {
    if (turn_of(piece) < kUnmoved) continue;
    add({piece, puppet_.pieces[piece].pin}, false);
    add({piece, puppet_.pieces[piece].tip}, false);
  }
}

PuppetPose Inbetweens::at(double share) const {
  if (share == 0 || share == 1) return share == 0 ? from_ : to_;
  PuppetPose even = from_;
  for (int piece = 0; piece < count(even.turns); ++piece)
    even.turns[piece] = std::lerp(from_.turns[piece], to_.turns[piece], share);
  const auto anchor_in = [&](const PuppetPose& pose) { return point_on(puppet_, pose, anchor_.piece, anchor_.drawn); };
  even.place += (1 - share) * anchor_in(from_) + share * anchor_in(to_) - anchor_in(even);
  const auto strays = [&](const PuppetPose& pose, const Hold& hold) {
    return (point_on(puppet_, pose, hold.piece, hold.drawn) - hold.goal).norm() > 2 * kUnmoved * puppet_.height;
  };
  if (std::ranges::none_of(still_, [&](const Hold& hold) { return strays(even, hold); })) return even;

  // Failing all that is still, the planted alone; and they come before the pins' limits.
  const std::span<const Hold> all = still_;
  const std::span<const Hold> least = all.first(std::max(must_stay_, 1));
  PuppetPose pose;
  for (const auto& [holds, limits] :
       {std::pair(all, Limits::kKeep), {least, Limits::kKeep}, {least, Limits::kIgnore}}) {
    pose = even;
    meet_holds(puppet_, pose, holds, limits);
    if (std::ranges::none_of(holds, [&](const Hold& hold) { return strays(pose, hold); })) break;
  }
  return pose;
}

}  // namespace pegbar::motion
