#pragma once

#include "builders/options.hpp"
#include "ops/art.hpp"

namespace pegbar::ops {

struct BuildRequest {
  ArtFiles files;
  std::filesystem::path output;  ///< A .glb.
  builders::Method method = builders::BuildOptions().method;
  int triangles = builders::BuildOptions().triangles;
  std::optional<float> height;  ///< Metres; overrides the hints.
};

/// Builds a character from art and writes it. Returns warnings about what was left out of it.
/// Throws InputError, naming the file, and then leaves any earlier output as it was.
std::vector<std::string> build_file(const BuildRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
