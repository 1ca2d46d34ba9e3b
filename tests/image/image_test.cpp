#include <gtest/gtest.h>

#include "image/cel.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::image {
namespace {

constexpr float kRadius = 20.3F;

Vec2 middle() {
  return {30.2F, 29.6F};
}

Mask disc() {
  Mask coverage(60, 60);
  coverage.forEach([](uchar& pixel, const int* at) {
    pixel = cv::saturate_cast<uchar>(255 * (0.5F + kRadius - (Vec2(at[1] + 0.5, at[0] + 0.5) - middle()).norm()));
  });
  return coverage;
}

TEST(Fields, AnOutlineFollowsAnAntiAliasedEdgeToAFractionOfAPixel) {
  const auto found = outlines(signed_distance(disc()), 3);
  ASSERT_EQ(found.size(), 1);
  EXPECT_GT(found[0].size(), 30);
  for (const Vec2& point : found[0]) EXPECT_NEAR((point - middle()).norm(), kRadius, 0.35);
}

TEST(Fields, TheBulgeOfADiscIsAParaboloid) {
  const cv::Mat1f bulge = poisson_bulge(signed_distance(disc()), Mask(60, 60, uchar{0}));
  for (const float away : {0.0F, 8.0F, 16.0F}) {
    EXPECT_NEAR(bilinear(bulge, middle() + Vec2(away, 0)), (square(kRadius) - square(away)) / 4, 2);
  }
}

TEST(Fields, TheBulgeHardlyFallsTowardAnOpenEdge) {
  Mask strip(24, 80, uchar{0});
  strip(cv::Rect(4, 4, 72, 16)) = 255;
  Mask open(24, 80, uchar{0});
  open.colRange(76, 80) = 255;
  const cv::Mat1f bulge = poisson_bulge(signed_distance(strip), open);
  EXPECT_NEAR(bulge(12, 40), square(8) / 2, 1);
  EXPECT_GT(bulge(12, 75), 0.5 * bulge(12, 40));
  EXPECT_LT(bulge(12, 4), 0.15 * bulge(12, 40));
}

TEST(Fields, SpreadingTakesTheNearestKnownColour) {
  Image image(5, 9, Pixel::all(0));
  Mask known(5, 9, uchar{0});
  image(4, 0) = {1, 2, 3, 4};
  image(0, 8) = {5, 6, 7, 8};
  known(4, 0) = known(0, 8) = 255;
  spread_colour(image, known);
  EXPECT_EQ(image(0, 1), Pixel(1, 2, 3, 4));
  EXPECT_EQ(image(4, 7), Pixel(5, 6, 7, 8));
}

TEST(Cel, HalfClearPaintMixesWithWhatIsUnderItAndKeepsItsColourElsewhere) {
  const Cel both =
      composite({Image(1, 1, Pixel(200, 0, 0, 255)), {5, 5}}, {Image(1, 2, Pixel(0, 100, 0, 128)), {5, 5}});
  EXPECT_EQ(both.rect(), cv::Rect(5, 5, 2, 1));
  EXPECT_EQ(both.pixels(0, 0), Pixel(100, 50, 0, 255));
  EXPECT_EQ(both.pixels(0, 1), Pixel(0, 100, 0, 128));
}

TEST(Cel, AMultipliedShadowDarkensAndDoesNotSpill) {
  const Cel shaded = composite({Image(1, 1, Pixel(200, 100, 0, 255)), {1, 0}},
                               {Image(1, 3, Pixel(128, 128, 128, 255)), {}}, LayerBlend::kMultiply);
  EXPECT_EQ(shaded.rect(), cv::Rect(1, 0, 1, 1));
  EXPECT_EQ(shaded.pixels(0, 0), Pixel(100, 50, 0, 255));
}

}  // namespace
}  // namespace pegbar::image
