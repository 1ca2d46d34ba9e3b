#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "motion/take.hpp"

namespace pegbar::ops {

struct SpringOptions {
  std::optional<float> squash;        ///< 1 is a lively cartoon. If not given it is 0, or 1 with `squash_like`.
  std::filesystem::path squash_like;  ///< A cartoon to fit the springs to; empty for none.
  float follow_through = 1;
  std::map<std::string, bool> loose;  ///< As in Hints.
};

/// Gives the take its squash and stretch, then its follow-through. Returns the report of the fit to `squash_like`, in
/// whole lines, or nothing. The take's stretches reach a clip through motion::add_stretch_tracks.
/// Throws InputError if an amount is out of range, the cartoon has no stretch, or `loose` names no joint.
std::string apply_springs(const Character& character, const motion::Body& body, motion::Take& take,
                          const SpringOptions& options);

}  // namespace pegbar::ops
