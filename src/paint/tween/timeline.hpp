#pragma once

#include "paint/tween/poses.hpp"
#include "paint/tween/swing.hpp"

namespace pegbar::paint {

/// A layer's marks at one moment, and what its poses add to its order.
struct Figure {
  Traces traces;
  float order = 0;
};

/// The in-betweens of a layer's keys. The layer and the poses must outlive it.
class Timeline {
 public:
  /// There must be a key.
  Timeline(const DrawnLayer& layer, Poses& poses);

  /// The first and last keys hold before and after.
  [[nodiscard]] Figure at(float frame) const;

  /// From each key to the next.
  [[nodiscard]] const Pairing& pairing(int key) const { return *spans_[key].pairing; }

 private:
  struct Span {
    std::shared_ptr<const Pairing> pairing;
    std::unique_ptr<const Swing> swing = {};  ///< Null if it has no frame of its own, or is a hold.
    Both<std::vector<Point>> speeds = {};
  };

  /// A reference point, followed through the keys.
  struct Guide {
    std::vector<int> nodes;  ///< In each span; negative where it is not.
    std::vector<std::map<float, Point>>
        offsets;  ///< In each span by frame, from its own path to the one that it is given.

    float reach = 0;
  };

  [[nodiscard]] const Traces& pose_at(int key) const { return poses_[layer_.keys[key].pose]; }
  [[nodiscard]] float duration(int span) const {
    return static_cast<float>(layer_.keys[span + 1].frame - layer_.keys[span].frame);
  }
  [[nodiscard]] std::pair<int, float> moment(float frame) const;
  [[nodiscard]] std::vector<Point> own_speeds(int span, Side side) const;
  [[nodiscard]] std::vector<Point> across_key(int span, Side side, const std::vector<Point>& beyond,
                                              std::vector<Point> otherwise) const;
  void pace();
  [[nodiscard]] Guide follow(const ReferencePoint& reference) const;
  [[nodiscard]] Point offset_at(const Guide& guide, int span, float frame) const;
  [[nodiscard]] std::vector<float> sympathies(const Guide& guide, int span, float share) const;
  void steer(float frame, std::vector<Point>& places) const;

  const DrawnLayer& layer_;
  const Poses& poses_;
  std::vector<Span> spans_;
  std::vector<Guide> guides_;
};

}  // namespace pegbar::paint
