#include "formats/jpeg.hpp"

#include <algorithm>
#include <memory>

#include <turbojpeg.h>

#include "core/error.hpp"
#include "formats/art_budget.hpp"
#include "formats/colour_profile.hpp"
#include "formats/signature.hpp"

namespace pegbar::formats {
namespace {

class JpegDecoder {
 public:
  explicit JpegDecoder(ByteView file) : file_(file) {
    int width = 0;
    int height = 0;
    int subsampling = 0;
    check(tjDecompressHeader3(handle_.get(), file.data(), file.size(), &width, &height, &subsampling, &space_));
    size_ = checked_size(width, height);
    if (size_.empty()) throw InputError("not a whole JPEG picture; export it again");
  }

  [[nodiscard]] cv::Size size() const { return size_; }

  [[nodiscard]] Image decode(ByteView profile) const {
    if (space_ == TJCS_GRAY) return ToSrgb(ColourModel::kGrey, CV_8U, profile)(samples(TJPF_GRAY, 1));
    // Photoshop stores inks upside down, and the rest follow it.
    if (space_ == TJCS_CMYK || space_ == TJCS_YCCK) {
      return ToSrgb(ColourModel::kCmyk, CV_8U, profile)(~samples(TJPF_CMYK, 4));
    }
    return ToSrgb(ColourModel::kRgb, CV_8U, profile)(samples(TJPF_RGBA, 4));
  }

 private:
  [[nodiscard]] cv::Mat samples(TJPF format, int channels) const {
    cv::Mat stored(size_, CV_8UC(channels));
    check(tjDecompress2(handle_.get(), file_.data(), file_.size(), stored.data, size_.width, 0, size_.height, format,
                        TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
    return stored;
  }

  void check(int status) const {
    if (status == 0) return;
    // Some phones and scanners write these faults into whole pictures.
    constexpr std::array kHarmless{"extraneous bytes before marker 0xd9", "Invalid SOS parameters", "JFIF revision"};
    const std::string cause = tjGetErrorStr2(handle_.get());
    const auto is_cause = [&](const char* words) { return cause.contains(words); };
    if (tjGetErrorCode(handle_.get()) == TJERR_WARNING && std::ranges::any_of(kHarmless, is_cause)) return;
    throw InputError("not a whole JPEG picture ({}); export it again", cause);
  }

  std::unique_ptr<void, int (*)(tjhandle)> handle_{tjInitDecompress(), &tjDestroy};
  ByteView file_;
  cv::Size size_;
  int space_ = 0;
};

/// The contents, end to end, of the segments that begin with `label`, each without its first `skipped` bytes.
Bytes labelled_segments(ByteView file, std::string_view label, std::size_t skipped) {
  constexpr int kStartOfScan = 0xDA;
  Bytes joined;
  for (std::size_t place = 2; place + 4 <= file.size() && file[place] == 0xFF && file[place + 1] != kStartOfScan;) {
    if (file[place + 1] == 0xFF) {
      ++place;
      continue;
    }
    const std::size_t end = place + 2 + (std::size_t{file[place + 2]} << 8) + file[place + 3];
    if (end <= file.size() && place + 4 + skipped <= end && holds_at(file, place + 4, label)) {
      joined.insert(joined.end(), file.data() + place + 4 + skipped, file.data() + end);
    }
    place = end;
  }
  return joined;
}

}  // namespace

bool is_jpeg(ByteView file) {
  return holds_at(file, 0, "\xFF\xD8");
}

cv::Size jpeg_size(ByteView file) {
  return JpegDecoder(file).size();
}

Image decode_jpeg(ByteView file) {
  return JpegDecoder(file).decode({});
}

DecodedPicture decode_jpeg_picture(ByteView file) {
  const Image pixels = JpegDecoder(file).decode(labelled_segments(file, "ICC_PROFILE", 14));
  return {{pixels, {}}, pixels.size(), false, labelled_segments(file, "Exif", 6)};
}

}  // namespace pegbar::formats
