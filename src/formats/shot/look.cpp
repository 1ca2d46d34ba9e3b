#include <set>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/lineage.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "formats/shot/sections.hpp"

namespace pegbar::formats {
namespace {

constexpr float kUsualSunSize = 3;  // Degrees: six times the real one, for a soft, painted edge.
constexpr float kUsualLampSize = 0.1F;

/// A member of an object, whatever the case of its key, that decides how the rest are read.
std::optional<Entry> member_named(const Entry& object, std::string_view name) {
  for (const auto& [key, entry] : object.members()) {
    if (folded(key) == name) return entry;
  }
  return std::nullopt;
}

ShotLight read_light(const Entry& object, KeyReader& keys) {
  using enum Quantity;
  ShotLight light;
  const std::optional<Entry> kind = member_named(object, "kind");
  if (!kind) throw InputError(R"({} has no "kind"; make it "sun", "point" or "spot")", object.path);
  light.kind = static_cast<LightKind>(kind->choice({"sun", "point", "spot"}));
  const bool is_sun = light.kind == LightKind::kSun;
  light.size = Keyed(is_sun ? kUsualSunSize : kUsualLampSize);
  std::vector<Property> properties{
      {"colour", kColour, &light.colour}, {"intensity", kAmount, &light.intensity}, {"size", kAmount, &light.size}};
  if (is_sun) {
    properties.push_back({"yaw", kNumber, &light.yaw});
    properties.push_back({"pitch", kNumber, &light.pitch});
  } else {
    properties.push_back({"at", kPlace, &light.at});
  }
  if (light.kind == LightKind::kSpot) {
    properties.push_back({"aim", kPlace, &light.aim});
    properties.push_back({"cone", kAngleOfView, &light.cone});
    properties.push_back({"feather", kShare, &light.feather});
  }
  const Fields fields = keys.read(object, properties, {"kind", "shadows"});
  object.expect(is_sun || !light.at.keys.empty(), R"(given a place, such as "at": [1, 2, 1])");
  if (const Entry* shadows = fields["shadows"]) light.shadows = shadows->flag();
  return light;
}

/// Its members, if it is there and not `false`. `true` is an object with none.
std::optional<Entry> switched_on(const Entry* entry) {
  static const Json kDefaults = Json::object();
  if (entry == nullptr || entry->value.is_null() || entry->value == false) return std::nullopt;
  return entry->value == true ? Entry{kDefaults, entry->path} : *entry;
}

void read_air(const Fields& fields, KeyReader& keys, Look& look) {
  using enum Quantity;
  if (const std::optional<Entry> object = switched_on(fields["sky"])) {
    ShotSky& sky = look.sky.emplace();
    keys.read(*object, {{"top", kColour, &sky.top}, {"horizon", kColour, &sky.horizon}, {"light", kAmount, &sky.light}},
              {});
    sky.shown = fields["background"] == nullptr;
  }
  if (const std::optional<Entry> object = switched_on(fields["fog"])) {
    ShotFog& fog = look.fog.emplace();
    keys.read(*object,
              {{"colour", kColour, &fog.colour},
               {"density", kAmount, &fog.density},
               {"start", kAmount, &fog.start},
               {"height", kAmount, &fog.height}},
              {});
  }
  if (fields["occlusion"] == nullptr && (look.sky || !look.lights.empty())) look.occlusion.emplace();
  if (const std::optional<Entry> object = switched_on(fields["occlusion"])) {
    ShotOcclusion& occlusion = look.occlusion.emplace();
    const Fields settings(*object, {"strength", "reach"});
    if (const Entry* strength = settings["strength"]) occlusion.strength = read_quantity(*strength, kShare).x();
    if (const Entry* reach = settings["reach"]) occlusion.reach = read_positive(*reach);
  }
}

std::vector<ShotMaterial> read_materials(const Entry& object, const std::filesystem::path& folder, KeyReader& keys) {
  using enum Quantity;
  const auto members = object.members();
  const std::vector<std::string> names = mapped(members, [](const auto& member) { return member.first; });
  const std::vector<int> parents = mapped(members, [&](const auto& member) {
    const std::optional<Entry> parent = member_named(member.second, "parent");
    return parent ? read_reference(*parent, names, "material") : kNone;
  });
  const Lineage lineage = order_by_descent(parents);
  if (lineage.in_cycle != kNone) {
    std::vector<std::string> chain{names[lineage.in_cycle]};
    for (int link = parents[lineage.in_cycle]; link != lineage.in_cycle; link = parents[link])
      chain.push_back(names[link]);
    throw InputError(R"(the material '{}' inherits from itself ({} -> {}); take the "parent" from one of those)",
                     chain[0], fmt::join(chain, " -> "), chain[0]);
  }
  std::vector<ShotMaterial> materials(names.size());
  for (const int index : lineage.order) {
    ShotMaterial& material = materials[index];
    if (parents[index] != kNone) material = materials[parents[index]];
    material.name = names[index];
    const Fields fields = keys.read(members[index].second,
                                    {{"colour", kColour, &material.colour},
                                     {"opacity", kShare, &material.opacity},
                                     {"glow", kShare, &material.glow},
                                     {"softness", kShare, &material.softness},
                                     {"tiling", kSize, &material.tiling}},
                                    {"parent", "texture"});
    if (const Entry* texture = fields["texture"])
      material.texture = texture->value.is_null() ? std::filesystem::path() : read_path(*texture, folder);
  }
  return materials;
}

}  // namespace

int read_reference(const Entry& entry, const std::vector<std::string>& names, std::string_view kind) {
  const auto found = std::ranges::find(names, folded(entry.text()), folded);
  if (found == names.end()) {
    throw InputError("{} names '{}', and no {} has that name; {}", entry.path, entry.text(), kind,
                     names.empty()
                         ? "add it"
                         : fmt::format("choose one of {}", fmt::join(std::set(names.begin(), names.end()), ", ")));
  }
  if (std::ranges::count(names, folded(entry.text()), folded) > 1) {
    throw InputError(R"({} names '{}', and more than one {} has that name; give each a "name" of its own)", entry.path,
                     entry.text(), kind);
  }
  return static_cast<int>(found - names.begin());
}

Look read_look(const Fields& fields, const std::filesystem::path& folder, KeyReader& keys) {
  Look look;
  const std::vector<Entry> lights = fields.several("lights");
  if (count(lights) > limits::kLights)
    throw InputError("it has over the limit of {} lights; remove some", limits::kLights);
  look.lights = mapped(lights, [&](const Entry& light) { return read_light(light, keys); });
  read_air(fields, keys, look);
  if (const Entry* materials = fields["materials"]) look.materials = read_materials(*materials, folder, keys);
  return look;
}

}  // namespace pegbar::formats
