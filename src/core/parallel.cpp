#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace pegbar {

void parallel_for(int count, const std::function<void(int)>& work) {
  tbb::parallel_for(0, count, work);
}

void parallel_in_order(int count, int at_once, const std::function<std::function<void()>(int)>& make) {
  using Made = std::function<void()>;
  int next = 0;
  const auto number = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  const auto make_alone = [&](int index) { return tbb::this_task_arena::isolate([&] { return make(index); }); };
  tbb::parallel_pipeline(at_once, tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, number) &
                                      tbb::make_filter<int, Made>(tbb::filter_mode::parallel, make_alone) &
                                      tbb::make_filter<Made, void>(tbb::filter_mode::serial_in_order,
                                                                   [](const Made& hand_on) { hand_on(); }));
}

void without_other_tasks(const std::function<void()>& work) {
  tbb::this_task_arena::isolate(work);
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
