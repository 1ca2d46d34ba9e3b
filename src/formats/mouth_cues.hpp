#pragma once

#include <filesystem>
#include <string>

#include "model/speech.hpp"

namespace pegbar::formats {

/// Any of Rhubarb Lip Sync's files: TSV, XML, JSON, or Moho's switch data, whose frames are taken to be at `rate`.
/// Throws InputError, naming the file.
MouthCues read_mouth_cues(const std::filesystem::path& file, double rate);

/// As Rhubarb's TSV: a time and a shape on each line.
std::string mouth_cues_text(const MouthCues& cues);

}  // namespace pegbar::formats
