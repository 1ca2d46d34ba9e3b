#include "formats/sound.hpp"

#include <cmath>
#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/ffmpeg.hpp"
#include "model/speech.hpp"

namespace pegbar::formats {
namespace {

constexpr int kMixRate = 48000;

using StereoSample = std::array<float, 2>;
constexpr std::int64_t kSampleBytes = sizeof(StereoSample);
constexpr std::int64_t kBlockSamples = 1 << 16;

/// To bare floats. `options` say which of them, and in what channels.
void decode_sound(const std::filesystem::path& sound, const std::string& options, const ScratchFile& to,
                  const Progress& progress) {
  FfmpegCommand command;
  // A playlist under a sound's name could have ffmpeg open other files, or the network.
  command.words("-protocol_whitelist file -format_whitelist wav,w64,aiff,caf,flac,mp3,ogg,aac,mov,matroska -i")
      .file(sound);
  command.words(fmt::format("-map 0:a:0 -flags +bitexact {} -f f32le", options)).file(to.path());
  const Subprocess::Outcome outcome = concerning(
      sound, [&] { return Subprocess(command.arguments, [&] { progress.report("reading sound", 0); }).finish(); });
  concerning(to.path(), [&] { check_room(outcome); });
  if (!outcome.succeeded)
    throw InputError("{}: is not a sound; save it as WAV, AIFF, FLAC, MP3, Ogg or M4A", sound.string());
}

template <class Sample>
std::streamsize read_samples(std::istream& stream, std::vector<Sample>& samples) {
  stream.read(reinterpret_cast<char*>(samples.data()), static_cast<std::streamsize>(samples.size() * sizeof(Sample)));
  return stream.gcount() / static_cast<std::streamsize>(sizeof(Sample));
}

float volume_at(const SoundCue& cue, double seconds) {
  const auto ramp = [](double into, double length) { return into < length ? std::max(into, 0.0) / length : 1; };
  // Two that cross keep their power between them.
  return cue.volume * static_cast<float>(std::sqrt(ramp(std::max(seconds - cue.from, 0.0), cue.fade_in) *
                                                   ramp(std::max(cue.to - seconds, 0.0), cue.fade_out)));
}

}  // namespace

std::vector<float> read_voice(const std::filesystem::path& file, const Progress& progress) {
  const ScratchFile decoded;
  decode_sound(file, fmt::format("-t {} -ac 1 -ar {}", limits::kSoundSeconds + 1, kVoiceRate), decoded, progress);
  const std::uintmax_t length = std::filesystem::file_size(decoded.path()) / sizeof(float);
  if (length > std::uintmax_t{limits::kSoundSeconds} * kVoiceRate)
    throw InputError("{}: is over the limit of {} seconds; cut it into lines", file.string(), limits::kSoundSeconds);
  std::vector<float> samples(length);
  std::ifstream stream(decoded.path(), std::ios::binary);
  read_samples(stream, samples);
  std::ranges::replace_if(samples, [](float sample) { return !std::isfinite(sample); }, 0.0F);
  return samples;
}

SoundMix::SoundMix(std::span<const SoundCue> cues, double from, double to, const Progress& progress) {
  if (to - from > limits::kSoundSeconds)
    throw InputError("a film with sound cannot last over {} seconds; render it in parts", limits::kSoundSeconds);
  std::filesystem::resize_file(path(), std::llround((to - from) * kMixRate) * kSampleBytes);
  for (const SoundCue& cue : cues) add(cue, from, to, progress);
}

std::string SoundMix::input_options() {
  return fmt::format("-f f32le -ar {} -ch_layout stereo -i", kMixRate);
}

void SoundMix::add(const SoundCue& cue, double from, double to, const Progress& progress) {
  const auto sample_at = [&](double seconds) {
    return std::llround((std::clamp(seconds, from, to) - from) * kMixRate);
  };
  const std::int64_t first = sample_at(std::max(cue.start, cue.from));
  const std::int64_t end = sample_at(cue.to);
  const std::int64_t skipped = first < end ? std::max(first - std::llround((cue.start - from) * kMixRate), 0LL) : 0;
  const ScratchFile decoded;
  // Left to itself, ffmpeg plays one channel on two at 0.7 of its level.
  decode_sound(cue.file,
               fmt::format("-af aformat=channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC,aresample={},"
                           "atrim=start_sample={}:end_sample={},asetpts=N/SR/TB",
                           kMixRate, skipped, skipped + std::max(end - first, std::int64_t{1})),
               decoded, progress);
  std::ifstream source(decoded.path(), std::ios::binary);
  std::fstream mix(path(), std::ios::binary | std::ios::in | std::ios::out);
  for (std::int64_t at = first; at < end && source; at += kBlockSamples) {
    std::vector<StereoSample> added(std::min(kBlockSamples, end - at));
    added.resize(read_samples(source, added));
    std::vector<StereoSample> sums(added.size());
    read_samples(mix.seekg(at * kSampleBytes), sums);
    for (int i = 0; i < std::ssize(sums); ++i) {
      const float volume = volume_at(cue, from + static_cast<double>(at + i) / kMixRate);
      for (int channel = 0; channel < 2; ++channel) {
        if (std::isfinite(added[i][channel])) sums[i][channel] += volume * added[i][channel];
        peak_ = std::max(peak_, std::abs(sums[i][channel]));
      }
    }
    mix.seekp(at * kSampleBytes).write(reinterpret_cast<const char*>(sums.data()), std::ssize(sums) * kSampleBytes);
  }
  if (!mix.flush()) throw InputError("{}: cannot be written; free some space, or set TMPDIR", path().string());
}

}  // namespace pegbar::formats
