#include "paint/media/paper.hpp"

#include <bit>

#include <opencv2/imgproc.hpp>

#include "core/math.hpp"
#include "image/quads.hpp"

namespace pegbar::paint {
namespace {

/// The tooth is looked up for every pixel, and at this size stays in the processor's cache.
constexpr int kSmallSide = 256;
constexpr int kLargeSide = 512;

cv::Mat1f standardised(const cv::Mat1f& field) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(field, mean, deviation);
  cv::Mat1f scaled;
  field.convertTo(scaled, CV_32F, 1 / deviation[0], -mean[0] / deviation[0]);
  return scaled;
}

/// Enlarged and blurred, round the edges as well.
cv::Mat1f softened(const cv::Mat1f& field, int zoom, double blur) {
  constexpr int kRim = 4;

  cv::Mat1f wrapped;
  cv::copyMakeBorder(field, wrapped, kRim, kRim, kRim, kRim, cv::BORDER_WRAP);
  cv::GaussianBlur(wrapped, wrapped, {7, 7}, blur);
  if (zoom > 1) cv::resize(wrapped, wrapped, {}, zoom, zoom, cv::INTER_CUBIC);
  return standardised(wrapped({kRim * zoom, kRim * zoom, field.cols * zoom, field.rows * zoom}));
}

struct Octave {
  int size;  ///< In texels.
  float weight;
};

cv::Mat1f noise_of(int side, std::initializer_list<Octave> octaves, cv::RNG random) {
  cv::Mat1f sum(side, side, 0.0F);
  for (const auto& [size, weight] : octaves) {
    cv::Mat1f white(side / size, side / size);
    random.fill(white, cv::RNG::UNIFORM, 0, 1);
    cv::scaleAdd(softened(white, size, 1), weight, sum, sum);
  }
  return standardised(sum);
}

Pattern pattern_of(const cv::Mat1f& standard) {
  cv::Mat1b levels;
  standard.convertTo(levels, CV_8U, 0.16 * 255, 127.5);
  return {std::countr_zero(static_cast<unsigned>(levels.cols)), image::quads_of(levels)};
}

cv::Mat1f threads() {
  constexpr int kThreads = 1250;
  cv::RNG random(3);
  cv::Mat1f field(kSmallSide, kSmallSide, 0.0F);
  for (int thread = 0; thread < kThreads; ++thread) {
    float x = random.uniform(1.0F, 2.0F) * kSmallSide;
    float y = random.uniform(1.0F, 2.0F) * kSmallSide;
    float heading = random.uniform(0.0F, 2 * kPi);
    const float curl = random.uniform(-0.04F, 0.04F);
    for (int left = random.uniform(10, 36); left > 0; --left) {
      float& texel = field(cvRound(y) % kSmallSide, cvRound(x) % kSmallSide);
      texel = texel / 3 + 1;
      x += std::cos(heading);
      y += std::sin(heading);
      heading += curl;
    }
  }
  return softened(field, 1, 0.9);
}

}  // namespace

const Pattern& tooth() {
  static const Pattern kTooth = pattern_of(noise_of(kSmallSide, {{1, 1}, {2, 0.12F}}, 1));
  return kTooth;
}

const Pattern& cloud() {
  static const Pattern kCloud = pattern_of(noise_of(kLargeSide, {{2, 0.3F}, {4, 0.45F}, {8, 0.7F}, {16, 1}}, 2));
  return kCloud;
}

const Pattern& fibres() {
  static const Pattern kFibres = pattern_of(threads());
  return kFibres;
}

}  // namespace pegbar::paint
