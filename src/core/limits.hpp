#pragma once

#include <cstdint>

/// Input past these is refused before any work is done. docs/limits.md states them for users.
namespace pegbar::limits {

inline constexpr std::int64_t kFileBytes = std::int64_t{2} << 30;
inline constexpr int kImageSide = 16384;
inline constexpr std::int64_t kArtPixels = 1'000'000'000;      ///< In the boxes round the paint of all the layers.
inline constexpr std::int64_t kStoredPixels = 20'000'000'000;  ///< With the layers' transparent margins.
inline constexpr int kLayers = 4096;
inline constexpr int kGroupDepth = 64;
inline constexpr int kViews = 72;
inline constexpr int kParts = 250;
inline constexpr int kBuildTriangles = 1'000'000;
inline constexpr float kLeastHeight = 0.001F;  ///< Of a built character, in metres.
inline constexpr float kMostHeight = 1000;
inline constexpr int kFrames = 100'000;
inline constexpr int kBvhJoints = 4096;
inline constexpr std::int64_t kClipKeys = 25'000'000;  ///< Joints times frames.
inline constexpr double kBvhNumber = 1e9;
inline constexpr double kLeastFrameTime = 1e-4;  ///< Seconds.
inline constexpr double kMostFrameTime = 3600;
inline constexpr float kSpringAmount = 10;
inline constexpr int kTrackJoints = 1000;
inline constexpr float kLeastTrackRate = 0.1F;  ///< Frames a second.
inline constexpr float kMostTrackRate = 1000;
inline constexpr std::int64_t kSvgBytes = 16 << 20;  ///< Without its pictures; and likewise of the paths that it draws.
inline constexpr std::int64_t kSvgArtBytes = 512 << 20;  ///< With its pictures and clones.
inline constexpr int kSvgElements = 500'000;
inline constexpr int kSvgDepth = 200;
inline constexpr int kStoryboardPages = 2000;
inline constexpr int kOutlinePixels = 256;
inline constexpr int kCutoutBones = 4096;      ///< And likewise slots.
inline constexpr int kDrawnMarks = 1'000'000;  ///< In all the poses of a drawing.
inline constexpr int kLatticeCells = 256;
inline constexpr int kCsvColumns = 4096;
inline constexpr int kStagedThings = 100'000;  ///< In one shot.
inline constexpr int kLights = 64;
inline constexpr int kSoundSeconds = 4 * 3600;
inline constexpr int kThreads = 1024;

}  // namespace pegbar::limits
