#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/sketch.hpp"
#include "motion/body/body.hpp"

namespace pegbar::motion {

/// Where on a page the unposed character might be, for a sketch that shows too little to tell.
struct Framing {
  Vec2 origin = Vec2::Zero();  ///< The pixel at which the world's origin lands.
  float pixels_per_unit = 1;
};

/// Called only if they are needed.
using FindFramings = std::function<std::vector<Framing>()>;

struct SketchOptions {
  float yaw = 0;         ///< Of the camera, in degrees about +Y from +Z.
  bool stretch = false;  ///< Bones may change length to reach the drawing.
};

enum class SketchKind { kStickFigure, kOutline, kLineOfAction, kStickLimbs, kLimbOutlines };

/// A pose, and what the sketch was taken for.
struct SketchedPose {
  Stance stance;  ///< On the ground, with its hips over where they were.
  SketchKind kind = SketchKind::kStickFigure;
  int limbs = 0;             ///< How many arms and legs were drawn.
  bool traced = false;       ///< It was drawn in the character's own proportions.
  bool stands = false;       ///< The hips were posed, so that its place on the page means something.
  Vec2 hips = Vec2::Zero();  ///< On the page.
  float sole = 0;            ///< The row of its lowest point.
  float height = 1;          ///< The body's, in pixels.
};

/// Poses a body as a sketch shows it. What is not drawn stays as it is in the last of the poses `before`, or at rest;
/// those poses also settle which limb is the left. Throws InputError if no figure can be made out.
SketchedPose pose_by_sketch(const Character& character, const Body& body, const Sketch& sketch,
                            const FindFramings& framings, const SketchOptions& options,
                            std::span<const SketchedPose> before = {});

}  // namespace pegbar::motion
