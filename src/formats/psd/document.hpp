#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "formats/art_budget.hpp"

/// The structure of a Photoshop file, as views of its bytes, with nothing unpacked.
namespace pegbar::formats::psd {

enum class Mode {
  kBitmap = 0,
  kGrey = 1,
  kIndexed = 2,
  kRgb = 3,
  kCmyk = 4,
  kMultichannel = 7,
  kDuotone = 8,
  kLab = 9
};

struct Header {
  bool is_big = false;  ///< A PSB.
  int channels = 0;     ///< Of the flat picture.
  cv::Size canvas;
  int bits = 8;
  Mode mode = Mode::kRgb;
};

/// Tagged blocks by their keys.
class Blocks {
 public:
  Blocks() = default;
  Blocks(ByteView bytes, bool is_big);

  /// The first of these that is there.
  [[nodiscard]] std::optional<ByteView> any_of(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] std::optional<ByteView> find(std::string_view key) const { return any_of({key}); }

  /// The value of a block that holds one byte.
  [[nodiscard]] int byte(std::string_view key, int otherwise) const;

 private:
  std::map<std::string_view, ByteView> blocks_;
};

struct StoredMask {
  ByteView channel;
  cv::Rect rect;
  std::uint8_t outside = 0;
};

/// What the Properties panel does to a mask.
struct Softening {
  int density = 255;
  double feather = 0;  ///< Pixels.

  [[nodiscard]] bool any() const { return density < 255 || feather > 0; }
};

enum class Role { kLayer, kGroupTop, kGroupBottom };

struct Record {
  std::string name;  ///< Valid UTF-8.
  Role role = Role::kLayer;
  cv::Rect rect;
  std::map<int, ByteView> channels;  ///< Colours from 0, and alpha at -1. Each starts with its compression.
  std::string_view blend;
  int opacity = 255;
  bool clipped = false;
  bool visible = true;
  std::optional<StoredMask> user_mask;      ///< None if it is disabled.
  std::optional<StoredMask> rendered_mask;  ///< The vector mask times the user mask, both unsoftened.
  Softening user_softening;
  Softening vector_softening;
  ByteView blend_ranges;
  Blocks blocks;

  [[nodiscard]] int fill_opacity() const { return blocks.byte("iOpa", 255); }
};

struct Document {
  Header header;
  ByteView palette;
  std::optional<int> clear_index;  ///< In the palette.
  ByteView profile;
  bool has_spot_colours = false;
  std::vector<Record> records;  ///< The farthest first.
  ByteView picture;
  bool picture_has_alpha = false;  ///< Otherwise any further channel is a saved selection.
};

/// Counts the layers, their nesting and their stored pixels. Throws InputError if it is damaged or past the budget.
Document parse_document(ByteView file, ArtBudget& budget);

int colour_channels(Mode mode);

}  // namespace pegbar::formats::psd
