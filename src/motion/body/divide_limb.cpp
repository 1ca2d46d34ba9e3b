#include <limits>

#include "motion/body/layout.hpp"

namespace pegbar::motion {
namespace {

// Joints further down a chain than this are not tried as its shoulder, elbow or wrist.
constexpr int kLongestChain = 32;
// The most that a hand's length counts against it, since it may hold a staff.
constexpr float kLongProp = 1;

/// The roles along a limb.
struct Parts {
  Role girdle, upper, lower, end, digit;
};
constexpr Parts kArmParts{Role::kCollar, Role::kUpperArm, Role::kForearm, Role::kHand, Role::kFinger};
constexpr Parts kLegParts{Role::kPelvis, Role::kThigh, Role::kShin, Role::kFoot, Role::kToe};

/// A limb's line of joints, and after them the end of the flesh, which has no joint.
struct JointLine {
  std::vector<int> joints;
  std::vector<Vec3> points;
  std::vector<float> along;  ///< The length down to each point.
};

JointLine measure_chain(const Survey& survey, int top) {
  JointLine chain{survey.chain(top), {}, {}};
  if (count(chain.joints) > kLongestChain) chain.joints.resize(kLongestChain);
  for (const int joint : chain.joints) chain.points.push_back(survey[joint].point);
  const Station& last = survey[chain.joints.back()];
  if (last.tip != last.point) chain.points.push_back(last.tip);
  chain.along = {0};
  for (int k = 1; k < count(chain.points); ++k) {
    chain.along.push_back(chain.along.back() + (chain.points[k] - chain.points[k - 1]).norm());
  }
  return chain;
}

using JointPlaces = std::array<int, 3>;

/// Two straight bones of like length, with a short girdle before them and a hand or foot after, are the likeliest.
float misshapenness(const JointLine& chain, const JointPlaces& places) {
  const auto [upper, lower, end] = places;
  const float first = (chain.points[lower] - chain.points[upper]).norm();
  const float second = (chain.points[end] - chain.points[lower]).norm();
  const float both = first + second;
  if (std::min(first, second) <= 0.01F * both) return std::numeric_limits<float>::max();
  const float girdle = chain.along[upper] / both;
  const float remainder = (chain.along.back() - chain.along[end]) / both;
  const float crookedness = (chain.along[end] - chain.along[upper]) / both - 1;
  const bool starts_idle = chain.along[upper + 1] - chain.along[upper] < 0.15F * first;
  return 2 * square(std::log(first / second)) + 2 * square(std::max(girdle - 0.3F, 0.0F)) +
         std::min(3 * square(remainder - 0.35F), kLongProp) + 10 * crookedness + (starts_idle ? 0.5F : 0);
}

/// A hip bone goes out to the side, so a leg that starts far below its top has lost its thigh.
float lost_drop(const JointLine& chain, const JointPlaces& places, const Vec3& up) {
  const float length = chain.along[places[2]] - chain.along[places[0]];
  return 8 * square(up.dot(chain.points.front() - chain.points[places[0]]) / length);
}

float name_support(const Survey& survey, const JointLine& chain, const JointPlaces& places, const Parts& parts) {
  const auto role = [&](int place) {
    return place >= 0 && place < count(chain.joints) ? survey[chain.joints[place]].label.role : Role::kOther;
  };
  const auto starts = [&](int place, Role wanted) { return role(place) == wanted && role(place - 1) != wanted; };
  // One name may mislead, but hardly all three.
  return square((starts(places[0], parts.upper) ? 0.8F : 0) + (starts(places[1], parts.lower) ? 0.8F : 0) +
                (starts(places[2], parts.end) ? 1.1F : 0));
}

/// The places in the chain of the upper, lower and end joints. The lower is kNone if there is one bone.
/// `up` is zero for an arm.
JointPlaces best_places(const Survey& survey, const JointLine& chain, const Parts& parts, const Vec3& up) {
  const int points = count(chain.points);
  JointPlaces best{0, kNone, points - 1};
  float least = std::numeric_limits<float>::max() / 2;
  for (int upper = 0; upper < points; ++upper) {
    for (int lower = upper + 1; lower < points; ++lower) {
      for (int end = lower + 1; end < points; ++end) {
        const JointPlaces places{upper, lower, end};
        const float cost =
            misshapenness(chain, places) + lost_drop(chain, places, up) - name_support(survey, chain, places, parts);
        if (std::isnan(cost) || cost >= least) continue;
        least = cost;
        best = places;
      }
    }
  }
  return best;
}

/// Twist bones and fingers may be the siblings of the bone that they lie along. Makes them its children.
void pass_down_siblings(const Survey& survey, int joint, int next, std::vector<Bone>& bones) {
  const Vec3 here = survey[next].point;
  const Vec3 onward = (survey[next].heir == kNone ? survey[next].tip : survey[survey[next].heir].point) - here;
  const Vec3 between = onward.normalized() + (here - survey[joint].point).normalized();
  for (const int sibling : survey[joint].children) {
    const Box3& flesh = survey[sibling].flesh;
    const bool beyond = !flesh.isEmpty() && between.dot(flesh.center() - here) > 0.2F * onward.norm();
    if (sibling != next && beyond && !survey[sibling].is_fixture) bones[sibling].parent = next;
  }
}

void give_roles(const Survey& survey, const JointLine& chain, const Limb& limb, const Parts& parts,
                std::vector<Bone>& bones) {
  Role role = parts.girdle;
  for (const int joint : chain.joints) {
    if (joint == limb.upper) role = parts.upper;
    if (joint == limb.lower) role = parts.lower;
    if (joint == limb.end) role = parts.end;
    bones[joint].role = role;
    if (joint == limb.end) break;
  }
  if (limb.end == kNone) return;
  for (const int joint : survey.tree(limb.end)) {
    const bool tip_of_end = survey[joint].is_end && survey[joint].parent == limb.end;
    const bool held =
        survey[joint].is_fixture || (joint != limb.end && bones[survey[joint].parent].role == Role::kOther);
    if (joint != limb.end && !held) bones[joint].role = tip_of_end ? parts.end : parts.digit;
  }
}

}  // namespace

Limb divide_limb(const Survey& survey, const Layout& layout, const Branch& branch, bool is_leg,
                 std::vector<Bone>& bones) {
  const Parts& parts = is_leg ? kLegParts : kArmParts;
  const JointLine chain = measure_chain(survey, branch.top);
  const auto [upper, lower, end] = best_places(survey, chain, parts, is_leg ? layout.up : Vec3::Zero());
  const auto joint_at = [&](int place) {
    return place >= 0 && place < count(chain.joints) ? chain.joints[place] : kNone;
  };
  Limb limb{branch.side, joint_at(upper), joint_at(lower), end > upper ? joint_at(end) : kNone};
  limb.hinge = is_leg ? Vec3::UnitX() : Vec3(0, -static_cast<float>(branch.side), 0);
  if (is_leg && joint_at(end + 1) != kNone && !survey[joint_at(end + 1)].is_end) limb.toe = joint_at(end + 1);

  for (const int joint : {limb.lower, limb.end}) {
    if (joint != kNone) pass_down_siblings(survey, survey[joint].parent, joint, bones);
  }
  give_roles(survey, chain, limb, parts, bones);
  return limb;
}

}  // namespace pegbar::motion
