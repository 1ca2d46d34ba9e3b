#pragma once

#include "builders/survey/survey.hpp"
#include "render/easel.hpp"

namespace pegbar::ops {

/// The size that leaves room for every label of any view.
Vec2 panel_size(const builders::Figure& figure, const builders::Survey& survey);

/// One view within `box`: each part in its own colour, with the bones, joints and landmarks, over a grid of the
/// canvas's pixels.
void draw_view(render::Easel& easel, const Box2& box, const builders::Figure& figure, const builders::Survey& survey,
               int view);

/// The largest box of this shape in the middle of `room`.
Box2 fitted(const cv::Size& shape, const Box2& room);

}  // namespace pegbar::ops
