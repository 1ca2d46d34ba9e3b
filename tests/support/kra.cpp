#include "support/kra.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

extern "C" {
#include <lzf.h>
}

namespace pegbar::testing {
namespace {

constexpr int kSide = 64;

void append(Bytes& file, ByteView bytes) {
  file.insert(file.end(), bytes.begin(), bytes.end());
}

std::string list_of(const std::vector<Layer>& layers, std::map<std::string, Bytes>& files) {
  std::string list;
  for (const Layer& layer : layers) {
    const std::string children = list_of(layer.children, files);
    const std::string file = fmt::format("layer{}", files.size());
    cv::Mat stored;
    if (!layer.cel.empty()) cv::cvtColor(layer.cel.pixels, stored, cv::COLOR_RGBA2BGRA);
    files[file] = kra_tiles(stored.empty() ? Image() : Image(stored));
    list.insert(0, fmt::format(R"(<layer name="{}" nodetype="{}layer" filename="{}" x="{}" y="{}" opacity="{}" )"
                               R"(visible="{:d}" compositeop="normal"><layers>{}</layers></layer>)",
                               layer.name, layer.is_group ? "group" : "paint", file, layer.cel.offset.x,
                               layer.cel.offset.y, cvRound(layer.opacity * 255), layer.visible, children));
  }
  return list;
}

}  // namespace

Bytes kra_tiles(const cv::Mat& pixels, bool is_packed) {
  const int depth = CV_ELEM_SIZE(pixels.type());
  const cv::Size grid((pixels.cols + kSide - 1) / kSide, (pixels.rows + kSide - 1) / kSide);
  Bytes file;
  append(file,
         bytes_of(fmt::format("VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE {}\nDATA {}\n", depth, grid.area())));
  for (int i = 0; i < grid.area(); ++i) {
    const cv::Rect place(i % grid.width * kSide, i / grid.width * kSide, kSide, kSide);
    const cv::Rect part = place & cv::Rect({}, pixels.size());
    const cv::Mat tile = cv::Mat::zeros(kSide, kSide, pixels.type());
    pixels(part).copyTo(tile(part - place.tl()));
    const cv::Mat1b by_pixel(kSide * kSide, depth, tile.data);
    Bytes body(by_pixel.begin(), by_pixel.end());
    if (is_packed) {
      const cv::Mat by_byte = by_pixel.t();
      body.resize(2 * body.size());
      body.resize(lzf_compress(by_byte.data, by_byte.total(), body.data(), body.size()));
    }
    append(file, bytes_of(fmt::format("{},{},LZF,{}\n", place.x, place.y, body.size() + 1)));
    file.push_back(is_packed ? 1 : 0);
    append(file, body);
  }
  return file;
}

std::map<std::string, Bytes> kra_entries(const std::string& layers, cv::Size canvas,
                                         const std::map<std::string, Bytes>& files) {
  std::map<std::string, Bytes> entries;
  append(entries["mimetype"], bytes_of("application/x-krita"));
  append(entries["maindoc.xml"],
         bytes_of(fmt::format(R"(<DOC syntaxVersion="2.0"><IMAGE name="art" mime="application/x-kra" width="{}" )"
                              R"(height="{}" colorspacename="RGBA"><layers>{}</layers></IMAGE></DOC>)",
                              canvas.width, canvas.height, layers)));
  for (const auto& [name, content] : files) entries["art/layers/" + name] = content;
  return entries;
}

std::map<std::string, Bytes> kra_entries(const Artwork& artwork, cv::Size canvas) {
  std::map<std::string, Bytes> files;
  const std::string layers = list_of(artwork.layers, files);
  return kra_entries(layers, canvas, files);
}

}  // namespace pegbar::testing
