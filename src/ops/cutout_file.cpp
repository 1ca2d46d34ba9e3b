#include "ops/cutout_file.hpp"

#include "builders/cutout/bake.hpp"
#include "core/error.hpp"
#include "motion/puppet/cast.hpp"

namespace pegbar::ops {

Imported import_cutout(const std::filesystem::path& file, const CutoutOptions& options, const Progress& progress) {
  const cutout::Rig rig = formats::read_cutout(file, options.choice);
  return concerning(file, [&] {
    cutout::Flattened flat = cutout::flatten_rig(rig, options.height.value_or(1));
    flat.character.puppet = Puppetry{motion::guess_yaw(motion::puppet_of(flat.character))};
    flat.character.clips = cutout::bake_clips(rig, flat, flat.character, progress);
    return Imported{std::move(flat.character), rig.warnings};
  });
}

Imported inflate_cutout(const std::filesystem::path& file, const CutoutOptions& options, int,
                        const Progress& progress) {
  return import_cutout(file, options, progress);
}

}  // namespace pegbar::ops
