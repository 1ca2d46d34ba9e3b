#include "motion/acting/body_parts.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

int carrier_of(const Character& character, const Part& part) {
  for (const Mesh& mesh : part.alternates[part.shown].meshes) {
    if (!mesh.surface.points.empty()) return rig::chief_joint(character, part, mesh, 0);
  }
  return part.joint;
}

/// Whether a joint is in the region that has this name. Nothing if there is no such region.
std::optional<bool> is_in_region(const Body& body, std::string_view name, int joint) {
  std::string region;
  int side = 0;
  for (const std::string& word : words_of(name)) {
    side += side_of(word);
    if (side_of(word) == 0) region += word;
  }
  const auto is_in = [&](const std::vector<Limb>& limbs) {
    return std::ranges::any_of(limbs, [&](const Limb& limb) {
      const bool hangs_from_it = body.bones[limb.upper].parent == joint && body.bones[joint].role == Role::kCollar;
      return (side == 0 || side == static_cast<int>(limb.side)) && (hangs_from_it || descends(body, joint, limb.upper));
    });
  };
  if (among(region, " arm arms ")) return is_in(body.arms);
  if (among(region, " leg legs ")) return is_in(body.legs);
  if (region == "head") return body.head != kNone && descends(body, joint, body.head);
  if (!among(region, " upperbody lowerbody ")) return std::nullopt;
  const Role role = body.bones[joint].role;
  const bool is_upper = joint != body.hips && descends(body, joint, body.hips) && !is_in(body.legs) &&
                        role != Role::kPelvis && role != Role::kTail;
  return is_upper == (region == "upperbody");
}

void select_one(const Character& character, const Body& body, const std::string& name, BodyParts& chosen) {
  const auto has_name = [&](const auto& named) { return name_key(named.name) == name_key(name); };
  const auto top = std::ranges::find_if(character.joints, has_name);
  bool found = false;
  for (int joint = 0; joint < count(character.joints); ++joint) {
    const bool is_in = top != character.joints.end()
                           ? descends(body, joint, static_cast<int>(top - character.joints.begin()))
                           : is_in_region(body, name, joint).value_or(false);
    chosen.joints[joint] = chosen.joints[joint] || is_in;
    found = found || is_in;
  }
  for (int part = 0; part < count(character.parts); ++part) {
    if (has_name(character.parts[part])) chosen.parts[part] = found = true;
  }
  if (found) return;
  throw InputError(
      "it has no body part named '{}'; use upper body, lower body, head, arms, legs, left arm and the like where it "
      "has "
      "them, a part, or one of the joints {}",
      name, joint_names(character));
}

}  // namespace

BodyParts select_body_parts(const Character& character, const Body& body, const std::vector<std::string>& names) {
  BodyParts chosen{std::vector<bool>(character.joints.size()), std::vector<bool>(character.parts.size())};
  for (const std::string& name : names) select_one(character, body, name, chosen);
  for (int part = 0; part < count(character.parts); ++part) {
    const int carrier = carrier_of(character, character.parts[part]);
    if (carrier != kNone && chosen.joints[carrier]) chosen.parts[part] = true;
  }
  // The place of the hips means nothing without that of what they hang from.
  for (int joint = body.hips; joint != kNone && chosen.joints[body.hips]; joint = character.joints[joint].parent)
    chosen.joints[joint] = true;
  return chosen;
}

int joint_named(const Character& character, std::string_view name) {
  for (int joint = 0; joint < count(character.joints); ++joint) {
    if (name_key(character.joints[joint].name) == name_key(name)) return joint;
  }
  for (const Pin& pin : character.puppet ? character.puppet->pins : std::vector<Pin>()) {
    if (!pin.name.empty() && name_key(pin.name) == name_key(name)) {
      const auto joint = std::ranges::find(character.joints, pin.joint, &Joint::name);
      return joint == character.joints.end() ? kNone : static_cast<int>(joint - character.joints.begin());
    }
  }
  for (const Part& part : character.parts) {
    if (name_key(part.name) == name_key(name)) return carrier_of(character, part);
  }
  return kNone;
}

std::string joint_names(const Character& character) {
  return fmt::format("{}", fmt::join(mapped(character.joints, &Joint::name), ", "));
}

}  // namespace pegbar::motion
