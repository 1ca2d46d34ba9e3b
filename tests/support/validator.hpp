#pragma once

#include <filesystem>
#include <string>

namespace pegbar::testing {

/// The Khronos validator's errors and warnings for a glTF file, one a line; empty if it is clean.
/// Needs `npm ci` in the checkout, which `./run test` does; without it the result is Node's complaint.
std::string validator_complaints(const std::filesystem::path& file);

}  // namespace pegbar::testing
