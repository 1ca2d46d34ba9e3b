#pragma once

#include <string>

#include "ops/art.hpp"

namespace pegbar::ops {

enum class ReportStyle { kText, kJson };

/// What Pegbar understands of art, or of glTF or BVH: its views, parts, joints and clips, and what it left out.
/// Throws InputError, naming the file, if it cannot be used.
std::string inspect_file(const ArtFiles& files, ReportStyle style, const Progress& progress = {});

}  // namespace pegbar::ops
