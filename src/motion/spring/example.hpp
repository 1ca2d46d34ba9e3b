#pragma once

#include <string>
#include <vector>

#include "motion/spring/bone_springs.hpp"

namespace pegbar::motion {

/// Below this R², a fitted spring says nothing about the cartoon.
inline constexpr float kPoorFit = 0.6F;

/// The spring that was found in one bone of a cartoon.
struct ExampleSpring {
  std::string name;
  Role role = Role::kOther;
  BoneSpring found;
  BoneSpring trusted;    ///< That, or where it fits poorly, an ordinary spring that squashes as deeply.
  BoneSpring usual;      ///< What the bone would have had from its mass alone.
  double drive = 1;      ///< As in SpringFit.
  double explained = 0;  ///< Likewise.
  double strain = 0;     ///< The standard deviation of its length, as a share of the mean.
};

/// A spring for each bone whose length changes, by translation or by scale, in the clip that has most of that.
/// Throws InputError if there is none, or too few frames.
std::vector<ExampleSpring> fit_example(const Character& cartoon);

/// Makes each spring as much quicker, softer and more damped than usual as the cartoon's are in the same bone, or else
/// in that kind of bone, or else on the whole.
void imitate(const std::vector<ExampleSpring>& example, const Body& body, std::vector<BoneSpring>& springs);

}  // namespace pegbar::motion
