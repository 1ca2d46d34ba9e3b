#include "motion/sketch/stick/attempt.hpp"

#include <algorithm>

#include "core/lists.hpp"
#include "geometry/surface.hpp"
#include "motion/sketch/stick/guess.hpp"
#include "motion/sketch/stick/redraw.hpp"

namespace pegbar::motion::sketch {
namespace {

/// How far a joint tends to be from its mark: across the line, and along a line that has no corner there.
constexpr float kMarkGive = 0.011F;
constexpr float kSlidingGive = 0.12F;
/// Radians by which a freehand bone tends to miss its line.
constexpr float kFreehandGive = 0.06F;
/// And by which one that is drawn at nearly its full length tends to leave the picture's plane.
constexpr float kFreehandDepthGive = 0.22F;
constexpr float kFull = 0.95F;
/// Radians by which a freehand figure tends to turn, and its trunk to twist.
constexpr float kTurnGive = 0.35F;
constexpr float kTwistGive = 0.15F;
/// How far the logarithm of a bone's length tends to go when it may stretch, and when its end is only a guess.
constexpr float kBoneStretchSlack = 0.2F;
/// A line that is this many times its bone's length is exaggerated, and must not drag the body after it.
constexpr float kExaggerated = 1.2F;
/// The cosine of the lean within which a figure without both legs bends at the waist rather than from the feet.
constexpr float kWaistLean = 0.8F;

constexpr Annealing kPolish{.first = 0.025F, .last = 0.01F, .rounds = 7};

/// The point of the posed spine that is nearest to one in the picture.
Site on_spine(const Chain& spine, const Frames& frames, const Vec2& point) {
  Site best = Site::at(0);
  for (int node = 1; node < count(spine.nodes); ++node) {
    const Site site = Site::between(
        node - 1, node,
        geometry::nearest_share<Vec2>(point, frames.points[node - 1].head<2>(), frames.points[node].head<2>()));
    if ((site.in(frames).head<2>() - point).norm() < (best.in(frames).head<2>() - point).norm()) best = site;
  }
  return best;
}

/// A freehand figure does not show its twist. These keep its chest and head from turning just to ease a shoulder.
std::vector<Pull> facing_pulls(const Armature& armature, float scale) {
  std::vector<Pull> pulls;
  const Quat& usual = armature.nodes[0].link;
  for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
    pulls.emplace_back(Site().add({0, 0, axis}), usual * axis * scale).gauge(0, 2) = 1 / (kTurnGive * scale);
    for (int node = 1; node <= armature.chains.front().end; ++node) {
      pulls.emplace_back(Site().add({0, 0, -axis}).add({node, 0, axis})).gauge(0, 2) = 1 / (kTwistGive * scale);
    }
  }
  return pulls;
}

Site mixed(const Site& from, const Site& to, float share) {
  Site site;
  for (const Site::Term& term : from.terms()) site.add({term.node, (1 - share) * term.weight});
  for (const Site::Term& term : to.terms()) site.add({term.node, share * term.weight});
  return site;
}

}  // namespace

Attempt::Attempt(const Armature& armature, Reading reading, bool stretch, const Posture* placed)
    : armature_(&armature),
      reading_(std::move(reading)),
      stretch_(stretch),
      posture_(placed != nullptr ? *placed : start_posture(armature)) {
  posture_.scale = reading_.scale;
  for (const std::vector<Mark>& marks : reading_.marks) {
    for (const Mark& mark : marks) sole_ = std::min(sole_, mark.at.y());
  }
  if (!traced()) redraw(armature, stretch, reading_, posture_);
  if (placed != nullptr) {
    guess_limbs(armature, reading_, posture_);
  } else {
    guess_body(armature, are_hips_held(), reading_, posture_);
  }
  fit_marks(7);
}

void Attempt::reconsider() {
  Attempt other = *this;
  guess_limbs(*armature_, other.reading_, other.posture_);
  other.fit_marks(12);
  fit_marks(8);
  if (other.cost() < cost()) *this = std::move(other);
}

bool Attempt::are_hips_held() const {
  const std::vector<Mark>& spine = reading_.marks.front();
  if (spine.empty()) return true;
  bool lacks_leg = false;
  for (int chain = 1; chain < count(reading_.marks); ++chain) {
    lacks_leg |= armature_->chains[chain].kind == ChainKind::kLeg && reading_.marks[chain].empty();
  }
  const Frames rest = frames_of(*armature_, start_posture(*armature_));
  const Vec2 up = rest.points[node_of(*armature_, reading_, 0, spine[1])].head<2>().normalized();
  // A line of action, which has no trails, leans from the hips.
  return lacks_leg && reading_.labelling.trails.front() != nullptr &&
         up.dot((spine[1].at - spine[0].at).normalized()) > kWaistLean;
}

float Attempt::slack_of(int chain, const Mark& from, const Mark& to) const {
  const Node& end = armature_->nodes[node_of(*armature_, reading_, chain, to)];
  const float drawn = (to.at - from.at).norm() - 2 * kMarkGive;
  const bool is_exaggerated = from.place + 1 == to.place && drawn > kExaggerated * reading_.scale * end.offset.norm();
  if (end.joint == kNone || is_exaggerated) return 2 * kBoneStretchSlack;
  if (!stretch_ || !end.elastic || to.place > armature_->chains[chain].end) return 0;
  return chain == 0 ? kBoneStretchSlack / 3 : kBoneStretchSlack;
}

Freedom Attempt::freedom() {
  Freedom freedom = no_freedom(*armature_);
  freedom.placed = traced() && !reading_.marks.front().empty();
  if (freedom.placed) freedom.usual_scale = reading_.scale;
  for (int index = 0; index < count(reading_.marks); ++index) {
    const Chain& chain = armature_->chains[index];
    const std::vector<Mark>& marks = reading_.marks[index];
    for (int i = 1; i < count(marks); ++i) {
      const int node = node_of(*armature_, reading_, index, marks[i]);
      const Node& end = armature_->nodes[node];
      if (index == 0 || end.parent != chain.nodes.front()) freedom.turns[end.parent] = true;
      if (traced() && marks[i].place > chain.root) freedom.slack[node] = slack_of(index, marks[i - 1], marks[i]);
    }
  }
  if (are_hips_held()) freedom.turns[0] = false;
  for (int node = 0; node < count(freedom.turns); ++node) {
    if (!freedom.turns[node]) posture_.turns[node] = armature_->nodes[node].start;
    if (traced() && freedom.slack[node] == 0) posture_.lengths[node] = 1;
  }
  return freedom;
}

std::vector<Pull> Attempt::mark_pulls(float firmness) const {
  std::vector<Pull> pulls;
  for (int chain = 0; chain < count(reading_.marks); ++chain) {
    for (const Mark& mark : reading_.marks[chain]) {
      if (chain > 0 && mark.place == 0) continue;
      const float along = 1 / std::lerp(1 / kSlidingGive, firmness / kMarkGive, mark.sharpness);
      pulls.push_back(
          pull_to(Site::at(node_of(*armature_, reading_, chain, mark)), mark.at, mark.direction, along, kMarkGive));
    }
  }
  return pulls;
}

std::vector<Pull> Attempt::direction_pulls() const {
  std::vector<Pull> pulls = facing_pulls(*armature_, posture_.scale);
  for (int index = 0; index < count(reading_.marks); ++index) {
    const Chain& chain = armature_->chains[index];
    const std::vector<Mark>& marks = reading_.marks[index];
    for (int i = 1; i < count(marks); ++i) {
      if (marks[i].place <= chain.root) continue;
      const int node = node_of(*armature_, reading_, index, marks[i]);
      const Vec2 seen = marks[i].at - marks[i - 1].at;
      const float length = posture_.scale * posture_.lengths[node] * armature_->nodes[node].offset.norm();
      // The shorter a line was drawn, the less its direction means.
      const float drawn = reading_.scale * reading_.labelling.build->lengths[node];
      const float give = std::max(length, 1e-3F) * (kFreehandGive + kMarkGive / std::max(drawn, kMarkGive) / 2);
      pulls.push_back(pull_to(Site::bone(armature_->nodes[node].parent, node), seen,
                              seen.isZero() ? Vec2::UnitX() : seen.normalized(), 1.5F * give, give));
      if (seen.norm() < kFull * length) continue;
      pulls.emplace_back(Site::bone(armature_->nodes[node].parent, node)).gauge(0, 2) =
          1 / ((index == 0 ? kFreehandDepthGive / 3 : kFreehandDepthGive) * std::max(length, 1e-3F));
    }
    if (chain.twin <= index) continue;
    const std::vector<Mark>& others = reading_.marks[chain.twin];
    const auto own = std::ranges::find(marks, chain.root, &Mark::place);
    const auto other = std::ranges::find(others, chain.root, &Mark::place);
    if (own == marks.end() || other == others.end() || (own->at - other->at).norm() < 0.07F * reading_.scale) continue;
    const Site bar = Site::bone(armature_->chains[chain.twin].nodes[chain.root], chain.nodes[chain.root]);
    const float width = std::max(bar.in(frames_of(*armature_, posture_)).norm(), 1e-3F);
    const Vec2 across = (own->at - other->at).normalized();
    pulls.push_back(pull_to(bar, width * across, across, width / 3, width / 5));
  }
  return pulls;
}

void Attempt::fit_marks(int steps) {
  const Freedom free = freedom();
  fit_cost_ = fit(*armature_, free, traced() ? mark_pulls(1) : direction_pulls(), posture_, steps);
  strain_ = habit_cost(*armature_, free, posture_);
}

std::vector<Attempt::Line> Attempt::lines() const {
  const Frames frames = frames_of(*armature_, posture_);
  std::vector<Line> lines;
  for (int chain = 0; chain < count(reading_.marks); ++chain) {
    const std::vector<Mark>& marks = reading_.marks[chain];
    for (int i = 1; i < count(marks); ++i) {
      const bool leaves_spine = chain > 0 && marks[i - 1].place == 0;
      lines.push_back({chain,
                       leaves_spine ? on_spine(armature_->chains.front(), frames, marks[0].at)
                                    : Site::at(node_of(*armature_, reading_, chain, marks[i - 1])),
                       Site::at(node_of(*armature_, reading_, chain, marks[i]))});
    }
  }
  return lines;
}

void Attempt::match(std::span<const Dot> dots) {
  if (!traced()) return;
  const std::vector<Line> drawn = lines();
  const auto find_features = [&](const Frames& frames) {
    std::vector<Feature> features;
    for (const Line& line : drawn) {
      const Vec2 seen = (line.to.in(frames)-line.from.in(frames)).head<2>();
      const int steps = static_cast<int>(std::lround(std::min(seen.norm(), 3.0F) / kSpacing));
      for (int step = 0; step < steps; ++step) {
        const float share = (static_cast<float>(step) + 0.5F) / static_cast<float>(steps);
        features.push_back({mixed(line.from, line.to, share), seen.normalized(), line.chain});
      }
    }
    return features;
  };
  const Freedom free = freedom();
  match_points(*armature_, free, dots, find_features, mark_pulls(1.6F), kPolish, posture_);
}

Solution Attempt::solution() const {
  Solution solution{
      posture_,         {},   traced(), reading_.labelling.explained, cost() - reading_.labelling.stray_cost - strain_,
      !are_hips_held(), sole_};
  solution.posed = mapped(reading_.marks, [](const auto& marks) { return marks.empty() ? 0 : marks.back().place + 1; });
  if (!stretch_) std::ranges::fill(solution.posture.lengths, 1.0F);
  return solution;
}

}  // namespace pegbar::motion::sketch
