#pragma once

#include <vector>

#include "builders/flat/dissect/rough_body.hpp"

namespace pegbar::builders {

/// Where a part lies in a view, hidden or not.
struct PartPlace {
  Mask region;
  cv::Mat1f nearness;   ///< Of its surface, within the region.
  bool trusted = true;  ///< Otherwise the view has it in another pose, or says nothing of it.
  cv::Mat1f shifts;     ///< For each row, the cells by which it lies right of where it was expected; smoothed.
  float axis = 0;       ///< It was expected with this column for the key view's first,
  float stretch = 1;    ///< and so much wider.
  cv::Range shown = cv::Range::all();  ///< The rows in which it is more than a rounded end.
  bool mirrored = false;               ///< The view has the key view's outline, from behind.
};

/// Finds each part of a rough body in one view, parents first, and corrects the body's depths by what is found.
std::vector<PartPlace> place_parts(std::vector<RoughPart>& body, const LevelView& key, const LevelView& view,
                                   const ViewTurn& turn);

}  // namespace pegbar::builders
