#pragma once

namespace pegbar::builders {

enum class Method {
  kSculpt,     ///< Fits every view. A part that only one direction shows is inflated.
  kInflate,    ///< Blows each part up from one drawing.
  kMorph,      ///< Inflates each view, and blends the models by the angle of the camera.
  kBillboard,  ///< Flat parts that face the camera, and turn from each drawing into the next.
  kPuppet,     ///< Pins the flat parts of one view together.
};

constexpr bool changes_with_angle(Method method) {
  return method == Method::kMorph || method == Method::kBillboard;
}

struct BuildOptions {
  Method method = Method::kSculpt;
  int triangles = 30'000;  ///< At most.
  float height = 1;        ///< Metres.
};

}  // namespace pegbar::builders
