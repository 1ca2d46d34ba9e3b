#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace pegbar {

/// What `function`, which may be a member, gives for each item.
template <class Items, class Function>
auto mapped(Items& items, const Function& function) {
  std::vector<std::decay_t<std::invoke_result_t<Function, decltype(*items.begin())>>> results;
  results.reserve(items.size());
  for (auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace pegbar
