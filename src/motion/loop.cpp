#include "motion/loop.hpp"

#include <limits>
#include <numeric>

#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "core/statistics.hpp"
#include "motion/contacts.hpp"
#include "motion/signal.hpp"
#include "motion/travel.hpp"

namespace pegbar::motion {
namespace {

// Lengths here are in heights of the body, and times in seconds.
// A first step this many times as long as those after it, and this long, is a cut.
constexpr float kCutRatio = 5;
constexpr float kCutLength = 0.03F;
constexpr float kSamePose = 1e-3F;
// A cycle is sought within this much of each end, and keeps at least this share of the take.
constexpr float kSearch = 4;
constexpr float kLeastKept = 0.3F;
// Cutting half of the take is worth a match that is better by this much.
constexpr float kCutCost = 0.004F;
// Speeds count in a match as the distances that they cover in this time, and are evened out over it at the seam.
constexpr float kSeam = 0.12F;

/// The body's joints about the point on the ground under its hips, in one vector whose length is their mean distance.
using Shape = Eigen::VectorXf;

class Shapes {
 public:
  Shapes(const Body& body, const Take& take) : body_(body), take_(take) {
    for (const int joint : body.order) {
      if (descends(body, joint, body.hips) && body.bones[joint].role != Role::kFinger) joints_.push_back(joint);
    }
  }

  Shape operator[](int frame) const {
    const Stance& stance = take_.frames[std::clamp(frame, 0, count(take_.frames) - 1)];
    const Vec3 under(stance.points[body_.hips].x(), 0, stance.points[body_.hips].z());
    Shape shape(3 * count(joints_));
    for (Eigen::Index k = 0; k < count(joints_); ++k) shape.segment<3>(3 * k) = stance.points[joints_[k]] - under;
    return shape / (body_.height * std::sqrt(static_cast<float>(joints_.size())));
  }

  /// The shape, and after it how it is changing.
  [[nodiscard]] Shape moving(int frame) const {
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, count(take_.frames) - 1);
    Shape both(6 * count(joints_));
    both << (*this)[frame],
        ((*this)[after] - (*this)[before]) * kSeam * take_.rate / static_cast<float>(std::max(after - before, 1));
    return both;
  }

 private:
  const Body& body_;
  const Take& take_;
  std::vector<int> joints_;
};

/// A joint's turn and point in its parent's frame; for one with no parent, in the world.
struct Local {
  Quat turn;
  Vec3 point;
};

Local local_of(const Body& body, const Stance& stance, int joint) {
  const int parent = body.bones[joint].parent;
  if (parent == kNone) return {stance.turns[joint], stance.points[joint]};
  const Quat back = stance.turns[parent].conjugate();
  return {back * stance.turns[joint], back * (stance.points[joint] - stance.points[parent])};
}

/// How a joint changes between two frames: a rotation vector, and a shift.
using Change = Eigen::Matrix<float, 3, 2>;

Change change_of(const Body& body, const Stance& from, const Stance& to, int joint) {
  const Local a = local_of(body, from, joint);
  const Local b = local_of(body, to, joint);
  Change change;
  change << rotation_vector(b.turn * a.turn.conjugate()), b.point - a.point;
  return change;
}

/// Applies to each joint, in its parent's frame, the change that `change` gives for it.
void bend(const Body& body, Stance& stance, const auto& change) {
  const Stance before = stance;
  for (const int joint : body.order) {
    const Local local = local_of(body, before, joint);
    const Change by = change(joint);
    const int parent = body.bones[joint].parent;
    const Quat frame = parent == kNone ? Quat::Identity() : stance.turns[parent];
    stance.turns[joint] = (frame * rotation_by(by.col(0)) * local.turn).normalized();
    stance.points[joint] = (parent == kNone ? Vec3::Zero() : stance.points[parent]) + frame * (local.point + by.col(1));
  }
}

void even_out(const Body& body, Take& take) {
  const std::vector<Stance>& frames = take.frames;
  const int last = count(frames) - 1;
  std::vector<Change> gaps;
  std::vector<Change> kinks;
  for (int joint = 0; joint < count(body.bones); ++joint) {
    Change gap = change_of(body, frames[last], frames[0], joint);
    if (joint == body.hips) gap.col(1) += take.travel;
    gaps.push_back(gap);
    // Part of the difference between the two steps at the seam is the motion's own acceleration.
    const auto step = [&](int frame) { return change_of(body, frames[frame], frames[frame + 1], joint); };
    kinks.emplace_back(last < 4 ? Change::Zero()
                                : Change(1.5F * (step(0) - step(last - 1)) - 0.5F * (step(1) - step(last - 2))));
  }
  const float seam = std::min(3 * kSeam * take.rate, static_cast<float>(last) / 2);
  const auto bump = [seam](int from_end) {
    const auto frames_in = static_cast<float>(from_end);
    return frames_in * square(std::max(1 - frames_in / seam, 0.0F));
  };
  for (int frame = 1; frame <= last; ++frame) {
    const float share = static_cast<float>(frame) / static_cast<float>(last);
    const float kink = -0.5F * (bump(frame) + bump(last - frame));
    bend(body, take.frames[frame], [&](int joint) -> Change { return share * gaps[joint] + kink * kinks[joint]; });
  }
}

/// Where a foot's end joint should be on each frame, and how turned, to end as it starts.
struct FootPath {
  std::vector<Vec3> points;
  std::vector<Quat> turns;
  std::vector<float> planted;
};

FootPath closed_foot_path(const Body& body, const Limb& leg, const Take& take) {
  const int last_bone = leg.end == kNone ? leg.upper : leg.end;
  FootPath path{mapped(take.frames, [&](const Stance& stance) { return end_point(body, leg, stance); }),
                mapped(take.frames, [&](const Stance& stance) { return stance.turns[last_bone]; }),
                footing(body, leg, take, body.ground)};
  // A foot that is never lifted has to slide, and does so evenly.
  std::vector<float> freedom = mapped(path.planted, [](float planted) { return square(1 - planted) + 1e-3F; });
  freedom.front() = 0;
  std::partial_sum(freedom.begin(), freedom.end(), freedom.begin());
  const Vec3 gap = path.points.front() + take.travel - path.points.back();
  const Vec3 twist = rotation_vector(path.turns.front() * path.turns.back().conjugate());
  for (int frame = 0; frame < count(freedom); ++frame) {
    path.points[frame] += freedom[frame] / freedom.back() * gap;
    path.turns[frame] = rotation_by(freedom[frame] / freedom.back() * twist) * path.turns[frame];
  }
  path.planted.front() = path.planted.back() = std::max(path.planted.front(), path.planted.back());
  path.planted = envelope(path.planted, take.frames_in(kSeam));
  return path;
}

Stance first_again(const Body& body, const Take& take) {
  Stance stance = take.frames.front();
  shift_body(body, stance, take.travel);
  return stance;
}

}  // namespace

void drop_calibration(const Body& body, Take& take) {
  if (take.frames.size() < 4) return;
  const Shapes shapes(body, take);
  std::vector<float> steps;
  for (int frame = 1; frame < std::min(count(take.frames) - 1, 6); ++frame)
    steps.push_back((shapes[frame + 1] - shapes[frame]).norm());
  const float leap =
      std::max((shapes[1] - shapes[0]).norm(),
               (take.frames[1].points[body.hips] - take.frames[0].points[body.hips]).norm() / body.height - 0.2F);
  if (leap < std::max(kCutRatio * median(steps), kCutLength)) return;
  take.frames[0] = take.frames[1];
  bend(body, take.frames[0], [&](int joint) { return change_of(body, take.frames[2], take.frames[1], joint); });
}

bool notice_loop(const Body& body, Take& take) {
  const int last = count(take.frames) - 1;
  if (last < 4) return false;
  const Shapes shapes(body, take);
  const Shape step = (shapes[last] - shapes[last - 1] + shapes[1] - shapes[0]) / 2;
  const float ends_apart = (shapes[last] - shapes[0]).norm();
  const float next_apart = (shapes[last] + step - shapes[0]).norm();
  take.travel = travel_of(body, take);
  const bool stops_short = next_apart < 0.5F * ends_apart && next_apart < 0.5F * step.norm();
  take.loops = stops_short || ends_apart < kSamePose;
  if (!stops_short) return false;
  take.travel *= static_cast<float>(last + 1) / static_cast<float>(last);
  take.frames.push_back(first_again(body, take));
  return true;
}

void join_ends(const Body& body, Take& take) {
  take.loops = true;
  take.travel = travel_of(body, take);
  if (take.frames.size() < 2) return;
  const auto paths = mapped(body.legs, [&](const Limb& leg) { return closed_foot_path(body, leg, take); });
  even_out(body, take);
  for (int frame = 1; frame < count(take.frames); ++frame) {
    Stance& stance = take.frames[frame];
    for (int index = 0; index < count(paths); ++index) {
      const Limb& leg = body.legs[index];
      const FootPath& path = paths[index];
      const float held = path.planted[frame];
      reach(body, leg, held * path.points[frame] + (1 - held) * end_point(body, leg, stance), stance);
      if (leg.end != kNone) set_turn(body, stance, leg.end, stance.turns[leg.end].slerp(held, path.turns[frame]));
    }
  }
  take.frames.back() = first_again(body, take);
}

int close_loop(const Body& body, Take& take) {
  if (take.loops) return 0;
  const int last = count(take.frames) - 1;
  const int search = std::min(take.frames_in(kSearch), last);

  const Shapes shapes(body, take);
  const int least = static_cast<int>(kLeastKept * static_cast<float>(last));
  std::vector<Shape> ends;
  for (int end = last - search; end <= last; ++end) ends.push_back(shapes.moving(end));
  std::pair best(0, last);
  float lowest = std::numeric_limits<float>::max();
  for (int start = 0; start <= search; start += 1 + search / 150) {
    const Shape opening = shapes.moving(start);
    for (int end = std::max(last - search, start + std::max(least, 2)); end <= last; ++end) {
      const float cut = 1 - static_cast<float>(end - start) / static_cast<float>(last);
      const float cost = (ends[end - (last - search)] - opening).norm() + 2 * kCutCost * cut;
      if (cost >= lowest) continue;
      lowest = cost;
      best = {start, end};
    }
  }
  take.frames = {take.frames.begin() + best.first, take.frames.begin() + best.second + 1};
  join_ends(body, take);
  move_to_start(body, take);
  return best.first;
}

}  // namespace pegbar::motion
