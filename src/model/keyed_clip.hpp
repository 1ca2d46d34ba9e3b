#pragma once

#include <map>
#include <string>
#include <vector>

namespace pegbar {

struct ClipKey {
  int frame = 1;                            ///< Counted from 1.
  std::map<std::string, std::string> show;  ///< By part, the drawing that it shows from here on.
};

/// Keys as an animator writes them: by name, so that they outlive a rebuild.
struct KeyedClip {
  std::string name;
  float rate = 24;            ///< Frames a second.
  int frames = 1;             ///< At least the last key's.
  std::vector<ClipKey> keys;  ///< By rising frame.
};

}  // namespace pegbar
