#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/lists.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "rig/deform.hpp"
#include "support/balls.hpp"
#include "support/paths.hpp"
#include "support/validator.hpp"

namespace pegbar::formats {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;

/// A skinned triangle and a rigid one that morphs, with much that a Character has no place for.
constexpr const char* kForeign = R"({
"asset": {"version": "2.0", "copyright": "Ann"}, "extras": {"id": 12345678901234, "none": null, "empty": []},
"extensionsUsed": ["KHR_lights_punctual", "KHR_materials_clearcoat"], "extensionsRequired": ["KHR_materials_clearcoat"],
"extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
"scene": 0, "scenes": [{"nodes": [1, 3, 4]}],
"nodes": [{"name": "hand", "translation": [0, 1, 0], "children": [2], "extras": {"grip": true}},
          {"name": "arm", "matrix": [0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,2,1], "children": [0]},
          {"name": "fan", "mesh": 1, "weights": [0.5]},
          {"name": "body", "mesh": 0, "skin": 0},
          {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
"skins": [{"joints": [1, 0], "skeleton": 1}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "TEXCOORD_0": 3, "TEXCOORD_1": 3},
                            "material": 0}]},
           {"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
"materials": [{"emissiveTexture": {"index": 0, "texCoord": 1}, "pbrMetallicRoughness": {"roughnessFactor": 0.3},
               "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}}],
"textures": [{"source": 0}], "images": [{"uri": "glow.png"}],
"animations": [{"name": "open", "extras": {"event": 2}, "samplers": [{"input": 4, "output": 5}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "weights"}}]}],
"buffers": [{"uri": "floats.bin", "byteLength": 116}, {"uri": "joints.bin", "byteLength": 12}],
"bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 12},
                {"buffer": 0, "byteOffset": 36, "byteLength": 48}, {"buffer": 0, "byteOffset": 84, "byteLength": 24},
                {"buffer": 0, "byteOffset": 108, "byteLength": 8}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]},
              {"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC4"},
              {"bufferView": 2, "componentType": 5126, "count": 3, "type": "VEC4"},
              {"bufferView": 3, "componentType": 5126, "count": 3, "type": "VEC2"},
              {"bufferView": 4, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
              {"bufferView": 4, "componentType": 5126, "count": 2, "type": "SCALAR"}]})";

Track slide(int joint, float distance) {
  return {Channel::kTranslation, joint, Interpolation::kLinear, {0, 1}, {0, 0, 0, distance, 0, 0}};
}

/// Every vertex, half a second into each clip.
std::vector<Vec3> as_viewed(const Character& character) {
  std::vector<Vec3> points;
  for (const Clip& clip : character.clips) {
    const rig::Pose pose = rig::sample(character, clip, 0.5F);
    const std::vector<Affine> world = rig::world_transforms(character, pose);
    for (int index = 0; index < count(character.parts); ++index) {
      const Part& part = character.parts[index];
      const rig::Deformed moved = rig::deform(character, part, part.alternates[0].meshes[0], pose.parts[index], world);
      points.insert(points.end(), moved.points.begin(), moved.points.end());
    }
  }
  return points;
}

MATCHER(is_near, "") {
  return (std::get<0>(arg) - std::get<1>(arg)).norm() < 1e-5F;
}

class GltfAmending : public ::testing::Test {
 protected:
  GltfAmending() {
    const std::array<float, 29> floats = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0,
                                          0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
    write_file(folder_ / "floats.bin", {reinterpret_cast<const std::uint8_t*>(floats.data()), sizeof floats});
    write_file(folder_ / "joints.bin", Bytes{0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    write_file(folder_ / "glow.png", picture_);
    write_file(file_, bytes_of(kForeign));
  }

  /// Writes the character into a copy of the file, in a folder by itself, which becomes the file. Gives its JSON.
  json save(const Character& character) {
    glb_ = amend_gltf(character, file_);
    file_ = elsewhere_ / "amended.gltf";
    write_file(file_, glb_as_text(glb_));
    return json::parse(read_file(file_));
  }

  testing::ScratchFolder folder_;
  testing::ScratchFolder elsewhere_;
  std::filesystem::path file_ = folder_ / "foreign.gltf";
  Bytes picture_ = encode_png(Image(2, 2, Pixel(1, 2, 3, 255)));
  Bytes glb_;
};

TEST_F(GltfAmending, AllThatTheFileHeldIsKept) {
  Character character = read_gltf_untextured(file_);
  character.clips.push_back({"reach", {slide(1, 3)}});
  const json after = save(character);
  const json before = json::parse(kForeign);
  for (const char* member : {"asset", "extras", "extensions", "extensionsUsed", "extensionsRequired", "cameras",
                             "scenes", "nodes", "skins", "meshes", "materials", "textures"}) {
    EXPECT_EQ(after.at(member), before.at(member)) << member;
  }
  EXPECT_EQ(after.at("animations").at(0), before["animations"][0]);
  EXPECT_FALSE(std::ranges::search(glb_, picture_).empty());
  EXPECT_THAT(as_viewed(read_gltf_untextured(file_)), ::testing::Pointwise(is_near(), as_viewed(character)));
}

TEST_F(GltfAmending, AddedJointsTakeOverSkinsAndPartsAndTheFileStaysValid) {
  Character character = read_gltf_untextured(file_);
  character.joints[1].rest.translation.z() = 5;
  character.joints.push_back({"hand.leaf", 1, {.scale = {1, 2, 1}}});
  character.skins[0] = {{0, 5, 1}, {Affine::Identity(), Affine(Eigen::Translation3f(1, 2, 3)), Affine::Identity()}};
  character.parts[0].joint = 5;
  character.clips[0].tracks.push_back(slide(5, 1));
  character.clips.push_back({"reach", {slide(0, 3)}});
  character.clips.push_back({"wait", {}});
  const json after = save(character);
  write_file(elsewhere_ / "amended.glb", glb_);
  EXPECT_EQ(testing::validator_complaints(elsewhere_ / "amended.glb"), "");
  EXPECT_EQ(after["animations"][0].at("extras"), json({{"event", 2}}));

  Character read = read_gltf_untextured(file_);
  EXPECT_THAT(mapped(read.joints, &Joint::name), ElementsAre("arm", "hand", "fan", "body", "", "hand.leaf"));
  // Parts come in the order of their nodes.
  std::ranges::reverse(read.parts);
  read.clips[0].tracks[0].target = 0;
  EXPECT_THAT(as_viewed(read), ::testing::Pointwise(is_near(), as_viewed(character)));
}

TEST_F(GltfAmending, AReplacedClipLeavesNothingBehind) {
  std::vector<std::size_t> sizes;
  for (const float distance : {1.0F, 2.0F, 3.0F}) {
    Character character = read_gltf_untextured(file_);
    character.clips = {{"reach", {slide(0, distance), slide(1, distance)}}, character.clips.back()};
    save(character);
    sizes.push_back(glb_.size());
    EXPECT_THAT(as_viewed(read_gltf_untextured(file_)), ::testing::Pointwise(is_near(), as_viewed(character)));
  }
  EXPECT_THAT(sizes, ::testing::Each(sizes[0]));
}

TEST_F(GltfAmending, AFileOfOursKeepsItsRecordsAndWhatOthersAddedToIt) {
  Character built = testing::rolling_ball();
  built.ink = Ink{{0.25F, 0.5F, 1}, 0.125F};
  built.parts[0].order = 7;
  json edited = json::parse(glb_as_text(encode_glb(built)));
  edited["extras"]["studio"] = "Ann's";
  edited["materials"][0]["emissiveFactor"] = {1, 0, 0};
  write_file(file_, bytes_of(edited.dump()));

  Character character = read_gltf_untextured(file_);
  const std::string long_name(80, 'n');
  character.joints.push_back({long_name, 0, {.translation = {0, 0, 1}}});
  character.parts[0].joint = 1;
  character.clips.push_back({"reach", {slide(1, 3)}});
  const json after = save(character);
  EXPECT_EQ(testing::validator_complaints(file_), "");
  EXPECT_EQ(after["materials"], edited["materials"]);
  EXPECT_EQ(after["extras"]["studio"], "Ann's");
  EXPECT_EQ(after["extras"]["pegbar"]["ink"], edited["extras"]["pegbar"]["ink"]);

  const Character read = read_gltf(file_);
  EXPECT_THAT(mapped(read.joints, &Joint::name), ElementsAre(built.joints[0].name, long_name));
  EXPECT_EQ(read.parts.at(0).order, 7);
  EXPECT_THAT(as_viewed(read), ::testing::Pointwise(is_near(), as_viewed(character)));
}

}  // namespace
}  // namespace pegbar::formats
