#include "formats/cutout/assembly.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lineage.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace pegbar::formats::cutouts {

void Names::add(const std::string& name, int place) {
  if (!places.emplace(name, place).second) throw InputError("two {}s are named '{}'; rename one", kind, name);
}

int Names::of(const std::string& name, const Entry& user) const {
  const auto found = places.find(name);
  if (found == places.end()) {
    throw InputError("{} names the {} '{}', and there is none; correct the name, or export the skeleton again",
                     user.path, kind, name);
  }
  return found->second;
}

Assembly::Assembly(const std::filesystem::path& path, CutoutChoice wanted)
    : file(path), choice(std::move(wanted)), album(path) {
  rig.name = path.stem();
}

int Assembly::add_dials(const std::vector<float>& values) {
  rig.dials.append_range(values);
  return count(rig.dials) - count(values);
}

void Assembly::warn(const std::string& message) {
  if (!std::ranges::contains(rig.warnings, message)) rig.warnings.push_back(message);
}

int Assembly::add_bone(cutout::Bone bone, const std::vector<float>& dials) {
  if (count(rig.bones) >= limits::kCutoutBones) {
    throw InputError("has over {} bones, the limit; split it into several skeletons", limits::kCutoutBones);
  }
  bone.dials = add_dials(dials);
  rig.bones.push_back(std::move(bone));
  return count(rig.bones) - 1;
}

int Assembly::add_slot(cutout::Slot slot, const Vec4& colour, int order) {
  if (count(rig.slots) >= limits::kCutoutBones) {
    throw InputError("has over {} slots, the limit; split it into several skeletons", limits::kCutoutBones);
  }
  slot.dials = add_dials({colour[0], colour[1], colour[2], colour[3], kNone, static_cast<float>(order)});
  rig.slots.push_back(std::move(slot));
  return count(rig.slots) - 1;
}

int Assembly::add_picture(const std::string& name) {
  if (!choice.pictures) return kNone;
  const auto [place, is_new] = pictures_.try_emplace(name, count(rig.pictures));
  if (is_new) rig.pictures.push_back(album.picture(name));
  return place->second;
}

void Assembly::read_mesh(const Entry& entry, cutout::Attachment& mesh) {
  const std::vector<float> uvs = entry.at("uvs").numbers();
  for (int i = 0; i + 1 < count(uvs); i += 2) mesh.uvs.emplace_back(uvs[i], uvs[i + 1]);
  const Entry triangles = entry.at("triangles");
  const std::vector<int> corners = triangles.indices(count(mesh.uvs));
  triangles.expect(corners.size() % 3 == 0, "three corners for each triangle");
  for (int i = 0; i < count(corners); i += 3) mesh.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
}

void Assembly::add_timelines(cutout::Animation& animation, int first, const std::vector<Beat>& beats,
                             const std::function<void(int, int, cutout::Key&)>& handles) {
  if (beats.empty()) return;
  keys_ += std::ssize(beats) * std::ssize(beats.front().values);
  if (keys_ > limits::kClipKeys) throw InputError("has over {} keys, the limit; export fewer clips", limits::kClipKeys);
  animation.duration = std::max(animation.duration, beats.back().time);
  for (int value = 0; value < count(beats.front().values); ++value) {
    cutout::Timeline& timeline = animation.timelines.emplace_back(first + value);
    for (int i = 0; i < count(beats); ++i) {
      const Vec2 from(beats[i].time, beats[i].values[value]);
      cutout::Key& key = timeline.keys.emplace_back(from.x(), from.y(), beats[i].easing.stepped);
      if (i + 1 == count(beats)) break;
      const Vec2 span = Vec2(beats[i + 1].time, beats[i + 1].values[value]) - from;
      if (span.x() < 0) throw InputError("the keys of '{}' go back in time; put them in order", animation.name);
      for (const Vec2& handle : beats[i].easing.handles) key.handles.emplace_back(from + handle.cwiseProduct(span));
      if (handles) handles(i, value, key);
    }
  }
}

void Assembly::add_deforms(cutout::Animation& animation, const std::vector<DrawingAt>& users, std::vector<Beat> beats) {
  const auto deforms_of = [&](const DrawingAt& at) -> auto& {
    return rig.slots[at.slot].attachments[at.attachment].deforms;
  };
  const std::vector<int> dials = mapped(beats, [&](const Beat& beat) {
    if (std::ranges::all_of(beat.values, [](float offset) { return offset == 0; })) return kNone;
    std::vector<Point2> offsets;
    for (int i = 0; i < count(beat.values); i += 2) offsets.emplace_back(beat.values[i], beat.values[i + 1]);
    const std::vector<cutout::Deform>& known = deforms_of(users.front());
    if (const auto same = std::ranges::find(known, offsets, &cutout::Deform::offsets); same != known.end())
      return same->dial;
    const int dial = add_dials({0});
    for (const DrawingAt& user : users) deforms_of(user).push_back({dial, offsets});
    return dial;
  });
  if (!beats.empty()) animation.duration = std::max(animation.duration, beats.back().time);
  for (const cutout::Deform& deform : deforms_of(users.front())) {
    if (!std::ranges::contains(dials, deform.dial)) continue;
    for (int i = 0; i < count(beats); ++i) beats[i].values = {dials[i] == deform.dial ? 1.0F : 0.0F};
    add_timelines(animation, deform.dial, beats);
  }
}

void Assembly::add_orders(cutout::Animation& animation, const std::vector<int>& slots, const std::vector<Beat>& beats,
                          const Entry& source) {
  std::vector<std::vector<Beat>> by_slot(slots.size());
  for (const Beat& beat : beats) {
    std::vector<int> places(slots.size(), kNone);
    std::vector<bool> taken(slots.size());
    for (int i = 0; i + 1 < count(beat.values); i += 2) {
      const auto from = static_cast<int>(beat.values[i]);
      const int to = from + static_cast<int>(beat.values[i + 1]);
      const bool in_range = std::min(from, to) >= 0 && std::max(from, to) < count(slots);
      source.expect(in_range && !taken[to] && places[from] == kNone, "an order that gives each slot its own place");
      places[from] = to;
      taken[to] = true;
    }
    // The rest keep their order in the places that are left.
    for (int slot = 0, free = 0; slot < count(slots); ++slot) {
      for (; places[slot] == kNone; ++free) places[slot] = taken[free] ? kNone : free;
      by_slot[slot].push_back({beat.time, {static_cast<float>(places[slot])}, {.stepped = true}});
    }
  }
  for (int slot = 0; slot < count(slots); ++slot) {
    add_timelines(animation, rig.slots[slots[slot]].dials + cutout::kOrder, by_slot[slot]);
  }
}

std::vector<Entry> parents_first(const std::vector<Entry>& bones) {
  Names names("bone");
  for (int bone = 0; bone < count(bones); ++bone) names.add(bones[bone].at("name").text(), bone);
  const std::vector<int> parents = mapped(bones, [&](const Entry& bone) {
    const std::string parent = bone.text("parent", "");
    if (parent.empty() || names.places.contains(parent)) return parent.empty() ? kNone : names.places[parent];
    throw InputError("the bone '{}' has the parent '{}', and there is no such bone; correct the name, or add the bone",
                     bone.at("name").text(), parent);
  });
  const Lineage lineage = order_by_descent(parents);
  if (lineage.in_cycle != kNone) {
    throw InputError("the bone '{}' is in a cycle: it descends from itself by way of '{}'; give it another parent",
                     bones[lineage.in_cycle].at("name").text(), bones[lineage.in_cycle].at("parent").text());
  }
  return mapped(lineage.order, [&](int bone) { return bones[bone]; });
}

std::vector<int> choose_skins(const std::vector<std::string>& names, const CutoutChoice& choice) {
  return mapped(choice.skins, [&](const std::string& wanted) {
    auto found = std::ranges::find(names, wanted);
    if (found == names.end()) found = std::ranges::find(names, folded(wanted), folded);
    if (found == names.end())
      throw InputError("no skin is named '{}'; choose one of '{}'", wanted, fmt::join(names, "', '"));
    return static_cast<int>(found - names.begin());
  });
}

void warn_of_skins(const std::vector<std::string>& names, const std::string& worn, Assembly& assembly) {
  if (!assembly.choice.pictures) return;
  assembly.warn(fmt::format("it wears the skin '{}'; --skin chooses among '{}'", worn, fmt::join(names, "', '")));
}

float place_of_attachment(const cutout::Slot& slot, const std::string& name) {
  const auto found = std::ranges::find(slot.attachments, name, &cutout::Attachment::name);
  return static_cast<float>(found == slot.attachments.end() ? kNone : found - slot.attachments.begin());
}

std::vector<float> deform_offsets(const Entry& key, int size) {
  const auto skipped = static_cast<int>(key.number("offset", 0));
  std::vector<float> offsets = key.numbers("vertices");
  key.expect(skipped >= 0 && skipped + count(offsets) <= size, "a key with no more vertices than its mesh has");
  offsets.insert(offsets.begin(), skipped, 0);
  offsets.resize(size);
  return offsets;
}

int choice_of(const Entry& entry, std::string_view key, std::initializer_list<std::string_view> choices) {
  const std::optional<Entry> member = entry.find(key);
  return member ? member->choice(choices) : 0;
}

}  // namespace pegbar::formats::cutouts
