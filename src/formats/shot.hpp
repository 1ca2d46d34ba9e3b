#pragma once

#include "model/shot.hpp"

namespace pegbar::formats {

/// Whether a file is named `NAME.shot.json`.
bool names_a_shot(const std::filesystem::path& file);

/// Throws InputError, naming the file and the key, if it cannot be used or names a file that is missing.
Shot read_shot(const std::filesystem::path& file);

}  // namespace pegbar::formats
