#include "formats/webp.hpp"

#include <memory>

#include <webp/demux.h>

#include "core/error.hpp"
#include "formats/art_budget.hpp"
#include "formats/colour_profile.hpp"
#include "formats/signature.hpp"

namespace pegbar::formats {
namespace {

void check_decoded(bool succeeded) {
  if (!succeeded) throw InputError("not a whole WebP picture; export it again");
}

ByteView chunk_of(const WebPDemuxer* chunks, const char* name) {
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(chunks, name, 1, &found) == 0) return {};
  const ByteView content(found.chunk.bytes, found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return content;
}

}  // namespace

bool is_webp(ByteView file) {
  return holds_at(file, 0, "RIFF") && holds_at(file, 8, "WEBP");
}

cv::Size webp_size(ByteView file) {
  int width = 0;
  int height = 0;
  check_decoded(WebPGetInfo(file.data(), file.size(), &width, &height) != 0);
  return checked_size(width, height);
}

DecodedPicture decode_webp_picture(ByteView file) {
  webp_size(file);
  // To this decoder a still is an animation of one frame.
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                             &WebPAnimDecoderDelete);
  WebPAnimInfo facts{};
  std::uint8_t* frame = nullptr;
  int time = 0;
  check_decoded(decoder && WebPAnimDecoderGetInfo(decoder.get(), &facts) != 0 &&
                WebPAnimDecoderGetNext(decoder.get(), &frame, &time) != 0);
  const cv::Size size = checked_size(facts.canvas_width, facts.canvas_height);
  const WebPDemuxer* chunks = WebPAnimDecoderGetDemuxer(decoder.get());
  Cel paint = image::trimmed({cv::Mat(size, CV_8UC4, frame), {}});
  paint.pixels = ToSrgb(ColourModel::kRgb, CV_8U, chunk_of(chunks, "ICCP"))(paint.pixels);
  const ByteView exif = chunk_of(chunks, "EXIF");
  return {paint, size, facts.frame_count > 1, {exif.begin(), exif.end()}};
}

}  // namespace pegbar::formats
