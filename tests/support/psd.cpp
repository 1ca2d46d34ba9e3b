#include "support/psd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>

#include <libdeflate.h>

namespace pegbar::testing {
namespace {

void put(Bytes& out, std::int64_t value, int bytes) {
  for (int i = bytes - 1; i >= 0; --i) out.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
}

void put(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void put(Bytes& out, std::string_view text) {
  put(out, bytes_of(text));
}

void put(Bytes& out, const cv::Rect& rect) {
  for (const int edge : {rect.y, rect.x, rect.br().y, rect.br().x}) put(out, edge, 4);
}

void put_section(Bytes& out, ByteView bytes, bool wide = false) {
  put(out, std::ssize(bytes), wide ? 8 : 4);
  put(out, bytes);
}

void put_block(Bytes& out, std::string_view key, Bytes bytes, bool wide = false) {
  put(out, "8BIM");
  put(out, key);
  bytes.resize((bytes.size() + 3) / 4 * 4);
  put_section(out, bytes, wide);
}

Bytes unicode(const std::string& name) {
  const std::u16string units = std::filesystem::path(name).u16string();
  Bytes out;
  put(out, std::ssize(units), 4);
  for (const char16_t unit : units) put(out, unit, 2);
  return out;
}

/// Floats hold colours in linear light.
Bytes samples_of(ByteView levels, int bits, bool is_colour) {
  if (bits == 8) return {levels.begin(), levels.end()};
  Bytes row(bits == 1 ? (levels.size() + 7) / 8 : 0);
  for (std::size_t x = 0; x < levels.size(); ++x) {
    const double share = levels[x] / 255.0;
    if (bits == 1 && share < 0.5) row[x / 8] |= 0x80U >> x % 8;
    if (bits == 16) put(row, std::int64_t{levels[x]} * 257, 2);
    if (bits != 32) continue;
    const double light = share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
    put(row, std::bit_cast<std::uint32_t>(static_cast<float>(is_colour ? light : share)), 4);
  }
  return row;
}

Bytes runs_of(const Bytes& row) {
  Bytes out;
  for (auto at = row.begin(); at != row.end();) {
    const auto limit = at + std::min<std::ptrdiff_t>(128, row.end() - at);
    auto end = std::find_if(at, limit, [&](std::uint8_t byte) { return byte != *at; });
    if (end - at > 1) {
      put(out, (1 - (end - at)) * 256 + *at, 2);
    } else {
      end = std::adjacent_find(at, limit);
      put(out, end - at - 1, 1);
      out.insert(out.end(), at, end);
    }
    at = end;
  }
  return out;
}

Bytes steps_of(const Bytes& row, int bits) {
  Bytes out;
  if (bits == 16) {
    for (std::size_t i = 0; i < row.size(); i += 2) {
      put(out, (row[i] * 256 + row[i + 1]) - (i == 0 ? 0 : row[i - 2] * 256 + row[i - 1]), 2);
    }
    return out;
  }
  const std::size_t stride = bits == 32 ? 4 : 1;
  out.resize(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) out[i % stride * (row.size() / stride) + i / stride] = row[i];
  std::adjacent_difference(out.begin(), out.end(), out.begin());
  return out;
}

Bytes zipped(const Bytes& bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> packer(libdeflate_alloc_compressor(2),
                                                                                        &libdeflate_free_compressor);
  Bytes out(libdeflate_zlib_compress_bound(packer.get(), bytes.size()));
  out.resize(libdeflate_zlib_compress(packer.get(), bytes.data(), bytes.size(), out.data(), out.size()));
  return out;
}

class PsdWriter {
 public:
  PsdWriter(const PsdOptions& options, cv::Size canvas) : options_(options), canvas_(canvas) {}

  void add(const Layer& layer) {
    if (layer.is_group) {
      Layer bottom;
      bottom.name = "</Layer group>";
      add_record(bottom, 3);
      for (const Layer& child : layer.children) add(child);
    }
    add_record(layer, layer.is_group ? 1 : 0);
  }

  [[nodiscard]] Bytes file() const {
    const std::vector<Mask> planes =
        planes_of(options_.picture.empty() ? Image(canvas_, Pixel(0, 0, 0, 255)) : options_.picture);
    const int channels =
        static_cast<int>(planes.size()) - (options_.picture.empty() || options_.mode == PsdMode::kIndexed ? 1 : 0);
    Bytes out;
    put(out, "8BPS");
    put(out, options_.is_big ? 2 : 1, 2);
    put(out, channels, 8);
    for (const int side : {canvas_.height, canvas_.width}) put(out, side, 4);
    for (const int value : {options_.bits, static_cast<int>(options_.mode)}) put(out, value, 2);
    Bytes palette(options_.mode == PsdMode::kIndexed ? 768 : 0, 7);
    for (std::size_t i = 0; i < palette.size() / 3 * 2; ++i) palette[i] = i < 256 ? i : 511 - i;
    put_section(out, palette);
    put_section(out, resources());
    put_section(out, layer_section(), options_.is_big);
    Mask stacked;
    cv::vconcat(planes.data(), channels, stacked);
    const cv::Rect whole({}, stacked.size());
    put(out, packed(stacked, whole, whole, true));
    return out;
  }

 private:
  /// The colours, then alpha.
  [[nodiscard]] std::vector<Mask> planes_of(const Image& image) const {
    std::vector<Mask> planes(4);
    if (!image.empty()) cv::split(image, planes);
    if (options_.mode == PsdMode::kCmyk) planes.insert(planes.begin() + 3, Mask(image.size(), 255));
    if (options_.mode < PsdMode::kRgb) planes.erase(planes.begin() + 1, planes.begin() + 3);
    return planes;
  }

  [[nodiscard]] Bytes packed_row(const Bytes& levels, bool is_colour) const {
    Bytes row = samples_of(levels, options_.bits, is_colour);
    if (options_.packing == PsdPacking::kRle) return runs_of(row);
    return options_.packing == PsdPacking::kPredicted ? steps_of(row, options_.bits) : row;
  }

  /// `values` lie at `place`, within `stored`.
  [[nodiscard]] Bytes packed(const Mask& values, const cv::Rect& place, const cv::Rect& stored, bool is_colour) const {
    Bytes out;
    put(out, stored.empty() ? 0 : static_cast<int>(options_.packing), 2);
    if (stored.empty()) return out;
    Bytes levels(stored.width);
    const Bytes blank = packed_row(levels, is_colour);
    Bytes rows;
    for (int y = stored.y; y < stored.br().y; ++y) {
      const bool is_painted = y >= place.y && y < place.br().y;
      if (is_painted) std::copy_n(values[y - place.y], place.width, &levels[place.x - stored.x]);
      const Bytes row = is_painted ? packed_row(levels, is_colour) : blank;
      if (options_.packing == PsdPacking::kRle) put(out, std::ssize(row), options_.is_big ? 4 : 2);
      put(rows, row);
    }
    put(out, options_.packing >= PsdPacking::kZip ? zipped(rows) : rows);
    return out;
  }

  void add_channel(int id, const Bytes& data) {
    put(records_, id, 2);
    put(records_, std::ssize(data), options_.is_big ? 8 : 4);
    put(channels_, data);
  }

  void add_record(const Layer& layer, int role) {
    ++count_;
    const cv::Rect place = layer.cel.empty() ? cv::Rect() : layer.cel.rect();
    const cv::Rect stored = options_.fills_canvas && role == 0 ? place | cv::Rect({}, canvas_) : place;
    const std::vector<Mask> planes = planes_of(layer.cel.pixels);
    put(records_, stored);
    put(records_, std::ssize(planes) + (layer.mask ? 1 : 0), 2);
    add_channel(-1, packed(planes.back(), place, stored, false));
    for (int c = 0; c + 1 < std::ssize(planes); ++c) add_channel(c, packed(planes[c], place, stored, true));
    Bytes mask;
    if (layer.mask) {
      const cv::Rect rect(layer.mask->offset, layer.mask->values.size());
      add_channel(-2, packed(layer.mask->values, rect, rect, false));
      put(mask, rect);
      put(mask, std::int64_t{layer.mask->outside} << 24, 4);
    }
    constexpr std::string_view kModes =
        "normdarkmul idivlbrndkCllitescrndiv lddglgCloversLithLitvLitlLitpLithMixdiffsmudfsubfdivhue sat colrlum ????";
    const std::string blend =
        "8BIM" +
        std::string(layer.passes_through ? "pass" : kModes.substr(4 * static_cast<std::size_t>(layer.blend), 4));
    put(records_, blend);
    for (const int byte : {cvRound(255 * layer.opacity), layer.clipped ? 1 : 0, layer.visible ? 0 : 2, 0})
      put(records_, byte, 1);
    Bytes extra;
    put_section(extra, mask);
    put(extra, 0, 8);  // No blending ranges, and no name in the old encoding.
    put_block(extra, "luni", unicode(layer.name));
    Bytes section;
    put(section, role, 4);
    put(section, blend);
    if (role != 0) put_block(extra, "lsct", section);
    put_section(records_, extra);
  }

  [[nodiscard]] Bytes resources() const {
    Bytes out;
    for (const auto& [id, data] : options_.resources) {
      put(out, "8BIM");
      put(out, std::int64_t{id} << 16, 4);
      put_section(out, data);
      out.resize(out.size() + data.size() % 2);
    }
    return out;
  }

  [[nodiscard]] Bytes layer_section() const {
    if (count_ == 0) return {};
    Bytes layers;
    put(layers, options_.picture.empty() ? count_ : -count_, 2);
    put(layers, records_);
    put(layers, channels_);
    layers.resize((layers.size() + 3) / 4 * 4);
    Bytes out;
    put_section(out, options_.bits > 8 ? ByteView() : layers, options_.is_big);
    put(out, 0, 4);
    if (options_.bits > 8) put_block(out, options_.bits == 16 ? "Lr16" : "Lr32", layers, options_.is_big);
    return out;
  }

  const PsdOptions& options_;
  cv::Size canvas_;
  int count_ = 0;
  Bytes records_;
  Bytes channels_;
};

cv::Size first_canvas(const Layer& layer) {
  return layer.canvas.empty() && layer.is_group ? first_canvas(layer.children.at(0)) : layer.canvas;
}

}  // namespace

Bytes psd_of(const Artwork& artwork, const PsdOptions& options) {
  PsdWriter writer(options, artwork.canvas.empty() ? first_canvas(artwork.layers.at(0)) : artwork.canvas);
  for (const Layer& layer : artwork.layers) writer.add(layer);
  return writer.file();
}

}  // namespace pegbar::testing
