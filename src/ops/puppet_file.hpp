#pragma once

#include "model/puppet_plan.hpp"
#include "ops/art.hpp"
#include "ops/cutout_file.hpp"

namespace pegbar::ops {

/// These come before what a `.puppet.json` or the hints say.
struct PuppetOptions {
  std::optional<std::string> view = {};
  std::optional<float> yaw = {};
  std::optional<float> height = {};
};

struct PinnedPuppet {
  Imported made;
  PuppetPlan plan;  ///< With every pin, as it was placed.
};

/// From art, or from a `.puppet.json`. Throws InputError, naming the file.
PinnedPuppet pin_puppet(const ArtFiles& files, const PuppetOptions& options = {}, const Progress& progress = {});

}  // namespace pegbar::ops
