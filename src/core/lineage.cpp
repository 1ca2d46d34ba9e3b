#include "core/lineage.hpp"

#include "core/math.hpp"

namespace pegbar {

Lineage order_by_descent(const std::vector<int>& parents) {
  std::vector<int> order;
  std::vector<int> reached_from(parents.size(), -1);
  for (int start = 0; start < count(parents); ++start) {
    const int before = count(order);
    int node = start;
    for (; node >= 0 && reached_from[node] < 0; node = parents[node]) {
      reached_from[node] = start;
      order.push_back(node);
    }
    if (node >= 0 && reached_from[node] == start) return {order, node};
    std::reverse(order.begin() + before, order.end());
  }
  return {order};
}

}  // namespace pegbar
