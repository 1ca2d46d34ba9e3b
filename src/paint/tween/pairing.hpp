#pragma once

#include "paint/match/match.hpp"

namespace pegbar::paint {

enum Side { kFrom, kTo };

template <class Value>
using Both = std::array<Value, 2>;

/// Two poses as one list of nodes, each with a place in both. What only one of them has goes along with its neighbours,
/// and fades.
class Pairing {
 public:
  /// A link, or a line that only one pose has.
  struct Run {
    Both<Strand> strands;  ///< A hole with no match still has its fill's trace on the other side.
    int first = 0;         ///< Its nodes in the list; the end is not included.
    int end = 0;
    bool closed = false;
    Both<float> rank_shifts{};  ///< For a side that lacks it, from the rank that it has on the other.
    Both<int> washes{};
  };

  Pairing(const Traces& from, const Traces& to, const std::vector<Link>& links);

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// The nodes on both sides. The poses may have been moved, or have had traces added, since they were paired.
  [[nodiscard]] Both<std::vector<Node>> ends(const Traces& from, const Traces& to) const;

  /// The traces with these nodes, a share of the way from one pose to the other, in their order.
  [[nodiscard]] Traces assembled(const Traces& from, const Traces& to, const std::vector<Node>& nodes,
                                 float share) const;

  /// Calls `visit` with a run, the number of one of its nodes in the list, and the number of that node on its line in
  /// one pose, for each node of that pose.
  template <class Visit>
  void scatter(Side side, const Traces& pose, const Visit& visit) const {
    for (const Run& run : runs_) {
      if (!run.strands[side].exists()) continue;
      const Line& line = run.strands[side].in(pose);
      for (int k = run.first; k < run.end; ++k) {
        if (places_[side][k] != std::floor(places_[side][k])) continue;
        const auto [first, share] = line.split(places_[side][k]);
        const int node = first + static_cast<int>(share);
        visit(run, k, node);
        if (line.closed && node % line.last() == 0 && k != run.first && k + 1 != run.end)
          visit(run, k, line.last() - node);
      }
    }
  }

  /// Of a node in the list, on its line in one pose.
  [[nodiscard]] float place(Side side, int node) const { return places_[side][node]; }

 private:
  void add_link(const Link& link, bool closed);
  void add_lone(Side side, const Traces& pose);
  void place_lone(const Both<const Traces*>& poses);
  void order_lone(Side side, const Both<const Traces*>& poses);

  std::vector<Run> runs_;
  Both<std::vector<float>> places_;
  std::vector<Point> drifts_;  ///< For a node that one side lacks, from where it is to where it would be.
  Both<int> trace_counts_;
};

/// By their ranks, from the back.
void sort_by_rank(Traces& traces);

}  // namespace pegbar::paint
