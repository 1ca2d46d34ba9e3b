#include "formats/video.hpp"

#include <iterator>
#include <sstream>

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/subprocess.hpp"

namespace pegbar::formats {
namespace {

/// An encoder's bytes depend on how many threads it has, so it always has these.
constexpr int kEncoderThreads = 4;

/// A GIF's palette comes from this many frames, sent ahead: from all of them, ffmpeg would hold the film in memory.
constexpr int kPaletteFrames = 8;

/// How ffmpeg is to make one format.
struct Recipe {
  std::string options;  ///< Separated by spaces, and all our own words.
  int lead_in = 0;      ///< Frames from across the film, sent before the first.
  bool plain = false;   ///< Takes only opaque frames with even sides.
};

/// Both the frames and the stream are tagged, since encoders differ in which they read.
std::string in_bt709(std::string_view pixel_format) {
  return fmt::format(
      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+bitexact,format={},"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
      "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv",
      pixel_format);
}

Recipe gif_recipe(const Footage& footage) {
  const int lead_in = std::min(kPaletteFrames, footage.length());
  return {fmt::format("-filter_complex split[lead][all];[lead]trim=end_frame={0},palettegen[palette];"
                      "[all]trim=start_frame={0},setpts=PTS-STARTPTS[film];"
                      "[film][palette]paletteuse=dither=none:diff_mode=rectangle -loop 0 -f gif",
                      lead_in),
          lead_in};
}

Recipe recipe_for(const std::string& extension, const Footage& footage) {
  if (extension == ".gif") return gif_recipe(footage);
  if (extension == ".webm") {
    return {in_bt709(footage.opaque ? "yuv420p" : "yuva420p") +
            " -c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 5 -f webm"};
  }
  if (extension == ".mov") {
    return {in_bt709(footage.opaque ? "yuv444p10le" : "yuva444p10le") +
            " -c:v prores_ks -profile:v 4444 -qscale:v 4 -movflags +write_colr -f mov"};
  }
  return {in_bt709("yuv420p") + " -c:v libx264 -preset veryfast -crf 17 -movflags +faststart -f mp4", 0, true};
}

cv::Size even(cv::Size size) {
  return {size.width + size.width % 2, size.height + size.height % 2};
}

Image over_white(const Image& frame) {
  Image flat;
  cv::bitwise_xor(frame, cv::Scalar(255, 255, 255, 0), flat);
  cv::cvtColor(flat, flat, cv::COLOR_RGBA2mRGBA);
  return ~flat | cv::Scalar(0, 0, 0, 255);
}

Image fitted(const Image& frame, const Recipe& recipe, bool opaque) {
  if (!recipe.plain) return frame.isContinuous() ? frame : frame.clone();
  Image flat = opaque ? frame : over_white(frame);
  if (flat.size() == even(flat.size()) && flat.isContinuous()) return flat;
  Image padded;
  cv::copyMakeBorder(flat, padded, 0, flat.rows % 2, 0, flat.cols % 2, cv::BORDER_REPLICATE);
  return padded;
}

std::vector<std::string> command_for(const Recipe& recipe, const Footage& footage, const std::filesystem::path& to) {
  const cv::Size size = recipe.plain ? even(footage.size) : footage.size;
  std::istringstream words(
      fmt::format("ffmpeg -nostdin -loglevel error -xerror -y -f rawvideo -pixel_format rgba -video_size {}x{} "
                  "-framerate {} -i pipe:0 -threads {} -fflags +bitexact -flags +bitexact {}",
                  size.width, size.height, footage.frames_per_second, kEncoderThreads, recipe.options));
  std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
  command.push_back("file:" + to.string());
  return command;
}

/// ffmpeg may print an error, as when the disk fills with the last bytes, and still exit with 0.
void check(const Subprocess::Outcome& outcome) {
  if (outcome.succeeded && outcome.output.empty()) return;
  for (const char* cause : {"No space left on device", "File too large", "Disk quota exceeded"}) {
    if (outcome.output.contains(cause)) {
      throw InputError("cannot be written ({}); free some space or write to another disk", cause);
    }
  }
  throw InputError("ffmpeg could not encode it ({}); try another size or format",
                   outcome.output.empty() ? "it gave no reason" : outcome.output.substr(0, outcome.output.find('\n')));
}

void encode(const Recipe& recipe, const Footage& footage, const std::filesystem::path& to, const Progress& progress) {
  const int total = recipe.lead_in + footage.length();
  int sent = 0;
  const auto report = [&] { progress.report("rendering", static_cast<double>(sent) / total); };
  Subprocess ffmpeg(command_for(recipe, footage, to), report);
  for (; sent < total; ++sent) {
    report();
    const int offset = sent < recipe.lead_in ? sent * footage.length() / recipe.lead_in : sent - recipe.lead_in;
    const Image frame = fitted(footage.frame(footage.first + offset), recipe, footage.opaque);
    if (!ffmpeg.write({frame.data, frame.total() * sizeof(Pixel)})) break;
  }
  Subprocess::Outcome outcome = ffmpeg.finish();
  report();
  outcome.succeeded = outcome.succeeded && sent == total;
  check(outcome);
}

}  // namespace

bool is_video(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".gif" || extension == ".mp4" || extension == ".webm" || extension == ".mov";
}

void write_video(const std::filesystem::path& file, const Footage& footage, const Progress& progress) {
  PendingFile pending(file);
  concerning(file, [&] { encode(recipe_for(extension_of(file), footage), footage, pending.path(), progress); });
  pending.commit();
}

}  // namespace pegbar::formats
