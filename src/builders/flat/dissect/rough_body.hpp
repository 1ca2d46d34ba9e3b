#pragma once

#include <vector>

#include "builders/figure/plane.hpp"
#include "builders/flat/dissect/fit_rows.hpp"
#include "builders/flat/dissect/level_views.hpp"
#include "builders/flat/flat_part.hpp"
#include "builders/sheet/names.hpp"

namespace pegbar::builders {

/// How another view is turned from the key one.
struct ViewTurn {
  ViewTurn(const Heading& key, const Heading& view)
      : cosine(key.right.dot(view.right)), sine(key.toward.dot(view.right)) {}

  float cosine;
  float sine;  ///< How far right a point goes for each cell that it comes toward the key view.
};

/// A level slice of a part as a view sees it: an ellipse.
struct SeenSlice {
  RowSpan span;
  float nearness = 0;  ///< Of its middle.
  float bulge = 0;     ///< From there to its near side.
};

/// One row of a part: an ellipse for each run of it in the key view.
struct RoughRow {
  std::vector<RowSpan> runs;
  float round = 0;     ///< Its half-depth if the part is made of balls.
  float fullness = 1;  ///< Its half-depth over that.
  float depth = 0;     ///< Of its middle, toward the key view.
  float lead = 0;      ///< How much of that depth is its own, as a foot points forward.
  float fills = 0;     ///< From 0 to 1: how surely it is what gives the figure its depth in this row.

  /// `axis` is the view's column for the key view's first one, at depth 0.
  [[nodiscard]] std::vector<SeenSlice> seen(const ViewTurn& turn, float axis) const;
  [[nodiscard]] RowSpan span(const ViewTurn& turn, float axis) const;
};

/// A part as a rough solid, in the cells of the key view. Each view that shows it corrects it.
struct RoughPart {
  int parent = kNone;
  int twin = kNone;
  Anatomy anatomy = Anatomy::kUnknown;
  float flank = 0;  ///< In a key view from the side: 1 on the near flank and -1 on the far one.
  Vec2 joint = Vec2::Zero();
  float radius = 0;  ///< At its joint.
  int top = 0;
  int bottom = 0;               ///< The row after its last.
  cv::Range shown;              ///< The rows in which the key view shows it. Beyond them it is only rounded off.
  std::vector<RoughRow> rows;   ///< All of the figure's.
  Eigen::MatrixXf paints;       ///< As from `paint_shares`.
  Eigen::MatrixXf side_paints;  ///< The same near the ends of its rows, which is what goes round its sides.
  Eigen::VectorXf cloth;        ///< For a cape, positive for each paint that it has on either side.
  bool level = false;           ///< An arm held out so far that a profile sees it end on.
  bool settled = false;         ///< A view has shown its depth.
  std::vector<RoughPart> hung;  ///< For an arm that is held out, one: the same arm hanging, as a profile often has it.

  [[nodiscard]] const RoughRow& row_near(float y) const { return rows[std::clamp(cvFloor(y), top, bottom - 1)]; }
};

/// `cels` are the parts whole, and none is empty.
std::vector<RoughPart> rough_body(const LevelView& key, const Heading& heading, int paints,
                                  const std::vector<FlatPart>& parts, const std::vector<Cel>& cels);

/// Learns the paints of a cape, if the body has one. Its outside shows only in a view from `behind`, which may be null.
void study_cape(std::vector<RoughPart>& body, const LevelView* behind);

/// Puts a part that no view has placed at the depth of its twin, or else of its parent where it hangs from it.
void guess_depth(std::vector<RoughPart>& body, int index);

}  // namespace pegbar::builders
