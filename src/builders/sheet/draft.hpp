#pragma once

#include <optional>
#include <string>
#include <vector>

#include "builders/sheet/layer_name.hpp"
#include "model/artwork.hpp"
#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// A painted layer of one view, out of its groups.
struct Leaf {
  std::string path;   ///< From the view down, for reports.
  std::string label;  ///< Its own name, as the hints would give it.
  LayerName own;
  LayerName name;   ///< Of its part, with what its groups add.
  LayerName state;  ///< Which of that part's drawings it is, if its place in the tree tells: `Ah` in `Mouth`.
  Sense coat = Sense::kOther;  ///< Line, colour or shade, if it or a group is named for one.
  Cel cel;                     ///< With its own opacity and its groups'.
  LayerBlend blend = LayerBlend::kNormal;
  bool hidden = false;
  bool is_file = false;
  bool joins = false;  ///< It is one of the layers in a group for one part.
  int group = 0;       ///< The same for the layers of one group, however deep.
  int scope = 0;       ///< The first leaf that it can blend with, by `place`.
  int place = 0;       ///< In the stack.
  cv::Size canvas;
};

/// A part, as one view draws it.
struct PartDraft {
  LayerName name;
  Cel cel;
  int place = 0;
  std::vector<NamedCel> alternates = {};
  std::string shown = {};  ///< What its own drawing is called among them.
  int side = 0;            ///< 1 on the character's left, -1 on its right.
  std::string stem = {};   ///< The same for a part and its twin, in every view.
};

/// A view on its way into a model sheet.
struct ViewDraft {
  std::string name;       ///< Empty if it is to be named for its yaw.
  std::string source;     ///< What a hints file calls it.
  std::string page = {};  ///< As in SheetView.
  cv::Size canvas = {};
  std::optional<NamedAngle> angle = {};
  std::optional<float> yaw = {};  ///< Once it is settled.
  bool is_file = false;
  bool is_flat = false;   ///< Its first part is the whole body, as a picture.
  bool is_extra = false;  ///< Gathered from hidden layers, such as a back of the head.
  std::vector<Layer> layers = {};
  std::vector<PartDraft> parts = {};  ///< The farthest first.
};

/// Whether a list in the hints has this name.
bool lists(const std::vector<std::string>& names, const std::string& name);

std::optional<float> hinted_yaw(const std::string& source, const Hints& hints);

/// The bounds of some drafts' or leaves' paint.
template <class Drawings>
cv::Rect extent_of(const Drawings& drawings) {
  cv::Rect whole;
  for (const auto& drawing : drawings) whole |= drawing.cel.rect();
  return whole;
}

}  // namespace pegbar::builders
