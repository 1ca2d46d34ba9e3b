#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

namespace pegbar::bench {

/// The least CPU time of a few runs, over all threads.
template <class Work>
double milliseconds(const Work& work, int runs = 3) {
  double least = std::numeric_limits<double>::max();
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

}  // namespace pegbar::bench
