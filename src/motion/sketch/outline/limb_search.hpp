#pragma once

#include "motion/sketch/outline/silhouette.hpp"

namespace pegbar::motion::sketch {

/// Lays the limbs, the clearest first, over what the trunk leaves of the region, by trying each bone in every
/// direction. With `all`, a limb that finds nothing to fill is tucked inside; otherwise it stays.
/// Returns how many nodes of each chain were posed.
std::vector<int> search_limbs(const Armature& armature, const Flesh& flesh, const Region& region, const Mask& trunk,
                              bool all, Posture& posture);

}  // namespace pegbar::motion::sketch
