#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/files.hpp"

namespace pegbar::testing {

void write_zip(const std::filesystem::path& file, const std::map<std::string, Bytes>& entries);

}  // namespace pegbar::testing
