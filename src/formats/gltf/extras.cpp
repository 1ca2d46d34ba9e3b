#include "formats/gltf/extras.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "core/lists.hpp"

template <int Size>
struct nlohmann::adl_serializer<Eigen::Matrix<float, Size, 1>> {
  using Vector = Eigen::Matrix<float, Size, 1>;
  static void to_json(json& value, const Vector& vector) { value = std::vector(vector.data(), vector.data() + Size); }
  static void from_json(const json& value, Vector& vector) {
    for (int i = 0; i < Size; ++i) value.at(i).get_to(vector[i]);
  }
};

template <>
struct nlohmann::adl_serializer<pegbar::Quat> {
  static void to_json(json& value, const pegbar::Quat& rotation) { value = rotation.coeffs(); }
  static void from_json(const json& value, pegbar::Quat& rotation) {
    rotation = value.get<pegbar::Vec4>().normalized();
  }
};

// These are found by argument, so each stands in its type's namespace. A member that is missing takes its default,
// since tinygltf writes no empty list.
namespace pegbar {

NLOHMANN_JSON_SERIALIZE_ENUM(BlendMode, {{BlendMode::kNormal, "normal"},
                                         {BlendMode::kMultiply, "multiply"},
                                         {BlendMode::kScreen, "screen"},
                                         {BlendMode::kAdd, "add"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Interpolation, {{Interpolation::kStep, "step"},
                                             {Interpolation::kLinear, "linear"},
                                             {Interpolation::kCubic, "cubic"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Channel, {{Channel::kTranslation, "translation"},
                                       {Channel::kRotation, "rotation"},
                                       {Channel::kScale, "scale"},
                                       {Channel::kShear, "shear"},
                                       {Channel::kMorphWeights, "morph_weights"},
                                       {Channel::kTint, "tint"},
                                       {Channel::kOrder, "order"},
                                       {Channel::kVisible, "visible"},
                                       {Channel::kAlternate, "alternate"},
                                       {Channel::kBlend, "blend"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Ink, colour, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ArtView, name, yaw, width, height, pixels_per_metre, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Transform, translation, rotation, scale, shear)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Part, name, joint, skin, shown, morph_weights, order, tint, blend,
                                                visible, mask_end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Track, channel, target, interpolation, times, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Clip, name, tracks)

// NOLINTBEGIN(misc-use-anonymous-namespace): lookup by argument does not see into one.

static void to_json(nlohmann::json& value, const Pin& pin) {
  value = {{"joint", pin.joint}, {"name", pin.name}};
  if (pin.limits) value["limits"] = {pin.limits->least, pin.limits->most};
}

static void from_json(const nlohmann::json& value, Pin& pin) {
  pin = {value.at("joint"), value.at("name")};
  if (value.contains("limits")) pin.limits = AngleLimits{value["limits"].at(0), value["limits"].at(1)};
}

// NOLINTEND(misc-use-anonymous-namespace)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Puppetry, yaw, pins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TurningPart, joint, centre, axes, broadside, depths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sweep, part, alternate, yaw, span, level, above, below, drawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Turning, tilt_share, tilt_limit, fade, soft_depth, yaws, parts, rivals,
                                                sweeps)

}  // namespace pegbar

namespace pegbar::formats {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CaptureSpace, to_y_up, metres_per_unit, lift)

}  // namespace pegbar::formats

namespace pegbar::formats::gltf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(AlternateRecord, name, node, lift, materials)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PartRecord, part, alternates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(JointRecord, joint, name, rest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ClipRecord, clip, animation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Baking, joints, skins, materials, later_joints, altered_joints, parts,
                                                clips)

namespace {

using nlohmann::json;
using Names = std::vector<std::string>;

constexpr int kVersion = 1;

tinygltf::Value to_value(const json& value) {
  if (value.is_object()) {
    tinygltf::Value::Object members;
    for (const auto& member : value.items()) members[member.key()] = to_value(member.value());
    return tinygltf::Value(std::move(members));
  }
  if (value.is_array() && !value.empty()) {
    tinygltf::Value::Array elements;
    for (const json& element : value) elements.push_back(to_value(element));
    return tinygltf::Value(std::move(elements));
  }
  if (value.is_string()) return tinygltf::Value(valid_utf8(value.get<std::string>()));
  if (value.is_boolean()) return tinygltf::Value(value.get<bool>());
  if (value.is_number_integer()) return tinygltf::Value(value.get<int>());
  return value.is_number() ? tinygltf::Value(value.get<double>()) : tinygltf::Value();
}

/// Whether every number is safe to take as an int or a float.
bool in_range(const json& value) {
  if (value.is_structured()) return std::ranges::all_of(value, in_range);
  return !value.is_number() || std::abs(value.get<double>()) <= std::numeric_limits<int>::max();
}

/// Changes when another program adds, drops or reorders the things that a Baking counts on.
json layout_of(const Names& nodes, const Names& materials, const Names& animations, std::size_t skins) {
  Names names = {fmt::format("{} nodes, {} materials, {} animations, {} skins", nodes.size(), materials.size(),
                             animations.size(), skins)};
  for (const Names* list : {&nodes, &materials, &animations}) names.insert(names.end(), list->begin(), list->end());
  return names;
}

json layout_of(const tinygltf::Model& model) {
  return layout_of(mapped(model.nodes, &tinygltf::Node::name), mapped(model.materials, &tinygltf::Material::name),
                   mapped(model.animations, &tinygltf::Animation::name), model.skins.size());
}

Names names_in(const json& document, const char* list) {
  if (!document.contains(list)) return {};
  return mapped(document[list], [](const json& one) { return one.value("name", std::string()); });
}

void check_view(const ArtView& view) {
  const auto fits = [](int side) { return side >= 1 && side <= limits::kImageSide; };
  if (!fits(view.width) || !fits(view.height) || view.pixels_per_metre <= 0) {
    refuse("the view {} in extras.pegbar has no usable size", view.name);
  }
}

Extras parse(const json& ours, const tinygltf::Model& model) {
  if (!in_range(ours)) refuse("extras.pegbar holds a number that is out of range");
  const int version = ours.at("version");
  if (version > kVersion) {
    throw InputError("its extras.pegbar has format version {}, and this Pegbar reads up to {}; use a newer Pegbar",
                     version, kVersion);
  }
  Extras extras;
  if (ours.contains("ink")) extras.ink = ours["ink"].get<Ink>();
  if (ours.contains("views")) ours["views"].get_to(extras.views);
  for (const ArtView& view : extras.views) check_view(view);
  if (ours.value("layout", json()) != layout_of(model)) return extras;
  extras.baking = ours.at("baking").get<Baking>();
  if (ours.contains("puppet")) extras.puppet = ours["puppet"].get<Puppetry>();
  if (ours.contains("turning")) {
    extras.turning = ours["turning"].get<Turning>();
    for (const json& sweep : ours["turning"].at("sweeps"))
      extras.sweeps.push_back({sweep.at("mesh"), sweep.at("skin")});
  }
  if (ours.contains("capture")) {
    extras.capture = ours["capture"].get<CaptureSpace>();
    if (!std::isnormal(extras.capture->metres_per_unit)) refuse("the capture's unit in extras.pegbar has no size");
  }
  return extras;
}

}  // namespace

Extras read_extras(const tinygltf::Model& model) {
  try {
    const json all = json::parse(model.extras_json_string);
    return all.contains("pegbar") ? parse(all["pegbar"], model) : Extras();
  } catch (const json::exception& error) {
    refuse("extras.pegbar is damaged ({})", error.what());
  }
}

void write_extras(const Extras& extras, tinygltf::Model& model) {
  json ours = {{"version", kVersion}, {"views", extras.views}, {"layout", layout_of(model)}};
  if (extras.ink) ours["ink"] = *extras.ink;
  if (extras.baking) ours["baking"] = *extras.baking;
  if (extras.puppet) ours["puppet"] = *extras.puppet;
  if (extras.turning) ours["turning"] = *extras.turning;
  for (int index = 0; index < count(extras.sweeps); ++index) {
    ours["turning"]["sweeps"][index].update({{"mesh", extras.sweeps[index].mesh}, {"skin", extras.sweeps[index].skin}});
  }
  if (extras.capture) ours["capture"] = *extras.capture;
  if (!in_range(ours))
    throw InputError("the character holds a number that is out of range; check what it was made from");
  model.extras = to_value({{"pegbar", ours}});
}

void update_extras(const Baking& baking, json& document) {
  json& ours = document["extras"]["pegbar"];
  ours["baking"] = baking;
  ours["layout"] = layout_of(names_in(document, "nodes"), names_in(document, "materials"),
                             names_in(document, "animations"), names_in(document, "skins").size());
}

std::string valid_utf8(const std::string& text) {
  return json::parse(json(text).dump(-1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace));
}

}  // namespace pegbar::formats::gltf
