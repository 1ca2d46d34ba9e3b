#include "render/timing.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace pegbar::render {
namespace {

/// The quickest turn: slow enough to look at each side.
constexpr int kTurnFrames = 4 * kFramesPerSecond;

}  // namespace

Timing::Timing(const Clip* clip, bool turntable) : clip_(clip), turntable_(turntable) {
  if (clip != nullptr) {
    const float period = std::round(rig::duration(*clip) * kFramesPerSecond);
    if (period >= limits::kFrames) {
      throw InputError("the clip '{}' is over the limit of {} frames; shorten it", clip->name, limits::kFrames);
    }
    period_ = static_cast<int>(std::max(period, 0.0F));
  }
  frames_ = period_ + 1;
  if (turntable) {
    period_ = std::max(period_, 1);
    frames_ = (kTurnFrames + period_ - 1) / period_ * period_;
  }
}

float Timing::turn(int frame) const {
  return turntable_ ? 360 * static_cast<float>((frame - 1) % frames_) / static_cast<float>(frames_) : 0;
}

int Timing::elapsed(int frame) const {
  // The last key may lie up to half a frame past the period.
  return turntable_ ? (frame - 1) % period_ : std::min(frame - 1, period_ + 1);
}

rig::Pose Timing::pose(const Character& character, int frame) const {
  return pose_after(character, elapsed(frame));
}

rig::Pose Timing::pose_after(const Character& character, int elapsed) const {
  if (clip_ == nullptr) return rig::rest_pose(character);
  return rig::sample(character, *clip_, static_cast<float>(elapsed) / kFramesPerSecond);
}

}  // namespace pegbar::render
