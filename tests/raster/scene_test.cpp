#include "raster/scene.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>
#include <opencv2/imgproc.hpp>

namespace pegbar::raster {
namespace {

constexpr int kSide = 64;
constexpr std::array<Triangle, 2> kQuad{{{0, 1, 2}, {0, 2, 3}}};
constexpr std::array<Triangle, 2> kQuadNeighbours{{{kNone, kNone, 1}, {0, kNone, kNone}}};

/// A batch that holds its own points.
struct Quad : Batch {
  std::vector<Vec3> corners;
};

/// Facing the viewer, with its corners anticlockwise from the top left.
Quad rectangle(float left, float top, float right, float bottom, float depth = 0) {
  static const std::array<Vec2, 4> whole_texture{{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
  Quad batch;
  batch.corners = {{left, top, depth}, {left, bottom, depth}, {right, bottom, depth}, {right, top, depth}};
  batch.triangles = kQuad;
  batch.neighbours = kQuadNeighbours;
  batch.uvs = whole_texture;
  return batch;
}

Quad sheet(const Vec4& colour, float depth = 0, BlendMode blend = BlendMode::kNormal) {
  Quad batch = rectangle(0, 0, kSide, kSide, depth);
  batch.colour = colour;
  batch.alpha = AlphaMode::kBlend;
  batch.blend = blend;
  return batch;
}

Image drawn(std::vector<Quad> batches, const Pixel& background = Pixel::all(0), const Outline& outline = {},
            const Eigen::Matrix4f& projection = Eigen::Matrix4f::Identity()) {
  Scene scene{.projection = projection, .outlines = {outline}};
  for (Quad& quad : batches) {
    quad.points = quad.corners;
    for (const Vec3& corner : quad.corners) quad.box.extend(corner);
    scene.batches.push_back(&quad);
  }
  Image canvas(kSide, kSide, background);
  draw(scene, canvas);
  return canvas;
}

Image drawn_with(Quad batch, const Texture& texture, const Eigen::Matrix4f& projection = Eigen::Matrix4f::Identity()) {
  const Mipmap mipmap = make_mipmap(texture, TextureAlpha::kKeep);
  batch.texture = &mipmap;
  return drawn({batch}, Pixel::all(0), {}, projection);
}

Image noise(int side) {
  Image image(side, side);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, 255), cv::Scalar::all(256));
  return image;
}

double difference(const Image& image, const Pixel& colour) {
  return cv::norm(image, Image(image.size(), colour), cv::NORM_INF);
}

float any_between(int least, int most) {
  return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least * 100, most * 100))) / 100;
}

RC_GTEST_PROP(Scene, EachPixelsAlphaIsTheShareOfItThatIsCovered, ()) {
  Quad batch = rectangle(0, 0, 0, 0);
  for (Vec3& point : batch.corners) point.head<2>() = Vec2(any_between(0, kSide), any_between(0, kSide));
  batch.triangles = std::span(kQuad).first(1);
  batch.double_sided = true;
  constexpr float kFine = 32;
  std::vector<cv::Point> corners(3);
  for (int i = 0; i < 3; ++i)
    corners[i] = {cvFloor(batch.corners[i].x() * kFine), cvFloor(batch.corners[i].y() * kFine)};
  Mask expected(cvRound(kSide * kFine), cvRound(kSide * kFine), std::uint8_t{0});
  cv::fillConvexPoly(expected, corners, 255);
  cv::resize(expected, expected, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  Mask alpha;
  cv::extractChannel(drawn({batch}), alpha, 3);
  RC_ASSERT(cv::norm(alpha, expected, cv::NORM_INF) < 255.0 * 5 / 16);
}

RC_GTEST_PROP(Scene, TheEdgeInsideASeeThroughSheetDoesNotShow, ()) {
  Quad batch = sheet({1, 1, 1, 0.4F});
  const float reach = *rc::gen::element(0.0F, 3.3F, 5e3F, 1e6F);
  batch.corners = rectangle(-reach, -reach, kSide + reach, kSide + reach * any_between(1, 2)).corners;
  RC_ASSERT(difference(drawn({batch}), {255, 255, 255, 102}) == 0);
}

TEST(Scene, AnEdgeKeepsItsColourOnTransparency) {
  Quad batch = rectangle(0, 0, 10.25F, kSide);
  batch.colour = {1, 0.2F, 0, 1};
  EXPECT_EQ(drawn({batch})(5, 10), Pixel(255, 51, 0, 64));
}

TEST(Scene, OnlyTheFrontShowsUnlessMirroredOrDoubleSided) {
  Quad backward = rectangle(kSide, 0, 0, kSide);
  EXPECT_EQ(drawn({backward})(5, 5)[3], 0);
  backward.mirrored = true;
  EXPECT_EQ(drawn({backward})(5, 5)[3], 255);
  backward.mirrored = false;
  backward.double_sided = true;
  EXPECT_EQ(drawn({backward})(5, 5)[3], 255);
}

TEST(Scene, ATextureAtItsOwnSizeComesOutExactly) {
  EXPECT_EQ(cv::norm(drawn_with(rectangle(0, 0, kSide, kSide), {noise(kSide)}), noise(kSide), cv::NORM_INF), 0);
}

TEST(Scene, AFineTextureFadesToItsMeanInsteadOfSparkling) {
  Image stripes(1024, 1024, Pixel(0, 0, 0, 255));
  for (int x = 0; x < stripes.cols; x += 2) stripes.col(x).setTo(Pixel::all(255));
  EXPECT_LE(difference(drawn_with(rectangle(-3, -3, 70.3F, 71), {stripes}), {128, 128, 128, 255}), 1);
}

TEST(Scene, AChartSeenEdgeOnShowsNothingFromBeyondItsGutter) {
  Image atlas(256, 256, Pixel(255, 0, 0, 255));
  atlas(cv::Rect(60, 60, 136, 136)).setTo(Pixel(0, 255, 0, 255));
  const std::array<Vec2, 4> chart{{{0.25F, 0.25F}, {0.25F, 0.75F}, {0.75F, 0.75F}, {0.75F, 0.25F}}};
  Quad batch = rectangle(10.3F, 1.4F, 12.6F, 62.7F);
  batch.uvs = chart;
  const cv::Scalar sums = cv::sum(drawn_with(batch, {atlas}));
  EXPECT_EQ(sums[0], 0);
  EXPECT_GT(sums[1], 0);
}

TEST(Scene, TexturesRepeatMirrorOrClamp) {
  const Image texture = noise(kSide / 2);
  const std::array<Vec2, 4> twice{{{-1, 0}, {-1, 2}, {1, 2}, {1, 0}}};
  Quad batch = rectangle(0, 0, kSide, kSide);
  batch.uvs = twice;
  for (const auto& [wrap, border] : {std::pair(Wrap::kRepeat, cv::BORDER_WRAP),
                                     {Wrap::kMirror, cv::BORDER_REFLECT},
                                     {Wrap::kClamp, cv::BORDER_REPLICATE}}) {
    Image expected;
    cv::copyMakeBorder(texture, expected, 0, kSide / 2, kSide / 2, 0, border);
    EXPECT_EQ(cv::norm(drawn_with(batch, {texture, wrap, wrap}), expected, cv::NORM_INF), 0);
  }
}

TEST(Scene, PixelArtKeepsItsSquares) {
  const Image art = noise(2);
  const Image canvas = drawn_with(rectangle(0, 0, kSide, kSide), {.image = art, .smooth = false});
  EXPECT_EQ(difference(canvas(cv::Rect(32, 0, 32, 32)), art(0, 1)), 0);
}

TEST(Scene, AFloorThatRunsPastTheEyeIsClippedAndForeshortened) {
  // From w = 4 back to w = -4. Row y shows the floor at w = 32 / y, which is v = (4 - w) / 8.
  Quad floor = rectangle(0, 0, 0, 0);
  floor.corners = {{-999, 32, 4}, {-999, 32, -4}, {999, 32, -4}, {999, 32, 4}};
  Eigen::Matrix4f z_for_w = Eigen::Matrix4f::Identity();
  z_for_w.row(2).swap(z_for_w.row(3));
  Image ramp(256, 1);
  for (int y = 0; y < ramp.rows; ++y) ramp(y, 0) = Pixel(y, 0, 0, 255);
  const Image canvas = drawn_with(floor, {ramp}, z_for_w);
  EXPECT_EQ(canvas(7, 20)[3], 0);
  for (int y = 9; y < kSide; ++y) EXPECT_NEAR(canvas(y, 20)[0], 256 * (4 - 32 / (y + 0.5)) / 8 - 0.5, 1.5) << y;
}

TEST(Scene, ACutOutHidesOnlyWhereItIsSolidAndHasASoftEdge) {
  Quad leaf = rectangle(0, 0, 63, kSide, 5);
  const std::array<Vec4, 4> fading{{{0, 1, 0, 1}, {0, 1, 0, 1}, {0, 1, 0, 0}, {0, 1, 0, 0}}};
  leaf.colours = fading;
  leaf.alpha = AlphaMode::kMask;
  const Image canvas = drawn({leaf, sheet({1, 0, 0, 1})});
  EXPECT_EQ(canvas(9, 30), Pixel(0, 255, 0, 255));
  EXPECT_NEAR(canvas(9, 31)[1], 128, 32);
  EXPECT_EQ(canvas(9, 32), Pixel(255, 0, 0, 255));
}

TEST(Scene, SheetsThatCrossAreBlendedInTheOrderOfEachPixel) {
  Quad slanted = sheet({1, 0, 0, 0.6F});
  for (Vec3& point : slanted.corners) point.z() = point.x();
  const Image canvas = drawn({slanted, sheet({0, 0, 1, 0.6F}, 20)}, {0, 0, 0, 255});
  EXPECT_EQ(canvas(9, 19), Pixel(61, 0, 153, 255));
  EXPECT_EQ(canvas(9, 20), Pixel(153, 0, 61, 255));
}

TEST(Scene, BlendModesFollowTheirFormulas) {
  const auto over_grey = [](BlendMode mode) {
    return drawn({sheet({0.4F, 0.4F, 0.4F, 1}, 0, mode)}, {100, 100, 100, 255})(0, 0)[0];
  };
  EXPECT_EQ(over_grey(BlendMode::kMultiply), 40);
  EXPECT_EQ(over_grey(BlendMode::kScreen), 162);
  EXPECT_EQ(over_grey(BlendMode::kAdd), 202);
}

TEST(Scene, EverySimdTargetDrawsTheSameToOneLevel) {
  const Mipmap mipmap = make_mipmap({noise(200), Wrap::kRepeat, Wrap::kMirror}, TextureAlpha::kKeep);
  const std::array<Vec4, 4> colours{{{1, 0, 0, 1}, {0, 1, 0, 0.2F}, {0, 0, 1, 1}, {1, 1, 1, 0.1F}}};
  const std::array<Vec3, 4> normals{{{0, 0, 1}, {0.6F, 0, 0.8F}, {0, 0.8F, -0.6F}, {1, 0, 0}}};
  Eigen::Matrix4f lens = Eigen::Matrix4f::Identity();
  lens(3, 2) = 0.005F;
  cv::RNG random(2);
  std::vector<Quad> batches(12, rectangle(0, 0, 0, 0));
  for (int i = 0; i < count(batches); ++i) {
    Quad& batch = batches[i];
    for (Vec3& point : batch.corners) {
      for (float& value : point) value = random.uniform(-9.0F, 90.0F);
    }
    batch.normals = normals;
    batch.normal_corners = kQuad;
    batch.double_sided = true;
    batch.texture = &mipmap;
    batch.colours = colours;
    batch.alpha = static_cast<AlphaMode>(i % 3);
    batch.blend = static_cast<BlendMode>(i % 4);
  }
  const Outline outline{2, Vec3::Zero(), kSide};
  const Image best = drawn(batches, Pixel::all(0), outline, lens);
  EXPECT_GT(cv::mean(best)[3], 100);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().DeInit();
    EXPECT_LE(cv::norm(drawn(batches, Pixel::all(0), outline, lens), best, cv::NORM_INF), 1) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace pegbar::raster
