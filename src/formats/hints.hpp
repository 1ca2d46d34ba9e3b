#pragma once

#include <filesystem>

#include "model/hints.hpp"

namespace pegbar::formats {

/// Reads a `NAME.hints.json`. Throws InputError, naming the file and the key, if it cannot be used.
Hints read_hints(const std::filesystem::path& file);

}  // namespace pegbar::formats
