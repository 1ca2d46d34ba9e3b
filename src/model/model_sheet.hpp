#pragma once

#include <string>
#include <vector>

#include "image/cel.hpp"

namespace pegbar {

struct SheetDrawing {
  int part = 0;  ///< Its place in ModelSheet::parts.
  Cel cel;
};

struct SheetView {
  std::string name;
  float yaw = 0;  ///< Degrees, from 0 up to 360; 90 shows the character's own left.
  cv::Size canvas;
  std::vector<SheetDrawing> drawings;  ///< The farthest first; one at most for each part.
};

/// Something in the art that was left out.
struct Ignored {
  std::string name;
  std::string reason;
  bool surprising = false;  ///< The artist would expect to see it, so a build warns of it.
};

/// Art sorted into views and parts.
struct ModelSheet {
  std::string name;
  std::vector<SheetView> views;  ///< By rising yaw; none is empty.
  std::vector<std::string> parts;
  std::vector<Ignored> ignored;
};

}  // namespace pegbar
