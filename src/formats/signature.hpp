#pragma once

#include <string_view>

#include "core/files.hpp"

namespace pegbar::formats {

inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Whether the bytes from `place` on begin with `signature`.
inline bool holds_at(ByteView bytes, std::size_t place, std::string_view signature) {
  return place <= bytes.size() && text_of(bytes.subspan(place)).starts_with(signature);
}

}  // namespace pegbar::formats
