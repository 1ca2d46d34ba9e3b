#pragma once

#include "model/puppet_plan.hpp"

namespace pegbar::formats {

/// Whether a file is named `NAME.puppet.json`.
bool names_a_puppet(const std::filesystem::path& file);

/// Throws InputError, naming the file and the key, if it cannot be used or names a file that is missing.
PuppetPlan read_puppet_plan(const std::filesystem::path& file);

/// JSON that is laid out to be edited, for layered art whose path is from the file's folder.
std::string puppet_plan_text(const PuppetPlan& plan);

}  // namespace pegbar::formats
