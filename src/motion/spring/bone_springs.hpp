#pragma once

#include <vector>

#include "motion/spring/flesh.hpp"
#include "motion/spring/spring.hpp"

namespace pegbar::motion {

/// The spring along one bone.
struct BoneSpring {
  Spring spring;
  float mass = 0;   ///< Kilograms: what the bone carries, itself included.
  double give = 0;  ///< The share of its length by which it settles under a steady 1 g. 0 keeps the bone rigid.
};

/// A spring for every bone, from the mass that it carries.
std::vector<BoneSpring> bone_springs(const Body& body, const std::vector<Flesh>& flesh);

/// Whether squash changes the bone. The head, hands and feet are only weights, so a face and a footprint keep their
/// shape.
bool is_springy(const Body& body, int joint);

/// The length that the body's motion scales with: about that of its legs.
float stride_scale(const Body& body);

/// 1 g in the body's unit, if it moves as a person of its build would.
double gravity_for(const Body& body);

}  // namespace pegbar::motion
