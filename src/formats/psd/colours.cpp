#include "formats/psd/colours.hpp"

#include <lcms2.h>
#include <opencv2/imgproc.hpp>

#include "formats/psd/plane.hpp"

namespace pegbar::formats::psd {
namespace {

ColourModel model_of(Mode mode) {
  if (mode == Mode::kCmyk) return ColourModel::kCmyk;
  return mode == Mode::kIndexed || colour_channels(mode) == 3 ? ColourModel::kRgb : ColourModel::kGrey;
}

double full_scale(const Header& header) {
  if (header.bits == 32) return 1;
  return header.bits == 16 ? 65535 : 255;
}

cv::Mat merged(const std::vector<cv::Mat>& planes) {
  cv::Mat samples;
  cv::merge(planes, samples);
  return samples;
}

/// OpenCV's Lab is under D65, and Photoshop's under D50.
Image from_lab(const cv::Mat3f& lab) {
  using Handle = std::shared_ptr<void>;
  static const Handle kTransform(
      cmsCreateTransform(Handle(cmsCreateLab4Profile(nullptr), &cmsCloseProfile).get(), TYPE_Lab_FLT,
                         Handle(cmsCreate_sRGBProfile(), &cmsCloseProfile).get(), TYPE_RGBA_8,
                         INTENT_RELATIVE_COLORIMETRIC, 0),
      &cmsDeleteTransform);
  Image image(lab.size(), Pixel::all(255));
  for (int y = 0; y < lab.rows; ++y) cmsDoTransform(kTransform.get(), lab.ptr(y), image.ptr(y), lab.cols);
  return image;
}

Image from_lab_planes(const std::vector<cv::Mat>& planes, const Header& header) {
  std::vector<cv::Mat> lab(3);
  planes[0].convertTo(lab[0], CV_32F, 100 / full_scale(header));
  for (const int c : {1, 2}) planes[c].convertTo(lab[c], CV_32F, header.bits == 8 ? 1 : 256 / full_scale(header), -128);
  return from_lab(merged(lab));
}

}  // namespace

Colours::Colours(const Document& document)
    : header_(document.header), to_srgb_(model_of(header_.mode), depth_of(header_), document.profile) {
  if (header_.mode != Mode::kIndexed) return;
  cv::Mat3b entries(1, 256);
  for (int i = 0; i < 256; ++i)
    entries(i) = {document.palette[i], document.palette[256 + i], document.palette[512 + i]};
  palette_ = to_srgb_(entries);
  if (document.clear_index && *document.clear_index < 256) palette_(*document.clear_index)[3] = 0;
}

double Colours::white(int channel) const {
  if (header_.mode == Mode::kLab && channel > 0) return full_scale(header_) * 128 / 255;
  return full_scale(header_);
}

Image Colours::image(std::vector<cv::Mat> planes) const {
  if (header_.mode == Mode::kCmyk) {
    // The file stores how much paper shows.
    for (int c = 0; c < 4; ++c) cv::subtract(full_scale(header_), planes[c], planes[c]);
  }
  if (header_.mode != Mode::kLab && header_.mode != Mode::kIndexed) return to_srgb_(merged(planes));
  Image image;
  if (header_.mode == Mode::kLab) {
    image = from_lab_planes(planes, header_);
  } else {
    cv::LUT(merged(std::vector(4, planes[0])), palette_, image);
  }
  if (std::ssize(planes) > colour_channels(header_.mode)) cv::insertChannel(levels_of(planes.back()), image, 3);
  return image;
}

Pixel Colours::pixel(ColourModel model, const cv::Scalar& shares) const {
  const int channels = channels_of(model);
  if (model != model_of(header_.mode) || header_.mode == Mode::kLab) {
    return ToSrgb(model, CV_8U)(cv::Mat(1, 1, CV_8UC(channels), shares * 255))(0);
  }
  return to_srgb_(cv::Mat(1, 1, CV_MAKETYPE(depth_of(header_), channels), shares * full_scale(header_)))(0);
}

Pixel Colours::pixel(const Descriptor& colour) const {
  const auto share = [&](std::string_view key, double full) { return std::clamp(colour[key].number / full, 0.0, 1.0); };
  if (colour.has("Gry ")) return pixel(ColourModel::kGrey, {1 - share("Gry ", 100)});
  if (colour.has("Cyn ")) {
    return pixel(ColourModel::kCmyk, {share("Cyn ", 100), share("Mgnt", 100), share("Ylw ", 100), share("Blck", 100)});
  }
  if (colour.has("Lmnc")) {
    return from_lab(cv::Mat3f(1, 1, cv::Vec3d(colour["Lmnc"].number, colour["A   "].number, colour["B   "].number)))(0);
  }
  if (colour.has("Strt")) {
    cv::Mat3f hue(1, 1, cv::Vec3d(360 * share("H   ", 360), share("Strt", 100), share("Brgh", 100)));
    cv::cvtColor(hue, hue, cv::COLOR_HSV2RGB);
    return pixel(ColourModel::kRgb, {hue(0)[0], hue(0)[1], hue(0)[2]});
  }
  if (colour.has("redFloat")) {
    return pixel(ColourModel::kRgb, {share("redFloat", 1), share("greenFloat", 1), share("blueFloat", 1)});
  }
  return pixel(ColourModel::kRgb, {share("Rd  ", 255), share("Grn ", 255), share("Bl  ", 255)});
}

}  // namespace pegbar::formats::psd
