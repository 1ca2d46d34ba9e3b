#pragma once

#include <functional>

namespace pegbar {

/// Calls `work` with 0 .. count - 1, on any threads. Keeps TBB's headers out of the callers.
void parallel_for(int count, const std::function<void(int)>& work);

}  // namespace pegbar
