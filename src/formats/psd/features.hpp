#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/psd/document.hpp"
#include "model/artwork.hpp"

namespace pegbar::formats::psd {

/// None for pass-through, and for a mode that we do not have.
std::optional<LayerBlend> blend_of(const Record& record);

bool is_adjustment(const Record& record);

/// What decides whether a setting changes the picture.
struct Circumstances {
  bool is_clipping_base = false;  ///< A visible layer is clipped to it.
  bool lies_on_paint = false;
};

/// A warning, without the layer's name, for each of its settings that changes the picture and that we cannot honour.
std::vector<std::string> unhonoured(const Record& record, const Layer& layer, const Header& header,
                                    const Circumstances& circumstances);

}  // namespace pegbar::formats::psd
