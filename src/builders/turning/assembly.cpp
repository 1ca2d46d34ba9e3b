#include "builders/turning/assembly.hpp"

#include <map>

#include "builders/turning/still.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"
#include "rig/card.hpp"

namespace pegbar::builders {
namespace {

/// Paint that is nearly solid is cut out and not blended, since viewers sort whole meshes badly.
constexpr float kSolidPaint = 0.9F;

class Assembler {
 public:
  Assembler(const Turnaround& turnaround, std::span<const TroupeMeshes> meshes, Character& character)
      : turnaround_(turnaround), meshes_(meshes), character_(character) {
    for (const ArtLayer& layer : turnaround.layers) {
      Part& part = character.parts.emplace_back();
      part.name = layer.name;
      part.skin = 0;
      for (const std::string& name : layer.alternates) part.alternates.push_back({name, {}});
    }
  }

  void add_sweeps(Turning& turning) {
    add_materials();
    for (int troupe = 0; troupe < count(meshes_); ++troupe) {
      for (int station = 0; station < count(turnaround_.stations); ++station) {
        for (int end = 0; end < 2; ++end) add_course(troupe, station, end, turning);
      }
    }
  }

  /// Copies the drawings of one station into the parts' own meshes.
  void add_stills(const Turning& turning, int station, bool are_flat) {
    const Heading& heading = turnaround_.stations[station].heading;
    std::vector<std::pair<int, const Sweep*>> drawn;
    float edge = 0;
    for (const Sweep& sweep : turning.sweeps) {
      if (sweep.yaw != heading.yaw || sweep.span < 0) continue;
      drawn.emplace_back(turnaround_.picture(sweep.part, station)->drawing.order, &sweep);
      edge = std::max(edge, meshes_[turnaround_.layers[sweep.part].troupe].shells[station].edge);
    }
    std::ranges::stable_sort(drawn, {}, [](const auto& one) { return one.first; });
    std::vector<Mesh*> stills;
    for (const auto& [order, sweep] : drawn) {
      Part& part = character_.parts[sweep->part];
      if (part.alternates[0].meshes.empty()) part.order = order;
      Material material = character_.materials[sweep->mesh.material];
      material.double_sided = are_flat;
      if (turnaround_.picture(sweep->part, station)->drawing.opacity >= kSolidPaint) material.alpha = AlphaMode::kMask;
      character_.materials.push_back(material);
      Mesh& still = *stills.emplace_back(&part.alternates[sweep->alternate].meshes.emplace_back(sweep->mesh));
      still.morphs.clear();
      still.material = count(character_.materials) - 1;
    }
    stack_in_depth(stills, heading, edge, are_flat);
  }

 private:
  /// One for each cel, however many stations show it.
  void add_materials() {
    std::vector<std::pair<std::string, const Cel*>> cels;
    for (int station = 0; station < count(turnaround_.stations); ++station) {
      for (int layer = 0; layer < count(turnaround_.layers); ++layer) {
        const Picture* picture = turnaround_.picture(layer, station);
        for (int which = 0; picture != nullptr && which < count(picture->cels); ++which) {
          if (!materials_.try_emplace(picture->cels[which].pixels.data, count(cels)).second) continue;
          cels.emplace_back(fmt::format("{} {:g}", turnaround_.layers[layer].alternates[which],
                                        turnaround_.stations[station].heading.yaw),
                            &picture->cels[which]);
        }
      }
    }
    std::vector<Character> painted(cels.size());
    parallel_for(count(cels), [&](int index) {
      const auto& [name, cel] = cels[index];
      rig::add_picture(painted[index], name, *cel, rig::with_margin(cel->rect()));
    });
    for (const Character& one : painted) {
      character_.materials.emplace_back(one.materials[0]).texture = count(character_.textures);
      character_.textures.push_back(one.textures[0]);
    }
  }

  void add_course(int troupe, int passage, int end, Turning& turning) {
    const int station = end == 0 ? passage : turnaround_.after(passage);
    const TroupeMeshes& own = meshes_[troupe];
    const Shell& shell = own.shells[station];
    const Plate& plate = turnaround_.troupes[troupe].plates[station];
    for (const CutSweep& cut : own.sweeps[passage][end]) {
      Sweep sweep = cut.sweep;
      const std::vector<int>& kept = cut.vertices;
      const Picture& picture = *turnaround_.picture(sweep.part, station);
      sweep.mesh.influences = mapped(kept, [&](int vertex) { return own.weights[station][vertex]; });
      const Eigen::Affine2f to_canvas = plate.canvas_to_agreed().inverse();
      for (const Cel& cel : picture.cels) {
        const cv::Rect box = rig::with_margin(cel.rect());
        sweep.mesh.material = materials_.at(cel.pixels.data);
        sweep.mesh.uvs = mapped(kept, [&](int vertex) -> Vec2 {
          return (to_canvas * Vec2(shell.flat.points[vertex].head<2>()) - Vec2(box.x, box.y))
              .cwiseQuotient(Vec2(box.width, box.height));
        });
        turning.sweeps.push_back(sweep);
        ++sweep.alternate;
      }
    }
  }

  const Turnaround& turnaround_;
  std::span<const TroupeMeshes> meshes_;
  Character& character_;
  std::map<const void*, int> materials_;  ///< By the pixels that they show, which a mirror image shares.
};

void stand_up(Mesh& mesh, const Stand& stand) {
  for (Vec3& point : mesh.surface.points) point = stand(point);
  for (MorphTarget& morph : mesh.morphs) {
    for (Vec3& offset : morph.position_offsets) offset *= stand.metres_per_unit;
  }
}

void stand_up(Turning& turning, const Stand& stand) {
  turning.soft_depth *= stand.metres_per_unit;
  for (Sweep& sweep : turning.sweeps) stand_up(sweep.mesh, stand);
  for (TurningPart& part : turning.parts) {
    part.centre = stand(part.centre);
    for (int row = 0; row < count(part.depths); ++row) {
      part.depths[row] =
          stand.metres_per_unit * (part.depths[row] - Heading(turning.yaws[row]).toward.dot(stand.origin));
    }
  }
}

}  // namespace

void assemble(const Turnaround& turnaround, std::span<const TroupeMeshes> meshes, Turning turning, const Stand& stand,
              Method method, Character& character) {
  Assembler assembler(turnaround, meshes, character);
  assembler.add_sweeps(turning);
  const int front = turnaround.nearest_station(0);
  assembler.add_stills(turning, front, method == Method::kBillboard);
  if (method == Method::kMorph)
    assembler.add_stills(turning, turnaround.nearest_station(turnaround.stations[front].heading.yaw + 180), false);
  stand_up(turning, stand);
  for (Part& part : character.parts) {
    for (Alternate& alternate : part.alternates) {
      for (Mesh& mesh : alternate.meshes) stand_up(mesh, stand);
    }
  }
  character.turning = std::move(turning);
}

}  // namespace pegbar::builders
