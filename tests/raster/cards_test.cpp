#include "raster/cards.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/parallel.hpp"
#include "image/sampling.hpp"

namespace pegbar::raster::card_tests {
namespace {

RC_GTEST_PROP(Cards, TrianglesThatShareASideCoverEachPixelOnceOnAnyThreads, ()) {
  const Mipmap grey = unfiltered(Image(4, 4, Pixel::all(100)));
  Card card = card_over(grey, {Vec2(-3, -3), Vec2(43, 43)});
  const auto within = [] { return static_cast<float>(*rc::gen::inRange(0, 160)) / 4; };
  card.points.emplace_back(within(), within(), 1);
  const std::vector<Vec2> uvs(5, Vec2(0.5F, 0.5F));
  const std::vector<Triangle> fan{{0, 1, 4}, {4, 2, 1}, {2, 3, 4}, {3, 0, 4}};
  card.uvs = uvs;
  card.triangles = fan;
  for (const int threads : {1, 3}) {
    Image canvas(40, 40, Pixel::all(0));
    with_threads(threads, [&] { draw_cards({&card, 1}, canvas); });
    RC_ASSERT(cv::norm(canvas, Image(40, 40, Pixel::all(100))) == 0);
  }
}

RC_GTEST_PROP(Cards, ATurnedCardIsItsTextureSampledBilinearly, (unsigned seed)) {
  Image texels(9, 13);
  cv::RNG(seed).fill(texels, cv::RNG::UNIFORM, 0, 256);
  texels |= cv::Scalar(0, 0, 0, 255);
  const Mipmap texture = unfiltered(texels);
  const Eigen::Affine2f placement = Eigen::Translation2f(150, 20) *
                                    Eigen::Rotation2Df(radians(static_cast<float>(seed % 360))) * Eigen::Scaling(10.0F);
  Card card = card_over(texture, {Vec2(-65, -45), Vec2(65, 45)});
  const std::array uvs{Vec2(-5, -5), Vec2(5, -5), Vec2(5, 5), Vec2(-5, 5)};
  card.uvs = uvs;
  for (Vec3& point : card.points) point = placement * point;
  Image canvas(41, 301, Pixel::all(0));
  draw_cards({&card, 1}, canvas);
  float worst = 0;
  for (int pixel = 0; pixel < canvas.size().area(); pixel += 7) {
    const cv::Point at(pixel % canvas.cols, pixel / canvas.cols);
    const Vec4 expected = image::bilinear(texels, placement.inverse() * Vec2(at.x + 0.5, at.y + 0.5));
    worst = std::max(worst, image::colour_gap(expected, image::value_of(canvas(at))));
  }
  RC_ASSERT(worst < 2.5F);
}

}  // namespace
}  // namespace pegbar::raster::card_tests
