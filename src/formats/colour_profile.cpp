#include "formats/colour_profile.hpp"

#include <array>

#include <lcms2.h>
#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"

namespace pegbar::formats {
namespace {

using Profile = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

/// sRGB profiles from different makers differ by up to this many levels.
constexpr double kSameColour = 1;
/// Rows that are converted at a time, so that the copies on the way stay in the cache.
constexpr int kBandRows = 64;

double full_scale(int depth) {
  if (depth == CV_32F) return 1;
  return depth == CV_16U ? 65535 : 255;
}

cv::Mat in_depth(const cv::Mat& samples, int depth) {
  if (samples.depth() == depth) return samples;
  cv::Mat converted;
  samples.convertTo(converted, depth, full_scale(depth) / full_scale(samples.depth()));
  return converted;
}

Profile linear_profile(ColourModel model) {
  const std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)> line(cmsBuildGamma(nullptr, 1), &cmsFreeToneCurve);
  const cmsCIExyY d65{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
  const std::array curves{line.get(), line.get(), line.get()};
  return {model == ColourModel::kGrey ? cmsCreateGrayProfile(cmsD50_xyY(), line.get())
                                      : cmsCreateRGBProfile(&d65, &primaries, curves.data()),
          &cmsCloseProfile};
}

/// Floats go through as 16 bits, since the result has no use for what is brighter than white.
int working_depth(int depth) {
  return depth == CV_8U ? CV_8U : CV_16U;
}

std::shared_ptr<void> transform_from(const Profile& source, ColourModel model, int depth) {
  if (!source) return nullptr;
  constexpr std::array<cmsUInt32Number, 3> kSpaces{PT_GRAY, PT_RGB, PT_CMYK};
  const cmsUInt32Number format = COLORSPACE_SH(kSpaces.at(static_cast<int>(model))) | CHANNELS_SH(channels_of(model)) |
                                 BYTES_SH(depth == CV_8U ? 1 : 2);
  const Profile srgb(cmsCreate_sRGBProfile(), &cmsCloseProfile);
  // Little CMS's table for 16 bits is too coarse in the darks of linear light.
  const cmsUInt32Number exact = depth != CV_8U && model != ColourModel::kCmyk ? cmsFLAGS_NOOPTIMIZE : 0;
  void* transform = cmsCreateTransform(source.get(), format, srgb.get(), TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC,
                                       cmsFLAGS_BLACKPOINTCOMPENSATION | exact);
  return transform == nullptr ? nullptr : std::shared_ptr<void>(transform, &cmsDeleteTransform);
}

}  // namespace

int channels_of(ColourModel model) {
  return std::array{1, 3, 4}.at(static_cast<int>(model));
}

ToSrgb::ToSrgb(ColourModel model, int depth, ByteView profile) : model_(model) {
  if (!profile.empty()) {
    const Profile source(cmsOpenProfileFromMem(profile.data(), profile.size()), &cmsCloseProfile);
    transform_ = transform_from(source, model, depth);
  }
  if (!transform_ && depth == CV_32F && model != ColourModel::kCmyk) {
    transform_ = transform_from(linear_profile(model), model, depth);
  }
  if (transform_ && !changes_colours(depth)) transform_.reset();
}

bool ToSrgb::changes_colours(int depth) const {
  cv::Mat probes(1, 256, CV_8UC(channels_of(model_)));
  cv::RNG(1).fill(probes, cv::RNG::UNIFORM, 32, 256);
  return cv::norm(profiled(in_depth(probes, depth)), plain(probes), cv::NORM_INF) > kSameColour;
}

cv::Mat3b ToSrgb::profiled(const cv::Mat& colours) const {
  const cv::Mat source = in_depth(colours, working_depth(colours.depth()));
  cv::Mat3b result(colours.size());
  for (int y = 0; y < source.rows; ++y) cmsDoTransform(transform_.get(), source.ptr(y), result.ptr(y), source.cols);
  return result;
}

cv::Mat3b ToSrgb::plain(const cv::Mat& colours) const {
  cv::Mat levels = in_depth(colours, CV_8U);
  if (model_ == ColourModel::kRgb) return levels;
  cv::Mat3b result(colours.size());
  if (model_ == ColourModel::kGrey) {
    cv::cvtColor(levels, result, cv::COLOR_GRAY2RGB);
    return result;
  }
  const cv::Mat4b inks = levels;
  std::transform(inks.begin(), inks.end(), result.begin(), [](const cv::Vec4b& ink) {
    return cv::Vec3b(cv::Vec3d(255 - ink[0], 255 - ink[1], 255 - ink[2]) * ((255 - ink[3]) / 255.0));
  });
  return result;
}

Image ToSrgb::operator()(const cv::Mat& samples) const {
  if (samples.empty()) return {};
  const int channels = channels_of(model_);
  const bool has_alpha = samples.channels() > channels;
  if (!transform_ && model_ == ColourModel::kRgb && has_alpha) return in_depth(samples, CV_8U);
  Image image(samples.size());
  parallel_for((samples.rows + kBandRows - 1) / kBandRows, [&](int band) {
    const cv::Range rows(band * kBandRows, std::min(samples.rows, (band + 1) * kBandRows));
    const cv::Mat source = samples.rowRange(rows);
    cv::Mat colours(source.size(), CV_MAKETYPE(source.depth(), channels));
    constexpr std::array kInOrder{0, 0, 1, 1, 2, 2, 3, 3};
    cv::mixChannels(&source, 1, &colours, 1, kInOrder.data(), channels);
    Image target = image.rowRange(rows);
    cv::cvtColor(transform_ ? profiled(colours) : plain(colours), target, cv::COLOR_RGB2RGBA);
    if (!has_alpha) return;
    cv::Mat alpha;
    cv::extractChannel(source, alpha, channels);
    cv::insertChannel(in_depth(alpha, CV_8U), target, 3);
  });
  return image;
}

}  // namespace pegbar::formats
