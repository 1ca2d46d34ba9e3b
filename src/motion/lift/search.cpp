#include "motion/lift/search.hpp"

#include <cmath>

#include "core/rotation.hpp"
#include "motion/lift/plausibility.hpp"
#include "motion/lift/pose_tree.hpp"
#include "motion/lift/sign_chain.hpp"

namespace pegbar::motion {
namespace {

constexpr int kWindow = 320;    // Frames that are weighed together; it bounds the memory.
constexpr int kLookAhead = 60;  // Of these, the ones that are only there to inform the rest.
constexpr int kLookBack = 3;    // And the ones that are settled already.

constexpr float kCertain = 1e3F;  // Odds that no strain outweighs.
// Evidence goes round loops of frames and joints, and would be counted many times if it were passed on whole.
constexpr float kPassedOn = 0.1F;

constexpr int kStrainSamples = 20;  // Frames that stand for a clip.

/// Balance and collisions mean nothing until most sticks have a side.
enum class Pass { kJoints, kWholeBody, kDecide };
constexpr std::array kPasses{Pass::kJoints,    Pass::kJoints, Pass::kJoints, Pass::kJoints,
                             Pass::kWholeBody, Pass::kDecide, Pass::kDecide};

/// Passes odds along the skeleton within each frame, and along each stick through the frames, in turn.
class Search {
 public:
  /// `settled` has the choices that were made before for the span's first frames.
  Search(const Figure& figure, const std::vector<Pivot>& pivots, Span span,
         const std::vector<std::vector<Option>>& settled)
      : figure_(figure),
        pivots_(pivots),
        span_(span),
        settled_(settled),
        plausibility_(figure),
        chains_(pivots.size()),
        depths_(span.size(), std::vector<float>(figure.offsets.size())) {
    for (int frame = span.first; frame < span.end; ++frame) trees_.emplace_back(figure, pivots, frame);
    for (int pivot = 0; pivot < count(pivots); ++pivot) {
      if (!pivots[pivot].owns) continue;
      for (const int stick : pivots[pivot].sticks) chains_[pivot].emplace_back(figure, figure.sticks[stick], span);
    }
    for (const Pass pass : kPasses) sweep(0, pass);
  }

  [[nodiscard]] std::vector<Option> choice(int frame) const { return trees_[frame - span_.first].choose(); }

 private:
  /// Goes down a branch and up again.
  void sweep(int pivot, Pass pass) {
    for (unsigned stick = 0; stick < chains_[pivot].size(); ++stick) weigh(pivot, stick, pass);
    for (const int child : pivots_[pivot].children) {
      for (PoseTree& tree : trees_) tree.send_down(child);
      sweep(child, pass);
      for (PoseTree& tree : trees_) tree.send_up(child);
    }
  }

  void weigh(int pivot, unsigned place, Pass pass) {
    const Stick& stick = figure_.sticks[pivots_[pivot].sticks[place]];
    std::vector<int> carried = figure_.body.order;
    std::erase_if(carried, [&](int joint) { return !descends(figure_.body, joint, stick.to); });
    const auto lean = [&](int frame, float side) -> const std::vector<float>& {
      std::vector<float>& depths = depths_[frame];
      const float change =
          depths[stick.from] + side * depth_of(figure_, stick, span_.first + frame).size - depths[stick.to];
      for (const int joint : carried) depths[joint] += change;
      return depths;
    };
    const float weight = frame_weight(figure_.sighting.rate);
    std::vector<float> whole_odds(span_.size());
    std::vector<float> odds(span_.size());
    for (int frame = 0; frame < span_.size(); ++frame) {
      const auto cost = [&](float side) { return plausibility_.cost(span_.first + frame, lean(frame, side)); };
      if (pass != Pass::kJoints) whole_odds[frame] = cost(-1) - cost(1);
      odds[frame] = weight * (trees_[frame].odds(pivot, place) + whole_odds[frame]);
      if (frame < count(settled_))
        odds[frame] = (settled_[frame][pivot].toward >> place & 1U) != 0 ? kCertain : -kCertain;
    }
    const SignChain& chain = chains_[pivot][place];
    const std::vector<float> verdicts = pass == Pass::kDecide ? chain.decide(odds) : chain.weigh(odds);
    for (int frame = 0; frame < span_.size(); ++frame) {
      float& bias = trees_[frame].bias(pivot, place);
      const float heard = whole_odds[frame] + kPassedOn * (verdicts[frame] - odds[frame]) / weight;
      bias = pass == Pass::kDecide ? kCertain * verdicts[frame] : (bias + heard) / 2;
      lean(frame, pass == Pass::kDecide ? verdicts[frame] : std::tanh(verdicts[frame] / 2));
    }
  }

  const Figure& figure_;
  const std::vector<Pivot>& pivots_;
  Span span_;
  std::vector<std::vector<Option>> settled_;
  Plausibility plausibility_;
  std::vector<PoseTree> trees_;
  std::vector<std::vector<SignChain>> chains_;  ///< For each stick of each pivot.
  std::vector<std::vector<float>> depths_;      ///< Of each joint in each frame, as it is believed so far.
};

/// Gives the joints that were not searched their usual turns, and aims those that have a stick the nearer way.
std::vector<Quat> all_turns(const Figure& figure, const std::vector<Habit>& habits, const std::vector<Pivot>& pivots,
                            const std::vector<Option>& chosen, int frame) {
  const Body& body = figure.body;
  std::vector<const Quat*> known(body.bones.size(), nullptr);
  for (int index = 0; index < count(pivots); ++index) known[pivots[index].joint] = &chosen[index].turn;
  std::vector<const Stick*> aimed(body.bones.size(), nullptr);
  for (const Stick& stick : figure.sticks) aimed[stick.owner] = &stick;
  std::vector<Quat> turns(body.bones.size(), Quat::Identity());
  for (const int joint : body.order) {
    const int parent = body.bones[joint].parent;
    if (known[joint] != nullptr) {
      turns[joint] = *known[joint];
    } else if (parent != kNone) {
      turns[joint] = turns[parent] * rotation_by(habits[joint].range.usual);
      if (aimed[joint] == nullptr) continue;
      const Vec3 now = turns[joint] * aimed[joint]->rest;
      const Vec2 seen = in_picture(figure, *aimed[joint], frame);
      const float depth = std::copysign(depth_of(figure, *aimed[joint], frame).size, now.z());
      turns[joint] = rotation_between(now, {seen.x(), seen.y(), depth}) * turns[joint];
    }
  }
  return turns;
}

}  // namespace

Turns search_turns(const Figure& figure, const Progress& progress) {
  const std::vector<Pivot> pivots = find_pivots(figure);
  const std::vector<Habit> habits = joint_habits(figure.body);
  const int frames = figure.sighting.frames;
  Turns turns;
  std::vector<std::vector<Option>> settled;
  while (count(turns) < frames) {
    progress.report("settling depth", 0.5 * count(turns) / frames);
    const int first = count(turns) - count(settled);
    const Span span{first, std::min(first + kWindow, frames)};
    const Search search(figure, pivots, span, settled);
    for (int frame = count(turns); frame < (span.end == frames ? frames : span.end - kLookAhead); ++frame) {
      if (count(settled) == kLookBack) settled.erase(settled.begin());
      settled.push_back(search.choice(frame));
      turns.push_back(all_turns(figure, habits, pivots, settled.back(), frame));
    }
  }
  return turns;
}

float least_strain(const Figure& figure) {
  const std::vector<Pivot> pivots = find_pivots(figure);
  const int samples = std::min(figure.sighting.frames, kStrainSamples);
  float sum = 0;
  for (int sample = 0; sample < samples; ++sample) {
    sum += PoseTree(figure, pivots, (2 * sample + 1) * figure.sighting.frames / (2 * samples)).least_cost();
  }
  return sum / static_cast<float>(samples);
}

}  // namespace pegbar::motion
