#include "model/keyed.hpp"

namespace pegbar {

Vec4 Keyed::value(int frame) const {
  if (keys.empty()) return Vec4::Zero();
  const auto next = std::ranges::upper_bound(keys, frame, {}, &Key::frame);
  if (next == keys.begin()) return next->value;
  const Key& last = next[-1];
  if (next == keys.end()) return last.value;
  const float share = static_cast<float>(frame - last.frame) / static_cast<float>(next->frame - last.frame);
  return last.value + next->ease(share) * (next->value - last.value);
}

}  // namespace pegbar
