#include "ops/animate.hpp"

#include "core/error.hpp"
#include "formats/keyed_clip.hpp"
#include "motion/loop.hpp"
#include "motion/spring/stretch.hpp"
#include "motion/travel.hpp"
#include "ops/character_file.hpp"
#include "ops/hints_file.hpp"
#include "ops/motion_file.hpp"
#include "ops/named.hpp"
#include "ops/swaps.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;

/// Keeps the keys from `first` on, as many as the take has frames.
void trim(Track& track, int first, const motion::Take& take) {
  const std::ptrdiff_t size = rig::value_size(track);
  track.values.erase(track.values.begin(), track.values.begin() + first * size);
  track.values.resize(take.frames.size() * size);
  track.times.resize(take.frames.size());
}

/// Loops, turns and springs a performance as asked. Gives the report of the springs' fit.
std::string finish(const Performer& performer, const AnimateRequest& request, const SpringOptions& springs,
                   Performance& performance) {
  const motion::Body& body = performer.body;
  motion::Take& take = performance.take;
  const int first = request.loop ? motion::close_loop(body, take) : 0;
  if (request.travel != Travel::kAsGiven) {
    motion::step_off_treadmill(body, take);
    motion::face_forward(body, take);
  }
  std::string fit = apply_springs(performer.character, body, take, springs);
  if (request.travel == Travel::kInPlace) motion::keep_in_place(body, take);
  motion::carry_root(body, take);
  if (performance.padded && !request.loop) take.frames.pop_back();
  for (Track& extra : performance.extras) trim(extra, first, take);
  return fit;
}

bool is_squashed(const Character& character, const Performance& performance) {
  return std::ranges::any_of(performance.extras, [&](const Track& track) {
    const auto varies = [&](float scale) { return std::abs(scale - track.values.front()) > 0.01F; };
    return track.channel == Channel::kScale && motion::is_stretch_leaf(character.joints[track.target]) &&
           std::ranges::any_of(track.values, varies);
  });
}

/// The output may take the character's place, since it holds all that that did.
void check_not_overwritten(const AnimateRequest& request, const fs::path& source) {
  std::error_code missing;
  if (!fs::equivalent(source, request.character, missing)) check_spared(source, request.output);
}

/// Removes the clip that a new one of this name takes the place of. The first `made` clips are new themselves.
void make_room(Character& character, int made, const std::string& name, bool or_nameless) {
  const auto old = std::find_if(character.clips.begin() + made, character.clips.end(), [&](const Clip& clip) {
    return clip.name == name || (or_nameless && clip.name.empty());
  });
  if (old != character.clips.end()) character.clips.erase(old);
}

/// Keys join the clip that is asked for or has their name, and otherwise make a new one after the first `made`.
void add_keys(Character& character, const fs::path& file, const std::optional<std::string>& wanted, int& made) {
  const KeyedClip keyed = formats::read_keyed_clip(file);
  const std::string name = wanted.value_or(keyed.name);
  auto clip = std::ranges::find(character.clips, name, &Clip::name);
  if (clip == character.clips.end()) clip = character.clips.insert(character.clips.begin() + made++, {name, {}});
  concerning(file, [&] { key_swaps(character, keyed, *clip); });
}

}  // namespace

bool holds_keys(const fs::path& motion) {
  return formats::names_a_keyed_clip(motion);
}

AnimateReport animate_file(const AnimateRequest& request, const Progress& progress) {
  for (const fs::path& file : request.motions) check_not_overwritten(request, file);
  check_not_overwritten(request, request.springs.squash_like);
  PendingFile output(request.output);
  progress.report("reading", 0);
  const Character original = read_character(request.character);
  if (original.joints.empty())
    throw InputError("{}: has no joints to move; use a rigged character", request.character.string());
  const Hints hints = find_hints(request.hints, request.character, request.character.stem().string());
  SpringOptions springs = request.springs;
  springs.loose = hints.loose;
  const motion::Body body = motion::study_body(original);
  const Performer performer{original, body, hints.joints, request.arm_space};

  Character character = original;
  // A BVH file's frames are its one clip, which is what is being replaced.
  if (is_bvh(request.character)) character.clips.clear();
  AnimateReport report;
  int made = 0;
  std::vector<fs::path> motions = request.motions;
  const auto keys = std::ranges::stable_partition(motions, std::not_fn(holds_keys));
  for (const fs::path& file : std::span(motions.begin(), keys.begin())) {
    for (Performance& performance : perform(file, performer, request.clip, request.yaw, progress)) {
      progress.report("adding springs", 0.7);
      SpringOptions own = springs;
      if (is_squashed(original, performance) && (springs.squash.value_or(0) > 0 || !springs.squash_like.empty())) {
        own.squash = 0;
        own.squash_like.clear();
        report.warnings.push_back(
            fmt::format("{}: '{}' has squash already, and keeps it; for another amount, start from the plain motion",
                        file.string(), performance.name));
      }
      if (std::string fit = finish(performer, request, own, performance); !fit.empty()) report.fit = std::move(fit);
      const bool is_own = fs::equivalent(file, request.character);
      if (request.clip || is_own) make_room(character, made, performance.name, is_own);
      const std::string name = unused_name(performance.name, character.clips);
      if (name != performance.name) {
        report.warnings.push_back(
            fmt::format("{}: there is a clip named '{}' already, so this one is '{}'; to replace it, give --clip",
                        file.string(), performance.name, name));
      }
      Clip clip = motion::to_clip(character, body, performance.take, name);
      clip.tracks.insert(clip.tracks.end(), performance.extras.begin(), performance.extras.end());
      motion::add_stretch_tracks(character, body, performance.take, clip);
      character.clips.insert(character.clips.begin() + made++, std::move(clip));
    }
  }
  for (const fs::path& file : keys) add_keys(character, file, request.clip, made);
  if (made > 1 && is_bvh(request.output)) {
    throw InputError("{}: BVH holds one clip, and there are {}; pick one with --clip, or write a .glb",
                     request.output.string(), made);
  }
  progress.report("writing", 0.9);
  output.write(encode_character(character, request.character, request.output, character.clips.data()));
  progress.report("writing", 1);
  output.commit();
  return report;
}

}  // namespace pegbar::ops
