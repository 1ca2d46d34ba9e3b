#pragma once

#include "paint/tween/pairing.hpp"

namespace pegbar::paint {

/// The poses of a layer, as traces.
class Poses {
 public:
  struct Pair {
    int from = 0;
    int to = 0;
    std::span<const MatchPin> pins = {};
  };

  /// `spacing` is that of the nodes.
  Poses(const DrawnLayer& layer, float spacing);

  [[nodiscard]] const Traces& operator[](int pose) const { return traces_[pose]; }

  /// Matches each pair. The second pose takes its grain from the first, unless it has been given one before.
  std::vector<std::shared_ptr<const Pairing>> pair_up(const std::vector<Pair>& pairs);

 private:
  void hand_on_grain(const Pairing& pairing, int from, int to);

  std::vector<Traces> traces_;
  std::vector<bool> has_grain_;
};

/// Adds to `blended`, which began as `base`, a share of the change from `base` to `target`. Its traces keep their
/// places in the list, and those that only `target` has are added after them.
void blend_toward(const Traces& base, const Traces& target, const Pairing& pairing, float share, Traces& blended);

}  // namespace pegbar::paint
