#include "formats/gltf/turning.hpp"

#include "formats/gltf/meshes.hpp"

namespace pegbar::formats::gltf {
namespace {

// Every importer keeps a second set of texture coordinates, and few keep an attribute of our own.
constexpr const char* kReaches = "TEXCOORD_1";

void expect_of_table(bool holds, std::string_view what) {
  if (!holds) refuse("the table of angles in extras.pegbar has {}", what);
}

void check_table(const Turning& turning, const Character& character) {
  const std::vector<float>& yaws = turning.yaws;
  expect_of_table(yaws.size() >= 2 && std::ranges::adjacent_find(yaws, std::greater_equal()) == yaws.end() &&
                      yaws.back() - yaws.front() < 360,
                  "yaws that do not rise");
  expect_of_table(turning.fade > 0 && turning.tilt_limit >= 0 && turning.tilt_limit < 90 && turning.tilt_share < 1,
                  "a fade or a tilt that is out of range");
  expect_of_table(turning.parts.size() == character.parts.size(), "the wrong number of parts");
  for (int index = 0; index < count(turning.parts); ++index) {
    const TurningPart& part = turning.parts[index];
    item(item(character.skins, character.parts[index].skin, "skin").joints, part.joint, "joint");
    expect_of_table(part.depths.size() == yaws.size(), "the wrong number of depths");
    expect_of_table(std::isnormal(part.axes[0].cross(part.axes[1]).dot(part.axes[2])), "a part with no bulk");
  }
  for (const std::array<int, 2>& pair : turning.rivals) {
    for (const int part : pair) item(character.parts, part, "part");
  }
}

void check_rows(const Sweep& sweep) {
  expect_of_table(std::isnormal(sweep.span) && sweep.level.size() >= 2, "a sweep that covers no angle");
  for (const std::vector<int>* targets : {&sweep.level, &sweep.above, &sweep.below, &sweep.drawn}) {
    for (const int target : *targets) {
      if (target != kNone) item(sweep.mesh.morphs, target, "morph target");
    }
  }
}

}  // namespace

void add_turning(const Turning& turning, const std::vector<std::vector<int>>& skins, tinygltf::Model& model,
                 Extras& extras) {
  for (Sweep& sweep : extras.turning.emplace(turning).sweeps) {
    const Mesh mesh = std::exchange(sweep.mesh, {});
    extras.sweeps.push_back(
        {add_meshes(model, {mesh}, std::vector(mesh.morphs.size(), 0.0F)), skins[sweep.part][sweep.alternate]});
    const std::vector<Vec2> reaches = std::exchange(sweep.reaches, {});
    model.meshes.back().name = model.materials[mesh.material].name;
    model.meshes.back().primitives[0].attributes[kReaches] =
        add_floats(model, {reaches[0].data(), 2 * reaches.size()}, TINYGLTF_TYPE_VEC2, TINYGLTF_TARGET_ARRAY_BUFFER);
  }
}

std::optional<Turning> read_turning(const Extras& extras, const tinygltf::Model& model, AccessorReader& accessors,
                                    const Character& character) {
  if (!extras.turning) return std::nullopt;
  Turning turning = *extras.turning;
  check_table(turning, character);
  for (int index = 0; index < count(turning.sweeps); ++index) {
    Sweep& sweep = turning.sweeps[index];
    const Part& part = item(character.parts, sweep.part, "part");
    const int source = extras.sweeps[index].mesh;
    std::vector<Mesh> meshes = read_meshes(model, accessors, source, count(character.skins[part.skin].joints));
    expect_of_table(meshes.size() == 1 && model.meshes[source].primitives[0].attributes.contains(kReaches),
                    "a mesh that is no sweep");
    sweep.mesh = std::move(meshes[0]);
    item(character.materials, sweep.mesh.material, "material");
    sweep.reaches = accessors.vectors<2>(model.meshes[source].primitives[0].attributes.at(kReaches));
    expect_of_table(sweep.reaches.size() == sweep.mesh.surface.points.size(), "the wrong number of reaches");

    check_rows(sweep);
  }
  return turning;
}

}  // namespace pegbar::formats::gltf
