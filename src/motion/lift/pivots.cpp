#include "motion/lift/pivots.hpp"

#include <algorithm>

namespace pegbar::motion {
namespace {

constexpr int kMostSticks = 3;   // Of one pivot. Each doubles the options, and three fix a turn.
constexpr int kMostPivots = 96;  // It bounds the memory; joints farther from the hips follow their parents.

/// Fingers and the like are too small to tell much, and too many to search.
bool is_searched(const Body& body, int joint) {
  const Role role = body.bones[joint].role;
  return joint == body.hips || !body.upright || (role != Role::kFinger && role != Role::kOther && !is_loose(role));
}

template <class Wanted>
std::vector<int> longest_sticks(const Figure& figure, const Wanted& wanted) {
  std::vector<int> found;
  for (int index = 0; index < count(figure.sticks); ++index) {
    if (wanted(figure.sticks[index])) found.push_back(index);
  }
  std::ranges::stable_sort(found, std::greater(), [&](int index) { return figure.sticks[index].rest.norm(); });
  found.resize(std::min(count(found), kMostSticks));
  return found;
}

}  // namespace

std::vector<Pivot> find_pivots(const Figure& figure) {
  const Body& body = figure.body;
  const std::vector<Habit> habits = joint_habits(body);
  std::vector<Pivot> pivots;
  std::vector<int> nearest(body.bones.size(), kNone);  // The pivot at or above each joint.
  std::vector<Habit> since(body.bones.size());         // The joints between that pivot and this one, chained.
  for (const int joint : body.order) {
    const int parent = body.bones[joint].parent;
    Pivot pivot;
    pivot.joint = joint;
    if (joint != body.hips) {
      if (parent == kNone || nearest[parent] == kNone) continue;
      pivot.parent = nearest[joint] = nearest[parent];
      const bool rigid = body.bones[joint].role == Role::kPelvis;
      pivot.habit = since[joint] = rigid ? since[parent] : chained(since[parent], habits[joint]);
    }
    pivot.sticks = longest_sticks(figure, [&](const Stick& stick) { return stick.owner == joint; });
    if (pivot.sticks.empty() && (joint == body.hips || joint == body.chest)) {
      pivot.owns = false;
      pivot.sticks =
          longest_sticks(figure, [&](const Stick& stick) { return body.bones[stick.owner].parent == joint; });
    }
    if (joint != body.hips && (pivot.sticks.empty() || !is_searched(body, joint) || count(pivots) == kMostPivots))
      continue;
    if (pivot.parent != kNone) pivots[pivot.parent].children.push_back(count(pivots));
    nearest[joint] = count(pivots);
    since[joint] = {};
    pivots.push_back(std::move(pivot));
  }
  return pivots;
}

}  // namespace pegbar::motion
