#include "formats/art.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/ora.hpp"
#include "formats/picture_folder.hpp"

namespace pegbar::formats {

Artwork read_art(const std::vector<std::filesystem::path>& files) {
  namespace fs = std::filesystem;
  const fs::path& art = files.front();
  std::error_code cause;
  const fs::file_status status = fs::status(art, cause);
  if (cause) throw InputError("{}: cannot be read ({}); check the name", art.string(), cause.message());
  if (fs::is_directory(status)) return read_picture_folder(art);
  if (extension_of(art) == ".ora") return read_ora(art);
  if (extension_of(art) == ".png") return read_picture(art);
  throw InputError("{}: is not art that Pegbar reads; save it as OpenRaster (.ora), or as a folder of PNGs",
                   art.string());
}

}  // namespace pegbar::formats
