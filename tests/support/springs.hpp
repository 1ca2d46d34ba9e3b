#pragma once

#include "model/character.hpp"

namespace pegbar::testing {

/// A mannequin that bobs for four seconds, with a `spine` bone whose length is a unit mass on that spring, integrated
/// by Runge and Kutta's method. The clip's tracks move the hips and the chest, in that order.
Character springy_mannequin(double k, double b, int rate);

}  // namespace pegbar::testing
