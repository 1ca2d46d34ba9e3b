#include "builders/turning/patches.hpp"

#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

/// A decal whose two drawings would have to be stretched more than this to agree is partly out of sight in one.
constexpr float kMostRefit = 2.5F;

PicturePatch cut_patch(const Shell& shell, std::vector<int> triangles, const Course& course, const Vec3& toward) {
  std::ranges::stable_sort(triangles, {}, [&](int triangle) {
    const auto [a, b, c] = shell.flat.triangles[triangle];
    return toward.dot(shell.solid.points[a] + shell.solid.points[b] + shell.solid.points[c]);
  });
  PicturePatch patch;
  std::vector<int> places(shell.size(), kNone);
  for (const int triangle : triangles) {
    for (int& corner : patch.triangles.emplace_back(shell.flat.triangles[triangle])) {
      if (places[corner] == kNone) {
        places[corner] = count(patch.vertices);
        patch.vertices.push_back(corner);
      }
      corner = places[corner];
    }
  }
  const auto kept = [&](const auto& values) {
    return values.empty() ? values : mapped(patch.vertices, [&](int vertex) { return values[vertex]; });
  };
  patch.course.reaches = kept(course.reaches);
  for (const Key& key : course.keys)
    patch.course.keys.push_back({kept(key.points), kept(key.depths), {kept(key.pitched[0]), kept(key.pitched[1])}});
  return patch;
}

/// The box round a picture's paint, at each key.
std::vector<Box2> boxes_of(const PicturePatch& patch, const Plate& plate) {
  const std::vector<Key>& keys = patch.course.keys;
  std::vector<Box2> boxes(keys.size());
  const Eigen::Affine2f to_plane = plate.canvas_to_agreed();
  for (const Vec2& corner : std::ranges::find(plate.pictures, patch.layer, &Picture::layer)->drawing.hull) {
    const Tether tether = tether_at(patch.triangles, keys[0].points, to_plane * corner);
    for (int step = 0; step < count(keys); ++step) boxes[step].extend(tether(keys[step].points));
  }
  return boxes;
}

void refit(Key& key, const Box2& from, const Box2& to) {
  const Vec2 stretch = to.sizes().cwiseQuotient(from.sizes()).cwiseMin(kMostRefit).cwiseMax(1 / kMostRefit);
  for (int vertex = 0; vertex < count(key.points); ++vertex)
    key.points[vertex] = to.center() + (key.points[vertex] - from.center()).cwiseProduct(stretch);
  for (std::vector<float>& heights : key.pitched) {
    for (float& height : heights) height += std::cos(radians(kFullPitch)) * (to.center() - from.center()).y();
  }
}

/// A decal that the other end lacks has gone by the time that it is nearly edge on, or it would stay as a sliver along
/// its host's edge.
void fade_when_edge_on(PicturePatch& patch, const PassageEnd& end, float span) {
  constexpr float kGrazing = 10;     // Degrees.
  constexpr float kSoonest = 0.15F;  // Of the span.
  Vec3 normal = Vec3::Zero();
  for (const auto& [a, b, c] : patch.triangles)
    normal += geometry::area_vector(end.shell->solid, {patch.vertices[a], patch.vertices[b], patch.vertices[c]});
  const float aside = std::atan2(end.heading.right.dot(normal), end.heading.toward.dot(normal)) / radians(1);
  const float gone = std::max(90 - kGrazing + (span > 0 ? aside : -aside), kSoonest * std::abs(span));
  for (Vec2& reach : patch.course.reaches) reach = reach.cwiseMin(gone);
}

void keep_together(const std::array<PicturePatch*, 2>& patches, const std::array<const Plate*, 2>& plates) {
  const std::array boxes{boxes_of(*patches[0], *plates[0]), boxes_of(*patches[1], *plates[1])};
  const int steps = count(boxes[0]) - 1;
  const Eigen::Array2f midway = boxes[0][steps / 2].sizes().array() / boxes[1][steps / 2].sizes().array();
  if (!(midway.max(midway.inverse()) < kMostRefit).all()) return;
  for (int step = 0; step <= steps; ++step) {
    const float t = static_cast<float>(step) / static_cast<float>(steps);
    const Box2& first = boxes[0][step];
    const Box2& second = boxes[1][steps - step];
    if (std::min(first.volume(), second.volume()) <= 0) continue;
    const Box2 both((1 - t) * first.min() + t * second.min(), (1 - t) * first.max() + t * second.max());
    if (step > 0) refit(patches[0]->course.keys[step], first, both);
    if (step < steps) refit(patches[1]->course.keys[steps - step], second, both);
  }
}

}  // namespace

std::array<std::vector<PicturePatch>, 2> cut_patches(const Turnaround& turnaround, int troupe, int station,
                                                     const std::array<PassageEnd, 2>& ends,
                                                     const std::array<Course, 2>& courses) {
  const std::vector<Plate>& all = turnaround.troupes[troupe].plates;
  const std::array plates{&all[station], &all[turnaround.after(station)]};
  std::array<std::vector<PicturePatch>, 2> patches;
  for (int end = 0; end < 2; ++end) {
    const Shell& shell = *ends[end].shell;
    for (int index = 0; index < count(shell.patches); ++index) {
      if (shell.patches[index].empty()) continue;
      patches[end]
          .emplace_back(cut_patch(shell, shell.patches[index], courses[end], turnaround.heading(station, 0.5F).toward))
          .layer = plates[end]->pictures[index].layer;
    }
  }
  for (int end = 0; end < 2; ++end) {
    for (PicturePatch& own : patches[end]) {
      if (!turnaround.layers[own.layer].is_decal) continue;
      const auto other = std::ranges::find(patches[1 - end], own.layer, &PicturePatch::layer);
      if (other == patches[1 - end].end()) {
        fade_when_edge_on(own, ends[end], (end == 0 ? 1.0F : -1.0F) * turnaround.span(station));
      } else if (end == 0) {
        keep_together({&own, &*other}, plates);
      }
    }
  }
  return patches;
}

}  // namespace pegbar::builders
