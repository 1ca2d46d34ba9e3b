#pragma once

#include <vector>

namespace pegbar {

struct Lineage {
  std::vector<int> order;  ///< As given, except that a parent comes before its children.
  int in_cycle = -1;       ///< One that descends from itself, if any does; the order is then cut short.
};

/// A root's parent is -1.
Lineage order_by_descent(const std::vector<int>& parents);

}  // namespace pegbar
