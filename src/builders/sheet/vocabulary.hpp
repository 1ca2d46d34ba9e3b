#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "builders/sheet/names.hpp"

namespace pegbar::builders {

/// What kind of thing a word in a layer's name says.
enum class Sense {
  kOther,
  kNumber,
  kPart,     ///< It has an anatomy.
  kSide,     ///< `left`, `right`
  kPlace,    ///< `upper`, `near`
  kView,     ///< `front`, `back`, `side`, `quarter`
  kAngle,    ///< `view`, `yaw`, `degrees`
  kState,    ///< `open`, `angry`, `blink`
  kLine,     ///< `ink`
  kColour,   ///< `flats`
  kShade,    ///< `shadow`, `highlight`
  kDefault,  ///< What a program calls something new: `Layer`, `Group`, `path`.
  kCopy,     ///< `copy`, and the like that say nothing.
  kSketch,
  kGuide,
  kBackup,
  kPaper,
  kPalette,
  kNote,
};

struct NameWord {
  std::string meaning;  ///< In English, in lower case and in the singular.
  Sense sense = Sense::kOther;
  Anatomy anatomy = Anatomy::kUnknown;
  bool plural = false;
  std::size_t begin = 0;  ///< Its bytes in the name.
  std::size_t end = 0;
};

/// A name's words: `leftarm2`, `BrasGauche 2` and `左腕2` all hold left, arm and 2. The name has no space at its start.
std::vector<NameWord> read_words(std::string_view name);

}  // namespace pegbar::builders
