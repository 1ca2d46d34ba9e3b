#pragma once

#include <map>
#include <string>
#include <vector>

#include "motion/take.hpp"

namespace pegbar::motion {

/// A tail, an ear, a lock of hair or a cape. It may fork.
struct LooseChain {
  std::vector<int> joints;    ///< Its first joint and all that it carries, each after its parent.
  std::vector<int> swinging;  ///< Those of them that are loose.
};

/// What is loose by its role or by `loose`, as in Hints, and is not already animated in the take.
/// Throws InputError if `loose` names a joint that is not there.
std::vector<LooseChain> loose_chains(const Body& body, const Take& take, const std::map<std::string, bool>& loose);

}  // namespace pegbar::motion
