#include "motion/sketch/stick/labelling.hpp"

#include <algorithm>
#include <numeric>

#include "motion/sketch/posture.hpp"

namespace pegbar::motion::sketch {
namespace {

/// The cost of each unit of ink that is left as a stray.
constexpr float kStrayCost = 70;
/// What is left of that for ink along a line that is explained, and for using the very same line again.
constexpr float kAlongsideWorth = 0.55F;
constexpr float kReuseWorth = -0.7F;
/// Lines that overlap in a picture have run together, so there it is usual.
constexpr float kMergedReuseWorth = -0.1F;
/// While limbs are still to come, only this share of the ink that one explains counts for it, or it would take theirs.
constexpr float kEarlyWorth = 0.3F;
constexpr float kMissingLimbCost = 8;
constexpr float kLooseChainCost = 4;
/// How far, in heights, a limb tends to start from where it should, and how far from the spine it is looked for.
constexpr float kTracedAttachment = 0.035F;
constexpr float kFreehandAttachment = 0.06F;
constexpr float kFarthestAttachment = 3.5F;

/// A difference in length that makes no other limb of a trail.
constexpr float kDetail = 0.05F;
constexpr float kDearestSpine = 20;
constexpr int kSpines = 70;
constexpr int kShortlist = 14;
constexpr int kBeam = 6;
constexpr int kLabellings = 27;

template <class Item, class Key>
void keep_least(std::vector<Item>& items, int most, const Key& key) {
  std::ranges::stable_sort(items, {}, key);
  items.resize(std::min(count(items), most));
}

/// Whether two trails, either of which may be null, differ only in a detail such as the way across a junction.
bool are_near(const Trail* a, const Trail* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->steps.back().to == b->steps.back().to && std::abs(a->length - b->length) < kDetail;
}

/// Like keep_least, but passes over an item that is `alike` to one that is kept.
template <class Item, class Key, class Alike>
void keep_varied(std::vector<Item>& items, int most, const Key& key, const Alike& alike) {
  std::ranges::stable_sort(items, {}, key);
  std::vector<Item> kept;
  for (int i = 0; i < count(items) && count(kept) < most; ++i) {
    if (std::ranges::none_of(kept, [&](const Item& other) { return alike(other, items[i]); })) kept.push_back(items[i]);
  }
  items = std::move(kept);
}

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

/// Where a limb is looked for: within `reach` of `at`, and by choice at `at` itself.
struct Socket {
  Vec2 at;
  float reach;
};

struct Candidate {
  const Trail* trail;
  float misfit;
  float promise;  ///< If no other limb takes its ink.
};

std::vector<Candidate> shortlist(const StickFigure& figure, const Draft& draft, const Chain& chain,
                                 const Socket& socket, float scale) {
  const Build& build = *draft.labelling.build;
  const float main = scale * build.length(chain, chain.root, chain.end);
  const float longest = scale * build.length(chain, chain.root, count(chain.nodes) - 1) + socket.reach;
  const float give = (build.traced && !figure.stretch ? 0.08F : 0.25F) * longest + 0.01F;
  const float attachment = scale * (build.traced ? kTracedAttachment : kFreehandAttachment);
  std::vector<Candidate> candidates;
  for (int knot = 0; knot < count(figure.map.knots); ++knot) {
    const float distance = (figure.map.knots[knot].at - socket.at).norm();
    const float beyond = std::max(0.0F, distance - socket.reach) / attachment;
    if (beyond > kFarthestAttachment) continue;
    const float placing = square(beyond) + std::min(1.5F, distance / attachment);
    for (const Trail& trail : figure.map.trails[knot]) {
      const float over = std::max(0.0F, trail.length + std::min(distance, socket.reach) - longest) / give;
      const float under = std::max(0.0F, 1 - trail.length / main);
      const float misfit = placing + (over > 0 ? robust(over) + over : 0) + 5 * square(under) + 0.25F * trail.turning;
      const float gain = gain_of(figure.map, draft, trail);
      if (gain <= 0 || misfit + trail.cost - gain > kMissingLimbCost) continue;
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

/// A trail taken for the spine of a build.
struct Stem {
  const Trail* trail;
  const Build* build;
  float scale;
  float cost;    ///< Of its lean, and of missing the ring.
  float misfit;  ///< Of its bends, and of its size beside the rest of the ink.
  float rank;
};

Vec2 point_along(const StickFigure& figure, const Trail& trail, float distance) {
  const std::vector<Knot>& knots = figure.map.knots;
  for (const Trail::Step& step : trail.steps) {
    const float length = figure.map.lengths[step.piece()];
    if (distance < length) return knots[step.from].at + (knots[step.to].at - knots[step.from].at) * distance / length;
    distance -= length;
  }
  const Vec2& end = knots[trail.steps.back().to].at;
  return figure.head ? end + distance * (figure.head->centre - end).normalized() : end;
}

/// The height of a figure of that build with that much ink.
float scale_by_ink(const StickFigure& figure, const Build& build) {
  constexpr float kSeen = 0.85F;  // Foreshortening takes a little more than strays add.
  float length = build.climbs[build.spine.back()];
  for (const Chain& chain : figure.armature.chains) {
    if (chain.kind == ChainKind::kArm || chain.kind == ChainKind::kLeg) length += build.length(chain, 0, chain.end);
  }
  return std::reduce(figure.map.lengths.begin(), figure.map.lengths.end()) / (kSeen * length);
}

std::vector<Stem> find_stems(const StickFigure& figure, std::span<const Build> builds) {
  const std::vector<Knot>& knots = figure.map.knots;
  const Frames rest = frames_of(figure.armature, start_posture(figure.armature));
  std::vector<Stem> stems;
  for (const Build& build : builds) {
    const Vec2 up = rest.points[build.spine.back()].head<2>().normalized();
    const float usual = scale_by_ink(figure, build);
    for (int start = 0; start < count(knots); ++start) {
      for (const Trail& trail : figure.map.trails[start]) {
        const Vec2& end = knots[trail.steps.back().to].at;
        const Vec2 top = figure.head ? figure.head->centre : end;
        const float neck = (top - end).norm();
        const float length = trail.length + neck;
        const float scale = length / build.climbs[build.spine.back()];
        const Vec2 chord = top - knots[start].at;
        const float lean = 3 * (1 - up.dot(chord.normalized()));
        const float gap = figure.head ? robust(std::max(0.0F, neck - figure.head->radius) / 0.025F) : 0;
        const float misfit = 0.5F * trail.turning + (figure.armature.upright ? 25 : 8) * (1 - chord.norm() / length);
        const float sizing = std::min(square(std::log(scale / usual) / 0.25F) / 2, 9 - 4 * std::min(length, 1.0F));
        if (trail.cost + gap + misfit > kDearestSpine) continue;
        stems.push_back(
            {&trail, &build, scale, gap, lean + misfit, build.cost / 5 + trail.cost + gap + lean + misfit + sizing});
      }
    }
  }
  return stems;
}

std::vector<Socket> sockets_of(const StickFigure& figure, const Stem& stem) {
  std::vector<Socket> sockets;
  for (const Chain& chain : figure.armature.chains) {
    sockets.push_back({point_along(figure, *stem.trail, stem.scale * stem.build->climbs[chain.nodes.front()]),
                       stem.scale * stem.build->length(chain, 0, chain.root)});
  }
  return sockets;
}

/// A cost for each limb that no other line starts near enough to be.
float bare_sockets(const StickFigure& figure, const Stem& stem) {
  const std::vector<Socket> sockets = sockets_of(figure, stem);
  float cost = 0;
  for (int chain = 1; chain < count(sockets); ++chain) {
    if (figure.armature.chains[chain].kind == ChainKind::kLoose) continue;
    float nearest = 1;
    for (int knot = 0; knot < count(figure.map.knots); ++knot) {
      const auto is_passed = [&](const Trail::Step& step) { return step.from == knot || step.to == knot; };
      const float distance = (figure.map.knots[knot].at - sockets[chain].at).norm() - sockets[chain].reach / 2;
      if (distance < nearest && std::ranges::none_of(stem.trail->steps, is_passed)) nearest = distance;
    }
    cost += std::clamp(nearest / (kTracedAttachment * stem.scale), 0.0F, 3.0F);
  }
  return cost;
}

void keep_best(std::vector<Labelling>& labellings) {
  keep_least(labellings, kLabellings, [](const Labelling& one) { return one.cost + one.misfit; });
}

}  // namespace

std::vector<Labelling> label_figure(const StickFigure& figure, std::span<const Build> builds) {
  std::vector<Stem> stems = find_stems(figure, builds);
  keep_least(stems, 8 * kSpines, &Stem::rank);
  for (Stem& stem : stems) stem.rank += bare_sockets(figure, stem);
  keep_varied(stems, kSpines, &Stem::rank, [](const Stem& a, const Stem& b) {
    return a.build == b.build && are_near(a.trail, b.trail) &&
           a.trail->steps.front().from == b.trail->steps.front().from;
  });
  // Freehand readings are kept apart, since the rough costs cannot yet tell how badly a tracing fits.
  std::vector<Labelling> traced;
  std::vector<Labelling> freehand;
  for (const Stem& stem : stems) {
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
