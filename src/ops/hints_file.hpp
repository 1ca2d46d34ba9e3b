#pragma once

#include <filesystem>
#include <string>

#include "model/hints.hpp"

namespace pegbar::ops {

struct FoundHints {
  std::filesystem::path file;  ///< Empty if there are none.
  Hints hints;
};

/// Reads `given`, or if that is empty `NAME.hints.json` beside `subject`, should there be one.
FoundHints find_hints(const std::filesystem::path& given, const std::filesystem::path& subject,
                      const std::string& name);

}  // namespace pegbar::ops
