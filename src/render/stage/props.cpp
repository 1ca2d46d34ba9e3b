#include "render/stage/props.hpp"

#include "rig/card.hpp"

namespace pegbar::render {

Character plane_of(const Image& picture) {
  Character plane;
  plane.puppet.emplace();
  plane.views = {{"front", 0, picture.cols, picture.rows}};
  const Mesh card =
      rig::add_card(plane, "", image::trimmed({picture, {}}), affine_of(Point2(1, -1).asDiagonal(), Point2::Zero()));
  plane.parts.emplace_back().alternates = {{"", {card}}};
  return plane;
}

}  // namespace pegbar::render
