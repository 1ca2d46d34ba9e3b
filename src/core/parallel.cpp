#include "core/parallel.hpp"

#include <tbb/parallel_for.h>

namespace pegbar {

void parallel_for(int count, const std::function<void(int)>& work) {
  tbb::parallel_for(0, count, work);
}

}  // namespace pegbar
