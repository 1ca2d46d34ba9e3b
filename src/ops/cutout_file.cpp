#include "ops/cutout_file.hpp"

#include "builders/cutout/solid.hpp"
#include "core/error.hpp"
#include "motion/puppet/cast.hpp"

namespace pegbar::ops {
namespace {

/// With the side that it was drawn from.
cutout::Flattened flattened(const cutout::Rig& rig, const CutoutOptions& options) {
  cutout::Flattened flat = cutout::flatten_rig(rig, options.height.value_or(1));
  flat.character.puppet = Puppetry{options.yaw ? *options.yaw : motion::guess_yaw(motion::puppet_of(flat.character))};
  return flat;
}

/// Seen from the side, elbows and knees that are foreshortened stick out from the body; from the front, toward us.
std::map<int, int> limb_bones(const motion::Puppet& puppet) {
  const motion::Cast cast = motion::cast_of(puppet);
  const double leftward = std::sin(puppet.yaw * kDegree);
  std::map<int, int> bones;
  for (int place = 0; place < motion::kCastLimbs; ++place) {
    const std::optional<motion::CastLimb>& limb = cast.limbs[place];
    if (!limb) continue;
    const int outward = (place % 2 == 0 ? leftward : -leftward) > -0.3 ? 1 : -1;
    bones[puppet.pieces[limb->upper].joint] = outward;
    if (limb->lower != kNone) bones[puppet.pieces[limb->lower].joint] = place < motion::kLeftLeg ? outward : -outward;
  }
  return bones;
}

}  // namespace

Imported import_cutout(const std::filesystem::path& file, const CutoutOptions& options, const Progress& progress) {
  const cutout::Rig rig = formats::read_cutout(file, options.choice);
  return concerning(file, [&] {
    cutout::Flattened flat = flattened(rig, options);
    flat.character.clips = cutout::bake_clips(rig, flat, flat.character, progress);
    return Imported{std::move(flat.character), rig.warnings};
  });
}

Imported inflate_cutout(const std::filesystem::path& file, const CutoutOptions& options, int triangles,
                        const Progress& progress) {
  cutout::Rig rig = formats::read_cutout(file, options.choice);
  return concerning(file, [&] {
    const cutout::Flattened flat = flattened(rig, options);
    if (std::ranges::any_of(flat.character.parts, [](const Part& part) { return part.mask_end != kNone; })) {
      rig.warnings.emplace_back("in 3D, clipping hides whole parts and cuts none");
    }
    const motion::Puppet puppet = motion::puppet_of(flat.character);
    return Imported{cutout::build_solid(rig, flat, puppet.yaw, limb_bones(puppet), triangles, progress), rig.warnings};
  });
}

}  // namespace pegbar::ops
