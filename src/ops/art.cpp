#include "ops/art.hpp"

#include "builders/sheet/sort_art.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/hints.hpp"
#include "formats/ora.hpp"
#include "formats/picture_folder.hpp"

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

fs::path hints_beside(const fs::path& art, const std::string& name) {
  const fs::path folder = fs::is_directory(art) ? fs::canonical(art).parent_path() : art.parent_path();
  const fs::path file = folder / (name + ".hints.json");
  return fs::exists(file) ? file : fs::path();
}

}  // namespace

StudiedArt study_art(const ArtFiles& files, const Progress& progress) {
  progress.report("reading", 0);
  Artwork artwork = read_art(files.art);
  StudiedArt studied;
  studied.hints = files.hints.empty() ? hints_beside(files.art, artwork.name) : files.hints;
  const Hints hints = studied.hints.empty() ? Hints() : formats::read_hints(studied.hints);
  studied.height = hints.height;
  studied.warnings = std::move(artwork.warnings);
  progress.report("studying", 0.1);
  const std::string both = files.art.string() + (studied.hints.empty() ? "" : " with " + studied.hints.string());
  studied.figure = concerning(both, [&] { return builders::study(builders::sort_art(artwork, hints), hints); });
  return studied;
}

}  // namespace pegbar::ops
