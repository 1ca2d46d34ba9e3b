#pragma once

#include "builders/options.hpp"
#include "ops/art.hpp"
#include "ops/cutout_file.hpp"

namespace pegbar::ops {

struct BuildRequest {
  ArtFiles files;
  std::filesystem::path output;  ///< A .glb, or for the pins of a puppet a .puppet.json.
  builders::Method method = builders::BuildOptions().method;
  int triangles = builders::BuildOptions().triangles;
  std::optional<float> height;      ///< Metres; overrides the hints.
  std::optional<std::string> view;  ///< That a puppet is made of.
  std::optional<float> yaw;         ///< That a puppet or a cutout was drawn from, if that is not as it is understood.
  std::vector<std::string> skins;   ///< Of a cutout.
};

/// The character that `build_file` writes.
Imported build_from_files(const BuildRequest& request, const Progress& progress = {});

/// Builds a character from art, a cutout or a puppet's plan, and writes it. Returns warnings about what was left out of
/// it. Throws InputError, naming the file, and then leaves any earlier output as it was.
std::vector<std::string> build_file(const BuildRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
