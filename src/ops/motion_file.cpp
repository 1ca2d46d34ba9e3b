#include "ops/motion_file.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "formats/point_track.hpp"
#include "motion/lift/lift.hpp"
#include "motion/loop.hpp"
#include "motion/puppet/cast.hpp"
#include "motion/retarget/match.hpp"
#include "motion/retarget/retarget.hpp"
#include "ops/character_file.hpp"
#include "ops/named.hpp"
#include "rig/frames.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;

/// Whether a name is one that exporters give to every clip, such as `mixamo.com` or `Take 001`.
bool is_stock_name(const std::string& name) {
  return std::ranges::all_of(words_of(name), [](const std::string& word) {
    return std::isdigit(static_cast<unsigned char>(word.front())) != 0 ||
           among(word, " mixamo com take layer base armature action animation anim clip scene unreal ");
  });
}

std::string default_name(const Character& source, const Clip& clip, const fs::path& file) {
  const bool by_file = clip.name.empty() || (source.clips.size() == 1 && is_stock_name(clip.name));
  return by_file ? file.stem().string() : clip.name;
}

std::vector<Track> extras_of(const Character& source, const Clip& clip, const Character& character,
                             const std::vector<int>& twins, int keys) {
  const rig::Frames frames = rig::frames_of(clip);
  std::vector<Track> extras;
  for (const Track& track : clip.tracks) {
    const int target = extra_target(source, track, character, twins);
    if (target == kNone) continue;
    Track extra{track.channel, target, std::min(track.interpolation, Interpolation::kLinear), {}, {}};
    for (int key = 0; key < keys; ++key) {
      const Eigen::VectorXf value = rig::sample(track, frames.time(key % frames.count));
      extra.times.push_back(static_cast<float>(key * frames.step));
      extra.values.insert(extra.values.end(), value.begin(), value.end());
    }
    extras.push_back(std::move(extra));
  }
  return extras;
}

std::vector<Performance> retarget_clips(const Character& source, const fs::path& file, const Performer& performer,
                                        const std::optional<std::string>& wanted, const Progress& progress) {
  const auto clips = chosen_clips(source, file, wanted);
  const motion::Body body = motion::study_body(source);
  const std::vector<int> twins = motion::same_rig(body, performer.body);
  std::vector<Performance> performances;
  for (const auto& [name, clip] : clips) {
    progress.report("retargeting", 0.1 + 0.5 * count(performances) / count(clips));
    check_clip_size(rig::frames_of(*clip).count, performer.character.joints.size());
    motion::Take take = source_take(source, body, *clip, file);
    Performance& performance = performances.emplace_back();
    performance.name = name;
    performance.padded = motion::notice_loop(body, take);
    performance.take = motion::retarget(body, take, performer.body, performer.overrides, performer.arm_space);
    performance.extras = extras_of(source, *clip, performer.character, twins, count(take.frames));
  }
  return performances;
}

Performance lift_track(const PointTrack& track, const std::string& name, const Performer& performer, float yaw,
                       const Progress& progress) {
  check_clip_size(count(track.frames), performer.character.joints.size());
  Performance lifted{name, motion::lift(track, performer.body, yaw, performer.overrides, progress), false, {}};
  lifted.padded = motion::notice_loop(performer.body, lifted.take);
  return lifted;
}

}  // namespace

void check_clip_size(int frames, std::size_t joints) {
  if (frames * static_cast<std::int64_t>(joints) > limits::kClipKeys) {
    throw InputError("{} frames of {} joints are past the limit of {} in all; cut it into shorter clips", frames,
                     joints, limits::kClipKeys);
  }
}

int extra_target(const Character& source, const Track& track, const Character& character,
                 const std::vector<int>& twins) {
  if (track.channel < Channel::kScale || track.times.empty()) return kNone;
  if (track.channel < Channel::kMorphWeights) {
    const auto twin = std::ranges::find(twins, track.target);
    return twin == twins.end() ? kNone : static_cast<int>(twin - twins.begin());
  }
  const Part& part = source.parts[track.target];
  const auto found = std::ranges::find_if(character.parts, [&](const Part& other) {
    return other.name == part.name && other.morph_weights.size() == part.morph_weights.size() &&
           other.alternates.size() == part.alternates.size();
  });
  return found == character.parts.end() ? kNone : static_cast<int>(found - character.parts.begin());
}

std::optional<Character> read_motion_source(const fs::path& file) {
  if (formats::is_cutout(file)) return import_cutout(file, {{.pictures = false}}).character;
  if (holds_a_character(file)) return read_character(file);
  if (extension_of(file) == ".json") return std::nullopt;
  throw InputError("{}: is not named as a motion; use a .bvh, a .glb, a .gltf, or a 2D track or a cutout in .json",
                   file.string());
}

std::vector<std::pair<std::string, const Clip*>> chosen_clips(const Character& source, const fs::path& file,
                                                              const std::optional<std::string>& wanted) {
  if (source.clips.empty())
    throw InputError("it holds no motion; export it with its frames or, if it is the character, give it first");
  if (wanted && source.clips.size() == 1) return {{*wanted, source.clips.data()}};
  const auto named = [&](const Clip& clip) { return std::pair(default_name(source, clip, file), &clip); };
  return wanted ? std::vector{named(find_named(source.clips, *wanted, "clip"))} : mapped(source.clips, named);
}

motion::Take source_take(const Character& source, const motion::Body& body, const Clip& clip, const fs::path& file) {
  check_clip_size(rig::frames_of(clip).count, source.joints.size());
  motion::Take take = motion::to_take(source, body, clip);
  // An authored clip may open on a held pose and cut away from it.
  if (is_bvh(file)) motion::drop_calibration(body, take);
  return take;
}

Performance lift_track_file(const fs::path& file, const Performer& performer, const std::optional<std::string>& name,
                            float yaw, const Progress& progress) {
  const PointTrack track = formats::read_point_track(file);
  return concerning(file,
                    [&] { return lift_track(track, name.value_or(file.stem().string()), performer, yaw, progress); });
}

std::vector<Performance> perform(const fs::path& file, const Performer& performer,
                                 const std::optional<std::string>& clip, float yaw, const Progress& progress) {
  const std::optional<Character> source = read_motion_source(file);
  if (!source) return {lift_track_file(file, performer, clip, yaw, progress)};
  return concerning(file, [&] {
    if (!source->puppet) return retarget_clips(*source, file, performer, clip, progress);
    const auto clips = chosen_clips(*source, file, clip);
    return mapped(clips, [&](const auto& named) {
      return lift_track(motion::track_of(*source, *named.second), named.first, performer, source->puppet->yaw + yaw,
                        progress);
    });
  });
}

}  // namespace pegbar::ops
