#include "core/lists.hpp"
#include "motion/puppet/lead.hpp"

namespace pegbar::motion {
namespace {

constexpr double kGripFade = 0.15;  // Seconds over which a limb is brought to its grip, and let go.

constexpr double kDeepestSinking = 0.03;  // Of the height: less would lift a planted foot whenever the other scuffs.

Point2 sole_of(const Puppet& puppet, const PuppetPose& pose, int piece) {
  const Point2 up = axes_of(pose, piece).row(1);
  return std::ranges::min(puppet.pieces[piece].hull, {}, [&](const Point2& point) { return up.dot(point); });
}

double height_of(const Puppet& puppet, const PuppetPose& pose, int piece) {
  return point_on(puppet, pose, piece, sole_of(puppet, pose, piece)).y() - puppet.ground;
}

/// Of its lowest point. It does not stand on a cape, a tail or its hair.
double clearance_of(const Puppet& puppet, const PuppetPose& pose) {
  double lowest = pose.place.y() - puppet.ground + puppet.height;
  for (int piece = 0; piece < count(puppet.pieces); ++piece) {
    if (puppet.pieces[piece].bears_weight) lowest = std::min(lowest, height_of(puppet, pose, piece));
  }
  return lowest;
}

/// How far the point that grips moves from one pose to the next.
Point2 slip_of(const Puppet& puppet, const PuppetPose& from, const PuppetPose& to, int piece, Grip grip) {
  Point2 point = grip == Grip::kPin ? puppet.pieces[piece].pin : puppet.pieces[piece].tip;
  if (grip == Grip::kSole) point = sole_of(puppet, to, piece);
  return point_on(puppet, to, piece, point) - point_on(puppet, from, piece, point);
}

/// Each pose at its height, and moved on as its grips carry it, or else as the lead moves.
std::vector<PuppetPose> rough_poses(const Puppet& puppet, const Lead& lead) {
  std::vector<PuppetPose> poses;
  for (int frame = 0; frame < count(lead.frames); ++frame) {
    const Lead::Frame& now = lead.frames[frame];
    PuppetPose pose = now.pose;
    for (int piece = 1; piece < count(puppet.pieces); ++piece) turn_side(puppet, pose, piece, piece, 0);
    pose.place.y() += now.clearance - clearance_of(puppet, pose);
    if (frame > 0) pose.place.x() += poses.back().place.x() - lead.frames[frame - 1].pose.place.x();
    double slip = 0;
    int grips = 0;
    for (int piece = 0; frame > 0 && piece < count(now.grips); ++piece) {
      if (now.grips[piece] == Grip::kNone) continue;
      slip += slip_of(puppet, poses.back(), pose, piece, now.grips[piece]).x();
      ++grips;
    }
    pose.place.x() -= slip / std::max(grips, 1);
    poses.push_back(std::move(pose));
  }
  return poses;
}

/// How far a piece must be moved from its rough place, and how much that counts.
struct Correction {
  Point2 shift = Point2::Zero();
  double weight = 0;
};

/// Spreads the corrections that count fully over the frames within `reach` of them.
std::vector<Correction> faded_out(const std::vector<Correction>& exact, int reach) {
  std::vector<Correction> faded = exact;
  for (int frame = 0; frame < count(exact); ++frame) {
    if (exact[frame].weight == 1) continue;
    double pull = 0;
    for (const int way : {-1, 1}) {
      for (int gap = 1, other = frame + way; gap < reach && other >= 0 && other < count(exact); ++gap, other += way) {
        if (exact[other].weight == 0) continue;
        const double weight = smoothstep(static_cast<float>(reach), 0, static_cast<float>(gap));
        faded[frame] = {faded[frame].shift + weight / gap * exact[other].shift, std::max(faded[frame].weight, weight)};
        pull += weight / gap;
        break;
      }
    }
    if (pull > 0) faded[frame].shift /= pull;
  }
  return faded;
}

/// Within a grip they undo the slip, and to either side they fade.
std::vector<Correction> corrections_for(const Puppet& puppet, const Lead& lead, const std::vector<PuppetPose>& poses,
                                        int piece) {
  const int frames = count(poses);
  const auto grip = [&](int frame) {
    return frame > 0 && frame < frames ? lead.frames[frame].grips[piece] : Grip::kNone;
  };
  std::vector<Correction> exact(frames);
  for (int frame = 0; frame < frames; ++frame) {
    if (grip(frame) == Grip::kNone && grip(frame + 1) == Grip::kNone) continue;
    exact[frame].weight = 1;
    if (grip(frame) != Grip::kNone)
      exact[frame].shift = exact[frame - 1].shift - slip_of(puppet, poses[frame - 1], poses[frame], piece, grip(frame));
    if (grip(frame) == Grip::kNone || grip(frame) == Grip::kSole) {
      exact[frame].shift.y() = lead.frames[frame].heights[piece] - height_of(puppet, poses[frame], piece);
    }
  }
  return faded_out(exact, static_cast<int>(std::ceil(kGripFade * lead.rate)));
}

void correct(const Puppet& puppet, const std::vector<std::pair<int, Correction>>& corrections, PuppetPose& pose) {
  Point2 shift = Point2::Zero();
  double total = 0;
  for (const auto& [piece, correction] : corrections) {
    shift += correction.weight * correction.shift;
    total += correction.weight;
  }
  shift /= std::max(total, 1.0);
  const std::vector<Hold> holds = mapped(corrections, [&](const auto& entry) {
    Hold hold = planted(puppet, pose, entry.first);
    hold.goal += shift + entry.second.weight * (entry.second.shift - shift);
    return hold;
  });
  meet_holds(puppet, pose, holds);
}

}  // namespace

std::vector<PuppetPose> follow_lead(const Puppet& puppet, const Lead& lead) {
  std::vector<PuppetPose> poses = rough_poses(puppet, lead);
  std::vector<std::vector<std::pair<int, Correction>>> by_frame(poses.size());
  for (int piece = 0; piece < count(puppet.pieces); ++piece) {
    for (int frame = 0; const Correction& correction : corrections_for(puppet, lead, poses, piece)) {
      if (correction.weight > 0) by_frame[frame].emplace_back(piece, correction);
      ++frame;
    }
  }
  for (int frame = 0; frame < count(poses); ++frame) {
    std::ranges::stable_sort(by_frame[frame], std::greater(), [](const auto& entry) { return entry.second.weight; });
    correct(puppet, by_frame[frame], poses[frame]);
    // Arms that are shorter than the head is tall cannot reach the floor.
    const double floor = std::min(lead.frames[frame].clearance, 0.0) - kDeepestSinking * puppet.height;
    poses[frame].place.y() += std::max(floor - clearance_of(puppet, poses[frame]), 0.0);
  }
  return poses;
}

}  // namespace pegbar::motion
