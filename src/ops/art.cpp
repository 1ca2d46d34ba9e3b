#include "ops/art.hpp"

#include "builders/sheet/sort_art.hpp"
#include "core/error.hpp"
#include "core/files.hpp"

#include "formats/ora.hpp"
#include "formats/picture_folder.hpp"
#include "ops/hints_file.hpp"

namespace pegbar::ops {
namespace {

namespace fs = std::filesystem;

Artwork read_art(const fs::path& art) {
  std::error_code cause;
  const fs::file_status status = fs::status(art, cause);
  if (cause) throw InputError("{}: cannot be read ({}); check the name", art.string(), cause.message());
  if (fs::is_directory(status)) return formats::read_picture_folder(art);
  if (extension_of(art) == ".ora") return formats::read_ora(art);
  if (extension_of(art) == ".png") return formats::read_picture(art);
  throw InputError("{}: is not art that Pegbar reads; save it as OpenRaster (.ora), or as a folder of PNGs",
                   art.string());
}

}  // namespace

StudiedArt study_art(const ArtFiles& files, const Progress& progress) {
  progress.report("reading", 0);
  Artwork artwork = read_art(files.art);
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
