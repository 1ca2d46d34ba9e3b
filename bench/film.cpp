// Times the frames of shots, before encoding, and writes the middle frame of the first as a scene for Blender.
// bench_film FOLDER SHOT...
#include <chrono>
#include <iostream>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "image/srgb.hpp"
#include "ops/shot_file.hpp"
#include "render/stage/air.hpp"
#include "render/stage/stage.hpp"

namespace pegbar::bench {
namespace {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Brought forward by `lift`, which stands in for the order of a puppet's parts.
Mesh placed_mesh(const raster::Batch& batch, float lift) {
  Mesh mesh;
  mesh.surface.points =
      mapped(batch.points, [&](const Vec3& point) -> Vec3 { return batch.placement * point + lift * Vec3::UnitZ(); });
  mesh.surface.triangles.assign_range(batch.triangles);
  mesh.uvs.assign_range(batch.uvs);
  if (batch.normals.size() != batch.points.size()) return mesh;
  mesh.normals = mapped(batch.normals,
                        [&](const Vec3& normal) -> Vec3 { return (batch.placement.linear() * normal).normalized(); });
  return mesh;
}

/// All that is on the stage, as it is posed and placed there, with every material lit.
Character frozen(const std::vector<render::Staged>& staged) {
  Character scene;
  std::map<const raster::Mipmap*, int> textures;
  for (const render::Staged& thing : staged) {
    for (int layer = 0; const raster::Batch& batch : thing.batches) {
      if (batch.texture != nullptr && textures.try_emplace(batch.texture, count(scene.textures)).second) {
        Image straight;
        cv::cvtColor(batch.texture->levels[0](cv::Rect({1, 1}, batch.texture->size(0))), straight,
                     cv::COLOR_mRGBA2RGBA);
        scene.textures.push_back({straight});
      }
      scene.materials.push_back({.name = thing.thing->shadows == Shadows::kBoth ? "casts" : "plain",
                                 .colour = image::to_linear(batch.colour),
                                 .texture = batch.texture == nullptr ? kNone : textures.at(batch.texture),
                                 .alpha = batch.alpha == AlphaMode::kOpaque ? AlphaMode::kOpaque : AlphaMode::kMask,
                                 .double_sided = true});
      const bool is_flat = render::is_flat(thing.figure->renderer.character());
      Mesh mesh = placed_mesh(batch, is_flat ? 2e-4F * static_cast<float>(layer++) : 0);
      mesh.material = count(scene.materials) - 1;
      scene.parts.emplace_back().alternates = {{"", {mesh}}};
    }
  }
  return scene;
}

void write_scene(const std::filesystem::path& folder, const render::Stage& stage, const Shot& shot, int frame) {
  render::Stage::Figures figures;
  write_file(folder / "scene.glb", formats::encode_glb(frozen(stage.staged_at(frame, figures))));
  write_file(folder / "pegbar.png", formats::encode_png(stage.frame(frame)));
  const render::StageLens lens(shot, frame);
  const raster::Lighting lighting = render::lighting_at(shot.look, lens, frame);
  const auto list = [](const Vec3& value) { return fmt::format("[{}, {}, {}]", value.x(), value.y(), value.z()); };
  write_file(folder / "scene.json",
             bytes_of(fmt::format(R"({{"eye": {}, "back": {}, "fov": {}, "sun": {}, "sun_size": {}, "ambient": {}, )"
                                  R"("fog": {}, "reach": {}}})",
                                  list(lens.place), list(lens.back), shot.camera.fov.number(frame),
                                  list(lighting.lights.at(0).toward), lighting.lights.at(0).size,
                                  list(lighting.ambient), lighting.fog.density, lighting.occlusion_reach)));
}

void time_shots(const std::filesystem::path& folder, std::span<char*> files) {
  constexpr int kLargeFrames = 8;
  ops::Stock cast;
  double all_seconds = 0;
  int all_frames = 0;
  for (const char* file : files) {
    const ops::LoadedShot usual(file, {}, cast, {});
    const int frames = usual.blocking().frames;
    const render::Stage stage(usual.blocking());
    if (all_frames == 0) write_scene(folder, stage, usual.shot(), frames / 2);
    const double seconds = seconds_of([&] {
      parallel_in_order(frames, thread_count() + 1, [&](int index) { return [frame = stage.frame(index + 1)] {}; });
    });
    const ops::LoadedShot large(file, {"", cv::Size(3840, 2160)}, cast, {});
    const render::Stage large_stage(large.blocking());
    std::vector<double> singles(kLargeFrames);
    for (int index = 0; index < kLargeFrames; ++index)
      singles[index] = seconds_of([&] { const Image frame = large_stage.frame(1 + index * frames / kLargeFrames); });
    std::ranges::sort(singles);
    fmt::print("{:20} 1080p {:5.1f} frames a second; one 4K frame {:.3f} s, at worst {:.3f} s\n",
               std::filesystem::path(file).filename().string(), frames / seconds, singles[kLargeFrames / 2],
               singles.back());
    all_seconds += seconds;
    all_frames += frames;
  }
  fmt::print("{:20} 1080p {:5.1f} frames a second\n", "all", all_frames / all_seconds);
}

}  // namespace
}  // namespace pegbar::bench

int main(int argc, char** argv) try {
  if (argc < 3) return 2;
  pegbar::bench::time_shots(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
