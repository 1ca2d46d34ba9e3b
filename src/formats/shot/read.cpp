#include "core/limits.hpp"

#include "core/lists.hpp"
#include "formats/shot/languages.hpp"
#include "formats/shot/sections.hpp"
#include "image/sampling.hpp"

namespace pegbar::formats {
namespace {

constexpr int kShotVersion = 1;

class ShotReader {
 public:
  explicit ShotReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Shot read(const Entry& root) && {
    const Fields fields(
        root, {"version", "fps", "frames", "size", "background", "sound", "ease", "camera", "screen", "planes",
               "drawings", "characters", "props", "languages", "lights", "sky", "fog", "occlusion", "materials"});
    if (const Entry* rate = fields["fps"]) shot_.rate = read_rate(*rate);
    if (const Entry* frames = fields["frames"]) shot_.frames = read_frames(*frames);
    if (const Entry* size = fields["size"]) shot_.size = read_size(*size);
    if (const Entry* background = fields["background"]) shot_.background = image::pixel_of(255 * background->colour());
    shot_.sounds = read_sounds(fields, folder_);
    if (const Entry* ease = fields["ease"]) keys_.ease = read_easing(*ease);
    if (const Entry* camera = fields["camera"]) read_camera(*camera);
    if (const Entry* screen = fields["screen"]) read_screen(*screen);
    shot_.look = read_look(fields, folder_, keys_);
    for (const Entry& plane : fields.several("planes")) read_plane(plane);
    for (const Entry& drawing : fields.several("drawings")) read_drawn(drawing);
    for (const Entry& character : fields.several("characters")) read_character(character, false);
    for (const Entry& prop : fields.several("props")) read_character(prop, true);
    find_holders();
    if (shot_.planes.empty() && shot_.characters.empty() && !shot_.screen && !shot_.look.sky &&
        fields["background"] == nullptr) {
      throw InputError(R"(has nothing to show; add "planes", "drawings", "characters" or "props")");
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
                                      {"aperture", kAmount, &camera.aperture},
                                      {"shutter", kShare, &camera.shutter}},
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
    others.insert(others.end(), {"blend", "lit", "shadows", "held"});
    Fields fields = keys_.read(object,
                               {{"at", kPlace, &staging.at},
                                {"scale", kAmount, &staging.scale},
                                {"turn", kNumber, &staging.turn},
                                {"yaw", kNumber, &staging.yaw},
                                {"pitch", kNumber, &staging.pitch},
                                {"flip", kSwitch, &staging.flip},
                                {"tint", kColour, &staging.tint},
                                {"opacity", kShare, &staging.opacity},
                                {"parallax", kNumber, &staging.parallax}},
                               std::move(others));
    if (const Entry* blend = fields["blend"])
      staging.blend = static_cast<BlendMode>(blend->choice({"normal", "multiply", "screen", "add"}));
    if (const Entry* lit = fields["lit"]) staging.lit = lit->flag();
    if (const Entry* shadows = fields["shadows"]) staging.shadows = read_shadows(*shadows);
    if (fields["held"] != nullptr) staging.holds.clear();
    for (const Entry& item : fields.several("held")) {
      const Hold hold = read_hold(item);
      item.expect(!std::ranges::contains(staging.holds, hold.frame, &Hold::frame), R"(given a "frame" of its own)");
      staging.holds.insert(std::ranges::upper_bound(staging.holds, hold.frame, {}, &Hold::frame), hold);
    }
    return fields;
  }

  static Shadows read_shadows(const Entry& entry) {
    if (entry.value.is_boolean()) return entry.flag() ? Shadows::kBoth : Shadows::kNeither;
    return static_cast<Shadows>(entry.choice({"none", "cast", "catch", "both"}));
  }

  Hold read_hold(const Entry& item) {
    const Fields fields(item, {"frame", "by", "socket", "at", "pitch", "yaw", "turn", "upright", "fade"});
    Hold hold;
    if (const Entry* frame = fields["frame"]) hold.frame = read_frames(*frame);
    keys_.last_key = std::max(keys_.last_key, hold.frame);
    if (fields.needed("by").value.is_null()) return hold;
    hold.holder = count(holders_);
    holders_.push_back(fields.needed("by"));
    hold.socket = fields.needed("socket").text();
    if (const Entry* at = fields["at"]) hold.at = read_quantity(*at, Quantity::kPlace).head<3>();
    for (int axis = 0; const char* const name : {"pitch", "yaw", "turn"})
      hold.angles[axis++] = fields[name] == nullptr ? 0 : fields.needed(name).number();
    if (const Entry* upright = fields["upright"]) hold.upright = upright->flag();
    if (const Entry* fade = fields["fade"]) hold.fade = read_frames(*fade, 0);
    return hold;
  }

  /// A holder may be named before it is read.
  void find_holders() {
    const std::vector<std::string> names = mapped(shot_.characters, &ShotCharacter::name);
    const std::vector<int> found =
        mapped(holders_, [&](const Entry& by) { return read_reference(by, names, "character or prop"); });
    const auto resolve = [&](auto& thing) {
      for (Hold& hold : thing.staging.holds) hold.holder = hold.holder == kNone ? kNone : found[hold.holder];
    };
    std::ranges::for_each(shot_.planes, resolve);
    std::ranges::for_each(shot_.characters, resolve);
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

  /// What a copy may have of its own.
  Fields read_instance(const Entry& object, ShotCharacter& character, std::vector<std::string_view> others) {
    others.insert(others.end(), {"name", "material", "outline"});
    Fields fields = read_staging(object, character.staging, std::move(others));
    if (const Entry* name = fields["name"]) character.name = name->text();
    if (const Entry* outline = fields["outline"]) character.outline = read_quantity(*outline, Quantity::kAmount).x();
    if (const Entry* material = fields["material"]) {
      const std::vector<std::string> names = mapped(shot_.look.materials, &ShotMaterial::name);
      material->expect(!names.empty(), R"(a name from the shot's "materials", and it has none; add it there)");
      using Members = std::vector<std::pair<std::string, Entry>>;
      for (const auto& [own, given] : material->value.is_object() ? material->members() : Members{{"", *material}})
        character.materials[own] = read_reference(given, names, "material");
    }
    return fields;
  }

  void read_character(const Entry& object, bool is_prop) {
    ShotCharacter character;
    character.is_prop = is_prop;
    const Fields fields =
        read_instance(object, character, {"file", "skin", "clip", "tracks", "lines", "mouth", "copies"});
    character.file = read_path(fields.needed("file"), folder_);
    const std::string file_name = character.file.filename();
    if (character.name.empty()) character.name = file_name.substr(0, file_name.find('.'));
    for (const Entry& skin : fields.several("skin")) character.skins.push_back(skin.text());
    character.acting = std::make_shared<Acting>(read_acting(fields, folder_, keys_));
    if (fields["copies"] == nullptr) shot_.characters.push_back(character);
    for (const Entry& copy : fields.several("copies")) {
      if (count(shot_.characters) >= limits::kStagedThings) break;
      read_instance(copy, shot_.characters.emplace_back(character), {});
    }
    if (count(shot_.characters) >= limits::kStagedThings) {
      throw InputError("it has {} characters and props or more, which is the limit; remove some",
                       limits::kStagedThings);
    }
  }

  std::filesystem::path folder_;
  std::vector<Entry> holders_;  ///< Until they are found, holds point to these.
  Shot shot_;
  KeyReader keys_;
};

}  // namespace

bool names_a_shot(const std::filesystem::path& file) {
  return is_json_of_kind(file, "shot");
}

Localised<Shot> read_shot(const std::filesystem::path& file, const std::string& language) {
  return read_localised(file, "shot", kShotVersion, language,
                        [&](const Entry& root) { return ShotReader(file.parent_path()).read(root); });
}

}  // namespace pegbar::formats
