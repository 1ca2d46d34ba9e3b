#pragma once

#include <filesystem>

#include "core/progress.hpp"
#include "render/stage/stage.hpp"

namespace pegbar::ops {

/// The pictures and characters of a shot, with each file read once however often it is used.
class LoadedProps {
 public:
  /// Throws InputError, naming the file at fault, or `file` for a clip that is not there.
  LoadedProps(const Shot& shot, const std::filesystem::path& file, const Progress& progress);
  LoadedProps(const LoadedProps&) = delete;
  LoadedProps& operator=(const LoadedProps&) = delete;

  render::StageProps props;
  std::vector<std::string> warnings;

 private:
  using Source = std::pair<std::filesystem::path, std::vector<std::string>>;

  render::StageProps::Picture picture_for(const ShotPlane& plane);
  const Character& character_for(const ShotCharacter& instance);
  const Clip* clip_for(const ShotCharacter& instance, const ClipCue& cue);

  std::map<std::filesystem::path, Character> planes_;
  std::map<std::filesystem::path, Drawing> drawings_;
  std::map<Source, Character> characters_;  ///< By file and skins.
  std::map<std::tuple<const Character*, std::filesystem::path, std::string>, Clip> motions_;
};

}  // namespace pegbar::ops
