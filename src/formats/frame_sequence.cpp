#include "formats/frame_sequence.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/parallel.hpp"
#include "formats/png.hpp"

namespace pegbar::formats {
namespace {

/// Packing a PNG takes one thread, so several frames are made at once: as many as hold these pixels, within reason.
constexpr int kPixelsAtOnce = 32'000'000;
constexpr int kMostAtOnce = 16;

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
  const int at_once = std::clamp(kPixelsAtOnce / std::max(footage.size.area(), 1), 1, kMostAtOnce);
  const PendingFiles files([&](int offset) { return numbered(pattern, footage.first + offset); });
  for (int done = 0; done < footage.length();) {
    const int more = std::min(at_once, footage.length() - done);

    parallel_for(more, [&](int i) { files.write(done + i, encode_png(footage.frame(footage.first + done + i))); });
    done += more;
    progress.report("rendering", static_cast<double>(done) / footage.length());
  }
  files.commit(footage.length());
}

}  // namespace pegbar::formats
