#include "builders/turning/marks.hpp"

#include "core/error.hpp"

namespace pegbar::builders {
namespace {

/// A decal that loses more of its width than this is partly out of sight, and its middle is another place.
constexpr float kStillWhole = 0.5F;

using Stations = std::array<int, 2>;

/// What the marks give for both of two stations, if they do.
std::optional<std::array<Vec2, 2>> marked_in(const Marks& marks, const Stations& stations, const Turnaround& turnaround,
                                             const Figure& figure) {
  std::array<std::optional<Vec2>, 2> found;
  for (const auto& [view, value] : marks) {
    for (int end = 0; end < 2; ++end) {
      if (figure.hinted_view(view) == turnaround.stations[stations[end]].view) found[end] = value;
    }
  }
  const auto& [first, second] = found;
  return first && second ? std::optional(std::array{*first, *second}) : std::nullopt;
}

std::vector<bool> within_columns(const Shell& shell, const Plate& plate, const Vec2& columns) {
  std::vector<bool> within;
  const Eigen::Affine2f to_canvas = plate.canvas_to_agreed().inverse();
  for (const Vec2& point : shell.points()) {
    const float column = (to_canvas * point).x();
    within.push_back(column >= columns[0] && column <= columns[1]);
  }
  return within;
}

}  // namespace

void mark_ends(const Turnaround& turnaround, const Figure& figure, int troupe, int station,
               std::array<PassageEnd, 2>& ends) {
  const Troupe& own = turnaround.troupes[troupe];
  const Stations stations{station, turnaround.after(station)};
  const auto plate = [&](int end) -> const Plate& { return own.plates[stations[end]]; };
  if (ends[0].shell->size() == 0 || ends[1].shell->size() == 0) return;
  const PartHints& hints = figure.parts[own.host].hints;
  for (const Marks& landmark : hints.landmarks.value_or(std::vector<Marks>())) {
    const auto pixels = marked_in(landmark, stations, turnaround, figure);
    for (int end = 0; pixels && end < 2; ++end)
      ends[end].marks.push_back(plate(end).canvas_to_agreed() * (*pixels)[end]);
  }
  for (const Marks& region : hints.shared) {
    const auto columns = marked_in(region, stations, turnaround, figure);
    for (int end = 0; columns && end < 2; ++end)
      ends[end].shared = within_columns(*ends[end].shell, plate(end), (*columns)[end]);
  }
  for (const Picture& first : plate(0).pictures) {
    const Picture* second = turnaround.picture(first.layer, stations[1]);
    if (second == nullptr || !turnaround.layers[first.layer].is_decal || first.drawing.islands != 1 ||
        second->drawing.islands != 1)
      continue;
    const std::array boxes{first.drawing.bounds(), second->drawing.bounds()};
    const auto [narrow, wide] = std::minmax({boxes[0].sizes().x(), boxes[1].sizes().x()});
    if (narrow < kStillWhole * wide || wide > 0.4F * geometry::bounds(ends[0].shell->flat).sizes().x()) continue;
    for (int end = 0; end < 2; ++end) ends[end].marks.push_back(plate(end).to_agreed * boxes[end].center());
  }
}

void check_shared_regions(const Turnaround& turnaround, const Figure& figure) {
  for (const Troupe& troupe : turnaround.troupes) {
    const FigurePart& part = figure.parts[troupe.host];
    for (const Marks& region : part.hints.shared) {
      bool fits = false;
      for (int station = 0; station < count(turnaround.stations); ++station) {
        const int next = turnaround.after(station);
        fits = fits || (marked_in(region, {station, next}, turnaround, figure) &&
                        !troupe.plates[station].pictures.empty() && !troupe.plates[next].pictures.empty());
      }
      if (fits) continue;
      throw InputError(
          R"(the hints give '{}' a "shared" region in '{}' and '{}'; mark it in two neighbouring views that both have that part)",
          part.name, region.begin()->first, region.rbegin()->first);
    }
  }
}

}  // namespace pegbar::builders
