#pragma once

#include <vector>

#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// What a picture holds.
struct PageContents {
  std::vector<Cel> figures;      ///< On transparency, each where it lay, in reading order.
  std::vector<Ignored> ignored;  ///< Swatches, text, logos, guide lines and details, each with its cel.
};

/// Finds the whole figures in a picture, which may be on transparency, on paper, or a photograph of paper. What an
/// outline encloses is part of its figure, even if it is bare. The figures are none if nothing is drawn.
PageContents read_page(const Cel& picture);

}  // namespace pegbar::builders
