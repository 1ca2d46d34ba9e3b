// Times warm 1080p frames of an unlit, textured ellipsoid of 20,000 triangles. Leaves the model and the frames in
// a folder, and prints the milliseconds for a plain and an inked frame, the canvas, and its width in metres.
// Usage: bench_render FOLDER
#include <cmath>
#include <ctime>
#include <filesystem>

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "render/film.hpp"

namespace pegbar {
namespace {

constexpr int kAround = 100;
constexpr int kRings = 101;
constexpr int kTextureSide = 2048;
constexpr int kFrames = 30;
constexpr int kWidth = 1920;
constexpr int kHeight = 1080;
constexpr float kPixelsPerMetre = 500;

/// Two metres tall and three wide, which covers 57% of the frame.
Mesh ellipsoid() {
  Mesh mesh;
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int step = 0; step <= kAround; ++step) {
      const Vec2 uv(static_cast<float>(step) / kAround, static_cast<float>(ring) / kRings);
      const float around = 2 * kPi * static_cast<float>(step % kAround) / kAround;
      const float radius = ring % kRings == 0 ? 0 : std::sin(kPi * uv.y());
      mesh.surface.points.emplace_back(1.5F * radius * std::sin(around), std::cos(kPi * uv.y()),
                                       radius * std::cos(around));
      mesh.uvs.push_back(uv);
      if (ring == kRings || step == kAround) continue;
      const int here = ring * (kAround + 1) + step;
      const int below = here + kAround + 1;
      if (ring > 0) mesh.surface.triangles.push_back({here, below, here + 1});
      if (ring < kRings - 1) mesh.surface.triangles.push_back({here + 1, below, below + 1});
    }
  }
  mesh.material = 0;
  return mesh;
}

Character subject() {
  Image checks(kTextureSide, kTextureSide);
  for (int y = 0; y < kTextureSide; ++y) {
    for (int x = 0; x < kTextureSide; ++x) checks(y, x) = Pixel(x / 8, y / 8, (x / 32 + y / 32) % 2 * 255, 255);
  }
  Character character;
  character.textures.push_back({checks});
  character.materials.push_back({.name = "checks", .texture = 0, .unlit = true});
  Part& part = character.parts.emplace_back();
  part.name = "ellipsoid";
  part.alternates.push_back({"", {ellipsoid()}});
  return character;
}

/// The median, in milliseconds of CPU time. The last frame is saved.
float time_frames(const Character& character, const render::FilmOptions& options, const std::filesystem::path& file) {
  const render::Film film(character, options);
  Image frame = film.frame(1);
  std::vector<float> times;
  for (int i = 0; i < kFrames; ++i) {
    const std::clock_t start = std::clock();
    frame = film.frame(1);
    times.push_back(1000 * static_cast<float>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  write_file(file, formats::encode_png(frame));
  return median(times);
}

void run(const std::filesystem::path& folder) {
  const Character character = subject();
  write_file(folder / "ellipsoid.glb", formats::encode_glb(character));
  render::FilmOptions options;
  options.view = ArtView{"front", 0, kWidth, kHeight, kPixelsPerMetre, Vec2(kWidth, kHeight) / 2};
  options.style.outline = 0;
  const float plain = time_frames(character, options, folder / "pegbar.png");
  options.style = {render::Shading::kToon, 6};
  const float inked = time_frames(character, options, folder / "pegbar_inked.png");
  fmt::print("{:.1f} {:.1f} {} {} {}\n", plain, inked, kWidth, kHeight, kWidth / kPixelsPerMetre);
}

}  // namespace
}  // namespace pegbar

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  pegbar::with_threads(1, [&] { pegbar::run(argv[1]); });
}
