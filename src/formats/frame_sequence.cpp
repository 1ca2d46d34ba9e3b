#include "formats/frame_sequence.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/parallel.hpp"
#include "formats/png.hpp"

namespace pegbar::formats {
namespace {

std::filesystem::path numbered(const std::filesystem::path& pattern, int number) {
  std::string name = pattern.filename();
  const std::size_t end = name.rfind('#') + 1;
  const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
  return pattern.parent_path() / name.replace(start, end - start, fmt::format("{:0{}}", number, end - start));
}

}  // namespace

bool is_frame_sequence(const std::filesystem::path& file) {
  return extension_of(file) == ".png" && file.filename().string().contains('#');
}

void write_frame_sequence(const std::filesystem::path& pattern, const Footage& footage, const Progress& progress) {
  const PendingFiles files([&](int offset) { return numbered(pattern, footage.first + offset); });
  parallel_in_order(footage.length(), footage.at_once(), [&](int offset) {
    files.write(offset, encode_png(footage.frame(footage.first + offset)));
    return [&, offset] { progress.report("rendering", (offset + 1.0) / footage.length()); };
  });
  files.commit(footage.length());
}

}  // namespace pegbar::formats
