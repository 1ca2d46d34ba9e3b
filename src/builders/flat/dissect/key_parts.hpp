#pragma once

#include <string>
#include <vector>

#include "builders/flat/flat_part.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// The parts of the view that the others follow. The trunk is first.
struct KeyParts {
  std::vector<FlatPart> parts;
  std::vector<Cel> cels;  ///< Each part whole; none is empty.
};

/// Finds a figure's parts where the hints mark them in this view, completes them, and in a profile gives each limb its
/// far twin. Hints for the `layers` are not about these parts. Throws InputError if the hints do not fit.
KeyParts key_parts(const Cel& figure, const SheetView& view, const std::vector<std::string>& layers,
                   const Hints& hints);

}  // namespace pegbar::builders
