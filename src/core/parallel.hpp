#pragma once

#include <functional>

namespace pegbar {

/// Calls `work` with 0 .. count - 1, on any threads. Keeps TBB's headers out of the callers.
void parallel_for(int count, const std::function<void(int)>& work);

/// How many threads a parallel_for may use.
int thread_count();

/// Runs `work` with at most this many threads at work in the whole program; 0 sets no limit.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace pegbar
