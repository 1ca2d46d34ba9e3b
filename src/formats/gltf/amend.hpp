#pragma once

#include "formats/gltf/document.hpp"
#include "formats/gltf/read.hpp"

namespace pegbar::formats::gltf {

/// A file on its way from the character that was read from it to a changed one.
struct Amendment {
  const Character& wanted;
  Reading found;  ///< Its places and its baking are kept true as the document changes; its character stays as read.
  Document document;
};

/// Gives the document an animation for each wanted clip. One whose clip is unchanged, or has only gained tracks, keeps
/// all that it had.
void amend_clips(Amendment& amendment);

/// Gives a node its transform as translation, rotation and scale, in place of any matrix.
void set_transform(const Transform& transform, nlohmann::json& node);

}  // namespace pegbar::formats::gltf
