#include "ops/puppet_motion.hpp"

#include "core/error.hpp"
#include "motion/lift/stand_in.hpp"
#include "motion/loop.hpp"
#include "motion/puppet/keys.hpp"
#include "motion/puppet/lead.hpp"
#include "motion/travel.hpp"
#include "ops/motion_file.hpp"

namespace pegbar::ops {
namespace {

Clip clip_after(const Character& character, const motion::Puppet& puppet, const motion::Lead& lead, Travel travel) {
  check_clip_size(count(lead.frames), character.joints.size());
  std::vector<motion::PuppetPose> poses = motion::follow_lead(puppet, lead);
  const double gone = travel == Travel::kInPlace ? poses.back().place.x() - poses.front().place.x() : 0;
  std::vector<float> times(poses.size());
  for (int frame = 1; frame < count(poses); ++frame) {
    times[frame] = static_cast<float>(frame / lead.rate);
    poses[frame].place.x() -= gone * frame / (count(poses) - 1);
  }
  return motion::clip_of(character, puppet, times, poses);
}

Clip clip_after(const Character& character, const motion::Puppet& puppet, const motion::Body& body, motion::Take take,
                const AnimateRequest& request, float yaw) {
  if (request.loop) motion::close_loop(body, take);
  const bool was_in_place = motion::step_off_treadmill(body, take);
  motion::face_forward(body, take);
  motion::turn_take(body, take, body.facing.inverse());
  const Travel travel = was_in_place && request.travel == Travel::kAsGiven ? Travel::kInPlace : request.travel;
  return clip_after(character, puppet, motion::lead_of(body, take, puppet, yaw), travel);
}

}  // namespace

std::vector<Clip> puppet_clips(const Character& character, const std::filesystem::path& file,
                               const AnimateRequest& request, const Progress& progress) {
  const motion::Puppet puppet = motion::puppet_of(character);
  std::vector<Clip> clips;
  const std::optional<Character> source = read_motion_source(file);
  if (!source) {
    const motion::Body& body = motion::stand_in();
    const Performance lifted = lift_track_file(file, {character, body, {}, 0}, request.clip, 0, progress);
    clips.push_back(
        concerning(file, [&] { return clip_after(character, puppet, body, lifted.take, request, puppet.yaw); }));
    clips.back().name = lifted.name;
    return clips;
  }
  return concerning(file, [&] {
    const motion::Body body = source->puppet ? motion::Body() : motion::study_body(*source);
    for (const auto& [name, clip] : chosen_clips(*source, file, request.clip)) {
      progress.report("retargeting", 0.1 + 0.7 * count(clips) / count(source->clips));
      if (source->puppet) {
        clips.push_back(clip_after(character, puppet, motion::lead_of(*source, *clip, puppet), request.travel));
        for (Track track : clip->tracks) {
          track.target = extra_target(*source, track, character, {});
          const bool is_shared = track.channel != Channel::kOrder || source->parts.size() == character.parts.size();
          if (track.target != kNone && is_shared) clips.back().tracks.push_back(std::move(track));
        }
      } else {
        clips.push_back(clip_after(character, puppet, body, source_take(*source, body, *clip, file), request,
                                   puppet.yaw + request.yaw));
      }
      clips.back().name = name;
    }
    return clips;
  });
}

void key_poses(const Character& character, const KeyedClip& keyed, Clip& clip, std::vector<std::string>& warnings) {
  const auto posed = std::ranges::find_if(keyed.keys, [](const ClipKey& key) { return key.pose.has_value(); });
  if (posed == keyed.keys.end()) return;
  if (!character.puppet) {
    throw InputError(
        R"(the key at frame {} is a puppet's pose, and the character is not flat; build it with --method puppet, or key only "show")",
        posed->frame);
  }
  const motion::Puppet puppet = motion::puppet_of(character);
  const std::vector<motion::PuppetKey> keys = motion::make_keys(character, puppet, keyed, warnings);
  std::erase_if(clip.tracks, [](const Track& track) { return track.channel <= Channel::kShear; });
  clip.tracks.append_range(motion::bake_keys(character, puppet, keys, keyed.rate, keyed.frames).tracks);
}

}  // namespace pegbar::ops
