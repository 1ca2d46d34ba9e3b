#include "formats/gltf/glb.hpp"

#include <algorithm>
#include <cstring>

#include "formats/gltf/container.hpp"

namespace pegbar::formats::gltf {
namespace {

constexpr std::size_t kJsonStart = 20;
constexpr std::size_t kChunkHeader = 8;

std::size_t word_at(ByteView file, std::size_t place) {
  std::uint32_t word = 0;
  if (place + sizeof word > file.size()) refuse("the file is cut off");
  std::memcpy(&word, &file[place], sizeof word);
  return word;
}

/// The JSON of a .glb. The library's own check of the chunks' lengths lets the last run past the end.
ByteView json_chunk(ByteView file) {
  if (word_at(file, 4) != 2) throw InputError("this is glTF {}; export it as glTF 2", word_at(file, 4));
  const std::size_t length = word_at(file, 8);
  const std::size_t json_end = kJsonStart + word_at(file, 12);
  const std::size_t end = json_end < length ? json_end + kChunkHeader + word_at(file, json_end) : json_end;
  if (length > file.size() || end > length) refuse("the file is cut off");
  return file.subspan(kJsonStart, json_end - kJsonStart);
}

void append(ByteView bytes, Bytes& file) {
  file.insert(file.end(), bytes.begin(), bytes.end());
}

void append_word(std::size_t word, Bytes& file) {
  for (int byte = 0; byte < 4; ++byte) file.push_back(static_cast<std::uint8_t>(word >> (8 * byte)));
}

void append_chunk(std::string_view type, ByteView content, Bytes& file) {
  append_word(content.size(), file);
  append(bytes_of(type), file);
  append(content, file);
}

std::string data_uri(ByteView bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:application/octet-stream;base64,";
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t held = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < held; ++i) group |= std::uint32_t{bytes[start + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) uri += i <= held ? kDigits[(group >> (18 - 6 * i)) % 64] : '=';
  }
  return uri;
}

}  // namespace

bool is_binary(ByteView file) {
  return file.size() >= 4 && std::ranges::equal(file.first(4), bytes_of("glTF"));
}

ByteView json_text(ByteView file) {
  return is_binary(file) ? json_chunk(file) : file;
}

Bytes pack_glb(std::string text, ByteView buffer) {
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const std::size_t length = kJsonStart + text.size() + (buffer.empty() ? 0 : kChunkHeader + buffer.size());
  check_written_size(length);
  Bytes file;
  file.reserve(length);
  append(bytes_of("glTF"), file);
  append_word(2, file);
  append_word(length, file);
  append_chunk("JSON", bytes_of(text), file);
  if (!buffer.empty()) append_chunk({"BIN\0", 4}, buffer, file);
  return file;
}

std::string buffer_as_uri(ByteView glb, std::size_t length) {
  return data_uri(glb.subspan(kJsonStart + json_text(glb).size() + kChunkHeader, length));
}

}  // namespace pegbar::formats::gltf
