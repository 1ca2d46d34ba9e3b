#include "formats/video.hpp"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/ffmpeg.hpp"

namespace pegbar::formats {
namespace {

/// An encoder's bytes depend on how many threads it has, so it always has these.
constexpr int kEncoderThreads = 4;

/// A GIF's palette comes from this many frames, sent ahead: from all of them, ffmpeg would hold the film in memory.
constexpr int kPaletteFrames = 8;

/// How ffmpeg is to make one format.
struct Recipe {
  std::string container;        ///< Its options, as for the next.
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
  return {"-loop 0 -f gif",
          fmt::format("-filter_complex split[lead][all];[lead]trim=end_frame={0},palettegen[palette];"
                      "[all]trim=start_frame={0},setpts=PTS-STARTPTS[film];"
                      "[film][palette]paletteuse=dither=none:diff_mode=rectangle",
                      lead_in),
          lead_in};
}

Recipe recipe_for(const std::string& extension, const Footage& footage) {
  if (extension == ".gif") return gif_recipe(footage);
  if (extension == ".webm") {
    return {"-f webm",
            in_bt709(footage.opaque ? "yuv420p" : "yuva420p") +
                " -c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 5",
            0, false, "libopus"};
  }
  if (extension == ".mov") {
    return {"-movflags +write_colr -f mov",
            in_bt709(footage.opaque ? "yuv444p10le" : "yuva444p10le") + " -c:v prores_ks -profile:v 4444 -qscale:v 4",
            0, false, "pcm_s16le"};
  }
  // With no frames out of order, and the same headers whatever they show, reels of any length can be joined.
  return {"-movflags +faststart -f mp4",
          in_bt709("yuv420p") + " -c:v libx264 -preset veryfast -crf 17 -bf 0 -x264-params stitchable=1", 0, true,
          "aac"};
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

/// Television's rates are written short: 29.97 is 30 / 1.001.
std::pair<double, int> exact_rate(double rate) {
  const bool is_television = std::abs(std::remainder(rate * 1.001, 6)) < 0.005 && rate > 6;
  return is_television ? std::pair(1000 * std::round(rate), 1001) : std::pair(rate, 1);
}

/// The footage's sound, if it has any and the format holds it.
std::unique_ptr<SoundMix> mix_for(const Recipe& recipe, const Footage& footage, const Progress& progress) {
  if (footage.sounds.empty() || recipe.sound.empty()) return nullptr;
  const double rate = footage.frames_per_second;
  return std::make_unique<SoundMix>(footage.sounds, (footage.first - 1) / rate, footage.last / rate, progress);
}

/// Ends a command that has its pictures for an input.
void add_output(const Recipe& recipe, const SoundMix* mix, const std::string& coding, const std::filesystem::path& to,
                FfmpegCommand& command) {
  if (mix != nullptr) {
    command.words(SoundMix::input_options()).file(mix->path());
    command.words(fmt::format("-map 0:v -map 1:a -af volume={:f} -c:a {}", mix->gain(), recipe.sound));
  }
  command.words(
      fmt::format("-threads {} -fflags +bitexact -flags +bitexact {} {}", kEncoderThreads, coding, recipe.container));
  command.file(to);
}

/// ffmpeg may print an error, as when the disk fills with the last bytes, and still exit with 0.
void check(const Subprocess::Outcome& outcome) {
  if (outcome.succeeded && outcome.output.empty()) return;
  check_room(outcome);
  throw InputError("ffmpeg could not encode it ({}); try another size or format",
                   outcome.output.empty() ? "it gave no reason" : outcome.output.substr(0, outcome.output.find('\n')));
}

void encode(const Recipe& recipe, const Footage& footage, const SoundMix* mix, const std::filesystem::path& to,
            const Progress& progress) {
  const cv::Size size = recipe.plain ? even(footage.size) : footage.size;
  const auto [frames, seconds] = exact_rate(footage.frames_per_second);
  FfmpegCommand command;
  command.words(fmt::format("-xerror -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {}/{} -i pipe:0",
                            size.width, size.height, frames, seconds));
  add_output(recipe, mix, recipe.options, to, command);
  const int total = recipe.lead_in + footage.length();
  int sent = 0;
  const auto report = [&] { progress.report("rendering", static_cast<double>(sent) / total); };
  Subprocess ffmpeg(command.arguments, report);
  report();
  parallel_in_order(total, std::min(footage.at_once(), thread_count() + 1), [&](int index) {
    const int offset = index < recipe.lead_in ? index * footage.length() / recipe.lead_in : index - recipe.lead_in;
    return [&, frame = fitted(footage.frame(footage.first + offset), recipe, footage.opaque)] {
      if (!ffmpeg.write({frame.data, frame.total() * sizeof(Pixel)})) check({false, ffmpeg.finish().output});
      ++sent;
      report();
    };
  });
  const Subprocess::Outcome outcome = ffmpeg.finish();
  report();
  check(outcome);
}

/// For ffmpeg's concatenation. Each length is the gap between two exact times, so that no rounding adds up.
std::string playlist_of(std::span<const Reel> reels, double rate) {
  const auto [frames, seconds] = exact_rate(rate);
  const auto microseconds = [&](int frame) { return std::llround(1e6 * frame * seconds / frames); };
  std::string text = "ffconcat version 1.0\n";
  for (int done = 0; const Reel& reel : reels) {
    text +=
        fmt::format("file file:{}\nduration {}us\n", reel.name, microseconds(done + reel.frames) - microseconds(done));
    done += reel.frames;
  }
  return text;
}

}  // namespace

bool is_video(const std::filesystem::path& file) {
  return extension_of(file) == ".gif" || joins_reels(file);
}

bool joins_reels(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".mp4" || extension == ".webm" || extension == ".mov";
}

void write_video(const std::filesystem::path& file, const Footage& footage, const Progress& progress) {
  PendingFile pending(file);
  const Recipe recipe = recipe_for(extension_of(file), footage);
  const std::unique_ptr<SoundMix> mix = mix_for(recipe, footage, progress);
  concerning(file, [&] { encode(recipe, footage, mix.get(), pending.path(), progress); });
  pending.commit();
}

void join_reels(const std::filesystem::path& file, const Footage& footage, const std::filesystem::path& folder,
                const std::function<std::vector<Reel>()>& make_reels, const Progress& progress) {
  PendingFile pending(file);
  const Recipe recipe = recipe_for(extension_of(file), footage);
  concerning(file, [] { Subprocess(FfmpegCommand().words("-version").arguments).finish(); });
  const std::unique_ptr<SoundMix> mix = mix_for(recipe, footage, progress);
  const std::string playlist = playlist_of(make_reels(), footage.frames_per_second);
  // It runs in the reels' folder, and reads the list from its input, so no user's name is ever in that list.
  FfmpegCommand command;
  command.words("-xerror -f concat -safe 0 -protocol_whitelist file,pipe -i pipe:0");
  add_output(recipe, mix.get(), "-c:v copy", pending.path(), command);
  concerning(file, [&] {
    Subprocess ffmpeg(command.arguments, [&] { progress.report("joining", 1); }, folder);
    ffmpeg.write(bytes_of(playlist));
    check(ffmpeg.finish());
  });
  pending.commit();
}

}  // namespace pegbar::formats
