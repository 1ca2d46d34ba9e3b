#pragma once

#include "motion/lift/figure.hpp"

namespace pegbar::motion {

/// The body with each stick as long as the picture suggests. A stick that may never lie flat, such as the hips' width
/// from the side, is as near to the body's own proportion as makes the poses easiest.
Figure tailored_figure(const Body& body, const Sighting& sighting);

/// The body as it is, at the scale at which its sticks are full length where they lie flattest; or tailored, if the
/// picture is plainly of another build.
Figure own_figure(const Body& body, const Sighting& sighting);

}  // namespace pegbar::motion
