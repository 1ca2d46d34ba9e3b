#include "formats/gltf/tracks.hpp"

#include <cmath>
#include <map>

#include "rig/pose.hpp"

namespace pegbar::formats::gltf {
namespace {

struct Path {
  Channel channel;
  std::string_view name;
  int type;
};

constexpr std::array<Path, 4> kPaths = {{{Channel::kTranslation, "translation", TINYGLTF_TYPE_VEC3},
                                         {Channel::kRotation, "rotation", TINYGLTF_TYPE_VEC4},
                                         {Channel::kScale, "scale", TINYGLTF_TYPE_VEC3},
                                         {Channel::kMorphWeights, "weights", TINYGLTF_TYPE_SCALAR}}};
// In the order of Interpolation.
constexpr std::array<std::string_view, 3> kInterpolations = {"STEP", "LINEAR", "CUBICSPLINE"};

std::vector<float> flattened(const Eigen::MatrixXd& values) {
  return {values.data(), values.data() + values.size()};
}

int values_per_key(const Track& track, const Character& character) {
  if (track.channel <= Channel::kShear) {
    item(character.joints, track.target, "joint");
    return track.channel == Channel::kRotation ? 4 : 3;
  }
  const Part& part = item(character.parts, track.target, "part");
  if (track.channel == Channel::kMorphWeights) return count(part.morph_weights);
  return track.channel == Channel::kTint ? 4 : 1;
}

void normalise_rotations(Track& track) {
  const int stride = track.interpolation == Interpolation::kCubic ? 12 : 4;
  for (int i = stride == 12 ? 4 : 0; i < count(track.values); i += stride) {
    Eigen::Map<Vec4> rotation(&track.values[i]);
    rotation = std::isnormal(rotation.squaredNorm()) ? rotation.normalized() : Vec4::UnitW();
  }
}

}  // namespace

std::optional<Channel> channel_of(const tinygltf::AnimationChannel& channel) {
  const auto* const path = std::ranges::find(kPaths, channel.target_path, &Path::name);
  // A channel that an extension defines has no node.
  if (channel.target_node == kNone) return std::nullopt;
  if (path == kPaths.end()) refuse("a clip drives the unknown property '{}'", channel.target_path);
  return path->channel;
}

Track read_track(AccessorReader& accessors, const tinygltf::Animation& animation,
                 const tinygltf::AnimationChannel& channel) {
  const Path& path = *std::ranges::find(kPaths, channel.target_path, &Path::name);
  const tinygltf::AnimationSampler& sampler = item(animation.samplers, channel.sampler, "animation sampler");
  const auto* const interpolation = std::ranges::find(kInterpolations, sampler.interpolation);
  if (interpolation == kInterpolations.end()) refuse("a clip has the unknown interpolation {}", sampler.interpolation);
  return {.channel = path.channel,
          .target = channel.target_node,
          .interpolation = static_cast<Interpolation>(interpolation - kInterpolations.begin()),
          .times = flattened(accessors.read(sampler.input, 1)),
          .values = flattened(accessors.read(sampler.output, tinygltf::GetNumComponentsInType(path.type)))};
}

Track checked(Track track, const Character& character) {
  const std::size_t per_key =
      values_per_key(track, character) * (track.interpolation == Interpolation::kCubic ? 3UL : 1UL);
  if (track.values.size() != track.times.size() * per_key) {
    refuse("a track has {} numbers for {} keys of {} each", track.values.size(), track.times.size(), per_key);
  }
  if (!std::ranges::is_sorted(track.times)) refuse("the times of a track's keys do not rise");
  // Some exporters write a jump as two keys at one time.
  for (int i = 1; i < count(track.times); ++i) {
    track.times[i] = std::max(track.times[i], std::nextafter(track.times[i - 1], std::numeric_limits<float>::max()));
  }
  return track;
}

std::vector<Track> live_tracks(const Clip& clip) {
  std::map<std::pair<Channel, int>, int> places;
  std::vector<Track> tracks;
  for (const Track& track : clip.tracks) {
    if (track.values.empty()) continue;
    const auto [place, is_new] = places.try_emplace({track.channel, track.target}, count(tracks));
    if (is_new) tracks.emplace_back();
    tracks[place->second] = track;
  }
  return tracks;
}

Sampling sampling_of(Track track) {
  // glTF has no cubic of one key.
  if (track.times.size() == 1) {
    const Eigen::VectorXf value = rig::sample(track, 0);
    track.values.assign(value.begin(), value.end());
    track.interpolation = Interpolation::kStep;
  }
  if (track.channel == Channel::kRotation) normalise_rotations(track);
  const Path& path = *std::ranges::find(kPaths, track.channel, &Path::channel);
  const std::string interpolation(kInterpolations[static_cast<int>(track.interpolation)]);
  return {std::move(track), std::string(path.name), interpolation, path.type};
}

void add_track(tinygltf::Model& model, Track track, const std::vector<int>& nodes, tinygltf::Animation& animation) {
  if (nodes.empty()) return;
  const Sampling sampling = sampling_of(std::move(track));
  tinygltf::AnimationSampler sampler;
  sampler.input = add_floats(model, sampling.track.times, TINYGLTF_TYPE_SCALAR);
  sampler.output = add_floats(model, sampling.track.values, sampling.type);
  sampler.interpolation = sampling.interpolation;
  tinygltf::AnimationChannel channel;
  channel.sampler = add(animation.samplers, std::move(sampler));
  channel.target_path = sampling.path;
  for (const int node : nodes) {
    channel.target_node = node;
    animation.channels.push_back(channel);
  }
}

}  // namespace pegbar::formats::gltf
