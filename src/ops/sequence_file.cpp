#include "ops/sequence_file.hpp"

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "render/stage/stage.hpp"

namespace pegbar::ops {
namespace {

/// The two of a dissolve, and the one after.
constexpr int kShotsKeptOpen = 3;

/// With this share of the second.
Image dissolved(const Image& from, const Image& to, double share, bool opaque) {
  Image first = from;
  Image second = to;
  if (!opaque) {
    cv::cvtColor(from, first = Image(), cv::COLOR_RGBA2mRGBA);
    cv::cvtColor(to, second = Image(), cv::COLOR_RGBA2mRGBA);
  }
  Image mixed;
  cv::addWeighted(first, 1 - share, second, share, 0, mixed);
  if (!opaque) cv::cvtColor(mixed, mixed, cv::COLOR_mRGBA2RGBA);
  return mixed;
}

}  // namespace

struct LoadedSequence::Filming {
  Filming(const std::filesystem::path& file, const ShotOptions& options, Stock& cast)
      : loaded(file, options, cast, {}), stage(loaded.blocking()) {}

  LoadedShot loaded;
  render::Stage stage;
};

LoadedSequence::LoadedSequence(const std::filesystem::path& file, ShotOptions options,
                               const std::filesystem::path& output, const Progress& progress)
    : options_(std::move(options)) {
  const auto [sequence, languages, text] = formats::read_sequence(file, options_.language);
  bool speaks_it = options_.language.empty() || !languages.empty();
  if (options_.language.empty() && !languages.empty()) options_.language = languages.front();
  if (!options_.size) options_.size = sequence.size;
  // Every file is parsed before any is loaded, so that a slip in the last is told at once.
  for (const SequenceShot& entry : sequence.shots) {
    const auto shot = formats::read_shot(entry.file, options_.language);
    if (options_.language.empty() && !shot.languages.empty()) options_.language = shot.languages.front();
    if (!options_.size) options_.size = shot.content.size;
    speaks_it = speaks_it || !shot.languages.empty();
  }
  if (!speaks_it) {
    throw InputError(R"({}: it has no language '{}', since neither it nor its shots list any "languages")",
                     file.string(), options_.language);
  }
  for (const SequenceShot& entry : sequence.shots) {
    const LoadedShot loaded(entry.file, options_, cast_, progress);
    loaded.check_spared_by(output);
    concerning(file, [&] { add(entry, loaded, progress); });
  }
  for (const ShotSound& sound : sequence.sounds) {
    check_spared(sound.file, output);
    footage_.sounds.push_back(sound_cue_of(sound, footage_.frames_per_second));
  }
}

void LoadedSequence::add(const SequenceShot& entry, const LoadedShot& loaded, const Progress& progress) {
  const Shot& shot = loaded.shot();
  const std::string name = entry.file.filename();
  const int length = loaded.blocking().frames;
  const auto [first, last] = entry.trim.value_or(std::pair(1, length));
  if (last > length) throw InputError(R"({} has {} frames, so its "trim" cannot end at {})", name, length, last);
  Cut cut{entry.file, loaded.fingerprint(), 1, first, last - first + 1, entry.dissolve};
  if (cuts_.empty()) {
    footage_.size = shot.size;
    footage_.frames_per_second = shot.rate;
  } else {
    const int room = std::min(cut.frames, cuts_.back().frames - cuts_.back().dissolve);
    if (cut.dissolve > room)
      throw InputError(R"(the "dissolve" to {} can be {} frames at most; shorten it)", name, room);
    cut.start = cuts_.back().end() - cut.dissolve;
  }
  const double rate = footage_.frames_per_second;
  if (shot.rate != rate)
    throw InputError(R"({} has {} frames a second, and the first shot {}; give all one "fps")", name, shot.rate, rate);
  if (cut.end() > limits::kFrames + 1) throw InputError("it is over the limit of {} frames; split it", limits::kFrames);
  const double from = (cut.start - 1) / rate;
  for (formats::SoundCue& sound : footage_.sounds) {
    if (cut.dissolve > 0 && sound.to == (cuts_.back().end() - 1) / rate) sound.fade_out = cut.dissolve / rate;
  }
  for (const formats::SoundCue& sound : loaded.sounds()) {
    footage_.sounds.push_back({sound.file, from + sound.start - (first - 1) / rate, sound.volume, from,
                               (cut.end() - 1) / rate, cut.dissolve / rate});
  }
  footage_.last = cut.end() - 1;
  footage_.most_at_once = std::min(footage_.most_at_once, loaded.blocking().most_frames_at_once());
  footage_.opaque = footage_.opaque && render::is_opaque(shot);
  cuts_.push_back(cut);
  for (const auto& warnings : {loaded.warnings(), loaded.collisions(first, last, progress)}) {
    for (const std::string& warning : warnings) {
      if (!std::ranges::contains(warnings_, warning)) warnings_.push_back(warning);
    }
  }
}

formats::Footage LoadedSequence::footage() {
  formats::Footage footage = footage_;
  footage.frame = [this](int number) { return frame(number); };
  return footage;
}

Image LoadedSequence::frame(int number) {
  const int index = static_cast<int>(std::ranges::upper_bound(cuts_, number, {}, &Cut::start) - cuts_.begin()) - 1;
  const Cut& cut = cuts_[index];
  if (number >= cut.start + cut.dissolve) return frame_of(index, number);
  const Image leaving = frame_of(index - 1, number);
  return dissolved(leaving, frame_of(index, number), (number - cut.start + 1.0) / (cut.dissolve + 1), footage_.opaque);
}

Image LoadedSequence::frame_of(int cut, int number) {
  std::shared_ptr<const Filming> filming;
  without_other_tasks([&] {
    const std::scoped_lock lock(lock_);
    const auto open = std::ranges::find(filming_, cut, [](const auto& entry) { return entry.first; });
    if (open != filming_.end()) {
      filming = open->second;
      return;
    }
    if (count(filming_) == kShotsKeptOpen) filming_.erase(filming_.begin());
    filming = std::make_shared<Filming>(cuts_[cut].file, options_, cast_);
    if (filming->loaded.fingerprint() != cuts_[cut].fingerprint) {
      throw InputError("{} or a file of its has changed since the film was begun; render again",
                       cuts_[cut].file.string());
    }
    filming_.emplace_back(cut, filming);
  });
  return filming->stage.frame(cuts_[cut].first + number - cuts_[cut].start);
}

}  // namespace pegbar::ops
