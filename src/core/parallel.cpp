#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

namespace pegbar {

void parallel_for(int count, const std::function<void(int)>& work) {
  tbb::parallel_for(0, count, work);
}

int thread_count() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  work();
}

}  // namespace pegbar
