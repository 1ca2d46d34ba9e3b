#include <gtest/gtest.h>

#include "built.hpp"
#include "image/sampling.hpp"
#include "rig/deform.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing;

/// A ball with two eyes painted on it, `depth` from its middle.
Doll face(float depth = 0.39F) {
  return {{"head", {{{0, 0.5F, 0}, Vec3::Constant(0.45F)}}, [=](const Vec3& point) {
             const Vec3 eye(std::sqrt(square(0.45F) - square(depth)), 0.5F, depth);
             return (Vec3(std::abs(point.x()), point.y(), point.z()) - eye).norm() < 0.05F ? eye_colour() : skin();
           }}};
}

TEST(Texture, NoOutlineOrFringeLandsOnTheModelAndTheInkIsMeasured) {
  Artwork art = draw(biped(), {0, 90}, {.pixels_per_unit = 300, .ink = 3});
  for (Layer& view : art.layers) {
    for (Layer& layer : view.children)
      layer.cel.pixels.setTo(Pixel(255, 255, 255, 0), image::alpha_of(layer.cel.pixels) == 0);
  }
  const Built built(art);
  const Doll doll = biped();
  for (const DollPart& part : doll) {
    if (part.name.starts_with("eye")) continue;
    for (const Built::Spot& spot : built.spots(part.name)) {
      // Where two parts meet, the line is meant to be there.
      const auto meets = [&](const DollPart& other) {
        return other.name != part.name && other.name[0] != 'e' && distance_to(other, spot.place) < 0.03F;
      };
      if (std::any_of(doll.begin(), doll.end(), meets)) continue;
      ASSERT_LT(image::colour_gap(spot.colour, part.paint({0, 0, 0})), 3) << part.name;
    }
  }
  const Ink ink = built.character().ink.value_or(Ink());
  EXPECT_NEAR(ink.width, 0.01, 0.002);
  EXPECT_NEAR(255 * ink.colour.z(), ink_colour()[2], 1);
}

TEST(Texture, ALineRunsWhereAPartEntersOneOfAnotherColour) {
  Doll doll = face();
  doll.push_back({"nose", {{{0, 0.4F, 0.46F}, Vec3::Constant(0.1F)}}, plain({250, 60, 60, 255})});
  int inked = 0;
  for (const Built::Spot& spot : Built(draw(doll, {0, 90}, {.ink = 3})).spots("nose")) {
    if (image::colour_gap(spot.colour, ink_colour()) > 20) continue;
    EXPECT_NEAR(distance_to(doll[0], spot.place), 0, 0.03);
    ++inked;
  }
  EXPECT_GT(inked, 20);
}

TEST(Texture, ThickInkOnASmallFigureIsStillInk) {
  const Built built(draw(face(), {0, 90}, {.ink = 9}), {.triangles = 500});
  EXPECT_NEAR(built.character().ink.value_or(Ink()).width, 0.05, 0.01);
}

TEST(Texture, ArtWithoutOutlinesGetsNone) {
  EXPECT_EQ(Built(draw(face(), {0}, {.ink = 0}), {.triangles = 500}).character().ink.value_or(Ink{{}, 1}).width, 0);
}

TEST(Texture, TheBackOfTheHeadHasNoFace) {
  for (const std::vector<float>& yaws : {std::vector<float>{0}, {0, 90}}) {
    int on_eyes = 0;
    for (const Built::Spot& spot : Built(draw(face(), yaws), {.triangles = 3000}).spots("head")) {
      ASSERT_TRUE(spot.place.z() > 0 || image::colour_gap(spot.colour, skin()) < 3);
      on_eyes += static_cast<int>(spot.colour == eye_colour());
    }
    EXPECT_GT(on_eyes, 8);
  }
}

TEST(Texture, AnEyeThatTheViewsDisagreeOnShowsOnce) {
  for (const float depth : {0.35F, 0.3F, 0.25F}) {
    Artwork art = draw(face(), {0});
    art.layers.push_back(draw_view(face(depth), "left", 90));
    Box3 eye;
    for (const Built::Spot& spot : Built(art).spots("head")) {
      if (spot.colour == eye_colour() && spot.place.x() > 0) eye.extend(spot.place);
    }
    ASSERT_FALSE(eye.isEmpty());
    EXPECT_LT(std::hypot(eye.sizes().x(), eye.sizes().z()), 0.16) << depth;
  }
}

TEST(Texture, FineStripesStaySharp) {
  Doll ball = face();
  ball[0].paint = [](const Vec3& point) { return static_cast<int>(100 * point.y()) % 2 == 0 ? eye_colour() : skin(); };
  int pure = 0;
  int total = 0;
  for (const Built::Spot& spot :
       Built(draw(ball, {0}, {.pixels_per_unit = 600, .ink = 0}), {.triangles = 2000}).spots("head")) {
    if (spot.place.z() < 0.38F) continue;
    pure += static_cast<int>(
        std::min(image::colour_gap(spot.colour, eye_colour()), image::colour_gap(spot.colour, skin())) < 4);
    ++total;
  }
  EXPECT_GT(pure, 0.95 * total);
}

TEST(Rig, TheDefaultPoseIsTheDrawnOneAndTheWeightsAreSound) {
  const Built built(draw(biped(), {0, 90}), {.triangles = 5000, .height = 1.8F});
  const Character& character = built.character();
  const rig::Pose rest = rig::rest_pose(character);
  const std::vector<Affine> world = rig::world_transforms(character, rest);
  Box3 whole;
  for (int index = 0; index < count(character.parts); ++index) {
    const Mesh& mesh = built.mesh(character.parts[index].name);
    const rig::Deformed posed = rig::deform(character, character.parts[index], mesh, rest.parts[index], world);
    for (int vertex = 0; vertex < count(posed.points); ++vertex) {
      ASSERT_LT((posed.points[vertex] - mesh.surface.points[vertex]).norm(), 1e-5);
      const Eigen::Map<const Vec4> weights(mesh.influences[vertex].weights.data());
      ASSERT_TRUE(std::abs(weights.sum() - 1) < 1e-5 && weights.minCoeff() >= 0);
      whole.extend(posed.points[vertex]);
    }
  }
  EXPECT_NEAR(whole.min().y(), 0, 1e-5);
  EXPECT_NEAR(whole.max().y(), 1.8, 1e-5);
  for (const Joint& joint : character.joints) EXPECT_EQ(joint.rest.scale, Vec3::Ones());
}

TEST(Rig, NoGapOpensAtAJointBentByARightAngle) {
  const Built built(draw(biped(), {0, 90}));
  const Character& character = built.character();
  for (const auto& [limb, parent] :
       {std::pair("forearm.L", "upper_arm.L"), {"shin.R", "thigh.R"}, {"thigh.L", "torso"}, {"head", "torso"}}) {
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
      rig::Pose pose = rig::rest_pose(character);
      pose.joints[built.joint(limb)].rotation = Eigen::AngleAxisf(kPi / 2, axis);
      const std::vector<Affine> world = rig::world_transforms(character, pose);
      for (const char* name : {limb, parent}) {
        const Mesh& mesh = built.mesh(name);
        const geometry::Surface bent{rig::deform(character, character.parts[0], mesh, pose.parts[0], world).points,
                                     mesh.surface.triangles};
        EXPECT_TRUE(holds(bent, world[built.joint(limb)].translation())) << name << " at " << limb;
      }
    }
  }
}

TEST(Rig, ALongTailGetsAChainOfBonesAndAnEyeMovesWithTheHead) {
  Doll doll = biped();
  doll.push_back({"tail", limb({0, 0.42F, -0.06F}, {0, 0.3F, -0.6F}, 0.04F, 0.02F), plain(skin())});
  const Built built(draw(doll, {0, 90}));
  EXPECT_EQ(built.character().joints[built.joint("tail_3")].parent, built.joint("tail_2"));
  for (const Influences& influences : built.mesh("eye.L").influences) {
    ASSERT_EQ(influences.joints[0], built.joint("head"));
    ASSERT_EQ(influences.weights[0], 1);
  }
}

}  // namespace
}  // namespace pegbar::builders
