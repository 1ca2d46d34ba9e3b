#include "formats/psd/document.hpp"

#include <algorithm>
#include <array>

#include "formats/psd/cursor.hpp"
#include "formats/psd/records.hpp"

namespace pegbar::formats::psd {
namespace {

/// Photoshop has about ninety kinds, and stores each once for a layer.
constexpr std::size_t kMostBlocks = 256;

Header read_header(Cursor& in) {
  if (in.left() < 4 || in.key() != "8BPS") throw InputError("is not a Photoshop file; save it again as a PSD");
  const int version = in.u16();
  if (version != 1 && version != 2) damaged("it is neither a PSD nor a PSB");
  in.take(6);
  Header header;
  header.is_big = version == 2;
  header.channels = in.u16();
  const std::int64_t height = in.u32();
  header.canvas = checked_canvas(in.u32(), height);
  header.bits = in.u16();
  const int mode = in.u16();
  if (mode == 5 || mode == 6 || mode > 9) damaged("its colour mode is unknown");
  header.mode = static_cast<Mode>(mode);
  const bool is_deep = (header.bits == 16 || header.bits == 32) && header.mode != Mode::kIndexed;
  if (header.mode == Mode::kBitmap ? header.bits != 1 : header.bits != 8 && !is_deep) {
    damaged("its depth does not suit its colour mode");
  }
  if (header.channels < colour_channels(header.mode) || header.channels > kMostChannels) {
    damaged("its channels do not suit its colour mode");
  }
  return header;
}

/// `styles` says how each extra channel shows: a version, then 13 bytes each, of which the last is its kind.
bool lists_spot_colour(ByteView styles) {
  for (std::size_t kind = 16; kind < styles.size(); kind += 13) {
    if (styles[kind] == 2) return true;
  }
  return false;
}

void read_resources(Cursor in, Document& document) {
  constexpr int kChannelNames = 1006;
  constexpr int kProfile = 1039;
  constexpr int kClearIndex = 1047;
  constexpr int kChannelStyles = 1077;
  document.picture_has_alpha = true;
  while (in.left() >= 12) {
    in.key();
    const int id = in.u16();
    in.take(in.u8() | 1U);  // A name, padded with its length to an even size.
    Cursor resource(in.section());
    in.take(std::min(resource.left() % 2, in.left()));
    if (id == kProfile) document.profile = resource.rest();
    if (id == kChannelStyles) document.has_spot_colours = lists_spot_colour(resource.rest());
    if (id == kClearIndex) document.clear_index = resource.u16();
    if (id == kChannelNames && resource.left() > 0) {
      document.picture_has_alpha = resource.text(resource.u8()) == "Transparency";
    }
  }
}

void read_layer_section(Cursor in, Document& document, ArtBudget& budget) {
  const bool is_big = document.header.is_big;
  if (in.left() == 0) return;
  ByteView layers = in.section(is_big);
  const std::size_t overlay = in.left() >= 4 ? in.u32() : 0;  // How masks show in the editor.
  in.take(std::min(overlay, in.left()));
  const Blocks blocks(in.rest(), is_big);
  layers = blocks.any_of({"Lr16", "Lr32", "Layr"}).value_or(layers);
  Cursor list(layers);
  const int count = layers.empty() ? 0 : list.i16();
  if (count != 0) document.picture_has_alpha = count < 0;
  if (blocks.any_of({"Mtrn", "Mt16", "Mt32"})) document.picture_has_alpha = true;
  document.records = read_records(list, std::abs(count), is_big, budget);
}

bool has_wide_length(std::string_view key) {
  constexpr std::array kKeys{"LMsk", "Lr16", "Lr32", "Layr", "Mt16", "Mt32", "Mtrn",
                             "Alph", "FMsk", "lnk2", "FEid", "FXid", "PxSD"};
  return std::ranges::contains(kKeys, key);
}

}  // namespace

Blocks::Blocks(ByteView bytes, bool is_big) {
  for (Cursor in(bytes); in.left() >= 12;) {
    // Programs pad to 1, 2 or 4 bytes, within the stated length or after it.
    if (in.rest().front() == 0) {
      in.take(1);
      continue;
    }
    const std::string_view signature = in.key();
    if (signature != "8BIM" && signature != "8B64") return;
    const std::string_view key = in.key();
    blocks_[key] = in.section(signature == "8B64" || (is_big && has_wide_length(key)));
    if (blocks_.size() > kMostBlocks) damaged("a layer has too many properties");
  }
}

std::optional<ByteView> Blocks::any_of(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const auto found = blocks_.find(key); found != blocks_.end()) return found->second;
  }
  return std::nullopt;
}

int Blocks::byte(std::string_view key, int otherwise) const {
  const ByteView block = find(key).value_or(ByteView());
  return block.empty() ? otherwise : block.front();
}

int colour_channels(Mode mode) {
  if (mode == Mode::kCmyk) return 4;
  return mode == Mode::kRgb || mode == Mode::kLab ? 3 : 1;
}

Document parse_document(ByteView file, ArtBudget& budget) {
  Cursor in(file);
  Document document;
  document.header = read_header(in);
  const Header& header = document.header;
  document.palette = in.section();
  if (header.mode == Mode::kIndexed && document.palette.size() < 768) damaged("its palette is short");
  read_resources(Cursor(in.section()), document);
  read_layer_section(Cursor(in.section(header.is_big)), document, budget);
  document.picture = in.rest();
  if (header.channels == colour_channels(header.mode) || header.mode == Mode::kMultichannel) {
    document.picture_has_alpha = false;
  }
  return document;
}

}  // namespace pegbar::formats::psd
