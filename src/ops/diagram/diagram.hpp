#pragma once

#include "builders/survey/survey.hpp"

namespace pegbar::ops {

/// A page with a labelled panel for each view, then a card for each alternate drawing and each thing left out.
Image draw_diagram(const builders::Figure& figure, const builders::Survey& survey);

}  // namespace pegbar::ops
