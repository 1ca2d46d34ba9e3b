#pragma once

#include <functional>

namespace pegbar {

/// Calls `work` with 0 .. count - 1, on any threads. Keeps TBB's headers out of the callers.
void parallel_for(int count, const std::function<void(int)>& work);

/// Makes several things at once, but no more than `at_once`. `make` gives a function that hands its thing
/// on, and those are called one at a time, in order.
void parallel_in_order(int count, int at_once, const std::function<std::function<void()>(int)>& make);

/// Runs `work` so that its thread takes up no other task meanwhile, as it must if it holds a lock.
void without_other_tasks(const std::function<void()>& work);

/// How many threads a parallel_for may use.
int thread_count();

/// Runs `work` with at most this many threads at work in the whole program; 0 sets no limit.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace pegbar
