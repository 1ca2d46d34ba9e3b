#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "builders/cutout/markers.hpp"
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
  ModelSheet sheet = {};              ///< That the figure was studied from.
  std::vector<builders::PivotMarker> markers = {};
};

struct Flattened {
  Image picture;
  std::vector<std::string> warnings;
};

/// Art as its painting program shows it. Throws InputError, naming the file.
Flattened read_flattened(const std::filesystem::path& file);

/// A warning for each reason for which something was left out that the artist would expect to see.
std::vector<std::string> left_out(const std::vector<Ignored>& ignored);

/// Reads art and its hints, and understands them. Throws InputError, naming the file, if either cannot be used.
StudiedArt study_art(const ArtFiles& files, const Progress& progress = {});

/// Likewise, and saves all that was understood in the hints file, with the corrections that it held. That file need
/// not exist; one that does is first copied to `FILE.bak`, since its comments are not kept.
StudiedArt study_art_into_hints(const ArtFiles& files, const Progress& progress = {});

}  // namespace pegbar::ops
