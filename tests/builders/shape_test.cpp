#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "built.hpp"
#include "support/errors.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing;
using geometry::Surface;

float half_width_near(const Surface& surface, float z) {
  float widest = 0;
  for (const Vec3& point : surface.points)
    widest = std::max(widest, std::abs(point.z() - z) < 0.02F ? std::abs(point.x()) : 0);
  return widest;
}

/// The z of the front of a surface at a place in the front view.
float front_at(const Surface& surface, const Vec2& place) {
  const auto miss = [&](const Vec3& point) { return (point.head<2>() - place).norm() + (point.z() < 0 ? 1.0F : 0.0F); };
  return std::min_element(surface.points.begin(), surface.points.end(),
                          [&](auto& a, auto& b) { return miss(a) < miss(b); })
      ->z();
}

TEST(Sculpt, AnEllipsoidComesBackFromAnyViewsThatGiveDepth) {
  const Doll egg{{"egg", {{{0, 0.5F, 0}, {0.3F, 0.5F, 0.42F}}}, plain(skin())}};
  for (const std::vector<float>& yaws :
       {std::vector<float>{0, 90}, {0, 40}, {0, 60, 120}, {0, 45, 90, 135, 180, 225, 270, 315}}) {
    EXPECT_LT(mean_error(Built(draw(egg, yaws), {.triangles = 2000}).surface("egg"), egg[0]), 0.006) << yaws[1];
  }
}

TEST(Sculpt, ATailThatRunsInDepthTapersAlongItsOwnAxis) {
  const Doll tail{{"tail", limb({0, 0.3F, 0.45F}, {0, 0.3F, -0.6F}, 0.2F, 0.04F), plain(skin())}};
  const Surface surface = Built(draw(tail, {0, 90}), {.triangles = 2000}).surface("tail");
  EXPECT_NEAR(half_width_near(surface, 0.45F), 0.2, 0.02);
  EXPECT_NEAR(half_width_near(surface, -0.4F), 0.07, 0.03);
}

TEST(Sculpt, ANoseStandsOutAtTheMiddleAndNotAcrossTheCheeks) {
  const Doll head{
      {"head", {{{0, 0.5F, 0}, Vec3::Constant(0.45F)}, {{0, 0.5F, 0.47F}, Vec3::Constant(0.07F)}}, plain(skin())}};
  const Surface surface = Built(draw(head, {0, 90})).surface("head");
  EXPECT_GT(front_at(surface, {0, 0.5F}) - front_at(surface, {0, 0.68F}), 0.1);
  EXPECT_LT(front_at(surface, {0.25F, 0.5F}) - front_at(surface, {0.25F, 0.68F}), 0.08);
}

TEST(Sculpt, BulgingEyesStandOutWhereTheFrontHasThemAndNotAtTheMiddle) {
  const auto paint = [](const Vec3& point) {
    return (point - Vec3(0, 0.5F, 0)).norm() > 0.452F ? eye_colour() : skin();
  };
  Doll frog{{"head", {{{0, 0.5F, 0}, Vec3::Constant(0.45F)}}, paint}};
  for (const float x : {-0.2F, 0.2F}) frog[0].lumps.push_back({{x, 0.55F, 0.43F}, Vec3::Constant(0.11F)});
  const Surface surface = Built(draw(frog, {0, 90}, {.ink = 1})).surface("head");
  EXPECT_GT(front_at(surface, {0.2F, 0.55F}), front_at(surface, {0, 0.55F}) + 0.05F);
}

TEST(Sculpt, MatchingColoursShowWhatNoSilhouetteDoes) {
  // A clover leaf in plan: its front and side outlines are those of a plain barrel.
  DollPart clover{"head", {}, [](const Vec3& point) {
                    const bool stripe = std::abs(std::abs(point.x()) - std::abs(point.z())) < 0.04F &&
                                        std::abs(point.y() - 0.5F) < 0.25F;
                    return stripe ? eye_colour() : skin();
                  }};
  clover.lumps = {{{0, 0.5F, 0}, {0.4F, 0.5F, 0.28F}}, {{0, 0.5F, 0}, {0.28F, 0.5F, 0.4F}}};
  const Artwork art = draw({clover}, {0, 90, 180, 270});
  Hints blind;
  blind.parts["head"].landmarks.emplace();
  const float without = mean_error(Built(art, {.triangles = 3000}, blind).surface("head"), clover);
  EXPECT_LT(mean_error(Built(art, {.triangles = 3000}).surface("head"), clover), 0.7 * without);
}

TEST(Sculpt, TheSurfacePassesThroughAHintedLandmark) {
  const Doll ball{{"head", {{{0, 0.5F, 0}, Vec3::Constant(0.45F)}}, plain(skin())}};
  const Vec3 dimple(0.22F, 0.55F, 0.3F);
  Hints hints;
  hints.parts["head"].landmarks = {{{"0", on_canvas(dimple, 0)}, {"90", on_canvas(dimple, 90)}}};
  const Surface surface = Built(draw(ball, {0, 90}), {.triangles = 4000}, hints).surface("head");
  EXPECT_NEAR(front_at(surface, dimple.head<2>()), dimple.z(), 0.02);
  EXPECT_NEAR(front_at(surface, {-0.22F, 0.55F}), 0.39, 0.02);
}

TEST(Sculpt, LegsInMidStrideInTheSideViewStandAsTheFrontHasThem) {
  Artwork art = draw(biped(), {0});
  art.layers.push_back(draw_view(biped(0.6F), "left", 90));
  const Built built(art);
  for (const DollPart& part : biped()) {
    if (!part.name.starts_with("shin")) continue;
    EXPECT_LT(mean_error(built.surface(part.name), part), 0.02) << part.name;
  }
}

TEST(Inflate, TakesDepthFromTheOtherView) {
  Doll doll = biped();
  doll.push_back({"tail", {{{0.1F, 0.42F, -0.11F}, Vec3::Constant(0.06F)}}, plain(skin())});
  EXPECT_LT(mean_error(Built(draw(doll, {0, 90}), {Method::kInflate, 6000}).surface("tail"), doll.back()), 0.008);
}

TEST(Inflate, TakesDepthFromTheLayerOrderWhenThereIsOneView) {
  Doll doll = biped();
  doll.push_back({"tail", limb({0.04F, 0.45F, -0.1F}, {0.25F, 0.3F, -0.1F}, 0.04F, 0.04F), plain(skin())});
  doll.push_back({"wing", limb({-0.04F, 0.47F, 0.1F}, {-0.25F, 0.3F, 0.1F}, 0.04F, 0.04F), plain(skin())});
  const Built built(draw(doll, {0}));
  EXPECT_LT(geometry::bounds(built.surface("tail")).center().z(), 0.01);
  EXPECT_GT(geometry::bounds(built.surface("wing")).center().z(), 0.04);
}

TEST(Inflate, AProfileAloneGivesTwoLegsAndBothEyes) {
  const Built built(draw(biped(), {270}));
  const auto across = [&](const char* part) { return geometry::bounds(built.surface(part)).center().x(); };
  EXPECT_GT(across("shin.L"), 0.03);
  EXPECT_NEAR(across("shin.R"), -across("shin.L"), 0.01);
  EXPECT_NEAR(across("head"), 0, 0.01);
  EXPECT_NEAR(across("eye.R"), 0, 0.03);
}

TEST(Forms, ACapeIsThinHairIsItsOwnPieceAndAnEyeLiesOnTheHead) {
  Doll doll = biped();
  doll.push_back({"cape", {{{0, 0.45F, -0.13F}, {0.2F, 0.25F, 0.05F}}}, plain({0, 0, 200, 255})});
  doll.push_back({"hair", {{{0, 0.84F, 0}, Vec3::Constant(0.18F)}}, [](const Vec3& point) {
                    return point.y() > 0.91F || (point.z() < 0 && point.y() > 0.8F) ? Pixel(90, 40, 0, 255)
                                                                                    : Pixel::all(0);
                  }});
  const Built built(draw(doll, {0, 90, 180, 270}));
  const Surface cape = built.surface("cape");
  EXPECT_LT(2 * geometry::volume(cape) / geometry::area(cape), 0.01);
  const Surface hair = built.surface("hair");
  EXPECT_TRUE(holds(hair, Vec3(0, 0.84F, 0) + 0.166F * Vec3(0, 0.7F, 0.714F)));
  EXPECT_FALSE(holds(hair, {0, 0.82F, 0.166F}));
  for (const Vec3& point : built.surface("eye.L").points) EXPECT_NEAR(distance_to(doll[0], point), 0, 0.012);
}

/// A head alone, which the parts that follow it are drawn over.
Doll head_with(const std::vector<DollPart>& parts) {
  Doll doll{{"head", {{{0, 0.4F, 0}, Vec3::Constant(0.3F)}}, plain(skin())}};
  doll.insert(doll.end(), parts.begin(), parts.end());
  return doll;
}

TEST(Forms, AnEyeThatBulgesPastTheFaceKeepsItsWholeOutline) {
  const Built built(
      draw(head_with({{"eye", {{{0.25F, 0.45F, 0.3F}, Vec3::Constant(0.12F)}}, plain(eye_colour())}}), {0}));
  const Box3 head = geometry::bounds(built.surface("head"));
  const Box3 eye = geometry::bounds(built.surface("eye"));
  EXPECT_NEAR(eye.max().x() - head.max().x(), 0.07, 0.015);
  EXPECT_GT(eye.center().z(), head.center().z() + 0.1F);
  EXPECT_TRUE(head.intersects(eye));
}

TEST(Forms, AHatThatIsDrawnOnceHasARoundBrim) {
  const DollPart hat{
      "hat", {{{0, 0.68F, 0}, {0.42F, 0.03F, 0.42F}}, {{0, 0.8F, 0}, Vec3::Constant(0.18F)}}, plain(eye_colour())};
  const Surface surface = Built(draw(head_with({hat}), {0})).surface("hat");
  const Vec3 size = geometry::bounds(surface).sizes();
  EXPECT_NEAR(size.z(), size.x(), 0.02);
  const Vec3 middle = geometry::bounds(surface).center();
  for (const Vec3& point : surface.points) EXPECT_LT(std::hypot(point.x() - middle.x(), point.z() - middle.z()), 0.44);
}

TEST(Forms, ABeardThatIsDrawnOnceStopsAtTheEarsAndAScarfGoesRound) {
  for (const std::string name : {"beard", "scarf"}) {
    const Built built(draw(head_with({{name, {{{0, 0.22F, 0.3F}, {0.27F, 0.08F, 0.1F}}}, plain(eye_colour())}}), {0}));
    const float behind =
        geometry::bounds(built.surface("head")).center().z() - geometry::bounds(built.surface(name)).min().z();
    EXPECT_EQ(behind > 0.12F, name == "scarf") << name << behind;
  }
}

/// Dots, rings, hairlines and islands, each drawn afresh in each view or left out of it.
Artwork scribbles(std::uint64_t seed) {
  cv::RNG random(seed);
  Artwork art;
  for (const char* name : {"front", "left", "225"}) {
    Layer& view = art.layers.emplace_back();
    view.name = name;
    view.is_group = true;
    for (const char* part : {"body", "arm.L", "arm.R", "eye", "hair", "cape", "thing"}) {
      Image pixels(80, 80, Pixel::all(0));
      for (int mark = random.uniform(0, 3); mark > 0; --mark) {
        const cv::Size radii = cv::Size(random.uniform(0, 25), random.uniform(0, 25)) * random.uniform(0, 4) / 3;
        cv::ellipse(pixels, {random.uniform(20, 60), random.uniform(20, 60)}, radii, random.uniform(0, 180), 0, 360,
                    cv::Scalar(random.uniform(0, 255), 90, 90, 255),
                    random.uniform(0, 2) == 0 ? cv::FILLED : random.uniform(1, 5));
      }
      view.children.push_back({part, false, {}, image::trimmed({pixels, {}}), pixels.size()});
    }
  }
  return art;
}

TEST(Shapes, AnyScribbleGivesClosedFinitePartsWithinTheBudgetOrOneMessage) {
  int built = 0;
  for (const int seed : {2, 3, 7, 50, 71}) {
    complaint_of([&] {
      const Built scribble(scribbles(seed), {seed % 3 == 0 ? Method::kInflate : Method::kSculpt, 3000});
      int triangles = 0;
      for (const Part& part : scribble.character().parts) {
        const Surface surface = scribble.surface(part.name);
        EXPECT_TRUE(geometry::is_closed(surface)) << seed << part.name;
        EXPECT_GT(geometry::volume(surface), 0) << seed << part.name;
        triangles += count(surface.triangles);
      }
      EXPECT_LE(triangles, 3000) << seed;
      ++built;
    });
  }
  EXPECT_GE(built, 4);
}

}  // namespace
}  // namespace pegbar::builders
