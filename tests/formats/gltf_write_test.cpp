#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/error.hpp"
#include "formats/gltf.hpp"
#include "rig/deform.hpp"
#include "support/paths.hpp"
#include "support/validator.hpp"

namespace pegbar::formats {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// A flat triangle over three joints, with weights that need tidying.
Mesh flap(float left) {
  Mesh mesh;
  mesh.surface = {{{left, 0, 0}, {left + 1, 0, 0}, {left, 1, 0}}, {{0, 1, 2}}};
  mesh.normals = {{0, 0, 2}, {0, 0, 1}, {0, 0, 0}};
  mesh.uvs = {{0, 1}, {1, 1}, {0, 0}};
  mesh.influences = {
      {{0, 1, 2, 2}, {1, 0, 0, 0}}, {{1, 1, 2, 0}, {0.3F, 0.3F, 0.4F, 0}}, {{0, 1, 2, 0}, {0.1F, 0.2F, 0.7F, 0}}};
  mesh.morphs = {{"smile", {{0, 0.5F, 0}, {0, 0, 0}, {0.25F, 0, 0}}, {}}, {"idle", {}, {}}};
  mesh.material = 0;
  return mesh;
}

Part part_of(const std::string& name, std::vector<Alternate> alternates, int order) {
  Part part;
  part.name = name;
  part.skin = 0;
  part.alternates = std::move(alternates);
  part.morph_weights = {0.5F, 0};
  part.order = order;
  return part;
}

/// Uses everything that glTF cannot hold.
Character puppet() {
  Character character;
  character.name = "人形";
  const Quat turn(Eigen::AngleAxisf(0.4F, Vec3::UnitZ()));
  character.joints = {{"body", kNone, {.translation = {0, 1, 0}}},
                      {"голова", 0, {{0, 0.5F, 0}, turn, {1, 1.5F, 1}, {0.3F, -0.2F, 0.1F}}},
                      {"prop", kNone, {}}};
  character.skins = {{{0, 1, 2}, {Affine(Eigen::Translation3f(0, -1, 0)), Affine::Identity(), Affine::Identity()}}};
  character.textures = {{Image(3, 5, Pixel(200, 100, 50, 128)), Wrap::kMirror, Wrap::kClamp, false}};
  character.materials = {{"paint", {1, 0.5F, 1, 1}, 0, AlphaMode::kMask, 0.25F, true, true}};
  character.parts = {part_of("body", {{"", {flap(0)}}}, -5),
                     part_of("mouth", {{"shut", {flap(2)}}, {"open", {flap(4), flap(6)}}}, 3),
                     part_of("shade", {{"", {flap(8)}}}, 9)};
  Part& shade = character.parts[2];
  shade.skin = kNone;
  shade.joint = 1;
  shade.tint = {0.5F, 0.5F, 1, 0.8F};
  shade.blend = BlendMode::kMultiply;
  shade.visible = false;
  const auto step = Interpolation::kStep;
  const auto linear = Interpolation::kLinear;
  character.clips = {
      {"talk",
       {{Channel::kRotation, 0, linear, {0, 2}, {0, 0, 0, 1, 0, 0, 1, 1}},
        {Channel::kTranslation,
         1,
         Interpolation::kCubic,
         {0, 2},
         {0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 2, 0, 0, 0, 0, 0}},
        {Channel::kScale, 1, Interpolation::kCubic, {1}, {0, 0, 0, 2, 1, 1, 0, 0, 0}},
        {Channel::kShear, 1, linear, {0, 2}, {-0.5F, 0, 0.2F, 0.5F, 0.3F, 0}},
        {Channel::kMorphWeights, 1, linear, {0, 2}, {0, 0, 1, 1}},
        {Channel::kAlternate, 1, step, {0, 1}, {0, 1}},
        {Channel::kOrder, 1, step, {0, 1.5F}, {3, -9}},
        {Channel::kVisible, 2, step, {0, 0.5F}, {0, 1}}}},
      {"blush",
       {{Channel::kTint, 0, linear, {0, 2}, {1, 1, 1, 1, 1, 0, 0, 1}}, {Channel::kBlend, 0, step, {0, 1}, {0, 3}}}}};
  character.ink = Ink{{0.1F, 0.2F, 0.3F}, 0.004F};
  character.views = {{"left", 90, 640, 480, 321.5F, {320, 470}}};
  return character;
}

Character through_file(ByteView glb) {
  const testing::ScratchFolder folder;
  write_file(folder / "file.glb", glb);
  return read_gltf(folder / "file.glb");
}

std::string complaints(const Character& character) {
  const testing::ScratchFolder folder;
  write_file(folder / "file.glb", encode_glb(character));
  return testing::validator_complaints(folder / "file.glb");
}

/// The texts must be of one length.
Bytes replaced(Bytes glb, std::string_view text, std::string_view with) {
  const auto found = std::ranges::search(glb, bytes_of(text));
  EXPECT_FALSE(found.empty()) << text;
  if (!found.empty()) std::ranges::copy(with, found.begin());
  return glb;
}

/// The world positions of every vertex that is on show, leaving out meshes that have shrunk to nothing.
std::vector<Vec3> seen(const Character& character, float seconds) {
  const rig::Pose pose = character.clips.empty() || seconds < 0 ? rig::rest_pose(character)
                                                                : rig::sample(character, character.clips[0], seconds);
  const std::vector<Affine> world = rig::world_transforms(character, pose);
  std::vector<Vec3> points;
  for (int i = 0; i < count(character.parts); ++i) {
    for (const Mesh& mesh : character.parts[i].alternates[pose.parts[i].shown].meshes) {
      const std::vector<Vec3> moved = rig::deform(character, character.parts[i], mesh, pose.parts[i], world).points;
      if (!pose.parts[i].visible || geometry::bounds({moved, {}}).sizes().norm() < 1e-4F) continue;
      points.insert(points.end(), moved.begin(), moved.end());
    }
  }
  return points;
}

float farthest(const std::vector<Vec3>& these, const std::vector<Vec3>& those) {
  if (these.empty() || these.size() != those.size()) return INFINITY;
  float distance = 0;
  for (int i = 0; i < count(these); ++i) distance = std::max(distance, (these[i] - those[i]).norm());
  return distance;
}

TEST(GltfWriting, TheValidatorFindsNothingWrong) {
  EXPECT_EQ(complaints(puppet()), "");
  EXPECT_EQ(complaints({}), "");
}

TEST(GltfWriting, TheValidatorDoesFindWhatIsWrong) {
  const testing::ScratchFolder folder;
  write_file(folder / "bad.glb", replaced(encode_glb(puppet()), R"("scene":0)", R"("scene":7)"));
  EXPECT_THAT(testing::validator_complaints(folder / "bad.glb"), HasSubstr("UNRESOLVED_REFERENCE"));
}

TEST(GltfWriting, AmendingAFileWithStandInsKeepsThemInStep) {
  const testing::ScratchFolder folder;
  write_file(folder / "puppet.glb", encode_glb(puppet()));
  Character changed = read_gltf_untextured(folder / "puppet.glb");
  changed.joints[0].rest.translation.x() = 4;
  const Character after = through_file(amend_gltf(changed, folder / "puppet.glb"));
  EXPECT_LT(farthest(seen(after, 1.2F), seen(changed, 1.2F)), 1e-4F);
  EXPECT_EQ(after.textures.at(after.materials.at(0).texture).image(0, 0), Pixel(200, 100, 50, 128));
}

TEST(GltfWriting, WhatGltfCannotHoldComesBack) {
  const Character before = puppet();
  const Character after = through_file(encode_glb(before));
  EXPECT_EQ(after.name, "人形");
  ASSERT_EQ(std::tuple(after.joints.size(), after.skins.size(), after.parts.size(), after.materials.size(),
                       after.clips.size()),
            std::tuple(3, 1, 3, 1, 2));
  EXPECT_EQ(std::tuple(after.joints[1].name, after.joints[1].parent, after.joints[2].parent),
            std::tuple("голова", 0, kNone));
  EXPECT_EQ(after.joints[1].rest.shear, before.joints[1].rest.shear);
  const auto fields = [](const Part& part) {
    const Alternate& last = part.alternates.back();
    return std::tuple(part.name, part.joint, part.skin, part.order, part.tint, part.blend, part.visible, last.name,
                      last.meshes[0].material, last.meshes[0].uvs, last.meshes[0].morphs[0].name);
  };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(fields(after.parts[i]), fields(before.parts[i]));
  for (const float seconds : {-1.0F, 0.0F, 0.7F, 1.2F, 2.0F}) {
    EXPECT_LT(farthest(seen(after, seconds), seen(before, seconds)), 1e-5) << seconds;
  }
  EXPECT_EQ(rig::sample(after, after.clips[0], 2).parts[1].order, -9);
  const rig::PartState blushing = rig::sample(after, after.clips[1], 1).parts[0];
  EXPECT_EQ(std::tuple(blushing.tint, blushing.blend), std::tuple(Vec4(1, 0.5F, 0.5F, 1), BlendMode::kAdd));
  EXPECT_EQ(after.ink.value_or(Ink()).width, 0.004F);
  ASSERT_EQ(after.views.size(), 1);
  EXPECT_EQ(std::tuple(after.views[0].name, after.views[0].yaw, after.views[0].origin),
            std::tuple("left", 90, Vec2(320, 470)));
}

TEST(GltfWriting, MaterialsAndTexturesComeBack) {
  const Character after = through_file(encode_glb(puppet()));
  const Material& paint = after.materials.at(0);
  EXPECT_EQ(std::tuple(paint.colour, paint.alpha, paint.alpha_cutoff, paint.double_sided, paint.unlit),
            std::tuple(Vec4(1, 0.5F, 1, 1), AlphaMode::kMask, 0.25F, true, true));
  const Texture& texture = after.textures.at(paint.texture);
  EXPECT_EQ(std::tuple(texture.image(2, 4), texture.wrap_u, texture.wrap_v, texture.smooth),
            std::tuple(Pixel(200, 100, 50, 128), Wrap::kMirror, Wrap::kClamp, false));
}

TEST(GltfWriting, AViewerThatIgnoresOurExtrasShowsTheSameMotion) {
  const Character ours = puppet();
  const Character plain = through_file(replaced(encode_glb(ours), R"("pegbar")", R"("others")"));
  EXPECT_FALSE(plain.ink);
  for (const float seconds : {-1.0F, 0.0F, 0.7F, 1.2F, 2.0F}) {
    EXPECT_LT(farthest(seen(plain, seconds), seen(ours, seconds)), 0.005) << seconds;
  }
  // The first vertex of each part follows a joint that stays in the plane, so its depth is its order's.
  EXPECT_GT(seen(plain, 1)[3].z(), seen(plain, 1)[0].z());
  EXPECT_LT(seen(plain, 2)[3].z(), seen(plain, 2)[0].z());
  const Material& shade = plain.materials.at(plain.parts.back().alternates[0].meshes[0].material);
  EXPECT_EQ(std::tuple(shade.colour.y(), shade.alpha), std::tuple(0.25F, AlphaMode::kBlend));
}

TEST(GltfWriting, AFileRearrangedElsewhereIsReadAsItStandsAndKeepsItsInk) {
  const Character edited = through_file(replaced(encode_glb(puppet()), R"("name":"prop")", R"("name":"wand")"));
  EXPECT_EQ(edited.parts.size(), 4);
  EXPECT_TRUE(edited.ink);
}

TEST(GltfWriting, ANewerFormatIsRefusedByName) {
  EXPECT_THAT([] { through_file(replaced(encode_glb(puppet()), R"("version":1)", R"("version":2)")); },
              ThrowsMessage<InputError>(HasSubstr("file.glb: its extras.pegbar has format version 2")));
}

TEST(GltfWriting, ANumberThatIsNotFiniteIsNeverWritten) {
  Character character = puppet();
  character.parts[0].alternates[0].meshes[0].surface.points[1].y() = NAN;
  EXPECT_THROW(encode_glb(character), InputError);
}

TEST(GltfWriting, AMorphTargetWithoutANameIsGivenOne) {
  Character character = puppet();
  character.parts[0].alternates[0].meshes[0].morphs[1].name = "";
  EXPECT_EQ(through_file(encode_glb(character)).parts[0].alternates[0].meshes[0].morphs[1].name, "morph 2");
}

TEST(GltfWriting, AMeshPastSixteenBitIndicesKeepsThemAndItsSmallMorphsStaySmall) {
  Mesh mesh;
  mesh.surface = {std::vector<Vec3>(70'000, Vec3::Ones()), {{0, 65'535, 69'999}}};
  mesh.morphs = {{"twitch", std::vector<Vec3>(70'000, Vec3::Zero()), {}}};
  mesh.morphs[0].position_offsets[66'000] = {1, -2, 3};
  Character character;
  character.parts.emplace_back().alternates = {{"", {mesh}}};
  EXPECT_EQ(complaints(character), "");
  const Bytes glb = encode_glb(character);
  EXPECT_LT(glb.size(), 71'000 * sizeof(Vec3));
  const Mesh after = through_file(glb).parts.at(0).alternates[0].meshes.at(0);
  EXPECT_EQ(after.surface.triangles, mesh.surface.triangles);
  EXPECT_TRUE(after.morphs.at(0).position_offsets == mesh.morphs[0].position_offsets);
}

TEST(GltfWriting, ALongJointNameIsCutBetweenCharactersForOthersAndKeptForUs) {
  Character character = puppet();
  character.joints[0].name = "левая рука персонажа с поднятым мечом";
  const Bytes glb = encode_glb(character);
  EXPECT_EQ(through_file(glb).joints[0].name, character.joints[0].name);
  EXPECT_EQ(through_file(replaced(glb, R"("pegbar")", R"("others")")).joints[1].name,
            "левая рука персонажа с поднятым ме");
}

TEST(GltfWriting, MalformedNamesAreMended) {
  Character character = puppet();
  const std::string latin1 = "t\xEAte \"\\";
  character.name = character.joints[0].name = character.parts[0].name = character.materials[0].name = latin1;
  character.clips[0].name = character.views[0].name = character.parts[0].alternates[0].meshes[0].morphs[0].name =
      latin1;
  EXPECT_EQ(complaints(character), "");
  const Character after = through_file(encode_glb(character));
  EXPECT_EQ(after.parts.size(), 3);
  EXPECT_EQ(after.parts[0].name, "t\uFFFDte \"\\");
}

RC_GTEST_PROP(GltfWriting, AFileWithSomeDigitsChangedIsRefusedOrSafeToPoseAndWrite, ()) {
  static const Bytes kWhole = encode_glb(puppet());
  for (int attempt = 0; attempt < 8; ++attempt) {
    Bytes glb = kWhole;
    const int from = *rc::gen::resize(100, rc::gen::inRange(0, count(glb)));
    const auto digit = std::find_if(glb.begin() + from, glb.end(), [](std::uint8_t c) { return c >= '0' && c <= '9'; });
    if (digit != glb.end()) *digit = *rc::gen::elementOf(std::string("0123456789-"));
    try {
      const Character character = through_file(glb);
      for (const Vec3& point : seen(character, 1)) RC_ASSERT(point.allFinite());
      RC_ASSERT(through_file(encode_glb(character)).parts.size() == character.parts.size());
    } catch (const InputError& error) {
      RC_ASSERT(std::string(error.what()).find("file.glb: ") != std::string::npos);
    }
  }
}

TEST(GltfWriting, OtherProgramsFilesComeOutCleanAndUnmoved) {
  PEGBAR_NEEDS_CORPUS();
  for (const char* name : {"gltf/AnimatedMorphCube.glb", "gltf/RiggedFigure.glb", "gltf/SimpleSkin.gltf",
                           "faces/head_arkit.glb", "faces/head_joints.glb", "truth/dog/truth.glb"}) {
    const Character before = read_gltf(testing::corpus_path(name));
    EXPECT_EQ(complaints(before), "") << name;
    const std::vector<Vec3> points = seen(before, 0.5F);
    EXPECT_LT(farthest(seen(through_file(encode_glb(before)), 0.5F), points),
              1e-5 * geometry::bounds({points, {}}).sizes().norm())
        << name;
  }
}

}  // namespace
}  // namespace pegbar::formats
