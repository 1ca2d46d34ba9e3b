#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/psd/document.hpp"
#include "image/blend.hpp"

namespace pegbar::formats::psd {

/// None for pass-through, and for a mode that we do not have.
std::optional<LayerBlend> blend_of(const Record& record);

bool is_adjustment(const Record& record);

/// A warning, without the layer's name, for each of its settings that changes the picture and that we cannot honour.
/// `is_clipping_base` says that a visible layer is clipped to it.
std::vector<std::string> unhonoured(const Record& record, const Header& header, bool is_clipping_base);

}  // namespace pegbar::formats::psd
