#include "ops/art.hpp"

#include "builders/sheet/sort_art.hpp"
#include "core/error.hpp"
#include "formats/art.hpp"
#include "ops/hints_file.hpp"

namespace pegbar::ops {

StudiedArt study_art(const ArtFiles& files, const Progress& progress) {
  progress.report("reading", 0);
  Artwork artwork = formats::read_art({files.art});
  StudiedArt studied;
  const FoundHints found = find_hints(files.hints, files.art, artwork.name);
  const Hints& hints = found.hints;
  studied.hints = found.file;
  studied.height = hints.height;
  studied.warnings = std::move(artwork.warnings);
  progress.report("studying", 0.1);
  const std::string both = files.art.string() + (studied.hints.empty() ? "" : " with " + studied.hints.string());
  studied.figure = concerning(both, [&] { return builders::study(builders::sort_art(artwork, hints), hints); });
  return studied;
}

}  // namespace pegbar::ops
