#include "builders/rigging/marked_line.hpp"

#include "core/lists.hpp"
#include "geometry/pieces.hpp"

namespace pegbar::builders {
namespace {

std::vector<Sighting> sightings_of(const Figure& figure, const FigurePart& part, const Marks& marks) {
  std::vector<Sighting> sightings;
  for (const auto& [view, pixel] : marks) {
    if (const PartDrawing* drawing = part.in_view(figure.hinted_view(view))) {
      sightings.push_back({drawing->heading, drawing->placement.to_plane(pixel)});
    }
  }
  return sightings;
}

}  // namespace

Vec3 marked_point(const Figure& figure, const FigurePart& part, const Marks& marks, const Vec3& guess) {
  return part.posed(triangulated(sightings_of(figure, part, marks), part.unposed(guess)));
}

LineStation marked_station(const Figure& figure, const FigurePart& part, const Marks& marks,
                           const geometry::Surface& surface, const std::vector<float>& distances) {
  const std::vector<Sighting> sightings = sightings_of(figure, part, marks);
  const std::vector<float> misses = mapped(surface.points, [&](const Vec3& point) {
    float miss = 0;
    for (const Sighting& sighting : sightings) {
      miss += (sighting.heading.project(part.unposed(point)) - sighting.on_plane).squaredNorm();
    }
    return miss;
  });
  // Wide enough to take in both the near and the far side of the surface.
  const float reach = *std::min_element(misses.begin(), misses.end()) + square(1.5F * geometry::mean_edge(surface));
  LineStation sum{Vec3::Zero()};
  float total = 0;
  for (int vertex = 0; vertex < count(misses); ++vertex) {
    const float weight = std::exp(-misses[vertex] / reach);
    sum.point += weight * surface.points[vertex];
    sum.distance += weight * distances[vertex];
    total += weight;
  }
  return {marked_point(figure, part, marks, sum.point / total), sum.distance / total};
}

}  // namespace pegbar::builders
