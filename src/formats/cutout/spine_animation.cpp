#include <numeric>

#include "core/lists.hpp"
#include "formats/cutout/readers.hpp"

namespace pegbar::formats::cutouts {
namespace {

// Spine plays a curve as this many straight pieces, and that is the motion that its animator approved.
constexpr int kSpineChords = 10;

/// Times are saved to four places, so a key on a frame of this rate is put back on it.
float on_the_beat(float time) {
  constexpr double kBeats = 600;  // A second: 24, 25, 30 and 60 all go into it.
  const double nearest = std::round(time * kBeats) / kBeats;
  return std::abs(nearest - time) < 6e-5 ? static_cast<float>(nearest) : time;
}

class SpineAnimationReader {
 public:
  SpineAnimationReader(const SpineIndex& index, Assembly& assembly)
      : index_(index), assembly_(assembly), rig_(assembly.rig) {}

  cutout::Animation read(const Entry& entry) && {
    animation_.name = entry.path;
    for (const auto& [name, timelines] : entry.members("bones")) {
      for (const auto& [type, keys] : timelines.members()) read_bone(index_.bones.of(name, timelines), type, keys);
    }
    for (const auto& [name, timelines] : entry.members("slots")) {
      for (const auto& [type, keys] : timelines.members()) read_slot(index_.slots.of(name, timelines), type, keys);
    }
    read_constraints(entry);
    read_deforms(entry);
    for (const char* spelling : {"drawOrder", "draworder"}) {
      if (const std::optional<Entry> keys = entry.find(spelling)) read_orders(*keys);
    }
    for (const Entry& event : entry.list("events")) {
      assembly_.warn("events are left out");
      animation_.duration = std::max(animation_.duration, on_the_beat(event.number("time", 0)));
    }
    for (cutout::Timeline& timeline : animation_.timelines) timeline.chords = kSpineChords;
    return std::move(animation_);
  }

 private:
  using Values = std::function<std::vector<float>(const Entry&)>;

  /// From 4.0 a curve has its own times and values for each dial, which `add` reads.
  static std::vector<Beat> beats_of(const Entry& keys, const Values& values, bool stepped = false) {
    std::vector<Beat> beats;
    for (const Entry& key : keys.list()) {
      Beat& beat = beats.emplace_back(on_the_beat(key.number("time", 0)), values(key));
      const std::optional<Entry> curve = key.find("curve");
      beat.easing.stepped = stepped || (curve && curve->value == "stepped");
      if (curve && curve->value.is_number()) {
        beat.easing.handles = {{curve->number(), key.number("c2", 0)}, {key.number("c3", 1), key.number("c4", 1)}};
      }
    }
    return beats;
  }

  /// Each dial is keyed to its `scale` times the value, plus its `base`. Those after the first `smooth` are stepped.
  void add(int first, const Entry& keys, std::vector<Beat> beats, const Vec2& scale = Vec2::Ones(),
           const Vec2& base = Vec2::Zero(), int smooth = cutout::kInherit) {
    const auto dialled = [&](int value, float given) { return value < 2 ? scale[value] * given + base[value] : given; };
    for (Beat& beat : beats) {
      for (int value = 0; value < count(beat.values); ++value) beat.values[value] = dialled(value, beat.values[value]);
    }
    const std::vector<Entry> entries = keys.list();
    assembly_.add_timelines(animation_, first, beats, [&](int beat, int value, cutout::Key& key) {
      key.stepped = key.stepped || value >= smooth;
      const std::optional<Entry> curve = entries[beat].find("curve");
      if (key.stepped || !curve || !curve->value.is_array()) return;
      const std::vector<float> numbers = curve->numbers();
      const int at = 4 * value;
      curve->expect(count(numbers) >= at + 4, "four numbers for each value of the key");
      key.handles = {{numbers[at], dialled(value, numbers[at + 1])},
                     {numbers[at + 2], dialled(value, numbers[at + 3])}};
    });
  }

  void read_bone(int bone, const std::string& type, const Entry& keys) {
    const int dials = rig_.bones[bone].dials;
    if (type == "inherit") {
      const auto mode = [](const Entry& key) { return std::vector{static_cast<float>(spine_inherit(key))}; };
      return add(dials + cutout::kInherit, keys, beats_of(keys, mode, true));
    }
    const bool scales = type.starts_with("scale");
    int first = dials + (scales ? cutout::kScaleX : cutout::kX);
    if (type.starts_with("shear")) first = dials + cutout::kShearX;
    if (type == "rotate") first = dials + cutout::kRotation;
    if (first == dials && !type.starts_with("translate")) return assembly_.warn("'" + type + "' keys are not played");
    if (type.ends_with('y')) ++first;

    const float unmoved = scales ? 1 : 0;
    const bool is_single = type == "rotate" || type.ends_with('x') || type.ends_with('y');
    std::vector<Beat> beats = beats_of(keys, [&](const Entry& key) {
      return is_single ? std::vector{key.number("value", key.number("angle", unmoved))}
                       : std::vector{key.number("x", unmoved), key.number("y", unmoved)};
    });
    for (int i = 1; index_.is_old && type == "rotate" && i < count(beats); ++i) {
      beats[i].values[0] = beats[i - 1].values[0] + std::remainder(beats[i].values[0] - beats[i - 1].values[0], 360.0F);
    }
    const Vec2 setup(rig_.dials[first], rig_.dials[first + 1]);
    add(first, keys, std::move(beats), scales ? setup : Vec2::Ones(), scales ? Vec2::Zero() : setup);
  }

  void read_slot(int index, const std::string& type, const Entry& keys) {
    const cutout::Slot& slot = rig_.slots[index];
    if (type == "attachment") {
      const auto shown = [&](const Entry& key) { return std::vector{place_of_attachment(slot, key.text("name", ""))}; };
      return add(slot.dials + cutout::kShown, keys, beats_of(keys, shown, true));
    }
    if (type == "alpha") return add_single(slot.dials + cutout::kAlpha, keys, "value");
    const bool has_dark = type == "twoColor" || type.ends_with('2');
    if (!has_dark && type != "color" && !type.starts_with("rgb"))
      return assembly_.warn("'" + type + "' keys are not played");
    if (has_dark) assembly_.warn("the dark colours of two-colour tints are not applied");
    add(slot.dials + cutout::kRed, keys, beats_of(keys, [&](const Entry& key) {
          const Vec4 colour = spine_colour(key, has_dark ? "light" : "color");
          return std::vector(colour.data(), colour.data() + (type == "rgb" || type == "rgb2" ? 3 : 4));
        }));
  }

  void add_single(int dial, const Entry& keys, const std::string& older_name) {
    add(dial, keys,
        beats_of(keys, [&](const Entry& key) { return std::vector{key.number("value", key.number(older_name, 0))}; }));
  }

  void read_constraints(const Entry& entry) {
    using Kind = cutout::Constraint::Kind;
    const auto dials_of = [&](Kind kind, const std::string& name, const Entry& user) {
      return index_.constraints[static_cast<int>(kind)].of(name, user);
    };
    const auto mixes = [&](Kind kind, const Entry& keys) {
      return beats_of(keys, [&](const Entry& key) { return spine_mixes(key, kind); });
    };
    for (const auto& [name, keys] : entry.members("ik")) {
      add(dials_of(Kind::kIk, name, keys), keys, mixes(Kind::kIk, keys), Vec2::Ones(), Vec2::Zero(), cutout::kBend);
    }
    for (const auto& [name, keys] : entry.members("transform")) {
      add(dials_of(Kind::kTransform, name, keys), keys, mixes(Kind::kTransform, keys));
    }
    for (const auto& [name, timelines] : entry.members(entry.find("paths") ? "paths" : "path")) {
      const int dials = dials_of(Kind::kPath, name, timelines);
      for (const auto& [type, keys] : timelines.members()) {
        if (type == "mix") add(dials, keys, mixes(Kind::kPath, keys));
        if (type == "position") add_single(dials + cutout::kPosition, keys, type);
        if (type == "spacing") add_single(dials + cutout::kSpacing, keys, type);
      }
    }
  }

  void read_deforms(const Entry& entry) {
    for (const auto& [skin, slots] : entry.members(entry.find("deform") ? "deform" : "attachments")) {
      for (const auto& [slot, attachments] : slots.members()) {
        for (const auto& [name, timelines] : attachments.members()) {
          const std::optional<Entry> keys = timelines.value.is_array() ? timelines : timelines.find("deform");
          const auto users = index_.deformed.find({skin, slot, name});
          if (keys && users != index_.deformed.end()) read_deform(*keys, users->second);
        }
      }
    }
  }

  void read_deform(const Entry& keys, const std::vector<DrawingAt>& users) {
    const int pulls = count(rig_.slots[users[0].slot].attachments[users[0].attachment].pulls);
    if (pulls == 0) return;
    std::vector<Beat> beats = beats_of(keys, [&](const Entry& key) { return deform_offsets(key, 2 * pulls); });
    const std::vector<Entry> entries = keys.list();
    for (int i = 0; i + 1 < count(beats); ++i) {
      const std::optional<Entry> curve = entries[i].find("curve");
      const float span = beats[i + 1].time - beats[i].time;
      if (!curve || !curve->value.is_array() || span <= 0) continue;
      const std::vector<float> numbers = curve->numbers();
      curve->expect(numbers.size() == 4, "four numbers");
      for (const int at : {0, 2})
        beats[i].easing.handles.emplace_back((numbers[at] - beats[i].time) / span, numbers[at + 1]);
    }
    assembly_.add_deforms(animation_, users, std::move(beats));
  }

  void read_orders(const Entry& keys) {
    std::vector<int> slots(rig_.slots.size());
    std::ranges::iota(slots, 0);
    const auto moves = [&](const Entry& key) {
      std::vector<float> pairs;
      for (const Entry& move : key.list("offsets")) {
        pairs.insert(pairs.end(), {static_cast<float>(index_.slots.of(move.at("slot"))), move.number("offset", 0)});
      }
      return pairs;
    };
    assembly_.add_orders(animation_, slots, beats_of(keys, moves), keys);
  }

  const SpineIndex& index_;
  Assembly& assembly_;
  const cutout::Rig& rig_;
  cutout::Animation animation_;
};

}  // namespace

cutout::Animation read_spine_animation(const Entry& entry, const SpineIndex& index, Assembly& assembly) {
  return SpineAnimationReader(index, assembly).read(entry);
}

}  // namespace pegbar::formats::cutouts
