#include "geometry/bounded_solve.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/bounded_solve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pegbar::geometry::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, Batch::kSize / 2>;
using Floats = hn::Vec<Tag>;
constexpr Tag kTag;

/// Over-relaxation, which nearly halves the steps. ADMM converges for any value below 2.
constexpr float kRelaxation = 1.8F;

HWY_INLINE Floats load_at(const Batch& batch, std::size_t lane) {
  return hn::Load(kTag, &batch.values[lane]);
}

HWY_INLINE void store_at(Floats values, Batch& batch, std::size_t lane) {
  hn::Store(values, kTag, &batch.values[lane]);
}

HWY_INLINE Floats bounded(Floats values) {
  return hn::Min(hn::Max(values, hn::Zero(kTag)), hn::Set(kTag, 1));
}

/// One row of a triangular solve, in place. Takes two vectors at a time so that one's sum need not wait on the other's.
HWY_INLINE void substitute(const SparseRows& triangle, int row, std::vector<Batch>& solution) {
  const std::size_t lanes = hn::Lanes(kTag);
  for (std::size_t lane = 0; lane < Batch::kSize; lane += 2 * lanes) {
    Floats first = load_at(solution[row], lane);
    Floats second = load_at(solution[row], lane + lanes);
    for (int i = triangle.starts[row]; i < triangle.starts[row + 1]; ++i) {
      const Batch& known = solution[triangle.entries[i].column];
      const Floats factor = hn::Set(kTag, triangle.entries[i].value);
      first = hn::Sub(first, hn::Mul(factor, load_at(known, lane)));
      second = hn::Sub(second, hn::Mul(factor, load_at(known, lane + lanes)));
    }
    store_at(first, solution[row], lane);
    store_at(second, solution[row], lane + lanes);
  }
}

/// `state` holds both of ADMM's variables: clamped it is the bounded solution, and the excess is the multiplier.
void take_step(const PenalisedFactors& factors, const std::vector<Batch>& load, std::vector<Batch>& state,
               std::vector<Batch>& unbounded) {
  const int rows = static_cast<int>(load.size());
  const std::size_t lanes = hn::Lanes(kTag);
  for (int row = 0; row < rows; ++row) {
    for (std::size_t lane = 0; lane < Batch::kSize; lane += lanes) {
      const Floats now = load_at(state[row], lane);
      const Floats reflected = hn::Sub(hn::Add(bounded(now), bounded(now)), now);
      const Floats pull = hn::Mul(hn::Set(kTag, factors.penalty[row]), reflected);
      store_at(hn::Add(load_at(load[row], lane), pull), unbounded[row], lane);
    }
    substitute(factors.lower, row, unbounded);
  }
  for (int row = rows - 1; row >= 0; --row) {
    for (std::size_t lane = 0; lane < Batch::kSize; lane += lanes) {
      store_at(hn::Mul(load_at(unbounded[row], lane), hn::Set(kTag, 1 / factors.diagonal[row])), unbounded[row], lane);
    }
    substitute(factors.upper, row, unbounded);
    for (std::size_t lane = 0; lane < Batch::kSize; lane += lanes) {
      const Floats now = load_at(state[row], lane);
      const Floats gap = hn::Sub(load_at(unbounded[row], lane), bounded(now));
      store_at(hn::Add(now, hn::Mul(hn::Set(kTag, kRelaxation), gap)), state[row], lane);
    }
  }
}

}  // namespace
}  // namespace pegbar::geometry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pegbar::geometry {

HWY_EXPORT(take_step);

std::vector<Batch> solve_bounded(const PenalisedFactors& factors, const std::vector<Batch>& load, int steps) {
  std::vector<Batch> state(load.size());
  std::vector<Batch> unbounded(load.size());
  for (int step = 0; step < steps; ++step) HWY_DYNAMIC_DISPATCH(take_step)(factors, load, state, unbounded);
  for (Batch& batch : state) {
    for (float& value : batch.values) value = std::clamp(value, 0.0F, 1.0F);
  }
  return state;
}

}  // namespace pegbar::geometry
#endif
