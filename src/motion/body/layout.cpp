#include "motion/body/layout.hpp"
#include "core/rotation.hpp"

#include <limits>

namespace pegbar::motion {
namespace {

// These are shares of the skeleton's size.
constexpr float kApart = 0.01F;       // Twins' joints are at least this far to their sides.
constexpr float kAside = 0.045F;      // A joint this far to one side starts a branch, twin or no twin.
constexpr float kLimbLike = 0.12F;    // Fingers are shorter.
constexpr float kCustomLead = 0.15F;  // What custom, or a floor at zero, counts for against the length of the legs.

// Twins' lengths differ by less than this ratio, even when drawn by hand.
constexpr float kAlike = 0.6F;
// Files are laid out along their axes, so a direction this near to one is that axis.
constexpr float kSnapAngle = radians(25);
// Siblings past this many are not compared, which would take the square of their number.
constexpr int kMostSiblings = 64;

/// From the parent to where a tree sets out: between its top and a quarter of the way down, since a collar or a hip
/// joint may start in the middle.
Vec3 departure(const Survey& survey, int top) {
  Vec3 point = survey[top].point;
  float left = 0.25F * survey[top].reach;
  for (int joint = top; joint != kNone && left > 0; joint = survey[joint].heir) {
    const Vec3 way = (survey[joint].heir == kNone ? survey[joint].tip : survey[survey[joint].heir].point) - point;
    point += std::min(left, way.norm()) * way.normalized();
    left -= way.norm();
  }
  return 0.5F * (survey[top].point + point) - survey[survey[top].parent].point;
}

/// The direction between two chains, where they first lie well apart.
Vec3 line_between(const Survey& survey, int a, int b) {
  const auto line = [&]() -> Vec3 { return survey[a].point - survey[b].point; };
  while (line().norm() < kAside * survey.size && survey[a].heir != kNone && survey[b].heir != kNone) {
    a = survey[a].heir;
    b = survey[b].heir;
  }
  return line().normalized();
}

float likeness(const Survey& survey, int a, int b) {
  const auto ratio = [](float x, float y) { return std::max(x, y) > 0 ? std::min(x, y) / std::max(x, y) : 1; };
  return ratio(survey[a].reach, survey[b].reach) *
         std::sqrt(ratio(static_cast<float>(survey[a].joints), static_cast<float>(survey[b].joints)));
}

Vec3 snapped(const Vec3& direction) {
  // One that is askew was turned about Y.
  Vec3 level = Vec3(direction.x(), 0, direction.z()).normalized();
  for (const Vec3& tried : {direction, level}) {
    int axis = 0;
    if (tried.cwiseAbs().maxCoeff(&axis) > std::cos(kSnapAngle) * tried.norm()) return Vec3::Unit(axis);
  }
  return level;
}

/// The line between siblings that are alike, in either sense.
Vec3 sideways(const Survey& survey) {
  std::vector<Vec3> lines;
  for (const int joint : survey.tree(survey.top)) {
    const std::vector<int>& children = survey[joint].children;
    for (int a = 0; a < std::min(count(children), kMostSiblings); ++a) {
      for (int b = 0; b < a; ++b) {
        const float alike = likeness(survey, children[a], children[b]);
        if (alike < kAlike) continue;
        const int sides =
            static_cast<int>(survey[children[a]].label.side) * static_cast<int>(survey[children[b]].label.side);
        const Vec3 line = line_between(survey, children[a], children[b]);
        lines.emplace_back(square(survey[children[a]].reach) * std::pow(alike, 6.0F) * (sides < 0 ? 3.0F : 1.0F) *
                           line);
      }
    }
  }
  if (lines.empty()) return Vec3::UnitX();
  // The weightiest pair decides, with those that agree with it: a spine may be as long as a leg.
  const Vec3 first = *std::ranges::max_element(lines, {}, [](const Vec3& line) { return line.norm(); });
  Vec3 sum = Vec3::Zero();
  for (const Vec3& line : lines) {
    const Vec3 along = std::copysign(1.0F, line.dot(first)) * line;
    if (angle_between(along, first) < 2 * kSnapAngle) sum += along;
  }
  return sum.norm() > square(0.5F * kLimbLike * survey.size) ? snapped(sum) : Vec3::UnitX();
}

/// Whether limbs leave some joint of the tree for both sides, as they do a chest however it leans.
bool holds_limbs(const Survey& survey, int top, const Vec3& across) {
  return std::ranges::any_of(survey.tree(top), [&](int joint) {
    std::array<bool, 2> sides{};
    for (const int child : survey[joint].children) {
      const float aside = across.dot(departure(survey, child)) / survey.size;
      if (survey[child].reach > kLimbLike * survey.size && std::abs(aside) > 2 * kApart)
        sides[aside > 0 ? 1 : 0] = true;
    }
    return sides[0] && sides[1];
  });
}

int twin_of(const Survey& survey, int joint, const Vec3& across) {
  const Vec3 own = departure(survey, joint);
  const Vec3 mirrored = own - 2 * across.dot(own) * across;
  const std::vector<int>& siblings = survey[survey[joint].parent].children;
  // A head that leans to one side is as long as a stubby arm on the other.
  const auto is_head = [&](int one) {
    return survey[one].label.role == Role::kHead || survey[one].label.role == Role::kNeck;
  };
  int twin = kNone;
  float nearest = std::numeric_limits<float>::max();
  for (int place = 0; place < std::min(count(siblings), kMostSiblings); ++place) {
    const Vec3 other = departure(survey, siblings[place]);
    const float opposite = across.dot(other) * std::copysign(1.0F, across.dot(mirrored));
    const float distance = (other - mirrored).norm();
    if (std::min(opposite, std::abs(across.dot(own))) < kApart * survey.size || distance >= nearest) continue;
    if (likeness(survey, joint, siblings[place]) < kAlike || is_head(joint) != is_head(siblings[place])) continue;
    twin = siblings[place];
    nearest = distance;
  }
  return twin;
}

void split_off_branches(const Survey& survey, Layout& layout) {
  layout.middle = {survey.top};
  for (std::size_t next = 0; next < layout.middle.size(); ++next) {
    const std::vector<int>& children = survey[layout.middle[next]].children;
    for (const int child : children) {
      const Label label = survey[child].label;
      const bool named_middle = (label.role >= Role::kHips && label.role <= Role::kHead) || label.role == Role::kTail;
      const float aside = layout.left.dot(departure(survey, child));
      const int twin = twin_of(survey, child, layout.left);
      const bool lies_aside = twin != kNone || (std::abs(aside) > kAside * survey.size && !named_middle);
      if (children.size() > 1 &&
          (label.side != Side::kMiddle || (lies_aside && !holds_limbs(survey, child, layout.left)))) {
        layout.branches.push_back({child, aside < 0 ? Side::kRight : Side::kLeft, twin});
      } else {
        layout.middle.push_back(child);
      }
    }
  }
}

/// How far the limbs hang below the lowest place that one starts from.
float leg_room(const Survey& survey, const Layout& layout, const Vec3& up) {
  std::vector<float> starts;
  float lowest_tip = std::numeric_limits<float>::lowest();
  for (const Branch& branch : layout.branches) {
    if (survey[branch.top].reach < 0.5F * kLimbLike * survey.size) continue;
    starts.push_back(-up.dot(survey[branch.top].point));
    lowest_tip = std::max(lowest_tip, survey.tree_extent(branch.top, -up));
  }
  return starts.empty() ? 0 : lowest_tip - std::ranges::max(starts);
}

/// How likely a direction is to be up, before the limbs are looked at. A mesh is glTF's, which says that it is +Y.
float custom_lead(const Survey& survey, const Vec3& up) {
  const float depth = survey.tree_extent(survey.top, -up) / survey.size;
  const bool on_floor = std::abs(depth) < 0.05F && survey.tree_extent(survey.top, up) > 0.3F * survey.size;
  const float custom = up.y() > 0.7F ? 1 + static_cast<float>(survey.fleshed) : std::max(up.z(), 0.0F) * 2 - 2;
  return kCustomLead * survey.size * (custom + (on_floor ? 2.0F : 0.0F));
}

/// From the first fork to the furthest. A mean pose may sit or crawl, but its trunk still shows which way is up.
Vec3 along_trunk(const Survey& survey, const Layout& layout) {
  const Vec3 hips = survey[survey[layout.branches.front().top].parent].point;
  Vec3 trunk = Vec3::Zero();
  for (const Branch& branch : layout.branches) {
    const Vec3 way = survey[survey[branch.top].parent].point - hips;
    if (way.norm() > trunk.norm()) trunk = way;
  }
  return (trunk - trunk.dot(layout.left) * layout.left).normalized();
}

Vec3 upward(const Survey& survey, const Layout& layout) {
  const auto level = [&](const Vec3& axis) -> Vec3 {
    return (axis - axis.dot(layout.left) * layout.left).normalized();
  };
  if (survey.averaged && !along_trunk(survey, layout).isZero()) return along_trunk(survey, layout);
  Vec3 up = layout.left.unitOrthogonal();
  float most = std::numeric_limits<float>::lowest();
  for (const int axis : {1, 2, 0}) {
    if (std::abs(layout.left[axis]) > 0.75F) continue;
    for (const float sign : {1.0F, -1.0F}) {
      const Vec3 candidate = level(sign * Vec3::Unit(axis));
      const float room = leg_room(survey, layout, candidate) + custom_lead(survey, candidate);
      if (room <= most) continue;
      most = room;
      up = candidate;
    }
  }
  return up;
}

/// Positive if the names of the sides, the toes and the custom of the format agree with the layout.
float faces_forward(const Survey& survey, const Layout& layout) {
  const float ground = survey.tree_extent(survey.top, -layout.up);
  float names = 0;
  float toes = 0;
  for (const Branch& branch : layout.branches) {
    names += static_cast<float>(static_cast<int>(branch.side) * static_cast<int>(survey[branch.top].label.side));
    const std::vector<int> chain = survey.chain(branch.top);
    const auto is_low = [&](int joint) { return ground + layout.up.dot(survey[joint].point) < 0.1F * survey.size; };
    const auto ankle = std::ranges::find_if(chain, is_low);
    if (ankle != chain.end()) toes += layout.forward.dot(survey[chain.back()].tip - survey[*ankle].point);
  }
  float head = 0;
  for (const int joint : layout.middle) {
    const float ahead = layout.forward.dot(survey[joint].point - survey[layout.branches.front().top].point);
    if (survey[joint].label.role == Role::kHead) head = ahead;
  }
  // Toward +Z in a Y-up file, and toward -Y in a Z-up one.
  const float custom = layout.forward.z() - layout.forward.y();
  // Artists name sides as they see them, but captures do not.
  return (survey.fleshed ? 1.0F : 3.0F) * std::clamp(names, -1.0F, 1.0F) +
         std::clamp(10 * toes / survey.size, -1.2F, 1.2F) + std::clamp(3 * head / survey.size, -1.0F, 1.0F) +
         0.4F * custom;
}

}  // namespace

Quat Layout::orientation() const {
  Eigen::Matrix3f axes;
  axes << left, up, forward;
  return Quat(axes).normalized();
}

Layout find_layout(const Survey& survey, bool faces_z) {
  Layout layout;
  if (!faces_z) layout.left = sideways(survey);
  split_off_branches(survey, layout);
  if (faces_z) return layout;
  if (layout.branches.empty()) {
    layout.left = Vec3::UnitX();
    return layout;
  }
  layout.up = upward(survey, layout);
  layout.forward = layout.left.cross(layout.up);
  if (faces_forward(survey, layout) < 0) {
    layout.left = -layout.left;
    layout.forward = -layout.forward;
    for (Branch& branch : layout.branches) branch.side = static_cast<Side>(-static_cast<int>(branch.side));
  }
  return layout;
}

}  // namespace pegbar::motion
