#include "builders/turning/passage.hpp"

#include "builders/turning/hand_over.hpp"
#include "builders/turning/traveller.hpp"
#include "core/lists.hpp"

namespace pegbar::builders {
namespace {

using geometry::Slid;

constexpr float kLookSide = 128;     // Pixels.
constexpr float kFinestLook = 0.2F;  // Edges to a pixel.

constexpr float kSquareOnFace = 0.98F;  // A cosine.

using Pair = std::array<Traveller*, 2>;

Lattice midway_lattice(const Pair& pair, float edge) {
  Box2 box;
  for (const Traveller* one : pair) {
    for (const Vec2& point : one->midway().points) box.extend(point);
  }
  return Lattice::around(box, std::max(box.sizes().maxCoeff() / kLookSide, kFinestLook * edge), 1);
}

/// Finds what the two ends both show, and sets each on its way to where the other has it.
void bring_together(const Pair& pair, const std::array<PassageEnd, 2>& ends, const PassageOptions& options) {
  for (int end = 0; options.lag != 0 && end < 2; ++end) pair[end]->hold_back(*ends[1 - end].shell, options.lag);
  const Lattice lattice = midway_lattice(pair, ends[0].shell->edge);
  const std::array looks{pair[0]->look(lattice), pair[1]->look(lattice)};
  std::vector<Tie> ties(ends[0].marks.size());
  for (int k = 0; k < count(ties); ++k)
    ties[k] = {pair[0]->carried(ends[0].marks[k]), pair[1]->carried(ends[1].marks[k])};
  const Drift drift(looks[0], looks[1], lattice, ties);
  std::array<std::vector<Vec2>, 2> moves;
  std::array<std::vector<geometry::FeaturePoint>, 2> features;
  for (int end = 0; end < 2; ++end) {
    const Slid& own = pair[end]->midway();
    const float way = end == 0 ? 1 : -1;
    for (int vertex = 0; vertex < count(own.points); ++vertex) {
      const Vec2& place = own.points[vertex];
      const Vec2& move = moves[end].emplace_back(way * drift.at(place + way * drift.at(place) / 2));
      const std::optional<Vec3> there = pair[1 - end]->surface_at(looks[1 - end], lattice, place + move);
      if (there && own.trust[vertex] >= kWellSeen) features[end].push_back({vertex, *there});
    }
  }
  for (int end = 0; end < 2; ++end) {
    if (options.method == Method::kMorph) {
      pair[end]->turn_solid(*ends[1 - end].shell, features[end]);
    } else {
      pair[end]->turn_flat(*ends[1 - end].shell, moves[end], mapped(features[end], &geometry::FeaturePoint::vertex));
    }
  }
}

}  // namespace

Lag find_lag(const std::array<PassageEnd, 2>& ends, float span) {
  if (ends[0].shell->size() == 0 || ends[1].shell->size() == 0 || look_alike(*ends[0].shell, *ends[1].shell)) return {};
  Traveller first(ends[0], span);
  Traveller second(ends[1], -span);
  const Lattice lattice = midway_lattice({&first, &second}, ends[0].shell->edge);
  // It errs toward the front or the back, and makes that up on the way to the profile.
  const bool lags =
      std::max(std::abs(ends[0].heading.toward.z()), std::abs(ends[1].heading.toward.z())) > kSquareOnFace;
  return find_lag(first.look(lattice), second.look(lattice), lags);
}

std::array<Course, 2> plan_passage(const std::array<PassageEnd, 2>& ends, const PassageOptions& options) {
  const bool in_depth = options.method == Method::kMorph;
  std::array<Course, 2> courses;
  if (ends[0].shell->size() == 0 || ends[1].shell->size() == 0) {
    for (int end = 0; end < 2; ++end) {
      if (ends[end].shell->size() == 0) continue;
      courses[end].keys = Traveller(ends[end], end == 0 ? options.span : -options.span).keys(options.steps, in_depth);
      courses[end].reaches.assign(ends[end].shell->size(), Vec2::Constant(options.span));
    }
    return courses;
  }
  Traveller first(ends[0], options.span);
  Traveller second(ends[1], -options.span);

  if (ends[0].marks.empty() && ends[0].shared.empty() && look_alike(*ends[0].shell, *ends[1].shell)) {
    first.keep_face(*ends[1].shell);
    second.keep_face(*ends[0].shell);
  } else {
    bring_together({&first, &second}, ends, options);
  }
  courses[0].keys = first.keys(options.steps, in_depth);
  courses[1].keys = second.keys(options.steps, in_depth);
  const Lattice lattice = midway_lattice({&first, &second}, ends[0].shell->edge);
  hand_over(ends, find_seam(first.look(lattice), second.look(lattice), lattice, !ends[0].shared.empty()), lattice,
            options, courses);
  return courses;
}

}  // namespace pegbar::builders
