#include "formats/keyed_clip.hpp"

#include "core/error.hpp"
#include "formats/typed_fields.hpp"

namespace pegbar::formats {
namespace {

constexpr int kClipVersion = 1;

std::vector<std::string> names_in(const Fields& fields, const std::string& key) {
  std::vector<std::string> names;
  for (const Entry& name : fields.several(key)) names.push_back(name.text());
  return names;
}

PivotEdit read_pivot_edit(const Entry& item, bool turns) {
  const Fields fields(item, turns ? std::vector<std::string_view>{"pivot", "part", "by"}
                                  : std::vector<std::string_view>{"pivot", "part"});
  PivotEdit edit;
  if (const Entry* pivot = fields["pivot"])
    edit.pivot = pivot->value.is_array() ? PivotName(read_pair(*pivot)) : pivot->text();
  if (const Entry* part = fields["part"]) edit.part = part->text();
  if (turns) edit.by = fields.needed("by").number();
  return edit;
}

DragEdit read_drag(const Entry& item) {
  const Fields fields(item, {"part", "from", "to", "by", "angle", "pins", "sweeps"});
  DragEdit drag;
  drag.part = fields.needed("part").text();
  if (const Entry* from = fields["from"]) drag.from = read_pair(*from);
  if (const Entry* by = fields["by"]) drag.by = read_pair(*by);
  if (fields["to"] != nullptr || fields["by"] == nullptr) drag.to = read_pair(fields.needed("to"));
  if (const Entry* angle = fields["angle"]) drag.angle = angle->number();
  if (const Entry* sweeps = fields["sweeps"]) drag.sweeps = read_frames(*sweeps);
  if (fields["pins"] != nullptr) drag.pins = names_in(fields, "pins");
  return drag;
}

PoseEdits read_pose(const Fields& fields) {
  PoseEdits pose;
  if (fields["plant"] != nullptr) pose.plant = names_in(fields, "plant");
  if (const Entry* like = fields["like"]) pose.like = read_frames(*like);
  if (const Entry* angles = fields["angles"]) {
    for (const auto& [pin, angle] : angles->members()) pose.angles[pin] = angle.number();
  }
  if (const Entry* place = fields["place"]) pose.place = read_pair(*place);
  if (const Entry* move = fields["move"]) pose.move = read_pair(*move);
  for (const Entry& turn : fields.several("turn")) pose.turns.push_back(read_pivot_edit(turn, true));
  for (const Entry& drag : fields.several("drag")) pose.drags.push_back(read_drag(drag));
  if (const Entry* flip = fields["flip"]; flip != nullptr && flip->value.is_boolean()) {
    pose.flips.resize(flip->flag() ? 1 : 0);
  } else {
    for (const Entry& side : fields.several("flip")) pose.flips.push_back(read_pivot_edit(side, false));
  }
  if (const Entry* ease = fields["ease"]) pose.ease = read_easing(*ease);
  if (const Entry* on = fields["on"]) pose.on = read_frames(*on);
  if (const Entry* hold = fields["hold"]) pose.hold = read_frames(*hold, 0);
  return pose;
}

ClipKey read_key(const Entry& item) {
  const Fields fields(item, {"frame", "plant", "like", "angles", "place", "move", "turn", "drag", "flip", "ease", "on",
                             "hold", "show", "over", "under"});
  ClipKey key{read_frames(fields.needed("frame"))};
  std::size_t looks = 0;
  for (const auto& [name, pairs] : {std::pair("show", &key.show), {"over", &key.over}, {"under", &key.under}}) {
    const Entry* given = fields[name];
    if (given == nullptr) continue;
    ++looks;
    for (const auto& [part, other] : given->members())
      (*pairs)[part] = pairs == &key.show ? other.text_or_null() : other.text();
  }
  // A key that only swaps or reorders does not break the in-betweens that pass through it.
  if (looks == 0 || item.value.size() > looks + 1) key.pose = read_pose(fields);
  return key;
}

KeyedClip read_keyed(const Entry& root) {
  const Fields fields(root, {"version", "fps", "frames", "ease", "on", "keys"});
  KeyedClip clip;
  if (const Entry* rate = fields["fps"]) clip.rate = static_cast<float>(read_rate(*rate));
  if (const Entry* ease = fields["ease"]) clip.ease = read_easing(*ease);
  if (const Entry* on = fields["on"]) clip.on = read_frames(*on);
  for (const Entry& item : fields.several("keys")) clip.keys.push_back(read_key(item));
  if (clip.keys.empty()) throw InputError(R"(has no "keys"; add some)");
  std::ranges::stable_sort(clip.keys, {}, &ClipKey::frame);
  const ClipKey& last = clip.keys.back();
  clip.frames = fields["frames"] != nullptr ? read_frames(fields.needed("frames"))
                                            : last.frame + (last.pose ? last.pose->hold : 0);
  if (clip.frames < last.frame) {
    throw InputError(R"(has a key at frame {}, past its {} "frames"; raise that)", last.frame, clip.frames);
  }
  return clip;
}

}  // namespace

bool names_a_keyed_clip(const std::filesystem::path& file) {
  return is_json_of_kind(file, "clip");
}

KeyedClip read_keyed_clip(const std::filesystem::path& file) {
  KeyedClip clip = read_typed(file, "clip", kClipVersion, read_keyed);
  clip.name = file.stem().stem();
  return clip;
}

}  // namespace pegbar::formats
