// Measures a character's clip as exported with no springs, with squash, and with follow-through.

#include <cmath>
#include <span>

#include <fmt/core.h>

#include "core/lists.hpp"
#include "motion/contacts.hpp"
#include "ops/character_file.hpp"
#include "ops/springs.hpp"
#include "rig/deform.hpp"
#include "rig/frames.hpp"
#include "timing.hpp"

namespace pegbar::bench {
namespace {

using geometry::Surface;

constexpr int kSampledFrames = 40;
constexpr int kVertexStep = 8;

/// Each part's first mesh.
std::vector<Surface> skinned(const Character& character, const rig::Pose& pose) {
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Surface> surfaces(character.parts.size());
  for (int index = 0; index < count(surfaces); ++index) {
    const Part& part = character.parts[index];
    const Mesh& mesh = part.alternates[part.shown].meshes.front();
    surfaces[index] = {rig::deform(character, part, mesh, pose.parts[index], world).points, mesh.surface.triangles};
  }
  return surfaces;
}

std::vector<std::vector<Surface>> sampled(const Character& character) {
  const Clip& clip = character.clips.front();
  const rig::Frames frames = rig::frames_of(clip);
  std::vector<std::vector<Surface>> samples;
  for (int frame = 0; frame < frames.count; frame += frames.count / kSampledFrames + 1) {
    samples.push_back(skinned(character, rig::sample(character, clip, frames.time(frame))));
  }
  return samples;
}

/// A part is loose if the joint of its name is.
std::vector<bool> loose_parts(const Character& character, const motion::Body& body) {
  return mapped(character.parts, [&](const Part& part) {
    const auto bone = std::ranges::find(body.bones, part.name, &motion::Bone::name);
    return bone != body.bones.end() && motion::is_loose(bone->role);
  });
}

/// The volume, and the least y of what is not loose.
Vec2 volume_and_bottom(const std::vector<Surface>& parts, const std::vector<bool>& loose) {
  Vec2 measures(0, INFINITY);
  for (int part = 0; part < count(parts); ++part) {
    measures.x() += geometry::volume(parts[part]);
    if (!loose[part]) measures.y() = std::min(measures.y(), geometry::bounds(parts[part]).min().y());
  }
  return measures;
}

void print_squash(const Character& plain, const motion::Body& body, const motion::Take& take, const Character& sprung) {
  const std::vector<bool> loose = loose_parts(plain, body);
  const auto before = sampled(plain);
  const auto after = sampled(sprung);
  float change = 0;
  float sunk = 0;
  for (int frame = 0; frame < count(before); ++frame) {
    const Vec2 was = volume_and_bottom(before[frame], loose);
    const Vec2 is = volume_and_bottom(after[frame], loose);
    change = std::max(change, std::abs(is.x() / was.x() - 1));
    sunk = std::max(sunk, std::min(was.y(), body.ground) - is.y());
  }
  const motion::Take squashed = motion::to_take(sprung, motion::study_body(sprung), sprung.clips.front());
  float slide = 0;
  for (const motion::Limb& leg : body.legs) {
    const std::vector<float> footing = motion::footing(body, leg, take, body.ground);
    for (int frame = 0; frame < count(footing); ++frame) {
      if (footing[frame] == 0 || leg.end == kNone) continue;
      slide = std::max(slide, (squashed.frames[frame].points[leg.end] - take.frames[frame].points[leg.end]).norm());
    }
  }
  fmt::print("volume {:.2f}%  sunk {:.2f}%  slid {:.2f}%", 100 * change, 100 * sunk / body.height,
             100 * slide / body.height);
}

/// How deep some of the loose vertices are in the other parts, by the nearest vertex's normal.
std::vector<float> depths(const std::vector<Surface>& parts, const std::vector<bool>& loose, int skipped) {
  std::vector<Vec3> probes;
  for (int part = 0; part < count(parts); ++part) {
    for (int i = 0; loose[part] && i < count(parts[part].points); i += kVertexStep)
      probes.push_back(parts[part].points[i]);
  }
  std::vector<float> deepest(probes.size());
  for (int part = 0; part < count(parts); ++part) {
    if (loose[part] || part == skipped) continue;
    const Box3 box = geometry::bounds(parts[part]);
    const std::vector<Vec3> normals = geometry::vertex_normals(parts[part]);
    for (int i = 0; i < count(probes); ++i) {
      if (!box.contains(probes[i])) continue;
      const int nearest = geometry::nearest_vertex(parts[part], probes[i]);
      deepest[i] = std::max(deepest[i], normals[nearest].dot(parts[part].points[nearest] - probes[i]));
    }
  }
  return deepest;
}

/// Of the vertices that are outside the body at rest. The head is left out, since it covers a cape's collar.
void print_depth(std::string_view title, const Character& character, const motion::Body& body) {
  const std::vector<bool> loose = loose_parts(character, body);
  const auto head = static_cast<int>(std::ranges::find(character.parts, "head", &Part::name) - character.parts.begin());
  const std::vector<float> drawn = depths(skinned(character, rig::rest_pose(character)), loose, head);
  float deepest = 0;
  float lowest = 0;
  for (const std::vector<Surface>& parts : sampled(character)) {
    const std::vector<float> now = depths(parts, loose, head);
    for (int i = 0; i < count(now); ++i) deepest = std::max(deepest, drawn[i] == 0 ? now[i] : 0);
    for (int part = 0; part < count(parts); ++part) {
      if (loose[part]) lowest = std::max(lowest, body.ground - geometry::bounds(parts[part]).min().y());
    }
  }
  fmt::print("  {} {:.1f}% in, {:.1f}% under", title, 100 * deepest / body.height, 100 * lowest / body.height);
}

void measure(std::span<char*> files) {
  const Character plain = ops::read_character(files[0]);
  const motion::Body body = motion::study_body(plain);
  const motion::Take take = motion::to_take(plain, body, plain.clips.front());
  const auto time = [&](float squash, float follow_through) {
    return milliseconds([&] {
      motion::Take copy = take;
      ops::apply_springs(plain, body, copy, {squash, {}, follow_through, {}});
    });
  };
  fmt::print("{:4} frames  squash {:3.0f} ms  ", take.frames.size(), time(1, 0));
  print_squash(plain, body, take, ops::read_character(files[1]));
  if (std::ranges::any_of(body.bones, motion::is_loose, &motion::Bone::role)) {
    fmt::print("  follow-through {:3.0f} ms", time(0, 1));
    print_depth("rigid", plain, body);
    print_depth("loose", ops::read_character(files[2]), body);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace pegbar::bench

int main(int count, char** arguments) try {
  if (count != 4) return 2;
  pegbar::bench::measure({arguments + 1, 3});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
