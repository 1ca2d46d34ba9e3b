#pragma once

#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace pegbar::formats::psd {

/// A value in Photoshop's tree of settings. It views the file's bytes.
struct Descriptor {
  std::string_view key;   ///< Empty in a list.
  double number = 0;      ///< 1 for true; for text, its length.
  std::string_view word;  ///< The choice of an enumeration, or the unit of a number.
  std::vector<Descriptor> items;

  [[nodiscard]] bool has(std::string_view name) const { return !(*this)[name].key.empty(); }

  /// An empty value if there is no such item.
  const Descriptor& operator[](std::string_view name) const;

  [[nodiscard]] double number_or(std::string_view name, double otherwise) const {
    return has(name) ? (*this)[name].number : otherwise;
  }
};

/// From a block in which `skipped` bytes come before the descriptor's version. Throws InputError if it is damaged.
Descriptor read_descriptor(ByteView block, int skipped = 0);

}  // namespace pegbar::formats::psd
