#pragma once

#include <string>

#include "ops/art.hpp"

namespace pegbar::ops {

enum class ReportStyle { kText, kJson };

struct InspectRequest {
  ArtFiles files;  ///< Or one glTF or BVH file.
  ReportStyle style = ReportStyle::kText;
  std::filesystem::path picture;  ///< For art: a .png to draw it all in, unless empty.
  bool write_hints = false;       ///< For art: see `study_art_into_hints`.
};

/// What Pegbar understands of art, or of glTF or BVH: its views, parts, joints and clips, and what it left out.
/// Throws InputError, naming the file, if it cannot be used.
std::string inspect_file(const InspectRequest& request, const Progress& progress = {});

}  // namespace pegbar::ops
