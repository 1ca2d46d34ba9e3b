#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "builders/figure/figure.hpp"
#include "core/progress.hpp"

namespace pegbar::ops {

struct ArtFiles {
  std::vector<std::filesystem::path> art;  ///< Layered files, pictures or folders; at least one.
  std::filesystem::path hints;             ///< If empty, `NAME.hints.json` beside the art, should there be one.

  /// How messages name the art.
  [[nodiscard]] std::string label() const;
};

struct StudiedArt {
  builders::Figure figure;
  std::optional<float> height;        ///< In metres, if the hints give it.
  std::filesystem::path hints;        ///< The file that was used, if any.
  std::vector<std::string> warnings;  ///< What the art holds that could not be honoured.
};

/// Reads art and its hints, and understands them. Throws InputError, naming the file, if either cannot be used.
StudiedArt study_art(const ArtFiles& files, const Progress& progress = {});

/// Likewise, and saves all that was understood in the hints file, with the corrections that it held. That file need
/// not exist; one that does is first copied to `FILE.bak`, since its comments are not kept.
StudiedArt study_art_into_hints(const ArtFiles& files, const Progress& progress = {});

}  // namespace pegbar::ops
