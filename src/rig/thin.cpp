#include "rig/thin.hpp"

namespace pegbar::rig {
namespace {

constexpr float kArmsLength = 0.25F;  // Metres, for a character one tall.
constexpr float kColourTolerance = 5e-4F;

/// A column for each time.
using Samples = Eigen::MatrixXf;

/// Marks the keys that straight lines need between the first and the last, by Douglas and Peucker's method.
std::vector<bool> corners_of(const std::vector<float>& times, const Samples& values, float tolerance) {
  std::vector<bool> kept(times.size());
  kept.front() = kept.back() = true;
  for (std::vector<std::pair<int, int>> spans{{0, count(times) - 1}}; !spans.empty();) {
    const auto [from, to] = spans.back();
    spans.pop_back();
    int worst = kNone;
    float farthest = tolerance;
    for (int key = from + 1; key < to; ++key) {
      const float share = (times[key] - times[from]) / (times[to] - times[from]);
      const float miss =
          ((1 - share) * values.col(from) + share * values.col(to) - values.col(key)).cwiseAbs().maxCoeff();
      if (miss > farthest) std::tie(worst, farthest) = std::pair(key, miss);
    }
    if (worst == kNone) continue;
    kept[worst] = true;
    spans.insert(spans.end(), {{from, worst}, {worst, to}});
  }
  return kept;
}

Track track_through(Channel channel, int target, const std::vector<float>& times, const Samples& values,
                    float tolerance) {
  std::vector<bool> kept(times.size());
  kept.front() = kept.back() = true;
  bool glides = false;
  for (int key = 1, held = 0; key < count(times); ++key) {
    if ((values.col(key) - values.col(held)).cwiseAbs().maxCoeff() <= tolerance) continue;
    glides = glides || (times[key] - times[key - 1] > 2 * kInstant && channel < Channel::kOrder);
    kept[held = key] = true;
  }
  if (glides) kept = corners_of(times, values, tolerance);
  Track track{channel, target, glides ? Interpolation::kLinear : Interpolation::kStep, {}, {}};
  for (int key = 0; key < count(times); ++key) {
    if (!kept[key]) continue;
    track.times.push_back(times[key]);
    track.values.insert(track.values.end(), values.col(key).data(), values.col(key).data() + values.rows());
  }
  return track;
}

std::span<const float> joint_value(const Transform& joint, Channel channel) {
  if (channel == Channel::kRotation) return {joint.rotation.coeffs().data(), 4};
  if (channel == Channel::kTranslation) return {joint.translation.data(), 3};
  return {channel == Channel::kScale ? joint.scale.data() : joint.shear.data(), 3};
}

/// `whole` lends room for a value that is kept as an integer.
std::span<const float> value_in(const Pose& pose, Channel channel, int target, float& whole) {
  if (channel <= Channel::kShear) return joint_value(pose.joints[target], channel);
  const PartState& part = pose.parts[target];
  if (channel == Channel::kMorphWeights) return part.morph_weights;
  if (channel == Channel::kTint) return {part.tint.data(), 4};
  const std::array wholes{part.order, static_cast<int>(part.visible), part.shown, static_cast<int>(part.blend)};
  whole = static_cast<float>(wholes[static_cast<int>(channel) - static_cast<int>(Channel::kOrder)]);
  return {&whole, 1};
}

/// The rest pose's value, and then those of the poses.
Samples samples_of(const Pose& rest, const std::vector<Pose>& poses, Channel channel, int target) {
  float whole = 0;
  Samples values(value_in(rest, channel, target, whole).size(), poses.size() + 1);
  for (int key = 0; key <= count(poses); ++key) {
    std::ranges::copy(value_in(key == 0 ? rest : poses[key - 1], channel, target, whole), values.col(key).data());
    if (channel == Channel::kRotation && key > 0 && values.col(key).dot(values.col(key - 1)) < 0) values.col(key) *= -1;
  }
  return values;
}

}  // namespace

Clip clip_through(const Character& character, const std::vector<float>& times, const std::vector<Pose>& poses,
                  float tolerance) {
  const Pose rest = rest_pose(character);
  const float unitless = tolerance / kArmsLength;
  const std::array within{tolerance, unitless / 2, unitless, unitless, 4 * unitless, kColourTolerance};
  Clip clip;
  for (int number = 0; number <= static_cast<int>(Channel::kBlend); ++number) {
    const auto channel = static_cast<Channel>(number);
    const float allowed = number < count(within) ? within[number] : 0;
    for (int target = 0; target < (channel <= Channel::kShear ? count(rest.joints) : count(rest.parts)); ++target) {
      const Samples values = samples_of(rest, poses, channel, target);
      const bool moves = values.rows() > 0 && (values.colwise() - values.col(0)).cwiseAbs().maxCoeff() > allowed;
      // The first track is kept even so, to give the clip its length.
      if (moves || clip.tracks.empty()) {
        clip.tracks.push_back(track_through(channel, target, times, values.rightCols(count(times)), allowed));
      }
    }
  }
  return clip;
}

}  // namespace pegbar::rig
