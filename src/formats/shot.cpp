#include "formats/shot.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "formats/typed_fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::formats {
namespace {

constexpr int kShotVersion = 1;

enum class Quantity { kNumber, kSize, kAmount, kShare, kAngleOfView, kPlace, kColour, kSwitch };

/// Something that can be keyed, and where its keys go.
struct Property {
  std::string_view name;
  Quantity quantity;
  Keyed* keyed;
};

Vec4 read_quantity(const Entry& entry, Quantity quantity) {
  using enum Quantity;
  if (quantity == kColour) return entry.colour();
  if (quantity == kSwitch) return {entry.flag() ? 1.0F : 0.0F, 0, 0, 0};
  if (quantity == kPlace) {
    entry.expect(entry.value.is_array() && entry.value.size() == 3, "three numbers, such as [0, 1, -2]");
    return Vec3(entry.numbers().data()).homogeneous();
  }
  const float number = quantity == kSize ? read_positive(entry) : entry.number();
  entry.expect(quantity != kAmount || number >= 0, "0 or more");
  entry.expect(quantity != kShare || (number >= 0 && number <= 1), "from 0 to 1");
  entry.expect(quantity != kAngleOfView || (number >= 0.1F && number <= 170), "from 0.1 to 170 degrees");
  return {number, 0, 0, 0};
}

class ShotReader {
 public:
  explicit ShotReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Shot read(const Entry& root) && {
    const Fields fields(root, {"version", "fps", "frames", "size", "background", "sound", "ease", "camera", "screen",
                               "planes", "characters"});
    if (const Entry* rate = fields["fps"]) {
      read_rate(*rate);
      shot_.rate = rate->value.get<double>();
    }
    if (const Entry* frames = fields["frames"]) shot_.frames = read_frames(*frames);
    if (const Entry* size = fields["size"]) {
      const Vec2 sides = read_pair(*size);
      size->expect(sides.minCoeff() >= 1 && sides.maxCoeff() <= limits::kImageSide,
                   fmt::format("from 1 to {} pixels a side", limits::kImageSide));
      shot_.size = {cvRound(sides.x()), cvRound(sides.y())};
    }
    if (const Entry* background = fields["background"]) shot_.background = image::pixel_of(255 * background->colour());
    if (const Entry* sound = fields["sound"]) shot_.sound = read_path(*sound, folder_);
    if (const Entry* ease = fields["ease"]) ease_ = read_easing(*ease);
    if (const Entry* camera = fields["camera"]) read_camera(*camera);
    if (const Entry* screen = fields["screen"]) read_screen(*screen);
    for (const Entry& plane : fields.several("planes")) read_plane(plane);
    for (const Entry& character : fields.several("characters")) read_character(character);
    if (shot_.planes.empty() && shot_.characters.empty() && !shot_.screen) {
      throw InputError(R"(has nothing to show; add "planes" or "characters")");
    }
    return std::move(shot_);
  }

 private:
  /// Reads the properties that an object sets or keys, and gives all its members, which may also be the `others`.
  Fields read_properties(const Entry& object, const std::vector<Property>& properties,
                         std::vector<std::string_view> others) {
    std::vector<std::string_view> in_keys = mapped(properties, &Property::name);
    others.append_range(in_keys);
    others.emplace_back("keys");
    in_keys.insert(in_keys.end(), {"frame", "ease"});
    Fields fields(object, others);
    const std::vector<Entry> items = fields.several("keys");
    const std::vector<Fields> keys = mapped(items, [&](const Entry& item) { return Fields(item, in_keys); });
    for (const Property& property : properties) {
      const std::string name(property.name);
      std::map<int, Keyed::Key> by_frame;
      for (const Fields& key : keys) {
        const int frame = read_frames(key.needed("frame"));
        shot_.last_key = std::max(shot_.last_key, frame);
        const Entry* value = key[name];
        if (value == nullptr) continue;
        Easing ease = key["ease"] != nullptr ? read_easing(key.needed("ease")) : ease_;
        ease.stepped = ease.stepped || property.quantity == Quantity::kSwitch;
        if (!by_frame.try_emplace(frame, frame, read_quantity(*value, property.quantity), ease).second) {
          throw InputError("{} is keyed twice at frame {}; remove one", value->path, frame);
        }
      }
      if (const Entry* value = fields[name]) by_frame.try_emplace(1, 1, read_quantity(*value, property.quantity));
      if (by_frame.empty()) continue;
      if (property.quantity == Quantity::kSwitch) by_frame.try_emplace(1);
      property.keyed->keys = mapped(by_frame, [](const auto& entry) { return entry.second; });
    }
    return fields;
  }

  void read_camera(const Entry& object) {
    using enum Quantity;
    ShotCamera& camera = shot_.camera;
    const Fields fields = read_properties(object,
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
    read_properties(object,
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
    Fields fields = read_properties(object,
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

  void read_plane(const Entry& object) {
    ShotPlane& plane = shot_.planes.emplace_back();
    const Fields fields = read_staging(object, plane.staging, {"image", "height", "origin"});
    plane.image = read_path(fields.needed("image"), folder_);
    if (const Entry* height = fields["height"]) plane.height = read_positive(*height);
    if (const Entry* origin = fields["origin"]) plane.origin = read_pair(*origin);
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
  Easing ease_;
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
