#include <limits>

#include "motion/body/survey.hpp"

namespace pegbar::motion {
namespace {

// A joint is moved to another's flesh only if that is this much nearer than where the file has it branch off.
constexpr float kMuchNearer = 0.5F;
// Or if it is to one side, within this share of the height of the ground, and twice that of the flesh.
constexpr float kFootRoom = 0.12F;

bool has_ancestor(const Survey& survey, int joint, const auto& test) {
  for (int above = survey[joint].parent; above != kNone; above = survey[above].parent) {
    if (test(above)) return true;
  }
  return false;
}

/// A joint with flesh that has none above it, and all the flesh below it.
struct Island {
  int top = kNone;
  std::vector<int> members;
  int nearest = kNone;  ///< Of the joints that have been joined to the trunk so far.
  float distance = std::numeric_limits<float>::max();
};

std::vector<Island> islands_of(const Survey& survey) {
  std::vector<int> island(survey.stations.size(), kNone);
  std::vector<Island> islands;
  for (int joint = 0; joint < count(island); ++joint) {
    if (survey[joint].parent != kNone) island[joint] = island[survey[joint].parent];
    if (survey[joint].hull.empty()) continue;
    if (island[joint] == kNone) {
      island[joint] = count(islands);
      islands.push_back({joint, {}});
    }
    islands[island[joint]].members.push_back(joint);
  }
  return islands;
}

/// A trunk is bulky and in the middle, if it is not named.
float trunk_likeness(const Survey& survey, const Island& island, const Box3& whole) {
  float likeness = 0;
  for (const int joint : island.members) {
    const Station& station = survey[joint];
    const Vec3 aside = (station.flesh.center() - whole.center()) / whole.diagonal().norm();
    const bool named = station.label.role == Role::kHips || station.label.role == Role::kSpine;
    likeness += station.flesh.sizes().squaredNorm() * (named ? 100.0F : 1.0F) / (1 + square(60 * aside.x()));
  }
  return likeness;
}

/// How near another's flesh must be to take the island from its place in the file.
float nearness_needed(const Survey& survey, const Island& island, const std::vector<int>& trunk_lineage) {
  const std::vector<int> lineage = survey.lineage(island.top);
  const auto fork = std::ranges::mismatch(lineage, trunk_lineage).in1;
  if (fork == lineage.begin()) return kMuchNearer * survey[island.top].flesh.diagonal().norm();
  return kMuchNearer * (survey[*(fork - 1)].point - survey[island.top].point).norm();
}

/// How far a joint's flesh lies to one side; 0 if it is about in the middle.
float aside(const Station& station, const Box3& whole) {
  const float x = (station.flesh.center() - whole.center()).x();
  return std::abs(x) > 0.01F * whole.diagonal().norm() ? x : 0;
}

/// Makes the joint the island's nearest, if it is nearer and of a kind that could carry it.
void offer(const Survey& survey, const Box3& whole, int joint, Island& island) {
  const Station& top = survey[island.top];
  const Station& other = survey[joint];
  if (is_loose(other.label.role) && other.label.role != top.label.role) return;
  if (aside(other, whole) * aside(top, whole) < 0) return;
  const float tie_break = 0.1F * std::min((other.flesh.center() - top.point).norm(), (other.tip - top.point).norm());
  const float distance = other.flesh.exteriorDistance(top.point) + tie_break;
  if (distance >= island.distance) return;
  island.distance = distance;
  island.nearest = joint;
}

void join(Survey& survey, const Box3& whole, const std::vector<int>& trunk_lineage, const Island& island) {
  Station& top = survey.stations[island.top];
  const float room = kFootRoom * whole.sizes().y();
  const float low = whole.min().y() + room;
  const auto touches = [&](int joint) {
    return survey[joint].flesh.exteriorDistance(survey[island.nearest].flesh) < room;
  };
  // A plinth touches the feet, and is no part of them.
  if (top.flesh.max().y() > low && std::ranges::any_of(island.members, touches)) top.neighbour = island.nearest;
  const bool is_foot = top.point.y() < low && aside(top, whole) != 0 && island.distance < 2 * room;
  if (is_foot || island.distance < nearness_needed(survey, island, trunk_lineage)) top.parent = island.nearest;
}

/// Joins islands to the trunk, the nearest first.
void join_islands(Survey& survey) {
  std::vector<Island> islands = islands_of(survey);
  Box3 whole;
  for (const Station& station : survey.stations) whole.extend(station.flesh);
  auto next =
      std::ranges::max_element(islands, {}, [&](const Island& one) { return trunk_likeness(survey, one, whole); });
  const std::vector<int> trunk_lineage = survey.lineage(next->top);
  while (islands.size() > 1) {
    const std::vector<int> joined = next->members;
    islands.erase(next);
    for (Island& island : islands) {
      for (const int joint : joined) offer(survey, whole, joint, island);
    }
    next = std::ranges::min_element(islands, {}, &Island::distance);
    if (next->nearest != kNone) join(survey, whole, trunk_lineage, *next);
  }
}

/// With no flesh to go by, a foot or a hand that hangs from no limb goes to the nearest shin or forearm of its side.
void join_by_name(Survey& survey) {
  for (int stray = 0; stray < count(survey.stations); ++stray) {
    const Label label = survey[stray].label;
    const auto has_side = [&](int joint) { return survey[joint].label.side != Side::kMiddle; };
    if ((label.role != Role::kFoot && label.role != Role::kHand) || has_ancestor(survey, stray, has_side)) continue;
    float nearest = std::numeric_limits<float>::max();
    for (int other = 0; other < count(survey.stations); ++other) {
      const Label limb = survey[other].label;
      const float distance = (survey[other].point - survey[stray].point).norm();
      if (limb.side != label.side || limb.role != (label.role == Role::kFoot ? Role::kShin : Role::kForearm)) continue;
      if (distance >= nearest || has_ancestor(survey, other, [&](int joint) { return joint == stray; })) continue;
      nearest = distance;
      survey.stations[stray].parent = other;
    }
  }
}

}  // namespace

void adopt_strays(Survey& survey) {
  if (survey.fleshed) {
    join_islands(survey);
  } else {
    join_by_name(survey);
  }
}

}  // namespace pegbar::motion
