#pragma once

#include "core/progress.hpp"
#include "formats/shot.hpp"
#include "formats/sound.hpp"
#include "ops/stock.hpp"
#include "render/stage/blocking.hpp"

namespace pegbar::ops {

/// What may be asked of a shot besides what its file says.
struct ShotOptions {
  std::string language;  ///< If empty, its first.
  std::optional<cv::Size> size = {};
  std::optional<Pixel> background = {};
};

/// A shot with all that it names, checked and ready to be drawn.
class LoadedShot {
 public:
  /// Characters, motions and voices come from `cast`, which the shots of a film share and which must outlive this.
  /// Throws InputError, naming the file at fault.
  LoadedShot(const std::filesystem::path& file, const ShotOptions& options, Stock& cast, const Progress& progress);
  LoadedShot(const LoadedShot&) = delete;
  LoadedShot& operator=(const LoadedShot&) = delete;

  [[nodiscard]] const Shot& shot() const { return read_.content; }
  [[nodiscard]] const std::vector<std::string>& languages() const { return read_.languages; }
  [[nodiscard]] const render::Blocking& blocking() const { return *blocking_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return notes_.warnings; }

  /// A warning for each place in those frames where a character passes through a prop.
  [[nodiscard]] std::vector<std::string> collisions(int first, int last, const Progress& progress) const;

  /// Its own and its characters' lines, by its time.
  [[nodiscard]] std::vector<formats::SoundCue> sounds() const;

  /// The same for two only if their frames are the same, in one version of Pegbar.
  [[nodiscard]] std::string fingerprint() const;

  /// Throws InputError if `output` is one of its files.
  void check_spared_by(const std::filesystem::path& output) const;

 private:
  const Image& picture_in(const std::filesystem::path& file);
  render::StageProps::Picture picture_for(const ShotPlane& plane);
  render::StageProps::Player player_for(const ShotCharacter& instance, Stock& cast, const Progress& progress);
  const Clip& clip_for(const ShotCharacter& instance, const Character& character, const ClipCue& cue, Stock& cast);

  std::filesystem::path file_;
  formats::Localised<Shot> read_;
  Stock pictures_;
  Stock::Notes notes_;
  render::StageProps props_;
  std::unique_ptr<render::Blocking> blocking_;
};

/// At a rate of frames.
formats::SoundCue sound_cue_of(const ShotSound& sound, double rate);

}  // namespace pegbar::ops
