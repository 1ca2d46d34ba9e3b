#pragma once

#include <map>
#include <string>
#include <vector>

#include "motion/lift/trails.hpp"

namespace pegbar::motion {

/// A person of average build, with only the joints that trackers and rigs agree on. They are named for places, as
/// `left_elbow` is. `hips` and `chest` are midway between the tops of the legs and of the arms.
const Body& stand_in();

/// The joint of a body that has this name, or kNone.
int joint_named(const Body& body, const std::string& name);

/// A copy of a body with other offsets, standing on the same ground.
Body reshaped(Body body, const std::vector<Vec3>& offsets);

}  // namespace pegbar::motion
