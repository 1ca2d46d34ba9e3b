#pragma once

#include <filesystem>

#include "model/keyed_clip.hpp"

namespace pegbar::formats {

/// Whether a file is named `NAME.clip.json`.
bool names_a_keyed_clip(const std::filesystem::path& file);

/// Throws InputError, naming the file and the key, if it cannot be used.
KeyedClip read_keyed_clip(const std::filesystem::path& file);

}  // namespace pegbar::formats
