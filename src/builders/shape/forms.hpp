#pragma once

#include <vector>

#include "builders/figure/figure.hpp"
#include "geometry/surface.hpp"

/// One way to shape a part for each of its forms. A surface is in the space of its part's drawings.
namespace pegbar::builders {

struct Detail {
  int triangles = 0;
  float cell = 1;  ///< The size of the finest feature to keep, in plane units.
};

struct PartShape {
  geometry::Surface surface;
  bool from_one_view = false;        ///< It is true to its chief drawing only.
  std::vector<PartDrawing> paint;    ///< For a decal: the drawings to take it from, the chief one first.
  std::vector<Vec3> landmarks = {};  ///< Those that it was bent through.
};

/// Whether two of the drawings are far enough apart to give depth.
bool shows_depth(const std::vector<PartDrawing>& drawings);

/// The reference view's drawing, unless another shows much more of the part.
const PartDrawing& chief_drawing(const Figure& figure, const FigurePart& part);

/// Fits all the silhouettes and the landmarks (Barbieri 3.2.2). Needs `shows_depth`.
PartShape sculpted(const Figure& figure, int part, const Detail& detail);

/// The chief drawing blown up (Barbieri 3.2.1), at the depth that the other drawings give, or else at depth 0.
geometry::Surface inflated(const Figure& figure, const FigurePart& part, const Detail& detail);

/// A hat is round, brim and all, where inflating would leave the brim as thin from the side as it is from top to
/// bottom. For a part that one direction alone shows.
bool is_turned(const FigurePart& part);

/// The drawing spun about its middle, at depth 0. Empty if it is too fine for the cell.
geometry::Surface turned(const PartDrawing& drawing, const Detail& detail);

/// 1 if cloth bellies toward its chief view and -1 if away from it; either way, away from the body that wears it.
float belly_sign(const Figure& figure, const FigurePart& part);

/// Thin cloth that curves round its parent as far as the other drawings say.
geometry::Surface draped(const Figure& figure, const FigurePart& part, const Detail& detail);

/// A piece over the `bodies`, which are by part and in the figure's space, wherever its drawings show it or the bodies
/// would hide it. Empty if there is no such place.
geometry::Surface wrapped(const Figure& figure, int part, const std::vector<geometry::Surface>& bodies,
                          const Detail& detail);

/// A lens for each piece of the chief drawing, tilted to lie on `host`: for eyes that bulge past its outline.
geometry::Surface bulge_on(const Figure& figure, const FigurePart& feature, const geometry::Surface& host,
                           const Detail& detail);

/// A thin closed patch that floats `lift` above the triangles of `host` that the decal's drawings cover.
PartShape patch_on(const Figure& figure, const FigurePart& decal, const geometry::Surface& host, float lift);

}  // namespace pegbar::builders
