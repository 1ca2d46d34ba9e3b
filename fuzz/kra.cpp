// Changing a byte of a ZIP archive mostly breaks a checksum. So an input here is the archive's entries, each as the
// line `@@ NAME` and then its bytes and a newline, and a sound archive is made of them. One that starts as an archive
// does is read as it is.

#include "formats/kra.hpp"

#include <libdeflate.h>

#include "formats/zip.hpp"
#include "harness.hpp"

namespace pegbar::fuzz {
namespace {

/// Each as its value and its size in bytes.
std::string little_endian(std::initializer_list<std::pair<std::size_t, int>> fields) {
  std::string out;
  for (const auto& [value, bytes] : fields) {
    for (int i = 0; i < bytes; ++i) out += static_cast<char>(value >> (8 * i));
  }
  return out;
}

std::string archive_of(std::string_view input) {
  constexpr std::string_view kMark = "@@ ";
  std::string entries;
  std::string index;
  std::size_t count = 0;
  for (; input.starts_with(kMark) && input.contains('\n'); ++count) {
    const std::string_view name = input.substr(kMark.size(), input.find('\n') - kMark.size());
    input.remove_prefix(kMark.size() + name.size() + 1);
    const std::string_view content = input.substr(0, input.find("\n@@ "));
    input.remove_prefix(std::min(content.size() + 1, input.size()));
    const std::string facts = little_endian({{20, 2},
                                             {0, 8},
                                             {libdeflate_crc32(0, content.data(), content.size()), 4},
                                             {content.size(), 4},
                                             {content.size(), 4},
                                             {name.size(), 2},
                                             {0, 2}});
    index.append("PK\1\2\24\3").append(facts).append(little_endian({{0, 6}, {0, 4}, {entries.size(), 4}})).append(name);
    entries.append("PK\3\4").append(facts).append(name).append(content);
  }
  return entries + index + "PK\5\6" +
         little_endian({{0, 4}, {count, 2}, {count, 2}, {index.size(), 4}, {entries.size(), 4}, {0, 2}});
}

}  // namespace
}  // namespace pegbar::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pegbar;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string archive = formats::is_zip({data, size}) ? std::string(input) : fuzz::archive_of(input);
  fuzz::attempt([&](formats::ArtBudget& budget) { fuzz::check(formats::read_kra(bytes_of(archive), budget).layers); });
  return 0;
}
