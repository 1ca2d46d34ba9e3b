#include "ops/pose.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/sketch.hpp"
#include "motion/puppet/keys.hpp"
#include "motion/sketch/storyboard.hpp"
#include "motion/spring/stretch.hpp"
#include "motion/travel.hpp"
#include "ops/character_file.hpp"
#include "ops/named.hpp"
#include "ops/page_framings.hpp"
#include "rig/pose.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;

std::string description(const motion::SketchedPose& pose) {
  const std::string limbs = fmt::format("{} limb{}", pose.limbs, pose.limbs == 1 ? "" : "s");
  const std::string_view manner = pose.traced ? "in the character's proportions" : "in proportions of its own";
  switch (pose.kind) {
    case motion::SketchKind::kStickFigure:
      return fmt::format("a stick figure with {}, {}", limbs, manner);
    case motion::SketchKind::kOutline:
      return fmt::format("an outline, {}", manner);
    case motion::SketchKind::kLineOfAction:
      return "a line of action";
    case motion::SketchKind::kStickLimbs:
      return pose.limbs > 0 ? limbs : "a loose part, such as a tail";
    case motion::SketchKind::kLimbOutlines:
      break;
  }
  return fmt::format("the outline of {}", limbs);
}

bool has_bones(const motion::Body& body) {
  return std::isnormal(body.height) && std::ranges::any_of(body.bones, [](const motion::Bone& bone) {
           return bone.parent != kNone && !bone.offset.isZero(0);
         });
}

/// Keys in a clip what it leaves at rest, if that is about to change.
void hold(Clip& clip, int joint, Channel channel, const Eigen::VectorXf& rest, const Eigen::VectorXf& changed) {
  const auto drives = [&](const Track& track) { return track.target == joint && track.channel == channel; };
  if (rest == changed || clip.tracks.empty() || std::ranges::any_of(clip.tracks, drives)) return;
  clip.tracks.push_back(
      {channel, joint, Interpolation::kLinear, {clip.tracks.front().times.front()}, {rest.begin(), rest.end()}});
}

/// Makes a clip's first key the rest pose, without changing how the character's other clips play.
void rest_in(Character& character, const Clip& posing) {
  const rig::Pose pose = rig::sample(character, posing, 0);
  for (int joint = 0; joint < count(character.joints); ++joint) {
    Transform& rest = character.joints[joint].rest;
    const Transform& posed = pose.joints[joint];
    for (Clip& clip : character.clips) {
      hold(clip, joint, Channel::kTranslation, rest.translation, posed.translation);
      hold(clip, joint, Channel::kRotation, rest.rotation.coeffs(), posed.rotation.coeffs());
      hold(clip, joint, Channel::kScale, rest.scale, posed.scale);
    }
    rest = posed;
  }
}

std::string clip_name(const PoseRequest& request, bool is_storyboard) {
  const fs::path name =
      is_storyboard ? fs::weakly_canonical(request.sketch / "x").parent_path().filename() : request.sketch.stem();
  return request.clip.value_or(name);
}

}  // namespace

std::vector<std::string> pose_file(const PoseRequest& request, const Progress& progress) {
  PendingFile output(request.output);
  progress.report("reading", 0);
  Character character = read_character(request.character);
  const motion::Body body = motion::study_body(character);
  if (!has_bones(body)) {
    throw InputError("{}: it has no skeleton to pose; rig it, or make it with `pegbar build`",
                     request.character.string());
  }
  std::error_code ignored;
  const bool is_storyboard = fs::is_directory(request.sketch, ignored);
  const std::vector<fs::path> pages =
      is_storyboard ? formats::storyboard_pages(request.sketch) : std::vector{request.sketch};
  std::vector<motion::SketchedPose> poses;
  std::vector<std::string> report;
  for (const fs::path& page : pages) {
    progress.report("posing", 0.9 * count(poses) / count(pages));
    const Sketch sketch = formats::read_sketch(page);
    const auto framings = [&] { return page_framings(character, body, sketch, request.options.yaw); };
    poses.push_back(concerning(
        page, [&] { return motion::pose_by_sketch(character, body, sketch, framings, request.options, poses); }));
    report.push_back(fmt::format("{}: {}", page.string(), description(poses.back())));
  }
  progress.report("writing", 0.9);
  motion::Take take = motion::storyboard_take(body, poses, request.options.yaw);
  if (is_storyboard) motion::carry_root(body, take);
  Clip clip = motion::to_clip(character, body, take, clip_name(request, is_storyboard));
  if (request.clip || is_bvh(request.character)) {
    std::erase_if(character.clips, [&](const Clip& old) { return old.name == clip.name || is_bvh(request.character); });
  }
  clip.name = unused_name(clip.name, character.clips);
  if (character.puppet) {
    clip = motion::laid_flat(character, clip);
  } else {
    motion::add_stretch_tracks(character, body, take, clip);
  }
  if (!is_storyboard && !is_bvh(request.output)) rest_in(character, clip);
  // First, since that is the one that a viewer plays.
  character.clips.insert(character.clips.begin(), std::move(clip));
  output.write(encode_character(character, request.character, request.output, character.clips.data()));
  output.commit();
  return report;
}

}  // namespace pegbar::ops
