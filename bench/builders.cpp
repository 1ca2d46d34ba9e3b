// CPU time of the builders' steps that have a peer. Takes layered art, and where to write the character that was
// weighted.
#include <fmt/core.h>

#include "builders/build_character.hpp"
#include "builders/rigging/weights.hpp"
#include "builders/shape/landmarks.hpp"
#include "builders/shape/shape_parts.hpp"
#include "builders/sheet/sort_art.hpp"
#include "core/parallel.hpp"
#include "formats/art.hpp"
#include "formats/gltf.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;
using namespace pegbar::builders;

ModelSheet with_only(ModelSheet sheet, const std::vector<float>& yaws) {
  std::erase_if(sheet.views, [&](const SheetView& view) { return !std::ranges::contains(yaws, view.yaw); });
  Artwork artwork;
  for (const SheetView& view : sheet.views) {
    Layer& group = artwork.layers.emplace_back();
    group.name = view.name;
    group.is_group = true;
    for (const SheetDrawing& drawing : view.drawings)
      group.children.push_back({sheet.parts[drawing.part], false, {}, drawing.cel, view.canvas});
  }
  return sort_art(artwork, {});
}

/// From the two drawings to the fitted mesh, with sixty landmarks on top of the ones that it finds.
void time_head(const ModelSheet& sheet) {
  const Figure figure = study(with_only(sheet, {0, 90}), {});
  const int head = figure.hinted_part("head");
  const Detail detail{4000, figure.height / 200};
  std::size_t vertices = 0;
  const double time = bench::milliseconds([&] {
    geometry::Surface surface = sculpted(figure, head, detail).surface;
    const std::vector<Vec3> normals = geometry::vertex_normals(surface);
    std::vector<Landmark> landmarks;
    cv::RNG random(1);
    while (landmarks.size() < 60) {
      const int vertex = random.uniform(0, count(normals));
      if (normals[vertex].z() > 0.2F)
        landmarks.push_back({surface.points[vertex] + random.uniform(-6.0F, 6.0F) * normals[vertex], 1, {}});
    }
    fit_landmarks(surface, landmarks, silhouettes_of(figure.parts[head].drawings, detail.cell / 2, Merge::kMean));
    vertices = surface.points.size();
  });
  fmt::print("head {} {:.1f}\n", vertices, time);
}

/// The peer's workload is seven plain layers.
void time_inflation(const ModelSheet& sheet) {
  ModelSheet seven = sheet;
  for (SheetView& view : seven.views) {
    std::stable_sort(view.drawings.begin(), view.drawings.end(),
                     [](auto& a, auto& b) { return a.cel.rect().area() > b.cel.rect().area(); });
    std::erase_if(view.drawings, [&](const SheetDrawing& drawing) {
      return anatomy_named(sheet.parts[drawing.part]) == Anatomy::kWrap;
    });
    view.drawings.resize(7);
  }
  const ModelSheet front = with_only(seven, {90});
  std::size_t vertices = 0;
  const double time = bench::milliseconds([&] {
    Figure figure = study(front, {});
    vertices = 0;
    for (const PartShape& shape : shape_parts(figure, {Method::kInflate, 18'400}))
      vertices += shape.surface.points.size();
  });
  fmt::print("inflate {} {:.1f}\n", vertices, time);
}

void time_skinning(const ModelSheet& sheet, const std::filesystem::path& output) {
  const BuildOptions options{.triangles = 20'000};
  Figure figure = study(sheet, {});
  Figure unshaped = figure;
  write_file(output, formats::encode_glb(build_character(unshaped, options)));
  const std::vector<geometry::Surface> surfaces = posed_surfaces(figure, shape_parts(figure, options));
  const double time =
      bench::milliseconds([&] { skin_weights(figure, surfaces, grow_skeleton(figure, surfaces, Vec3::Zero())); });
  fmt::print("skin {} {:.1f}\n", grow_skeleton(figure, surfaces, Vec3::Zero()).bones.size(), time);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: bench_builders ART.ora OUT.glb");
  with_threads(1, [&] {
    const ModelSheet sheet = sort_art(formats::read_art({argv[1]}), {});
    time_head(sheet);
    time_inflation(sheet);
    time_skinning(sheet, argv[2]);
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
