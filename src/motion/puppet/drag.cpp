#include "motion/puppet/drag.hpp"

namespace pegbar::motion {
namespace {

constexpr double kNoGain = 1e-8;  // Of the height.

// A pin that another planted limb must follow costs ten times as much, and turns once in this many sweeps.
constexpr int kLegSweeps = 5;

}  // namespace

Drag::Drag(const Puppet& puppet, const PuppetPose& pose, int piece, const Point2& drawn,
           const std::vector<int>& enabled, std::vector<Hold> planted)
    : puppet_(puppet), piece_(piece), drawn_(drawn), planted_(std::move(planted)) {
  for (const int pin : enabled) {
    const auto is_moved = [&](const Hold& hold) { return puppet.is_with(hold.piece, piece, pin); };
    const bool has_footing = planted_.empty() || !std::ranges::all_of(planted_, is_moved);
    if (pin != 0 && has_footing && !std::ranges::contains(pins_, pin)) pins_.push_back(pin);
  }
  if (pins_.empty()) return;
  // Whether one pin lies on the dragged side of another.
  const auto is_within = [&](int pin, int other) {
    return pin != other && puppet.is_with(pin, piece, other) && puppet.is_with(puppet.pieces[pin].parent, piece, other);
  };
  const Point2 point = point_on(puppet, pose, piece, drawn);
  const int dominant = std::ranges::max(pins_, {}, [&](int pin) {
    const bool is_round_it =
        std::ranges::all_of(pins_, [&](int other) { return other == pin || is_within(pin, other); });
    return is_round_it ? (pin_of(puppet, pose, pin) - point).norm() : -1;
  });
  std::erase_if(pins_, [&](int pin) { return is_within(pin, dominant); });
  const Point2 centre = pin_of(puppet, pose, dominant);
  std::ranges::stable_sort(pins_, {},
                           [&](int pin) { return pin == dominant ? -1 : (pin_of(puppet, pose, pin) - centre).norm(); });
}

double Drag::distance(const PuppetPose& pose, const Point2& target) const {
  return (point_on(puppet_, pose, piece_, drawn_) - target).norm();
}

bool Drag::moves_planted(int pin) const {
  return std::ranges::any_of(planted_, [&](const Hold& hold) { return puppet_.is_with(hold.piece, piece_, pin); });
}

void Drag::swing(PuppetPose& pose, int pin, const Point2& target) const {
  const Point2 pivot = pin_of(puppet_, pose, pin);
  const Point2 point = point_on(puppet_, pose, piece_, drawn_);
  const double angle = angle_from(point - pivot, target - pivot);
  if (!moves_planted(pin)) return turn_side(puppet_, pose, pin, piece_, angle);
  // The other leg has to follow, and may manage only some of the way.
  for (const double share : {1.0, 0.25}) {
    PuppetPose tried = pose;
    turn_side(puppet_, tried, pin, piece_, share * angle);
    if (meet_holds(puppet_, tried, planted_) && distance(tried, target) < (point - target).norm()) {
      pose = std::move(tried);
      return;
    }
  }
}

bool Drag::step(PuppetPose& pose, const Point2& target, int iterations) const {
  double left = distance(pose, target);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const bool with_legs = iteration % kLegSweeps == 0;
    for (const int pin : pins_) {
      if (with_legs || !moves_planted(pin)) swing(pose, pin, target);
    }
    const double before = std::exchange(left, distance(pose, target));
    if (with_legs && before - left < kNoGain * puppet_.height) return false;
  }
  return true;
}

std::vector<int> limb_pins(const Puppet& puppet, int piece) {
  std::vector<int> pins;
  for (; piece != 0; piece = puppet.pieces[piece].parent) {
    pins.push_back(piece);
    // A hand with fingers forks too, so a fork ends the limb only if it carries much else.
    const int parent = puppet.pieces[piece].parent;
    if (puppet.pieces[parent].children > 1 && 3 * (puppet.pieces[parent].end - parent) > count(puppet.pieces)) break;
  }
  return pins;
}

}  // namespace pegbar::motion
