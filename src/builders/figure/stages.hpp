#pragma once

#include "builders/figure/figure.hpp"

/// The steps of `study`, in their order.
namespace pegbar::builders {

/// Gives each part its hints, and where they are silent what is `known` of it. Throws InputError if they do not fit.
void apply_hints(Figure& figure, const Hints& hints, const std::map<std::string, PartHints>& known);

/// Picks the reference view, and gives every view its scale, ground line and axis.
void align_views(Figure& figure);

/// Finds twins, decals, covers and sheets. Folds stripes and joint discs into the parts that they dress.
void find_forms(Figure& figure);

/// Gives each solid and sheet its parent, from where the drawings overlap.
void find_hierarchy(Figure& figure);

/// Artists draw a three-quarter view to look right, and not to agree with the front. Unless the oblique drawings
/// prove true, takes them out of those that the parts must fit.
void set_aside_freehand(Figure& figure);

/// Turns the drawings of any limb that is posed differently from view to view until they agree, and sets its hinges.
void settle_poses(Figure& figure);

/// A back that is drawn in another stance than the front keeps its paint, and takes the front's outlines.
void conform_opposite_view(Figure& figure);

/// Moves and stretches each part's drawings so that they could be views of one solid.
void reconcile(Figure& figure);

/// Stretches the rows of a part's drawings so that each feature has the same height in every view.
void level_features(Figure& figure);

/// Finds pairs of lobes in the front view and their oval in the profile, and slides the drawings until they are level.
void find_lobes(Figure& figure);

/// Sets the hinges that `settle_poses` did not.
void find_hinges(Figure& figure);

}  // namespace pegbar::builders
