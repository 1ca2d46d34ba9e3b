#include "paint/warp.hpp"

namespace pegbar::paint {
namespace {

/// Sums are of places from `origin`, and of moves less the first, so that a plain shift is found exactly.
template <class Weigh>
Similarity fit_similarity(std::span<const Pull> pulls, Point origin, const Weigh& weigh) {
  if (pulls.empty()) return {};
  const Point shift = pulls[0].to - pulls[0].from;
  double total = 1e-300;
  double spread = 0;
  std::complex<double> centre;
  std::complex<double> move;
  std::complex<double> twist;
  for (const Pull& pull : pulls) {
    const Point place = pull.from - origin;
    const Point step = pull.to - pull.from - shift;
    const double weight = pull.weight * weigh(squared(place));
    total += weight;
    spread += weight * squared(place);
    centre += weight * std::complex<double>(place);
    move += weight * std::complex<double>(step);
    twist += weight * std::complex<double>(turn_between(place, step));
  }
  centre /= total;
  move /= total;
  const double variance = spread / total - std::norm(centre) + 1e-5 * spread / total + 1e-6;
  const Point middle = origin + Point(centre);
  return {middle, middle + shift + Point(move), 1.0F + Point((twist / total - std::conj(centre) * move) / variance)};
}

}  // namespace

Similarity best_similarity(std::span<const Pull> pulls) {
  return fit_similarity(pulls, pulls.empty() ? Point() : pulls[0].from, [](float /*distance*/) { return 1.0; });
}

Similarity Warp::near(Point place) const {
  const double softness = square(softness_) + 1e-9;
  return fit_similarity(pulls_, place, [softness](float distance_squared) {
    const double nearness = softness / (softness + distance_squared);
    return nearness * nearness * nearness;
  });
}

}  // namespace pegbar::paint
