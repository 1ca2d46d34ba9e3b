#pragma once

#include "formats/typed_fields.hpp"
#include "model/keyed.hpp"

namespace pegbar::formats {

enum class Quantity { kNumber, kSize, kAmount, kShare, kAngleOfView, kPlace, kPair, kScales, kColour, kSwitch };

/// Something that can be keyed, and where its keys go.
struct Property {
  std::string_view name;
  Quantity quantity;
  Keyed* keyed;
};

Vec4 read_quantity(const Entry& entry, Quantity quantity);

/// Reads objects that set their properties outright, or in a list of "keys".
struct KeyReader {
  /// Gives all the object's members, which may also be the `others`. Its keys may also have the `others_in_keys`.
  Fields read(const Entry& object, const std::vector<Property>& properties, std::vector<std::string_view> others,
              const std::vector<std::string_view>& others_in_keys = {});

  Easing ease;       ///< For a key that has none.
  int last_key = 1;  ///< The latest frame that has been read.
};

}  // namespace pegbar::formats
