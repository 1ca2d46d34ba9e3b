#include "motion/body/survey.hpp"

#include <limits>

namespace pegbar::motion {
namespace {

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

void mark_live(const Character& character, Survey& survey) {
  std::vector<Station>& stations = survey.stations;
  for (Station& station : stations) station.is_end = station.hull.empty() && station.parent != kNone;
  for (const Joint& joint : character.joints) {
    if (joint.parent != kNone) stations[joint.parent].is_end = false;
  }
  for (const Part& part : character.parts) {
    if (part.joint != kNone) stations[part.joint].is_end = false;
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
    station.reach = (station.tip - station.point).norm();

    for (const int child : station.children) {
      station.joints += survey[child].joints;
      const float reach = (survey[child].point - station.point).norm() + survey[child].reach;
      // A sword is not more of the arm.
      if (survey[child].is_fixture || (station.heir != kNone && reach <= station.reach)) continue;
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
  while (survey[fork].children.size() == 1 && survey[fork].hull.empty()) fork = survey[fork].children.front();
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
    // A control is named for the limb that it steers, not for what it is.
    if (names_a_control(character.joints[joint].name)) station.label.role = Role::kOther;
    station.is_fixture = station.label.role == Role::kOther && names_a_fixture(character.joints[joint].name);
    station.point = world[joint].translation();
    station.axes = world[joint].linear();
    station.parent = character.joints[joint].parent;
    add_flesh(station, std::move(hulls[joint]));
  }
  if (!survey.fleshed || !character.skins.empty()) adopt_strays(survey);
  mark_live(character, survey);
  link(survey);
  for (int joint = 0; joint < count(world); ++joint) {
    Station& station = survey.stations[joint];
    if (station.label.role == Role::kOther || station.heir == kNone || survey[station.heir].is_end) continue;
    station.label = label_named(character.joints[joint].name, character.joints[station.heir].name);
  }
  return survey;
}

}  // namespace pegbar::motion
