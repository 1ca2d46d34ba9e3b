#pragma once

#include <opencv2/core.hpp>

namespace pegbar {

/// Red, green, blue in sRGB, and straight alpha. Copies share their pixels: clone before painting.
using Image = cv::Mat4b;
using Pixel = cv::Vec4b;

/// 0 outside, 255 inside.
using Mask = cv::Mat1b;

}  // namespace pegbar
