#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model_sheet.hpp"

namespace pegbar::builders {

/// A view on its way into a model sheet.
struct ViewDraft {
  std::string name;    ///< Empty if it is to be named for its yaw.
  std::string source;  ///< What a hints file calls it.
  std::string page;    ///< As in SheetView.
  cv::Size canvas;
  std::optional<float> yaw;
  std::optional<float> turn;  ///< As in AngleClue.
  Cel figure;
};

}  // namespace pegbar::builders
