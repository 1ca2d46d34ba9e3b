#pragma once

#include <string>
#include <vector>

#include "formats/svg/source.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats::svg {

/// A layer that is yet to be painted, or a group of them.
struct PlannedLayer {
  Layer layer;  ///< Without its paint or its children.
  std::vector<PlannedLayer> children;
  std::vector<pugi::xml_node> elements;  ///< The siblings that paint it; none for a group.
  bool is_loose = false;                 ///< Nameless shapes, which make no layer unless they paint something.
};

/// Finds the layers. In the document it leaves each shown and opaque.
/// Throws InputError past the limits.
std::vector<PlannedLayer> plan_layers(Source& source, ArtBudget& budget);

/// The whole drawing as one layer, or none if it is empty.
std::vector<PlannedLayer> plan_one_layer(const Source& source);

}  // namespace pegbar::formats::svg
