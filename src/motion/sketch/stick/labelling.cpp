#include "motion/sketch/stick/labelling.hpp"

#include <algorithm>
#include <numeric>

#include "motion/sketch/stick/shortlists.hpp"
#include "motion/sketch/stick/stems.hpp"

namespace pegbar::motion::sketch {
namespace {

/// The cost of each unit of ink that is left as a stray.
constexpr float kStrayCost = 50;
/// What is left of that for ink along a line that is explained, and for using the very same line again.
constexpr float kAlongsideWorth = 0.55F;
constexpr float kReuseWorth = -0.7F;
/// Lines that overlap in a picture have run together, so there it is usual.
constexpr float kMergedReuseWorth = -0.1F;
/// While limbs are still to come, only this share of the ink that one explains counts for it, or it would take theirs.
constexpr float kEarlyWorth = 0.3F;
constexpr float kMissingLimbCost = 8;
constexpr float kLooseChainCost = 6;
/// The worth of a stroke that starts at the end of no other, and so is no tail or ear of a whole figure.
constexpr float kUnattached = 0.6F;
/// How many times as far as it tends to be a limb is looked for.
constexpr float kFarthestAttachment = 3.5F;

/// How many trails are tried for a limb, drafts kept from limb to limb, and labellings passed on.
constexpr int kShortlist = 14;
constexpr int kBeam = 6;
constexpr int kLabellings = 27;

/// A labelling in the making.
struct Draft {
  Labelling labelling;
  std::vector<float> worth;  ///< For each piece, how much of it is still to be explained.

  float promise = 0;  ///< Its cost, at kEarlyWorth.
};

float gain_of(const TrailMap& map, const Draft& draft, const Trail& trail) {
  float length = 0;
  for (const Trail::Step& step : trail.steps) {
    const float left = draft.worth[step.piece()];
    length += map.lengths[step.piece()] * left * (left > 0 ? map.worths[step.piece()] : 1);
  }
  return kStrayCost * length;
}

void take(const TrailMap& map, int chain, const Trail& trail, Draft& draft) {
  draft.labelling.cost += trail.cost - gain_of(map, draft, trail);
  draft.labelling.trails[chain] = &trail;
  for (const Trail::Step& step : trail.steps) draft.worth[step.piece()] = map.merged ? kMergedReuseWorth : kReuseWorth;
  for (const Trail::Step& step : trail.steps) {
    for (const auto& [piece, share] : map.overlaps[step.piece()]) {
      float& worth = draft.worth[piece];
      if (worth > 0) worth = std::max(kAlongsideWorth, worth - (1 - kAlongsideWorth) * share);
    }
  }
}

float worth_of(const TrailMap& map) {
  return std::inner_product(map.lengths.begin(), map.lengths.end(), map.worths.begin(), 0.0F);
}

Draft blank_draft(const StickFigure& figure, const Build& build, float scale) {
  const float ink = worth_of(figure.map);
  return {{.build = &build,
           .trails = std::vector<const Trail*>(figure.armature.chains.size()),
           .scale = scale,
           .cost = build.cost + kStrayCost * ink},
          std::vector<float>(figure.map.lengths.size(), 1)};
}

struct Candidate {
  const Trail* trail;
  float misfit;
  float promise;  ///< If no other limb takes its ink.
};

std::vector<Candidate> shortlist(const StickFigure& figure, const Draft& draft, const Chain& chain,
                                 const Socket& socket, float scale) {
  const Build& build = *draft.labelling.build;
  const float main = scale * build.length(chain, chain.root, chain.end);
  const float longest = scale * build.length(chain, 0, count(chain.nodes) - 1);
  const float give = ((build.traced ? 0.08F : 0.25F) + (figure.stretch ? 0.4F : 0)) * longest + 0.01F;
  const float attachment = scale * (build.traced ? kTracedAttachment : kFreehandAttachment);
  std::vector<Candidate> candidates;
  for (int knot = 0; knot < count(figure.map.knots); ++knot) {
    const float distance = (figure.map.knots[knot].at - socket.at).norm();
    const float beyond = std::max(0.0F, distance - socket.reach) / attachment;
    if (beyond > (chain.kind == ChainKind::kLoose ? 1 : kFarthestAttachment)) continue;
    const float placing = square(beyond) + std::min(1.5F, distance / attachment);
    for (const Trail& trail : figure.map.trails[knot]) {
      const float over = std::max(0.0F, trail.length + std::min(distance, socket.reach) - longest) / give;
      const float under = std::max(0.0F, 1 - trail.length / main);
      const float misfit = placing + (over > 0 ? robust(over) + over : 0) + 5 * square(under) + 0.25F * trail.turning;
      const float gain = gain_of(figure.map, draft, trail);
      const bool is_attached = chain.kind != ChainKind::kLoose || figure.map.worths[knot] > kUnattached ||
                               draft.labelling.trails.front() == nullptr;
      if (gain <= 0 || !is_attached || misfit + trail.cost - gain > kMissingLimbCost) continue;
      candidates.push_back({&trail, misfit, misfit + trail.cost - kEarlyWorth * gain});
    }
  }
  keep_varied(candidates, kShortlist, &Candidate::promise,
              [](const Candidate& a, const Candidate& b) { return are_near(a.trail, b.trail); });
  return candidates;
}

/// Whether they differ at most in which twin is which.
bool are_alike(const Armature& armature, const Labelling& a, const Labelling& b) {
  for (int chain = 0; chain < count(a.trails); ++chain) {
    const int twin = armature.chains[chain].twin;
    if (a.trails[chain] == b.trails[chain]) continue;
    if (twin == kNone || a.trails[chain] != b.trails[twin] || a.trails[twin] != b.trails[chain]) return false;
  }
  return true;
}

std::vector<Draft> extended(const StickFigure& figure, const std::vector<Draft>& beam, int chain,
                            std::span<const Candidate> candidates, float missing_cost) {
  struct Move {
    const Draft* draft;
    const Candidate* candidate;
    float promise;
  };
  const float presence = figure.armature.chains[chain].kind == ChainKind::kLoose ? kLooseChainCost : 0;
  const float absence = presence > 0 ? 0 : missing_cost;
  const float worth = presence > 0 || chain + 1 == count(figure.armature.chains) ? 1 : kEarlyWorth;
  std::vector<Move> moves;
  for (const Draft& draft : beam) {
    moves.push_back({&draft, nullptr, draft.promise + absence});
    for (const Candidate& candidate : candidates) {
      const float gain = gain_of(figure.map, draft, *candidate.trail);
      if (gain <= 0) continue;
      moves.push_back(
          {&draft, &candidate, draft.promise + presence + candidate.misfit + candidate.trail->cost - worth * gain});
    }
  }
  keep_least(moves, 3 * kBeam, &Move::promise);
  std::vector<Draft> next;
  for (const Move& move : moves) {
    Draft draft = *move.draft;
    draft.promise = move.promise;
    draft.labelling.cost += move.candidate != nullptr ? presence : absence;
    if (move.candidate != nullptr) {
      take(figure.map, chain, *move.candidate->trail, draft);
      draft.labelling.misfit += move.candidate->misfit;
    }
    const auto is_alike = [&](const Draft& kept) {
      return are_alike(figure.armature, kept.labelling, draft.labelling);
    };
    if (std::ranges::none_of(next, is_alike)) next.push_back(std::move(draft));
    if (count(next) == kBeam) break;
  }
  return next;
}

void add_limbs(const StickFigure& figure, const Draft& start, std::span<const Socket> sockets, float scale,
               std::vector<Labelling>& labellings) {
  const TrailMap& map = figure.map;
  const float missing_cost = start.labelling.trails.front() != nullptr ? kMissingLimbCost : 0;
  std::vector<Draft> beam{start};
  for (int chain = 1; chain < count(sockets); ++chain) {
    // A tail or a cape has only what the limbs leave.
    const bool is_loose = figure.armature.chains[chain].kind == ChainKind::kLoose;
    const auto candidates =
        shortlist(figure, is_loose ? beam.front() : start, figure.armature.chains[chain], sockets[chain], scale);
    beam = extended(figure, beam, chain, candidates, missing_cost);
  }
  for (Draft& draft : beam) {
    float strays = 0;
    for (int piece = 0; piece < count(map.lengths); ++piece) {
      const float left = std::max(0.0F, draft.worth[piece]);
      strays += map.lengths[piece] * std::max(0.0F, left - kAlongsideWorth) / (1 - kAlongsideWorth);
      draft.labelling.stray_cost += kStrayCost * map.lengths[piece] * map.worths[piece] * left;
    }
    draft.labelling.explained = 1 - strays / std::reduce(map.lengths.begin(), map.lengths.end());
    labellings.push_back(std::move(draft.labelling));
  }
}

void keep_best(std::vector<Labelling>& labellings) {
  keep_least(labellings, kLabellings, [](const Labelling& one) { return one.cost + one.misfit; });
}

}  // namespace

std::vector<Labelling> label_figure(const StickFigure& figure, std::span<const Build> builds) {
  // Freehand readings are kept apart, since the rough costs cannot yet tell how badly a tracing fits.
  std::vector<Labelling> traced;
  std::vector<Labelling> freehand;
  for (const Stem& stem : likely_stems(figure, builds)) {
    Draft draft = blank_draft(figure, *stem.build, stem.scale);
    take(figure.map, 0, *stem.trail, draft);
    draft.labelling.cost += stem.cost;
    draft.labelling.misfit = stem.misfit;
    // A spine that leans toward the viewer makes the figure seem smaller than it is.
    const float scale = stem.scale * std::clamp(std::sqrt(scale_by_ink(figure, *stem.build) / stem.scale), 1.0F, 1.25F);
    add_limbs(figure, draft, sockets_of(figure, stem), scale, stem.build->traced ? traced : freehand);
  }
  keep_best(traced);
  keep_best(freehand);
  traced.insert(traced.end(), freehand.begin(), freehand.begin() + std::min(count(freehand), kLabellings / 3));
  return traced;
}

std::vector<Labelling> label_limbs(const StickFigure& figure, const Build& build, const Frames& frames) {
  std::vector<Socket> sockets;
  for (const Chain& chain : figure.armature.chains) {
    const Vec2 anchor = frames.points[chain.nodes.front()].head<2>();
    const Vec2 root = frames.points[chain.nodes[chain.root]].head<2>();
    sockets.push_back({(anchor + root) / 2, (root - anchor).norm() / 2});
  }
  std::vector<Labelling> labellings;
  add_limbs(figure, blank_draft(figure, build, frames.scale), sockets, frames.scale, labellings);
  // A line that only passes a shoulder or a hip is no limb.
  std::erase_if(labellings, [&](const Labelling& labelling) {
    const auto is_passing = [&](const Trail* trail) {
      return trail != nullptr && !figure.map.knots[trail->steps.front().from].is_end();
    };
    return std::ranges::count(labelling.trails, nullptr) == count(labelling.trails) ||
           std::ranges::any_of(labelling.trails, is_passing);
  });
  return labellings;
}

}  // namespace pegbar::motion::sketch
