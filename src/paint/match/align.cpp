#include <queue>

#include "core/lists.hpp"
#include "paint/match/curves.hpp"
#include "paint/nearby.hpp"

namespace pegbar::paint {
namespace {

/// Samples from the first to the last, which may be the lesser.
struct Stretch {
  int first = 0;
  int last = 0;

  [[nodiscard]] int way() const { return last < first ? -1 : 1; }
  [[nodiscard]] int size() const { return std::abs(last - first) + 1; }
  [[nodiscard]] int operator[](int k) const { return first + way() * k; }
};

struct Overlap {
  Alignment alignment;
  float merit = 0;

  bool operator<(const Overlap& other) const { return merit < other.merit; }
};

/// A pose's lines, and what of each is still free.
struct FreeLines {
  explicit FreeLines(const Curves& of) : curves(of) {
    for (const Curve& curve : curves) {
      free.emplace_back(curve.is_taken || curve.trace->is_fill() ? 0 : 1, Stretch{0, curve.last()});
      tangents.emplace_back(curve.at.size());
      for (int k = 0; k <= curve.last(); ++k) tangents.back()[k] = curve.tangent(k);
    }
  }

  [[nodiscard]] auto holder(int curve, float a, float b) {
    return std::ranges::find_if(free[curve], [&](const Stretch& stretch) {
      return static_cast<float>(stretch.first) <= std::min(a, b) && std::max(a, b) <= static_cast<float>(stretch.last);
    });
  }

  [[nodiscard]] bool is_free(int curve, float a, float b) { return holder(curve, a, b) != free[curve].end(); }

  void take(int curve, float a, float b) {
    const Stretch whole = *holder(curve, a, b);
    free[curve].erase(holder(curve, a, b));
    for (const Stretch& rest : {Stretch{whole.first, static_cast<int>(std::min(a, b))},
                                Stretch{static_cast<int>(std::max(a, b)), whole.last}}) {
      if (rest.last > rest.first) free[curve].push_back(rest);
    }
  }

  const Curves& curves;
  std::vector<std::vector<Stretch>> free;
  std::vector<std::vector<Point>> tangents;
};

class Tiler {
 public:
  Tiler(const Overlay& overlay, float tolerance) : from_(overlay.bent), to_(overlay.to), tolerance_(tolerance) {}

  std::vector<Alignment> run() {
    for (const auto& [from, to] : neighbours()) offer(from, to);
    std::vector<Alignment> taken;
    while (!offers_.empty()) {
      Alignment best = offers_.top().alignment;
      offers_.pop();
      const Knot first = best.steps.front();
      const Knot last = best.steps.back();
      const int from = best.from;
      const int to = best.to;
      if (from_.is_free(from, first.from, last.from) && to_.is_free(to, first.to, last.to)) {
        from_.take(from, first.from, last.from);
        to_.take(to, first.to, last.to);
        taken.push_back(std::move(best));
      }
      offer(from, to);
    }
    return taken;
  }

 private:
  /// The pairs of lines of which one has a sample among the nearest few to one of the other's.
  [[nodiscard]] std::set<std::pair<int, int>> neighbours() const {
    constexpr int kNearest = 10;
    std::vector<Point> points;
    std::vector<int> owners;
    for (int curve = 0; curve < count(to_.curves); ++curve) {
      if (to_.free[curve].empty()) continue;
      points.append_range(to_.curves[curve].at);
      owners.resize(points.size(), curve);
    }
    // In a crowded drawing the nearest few are much nearer than the tolerance.
    const float reach = tolerance_ * std::min(1.0F, 45 / std::sqrt(static_cast<float>(points.size() + 1)));
    const Nearby nearby(points, reach);
    std::set<std::pair<int, int>> pairs;
    for (int curve = 0; curve < count(from_.curves); ++curve) {
      if (from_.free[curve].empty()) continue;
      for (const Point place : from_.curves[curve].at) {
        std::vector<std::pair<float, int>> found;
        nearby.visit(place, reach, [&](int k, float distance) { found.emplace_back(distance, owners[k]); });
        const int kept = std::min(count(found), kNearest);
        std::ranges::partial_sort(found, found.begin() + kept);
        for (int k = 0; k < kept; ++k) pairs.emplace(curve, found[k].second);
      }
    }
    return pairs;
  }

  /// Queues the best way in which what is free of two lines runs together, if there is one.
  void offer(int from, int to) {
    constexpr float kLeastMerit = 0.1F;
    Overlap best;
    for (const Stretch& a : from_.free[from]) {
      for (const Stretch& b : to_.free[to]) {
        best = std::max({best, overlap(from, a, to, b), overlap(from, a, to, {b.last, b.first})});
      }
    }
    if (best.merit > kLeastMerit) offers_.push(std::move(best));
  }

  /// Up to 1 for each pair of samples that lie together and run the same way.
  [[nodiscard]] cv::Mat1f gains(int from, const Stretch& a, int to, const Stretch& b) const {
    const Curve& one = from_.curves[from];
    const Curve& other = to_.curves[to];
    const float most = 1 - 0.7F * unlikeness(one, other);
    // A dot runs no way.
    const float steering = std::min(1.0F, 2 * std::max(one.length, other.length) / tolerance_);
    cv::Mat1f gains(a.size(), b.size());
    for (int i = 0; i < a.size(); ++i) {
      const Point tangent = from_.tangents[from][a[i]] * static_cast<float>(b.way());
      for (int j = 0; j < b.size(); ++j) {
        gains(i, j) = most - std::min(squared(one.at[a[i]] - other.at[b[j]]) / square(tolerance_), 3.0F) -
                      steering * (1 - dot(tangent, to_.tangents[to][b[j]]));
      }
    }
    return gains;
  }

  /// As two reads of a gene are overlapped: the path through the table starts on one edge and ends on another.
  [[nodiscard]] Overlap overlap(int from, const Stretch& a, int to, const Stretch& b) const {
    const cv::Mat1f gain = gains(from, a, to, b);
    cv::Mat1f total = gain.clone();
    cv::Mat1b came(gain.size(), 0);  // A bit each for a step along the first and along the second.
    cv::Point end(b.size() - 1, a.size() - 1);
    float most = -Bounds::kFar;
    for (int i = 1; i < gain.rows; ++i) {
      for (int j = 1; j < gain.cols; ++j) {
        const float slip = gain(i, j) / 2 - 0.6F;
        const std::array ways{total(i - 1, j) + slip, total(i, j - 1) + slip, total(i - 1, j - 1) + gain(i, j)};
        const auto* const way = std::ranges::max_element(ways);
        total(i, j) = *way;
        came(i, j) = static_cast<uchar>(1 + (way - ways.begin()));
        if ((i + 1 < gain.rows && j + 1 < gain.cols) || *way <= most) continue;
        most = *way;
        end = {j, i};
      }
    }
    Overlap found{{from, to, {}}};
    cv::Point start = end;
    for (;; start -= cv::Point(came(start) / 2, came(start) % 2)) {
      found.alignment.steps.push_back({static_cast<float>(a[start.y]), static_cast<float>(b[start.x])});
      if (came(start) == 0) break;
    }
    std::ranges::reverse(found.alignment.steps);
    if (start.x == end.x || start.y == end.y) return {};
    const auto run = static_cast<float>(end.x - start.x + end.y - start.y) / 2;
    // Ends that meet are better evidence than a line that merely passes.
    const auto meets = [&](int overhang) {
      return std::max(0.0F, 1 - static_cast<float>(overhang) / (1 + 0.25F * run));
    };
    const float ends = meets(start.x + start.y) + meets(gain.cols - 1 - end.x + gain.rows - 1 - end.y);
    found.merit = most / (run + 1) * (run / (run + 3) + 0.2F * ends);
    return found;
  }

  FreeLines from_;
  FreeLines to_;
  float tolerance_;
  std::priority_queue<Overlap> offers_;
};

}  // namespace

std::vector<Alignment> align_lines(const Overlay& overlay, float tolerance) {
  std::vector<Alignment> alignments = Tiler(overlay, tolerance).run();
  // A line of which only a scrap was placed has not been found.
  constexpr float kLeastShare = 0.3F;
  std::vector<float> from_placed(overlay.from.size());
  std::vector<float> to_placed(overlay.to.size());
  for (const auto& [from, to, steps] : alignments) {
    from_placed[from] += (steps.back().from - steps.front().from) / static_cast<float>(overlay.from[from].last());
    to_placed[to] += std::abs(steps.back().to - steps.front().to) / static_cast<float>(overlay.to[to].last());
  }
  std::erase_if(alignments,
                [&](const Alignment& one) { return std::min(from_placed[one.from], to_placed[one.to]) < kLeastShare; });
  return alignments;
}

}  // namespace pegbar::paint
