#pragma once

#include <filesystem>
#include <map>

#include "model/character.hpp"

namespace pegbar {

/// A picture of its own, placed on the canvas.
struct LoosePart {
  std::string name;
  std::filesystem::path image;
  std::map<std::string, std::filesystem::path> swaps = {};  ///< Each centred where the image is.
  Vec2 at = Vec2::Zero();                                   ///< The canvas pixel under its centre.
  float turn = 0;                                           ///< Degrees anticlockwise.
  bool flip = false;
};

struct PlannedPin {
  std::string name;
  std::array<std::string, 2> parts;
  std::optional<Vec2> at = {};             ///< A canvas pixel; if not given, where the two overlap.
  std::optional<AngleLimits> limits = {};  ///< Of the second part against the first.
};

/// A puppet as its maker describes it. Parts that its pins leave apart are pinned where they overlap.
struct PuppetPlan {
  std::filesystem::path art;     ///< Layered, or empty if the parts are loose.
  std::vector<LoosePart> parts;  ///< The farthest first.
  std::vector<PlannedPin> pins;
  std::optional<std::string> view;
  std::optional<float> yaw;     ///< Of the view, if that is not as it was understood.
  std::optional<float> height;  ///< Metres.
};

}  // namespace pegbar
