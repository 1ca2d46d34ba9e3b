#pragma once

#include <vector>

#include "builders/flat/dissect/place_parts.hpp"

namespace pegbar::builders {

/// A view shared out among the parts.
class DividedView {
 public:
  DividedView() = default;

  /// What no part's place holds goes to a neighbour if the view `adds_shape`, as a profile adds a snout or a pack.
  DividedView(std::vector<PartPlace> places, const std::vector<RoughPart>& body, const LevelView& view,
              bool adds_shape);

  [[nodiscard]] const PartPlace& place(int part) const { return places_[part]; }
  [[nodiscard]] Mask own(int part) const { return owners_ == part; }
  [[nodiscard]] Mask shape(int part) const { return own(part) | places_[part].region; }

  /// The share of its shape that shows.
  [[nodiscard]] float shown(int part) const;

  /// Where another part lies over it, and is not just its neighbour running into it.
  [[nodiscard]] Mask hidden(const std::vector<RoughPart>& body, int part) const;

 private:
  void spread(const std::vector<RoughPart>& body, const LevelView& view, float farthest);
  void yield_to_trunk(const std::vector<RoughPart>& body, const LevelView& view, int limb);
  void claim_own_paint(const std::vector<RoughPart>& body, const LevelView& view, int arm);

  std::vector<PartPlace> places_;
  cv::Mat1s owners_;
  cv::Mat1f nearness_;  ///< Of the part that shows.
};

}  // namespace pegbar::builders
