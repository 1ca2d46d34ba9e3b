#include "rig/turning.hpp"

#include <cmath>

namespace pegbar::rig {
namespace {

/// Degrees of pitch. Up to the first, the order of the parts is that of a level camera, which the artist gave.
constexpr float kLevelOrder = 12;
constexpr float kPitchedOrder = 45;
/// The table sets the parts further apart in depth than they are, so height must count for more too.
constexpr float kHeightInOrder = 2;

/// From above a level limb its front gives way to its back this quickly, and this far behind its top: 22 degrees,
/// where no standard view lies.
constexpr float kRollOver = 6;
constexpr float kRollBehind = 0.41F;

constexpr float kAtRest = 1e-4F;

/// Degrees. A camera that is meant to be at a drawn angle may come out this far short of it.
constexpr float kHair = 1e-3F;

float yaw_of(const Vec3& direction) {
  return std::atan2(direction.x(), direction.z()) / radians(1);
}

/// From 0 up to 360.
float past(float from, float yaw) {
  const float angle = std::remainder(yaw - from, 360.0F);
  return angle < -kHair ? angle + 360 : std::max(angle, 0.0F);
}

/// In degrees.
float pitch_of(const Vec3& direction) {
  return std::asin(std::clamp(direction.y(), -1.0F, 1.0F)) / radians(1);
}

/// Tips the character back toward a camera that is over it, and flattens it, as if all its parts were on one card.
Affine lean_of(const Turning& turning, Vec3 middle, const Vec3& toward_camera) {
  const float tilt =
      radians(std::clamp(turning.tilt_share * pitch_of(toward_camera), -turning.tilt_limit, turning.tilt_limit));
  const Vec3 level = level_direction(yaw_of(toward_camera));
  Affine lean = Affine::Identity();
  lean.linear() -= turning.tilt_share * level * level.transpose();
  lean.linear().col(1) = std::cos(tilt) * Vec3::UnitY() - std::sin(tilt) * level;
  middle.y() = 0;
  lean.translation() = middle - lean.linear() * middle;
  return lean;
}

/// The direction along which a part that has moved has come nearer.
Vec3 sorting_direction(const Vec3& faced) {
  const float pitch = radians(pitch_of(faced) * smoothstep(kLevelOrder, kPitchedOrder, std::abs(pitch_of(faced))));
  return std::cos(pitch) * level_direction(yaw_of(faced)) + kHeightInOrder * std::sin(pitch) * Vec3::UnitY();
}

/// How the camera looks at one part.
struct Sight {
  Vec3 direction;  ///< In the bind space.
  float yaw = 0;
  float rise = 0;  ///< From -1 to 1.
  float depth = 0;
};

float table_depth(const std::vector<float>& yaws, const TurningPart& part, float yaw) {
  const auto before = std::ranges::min_element(yaws, {}, [&](float row) { return past(row, yaw); }) - yaws.begin();
  const auto after = (before + 1) % std::ssize(yaws);
  const float share = smoothstep(0, past(yaws[before], yaws[after]), past(yaws[before], yaw));
  return std::lerp(part.depths[before], part.depths[after], share);
}

Sight sight_of(const Turning& turning, const TurningPart& part, const Affine& carried, const Vec3& faced,
               const Vec3& sorted) {
  const Vec3 direction = (carried.linear().inverse() * faced).normalized();
  const float overhead = std::abs(direction.y());
  const float side = kRollOver * (part.broadside.normalized().dot(direction) + kRollBehind * overhead);
  const float yaw = yaw_of(direction + square(overhead) * std::clamp(side, -1.0F, 1.0F) * part.broadside);
  const Vec3 level = level_direction(yaw);
  const float pitch = std::atan2(direction.y(), level.dot(direction));
  return {direction, yaw, std::clamp(pitch / radians(kFullPitch), -1.0F, 1.0F),
          table_depth(turning.yaws, part, yaw) + sorted.dot(carried * part.centre) - level.dot(part.centre)};
}

std::vector<float> weights_of(const Sweep& sweep, float turned, float rise, bool at_rest) {
  std::vector<float> weights(sweep.mesh.morphs.size());
  const int steps = count(sweep.level) - 1;
  const float place = turned / std::abs(sweep.span) * static_cast<float>(steps);
  const auto add = [&](const std::vector<int>& targets, float amount) {
    for (int row = 0; row < count(targets); ++row) {
      const float share = std::max(1 - std::abs(place - static_cast<float>(row)), 0.0F);
      if (targets[row] != kNone) weights[targets[row]] += share * amount;
    }
  };
  add(sweep.level, 1);
  add(rise > 0 ? sweep.above : sweep.below, std::abs(rise));
  add(sweep.drawn, at_rest ? 1 : 0);
  return weights;
}

bool is_at_rest(const Skin& skin, std::span<const Affine> world) {
  for (int place = 0; place < count(skin.joints); ++place) {
    if (!(world[skin.joints[place]] * skin.inverse_binds[place]).matrix().isIdentity(kAtRest)) return false;
  }
  return true;
}

struct Coat {
  float depth = 0;
  int part = 0;
  float opacity = 1;
};

/// The opacity of a further coat under those that are there, by which `under` has this share of where it meets `over`.
float opacity_for(float share, int under, int over, std::span<const Coat> from_the_top) {
  float clear = 1;
  for (const Coat& coat : from_the_top) {
    if (coat.part == under) share -= clear * coat.opacity;
    if (coat.part == under || coat.part == over) clear *= 1 - coat.opacity;
  }
  return share <= 0 ? 0 : share / std::max(clear, share);
}

/// A part that lies just under a rival is painted again over it, faintly, so that they change places with no jump.
std::vector<Coat> coats_of(const Turning& turning, const std::vector<Sight>& sights) {
  using Placed = std::pair<float, int>;
  std::vector<std::pair<Placed, Placed>> close;
  for (const auto& [one, other] : turning.rivals) {
    const auto [under, over] = std::minmax({Placed(sights[one].depth, one), Placed(sights[other].depth, other)});
    if (over.first - under.first < turning.soft_depth) close.emplace_back(over, under);
  }
  std::ranges::sort(close, std::greater());
  std::vector<Coat> coats;
  for (const auto& [over, under] : close) {
    const float share = (1 - (over.first - under.first) / turning.soft_depth) / 2;
    coats.push_back({over.first, under.second, opacity_for(share, under.second, over.second, coats)});
  }
  for (int part = count(sights) - 1; part >= 0; --part) coats.push_back({sights[part].depth, part});
  std::ranges::reverse(coats);
  std::ranges::stable_sort(coats, {}, &Coat::depth);
  return coats;
}

}  // namespace

Vec3 level_direction(float yaw) {
  return {std::sin(radians(yaw)), 0, std::cos(radians(yaw))};
}

Affine facing(const TurningPart& part, float drawn_yaw, float yaw, const Vec3& direction) {
  Eigen::Matrix3f axes;
  axes << part.axes[0], part.axes[1], part.axes[2];
  const Eigen::Matrix3f to_ball = axes.inverse();
  const Vec3 level = (to_ball * level_direction(yaw)).normalized();
  const Vec3 seen = (to_ball * direction).normalized();
  const Vec3 axis = level.cross(seen);
  const Quat tip = Quat(1 + level.dot(seen), axis.x(), axis.y(), axis.z()).normalized();
  const Eigen::AngleAxisf round(radians(yaw_of(level) - yaw_of(to_ball * level_direction(drawn_yaw))), Vec3::UnitY());
  Affine map = Affine::Identity();
  map.linear() = axes * (tip * round).toRotationMatrix() * to_ball;
  map.translation() = part.centre - map.linear() * part.centre;
  return map;
}

Turned turn_toward(const Character& character, const Pose& pose, std::span<const Affine> world,
                   const Vec3& toward_camera) {
  if (!character.turning) return {};
  const Turning& turning = *character.turning;
  std::vector<Affine> carried;
  Box3 centres;
  for (const Part& part : character.parts) {
    const TurningPart& own = turning.parts[carried.size()];
    const Skin& skin = character.skins[part.skin];
    centres.extend(carried.emplace_back(world[skin.joints[own.joint]] * skin.inverse_binds[own.joint]) * own.centre);
  }
  Turned turned{{}, lean_of(turning, centres.center(), toward_camera)};
  const Vec3 faced = (turned.lean.linear().inverse() * toward_camera).normalized();
  const Vec3 sorted = sorting_direction(faced);
  std::vector<Sight> sights;
  for (const TurningPart& part : turning.parts) {
    const Sight sight = sight_of(turning, part, carried[sights.size()], faced, sorted);
    // A joint that is scaled to nothing has no direction, and nothing to show.
    sights.push_back(std::isfinite(sight.depth) ? sight : Sight{Vec3::UnitZ()});
  }
  const bool at_rest = std::ranges::all_of(character.skins, [&](const Skin& skin) { return is_at_rest(skin, world); });

  std::vector<std::vector<Showing>> by_part(sights.size());
  for (int index = 0; index < count(turning.sweeps); ++index) {
    const Sweep& sweep = turning.sweeps[index];
    const Sight& sight = sights[sweep.part];
    const float along = past(sweep.yaw + std::min(sweep.span, 0.0F), sight.yaw);
    const PartState& state = pose.parts[sweep.part];
    if (along >= std::abs(sweep.span) - kHair || !state.visible || state.shown != sweep.alternate) continue;
    const float away = sweep.span > 0 ? along : -sweep.span - along;
    by_part[sweep.part].push_back({index, weights_of(sweep, away, sight.rise, at_rest),
                                   facing(turning.parts[sweep.part], sweep.yaw, sight.yaw, sight.direction), away});
  }
  for (const Coat& coat : coats_of(turning, sights)) {
    for (const Showing& showing : by_part[coat.part]) turned.showings.emplace_back(showing).opacity = coat.opacity;
  }
  return turned;
}

}  // namespace pegbar::rig
