#include "core/limits.hpp"
#include "core/lists.hpp"
#include "formats/shot/sections.hpp"

namespace pegbar::formats {
namespace {

void read_cue_timing(const Entry& item, const Fields& fields, ClipCue& cue) {
  if (const Entry* start = fields["start"]) cue.start = read_frames(*start, -limits::kFrames);
  if (const Entry* end = fields["end"]) cue.end = read_frames(*end, cue.start.value_or(0) + 1);
  if (const Entry* trim = fields["trim"]) cue.trim = read_trim(*trim);
  if (const Entry* speed = fields["speed"]) cue.speed = read_quantity(*speed, Quantity::kAmount).x();
  if (const Entry* length = fields["length"]) cue.length = read_frames(*length);
  item.expect(!cue.length || fields["speed"] == nullptr, R"(given a "speed" or a "length", and not both)");
  if (const Entry* loop = fields["loop"]) cue.loop = loop->flag();
  if (const Entry* fade = fields["fade"]) cue.fade = read_frames(*fade, 0);
  if (const Entry* on = fields["on"]) cue.on = read_frames(*on);
}

ClipCue read_clip_cue(const Entry& item, const std::filesystem::path& folder) {
  if (item.value.is_string()) {
    const std::string extension = extension_of(item.text());
    const bool is_file = extension == ".json" || extension == ".bvh" || extension == ".glb" || extension == ".gltf";
    return is_file ? ClipCue{"", read_path(item, folder)} : ClipCue{item.text()};
  }
  ClipCue cue;
  const Fields fields(item, {"name", "file", "start", "end", "trim", "speed", "length", "loop", "fade", "on", "path"});
  if (const Entry* file = fields["file"]) cue.file = read_path(*file, folder);
  if (cue.file.empty() || fields["name"] != nullptr) cue.name = fields.needed("name").text();
  read_cue_timing(item, fields, cue);
  if (const Entry* path = fields["path"]) {
    const std::vector<Entry> places = path->list();
    path->expect(!places.empty() && places[0].value.is_array(), "a list of places, such as [[1, 0, 0], [2, 0, -1]]");
    cue.path =
        mapped(places, [](const Entry& place) -> Vec3 { return read_quantity(place, Quantity::kPlace).head<3>(); });
  }
  return cue;
}

std::vector<ClipCue> read_clip_cues(const Fields& fields, const std::filesystem::path& folder) {
  std::vector<ClipCue> cues;
  for (const Entry& item : fields.several("clip")) {
    const ClipCue cue = read_clip_cue(item, folder);
    item.expect(!cue.start || !std::ranges::contains(cues, cue.start, &ClipCue::start),
                R"(given a "start" of its own)");
    cues.push_back(cue);
  }
  if (std::ranges::all_of(cues, [](const ClipCue& cue) { return cue.start.has_value(); }))
    std::ranges::sort(cues, {}, &ClipCue::start);
  return cues;
}

ClipTrack read_clip_track(const Entry& object, const std::filesystem::path& folder, KeyReader& keys) {
  ClipTrack track;
  const Fields fields = keys.read(object, {{"weight", Quantity::kShare, &track.weight}}, {"parts", "clip"});
  object.expect(fields["clip"] != nullptr, R"(given a "clip")");
  track.cues = read_clip_cues(fields, folder);
  for (const Entry& part : fields.several("parts")) track.parts.push_back(part.text());
  object.expect(std::ranges::all_of(track.cues, [](const ClipCue& cue) { return cue.path.empty(); }),
                R"(without a "path": only the character's own "clip" moves it over the ground)");
  return track;
}

ShotSound read_sound(const Fields& fields, const std::string& source, const std::filesystem::path& folder) {
  ShotSound sound{read_path(fields.needed(source), folder)};
  if (const Entry* start = fields["start"]) sound.start = read_frames(*start, -limits::kFrames);
  if (const Entry* volume = fields["volume"]) sound.volume = read_quantity(*volume, Quantity::kAmount).x();
  return sound;
}

SpokenLine read_spoken_line(const Entry& item, const std::filesystem::path& folder) {
  if (item.value.is_string()) return {{read_path(item, folder)}};
  const Fields fields(item, {"sound", "start", "volume", "cues"});
  const Entry* const cues = fields["cues"];
  return {read_sound(fields, "sound", folder),
          cues == nullptr || cues->value.is_null() ? std::filesystem::path() : read_path(*cues, folder)};
}

Viseme read_shape_key(const std::string& key, const Entry& entry) {
  if (const std::optional<Viseme> shape = viseme_named(key)) return *shape;
  entry.reject_key("A, B, C, D, E, F, G, H, X");
}

MouthPlan read_mouth(const Entry& object) {
  MouthPlan plan;
  const Fields fields(object, {"part", "drawings", "jaw", "angle", "morphs"});
  if (const Entry* part = fields["part"]) plan.part = part->text();
  if (const Entry* jaw = fields["jaw"]) plan.jaw = jaw->text();
  if (const Entry* angle = fields["angle"]) plan.jaw_angle = angle->number();
  if (const Entry* drawings = fields["drawings"]) {
    for (const auto& [key, name] : drawings->members()) plan.drawings[read_shape_key(key, name)] = name.text();
  }
  if (const Entry* morphs = fields["morphs"]) {
    for (const auto& [key, weights] : morphs->members()) {
      for (const auto& [name, weight] : weights.members())
        plan.morphs[read_shape_key(key, weights)][name] = weight.number();
    }
  }
  return plan;
}

}  // namespace

std::pair<int, int> read_trim(const Entry& entry) {
  entry.expect(entry.value.is_array() && entry.value.size() == 2, "a first and a last frame, such as [10, 48]");
  const int first = read_frames(entry.list()[0]);
  return {first, read_frames(entry.list()[1], first)};
}

std::vector<ShotSound> read_sounds(const Fields& fields, const std::filesystem::path& folder) {
  const std::vector<Entry> items = fields.several("sound");
  return mapped(items, [&](const Entry& item) {
    return item.value.is_string() ? ShotSound{read_path(item, folder)}
                                  : read_sound(Fields(item, {"file", "start", "volume"}), "file", folder);
  });
}

Acting read_acting(const Fields& fields, const std::filesystem::path& folder, KeyReader& keys) {
  Acting acting;
  acting.plays_first_clip = fields["clip"] == nullptr;
  acting.tracks[0].cues = read_clip_cues(fields, folder);
  for (const Entry& track : fields.several("tracks")) acting.tracks.push_back(read_clip_track(track, folder, keys));
  for (const Entry& line : fields.several("lines")) acting.lines.push_back(read_spoken_line(line, folder));
  std::ranges::stable_sort(acting.lines, {}, [](const SpokenLine& line) { return line.sound.start; });
  if (const Entry* mouth = fields["mouth"])
    acting.mouth = mouth->value.is_null() ? std::nullopt : std::optional(read_mouth(*mouth));
  return acting;
}

}  // namespace pegbar::formats
