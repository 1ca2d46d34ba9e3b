#pragma once

#include "model/acting.hpp"
#include "motion/acting/gait.hpp"
#include "motion/acting/route.hpp"
#include "motion/body/body.hpp"
#include "rig/pose.hpp"

namespace pegbar::motion {

/// A pose with the travel taken out, and where that has brought the character in its own space.
struct Moment {
  rig::Pose pose;
  Vec3 place = Vec3::Zero();
  Quat heading = Quat::Identity();

  [[nodiscard]] Affine carrier() const { return Eigen::Translation3f(place) * heading; }
};

/// One cue: its clip's timing, and its way over the ground. The character, the clip and the body must outlive this.
class PlayedClip {
 public:
  /// With no clip, it leaves the pose that it is given. Throws InputError if it is trimmed past its end.
  PlayedClip(const Character& character, const Clip* clip, const ClipCue& cue, double rate);

  /// Has it go on from where another is, halfway through its fade.
  void take_over(const Moment& from);

  /// Has it walk from there through some places, and arrive at that frame if one is given. Throws InputError if the
  /// clip does not walk.
  void follow(std::vector<Vec3> places, const Body& body, std::optional<double> arrival);

  /// Changes what its clip drives.
  [[nodiscard]] Moment at(double frame, rig::Pose pose) const;

  /// The frame whose pose it shows then.
  [[nodiscard]] double stepped(double frame) const;

  /// The frame on which it has played once, or has arrived.
  [[nodiscard]] double finish() const;

  [[nodiscard]] bool is_cycle() const { return gait_ && gait_->is_cycle(); }
  [[nodiscard]] bool has_clip() const { return clip_ != nullptr; }
  [[nodiscard]] double halfway() const { return start + fade / 2; }

  double start = 1;
  double fade = 0;
  bool loops = false;

 private:
  struct Progress {
    float seconds = 0;  ///< In the clip.
    Vec3 gone = Vec3::Zero();
  };

  [[nodiscard]] Progress progress_at(double frame) const;
  [[nodiscard]] Quat heading_on(const Route& route, float distance, const Vec3& forward) const;
  void keep_footing(float distance, const Vec3& aside, Moment& moment) const;

  const Character* character_;
  const Clip* clip_;
  std::optional<Gait> gait_;
  int on_;
  double pace_;      ///< Seconds of the clip a frame.
  double from_ = 0;  ///< Seconds, as is the length.
  double length_ = 0;
  Vec3 stride_ = Vec3::Zero();  ///< How far it goes in that length.
  Vec3 belt_ = Vec3::Zero();    ///< The speed that the feet of a walk in place imply.
  Vec3 origin_ = Vec3::Zero();
  Quat heading_ = Quat::Identity();
  Vec3 gone_at_origin_ = Vec3::Zero();
  std::optional<Route> route_;
  const Body* body_ = nullptr;
};

}  // namespace pegbar::motion
