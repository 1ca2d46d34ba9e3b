#include "formats/psd/records.hpp"

#include <algorithm>
#include <array>

#include <glib.h>

namespace pegbar::formats::psd {
namespace {

constexpr int kMaskChannel = -2;
constexpr int kSecondMaskChannel = -3;
constexpr double kMostFeather = 1000;      ///< Photoshop's own limit.
constexpr std::uint32_t kMostName = 1024;  ///< Photoshop stops at 255 characters.

/// What a record says before its channels can be found.
struct Listing {
  std::array<std::int64_t, 4> edges{};
  std::vector<std::pair<int, std::uint64_t>> channel_lengths;
  ByteView masks;
};

void append(std::string& text, gunichar character) {
  std::array<char, 6> bytes{};
  const bool is_valid = g_unichar_validate(character) != 0;
  if (character != 0) text.append(bytes.data(), g_unichar_to_utf8(is_valid ? character : U'\uFFFD', bytes.data()));
}

std::string unicode_name(Cursor in) {
  const std::size_t length = std::min(in.u32(), kMostName);
  std::string name;
  for (Cursor units(in.take(2 * length)); units.left() > 0;) {
    gunichar character = units.u16();
    if (character >> 10U == 0x36 && units.left() > 0 && Cursor(units).u16() >> 10U == 0x37) {
      character = 0x10000 + ((character & 0x3FFU) << 10U) + (units.u16() & 0x3FFU);
    }
    append(name, character);
  }
  return name;
}

/// The file does not say what encoding this is in.
std::string legacy_name(std::string_view bytes) {
  if (g_utf8_validate_len(bytes.data(), bytes.size(), nullptr) != 0) return std::string(bytes);
  std::string name;
  for (const char latin : bytes) append(name, static_cast<unsigned char>(latin));
  return name;
}

std::array<std::int64_t, 4> read_edges(Cursor& in) {
  return {in.i32(), in.i32(), in.i32(), in.i32()};
}

cv::Rect checked_rect(const std::array<std::int64_t, 4>& edges, ArtBudget& budget) {
  const auto [top, left, bottom, right] = edges;
  if (bottom <= top || right <= left) return {};
  const cv::Rect rect(checked_offset(left, top), checked_size(right - left, bottom - top));
  budget.count_stored(rect.size());
  return rect;
}

Softening read_softening(Cursor& in, unsigned present) {
  Softening softening;
  if ((present & 1U) != 0) softening.density = in.u8();
  if ((present & 2U) != 0) softening.feather = std::clamp(in.real(), 0.0, kMostFeather);
  return softening;
}

/// With a vector mask, the first mask is a rendering, and the user's own comes second.
void read_masks(Cursor in, Record& record, ArtBudget& budget) {
  constexpr unsigned kDisabled = 2;
  constexpr unsigned kRendered = 8;
  constexpr unsigned kSoftened = 16;
  if (in.left() < 18) return;
  const StoredMask first{record.channels[kMaskChannel], checked_rect(read_edges(in), budget), in.u8()};
  const unsigned flags = in.u8();
  const bool has_second = record.channels.contains(kSecondMaskChannel) && in.left() >= 18;
  if ((flags & kDisabled) == 0 && !first.channel.empty()) {
    (has_second || (flags & kRendered) != 0 ? record.rendered_mask : record.user_mask) = first;
  }
  if (has_second) {
    const unsigned second_flags = in.u8();
    const std::uint8_t outside = in.u8();
    const StoredMask second{record.channels[kSecondMaskChannel], checked_rect(read_edges(in), budget), outside};
    if ((second_flags & kDisabled) == 0) {
      record.user_mask = second;
    } else {
      record.rendered_mask.reset();
    }
  }
  if ((flags & kSoftened) == 0 || in.left() == 0) return;
  const unsigned present = in.u8();
  record.user_softening = read_softening(in, present);
  record.vector_softening = read_softening(in, present >> 2U);
}

void read_role(Cursor in, Record& record) {
  const std::uint32_t kind = in.u32();
  if (kind == 3) record.role = Role::kGroupBottom;
  if (kind != 1 && kind != 2) return;
  record.role = Role::kGroupTop;
  if (in.left() < 8) return;
  in.key();
  record.blend = in.key();
}

Listing read_record(Cursor& in, bool is_big, Record& record) {
  Listing listing;
  listing.edges = read_edges(in);
  const int channels = in.u16();
  if (channels > kMostChannels) damaged("a layer has too many channels");
  listing.channel_lengths.resize(channels);
  for (auto& [id, length] : listing.channel_lengths) {
    id = in.i16();
    length = in.whole(is_big ? 8 : 4);
  }
  if (in.key() != "8BIM") damaged("its list of layers is out of step");
  record.blend = in.key();
  record.opacity = in.u8();
  record.clipped = in.u8() != 0;
  record.visible = (in.u8() & 2U) == 0;
  in.take(1);
  Cursor extra(in.section());
  listing.masks = extra.section();
  record.blend_ranges = extra.section();
  const std::string_view legacy = extra.text(extra.u8());
  record.name = legacy_name(legacy);
  // The name's padding is not always zero, nor always there.
  for (std::size_t at = legacy.size() + 1; at % 4 != 0 && extra.left() >= 4 && Cursor(extra).key() != "8BIM"; ++at)
    extra.take(1);
  record.blocks = Blocks(extra.rest(), is_big);
  if (const auto name = record.blocks.find("luni")) record.name = unicode_name(Cursor(*name));
  if (const auto role = record.blocks.any_of({"lsct", "lsdk"})) read_role(Cursor(*role), record);
  return listing;
}

}  // namespace

std::vector<Record> read_records(Cursor& in, int count, bool is_big, ArtBudget& budget) {
  std::vector<Record> records;
  std::vector<Listing> listings;
  int depth = 0;
  while (std::ssize(records) < count) {
    Record& record = records.emplace_back();
    listings.push_back(read_record(in, is_big, record));
    if (record.role != Role::kGroupTop) budget.count_layer(depth);
    if (record.role == Role::kGroupBottom) ++depth;
    if (record.role == Role::kGroupTop && --depth < 0) damaged("a group has no end");
  }
  if (depth > 0) damaged("a group has no start");
  for (int i = 0; i < count; ++i) {
    Record& record = records[i];
    concerning_layer(record, [&] {
      for (const auto& [id, length] : listings[i].channel_lengths) record.channels[id] = in.take(length);
      record.rect = checked_rect(listings[i].edges, budget);
      read_masks(Cursor(listings[i].masks), record, budget);
    });
  }
  return records;
}

}  // namespace pegbar::formats::psd
