#include "builders/cutout/bake.hpp"

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "image/srgb.hpp"
#include "rig/thin.hpp"

namespace pegbar::cutout {
namespace {

// A tenth of a pixel in a figure 1000 tall.
constexpr float kBakeTolerance = 1e-4F;

// Less shear than this is a file's rounding, and is not worth the nodes that glTF needs for it.
constexpr double kLeastShear = 1e-3;

/// Leaves in `local` what the transform really does.
Transform transform_of(Affine2& local, bool backward, double metres_per_unit) {
  const Local parts = Local::from(local, backward);
  const double slant = std::clamp(parts.shear.y(), -1.57, 1.57);
  const double shear = std::abs(slant) < kLeastShear ? 0 : -std::tan(slant);
  const Point2 scale(parts.scale.x(), parts.scale.y() * std::cos(slant));
  local.linear() = turn_by(parts.rotation) * Linear2{{1, shear}, {0, 1}} * scale.asDiagonal();
  return {in_space(Point2(parts.place * metres_per_unit)),
          Quat(Eigen::AngleAxisf(static_cast<float>(parts.rotation), Vec3::UnitZ())), in_space(scale) + Vec3::UnitZ(),
          Vec3(static_cast<float>(shear), 0, 0)};
}

std::vector<cv::Point2f> hull_of(const Slot& slot, const Attachment& attachment, const Moment& moment) {
  std::vector<Point2> vertices = moment.vertices(attachment);
  for (int corner = 0; corner < 4 && attachment.kind == Attachment::Kind::kRegion; ++corner) {
    vertices.push_back(moment.bones[slot.bone] * attachment.frame * Point2(corner & 1, corner >> 1));
  }
  std::vector<cv::Point2f> hull =
      mapped(vertices, [](const Point2& at) { return cv::Point2f(cv::Point2d(at.x(), at.y())); });
  if (!hull.empty()) cv::convexHull(std::vector(hull), hull);
  return hull;
}

/// Whether a line along one of the sides of `hull` has all of `other` beyond it.
bool shuts_out(const std::vector<cv::Point2f>& hull, const std::vector<cv::Point2f>& other) {
  for (int i = 0; i < count(hull); ++i) {
    const cv::Point2f side = hull[(i + 1) % count(hull)] - hull[i];
    if (std::ranges::all_of(other, [&](const cv::Point2f& point) { return side.cross(point - hull[i]) < 0; }))
      return true;
  }
  return false;
}

/// Other programs know no masks, and can at least be told what lies wholly outside one.
void hide_masked(const Rig& rig, const Flattened& flat, const Moment& moment, rig::Pose& pose) {
  const auto outline = [&](int part) {
    const int slot = flat.part_slots[part];
    return hull_of(rig.slots[slot], rig.slots[slot].attachments[moment.slots[slot].shown], moment);
  };
  const std::vector<Part>& parts = flat.character.parts;
  for (int mask = 0; mask < count(parts); ++mask) {
    if (parts[mask].mask_end == kNone || !pose.parts[mask].visible) continue;
    const std::vector<cv::Point2f> window = outline(mask);
    for (int part = 0; part < count(parts); ++part) {
      if (parts[part].mask_end != kNone || !pose.parts[part].visible ||
          !rig::is_masked(flat.character, pose, part, mask))
        continue;
      const std::vector<cv::Point2f> own = outline(part);
      pose.parts[part].visible = !shuts_out(window, own) && !shuts_out(own, window);
    }
  }
}

}  // namespace

rig::Pose pose_of(const Rig& rig, const Flattened& flat, const Moment& moment) {
  rig::Pose pose = rig::rest_pose(flat.character);
  std::vector<Affine2> worlds;
  for (int index = 0; index < count(rig.bones); ++index) {
    const Bone& bone = rig.bones[index];
    const Affine2 parent = bone.parent == kNone ? Affine2::Identity() : worlds[bone.parent];
    Affine2 local = parent.inverse() * moment.bones[index];
    pose.joints[index] = transform_of(local, moment.dials[bone.dials + kScaleX] < 0, flat.metres_per_unit);
    worlds.push_back(parent * local);
  }
  for (int part = 0; part < count(pose.parts); ++part) {
    const int slot = flat.part_slots[part];
    const SlotState& now = moment.slots[slot];
    rig::PartState& state = pose.parts[part];
    const bool is_shown = now.shown != kNone && flat.places[slot][now.shown].part == part;
    if (is_shown) state.shown = flat.places[slot][now.shown].alternate;
    state.order = now.order;
    // Other programs keep the tint that a part has at rest, so one that has faded out is hidden instead.
    state.visible = is_shown && (now.colour.w() > 0 || flat.character.parts[part].mask_end != kNone);
    state.tint = image::to_linear(now.colour);
    state.morph_weights = mapped(flat.morph_dials[part], [&](int dial) { return moment.dials[dial]; });
  }
  hide_masked(rig, flat, moment, pose);
  return pose;
}

std::vector<Clip> bake_clips(const Rig& rig, const Flattened& flat, const Character& character,
                             const Progress& progress, const std::function<void(rig::Pose&)>& adapt) {
  const std::vector<std::vector<float>> times = mapped(rig.animations, sample_times);
  for (int index = 0; index < count(times); ++index) {
    if (std::ssize(times[index]) * std::ssize(rig.dials) > 4 * limits::kClipKeys) {
      throw InputError("the clip '{}' is too long for so many bones and slots; cut it into shorter clips",
                       rig.animations[index].name);
    }
  }
  progress.report("baking", 0.3);
  const ArtView& view = flat.character.views.front();
  const float tolerance = kBakeTolerance * static_cast<float>(view.height) / view.pixels_per_metre;
  std::vector<Clip> clips(times.size());
  parallel_for(count(clips), [&](int index) {
    const std::vector<rig::Pose> poses = mapped(times[index], [&](float time) {
      rig::Pose pose = pose_of(rig, flat, moment_of(rig, rig.animations[index], time));
      if (adapt) adapt(pose);
      return pose;
    });
    clips[index] = rig::clip_through(character, times[index], poses, tolerance);
    clips[index].name = rig.animations[index].name;
  });
  return clips;
}

}  // namespace pegbar::cutout
