#pragma once

#include <bit>
#include <string_view>

#include "core/error.hpp"
#include "core/files.hpp"

namespace pegbar::formats::psd {

[[noreturn]] inline void damaged(std::string_view how) {
  throw InputError("is damaged ({}); save it again", how);
}

/// Reads big-endian values from the front of some bytes. Throws InputError rather than pass their end.
class Cursor {
 public:
  explicit Cursor(ByteView bytes) : rest_(bytes) {}

  [[nodiscard]] ByteView rest() const { return rest_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  ByteView take(std::uint64_t count) {
    if (count > left()) damaged("its data ends too soon");
    const ByteView taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  std::string_view text(std::uint64_t count) { return {reinterpret_cast<const char*>(take(count).data()), count}; }
  std::string_view key() { return text(4); }

  std::uint64_t whole(int bytes) {
    std::uint64_t value = 0;
    for (const std::uint8_t byte : take(bytes)) value = value << 8U | byte;
    return value;
  }

  std::uint8_t u8() { return take(1).front(); }
  std::uint16_t u16() { return static_cast<std::uint16_t>(whole(2)); }
  std::int16_t i16() { return static_cast<std::int16_t>(whole(2)); }
  std::uint32_t u32() { return static_cast<std::uint32_t>(whole(4)); }
  std::int32_t i32() { return static_cast<std::int32_t>(whole(4)); }

  /// Never infinite or NaN, and small enough to round to an int.
  double real() {
    const auto value = std::bit_cast<double>(whole(8));
    return value > -1e9 && value < 1e9 ? value : 0;
  }

  /// Bytes that follow their own length, which a PSB gives in 64 bits in some places.
  ByteView section(bool wide = false) { return take(whole(wide ? 8 : 4)); }

 private:
  ByteView rest_;
};

}  // namespace pegbar::formats::psd
