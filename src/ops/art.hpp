#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "builders/figure/figure.hpp"
#include "core/progress.hpp"

namespace pegbar::ops {

struct ArtFiles {
  std::filesystem::path art;    ///< An .ora, a .png, or a folder of PNGs.
  std::filesystem::path hints;  ///< If empty, `NAME.hints.json` beside the art, should there be one.
};

struct StudiedArt {
  builders::Figure figure;
  std::optional<float> height;        ///< In metres, if the hints give it.
  std::filesystem::path hints;        ///< The file that was used, if any.
  std::vector<std::string> warnings;  ///< What the art holds that could not be honoured.
};

/// Reads art and its hints, and understands them. Throws InputError, naming the file, if either cannot be used.
StudiedArt study_art(const ArtFiles& files, const Progress& progress = {});

}  // namespace pegbar::ops
