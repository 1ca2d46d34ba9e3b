#include "ops/shot_file.hpp"

#include <ranges>
#include <set>

#include <fmt/format.h>

#include "core/lists.hpp"
#include "core/words.hpp"
#include "formats/mouth_cues.hpp"
#include "motion/acting/lip_sync.hpp"
#include "ops/animate.hpp"
#include "ops/build.hpp"
#include "ops/character_file.hpp"
#include "ops/drawing_file.hpp"
#include "ops/mannequin.hpp"
#include "ops/named.hpp"
#include "render/stage/collisions.hpp"

namespace pegbar::ops {
namespace {

/// More than this many would bury the other warnings.
constexpr int kMostCollisionWarnings = 20;

std::vector<std::string> key_of(const ShotCharacter& instance, std::vector<std::string> others) {
  others.push_back(instance.file.lexically_normal());
  others.append_range(instance.skins);
  return others;
}

Character staged_character(const ShotCharacter& instance, std::vector<std::string>& warnings,
                           const Progress& progress) {
  BuildRequest art;
  art.files.art = {instance.file};
  art.skins = instance.skins;
  const bool is_art = !holds_a_character(instance.file) && extension_of(instance.file) != ".json";
  auto [character, notes] =
      is_art ? build_from_files(art, progress) : open_character(instance.file, {{instance.skins}});
  warnings = about(instance.file, notes);
  return character.parts.empty() ? as_mannequin(std::move(character)) : std::move(character);
}

/// The shot's material that a mesh takes: by its part's name, or else its material's, or else the one for all.
int material_for(const ShotCharacter& instance, const std::array<std::string, 3>& names,
                 std::set<std::string>& unused) {
  int taken = kNone;
  for (const std::string& name : names) {
    for (const auto& [own, material] : instance.materials) {
      if (name_key(own) != name_key(name)) continue;
      unused.erase(own);
      if (taken == kNone) taken = material;
    }
  }
  return taken;
}

std::vector<std::pair<const Mesh*, int>> materials_for(const ShotCharacter& instance, const Character& character,
                                                       const Look& look) {
  std::vector<std::pair<const Mesh*, int>> taken;
  if (instance.materials.empty()) return taken;
  if (render::is_flat(character))
    throw InputError(R"({} is flat, so it takes no "material"; use "tint")", instance.name);
  std::set<std::string> unused;
  for (const auto& [own, material] : instance.materials) unused.insert(own);
  for (const Part& part : character.parts) {
    // A name that both have is the material's.
    const bool is_named =
        !part.name.empty() && !std::ranges::contains(character.materials, name_key(part.name),
                                                     [](const Material& own) { return name_key(own.name); });
    for (const Mesh& mesh : part.alternates | std::views::transform(&Alternate::meshes) | std::views::join) {
      const std::string own = mesh.material == kNone ? "" : character.materials[mesh.material].name;
      const int material = material_for(instance, {is_named ? part.name : own, own, ""}, unused);
      if (material == kNone) continue;
      if (!look.materials[material].texture.empty() && mesh.uvs.empty()) {
        throw InputError("{} has no UVs on '{}', so it cannot take the texture of '{}'; unwrap it, or use a colour",
                         instance.name, own.empty() ? part.name : own, look.materials[material].name);
      }
      taken.emplace_back(&mesh, material);
    }
  }
  if (unused.empty()) return taken;
  throw InputError("{} has no material or part named '{}'; its materials are {}, and its parts {}", instance.name,
                   *unused.begin(), names_of(character.materials), names_of(character.parts));
}

}  // namespace

formats::SoundCue sound_cue_of(const ShotSound& sound, double rate) {
  return {sound.file, (sound.start - 1) / rate, sound.volume};
}

LoadedShot::LoadedShot(const std::filesystem::path& file, const ShotOptions& options, Stock& cast,
                       const Progress& progress)
    : file_(file), read_(formats::read_shot(file, options.language)) {
  Shot& shot = read_.content;
  shot.size = options.size.value_or(shot.size);
  shot.background = options.background.value_or(shot.background);
  if (shot.look.sky && options.background) shot.look.sky->shown = false;
  for (const ShotPlane& plane : shot.planes) {
    progress.report("reading", 0);
    props_.planes.push_back(picture_for(plane));
  }
  for (const ShotMaterial& material : shot.look.materials)
    props_.textures.push_back(material.texture.empty() ? nullptr : &picture_in(material.texture));
  for (const ShotCharacter& instance : shot.characters) {
    progress.report("reading", 0);
    props_.characters.push_back(player_for(instance, cast, progress));
  }
  blocking_ = concerning(file, [&] { return std::make_unique<render::Blocking>(shot, props_); });
  notes_.warnings.append_range(about(file, blocking_->warnings));
}

const Image& LoadedShot::picture_in(const std::filesystem::path& file) {
  return pictures_.get({"texture", file}, notes_, [&](std::vector<std::string>& warnings) {
    const Flattened art = read_flattened(file);
    warnings = about(file, art.warnings);
    return art.picture;
  });
}

render::StageProps::Picture LoadedShot::picture_for(const ShotPlane& plane) {
  if (plane.drawing) {
    return {.drawing = &pictures_.get({"drawing", plane.image}, notes_, [&](std::vector<std::string>& warnings) {
      formats::OpenedDrawing opened = open_drawing(plane.image);
      warnings = opened.warnings;
      return std::move(opened.drawing);
    })};
  }
  return {.still = &pictures_.get({"plane", plane.image}, notes_, [&](std::vector<std::string>& warnings) {
    const Flattened art = read_flattened(plane.image);
    warnings = about(plane.image, art.warnings);
    return render::plane_of(art.picture);
  })};
}

render::StageProps::Player LoadedShot::player_for(const ShotCharacter& instance, Stock& cast,
                                                  const Progress& progress) {
  const Character& character =
      cast.get(key_of(instance, {"character"}), notes_,
               [&](std::vector<std::string>& warnings) { return staged_character(instance, warnings, progress); });
  render::StageProps::Player player{&character, {}};
  concerning(file_, [&] {
    for (const ClipTrack& track : instance.acting->tracks) {
      player.clips.push_back(
          mapped(track.cues, [&](const ClipCue& cue) { return &clip_for(instance, character, cue, cast); }));
    }
    player.materials = materials_for(instance, character, shot().look);
  });
  if (instance.acting->plays_first_clip && !character.clips.empty()) player.clips[0] = {character.clips.data()};
  for (const SpokenLine& line : instance.acting->lines) {
    const std::vector<std::string> key{"line", line.sound.file, line.cues, fmt::to_string(shot().rate)};
    const MouthCues& cues = cast.get(key, notes_, [&](std::vector<std::string>& /*warnings*/) {
      return line.cues.empty() ? motion::cues_for_voice(formats::read_voice(line.sound.file, progress))
                               : formats::read_mouth_cues(line.cues, shot().rate);
    });
    motion::add_line(cues, sound_cue_of(line.sound, shot().rate).start, player.speech);
  }
  return player;
}

const Clip& LoadedShot::clip_for(const ShotCharacter& instance, const Character& character, const ClipCue& cue,
                                 Stock& cast) {
  if (cue.file.empty()) {
    if (character.clips.empty()) {
      throw InputError(R"({} has no clips, so none is named '{}'; give the "clip" as a file)", instance.file.string(),
                       cue.name);
    }
    return concerning(instance.file, [&]() -> const Clip& { return find_named(character.clips, cue.name, "clip"); });
  }
  return cast.get(key_of(instance, {"motion", cue.file, cue.name}), notes_, [&](std::vector<std::string>& warnings) {
    AnimateRequest request;
    request.character = instance.file;
    request.motions = {cue.file};
    if (!cue.name.empty()) request.clip = cue.name;
    Character moved = character;
    moved.clips.clear();
    warnings = animate_character(moved, request).warnings;
    return std::move(moved.clips.front());
  });
}

std::vector<std::string> LoadedShot::collisions(int first, int last, const Progress& progress) const {
  const std::vector<render::Collision> found = render::find_collisions(blocking(), first, last, progress);
  std::vector<std::string> lines;
  for (const render::Collision& run : found | std::views::take(kMostCollisionWarnings)) {
    const Vec3 place = blocking().stand(blocking().character(run.prop), run.first).translation();
    lines.push_back(fmt::format(
        "{} passes through the {} at [{:.3g}, {:.3g}, {:.3g}] on {}{}", shot().characters[run.character].name,
        shot().characters[run.prop].name, place.x(), place.y(), place.z(),
        run.first == run.last ? fmt::format("frame {}", run.first) : fmt::format("frames {}-{}", run.first, run.last),
        run.joint.empty() ? "" : fmt::format(", {} first", run.joint)));
  }
  if (count(found) > kMostCollisionWarnings) {
    lines.push_back(
        fmt::format("characters pass through props in {} more places", count(found) - kMostCollisionWarnings));
  }
  return about(file_, lines);
}

std::vector<formats::SoundCue> LoadedShot::sounds() const {
  std::vector<formats::SoundCue> cues =
      mapped(shot().sounds, [&](const ShotSound& sound) { return sound_cue_of(sound, shot().rate); });
  std::set<const Acting*> heard;  // Copies speak with one voice.
  for (const ShotCharacter& instance : shot().characters) {
    if (!heard.insert(instance.acting.get()).second) continue;
    for (const SpokenLine& line : instance.acting->lines) cues.push_back(sound_cue_of(line.sound, shot().rate));
  }
  return cues;
}

std::string LoadedShot::fingerprint() const {
  std::string all =
      fmt::format("{} {}x{} {} {}\n", read_.text, shot().size.width, shot().size.height,
                  fmt::join(std::span(shot().background.val), " "), shot().look.sky && shot().look.sky->shown);
  std::set<std::string> files;
  for (const auto& [path, digest] : notes_.files) {
    files.insert(fmt::format(
        "{} {}", std::filesystem::proximate(path, std::filesystem::absolute(file_).parent_path()).string(), digest));
  }
  all += fmt::format("{}\n", fmt::join(files, "\n"));
  for (const render::StageProps::Player& player : props_.characters) all += formats::mouth_cues_text(player.speech);
  return digest_of(bytes_of(all));
}

void LoadedShot::check_spared_by(const std::filesystem::path& output) const {
  for (const auto& [path, digest] : notes_.files) check_spared(path, output);
  for (const formats::SoundCue& sound : sounds()) check_spared(sound.file, output);
}

}  // namespace pegbar::ops
