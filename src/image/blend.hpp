#pragma once

namespace pegbar {

/// How a part of a character combines with what is behind it in a frame.
enum class BlendMode { kNormal, kMultiply, kScreen, kAdd };

/// How a layer's colour combines with what is under it, as painting programs define it.
enum class LayerBlend {
  kNormal,
  kDarken,
  kMultiply,
  kColourBurn,
  kLinearBurn,
  kDarkerColour,
  kLighten,
  kScreen,
  kColourDodge,
  kAdd,
  kLighterColour,
  kOverlay,
  kSoftLight,
  kHardLight,
  kVividLight,
  kLinearLight,
  kPinLight,
  kHardMix,
  kDifference,
  kExclusion,
  kSubtract,
  kDivide,
  kHue,
  kSaturation,
  kColour,
  kLuminosity,
  kErase,  ///< Takes its alpha away from what is under it.
};

}  // namespace pegbar
