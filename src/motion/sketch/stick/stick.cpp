#include "motion/sketch/stick/stick.hpp"

#include <algorithm>

#include "motion/sketch/stick/attempt.hpp"

namespace pegbar::motion::sketch {
namespace {

/// How many readings are fitted in 3D, how many of those are thought over, and how far behind the best one may be.
constexpr int kAttempts = 14;
constexpr int kFinalists = 4;
constexpr float kHopeless = 25;

/// Every dot of the ink, with the chain that the reading takes it for.
std::vector<Dot> labelled_dots(const StickFigure& figure, const Reading& reading) {
  std::vector<Dot> dots;
  std::vector<bool> taken(figure.map.knots.size());
  for (int chain = 0; chain < count(reading.marks); ++chain) {
    if (reading.labelling.trails[chain] == nullptr) continue;
    for (const Trail::Step& step : reading.labelling.trails[chain]->steps) {
      add_dots(ink_of(figure.ink, figure.map, step), chain, dots);
      taken[step.piece()] = true;
    }
  }
  for (int piece = 0; piece < count(taken); ++piece) {
    if (taken[piece] || figure.map.knots[piece].last) continue;
    add_dots(ink_of(figure.ink, figure.map, {piece, piece + 1}), kNone, dots);
  }
  return dots;
}

std::optional<Solution> best_of(const StickFigure& figure, const std::vector<Reading>& readings,
                                const Posture* placed) {
  std::vector<Attempt> attempts;
  bool tried_freehand = false;
  for (const Reading& reading : readings) {
    const bool is_first_freehand = !reading.labelling.build->traced && !tried_freehand;
    if (count(attempts) >= kAttempts && !is_first_freehand) continue;
    if (!attempts.empty() && reading.cost > std::ranges::min_element(attempts, {}, &Attempt::cost)->cost()) break;
    tried_freehand |= is_first_freehand;
    attempts.emplace_back(figure.armature, reading, figure.stretch, placed);
  }
  if (attempts.empty()) return std::nullopt;
  std::ranges::stable_sort(attempts, {}, &Attempt::cost);
  const float bound = attempts.front().cost() + kHopeless;
  for (Attempt& attempt : std::span(attempts).first(std::min(count(attempts), kFinalists))) {
    if (attempt.cost() < bound) attempt.reconsider();
  }
  Attempt& best = *std::ranges::min_element(attempts, {}, &Attempt::cost);
  best.match(labelled_dots(figure, best.reading()));
  return best.solution();
}

}  // namespace

std::optional<Solution> read_stick_figure(const Armature& armature, const Ink& ink, const std::optional<Ring>& head,
                                          bool stretch) {
  const StickFigure figure{armature, ink, map_trails(ink), head, stretch};
  const std::vector<Build> builds = builds_of(armature, head.has_value());
  return best_of(figure, place_marks(figure, label_figure(figure, builds)), nullptr);
}

std::optional<Solution> read_stick_limbs(const Armature& armature, const Ink& ink, const Posture& placed,
                                         bool stretch) {
  const StickFigure figure{armature, ink, map_trails(ink), std::nullopt, stretch};
  const Frames frames = frames_of(armature, placed);
  const std::vector<Build> builds = builds_of(armature, false);
  std::vector<Labelling> labellings;
  for (const Build& build : builds) {
    if (count(build.spine) < count(armature.chains.front().nodes) || !build.traced) continue;
    const std::vector<Labelling> found = label_limbs(figure, build, frames);
    labellings.insert(labellings.end(), found.begin(), found.end());
  }
  return best_of(figure, place_marks(figure, labellings, &frames), &placed);
}

}  // namespace pegbar::motion::sketch
