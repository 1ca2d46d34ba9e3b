#include "formats/jpeg.hpp"

#include <memory>

#include <turbojpeg.h>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace pegbar::formats {

bool is_jpeg(ByteView file) {
  return file.size() >= 2 && file[0] == 0xFF && file[1] == 0xD8;
}

Image decode_jpeg(ByteView file) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), &tjDestroy);
  const auto check = [&](int status) {
    if (status != 0)
      throw InputError("not a whole RGB JPEG picture ({}); export it again", tjGetErrorStr2(decoder.get()));
  };
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colour_space = 0;
  check(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &width, &height, &subsampling, &colour_space));
  if (width > limits::kImageSide || height > limits::kImageSide) {
    throw InputError("the picture is {} x {} pixels, over the limit of {} a side; scale it down", width, height,
                     limits::kImageSide);
  }
  Image image(height, width);
  check(tjDecompress2(decoder.get(), file.data(), file.size(), image.data, width, 0, height, TJPF_RGBA,
                      TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
  return image;
}

}  // namespace pegbar::formats
