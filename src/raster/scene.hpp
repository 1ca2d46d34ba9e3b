#pragma once

#include <vector>

#include "raster/cards.hpp"
#include "raster/lighting.hpp"

namespace pegbar::raster {

/// A line just inside every edge at which an opaque surface hides something, or ends. Its pixels are those where w
/// is 1.
struct Outline {
  float width = 0;  ///< Pixels; 0 for none.
  Vec3 colour = Vec3::Zero();
  float subject_size = 1;  ///< Pixels. Steps in depth are judged against it.
  float faintest = 0;      ///< As distance thins it to this many pixels, it fades out, which spares a crowd its cost.
};

/// Cards that lie in one plane of the world, and are painted in their order.
struct Sheet {
  std::vector<Card> cards;
  Vec4 plane = Vec4::UnitZ();  ///< Its unit normal and its offset. Of two that are equal, the later is in front.
  Response response = {};
  std::span<const Batch> shape = {};  ///< The same in the world, by which it occludes.
};

struct Scene {
  /// From the world to homogeneous points. Over w, they are pixels to the right, down and toward the viewer; w is 0 at
  /// the eye and about 1 at the subject.
  Eigen::Matrix4f projection = Eigen::Matrix4f::Identity();
  std::vector<const Batch*> batches = {};  ///< Where depths tie, the later is in front.
  std::vector<Outline> outlines = {};
  /// By how much one over w grows with depth, for lines that thin with distance. At 0 they do not.
  float outline_perspective = 0;
  std::vector<Sheet> sheets = {};      ///< Only for a premultiplied canvas.
  const Lighting* lighting = nullptr;  ///< With none, what has normals is toon shaded by the key light.
  Vec3 key_light = Vec3::UnitZ();      ///< Toward it, in the world.
  bool premultiplied = false;          ///< The canvas is.
};

/// Draws the scene over what the canvas holds, anti-aliased. The result is the same on any number of threads.
void draw(const Scene& scene, Image& canvas);

}  // namespace pegbar::raster
