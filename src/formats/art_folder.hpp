#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/art_budget.hpp"

namespace pegbar::formats {

/// A file of art, or a folder of them.
struct ArtEntry {
  std::filesystem::path path;
  bool is_folder = false;
  std::vector<ArtEntry> entries;
};

/// Lists these files, and the art in these folders. Of one drawing in several formats it keeps the richest. Files that
/// may have been meant as art, but are left out, are named in `warnings`. Throws InputError past the limits.
std::vector<ArtEntry> list_art(const std::vector<std::filesystem::path>& paths, ArtBudget& budget,
                               std::vector<std::string>& warnings);

/// Where `path` leads from `folder`, with links followed; nothing if that is outside the folder.
std::optional<std::filesystem::path> path_within(const std::filesystem::path& folder,
                                                 const std::filesystem::path& path);

}  // namespace pegbar::formats
