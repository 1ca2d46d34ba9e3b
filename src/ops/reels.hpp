#pragma once

#include "ops/sequence_file.hpp"

namespace pegbar::ops {

/// Writes some footage of a sequence to a video that `formats::joins_reels`. Each shot and each dissolve is kept as a
/// reel in a hidden folder beside it, and is rendered only if that folder lacks it. Says which were.
std::string write_from_reels(const std::vector<LoadedSequence::Cut>& cuts, const formats::Footage& footage,
                             const std::filesystem::path& output, const Progress& progress);

}  // namespace pegbar::ops
