#pragma once

#include <filesystem>
#include <string>

#include "model/hints.hpp"

namespace pegbar::ops {

/// Where the hints of `subject` are looked for: `NAME.hints.json` beside it.
std::filesystem::path hints_beside(const std::filesystem::path& subject, const std::string& name);

/// Reads `given`, or if that is empty the hints beside `subject`, should there be any.
Hints find_hints(const std::filesystem::path& given, const std::filesystem::path& subject, const std::string& name);

}  // namespace pegbar::ops
