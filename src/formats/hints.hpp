#pragma once

#include <filesystem>
#include <string>

#include "model/hints.hpp"

namespace pegbar::formats {

inline constexpr int kHintsVersion = 1;

/// Reads a `NAME.hints.json`. Throws InputError, naming the file and the key, if it cannot be used.
HintsFile read_hints(const std::filesystem::path& file);

/// JSON that is laid out to be edited.
std::string hints_text(const HintsFile& file);

}  // namespace pegbar::formats
