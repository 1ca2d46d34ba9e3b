#include "ops/cutout_file.hpp"

#include "builders/cutout/bake.hpp"
#include "core/error.hpp"

namespace pegbar::ops {

Imported import_cutout(const std::filesystem::path& file, const CutoutOptions& options, const Progress& progress) {
  const cutout::Rig rig = formats::read_cutout(file, options.choice);
  return concerning(file, [&] {
    cutout::Flattened flat = cutout::flatten_rig(rig, options.height.value_or(1));
    flat.character.clips = cutout::bake_clips(rig, flat, flat.character, progress);
    return Imported{std::move(flat.character), rig.warnings};
  });
}

}  // namespace pegbar::ops
