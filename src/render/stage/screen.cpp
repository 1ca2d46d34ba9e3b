#include "render/stage/screen.hpp"

#include <Eigen/LU>
#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"
#include "raster/cards.hpp"

namespace pegbar::render {
namespace {

constexpr int kGlowCell = 16;       // Pixels between the points at which the light is worked out.
constexpr int kWeaveSide = 512;     // Texels.
constexpr float kWeaveSpan = 0.9F;  // Metres of cloth in one tile.
constexpr float kWeaveDepth = 14;   // The mean alpha of the threads' shade, of 255.

/// The power of the cosine by which each channel dims away from the lamp. Blue goes first, so the edges glow amber.
constexpr std::array<float, 3> kFalloff{1.0F, 1.7F, 3.0F};

/// Smooth, from -1 to 1, and with no period that the eye could catch.
float waver(double seconds, double phase) {
  return static_cast<float>(0.5 * std::sin(7.3 * seconds + phase) + 0.3 * std::sin(13.9 * seconds + 2 * phase) +
                            0.2 * std::sin(29.1 * seconds + 3 * phase));
}

/// Noise that tiles, drawn out along a thread.
cv::Mat1f fibres(cv::RNG& random, cv::Size spread) {
  cv::Mat1f noise(kWeaveSide, kWeaveSide);
  random.fill(noise, cv::RNG::NORMAL, 0, 1);
  const int margin = std::max(spread.width, spread.height);
  cv::copyMakeBorder(noise, noise, margin, margin, margin, margin, cv::BORDER_WRAP);
  cv::blur(noise, noise, spread);
  return noise(cv::Rect(margin, margin, kWeaveSide, kWeaveSide)) * std::sqrt(spread.area());
}

}  // namespace

Lamp::Lamp(const ShadowScreen& screen, double frame, double rate)
    : place(screen.lamp.place(frame)),
      size(screen.lamp_size.number(frame)),
      brightness(screen.brightness.number(frame)) {
  const float flicker = screen.flicker.number(frame);
  place += flicker * size * Vec3(waver(frame / rate, 1), waver(frame / rate, 2), 0) / 2;
  place.z() = std::min(place.z(), -1e-3F);
  brightness *= 1 - 0.06F * flicker * (1 + waver(frame / rate, 4));
}

Eigen::Matrix4f Lamp::casting() const {
  Eigen::Matrix4f cast = Eigen::Matrix4f::Identity();
  cast.col(2) = Vec4(-place.x(), -place.y(), 0, -1) / place.z();
  return cast;
}

Cloth::Cloth() {
  cv::RNG random(1);
  const cv::Mat1f warp = fibres(random, {1, 25});
  const cv::Mat1f weft = fibres(random, {25, 1});
  Mask shade;
  cv::Mat1f(1 + 0.2 * (warp + weft)).convertTo(shade, CV_8U, kWeaveDepth);
  Image threads(shade.size(), Pixel(110, 60, 20, 0));
  cv::insertChannel(shade, threads, 3);
  weave_ = raster::make_mipmap({threads, Wrap::kRepeat, Wrap::kRepeat}, raster::TextureAlpha::kKeep);
}

void Cloth::draw(const ShadowScreen& screen, double frame, const Lamp& lamp, const Camera& camera,
                 Image& canvas) const {
  const Eigen::Matrix3f to_screen = Eigen::Matrix3f(camera.projection()({0, 1, 3}, {0, 1, 3})).inverse();
  const Vec4 colour = 255 * screen.colour.value(frame);
  Image glow(canvas.rows / kGlowCell + 2, canvas.cols / kGlowCell + 2);
  for (int y = 0; y < glow.rows; ++y) {
    for (int x = 0; x < glow.cols; ++x) {
      const Vec3 point = to_screen * Vec2(x * kGlowCell, y * kGlowCell).homogeneous();
      const float aside = point.z() > 0 ? (point.hnormalized() - lamp.place.head<2>()).norm() : 1e9F;
      const float light = lamp.brightness / std::hypot(1.0F, aside / lamp.place.z());
      Vec4 lit(0, 0, 0, 255);
      for (int channel = 0; channel < 3; ++channel)
        lit[channel] = std::min(colour[channel] * std::pow(light, kFalloff[channel]), 255.0F);
      glow(y, x) = image::pixel_of(lit);
    }
  }
  const raster::Mipmap light = raster::unfiltered(glow);
  const Vec2 corner = Vec2::Constant(-kGlowCell / 2.0F);
  std::vector cards{raster::card_over(light, {corner, corner + kGlowCell * Vec2(glow.cols, glow.rows)}),
                    raster::card_over(weave_, {Vec2::Zero(), Vec2(canvas.cols, canvas.rows)})};
  std::array<Vec2, 4> uvs;
  for (int k = 0; k < count(uvs); ++k) {
    const Vec3 point = to_screen * cards[1].points[k];
    uvs[k] = point.hnormalized() / kWeaveSpan;
    cards[1].points[k] /= point.z();
  }
  cards[1].uvs = uvs;
  cards[1].tint =
      Vec4(lamp.brightness, lamp.brightness, lamp.brightness, screen.weave.number(frame)).cwiseMin(1).cwiseMax(0);
  raster::draw_cards(cards, canvas);
}

}  // namespace pegbar::render
