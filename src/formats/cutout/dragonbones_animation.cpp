#include "formats/cutout/readers.hpp"

namespace pegbar::formats::cutouts {
namespace {

/// A frame with no tween holds. "tweenEasing" is 0 for linear, down to -1 for easing in, up to 1 for easing out, and on
/// to 2 for both.
Easing tween_of(const Entry& frame) {
  Easing easing;
  const std::vector<float> curve = frame.numbers("curve");
  for (int i = 0; i + 1 < count(curve); i += 2) easing.handles.emplace_back(curve[i], curve[i + 1]);
  frame.expect(curve.empty() || curve.size() % 6 == 4, "a frame whose curve has two handles between each two points");
  if (!curve.empty()) return easing;
  easing.stepped = !frame.find("tweenEasing");
  const float ease = frame.number("tweenEasing", 0);
  const Vec2 lean = ease > 1 ? Vec2(1 - ease, ease - 1) : Vec2(ease, ease);
  if (ease != 0) easing.handles = {Vec2(1, 1 + lean[0]) / 3, Vec2(2, 2 + lean[1]) / 3};
  return easing;
}

class TimelineReader {
 public:
  TimelineReader(const Armature& armature, Assembly& assembly)
      : armature_(armature), assembly_(assembly), rig_(assembly.rig) {}

  cutout::Animation read(const Entry& entry) && {
    animation_.name = entry.text("name", "");
    animation_.plays = static_cast<int>(entry.number("playTimes", 1));
    length_ = entry.number("duration", 1) / armature_.rate;
    for (const Entry& timeline : entry.list("bone")) read_bone(timeline);
    for (const Entry& timeline : entry.list("slot")) read_slot(timeline);
    for (const Entry& timeline : entry.list("ffd")) read_deform(timeline);
    for (const Entry& timeline : entry.list("ik")) read_ik(timeline);
    if (const std::optional<Entry> order = entry.find("zOrder")) {
      const auto moves = [](const Entry& frame) { return frame.numbers("zOrder"); };
      assembly_.add_orders(animation_, armature_.slot_order, beats_of(order->list("frame"), moves), *order);
    }
    if (!entry.list("frame").empty()) assembly_.warn("events and sounds are left out");
    if (!entry.list("timeline").empty()) assembly_.warn("the timelines of DragonBones 5.6 are not played");
    for (const Armature& inner : armature_.nested) cue(inner, entry);
    animation_.duration = std::max(length_, 0.0F);
    return std::move(animation_);
  }

 private:
  template <class Values>
  [[nodiscard]] std::vector<Beat> beats_of(const std::vector<Entry>& frames, const Values& values) const {
    std::vector<Beat> beats;
    double elapsed = 0;
    for (const Entry& frame : frames) {
      beats.emplace_back(static_cast<float>(elapsed / armature_.rate), values(frame), tween_of(frame));
      elapsed += std::max(frame.number("duration", 1), 0.0F);
    }
    // A last frame that tweens leads back to the first.
    if (beats.size() > 1 && !beats.back().easing.stepped && beats.back().time < length_) {
      beats.push_back({length_, beats.front().values});
    }
    return beats;
  }

  void read_bone(const Entry& timeline) {
    const int dials = rig_.bones[armature_.bones.of(timeline.at("name"))].dials;
    const auto setup = [&](int dial) { return rig_.dials[dials + dial]; };
    const auto add = [&](int dial, const char* list, const auto& values) {
      assembly_.add_timelines(animation_, dials + dial, beats_of(timeline.list(list), values));
    };
    add(cutout::kX, "translateFrame", [&](const Entry& frame) {
      return std::vector{setup(cutout::kX) + frame.number("x", 0), setup(cutout::kY) - frame.number("y", 0)};
    });
    add(cutout::kScaleX, "scaleFrame", [&](const Entry& frame) {
      return std::vector{setup(cutout::kScaleX) * frame.number("x", 1), setup(cutout::kScaleY) * frame.number("y", 1)};
    });
    add(cutout::kShearY, "rotateFrame",
        [&](const Entry& frame) { return std::vector{setup(cutout::kShearY) - frame.number("skew", 0)}; });

    const std::vector<Entry> frames = timeline.list("rotateFrame");
    std::vector<Beat> turns = beats_of(
        frames, [&](const Entry& frame) { return std::vector{setup(cutout::kRotation) - frame.number("rotate", 0)}; });
    for (int i = 1; i < count(turns); ++i) {
      const float rings = -std::round(frames[i - 1].number("clockwise", 0));
      const float way = std::copysign(1.0F, rings);
      float turn = std::remainder(turns[i].values[0] - turns[i - 1].values[0], 360.0F);
      if (rings != 0) turn += 360 * (turn * way < 0 ? rings : rings - way);
      turns[i].values[0] = turns[i - 1].values[0] + turn;
    }
    assembly_.add_timelines(animation_, dials + cutout::kRotation, turns);
    if (timeline.number("scale", 1) != 1 || timeline.number("offset", 0) != 0 || timeline.find("frame")) {
      assembly_.warn("a timeline's own scale, offset and combined frames are not played");
    }
  }

  [[nodiscard]] std::vector<Beat> displays_of(const Entry& timeline) const {
    std::vector<Beat> beats = beats_of(timeline.list("displayFrame"),
                                       [](const Entry& frame) { return std::vector{frame.number("value", 0)}; });
    for (Beat& beat : beats) beat.easing = {.stepped = true};
    return beats;
  }

  void read_slot(const Entry& timeline) {
    const int dials = rig_.slots[armature_.slots.of(timeline.at("name"))].dials;
    assembly_.add_timelines(animation_, dials + cutout::kShown, displays_of(timeline));
    assembly_.add_timelines(animation_, dials + cutout::kRed,
                            beats_of(timeline.list("colorFrame"), [&](const Entry& frame) {
                              const Vec4 colour = dragonbones_colour(frame, assembly_);
                              return std::vector(colour.data(), colour.data() + 4);
                            }));
  }

  void read_deform(const Entry& timeline) {
    const auto found = armature_.meshes.find({timeline.at("slot").text(), timeline.at("name").text()});
    if (found == armature_.meshes.end()) return;
    const auto& [users, to_bones] = found->second;
    const cutout::Attachment& mesh = rig_.slots[users[0].slot].attachments[users[0].attachment];
    assembly_.add_deforms(animation_, users, beats_of(timeline.list("frame"), [&](const Entry& frame) {
                            const std::vector<float> offsets = deform_offsets(frame, 2 * mesh.vertices());
                            std::vector<float> pulled;
                            for (int i = 0; i < count(to_bones); ++i) {
                              const Vec2 offset =
                                  to_bones[i].cast<float>() * Vec2(&offsets[2UL * mesh.pulls[i].vertex]);
                              pulled.append_range(offset);
                            }
                            return pulled;
                          }));
  }

  void read_ik(const Entry& timeline) {
    const auto values = [](const Entry& frame) {
      return std::vector<float>{frame.number("weight", 1), 0, dragonbones_bend(frame)};
    };
    assembly_.add_timelines(
        animation_, armature_.constraints.of(timeline.at("name")), beats_of(timeline.list("frame"), values),
        [](int, int value, cutout::Key& key) { key.stepped = key.stepped || value == cutout::kBend; });
  }

  /// A nested armature starts its clip each time that it is shown, or is told to by the frame that shows it.
  void cue(const Armature& inner, const Entry& entry) {
    const auto own = static_cast<float>(inner.shown_as.attachment);
    std::vector<Beat> shown{{0, {rig_.dials[rig_.slots[inner.shown_as.slot].dials + cutout::kShown]}}};
    std::vector<Entry> frames;
    for (const Entry& timeline : entry.list("slot")) {
      if (armature_.slots.of(timeline.at("name")) != inner.shown_as.slot || !timeline.find("displayFrame")) continue;
      shown = displays_of(timeline);
      frames = timeline.list("displayFrame");
    }
    const std::vector<Entry> clips = inner.entry.list("animation");
    std::size_t playing = animation_.cues.size();
    for (int i = 0; i < count(shown); ++i) {
      const std::string told = i < count(frames) ? played_by(frames[i].list("actions")) : "";
      if (told.empty() && i > 0 && shown[i].values == shown[i - 1].values) continue;
      if (playing < animation_.cues.size()) animation_.cues[playing++].end = shown[i].time;
      const auto clip = std::ranges::find(clips, told.empty() ? inner.default_clip : told,
                                          [](const Entry& one) { return one.text("name", ""); });
      if (shown[i].values[0] != own || clip == clips.end()) continue;
      animation_.cues.push_back(TimelineReader(inner, assembly_).read(*clip));
      animation_.cues.back().start = shown[i].time;
    }
  }

  const Armature& armature_;
  Assembly& assembly_;
  const cutout::Rig& rig_;
  cutout::Animation animation_;
  float length_ = 0;
};

}  // namespace

std::string played_by(const std::vector<Entry>& actions) {
  for (const Entry& action : actions) {
    const std::string name = action.text("gotoAndPlay", action.number("type", 0) == 0 ? action.text("name", "") : "");
    if (!name.empty()) return name;
  }
  return "";
}

cutout::Animation read_dragonbones_animation(const Entry& entry, const Armature& armature, Assembly& assembly) {
  return TimelineReader(armature, assembly).read(entry);
}

}  // namespace pegbar::formats::cutouts
