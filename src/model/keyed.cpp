#include "model/keyed.hpp"

namespace pegbar {

Vec4 Keyed::value(double frame) const {
  if (keys.empty()) return Vec4::Zero();
  const auto next = std::ranges::upper_bound(keys, frame, {}, &Key::frame);
  if (next == keys.begin()) return next->value;
  const Key& last = next[-1];
  if (next == keys.end()) return last.value;
  const auto share = static_cast<float>((frame - last.frame) / (next->frame - last.frame));
  return last.value + next->ease(share) * (next->value - last.value);
}

}  // namespace pegbar
