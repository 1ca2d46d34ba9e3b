#pragma once

#include "paint/tween/timeline.hpp"

namespace pegbar::paint {

/// A layer's poses that are filed under view angles, and all the angles between. The layer and the poses must outlive
/// it.
class ViewSheet {
 public:
  /// There must be such a pose.
  ViewSheet(const DrawnLayer& layer, Poses& poses);

  /// Degrees. Views that are less than half a turn apart are in-betweened; beyond the others, the nearest holds.
  [[nodiscard]] Figure at(float yaw, float pitch) const;

 private:
  struct View {
    int pose = 0;
    std::shared_ptr<const Pairing> pairing = {};  ///< From its column's level view.
  };

  /// The views at one yaw.
  struct Column {
    float yaw = 0;
    std::map<float, View> views = {};  ///< By pitch.
    int level = 0;                     ///< The pose with the least pitch.
    float span = 0;                    ///< Degrees to the next.
    std::shared_ptr<const Pairing> onward = {};
  };

  [[nodiscard]] Figure pitched(const Column& column, float pitch) const;

  const DrawnLayer& layer_;
  const Poses& poses_;
  std::vector<Column> columns_;  ///< From yaw 0 up to 360.
};

}  // namespace pegbar::paint
