#pragma once

#include "motion/spring/chains.hpp"
#include "motion/spring/flesh.hpp"

namespace pegbar::motion {

/// Lets each chain lag, overlap and sag about the shape that it has in the take, outside the body and above the ground.
/// `amount` multiplies the swing.
void follow_through(const Body& body, const std::vector<Flesh>& flesh, const std::vector<LooseChain>& chains,
                    float amount, Take& take);

}  // namespace pegbar::motion
