#include "render/dolly.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "render/posed.hpp"

namespace pegbar::render {
namespace {

/// The character is looked for this often, in frames, or in a very long clip this many times.
constexpr int kStride = 3;
constexpr int kMostCentres = 4000;

/// How many centres to either side have a say: a second's worth, which evens out a stride of each leg.
constexpr int kSmoothingReach = kFramesPerSecond / kStride;

}  // namespace

Dolly::Dolly(const Character& character, const Timing& timing)
    : period_(timing.period()), stride_(std::max(kStride, period_ / kMostCentres)) {
  std::vector<Box3> boxes(period_ / stride_ + 1);
  parallel_for(count(boxes),
               [&](int i) { boxes[i] = bounds(posed_meshes(character, timing.pose_after(character, i * stride_))); });
  const auto seen = std::ranges::find_if(boxes, [](const Box3& box) { return !box.isEmpty(); });
  if (boxes.size() < 2 || seen == boxes.end()) return;
  Vec3 centre = seen->center();
  for (const Box3& box : boxes) {
    if (!box.isEmpty()) centre = box.center();
    centres_.emplace_back(centre.x(), 0, centre.z());
  }
}

float Dolly::travel() const {
  Box3 box;
  for (const Vec3& centre : centres_) box.extend(centre);
  return moves() ? box.sizes().maxCoeff() : 0;
}

Vec3 Dolly::at(int elapsed) const {
  if (!moves()) return Vec3::Zero();
  elapsed = std::min(elapsed, period_);
  // A weighted line rather than a mean, which would lag at the clip's ends.
  const float place = static_cast<float>(elapsed) / static_cast<float>(stride_);
  const int nearest = std::min(elapsed / stride_, count(centres_) - 1);
  Vec3 moments = Vec3::Zero();
  Vec3 sum = Vec3::Zero();
  Vec3 slope_sum = Vec3::Zero();
  for (int i = std::max(nearest - kSmoothingReach, 0); i <= std::min(nearest + kSmoothingReach, count(centres_) - 1);
       ++i) {
    const float gap = static_cast<float>(i) - place;
    const float weight = smoothstep(kSmoothingReach, 0, std::abs(gap));
    moments += weight * Vec3(1, gap, gap * gap);
    sum += weight * (centres_[i] - centres_[nearest]);
    slope_sum += weight * gap * (centres_[i] - centres_[nearest]);
  }
  return centres_[nearest] +
         (moments[2] * sum - moments[1] * slope_sum) / (moments[0] * moments[2] - square(moments[1]));
}

}  // namespace pegbar::render
