#pragma once

#include "model/acting.hpp"
#include "rig/pose.hpp"

namespace pegbar::motion {

/// What a character speaks with: a chart of drawings, morph targets, a jaw, or several of those. The character must
/// outlive this.
class Mouth {
 public:
  /// Throws InputError if the plan names something that the character lacks.
  Mouth(const Character& character, const MouthPlan& plan);

  [[nodiscard]] bool can_move() const { return chart_part_ != kNone || !morphs_.empty() || jaw_ != kNone; }

  /// Shapes it as the cues have it at that time.
  void speak(const MouthCues& cues, double seconds, rig::Pose& pose) const;

 private:
  using Shares = Eigen::Matrix<float, kVisemes, 1>;

  struct Morph {
    int part = 0;
    int target = 0;
    Shares weights;
  };

  void find_chart(const MouthPlan& plan);
  void find_morphs(const MouthPlan& plan);
  void find_jaw(const MouthPlan& plan);

  const Character* character_;
  int chart_part_ = kNone;
  std::array<int, kVisemes> chart_{};  ///< An alternate for each shape.
  std::vector<Morph> morphs_;
  int jaw_ = kNone;
  Vec3 jaw_turn_ = Vec3::Zero();  ///< At its widest, in its parent's space, as is its drop.
  Vec3 jaw_drop_ = Vec3::Zero();
};

/// Adds the cues of a line that starts at that time. It cuts off any line that is still being spoken.
void add_line(const MouthCues& line, double start, MouthCues& all);

}  // namespace pegbar::motion
