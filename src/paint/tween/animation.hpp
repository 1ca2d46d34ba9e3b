#pragma once

#include "paint/tween/view_sheet.hpp"

namespace pegbar::paint {

/// The marks of one layer on any frame, before its transform. The layer must outlive it.
class Animation {
 public:
  /// `spacing` is that of the nodes.
  Animation(const DrawnLayer& layer, float spacing);
  Animation(const Animation&) = delete;

  /// Keys come before views, and views before a take's weights; its trackers bend any of them. `view` is yaw and pitch.
  [[nodiscard]] Figure at(float frame, const Vec2& view) const;

  [[nodiscard]] const Poses& poses() const { return poses_; }
  [[nodiscard]] const std::optional<Timeline>& timeline() const { return timeline_; }

 private:
  [[nodiscard]] Figure weighted(const DrivingTake& take, float frame) const;
  void track(const DrivingTake& take, float frame, Traces& traces) const;

  const DrawnLayer& layer_;
  Poses poses_;
  std::optional<Timeline> timeline_;
  std::optional<ViewSheet> sheet_;
  std::vector<std::shared_ptr<const Pairing>> weighted_;  ///< From the first pose, for each of the take's weights.
};

}  // namespace pegbar::paint
