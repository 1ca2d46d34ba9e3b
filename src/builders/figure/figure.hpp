#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "builders/figure/part_drawing.hpp"
#include "builders/sheet/names.hpp"
#include "model/character.hpp"
#include "model/hints.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

struct FigureView {
  std::string name;
  Heading heading;
  cv::Size canvas;
  Placement placement;  ///< Of the whole view, before any part is adjusted.
  std::string source;   ///< As in SheetView, as is the next; but never empty.
  std::string page;
};

/// Where a part hangs from its parent.
struct Hinge {
  Vec3 point = Vec3::Zero();
  float radius = 0;      ///< Half the width of the contact.
  bool touches = false;  ///< The two overlap in every view; a hand may also be drawn floating.
  float clearance = 0;   ///< The largest ball at the point that no view would see outside the two parts.
};

/// An alternate drawing of a part.
struct Swap {
  std::string name;
  std::map<int, Cel> cels;  ///< By view.
};

/// Something that sticks out sideways in the front view and lies within the profile, as an ear or a bun does.
struct Lobe {
  std::vector<Vec2> outline;  ///< Its x and y, anticlockwise from the notch at one end to that at the other.
  float z = 0;                ///< Of its middle.
  float depth = 0;            ///< From its back to its front.
};

struct FigurePart {
  std::string name;
  Anatomy anatomy = Anatomy::kUnknown;
  PartHints hints;
  std::vector<PartDrawing> drawings;  ///< At least one.
  /// Oblique drawings that are no true projections. They tell how deep the part is, and paint what the others do not
  /// see.
  std::vector<PartDrawing> asides;
  std::vector<std::string> painted_in;  ///< The layers that were folded into its drawings.
  std::vector<Lobe> lobes;
  Form form = Form::kSolid;
  int twin = kNone;
  int parent = kNone;  ///< For a cover or a decal, the part that it lies on.
  Hinge hinge;
  bool cut = false;    ///< It was cut from a flat picture, so where it ends on its neighbours is a guess.
  bool loose = false;  ///< Its drawings had to be stretched to agree in height, so they were not drawn to guide lines.

  /// From the space in which the drawings agree to the figure's. Only a limb posed differently from view to view,
  /// whose drawings were turned to hang straight down, has one.
  std::optional<Eigen::Isometry3f> pose;

  std::string shown;  ///< The name of its own drawing among its swaps.
  std::vector<Swap> swaps;
  int swap_of = kNone;  ///< Shaping adds a part for each swap, which is outside the tree; this is whose it is.

  [[nodiscard]] bool is_worn() const { return form == Form::kCover || form == Form::kDecal; }
  [[nodiscard]] const PartDrawing* in_view(int view) const;
  [[nodiscard]] PartDrawing* in_view(int view);

  /// The same, or else the drawing that was set aside.
  [[nodiscard]] const PartDrawing* drawn_in(int view) const;
  /// Where the middles of its drawings meet.
  [[nodiscard]] Vec3 middle() const;

  [[nodiscard]] Vec3 posed(const Vec3& point) const { return pose ? Vec3(*pose * point) : point; }
  [[nodiscard]] Vec3 unposed(const Vec3& point) const { return pose ? Vec3(pose->inverse() * point) : point; }
};

/// A model sheet understood as one body: its views in one space, and its parts in a tree.
struct Figure {
  std::string name;
  std::vector<FigureView> views;
  int reference = 0;  ///< The view whose scale and pose the character takes.
  float height = 1;   ///< In the reference view's pixels.
  std::vector<FigurePart> parts;
  std::vector<Ignored> ignored;

  /// Every part after its parent; the root is first.
  [[nodiscard]] std::vector<int> top_down() const;

  /// The parts that hang from `part` by a joint.
  [[nodiscard]] std::vector<int> limbs_of(int part) const;

  /// The heading that mirrors this one from left to right, if no view shows that side.
  [[nodiscard]] std::optional<Heading> missing_side(const Heading& drawn) const;

  /// A drawing as it would look from the character's other side, if no view shows that side. `mirror_x` is the
  /// plane that takes the one side to the other.
  [[nodiscard]] std::optional<PartDrawing> mirror_image(const PartDrawing& drawing, float mirror_x) const;

  /// For names that the hints give. Throw InputError, listing the names there are, if there is no such one.
  [[nodiscard]] int hinted_part(const std::string& part_name) const;
  [[nodiscard]] int hinted_view(const std::string& view_name) const;
};

/// Aligns the views, finds what each part is and where it hangs, and makes its drawings agree.
/// Throws InputError if the art is too small to build or the hints do not fit it.
Figure study(const ModelSheet& sheet, const Hints& hints);

}  // namespace pegbar::builders
