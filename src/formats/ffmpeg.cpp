#include "formats/ffmpeg.hpp"

#include <iterator>
#include <sstream>

#include "core/error.hpp"

namespace pegbar::formats {

FfmpegCommand::FfmpegCommand() : arguments{"ffmpeg", "-nostdin", "-loglevel", "error", "-y"} {}

FfmpegCommand& FfmpegCommand::words(const std::string& own_words) {
  std::istringstream stream(own_words);
  arguments.insert(arguments.end(), std::istream_iterator<std::string>(stream), {});
  return *this;
}

FfmpegCommand& FfmpegCommand::file(const std::filesystem::path& path) {
  arguments.push_back("file:" + std::filesystem::absolute(path).string());
  return *this;
}

void check_room(const Subprocess::Outcome& outcome) {
  for (const char* cause : {"No space left on device", "File too large", "Disk quota exceeded"}) {
    if (outcome.output.contains(cause)) {
      throw InputError("cannot be written ({}); free some space or write to another disk", cause);
    }
  }
}

}  // namespace pegbar::formats
