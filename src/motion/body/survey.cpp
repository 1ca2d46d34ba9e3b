#include "motion/body/survey.hpp"

#include <limits>

namespace pegbar::motion {
namespace {

// A joint is moved to another's flesh only if that is this much nearer than its own parent.
constexpr float kMuchNearer = 0.5F;

void add_flesh(Station& station, std::vector<Vec3> hull) {
  station.hull = std::move(hull);
  station.tip = station.point;
  if (station.hull.empty()) return;
  for (const Vec3& point : station.hull) station.flesh.extend(point);
  const Vec3 outward = (station.flesh.center() - station.point).normalized();
  float length = 0;
  for (const Vec3& point : station.hull) length = std::max(length, outward.dot(point - station.point));
  station.tip += length * outward;
}

bool has_ancestor(const Survey& survey, int joint, const auto& test) {
  for (int above = survey[joint].parent; above != kNone; above = survey[above].parent) {
    if (test(above)) return true;
  }
  return false;
}

/// The joints with flesh that have none above them, but for the one that carries the most.
std::vector<int> strays(const Survey& survey) {
  std::vector<int> tops(survey.stations.size(), kNone);
  std::vector<float> bulk(tops.size());
  std::vector<int> found;
  for (int joint = 0; joint < count(tops); ++joint) {
    if (survey[joint].parent != kNone) tops[joint] = tops[survey[joint].parent];
    if (survey[joint].hull.empty()) continue;
    if (tops[joint] == kNone) found.push_back(tops[joint] = joint);
    bulk[tops[joint]] += survey[joint].flesh.sizes().squaredNorm();
  }
  if (!found.empty()) found.erase(std::ranges::max_element(found, {}, [&](int top) { return bulk[top]; }));
  return found;
}

/// Rigs made for IK hang feet and hands from the root, and exporters flatten deforming bones. Each goes to the flesh
/// that it touches.
void adopt_strays(Survey& survey) {
  for (const int stray : strays(survey)) {
    const Vec3 point = survey[stray].point;
    int above = survey[stray].parent;
    while (above != kNone && survey[above].point.isApprox(point)) above = survey[above].parent;
    const float own = survey[stray].flesh.diagonal().norm();
    float nearest = kMuchNearer * (above == kNone ? own : (survey[above].point - point).norm());
    int adopter = survey[stray].parent;
    for (int other = 0; other < count(survey.stations); ++other) {
      if (other == stray || survey[other].hull.empty()) continue;
      const Box3& flesh = survey[other].flesh;
      const float distance = flesh.exteriorDistance(point) + 0.1F * (flesh.center() - point).norm();
      if (distance >= nearest || has_ancestor(survey, other, [&](int joint) { return joint == stray; })) continue;
      nearest = distance;
      adopter = other;
    }
    survey.stations[stray].parent = adopter;
  }
}

/// With no flesh to go by, a foot or a hand that hangs from no limb goes to the nearest shin or forearm of its side.
void adopt_named_strays(Survey& survey) {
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

void mark_live(const Character& character, Survey& survey) {
  std::vector<Station>& stations = survey.stations;
  for (Station& station : stations) station.is_end = station.hull.empty() && station.parent != kNone;
  for (const Joint& joint : character.joints) {
    if (joint.parent != kNone) stations[joint.parent].is_end = false;
  }
  std::vector<bool> forks(stations.size());
  for (int joint = 0; joint < count(stations); ++joint) {
    const bool counts = survey.fleshed ? !stations[joint].hull.empty()
                                       : !stations[joint].is_end && !names_a_control(character.joints[joint].name);
    for (int above = joint; counts && above != kNone && !stations[above].live; above = stations[above].parent) {
      stations[above].live = true;
      if (stations[above].parent != kNone) forks[stations[above].parent] = true;
    }
  }
  for (int joint = 0; joint < count(stations); ++joint) {
    Station& end = stations[joint];
    if (!end.is_end || !stations[end.parent].live || names_a_control(character.joints[joint].name)) continue;
    // Beside other children of a mesh's rig, a bare leaf is a socket rather than a tip.
    end.live = !end.point.isApprox(stations[end.parent].point) && !(survey.fleshed && forks[end.parent]);
  }
}

void measure_tree(Survey& survey, int top) {
  const std::vector<int> tree = survey.tree(top);
  for (int place = count(tree) - 1; place >= 0; --place) {
    Station& station = survey.stations[tree[place]];
    if (station.children.empty()) station.reach = (station.tip - station.point).norm();
    for (const int child : station.children) {
      station.joints += survey[child].joints;
      const float reach = (survey[child].point - station.point).norm() + survey[child].reach;
      if (station.heir != kNone && reach <= station.reach) continue;
      station.heir = child;
      station.reach = reach;
    }
  }
}

void link(Survey& survey) {
  std::vector<int> tops;
  for (int joint = 0; joint < count(survey.stations); ++joint) {
    if (!survey[joint].live) continue;
    (survey[joint].parent == kNone ? tops : survey.stations[survey[joint].parent].children).push_back(joint);
  }
  if (tops.empty()) tops.push_back(0);
  for (const int top : tops) measure_tree(survey, top);
  survey.top = *std::ranges::max_element(tops, {}, [&](int top) { return survey[top].joints; });
  // A node that only places the figure may be far from it.
  int fork = survey.top;
  while (survey[fork].children.size() == 1 && survey[fork].hull.empty()) fork = survey[fork].heir;
  Box3 box;
  for (const int joint : survey.tree(survey[fork].joints > 2 ? fork : survey.top)) {
    box.extend(survey[joint].point).extend(survey[joint].flesh);
  }
  if (box.sizes().maxCoeff() > 0) survey.size = box.sizes().maxCoeff();
}

}  // namespace

std::vector<int> Survey::tree(int joint) const {
  std::vector<int> joints{joint};
  for (std::size_t next = 0; next < joints.size(); ++next) {
    const std::vector<int>& children = stations[joints[next]].children;
    joints.insert(joints.end(), children.begin(), children.end());
  }
  return joints;
}

std::vector<int> Survey::chain(int joint) const {
  std::vector<int> joints;
  for (int below = joint; below != kNone; below = stations[below].heir) joints.push_back(below);
  return joints;
}

std::vector<int> Survey::lineage(int joint) const {
  std::vector<int> joints;
  for (int above = joint; above != kNone; above = stations[above].parent) joints.push_back(above);
  std::ranges::reverse(joints);
  return joints;
}

float Survey::extent(int joint, const Vec3& direction) const {
  float most = direction.dot(stations[joint].point);
  for (const Vec3& point : stations[joint].hull) most = std::max(most, direction.dot(point));
  return most;
}

float Survey::tree_extent(int joint, const Vec3& direction) const {
  float most = std::numeric_limits<float>::lowest();
  for (const int below : tree(joint)) most = std::max(most, extent(below, direction));
  return most;
}

Survey survey_skeleton(const Character& character) {
  Survey survey;
  std::vector<Affine> world = rig::world_transforms(character, bind_pose(character));
  std::vector<std::vector<Vec3>> hulls = flesh_hulls(character, world);
  survey.fleshed = std::ranges::any_of(hulls, [](const std::vector<Vec3>& hull) { return !hull.empty(); });
  if (!survey.fleshed) world = rig::world_transforms(character, telling_pose(character, survey.averaged));
  for (int joint = 0; joint < count(world); ++joint) {
    Station& station = survey.stations.emplace_back();
    station.label = label_named(character.joints[joint].name);
    station.point = world[joint].translation();
    station.axes = world[joint].linear();
    station.parent = character.joints[joint].parent;
    add_flesh(station, std::move(hulls[joint]));
  }
  if (!survey.fleshed) adopt_named_strays(survey);
  if (!character.skins.empty()) adopt_strays(survey);
  mark_live(character, survey);
  link(survey);
  for (int joint = 0; joint < count(world); ++joint) {
    Station& station = survey.stations[joint];
    if (station.heir == kNone || survey[station.heir].is_end) continue;
    station.label = label_named(character.joints[joint].name, character.joints[station.heir].name);
  }
  return survey;
}

}  // namespace pegbar::motion
