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
#include "ops/puppet_motion.hpp"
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

/// Puts a character's new clips ahead of those that it has.
class Animator {
 public:
  Animator(Character& character, const AnimateRequest& request, const Progress& progress)
      : character_(character), original_(character), request_(request), progress_(progress) {
    // A BVH file's frames are its one clip, which is what is being replaced.
    if (is_bvh(request.character)) character.clips.clear();
  }

  void add_motions(std::span<const fs::path> files) {
    if (files.empty()) return;
    if (original_.puppet) return add_flat_motions(files);
    const Hints hints = find_hints(request_.hints, request_.character, request_.character.stem().string());
    SpringOptions springs = request_.springs;
    springs.loose = hints.loose;
    const motion::Body body = motion::study_body(original_);
    const Performer performer{original_, body, hints.joints, request_.arm_space};
    for (const fs::path& file : files) {
      for (Performance& performance : perform(file, performer, request_.clip, request_.yaw, progress_)) {
        progress_.report("adding springs", 0.7);
        if (std::string fit = finish(performer, request_, springs_for(performance, springs, file), performance);
            !fit.empty())
          report.fit = std::move(fit);
        Clip clip = motion::to_clip(character_, body, performance.take, performance.name);
        clip.tracks.append_range(performance.extras);
        motion::add_stretch_tracks(character_, body, performance.take, clip);
        add(std::move(clip), file);
      }
    }
  }

  /// Keys join the clip that is asked for or has their name, and otherwise make a new one.
  void add_keys(const fs::path& file) {
    const KeyedClip keyed = formats::read_keyed_clip(file);
    const std::string name = request_.clip.value_or(keyed.name);
    auto clip = std::ranges::find(character_.clips, name, &Clip::name);
    if (clip == character_.clips.end())
      clip = character_.clips.insert(character_.clips.begin() + report.made++, {name, {}});
    std::vector<std::string> warnings;
    concerning(file, [&] {
      key_poses(character_, keyed, *clip, warnings);
      key_looks(character_, keyed, *clip);
    });
    report.warnings.append_range(about(file, warnings));
  }

  AnimateReport report;

 private:
  void add_flat_motions(std::span<const fs::path> files) {
    const SpringOptions& springs = request_.springs;
    if (springs.squash.value_or(0) > 0 || !springs.squash_like.empty()) {
      throw InputError("{}: is flat, and its parts do not stretch; leave out the squash", request_.character.string());
    }
    for (const fs::path& file : files) {
      for (Clip& clip : puppet_clips(original_, file, request_, progress_)) add(std::move(clip), file);
    }
  }

  SpringOptions springs_for(const Performance& performance, SpringOptions springs, const fs::path& file) {
    if (is_squashed(original_, performance) && (springs.squash.value_or(0) > 0 || !springs.squash_like.empty())) {
      springs.squash = 0;
      springs.squash_like.clear();
      report.warnings.push_back(
          fmt::format("{}: '{}' has squash already, and keeps it; for another amount, start from the plain motion",
                      file.string(), performance.name));
    }
    return springs;
  }

  void add(Clip clip, const fs::path& file) {
    const bool is_own = fs::equivalent(file, request_.character);
    if (request_.clip || is_own) make_room(character_, report.made, clip.name, is_own);
    const std::string wanted = std::exchange(clip.name, unused_name(clip.name, character_.clips));
    if (clip.name != wanted) {
      report.warnings.push_back(
          fmt::format("{}: there is a clip named '{}' already, so this one is '{}'; to replace it, give --clip",
                      file.string(), wanted, clip.name));
    }
    character_.clips.insert(character_.clips.begin() + report.made++, std::move(clip));
  }

  Character& character_;
  Character original_;
  const AnimateRequest& request_;
  const Progress& progress_;
};

}  // namespace

bool holds_keys(const fs::path& motion) {
  return formats::names_a_keyed_clip(motion);
}

AnimateReport animate_character(Character& character, const AnimateRequest& request, const Progress& progress) {
  if (character.joints.empty())
    throw InputError("{}: has no joints to move; use a rigged character", request.character.string());
  Animator animator(character, request, progress);
  std::vector<fs::path> motions = request.motions;
  const auto keys = std::ranges::stable_partition(motions, std::not_fn(holds_keys));
  animator.add_motions({motions.begin(), keys.begin()});
  for (const fs::path& file : keys) animator.add_keys(file);
  return animator.report;
}

AnimateReport animate_file(const AnimateRequest& request, const Progress& progress) {
  for (const fs::path& file : request.motions) check_not_overwritten(request, file);
  check_not_overwritten(request, request.springs.squash_like);
  PendingFile output(request.output);
  progress.report("reading", 0);
  auto [character, warnings] = open_character(request.character, {}, Textures::kIfImported);
  AnimateReport report = animate_character(character, request, progress);
  report.warnings.append_range(about(request.character, warnings));
  if (report.made > 1 && is_bvh(request.output)) {
    throw InputError("{}: BVH holds one clip, and there are {}; pick one with --clip, or write a .glb",
                     request.output.string(), report.made);
  }
  progress.report("writing", 0.9);
  output.write(encode_character(character, request.character, request.output, character.clips.data()));
  progress.report("writing", 1);
  output.commit();
  return report;
}

}  // namespace pegbar::ops
