#include "builders/turning/build_turning.hpp"

#include <numeric>

#include "builders/rigging/stand.hpp"
#include "builders/rigging/weights.hpp"
#include "builders/shape/relief.hpp"
#include "builders/shape/shape_parts.hpp"
#include "builders/texture/ink.hpp"
#include "builders/turning/assembly.hpp"
#include "builders/turning/marks.hpp"
#include "builders/turning/patches.hpp"
#include "builders/turning/stacking.hpp"
#include "builders/turning/sweeps.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

/// For the solids that give the drawings their depth and their skeleton.
constexpr int kSculptedTriangles = 10'000;
constexpr int kTrianglesPerPart = 150;

/// Two views show at once, and the margins and the small parts take more than their area's share.
constexpr float kBudgetShare = 0.13F;
constexpr float kMostEdgesAcross = 26;
constexpr float kFewestEdgesAcross = 6;
constexpr float kShortestEdge = 4;  // Pixels.

/// Degrees between keys, at most. A flat part has no targets for pitch, and so has room for more.
constexpr float kSolidStep = 22.5F;
constexpr float kFlatStep = 11.25F;

constexpr float kFade = 4;  // Degrees; any less would be a jump in a slow turn.
constexpr float kFadesPerSpan = 11;

// A card that leant all the way would look like the same drawing lying on the ground.
constexpr float kTiltShare = 0.8F;
constexpr float kTiltLimit = 50;

std::vector<float> edges_for(const Turnaround& turnaround, int triangles) {
  const std::vector<float> areas = mapped(turnaround.troupes, [&](const Troupe& troupe) {
    float area = 0;
    for (int station = 0; station < count(turnaround.stations); ++station) {
      if (const Picture* picture = turnaround.picture(troupe.layer, station)) area += picture->drawing.area();
    }
    return area / static_cast<float>(turnaround.stations.size());
  });
  const float area_of_each = std::reduce(areas.begin(), areas.end()) / (kBudgetShare * static_cast<float>(triangles));
  const float usual = std::sqrt(4 * area_of_each / std::numbers::sqrt3_v<float>);
  return mapped(areas, [&](float area) {
    return std::max({std::clamp(std::sqrt(area) / kFewestEdgesAcross, usual / 2, usual),
                     std::sqrt(area) / kMostEdgesAcross, kShortestEdge});
  });
}

/// Calls `work` with each troupe and station, on any threads.
void for_each_plate(const Turnaround& turnaround, const std::function<void(int, int)>& work) {
  const int stations = count(turnaround.stations);
  parallel_for(count(turnaround.troupes) * stations, [&](int index) { work(index / stations, index % stations); });
}

void add_shells(const Turnaround& turnaround, const std::vector<float>& edges, std::vector<TroupeMeshes>& meshes) {
  for_each_plate(turnaround, [&](int index, int station) {
    const Troupe& troupe = turnaround.troupes[index];
    meshes[index].shells[station] =
        make_shell(troupe.plates[station], turnaround.stations[station].heading, troupe.solid, edges[index]);
  });
}

std::array<PassageEnd, 2> ends_of(const Turnaround& turnaround, const TroupeMeshes& own, int station) {
  const int next = turnaround.after(station);
  return {{{&own.shells[station], turnaround.stations[station].heading},
           {&own.shells[next], turnaround.stations[next].heading}}};
}

/// Few artists turn a face the whole way in a three-quarter view. For each troupe and station, the degrees that it
/// falls short by, as the neighbouring view that shows it more clearly says.
cv::Mat1f find_lags(const Turnaround& turnaround, const Figure& figure, const std::vector<TroupeMeshes>& meshes) {
  constexpr float kClearGain = 0.15F;
  constexpr float kSmallestFace = 0.12F;  // Of the figure's height.
  const int stations = count(turnaround.stations);
  const auto is_oblique = [&](int station) {
    return std::abs(std::remainder(turnaround.stations[station].heading.yaw, 90.0F)) > 10;
  };
  std::vector passages(meshes.size(), std::vector<Lag>(stations));
  for_each_plate(turnaround, [&](int troupe, int station) {
    if (is_oblique(station) == is_oblique(turnaround.after(station)) ||
        geometry::area(meshes[troupe].shells[station].flat) < square(kSmallestFace * figure.height))
      return;
    passages[troupe][station] = find_lag(ends_of(turnaround, meshes[troupe], station), turnaround.span(station));
  });
  cv::Mat1f lags = cv::Mat1f::zeros(count(meshes), stations);
  for_each_plate(turnaround, [&](int troupe, int station) {
    const int next = turnaround.after(station);
    const Lag& before = passages[troupe][station];
    const Lag& after = passages[troupe][next];
    if (!is_oblique(next) || std::max(before.gain, after.gain) < kClearGain) return;
    lags(troupe, next) = std::clamp(before.gain > after.gain ? before.degrees : -after.degrees, -turnaround.span(next),
                                    turnaround.span(station));
  });
  return lags;
}

/// Such a drawing is inflated again, over the solid as it really shows it.
void add_lagging_shells(const Turnaround& turnaround, const cv::Mat1f& lags, std::vector<TroupeMeshes>& meshes) {
  for_each_plate(turnaround, [&](int index, int station) {
    if (lags(index, station) == 0) return;
    const Troupe& troupe = turnaround.troupes[index];
    const Vec3 middle = geometry::bounds(troupe.solid).center();
    const Eigen::Isometry3f turn = Eigen::Translation3f(middle) *
                                   Eigen::AngleAxisf(radians(lags(index, station)), Vec3::UnitY()) *
                                   Eigen::Translation3f(-middle);
    Shell& shell = meshes[index].shells[station];
    shell = make_shell(troupe.plates[station], turnaround.stations[station].heading, transformed(troupe.solid, turn),
                       shell.edge);
  });
}

void add_sweeps(const Turnaround& turnaround, const Figure& figure, const PassageOptions& common,
                std::vector<TroupeMeshes>& meshes) {
  const Stances stances(turnaround, figure);
  const cv::Mat1f lags = find_lags(turnaround, figure, meshes);
  add_lagging_shells(turnaround, lags, meshes);
  for_each_plate(turnaround, [&](int troupe, int station) {
    TroupeMeshes& own = meshes[troupe];
    std::array<PassageEnd, 2> ends = ends_of(turnaround, own, station);
    mark_ends(turnaround, figure, troupe, station, ends);
    PassageOptions options = common;
    options.span = turnaround.span(station);
    options.lag = lags(troupe, turnaround.after(station)) - lags(troupe, station);
    const bool swings = figure.parts[turnaround.troupes[troupe].host].pose.has_value();
    options.steps =
        2 *
        cvCeil(options.span / (options.method == Method::kMorph && !swings ? 2 * kSolidStep : 2 * kFlatStep) - 0.01F);
    const std::array<Course, 2> courses = plan_passage(ends, options);
    const std::array<std::vector<PicturePatch>, 2> patches = cut_patches(turnaround, troupe, station, ends, courses);
    for (int end = 0; end < 2; ++end) {
      for (const PicturePatch& patch : patches[end]) {
        own.sweeps[station][end].push_back(
            {sweep_of(patch, {troupe, station, end}, own.body, turnaround, stances, figure), patch.vertices});
      }
    }
  });
}

/// A shell bends as the middle of its thickness does.
void add_weights(const Turnaround& turnaround, const Figure& figure, const std::vector<geometry::Surface>& surfaces,
                 const Skeleton& skeleton, std::vector<TroupeMeshes>& meshes) {
  std::vector<std::vector<Vec3>> points(surfaces.size());
  for (int troupe = 0; troupe < count(meshes); ++troupe) {
    const int host = turnaround.troupes[troupe].host;
    for (const Shell& shell : meshes[troupe].shells) {
      for (int vertex = 0; vertex < shell.size(); ++vertex) {
        points[host].push_back(
            figure.parts[host].posed((shell.solid.points[vertex] + shell.solid.points[shell.behind[vertex]]) / 2));
      }
    }
  }
  const std::vector<std::vector<Influences>> weights = skin_weights(figure, surfaces, skeleton, points);
  for (int troupe = 0; troupe < count(meshes); ++troupe) {
    const int host = turnaround.troupes[troupe].host;
    auto next = weights[host].begin();
    for (const Shell& shell : meshes[troupe].shells) {
      meshes[troupe].weights.emplace_back(next, next + shell.size());
      next += shell.size();
    }
  }
}

}  // namespace

Character build_turning(const ModelSheet& sheet, Figure& figure, const BuildOptions& options,
                        const Progress& progress) {
  progress.report("shaping", 0.2);
  const std::vector<PartShape> shapes =
      shape_parts(figure, {Method::kSculpt, std::max(kSculptedTriangles, kTrianglesPerPart * count(figure.parts))});
  const std::vector<geometry::Surface> surfaces = posed_surfaces(figure, shapes);
  const Ink ink = measure_ink(figure);
  Turnaround turnaround = gather_turnaround(sheet, figure, shapes);
  add_stand_ins(turnaround, figure, ink);
  check_shared_regions(turnaround, figure);

  progress.report("meshing", 0.4);
  const Stand stand = stand_for(figure, surfaces, options.height);
  const Skeleton skeleton = grow_skeleton(figure, surfaces, stand.origin);
  const std::size_t stations = turnaround.stations.size();
  const std::vector<TurningPart> bodies = measure_troupes(turnaround, figure, skeleton, options.method);
  std::vector<TroupeMeshes> meshes = mapped(bodies, [&](const TurningPart& body) {
    return TroupeMeshes{
        body, std::vector<Shell>(stations), std::vector<std::array<std::vector<CutSweep>, 2>>(stations), {}};
  });
  add_shells(turnaround, edges_for(turnaround, options.triangles), meshes);

  progress.report("turning", 0.5);
  Turning turning;
  turning.fade = kFade;
  for (int station = 0; station < count(turnaround.stations); ++station)
    turning.fade = std::min(turning.fade, turnaround.span(station) / kFadesPerSpan);
  if (options.method == Method::kBillboard)
    std::tie(turning.tilt_share, turning.tilt_limit) = std::pair(kTiltShare, kTiltLimit);
  add_sweeps(turnaround, figure, {.method = options.method, .fade = turning.fade}, meshes);

  progress.report("rigging", 0.8);

  add_weights(turnaround, figure, surfaces, skeleton, meshes);
  turning.parts = mapped(turnaround.layers, [&](const ArtLayer& layer) { return meshes[layer.troupe].body; });
  stack_layers(turnaround, figure, turning);

  Character character = bare_character(figure, skeleton, stand, ink);
  assemble(turnaround, meshes, std::move(turning), stand, options.method, character);
  return character;
}

}  // namespace pegbar::builders
