#pragma once

#include <limits>

#include "motion/sketch/solution.hpp"
#include "motion/sketch/stick/marks.hpp"

namespace pegbar::motion::sketch {

/// One reading of a stick figure on its way to a posture. The armature and the reading's build must outlive it.
class Attempt {
 public:
  /// Makes a first guess and fits it to the marks. `placed` has the origin and scale of a reading without a spine.
  Attempt(const Armature& armature, Reading reading, bool stretch, const Posture* placed = nullptr);

  /// Chooses again which way each limb points and which side it is, now that the trunk is fitted.
  void reconsider();

  /// Fits a traced figure to all of its ink, by robust point matching.
  void match(std::span<const Dot> dots);

  [[nodiscard]] float cost() const { return reading_.cost + fit_cost_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] Solution solution() const;

 private:
  /// A bone as it is drawn.
  struct Line {
    int chain;
    Site from;
    Site to;
  };

  [[nodiscard]] bool traced() const { return reading_.labelling.build->traced; }
  [[nodiscard]] bool are_hips_held() const;
  [[nodiscard]] float slack_of(int chain, const Mark& from, const Mark& to) const;
  [[nodiscard]] Freedom freedom();
  [[nodiscard]] std::vector<Pull> mark_pulls(float firmness) const;
  [[nodiscard]] std::vector<Pull> direction_pulls() const;
  [[nodiscard]] std::vector<Line> lines() const;
  void fit_marks(int steps);

  const Armature* armature_;
  Reading reading_;
  bool stretch_;
  Posture posture_;
  float fit_cost_ = 0;
  float strain_ = 0;  ///< The part of that which is the joints' habits.
  float sole_ = std::numeric_limits<float>::max();
};

}  // namespace pegbar::motion::sketch
