#include "formats/shot.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/keyed_fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::formats {
namespace {

constexpr int kShotVersion = 1;

class ShotReader {
 public:
  explicit ShotReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Shot read(const Entry& root) && {
    const Fields fields(root, {"version", "fps", "frames", "size", "background", "sound", "ease", "camera", "screen",
                               "planes", "drawings", "characters"});
    if (const Entry* rate = fields["fps"]) shot_.rate = read_rate(*rate);
    if (const Entry* frames = fields["frames"]) shot_.frames = read_frames(*frames);
    if (const Entry* size = fields["size"]) shot_.size = read_size(*size);
    if (const Entry* background = fields["background"]) shot_.background = image::pixel_of(255 * background->colour());
    if (const Entry* sound = fields["sound"]) shot_.sound = read_path(*sound, folder_);
    if (const Entry* ease = fields["ease"]) keys_.ease = read_easing(*ease);
    if (const Entry* camera = fields["camera"]) read_camera(*camera);
    if (const Entry* screen = fields["screen"]) read_screen(*screen);
    for (const Entry& plane : fields.several("planes")) read_plane(plane);
    for (const Entry& drawing : fields.several("drawings")) read_drawn(drawing);
    for (const Entry& character : fields.several("characters")) read_character(character);
    if (shot_.planes.empty() && shot_.characters.empty() && !shot_.screen) {
      throw InputError(R"(has nothing to show; add "planes", "drawings" or "characters")");
    }
    shot_.last_key = keys_.last_key;
    return std::move(shot_);
  }

 private:
  void read_camera(const Entry& object) {
    using enum Quantity;
    ShotCamera& camera = shot_.camera;
    const Fields fields = keys_.read(object,
                                     {{"at", kPlace, &camera.at},
                                      {"yaw", kNumber, &camera.yaw},
                                      {"pitch", kNumber, &camera.pitch},
                                      {"roll", kNumber, &camera.roll},
                                      {"fov", kAngleOfView, &camera.fov},
                                      {"height", kSize, &camera.height},
                                      {"focus", kNumber, &camera.focus},
                                      {"aperture", kAmount, &camera.aperture}},
                                     {"lens"});
    if (const Entry* lens = fields["lens"]) camera.orthographic = lens->choice({"perspective", "orthographic"}) == 1;
    if (const Entry* idle = fields[camera.orthographic ? "fov" : "height"]) {
      throw InputError(R"({} does nothing with this "lens"; use "{}")", idle->path,
                       camera.orthographic ? "height" : "fov");
    }
  }

  void read_screen(const Entry& object) {
    using enum Quantity;
    ShadowScreen& screen = shot_.screen.emplace();
    keys_.read(object,
               {{"colour", kColour, &screen.colour},
                {"lamp", kPlace, &screen.lamp},
                {"lamp_size", kAmount, &screen.lamp_size},
                {"brightness", kAmount, &screen.brightness},
                {"flicker", kShare, &screen.flicker},
                {"weave", kShare, &screen.weave}},
               {});
    const auto is_behind = [](const Keyed::Key& key) { return key.value.z() < 0; };
    object.expect(std::ranges::all_of(screen.lamp.keys, is_behind), R"(lit from behind: give its "lamp" a z under 0)");
  }

  Fields read_staging(const Entry& object, Staging& staging, std::vector<std::string_view> others) {
    using enum Quantity;
    others.emplace_back("blend");
    Fields fields = keys_.read(object,
                               {{"at", kPlace, &staging.at},
                                {"scale", kAmount, &staging.scale},
                                {"turn", kNumber, &staging.turn},
                                {"yaw", kNumber, &staging.yaw},
                                {"flip", kSwitch, &staging.flip},
                                {"tint", kColour, &staging.tint},
                                {"opacity", kShare, &staging.opacity},
                                {"parallax", kNumber, &staging.parallax}},
                               std::move(others));
    if (const Entry* blend = fields["blend"])
      staging.blend = static_cast<BlendMode>(blend->choice({"normal", "multiply", "screen", "add"}));
    return fields;
  }

  Fields read_plane(const Entry& object, const std::string& source = "image",
                    std::vector<std::string_view> others = {}) {
    ShotPlane& plane = shot_.planes.emplace_back();
    others.insert(others.begin(), {source, "height", "origin"});
    Fields fields = read_staging(object, plane.staging, std::move(others));
    plane.image = read_path(fields.needed(source), folder_);
    if (const Entry* height = fields["height"]) plane.height = read_positive(*height);
    if (const Entry* origin = fields["origin"]) plane.origin = read_pair(*origin);
    return fields;
  }

  void read_drawn(const Entry& object) {
    const Fields fields = read_plane(object, "file", {"start", "loop", "paper"});
    DrawingCue& cue = shot_.planes.back().drawing.emplace();
    if (const Entry* start = fields["start"]) cue.start = read_frames(*start, -limits::kFrames);
    if (const Entry* loop = fields["loop"]) cue.loop = loop->flag();
    if (const Entry* paper = fields["paper"]) cue.paper = paper->flag();
  }

  [[nodiscard]] ClipCue read_cue(const Entry& item) const {
    ClipCue cue;
    if (item.value.is_string()) {
      const std::string extension = extension_of(item.text());
      const bool is_file = extension == ".json" || extension == ".bvh" || extension == ".glb" || extension == ".gltf";
      return is_file ? ClipCue{"", read_path(item, folder_)} : ClipCue{item.text(), ""};
    }
    const Fields fields(item, {"name", "file", "start", "speed", "loop"});
    if (const Entry* file = fields["file"]) cue.file = read_path(*file, folder_);
    if (cue.file.empty() || fields["name"] != nullptr) cue.name = fields.needed("name").text();
    if (const Entry* start = fields["start"]) cue.start = read_frames(*start, -limits::kFrames);
    if (const Entry* speed = fields["speed"]) cue.speed = read_quantity(*speed, Quantity::kAmount).x();
    if (const Entry* loop = fields["loop"]) cue.loop = loop->flag();
    return cue;
  }

  void read_character(const Entry& object) {
    ShotCharacter& character = shot_.characters.emplace_back();
    const Fields fields = read_staging(object, character.staging, {"file", "skin", "clip"});
    character.file = read_path(fields.needed("file"), folder_);
    for (const Entry& skin : fields.several("skin")) character.skins.push_back(skin.text());
    if (fields["clip"] == nullptr) return;
    std::vector<ClipCue>& cues = character.clips.emplace();
    for (const Entry& item : fields.several("clip")) {
      const ClipCue cue = read_cue(item);
      item.expect(!std::ranges::contains(cues, cue.start, &ClipCue::start), R"(given a "start" of its own)");
      cues.insert(std::ranges::upper_bound(cues, cue.start, {}, &ClipCue::start), cue);
    }
  }

  std::filesystem::path folder_;
  Shot shot_;
  KeyReader keys_;
};

}  // namespace

bool names_a_shot(const std::filesystem::path& file) {
  return is_json_of_kind(file, "shot");
}

Shot read_shot(const std::filesystem::path& file) {
  return read_typed(file, "shot", kShotVersion,
                    [&](const Entry& root) { return ShotReader(file.parent_path()).read(root); });
}

}  // namespace pegbar::formats
