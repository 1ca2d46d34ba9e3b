#include "builders/cutout/moment.hpp"

#include <numeric>

#include "builders/cutout/armature.hpp"
#include "core/easing.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "rig/thin.hpp"

namespace pegbar::cutout {
namespace {

// Samples a second: every frame at 24, 30 and 60, and fine enough that a limb which turns fast keeps its length.
constexpr double kSampleRate = 120;

// A nested clip's own time is a difference of floats, and must not fall short of a key.
constexpr float kCueSlack = 1e-5F;

void turn_dials(const Animation& animation, float seconds, std::vector<float>& dials) {
  for (const Timeline& timeline : animation.timelines) {
    const auto next = std::ranges::upper_bound(timeline.keys, seconds, {}, &Key::time);
    if (next == timeline.keys.begin()) continue;
    const Key& key = next[-1];
    const bool holds = key.stepped || next == timeline.keys.end() || seconds == key.time;
    dials[timeline.dial] =
        holds ? key.value
              : bezier_at({key.time, key.value}, key.handles, {next->time, next->value}, seconds, timeline.chords);
  }
  for (const Animation& cue : animation.cues) {
    if (seconds < cue.start || seconds >= cue.end) continue;
    const float elapsed = seconds - cue.start + kCueSlack;
    const bool repeats = cue.duration > 0 && (cue.plays <= 0 || elapsed < cue.duration * static_cast<float>(cue.plays));
    turn_dials(cue, repeats ? std::fmod(elapsed, cue.duration) : std::min(elapsed, cue.duration), dials);
  }
}

void place_slots(const Rig& rig, Moment& moment) {
  std::vector<std::vector<float>> orders;  // A host's, then the slot's own.
  for (const Slot& slot : rig.slots) {
    SlotState state{rig.bones[slot.bone].active ? shown_in(slot, moment.dials) : kNone, 0,
                    Vec4(&moment.dials[slot.dials])};
    orders.push_back(slot.host == kNone ? std::vector<float>() : orders[slot.host]);
    orders.back().push_back(moment.dials[slot.dials + kOrder]);
    if (slot.host != kNone) {
      if (moment.slots[slot.host].shown != slot.host_showing) state.shown = kNone;
      state.colour.array() *= moment.slots[slot.host].colour.array();
    }
    if (state.shown != kNone) state.colour.array() *= slot.attachments[state.shown].colour.array();
    moment.slots.push_back(state);
  }
  std::vector<int> by_order(orders.size());
  std::ranges::iota(by_order, 0);
  std::ranges::stable_sort(by_order, {}, [&](int slot) -> auto& { return orders[slot]; });
  for (int order = 0; order < count(by_order); ++order) moment.slots[by_order[order]].order = order;
}

/// Those of one playing, which starts at `start` and is cut off at `end`.
void add_key_times(const Animation& animation, float start, float end, std::vector<float>& times) {
  const auto add = [&](float time, bool jumps) {
    if (time > end) return;
    times.push_back(time);
    if (jumps && time > rig::kInstant) times.push_back(time - rig::kInstant);
  };
  add(start, true);
  for (const Timeline& timeline : animation.timelines) {
    for (const Key* before = nullptr; const Key& key : timeline.keys) {
      add(start + key.time, before == nullptr || before->stepped || before->time == key.time);
      before = &key;
    }
  }
  for (const Animation& cue : animation.cues) {
    const float last = std::min(end, start + std::min(cue.end, animation.duration));
    for (int play = 0; (play < cue.plays || cue.plays <= 0) && count(times) < limits::kClipKeys; ++play) {
      const float from = start + cue.start + static_cast<float>(play) * cue.duration;
      if (from > last || (play > 0 && cue.duration * kSampleRate < 1)) break;
      add_key_times(cue, from, last, times);
    }
  }
}

}  // namespace

std::vector<Point2> Moment::vertices(const Attachment& attachment) const {
  return vertices_of(attachment, dials, [&](int bone) { return bones[bone]; });
}

Moment moment_of(const Rig& rig, const Animation& animation, float seconds) {
  Moment moment{rig.dials, {}, {}};
  turn_dials(animation, seconds, moment.dials);
  Armature armature(rig, moment.dials);
  constexpr std::array kSolvers{apply_ik, apply_transform, apply_path};
  for (const Constraint& constraint : rig.constraints) {
    if (constraint.active) kSolvers[static_cast<int>(constraint.kind)](constraint, armature);
  }
  std::vector<int> mounts;
  for (int bone = 0; bone < count(rig.bones); ++bone) {
    const int parent = rig.bones[bone].parent;
    mounts.push_back(armature.is_rootlike(bone) ? parent : mounts[parent]);
    moment.bones.push_back(mounts.back() == kNone ? armature.world(bone)
                                                  : moment.bones[mounts.back()] * armature.world(bone));
    if (!moment.bones.back().matrix().cast<float>().allFinite()) {
      throw InputError("the bone '{}' is scaled or sheared past all measure; check its keys", rig.bones[bone].name);
    }
  }
  place_slots(rig, moment);
  return moment;
}

std::vector<float> sample_times(const Animation& animation) {
  if (animation.duration * kSampleRate > limits::kFrames) {
    throw InputError("the clip '{}' lasts {:.0f} seconds, and the limit is {:.0f}; cut it into shorter clips",
                     animation.name, animation.duration, limits::kFrames / kSampleRate);
  }
  std::vector times{animation.duration};
  for (int beat = 0; beat < animation.duration * kSampleRate; ++beat)
    times.push_back(static_cast<float>(beat / kSampleRate));
  add_key_times(animation, 0, animation.duration, times);
  std::erase_if(times, [](float time) { return time < 0; });
  // Of times that differ only by rounding, the latest is past every key that they stand for.
  std::ranges::sort(times, std::greater());
  const auto repeats =
      std::ranges::unique(times, [](float late, float early) { return late - early < rig::kInstant / 4; });
  times.erase(repeats.begin(), repeats.end());
  std::ranges::reverse(times);
  return times;
}

}  // namespace pegbar::cutout
