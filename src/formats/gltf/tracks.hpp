#pragma once

#include <optional>

#include "formats/gltf/accessors.hpp"
#include "model/character.hpp"

namespace pegbar::formats::gltf {

/// What an animation channel drives, unless that is an extension's business.
std::optional<Channel> channel_of(const tinygltf::AnimationChannel& channel);

/// A channel's keys, unchecked, with its node as the target.
Track read_track(AccessorReader& accessors, const tinygltf::Animation& animation,
                 const tinygltf::AnimationChannel& channel);

/// Refuses a track that does not fit the character or whose times fall. Parts two keys that share a time.
Track checked(Track track, const Character& character);

/// The tracks that have an effect: glTF allows one for each target, and the last is the one that counts.
std::vector<Track> live_tracks(const Clip& clip);

/// A track in glTF's terms.
struct Sampling {
  Track track;
  std::string path;
  std::string interpolation;
  int type = 0;  ///< Of the values' accessor.
};

/// For a track of translation, rotation, scale or morph weights, which must have a key.
Sampling sampling_of(Track track);

/// Drives each of `nodes` by such a track.
void add_track(tinygltf::Model& model, Track track, const std::vector<int>& nodes, tinygltf::Animation& animation);

}  // namespace pegbar::formats::gltf
