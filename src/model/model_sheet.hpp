#pragma once

#include <map>
#include <string>
#include <vector>

#include "image/cel.hpp"
#include "model/hints.hpp"

namespace pegbar {

struct NamedCel {
  std::string name;
  Cel cel;
};

struct SheetDrawing {
  int part = 0;  ///< Its place in ModelSheet::parts.
  Cel cel;
  std::vector<NamedCel> alternates = {};  ///< What it can be swapped for. A name means the same in every view.
};

struct SheetView {
  std::string name;
  float yaw = 0;  ///< Degrees, from 0 up to 360; 90 shows the character's own left.
  cv::Size canvas;
  std::vector<SheetDrawing> drawings;  ///< The farthest first; one at most for each part.
  std::string source = {};  ///< Its key under "views" in a hints file, if that is not its name: `figure 2` on a page.
  std::string page = {};    ///< The same for views that lie side by side on one canvas; otherwise empty.
};

/// Something in the art that was left out.
struct Ignored {
  std::string name;
  std::string reason;
  bool surprising = false;  ///< The artist would expect to see it, so a build warns of it.
  Cel cel = {};             ///< For something that was found on a page, such as a swatch.
  std::string page = {};    ///< As in SheetView.
};

/// Art sorted into views and parts.
struct ModelSheet {
  std::string name;
  std::vector<SheetView> views;  ///< By rising yaw; none is empty.
  std::vector<std::string> parts;
  std::vector<Ignored> ignored;
  std::map<std::string, std::string> shown;  ///< For a part with alternates, the name of its own drawing among them.
  std::map<std::string, PartHints> known;    ///< What sorting learned of a part. The user's hints come before it.
};

}  // namespace pegbar
