#pragma once

#include <algorithm>
#include <vector>

#include "motion/sketch/stick/trails.hpp"

namespace pegbar::motion::sketch {

/// A difference in length that makes no other limb of a trail.
inline constexpr float kDetail = 0.05F;

template <class Item, class Key>
void keep_least(std::vector<Item>& items, int most, const Key& key) {
  std::ranges::stable_sort(items, {}, key);
  items.resize(std::min(count(items), most));
}

/// Whether two trails, either of which may be null, differ only in a detail such as the way across a junction.
inline bool are_near(const Trail* a, const Trail* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->steps.back().to == b->steps.back().to && std::abs(a->length - b->length) < kDetail;
}

/// Like keep_least, but passes over an item that is `alike` to one that is kept.
template <class Item, class Key, class Alike>
void keep_varied(std::vector<Item>& items, int most, const Key& key, const Alike& alike) {
  std::ranges::stable_sort(items, {}, key);
  std::vector<Item> kept;
  for (int i = 0; i < count(items) && count(kept) < most; ++i) {
    if (std::ranges::none_of(kept, [&](const Item& other) { return alike(other, items[i]); })) kept.push_back(items[i]);
  }
  items = std::move(kept);
}

}  // namespace pegbar::motion::sketch
