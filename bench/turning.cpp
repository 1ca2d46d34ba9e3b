// Measures a character that changes with the angle: CHARACTER.glb ART [ALL_VIEWS] [--quick]. ART is what it was built
// from, and ALL_VIEWS has drawings of the angles between. Both have a group for each view, under a standard name.
#include <fmt/core.h>

#include "builders/figure/plane.hpp"
#include "builders/layers/flatten.hpp"
#include "builders/sheet/names.hpp"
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

void print_turn(const Character& character, const Turntable& turntable) {
  const Pop pop = worst_pop([&](int degrees) { return turntable.step(degrees); });
  int flips = 0;
  for (int degrees = 0; degrees < 360; ++degrees)
    flips += flipped_triangles(character, turntable.camera(static_cast<float>(degrees)));
  const rig::Pose pose = rig::rest_pose(character);
  const double whole_turn = bench::milliseconds([&] {
    for (int degrees = 0; degrees < 360; ++degrees)
      render::posed_meshes(character, pose, builders::Heading(static_cast<float>(degrees)).toward);
  });
  fmt::print("; pop {:.2f} at {} ({}, {}); {} flips; {:.2f} ms an angle", pop.ratio, pop.degrees, pop.tile.x,
             pop.tile.y, flips, whole_turn / 360);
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
