#include "render/framing.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "render/posed.hpp"

namespace pegbar::render {
namespace {

/// A longer film is judged by this many of its frames; the margin takes up what happens between them.
constexpr int kMostSamples = 240;

/// Likewise for the angles of a turntable, about each pose.
constexpr int kTurnSamples = 24;

/// The share of the canvas that the character may span.
constexpr float kFill = 0.86F;

/// The camera's distance over the diagonal of the character's box: a long lens, which keeps drawn proportions.
constexpr float kDistance = 2.8F;

/// Sizes in metres between which floats hold a triangle's area.
constexpr float kSmallest = 1e-9F;
constexpr float kLargest = 1e12F;

/// On this share of frames the character may dip under the ground, so that one stray toe does not set it afloat.
constexpr float kSunkShare = 0.1F;

/// The camera follows a character that crosses more than this much ground, in its own sizes.
constexpr float kFar = 1;

std::vector<int> sample_frames(const Timing& timing) {
  const int samples = timing.is_animated() ? std::min(timing.frames(), kMostSamples) : 1;
  std::vector<int> frames(samples, 1);
  for (int i = 1; i < samples; ++i) frames[i] += i * (timing.frames() - 1) / (samples - 1);
  return frames;
}

/// Of the points, and of the ground straight under them.
Box2 seen_bounds(const Posed& posed, const Camera& camera, float ground_height) {
  const Eigen::Matrix4f projection = camera.projection();
  Box2 box;
  for (const PosedMesh& mesh : posed) {
    for (const Vec3& point : mesh.vertices.points) {
      if (!std::isfinite(point.sum())) continue;
      for (const float height : {point.y(), ground_height}) {
        const Vec4 seen = projection * Vec4(point.x(), height, point.z(), 1);
        box.extend((seen / seen.w()).head<2>());
      }
    }
  }
  return box;
}

}  // namespace

Extent measure_extent(const Character& character, const Timing& timing, Tracking tracking) {
  Extent extent;
  std::vector<std::pair<int, Box3>> boxes;
  for (const int frame : sample_frames(timing)) {
    const Box3 box = bounds(posed_meshes(character, timing.pose(character, frame)));
    if (box.isEmpty()) continue;
    boxes.emplace_back(frame, box);
    extent.size = std::max(extent.size, box.sizes().maxCoeff());
  }
  if (timing.is_animated() && tracking != Tracking::kStill) {
    Dolly dolly(character, timing);
    if (tracking == Tracking::kFollow || dolly.travel() > kFar * extent.size) extent.dolly = std::move(dolly);
  }
  for (const auto& [frame, box] : boxes) extent.box.extend(box.translated(-extent.dolly.at(timing.elapsed(frame))));
  extent.ground = quantile(mapped(boxes, [](const auto& seen) { return seen.second.min().y(); }), kSunkShare);
  if (extent.size < kSmallest) throw InputError("there is nothing to draw; export it with a visible mesh");
  if (extent.box.sizes().maxCoeff() > kLargest) {
    throw InputError("the model spans over {:g} metres; check its scale", kLargest);
  }
  return extent;
}

Camera frame_film(const Character& character, const Timing& timing, const Extent& extent, Camera camera, Lens lens) {
  camera.target = extent.box.center();
  camera.convergence = lens == Lens::kOrthographic ? 0 : 1 / (kDistance * extent.box.diagonal().norm());
  camera.pixels_per_metre = 1;
  camera.centre = Vec2::Zero();
  Box2 seen;
  for (const int frame : sample_frames(timing)) {
    const rig::Pose pose = timing.pose(character, frame);
    Posed posed = posed_meshes(character, pose);
    for (int step = 0; step < (timing.is_turning() ? kTurnSamples : 1); ++step) {
      Camera turned = camera;
      turned.target += extent.dolly.at(timing.elapsed(frame));
      turned.yaw += 360 * static_cast<float>(step) / kTurnSamples;
      if (character.turning) posed = posed_meshes(character, pose, turned.rotation().row(2));
      seen.extend(seen_bounds(posed, turned, extent.ground));
    }
  }
  const Vec2 canvas(camera.size.width, camera.size.height);
  // A line that is seen end on has no size on the canvas.
  const Vec2 span = seen.sizes().cwiseMax(extent.size / 100);
  camera.pixels_per_metre = kFill * canvas.cwiseQuotient(span).minCoeff();
  camera.centre = canvas / 2 - seen.center() * camera.pixels_per_metre;
  return camera;
}

}  // namespace pegbar::render
