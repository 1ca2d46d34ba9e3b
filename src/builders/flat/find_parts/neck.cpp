#include "builders/flat/find_parts/neck.hpp"

#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"

namespace pegbar::builders::parting {
namespace {

// A cut that scores less crosses a waver in the outline.
constexpr float kLeastScore = 0.06F;
// One that scores more leaves a ball on a clear neck.
constexpr float kSureScore = 0.4F;
// Radians that the outline must turn inward to make a hollow.
constexpr float kLeastHollow = 0.2F;
// Pixels either way over which a turn is measured: a nick, a corner and a sweep.
constexpr std::array kSpans{6, 14, 30};
constexpr std::size_t kMostHollows = 80;
// Of a curve's length: how much must be drawn for it to be a chin.
constexpr float kDrawnChin = 0.55F;

/// Area, its two first moments, and its polar moment.
using Moments = Eigen::Vector4d;

/// Of the triangle that an edge makes with the origin.
Moments moments_of(const Vec2& from, const Vec2& to) {
  const Eigen::Vector2d a = from.cast<double>();
  const Eigen::Vector2d b = to.cast<double>();
  const double twice = a.y() * b.x() - a.x() * b.y();
  return twice * Moments(0.5, (a.x() + b.x()) / 6, (a.y() + b.y()) / 6, (a.dot(a) + a.dot(b) + b.dot(b)) / 12);
}

/// A chord of the outline, which runs from its `first` point over the head to its `last`.
struct Cut {
  int first = 0;
  int last = 0;
  float length = 0;
  float area = 0;
  float sag = 0;  ///< Of the chin below it, in pixels.
  float score = 0;
};

class Cutter {
 public:
  Cutter(const Tracing& tracing, const Anatomy& anatomy) : tracing_(tracing), anatomy_(anatomy) {
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(tracing.inside, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
    rim_ = mapped(*std::ranges::max_element(contours, {}, [](const auto& rim) { return rim.size(); }), middle_of);
    // It starts on the ground, which no head holds.
    std::ranges::rotate(rim_, std::ranges::max_element(rim_, {}, [](const Vec2& point) { return point.y(); }));
    sums_.assign(rim_.size() + 1, Moments::Zero());
    hollows_.resize(rim_.size());
    for (int k = 0; k < count(rim_); ++k) {
      sums_[k + 1] = sums_[k] + moments_of(rim(k), rim(k + 1));
      for (const int span : kSpans) hollows_[k] = std::max(hollows_[k], turn_at(k, span));
    }
  }

  [[nodiscard]] std::vector<Cut> cuts() const {
    const std::vector<int> ends = hollows();
    std::vector<Cut> found;
    for (const int one : ends) {
      const int facing = opposite(one);
      found.push_back(judged(std::min(one, facing), std::max(one, facing)));
      for (const int other : ends) {
        if (other > one) found.push_back(judged(one, other));
      }
    }
    std::erase_if(found, [](const Cut& cut) { return cut.score < kLeastScore; });
    return found;
  }

  [[nodiscard]] NeckCut made(const Cut& cut) const {
    NeckCut neck{{chin_at(cut, 0.5F), (rim(cut.last) - rim(cut.first)).norm() / 2},
                 {rim_.begin() + cut.first, rim_.begin() + cut.last + 1},
                 cut.score > kSureScore};
    for (int step = 11; step > 0; --step) neck.outline.push_back(chin_at(cut, static_cast<float>(step) / 12));
    return neck;
  }

 private:
  [[nodiscard]] const Vec2& rim(int k) const { return rim_[(k % count(rim_) + count(rim_)) % count(rim_)]; }

  /// Positive in a hollow.
  [[nodiscard]] float turn_at(int k, int span) const {
    const Vec2 before = rim(k) - rim(k - span);
    const Vec2 after = rim(k + span) - rim(k);
    // The sides of a slit lie a pixel apart, so its end turns right round.
    return std::atan2(across(before).dot(after), before.dot(after));
  }

  /// The deepest first.
  [[nodiscard]] std::vector<int> hollows() const {
    std::vector<int> left(rim_.size());
    std::iota(left.begin(), left.end(), 0);
    std::erase_if(left, [&](int k) { return hollows_[k] < kLeastHollow; });
    std::ranges::stable_sort(left, {}, [&](int k) { return -hollows_[k] - turn_at(k, 3); });
    std::vector<int> found;
    for (const int k : left) {
      const auto is_near = [&](int other) { return std::abs(other - k) < 9; };
      if (found.size() < kMostHollows && std::ranges::none_of(found, is_near)) found.push_back(k);
    }
    return found;
  }

  /// The point that is nearest across the figure, for how far it is round it.
  [[nodiscard]] int opposite(int one) const {
    const Vec2 inward = -across(rim(one + 8) - rim(one - 8)).normalized();
    int best = one;
    float least = kSize;
    for (int k = 0; k < count(rim_); k += 2) {
      const Vec2 chord = rim(k) - rim(one);
      if (std::abs(k - one) < 20 || chord.norm() >= least || chord.dot(inward) < 0.8F * chord.norm()) continue;
      least = chord.norm();
      best = k;
    }
    return best;
  }

  [[nodiscard]] Vec2 chin_at(const Cut& cut, float share) const {
    const Vec2 chord = rim(cut.last) - rim(cut.first);
    return rim(cut.first) + share * chord - 4 * share * (1 - share) * cut.sag * across(chord.normalized());
  }

  /// Lets the cut sag onto the best line, and returns how much of that is drawn.
  float fit_chin(Cut& cut) const {
    constexpr int kSteps = 20;
    float best = kDrawnChin;
    Cut tried = cut;
    for (int sag = 0; sag < cvRound(0.45F * (rim(cut.last) - rim(cut.first)).norm()); sag += 2) {
      tried.sag = static_cast<float>(sag);
      float drawn = 0;
      for (int step = 0; step < kSteps; ++step) {
        const Vec2 from = chin_at(tried, static_cast<float>(step) / kSteps);
        const Vec2 to = chin_at(tried, static_cast<float>(step + 1) / kSteps);
        if (tracing_.depth_at(from) > 3 || sag == 0)
          drawn += tracing_.line_at((from + to) / 2, across((to - from).normalized())) / kSteps;
      }
      if (drawn <= best) continue;
      best = drawn + 0.02F;
      cut.sag = tried.sag;
    }
    return smoothstep(kDrawnChin, 0.85F, best);
  }

  /// How clearly a jaw is drawn just above the middle of a cut, as it is between two falls of long hair.
  [[nodiscard]] float framed_face(const Vec2& middle, float half) const {
    float best = 0;
    for (int width = cvCeil(0.5F * half); width < cvCeil(0.95F * half); width += 2) {
      for (int rise = -cvRound(0.3F * half); rise < cvRound(0.6F * half); rise += 2) {
        for (const float tall : {0.9F, 1.2F}) {
          const Vec2 radii = width * Vec2(1, tall);
          best = std::max(best, jaw_at(middle - Vec2(0, radii.y() + static_cast<float>(rise)), radii));
        }
      }
    }
    return smoothstep(0.55F, 0.8F, best);
  }

  /// How much of an ellipse's lower half is drawn.
  [[nodiscard]] float jaw_at(const Vec2& centre, const Vec2& radii) const {
    static const std::vector<Vec2> kRound = [] {
      std::vector<Vec2> round(12);
      for (int k = 0; k < count(round); ++k) round[k] = heading_of(kPi * (static_cast<float>(k) + 0.5F) / 12);
      return round;
    }();
    float drawn = 0;
    for (const Vec2& out : kRound) drawn += tracing_.line_at(centre + radii.cwiseProduct(out), out);
    return drawn / 12;
  }

  /// How far the figure runs from a point, up to `most`.
  [[nodiscard]] float run_from(const Vec2& point, const Vec2& heading, float most) const {
    float run = 0;
    while (run < most && tracing_.depth_at(point + run * heading) > 0) ++run;
    return run;
  }

  /// Under the head of an octopus there are only legs.
  [[nodiscard]] bool has_trunk(const Cut& cut, const Vec2& up) const {
    return std::ranges::all_of(std::array{0.3F, 0.37F, 0.43F, 0.5F, 0.57F, 0.63F, 0.7F}, [&](float share) {
      return run_from(chin_at(cut, share), -up, cut.length / 4) >= cut.length / 4;
    });
  }

  /// A head is high up, and over the body or before it.
  [[nodiscard]] float placed(const Ball& head, const Vec2& middle, const Vec2& up, float share) const {
    const float drop = (head.at.y() - head.radius - tracing_.top()) / tracing_.height();
    const float aside = (head.at.x() - static_cast<float>(sums_.back()[1] / sums_.back()[0])) / kSize;
    const float square_on = smoothstep(0.25F, 0.1F, std::abs(aside)) * smoothstep(-0.85F, -0.98F, up.y());
    // A lone drawing of a beast is taken for a front view, though its head is at one end.
    const float central = anatomy_.face_on() ? std::lerp(0.4F * smoothstep(0.5F, 0.35F, share), 1.0F, square_on)
                                             : smoothstep(0.6F, 0, up.y());
    return smoothstep(0.55F, 0.2F, drop) * central * smoothstep(-0.15F, -0.04F, aside * anatomy_.forward) *
           smoothstep(0.55F, 0.9F, (head.at - middle).normalized().dot(up));
  }

  /// Arms hang past a cut between the armpits or reach far out beside it, and legs reach the ground. Hair does less.
  [[nodiscard]] float limbless(const Cut& cut, const Ball& head, const Vec2& up) const {
    float overhang = 0;
    float reach = 0;
    for (int k = cut.first; k < cut.last; k += 3) {
      if (rim(k).y() > tracing_.ground() - 0.08F * tracing_.height()) return 0;
      overhang = std::max(overhang, (rim(cut.first) - rim(k)).dot(up));
      if ((rim(k) - rim(cut.first)).dot(up) < 1.1F * head.radius) reach = std::max(reach, (rim(k) - head.at).norm());
    }
    return (1 - 0.85F * smoothstep(0.3F, 0.9F, overhang / head.radius)) *
           (1 - 0.7F * smoothstep(1.4F, 1.9F, reach / head.radius));
  }

  [[nodiscard]] Cut judged(int first, int last) const {
    const Moments moments = sums_[last] - sums_[first] + moments_of(rim(last), rim(first));
    const float length = (rim(last) - rim(first)).norm();
    Cut cut{first, last, length, static_cast<float>(moments[0])};
    const float share = cut.area / static_cast<float>(sums_.back()[0]);
    if (!(share > 0.02F) || length < 1) return cut;
    const Ball head{(moments.segment<2>(1) / moments[0]).cast<float>(), std::sqrt(cut.area / kPi)};
    const Vec2 middle = (rim(first) + rim(last)) / 2;
    const Vec2 heading = (rim(last) - rim(first)) / length;
    const Vec2 up = across(heading);
    // Either is 1 for a disc, but ears sway the first, and a long face the second.
    const float compact =
        square(head.radius) / (2 * (static_cast<float>(moments[3] / moments[0]) - head.at.squaredNorm()));
    const float skull = std::max(tracing_.depth_at(head.at), tracing_.depth_at(middle + 0.75F * head.radius * up));
    const float side_on = std::abs(anatomy_.forward) * smoothstep(0.4F, 0.25F, share);
    const float hollow = std::sqrt(std::min(hollows_[first], 1.0F) * std::min(hollows_[last], 1.0F));
    const float likely = smoothstep(0.025F, 0.1F, share) * smoothstep(0.88F, 0.68F, share) *
                         std::max(smoothstep(0.3F, 0.9F, compact), smoothstep(0.6F, 0.9F, skull / head.radius)) *
                         smoothstep(1.25F + 0.2F * side_on, 0.8F, length / (2 * head.radius)) *
                         std::lerp(0.25F + 0.25F * side_on, 1.0F, hollow) * placed(head, middle, up, share);
    if (likely < kLeastScore || run_from(rim(first) + heading + up / 2, heading, length) < length - 3) return cut;

    const float drawn = fit_chin(cut);
    if (!has_trunk(cut, up)) return cut;

    float width = length;
    for (const float rise : {0.3F, 0.7F}) {
      const Vec2 at = middle + rise * head.radius * up;
      width =
          std::max(width, run_from(at, heading, 1.2F * head.radius) + run_from(at, -heading, 1.2F * head.radius) - 3);
    }
    // A beast's neck is as thick as its head, but from the side it stands out of the body.
    const float stalk = 0.25F * side_on;
    // Most of a figure is its head only if it is cut well off.
    const float most = smoothstep(0.5F, 0.8F, share);
    const float pinch =
        std::sqrt(std::max(0.0F, 1 - length / width - 0.4F * most)) * smoothstep(1, 1.1F, width / length);
    const float chin = std::max(0.15F * drawn, width < 1.25F * length ? 0.35F * framed_face(middle, length / 2) : 0) *
                       hollow * (1 - most);
    cut.score = likely * (pinch + stalk + chin) * limbless(cut, head, up);
    return cut;
  }

  const Tracing& tracing_;
  const Anatomy& anatomy_;
  std::vector<Vec2> rim_;      ///< Anticlockwise as it is seen.
  std::vector<Moments> sums_;  ///< Of the edges before each point.
  std::vector<float> hollows_;
};

}  // namespace

std::optional<NeckCut> find_neck(const Tracing& tracing, const Anatomy& anatomy) {
  const Cutter cutter(tracing, anatomy);
  std::vector<Cut> cuts = cutter.cuts();
  if (cuts.empty()) return std::nullopt;
  const Cut best = std::ranges::max(cuts, {}, &Cut::score);
  if (best.score > kSureScore) return cutter.made(best);
  // A waist is narrow too, so a fair and narrower cut well above the best is taken instead.
  std::erase_if(cuts, [&](const Cut& cut) {
    return cut.first < best.first || cut.last > best.last || cut.score < 0.5F * best.score ||
           cut.length > 0.85F * best.length || cut.area > 0.7F * best.area || cut.area < 0.15F * best.area;
  });
  return cutter.made(cuts.empty() ? best : std::ranges::max(cuts, {}, &Cut::score));
}

}  // namespace pegbar::builders::parting
