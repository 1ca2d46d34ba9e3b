// Measures a character that changes with the angle: CHARACTER.glb ART [ALL_VIEWS] [--quick]. ART is what it was built
// from, and ALL_VIEWS has drawings of the angles between. Both have a group for each view, under a standard name.
#include <ranges>

#include <fmt/core.h>

#include "builders/figure/plane.hpp"
#include "builders/layers/flatten.hpp"
#include "builders/sheet/names.hpp"
#include "core/lists.hpp"
#include "formats/art.hpp"
#include "formats/gltf.hpp"
#include "support/turns.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;
using namespace pegbar::testing;

std::map<int, Image> drawings_in(const std::filesystem::path& file) {
  const Artwork artwork = formats::read_art({file});
  std::map<int, Image> drawings;
  for (const Layer& group : artwork.layers) {
    const auto* name = std::ranges::find(builders::kStandardViews, group.name);
    if (name == builders::kStandardViews.end()) continue;
    drawings[45 * static_cast<int>(name - builders::kStandardViews.begin())] =
        builders::flatten(group.children, cv::Rect({}, artwork.canvas)).pixels;
  }
  return drawings;
}

void print_drawn(const Turntable& turntable, const std::map<int, Image>& drawings) {
  double least_overlap = 1;
  double least_psnr = 99;
  for (const auto& [yaw, drawing] : drawings) {
    const Image picture = turntable.at(static_cast<float>(yaw));
    least_overlap = std::min(least_overlap, overlap(picture, drawing));
    least_psnr = std::min(least_psnr, psnr(picture, drawing));
  }
  fmt::print("drawn: IoU {:.4f}, {:.1f} dB", least_overlap, least_psnr);
}

void print_between(const Turntable& turntable, const std::map<int, Image>& all) {
  double mean_overlap = 0;
  std::array<double, 2> ours{};
  std::array<double, 2> dissolved{};
  for (int yaw = 45; yaw < 360; yaw += 90) {
    const Image picture = turntable.at(static_cast<float>(yaw));
    const Image& drawing = all.at(yaw);
    mean_overlap += overlap(picture, drawing) / 4;
    const Image dissolve = 0.5 * premultiplied(all.at(yaw - 45)) + 0.5 * premultiplied(all.at((yaw + 45) % 360));
    for (int inside = 0; inside < 2; ++inside) {
      const Mask within = inside == 0 ? Mask() : silhouette(drawing);
      ours[inside] += colour_error(premultiplied(picture), premultiplied(drawing), within);
      dissolved[inside] += colour_error(dissolve, premultiplied(drawing), within);
    }
  }
  fmt::print("; between: IoU {:.3f}, error {:.2f} of a dissolve's, {:.2f} inside", mean_overlap, ours[0] / dissolved[0],
             ours[1] / dissolved[1]);
}

/// For each triangle of a sweep: its conformal distortion from its drawing, and its area if it shows.
std::vector<Vec2> distortions(const Character& character, const Sweep& sweep, float share) {
  const builders::Heading drawn(sweep.yaw);
  const builders::Heading heading(sweep.yaw + share * sweep.span);
  const render::Posed all = render::posed_meshes(character, rig::rest_pose(character), heading.toward);
  const render::PosedMesh& posed = *std::ranges::find(all, &sweep.mesh, &render::PosedMesh::mesh);
  return mapped(sweep.mesh.surface.triangles, [&](const Triangle& corners) {
    const auto sides = [&](const builders::Heading& from, const std::vector<Vec3>& points) {
      Eigen::Matrix2f both;
      both << from.project(points[corners[1]] - points[corners[0]]),
          from.project(points[corners[2]] - points[corners[0]]);
      return both;
    };
    const Eigen::Matrix2f now = sides(heading, posed.vertices.points);
    const Eigen::Matrix2f m = now * sides(drawn, sweep.mesh.surface.points).inverse();
    return Vec2(std::hypot(m(0, 0) - m(1, 1), m(1, 0) + m(0, 1)) / std::hypot(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)),
                posed.fades[corners[0]] > 0 ? now.determinant() : 0);
  });
}

/// The share of what shows that is clearly more distorted than it is at either end of its sweep.
double overdistorted(const Character& character, const Turning& turning) {
  constexpr float kClearly = 0.05F;
  double over = 0;
  double all = 0;
  for (const Sweep& sweep : turning.sweeps) {
    if (sweep.alternate != 0) continue;
    const std::vector<Vec2> last = distortions(character, sweep, 0.999F);
    for (const float share : {0.25F, 0.5F, 0.75F}) {
      for (const auto& [now, end] : std::views::zip(distortions(character, sweep, share), last)) {
        all += now[1];
        over += now[0] > end[0] + kClearly ? now[1] : 0;
      }
    }
  }
  return over / all;
}

void print_turn(const Character& character, const Turntable& turntable) {
  const Pop pop = worst_pop([&](int degrees) { return turntable.step(degrees); });
  fmt::print("; pop {:.2f} at {} ({}, {}), {:.1f} levels over", pop.ratio, pop.degrees, pop.tile.x, pop.tile.y,
             pop.excess);
  if (!character.turning) return;
  int flips = 0;
  for (int degrees = 0; degrees < 360; ++degrees)
    flips += flipped_triangles(character, turntable.camera(static_cast<float>(degrees)));
  const rig::Pose pose = rig::rest_pose(character);
  const double whole_turn = bench::milliseconds([&] {
    for (int degrees = 0; degrees < 360; ++degrees)
      render::posed_meshes(character, pose, builders::Heading(static_cast<float>(degrees)).toward);
  });
  fmt::print("; {} flips; {:.1f}% overdistorted; {:.2f} ms an angle", flips,
             100 * overdistorted(character, *character.turning), whole_turn / 360);
}

}  // namespace

int main(int count, char** arguments) try {
  std::vector<std::string> files(arguments + 1, arguments + count);
  const bool quick = std::erase(files, "--quick") > 0;
  const Character character = formats::read_gltf(files.at(0));
  const Turntable turntable(character);
  print_drawn(turntable, drawings_in(files.at(1)));
  if (files.size() > 2) print_between(turntable, drawings_in(files[2]));
  if (!quick) print_turn(character, turntable);
  fmt::print("\n");
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
