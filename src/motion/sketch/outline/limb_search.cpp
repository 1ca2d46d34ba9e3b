#include "motion/sketch/outline/limb_search.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "image/sampling.hpp"
#include "motion/sketch/stick/guess.hpp"

namespace pegbar::motion::sketch {
namespace {

constexpr int kDirections = 36;
constexpr std::array kForeshortenings{1.0F, 0.8F, 0.55F, 0.3F};
constexpr int kBalls = 5;
constexpr int kUppersKept = 14;
/// Scores are in lengths of limb that lie over what is unexplained. These are set against that, for each length.
constexpr float kSpillCost = 2.5F;
constexpr float kForeshorteningCost = 0.12F;
constexpr float kBendCost = 0.06F;
constexpr float kStrangenessCost = 0.1F;
/// A limb that is drawn by itself must fill this share of its length.
constexpr float kLeastFilled = 0.3F;

/// A bone as a row of balls.
struct Rod {
  float length;
  float radius;
};

struct Lay {
  Vec2 middle = Vec2::Zero();
  Vec2 end = Vec2::Zero();
  float score = -1e9F;
};

class Search {
 public:
  Search(const Region& region, const Mask& trunk) : region_(region), open_(region.inside & ~trunk) {
    for (const float seen : kForeshortenings) {
      for (int step = 0; step < kDirections; ++step) {
        const float angle = 2 * kPi * static_cast<float>(step) / kDirections;
        reaches_.emplace_back(seen * std::cos(angle), seen * std::sin(angle));
      }
    }
    // A sliver is the trunk's misfit, not a limb.
    cv::morphologyEx(open_, open_, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
    refresh();
  }

  /// `usual` is the direction in which the limb tends to point.
  [[nodiscard]] Lay lay(const Vec2& root, const Vec2& usual, const Rod& upper, const Rod& lower) const {
    std::vector<Lay> uppers = mapped(reaches_, [&](const Vec2& reach) {
      const Vec2 middle = root + upper.length * reach;
      return Lay{middle, middle, score(root, reach, upper) + kStrangenessCost * upper.length * usual.dot(reach)};
    });
    // An upper bone is often hidden against the trunk, so the farthest reach of each is looked at too.
    const auto promise = [&](const Lay& lay) {
      return lay.score +
             lower.length * static_cast<float>(image::nearest(near_open_, region_.grid.to_pixels(lay.middle))) / 255;
    };
    std::ranges::stable_sort(uppers, std::greater{}, promise);
    Lay best;
    for (const Lay& first : std::span(uppers).first(kUppersKept)) {
      const Vec2 onward = (first.middle - root).normalized();
      for (const Vec2& reach : reaches_) {
        const float straightness = onward.dot(reach.normalized());
        const float second = score(first.middle, reach, lower);
        // Folded back, it would count the same pixels twice.
        const float total = first.score + std::min(second, second * smoothstep(-0.95F, -0.5F, straightness)) +
                            kBendCost * lower.length * (straightness - 1);
        if (total > best.score) best = {first.middle, first.middle + lower.length * reach, total};
      }
    }
    return best;
  }

  void fill(const Vec2& from, const Vec2& to, float radius) {
    const auto pixel = [&](const Vec2& point) {
      const Vec2 at = region_.grid.to_pixels(point);
      return cv::Point(cvFloor(at.x()), cvFloor(at.y()));
    };
    cv::line(open_, pixel(from), pixel(to), 0, std::clamp(cvRound(2.2F * radius / Grid::kPixel), 1, 100));
    refresh();
  }

 private:
  void refresh() {
    cv::blur(open_, soft_open_, {3, 3});
    cv::blur(open_, near_open_, {13, 13});
  }

  [[nodiscard]] float score(const Vec2& from, const Vec2& reach, const Rod& rod) const {
    const float seen = reach.norm();
    const Vec2 start = region_.grid.to_pixels(from);
    const Vec2 step = reach * (rod.length / Grid::kPixel / kBalls);
    float sum = 0;
    for (int ball = 1; ball <= kBalls; ++ball) {
      const Vec2 pixel = start + step * ball;
      const float spill = std::max(0.0F, 0.7F * rod.radius - image::nearest(region_.depth, pixel));
      sum += seen * static_cast<float>(image::nearest(soft_open_, pixel)) / 255 -
             kSpillCost * std::min(1.0F, spill / (rod.radius + 2 * Grid::kPixel));
    }
    return rod.length * (sum / kBalls - kForeshorteningCost * (1 - seen));
  }

  const Region& region_;
  Mask open_;
  Mask soft_open_;
  Mask near_open_;
  std::vector<Vec2> reaches_;
};

/// A limb as two rods. A hand goes with the forearm, but a foot, which lies across the shin, does not.
struct TwoRods {
  int chain;
  Vec2 root;
  Rod upper;
  Rod lower;
  float wrist;  ///< How far along the lower rod the limb's end is.
};

TwoRods rods_of(const Armature& armature, const Flesh& flesh, int index, const Frames& frames) {
  const Chain& chain = armature.chains[index];
  const auto length = [&](int place) { return frames.scale * armature.nodes[chain.nodes[place]].offset.norm(); };
  const auto radius = [&](int place) { return frames.scale * flesh.girths[chain.nodes[place]]; };
  const bool bends = chain.end > chain.root + 1;
  const float main = bends ? length(chain.end) : 0;
  float beyond = 0;
  for (int place = chain.end + 1; place < count(chain.nodes); ++place) beyond += length(place);
  const Rod lower{0, radius(chain.end - 1)};
  const float whole =
      std::max(main + beyond * (chain.kind == ChainKind::kArm ? 1 : 0.4F) - lower.radius / 2, main / 2 + 1e-3F);
  return {index,
          frames.points[chain.nodes[chain.root]].head<2>(),
          {length(chain.root + 1), radius(chain.root)},
          {whole, lower.radius},
          main / whole};
}

}  // namespace

std::vector<int> search_limbs(const Armature& armature, const Flesh& flesh, const Region& region, const Mask& trunk,
                              bool all, Posture& posture) {
  const Frames frames = frames_of(armature, posture);
  std::vector<TwoRods> waiting;
  for (int index = 1; index < count(armature.chains); ++index) {
    if (armature.chains[index].kind != ChainKind::kLoose) waiting.push_back(rods_of(armature, flesh, index, frames));
  }
  const Vec2 down = -(frames.turns[0] * Vec3::UnitY()).head<2>();
  const Build traced;
  Reading reading;
  reading.labelling.build = &traced;
  reading.labelling.trails.resize(armature.chains.size());
  reading.marks.resize(armature.chains.size());
  Search search(region, trunk);
  while (!waiting.empty()) {
    const std::vector<Lay> lays = mapped(waiting, [&](const TwoRods& limb) {
      Lay lay = search.lay(limb.root, down, limb.upper, limb.lower);
      lay.score /= limb.upper.length + limb.lower.length;
      return lay;
    });
    const auto best = std::ranges::max_element(lays, {}, &Lay::score);
    if (!all && best->score < kLeastFilled) break;
    const TwoRods limb = waiting[best - lays.begin()];
    waiting.erase(waiting.begin() + (best - lays.begin()));
    const Chain& chain = armature.chains[limb.chain];
    std::vector<Mark>& marks = reading.marks[limb.chain];
    marks = {{chain.root, limb.root}, {chain.root + 1, best->middle}};
    if (limb.wrist > 0) marks.push_back({chain.end, best->middle + limb.wrist * (best->end - best->middle)});
    search.fill(limb.root, best->middle, limb.upper.radius);
    search.fill(best->middle, best->end, limb.lower.radius);
  }
  guess_limbs(armature, reading, posture);
  return mapped(reading.marks, [](const auto& marks) { return marks.empty() ? 0 : marks.back().place + 1; });
}

}  // namespace pegbar::motion::sketch
