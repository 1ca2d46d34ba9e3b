#pragma once

namespace pegbar::builders {

enum class Method {
  kSculpt,   ///< Fits every view. A part that only one direction shows is inflated.
  kInflate,  ///< Blows each part up from one drawing.
  kPuppet,   ///< Pins the flat parts of one view together.
};

struct BuildOptions {
  Method method = Method::kSculpt;
  int triangles = 30'000;  ///< At most.
  float height = 1;        ///< Metres.
};

}  // namespace pegbar::builders
