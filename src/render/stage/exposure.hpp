#pragma once

#include "render/stage/figure.hpp"
#include "render/stage/screen.hpp"

namespace pegbar::render {

/// One moment of a shot, premultiplied. `cloth` is that of its shadow screen, or null.
Image expose(const Shot& shot, double frame, std::vector<Staged> staged, const Cloth* cloth);

}  // namespace pegbar::render
