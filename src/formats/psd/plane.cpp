#include "formats/psd/plane.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>

#include <libdeflate.h>

#include "core/limits.hpp"
#include "formats/zip.hpp"

namespace pegbar::formats::psd {
namespace {

constexpr std::size_t kBestRuns = 64;  ///< Two bytes stand for 128 at most.

/// PackBits. Some programs write a little past the row's end, which is harmless.
void expand_runs(ByteView packed, Bytes& row) {
  Cursor in(packed);
  for (std::size_t at = 0; at < row.size();) {
    const std::size_t code = in.u8();
    if (code == 128) continue;
    const std::size_t count = std::min(code < 128 ? code + 1 : 257 - code, row.size() - at);
    if (code < 128) {
      std::memcpy(&row[at], in.take(count).data(), count);
    } else {
      std::memset(&row[at], in.u8(), count);
    }
    at += count;
  }
}

/// Each sample is stored as a step from the last. Floats step by bytes, with all their first bytes first.
void add_up_steps(ByteView steps, int bits, Bytes& row) {
  if (bits == 16) {
    unsigned sum = 0;
    for (std::size_t i = 0; i < row.size(); i += 2) {
      sum += steps[i] * 256U + steps[i + 1];
      row[i] = static_cast<std::uint8_t>(sum >> 8U);
      row[i + 1] = static_cast<std::uint8_t>(sum);
    }
    return;
  }
  const std::size_t stride = bits == 32 ? 4 : 1;
  const std::uint8_t* step = steps.data();
  std::uint8_t sum = 0;
  for (std::size_t byte = 0; byte < stride; ++byte) {
    for (std::size_t i = byte; i < row.size(); i += stride) row[i] = sum += *step++;
  }
}

void copy_samples(const Bytes& row, int bits, int first, cv::Mat target) {
  Cursor in(ByteView(row).subspan(static_cast<std::size_t>(first) * bits / 8));
  if (bits == 8) {
    std::memcpy(target.data, in.rest().data(), target.cols);
  } else if (bits == 16) {
    std::generate_n(target.ptr<std::uint16_t>(), target.cols, [&] { return in.u16(); });
  } else if (bits == 32) {
    std::generate_n(target.ptr<float>(), target.cols, [&] {
      const auto value = std::bit_cast<float>(in.u32());
      return value > 0 ? std::min(value, 1.0F) : 0.0F;
    });
  } else {
    for (int x = first; x < first + target.cols; ++x) {
      target.data[x - first] = (row[x / 8] & 0x80 >> x % 8) == 0 ? 255 : 0;
    }
  }
}

}  // namespace

int depth_of(const Header& header) {
  if (header.bits == 32) return CV_32F;
  return header.bits == 16 ? CV_16U : CV_8U;
}

Mask levels_of(const cv::Mat& samples) {
  if (samples.depth() == CV_8U) return samples;
  Mask levels;
  samples.convertTo(levels, CV_8U, samples.depth() == CV_16U ? 1.0 / 257 : 255);
  return levels;
}

cv::Rect union_of(const std::vector<cv::Rect>& boxes) {
  return std::accumulate(boxes.begin(), boxes.end(), cv::Rect(), std::bit_or());
}

Plane::Plane(ByteView channel, const cv::Rect& rect, const Header& header)
    : rect_(rect),
      bits_(header.bits),
      depth_(depth_of(header)),
      row_bytes_((static_cast<std::size_t>(rect.width) * header.bits + 7) / 8) {
  Cursor in(channel);
  const int compression = in.u16();
  if (compression > 3) damaged("its pixels are packed in an unknown way");
  compression_ = static_cast<Compression>(compression);
  if (compression_ == Compression::kRaw) {
    rows_ = in.take(row_bytes_ * rect.height);
  } else if (compression_ == Compression::kRle) {
    find_runs(in, header.is_big);
  } else {
    inflate(in.rest());
  }
}

void Plane::find_runs(Cursor& in, bool is_big) {
  const int width = is_big ? 4 : 2;
  Cursor lengths(in.take(static_cast<std::size_t>(rect_.height) * width));
  run_starts_.resize(rect_.height + 1);
  for (int y = 0; y < rect_.height; ++y) run_starts_[y + 1] = run_starts_[y] + lengths.whole(width);
  rows_ = in.take(run_starts_.back());
  if (row_bytes_ * rect_.height > rows_.size() * kBestRuns) damaged("its pixels end too soon");
}

void Plane::inflate(ByteView packed) {
  const std::size_t size = row_bytes_ * rect_.height;
  if (size > packed.size() * kBestDeflate) damaged("its pixels end too soon");
  if (size > limits::kFileBytes) {
    throw InputError("unpacks to over {} GB at once, the limit; scale it down", limits::kFileBytes >> 30);
  }
  inflated_.create(rect_.height, static_cast<int>(row_bytes_));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), inflated_.data, size, nullptr) !=
      LIBDEFLATE_SUCCESS) {
    damaged("its pixels do not unzip");
  }
  rows_ = {inflated_.data, size};
}

ByteView Plane::stored_row(int y) const {
  if (compression_ == Compression::kRle) return rows_.subspan(run_starts_[y], run_starts_[y + 1] - run_starts_[y]);
  return rows_.subspan(y * row_bytes_, row_bytes_);
}

void Plane::unpack(ByteView stored, Bytes& row) const {
  if (compression_ == Compression::kRle) {
    expand_runs(stored, row);
  } else if (compression_ == Compression::kPredicted) {
    add_up_steps(stored, bits_, row);
  } else {
    std::ranges::copy(stored, row.begin());
  }
}

std::vector<cv::Rect> Plane::painted_bands() const {
  constexpr int kBandRows = 64;  // Few enough to follow a slanting limb.
  if (bits_ == 1) return {rect_};
  const auto is_painted = [](std::uint8_t byte) { return byte != 0; };
  const int sample_bytes = bits_ / 8;
  Bytes row(row_bytes_);
  std::vector<cv::Rect> bands(rect_.height / kBandRows + 1);
  cv::Range span(0, 0);
  ByteView last;
  for (int y = 0; y < rect_.height; ++y) {
    // Most rows of a layer that is stored at the size of the canvas repeat the last, and need no unpacking.
    const ByteView stored = stored_row(y);
    if (last.empty() || stored.size() != last.size() || std::memcmp(stored.data(), last.data(), last.size()) != 0) {
      unpack(stored, row);
      last = stored;
      const auto first = std::ranges::find_if(row, is_painted);
      const auto end = std::find_if(row.rbegin(), std::make_reverse_iterator(first), is_painted).base();
      span = {static_cast<int>(first - row.begin()) / sample_bytes,
              (static_cast<int>(end - row.begin()) + sample_bytes - 1) / sample_bytes};
    }
    if (!span.empty()) bands[y / kBandRows] |= cv::Rect(rect_.x + span.start, rect_.y + y, span.size(), 1);
  }
  std::erase(bands, cv::Rect());
  return bands;
}

cv::Mat Plane::read(const cv::Rect& window) const {
  cv::Mat samples(window.size(), depth_);
  Bytes row(row_bytes_);
  for (int y = 0; y < window.height; ++y) {
    unpack(stored_row(window.y - rect_.y + y), row);
    copy_samples(row, bits_, window.x - rect_.x, samples.row(y));
  }
  return samples;
}

}  // namespace pegbar::formats::psd
