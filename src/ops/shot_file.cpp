#include "ops/shot_file.hpp"

#include "core/error.hpp"
#include "ops/animate.hpp"
#include "ops/art.hpp"
#include "ops/character_file.hpp"
#include "ops/drawing_file.hpp"
#include "ops/mannequin.hpp"
#include "ops/named.hpp"

namespace pegbar::ops {

LoadedProps::LoadedProps(const Shot& shot, const std::filesystem::path& file, const Progress& progress) {
  for (const ShotPlane& plane : shot.planes) {
    progress.report("reading", 0);
    props.planes.push_back(picture_for(plane));
  }
  for (const ShotCharacter& instance : shot.characters) {
    progress.report("reading", 0);
    render::StageProps::Player& player = props.characters.emplace_back();
    player.character = &character_for(instance);
    if (!instance.clips && !player.character->clips.empty()) player.clips = {player.character->clips.data()};
    for (const ClipCue& cue : instance.clips.value_or(std::vector<ClipCue>())) {
      player.clips.push_back(concerning(file, [&] { return clip_for(instance, cue); }));
    }
  }
}

render::StageProps::Picture LoadedProps::picture_for(const ShotPlane& plane) {
  if (plane.drawing) {
    if (!drawings_.contains(plane.image)) {
      formats::OpenedDrawing opened = open_drawing(plane.image);
      warnings.append_range(opened.warnings);
      drawings_.emplace(plane.image, std::move(opened.drawing));
    }
    return {.drawing = &drawings_.at(plane.image)};
  }
  if (!planes_.contains(plane.image)) {
    const Flattened art = read_flattened(plane.image);
    warnings.append_range(about(plane.image, art.warnings));
    planes_.emplace(plane.image, render::plane_of(art.picture));
  }
  return {.still = &planes_.at(plane.image)};
}

const Character& LoadedProps::character_for(const ShotCharacter& instance) {
  const Source source(instance.file, instance.skins);
  if (!characters_.contains(source)) {
    auto [character, notes] = open_character(instance.file, {{instance.skins}});
    warnings.append_range(about(instance.file, notes));
    characters_.emplace(source, character.parts.empty() ? as_mannequin(std::move(character)) : std::move(character));
  }
  return characters_.at(source);
}

const Clip* LoadedProps::clip_for(const ShotCharacter& instance, const ClipCue& cue) {
  const Character& character = character_for(instance);
  if (cue.file.empty()) {
    if (character.clips.empty()) {
      throw InputError(R"({} has no clips, so none is named '{}'; give the "clip" as a file)", instance.file.string(),
                       cue.name);
    }
    return concerning(instance.file, [&] { return &find_named(character.clips, cue.name, "clip"); });
  }
  const std::tuple key(&character, cue.file, cue.name);
  if (!motions_.contains(key)) {
    AnimateRequest request;
    request.character = instance.file;
    request.motions = {cue.file};
    if (!cue.name.empty()) request.clip = cue.name;
    Character moved = character;
    moved.clips.clear();
    warnings.append_range(animate_character(moved, request).warnings);
    motions_.emplace(key, std::move(moved.clips.front()));
  }
  return &motions_.at(key);
}

}  // namespace pegbar::ops
