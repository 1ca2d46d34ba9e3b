#include "formats/video.hpp"

#include <iterator>
#include <sstream>

#include <fmt/format.h>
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
  std::string options;          ///< Separated by spaces, and all our own words.
  int lead_in = 0;              ///< Frames from across the film, sent before the first.
  bool plain = false;           ///< Takes only opaque frames with even sides.
  std::string_view sound = {};  ///< Its codec, if it holds any.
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
                " -c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 5 -f webm",
            0, false, "libopus"};
  }
  if (extension == ".mov") {
    return {in_bt709(footage.opaque ? "yuv444p10le" : "yuva444p10le") +
                " -c:v prores_ks -profile:v 4444 -qscale:v 4 -movflags +write_colr -f mov",
            0, false, "pcm_s16le"};
  }
  return {in_bt709("yuv420p") + " -c:v libx264 -preset veryfast -crf 17 -movflags +faststart -f mp4", 0, true, "aac"};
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

void add_words(const std::string& own_words, std::vector<std::string>& command) {
  std::istringstream words(own_words);
  command.insert(command.end(), std::istream_iterator<std::string>(words), {});
}

/// A playlist under a sound's name could have ffmpeg open other files, or the network.
void add_sound_input(const std::filesystem::path& sound, std::vector<std::string>& command) {
  add_words("-protocol_whitelist file -format_whitelist wav,w64,aiff,caf,flac,mp3,ogg,aac,mov,matroska -i", command);
  command.push_back("file:" + std::filesystem::absolute(sound).string());
}

void check_sound(const std::filesystem::path& sound) {
  std::vector<std::string> command;
  add_words("ffmpeg -nostdin -loglevel error", command);
  add_sound_input(sound, command);
  add_words("-map 0:a:0 -t 0.1 -f null -", command);
  if (!Subprocess(command).finish().succeeded) {
    throw InputError("{}: is not a sound; save it as WAV, AIFF, FLAC, MP3, Ogg or M4A", sound.string());
  }
}

std::vector<std::string> command_for(const Recipe& recipe, const Footage& footage, const std::filesystem::path& to) {
  const cv::Size size = recipe.plain ? even(footage.size) : footage.size;
  const double rate = footage.frames_per_second;
  // Television's rates are written short: 29.97 is 30 / 1.001.
  const bool is_television = std::abs(std::remainder(rate * 1.001, 6)) < 0.005 && rate > 6;
  std::vector<std::string> command;
  add_words(fmt::format("ffmpeg -nostdin -loglevel error -xerror -y -f rawvideo -pixel_format rgba -video_size {}x{} "
                        "-framerate {} -i pipe:0",
                        size.width, size.height,
                        is_television ? fmt::format("{}000/1001", std::lround(rate)) : fmt::to_string(rate)),
            command);
  if (!footage.sound.empty() && !recipe.sound.empty()) {
    add_sound_input(footage.sound, command);
    add_words(
        fmt::format(
            "-map 0:v -map 1:a:0 -map_metadata -1 -af apad,atrim={:.6f}:{:.6f},asetpts=PTS-STARTPTS -ar 48000 -c:a {}",
            (footage.first - 1) / rate, footage.last / rate, recipe.sound),
        command);
  }
  add_words(fmt::format("-threads {} -fflags +bitexact -flags +bitexact {}", kEncoderThreads, recipe.options), command);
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
  if (!footage.sound.empty()) check_sound(footage.sound);
  concerning(file, [&] { encode(recipe_for(extension_of(file), footage), footage, pending.path(), progress); });
  pending.commit();
}

}  // namespace pegbar::formats
