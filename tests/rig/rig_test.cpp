#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "rig/deform.hpp"
#include "rig/pose.hpp"
#include "rig/transform.hpp"

namespace pegbar::rig {
namespace {

Quat about_z(float degrees) {
  return Quat(Eigen::AngleAxisf(radians(degrees), Vec3::UnitZ()));
}

::testing::AssertionResult near(const Vec3& actual, const Vec3& expected) {
  if ((actual - expected).norm() < 1e-5F) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << actual.transpose() << " is not " << expected.transpose();
}

/// Two joints along +X, a metre apart. A vertex lies a metre past the elbow, and another is shared between the two.
Character arm() {
  Mesh mesh;
  mesh.surface.points = {{2, 0, 0}, {2, 0, 0}};
  mesh.normals = {Vec3::UnitY(), Vec3(1, 1, 0).normalized()};
  mesh.influences = {{{1, 0, 0, 0}, {1, 0, 0, 0}}, {{0, 1, 0, 0}, {0.5F, 0.5F, 0, 0}}};
  mesh.morphs = {{"long", {{2, 0, 0}, {0, 0, 0}}, {}}};
  Part part;
  part.skin = 0;
  part.alternates = {{"open", {mesh}}, {"fist", {mesh}}};
  part.morph_weights = {0};
  Character character;
  character.joints = {{"shoulder", kNone, {}}, {"elbow", 0, {.translation = {1, 0, 0}}}};
  character.skins = {{{0, 1}, {Affine::Identity(), Affine(Eigen::Translation3f(-1, 0, 0))}}};
  character.parts = {part};
  return character;
}

Deformed deformed(const Character& character, const Pose& pose) {
  const Part& part = character.parts[0];
  return deform(character, part, part.alternates[0].meshes[0], pose.parts[0], world_transforms(character, pose));
}

TEST(Sampling, LinearKeysBlendAndTheEndsHold) {
  const Clip clip{"slide", {{Channel::kTranslation, 1, Interpolation::kLinear, {1, 3}, {0, 0, 0, 4, 8, 0}}}};
  EXPECT_EQ(duration(clip), 3);
  EXPECT_TRUE(near(sample(arm(), clip, 0).joints[1].translation, {0, 0, 0}));
  EXPECT_TRUE(near(sample(arm(), clip, 1.5F).joints[1].translation, {1, 2, 0}));
  EXPECT_TRUE(near(sample(arm(), clip, 9).joints[1].translation, {4, 8, 0}));
}

TEST(Sampling, RotationTakesTheShortWayAtAnEvenSpeed) {
  const Vec4 to = -about_z(120).coeffs();
  const Clip clip{"", {{Channel::kRotation, 0, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0, 0, to.z(), to.w()}}}};
  EXPECT_NEAR(sample(arm(), clip, 0.25F).joints[0].rotation.angularDistance(about_z(30)), 0, 1e-5);
}

TEST(Sampling, CubicKeysWithTrueTangentsGiveBackACubic) {
  const Track cube{Channel::kMorphWeights, 0, Interpolation::kCubic, {1, 3}, {3, 1, 3, 27, 27, 27}};
  for (const float t : {1.0F, 1.3F, 2.0F, 2.9F}) EXPECT_NEAR(sample(cube, t)[0], t * t * t, 1e-4);
}

TEST(Sampling, SwitchesStepWhateverTheirInterpolation) {
  const Clip clip{"",
                  {{Channel::kAlternate, 0, Interpolation::kLinear, {0, 1}, {0, 7}},
                   {Channel::kVisible, 0, Interpolation::kStep, {0, 1}, {1, 0}},
                   {Channel::kOrder, 0, Interpolation::kStep, {0, 1}, {2, -3}},
                   {Channel::kBlend, 0, Interpolation::kStep, {0, 1}, {0, 1}}}};
  const PartState before = sample(arm(), clip, 0.99F).parts[0];
  const PartState after = sample(arm(), clip, 1).parts[0];
  EXPECT_EQ(std::tuple(before.shown, before.visible, before.order, before.blend),
            std::tuple(0, true, 2, BlendMode::kNormal));
  EXPECT_EQ(std::tuple(after.shown, after.visible, after.order, after.blend),
            std::tuple(1, false, -3, BlendMode::kMultiply));
}

TEST(Transforms, ScaleComesBeforeShearAndShearBeforeRotation) {
  const Transform transform{{0, 0, 5}, about_z(90), {1, 2, 1}, {0.5F, 0, 0}};
  EXPECT_TRUE(near(to_affine(transform) * Vec3(0, 1, 0), {-2, 1, 5}));
}

RC_GTEST_PROP(Transforms, AnyMatrixSurvivesBeingTakenApart, ()) {
  Affine affine = Affine::Identity();
  for (int i = 0; i < 12; ++i) affine(i % 3, i / 3) = static_cast<float>(*rc::gen::inRange(-9, 10));
  affine.linear() += 30 * about_z(static_cast<float>(*rc::gen::inRange(0, 360))).toRotationMatrix();
  for (int axis = 0; axis < 3; ++axis) affine.linear().col(axis) *= *rc::gen::element(1.0F, -1.0F, 0.0F);
  RC_ASSERT((to_affine(to_transform(affine)).matrix() - affine.matrix()).norm() < 1e-3F);
}

TEST(Deform, MorphsComeBeforeTheSkin) {
  const Character character = arm();
  Pose pose = rest_pose(character);
  pose.joints[1].rotation = about_z(90);
  pose.parts[0].morph_weights = {0.5F};
  const Deformed mesh = deformed(character, pose);
  EXPECT_TRUE(near(mesh.points[0], {1, 2, 0}));
  EXPECT_TRUE(near(mesh.normals[0], {-1, 0, 0}));
  EXPECT_TRUE(near(mesh.points[1], {1.5F, 0.5F, 0}));
}

TEST(Deform, NormalsStaySquareToAStretchedMirroredOrVanishedSurface) {
  Character character = arm();
  character.parts[0].skin = kNone;
  character.parts[0].joint = 0;
  Pose pose = rest_pose(character);
  pose.joints[0].scale = {-2, 1, 1};
  EXPECT_TRUE(near(deformed(character, pose).normals[1], Vec3(-1, 2, 0).normalized()));
  EXPECT_TRUE(deformed(character, pose).mirrored);
  pose.joints[0].scale.setZero();
  EXPECT_FLOAT_EQ(deformed(character, pose).normals[1].norm(), 1);
}

}  // namespace
}  // namespace pegbar::rig
