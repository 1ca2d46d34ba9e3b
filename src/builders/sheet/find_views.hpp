#pragma once

#include <vector>

#include "builders/sheet/draft.hpp"

namespace pegbar::builders {

/// The layers of each view that has groups, files or layers of its own. Views count even when hidden, since artists
/// show one at a time. Art with none is one draft, which may still hold several figures side by side.
std::vector<ViewDraft> find_views(const Artwork& artwork, const Hints& hints, std::vector<Ignored>& ignored);

/// Takes out of a view the layers that are marked as other views', wherever they are in its tree: `head_side`,
/// `headBack`, `Head/Left Profile`. Returns those views.
std::vector<ViewDraft> take_marked_views(ViewDraft& view);

/// Holds all its paint, hidden or not.
cv::Rect bounds_of(const Layer& layer);

}  // namespace pegbar::builders
