#include "paint/media/paper.hpp"

#include <opencv2/imgproc.hpp>

#include "core/math.hpp"

namespace pegbar::paint {
namespace {

constexpr int kPatternSide = Pattern::kSide;

cv::Mat1f standardised(const cv::Mat1f& field) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(field, mean, deviation);
  cv::Mat1f scaled;
  field.convertTo(scaled, CV_32F, 1 / deviation[0], -mean[0] / deviation[0]);
  return scaled;
}

/// Enlarged to a pattern's size and blurred, round the edges as well.
cv::Mat1f softened(const cv::Mat1f& field, double blur) {
  constexpr int kRim = 4;
  const int zoom = kPatternSide / field.cols;
  cv::Mat1f wrapped;
  cv::copyMakeBorder(field, wrapped, kRim, kRim, kRim, kRim, cv::BORDER_WRAP);
  cv::GaussianBlur(wrapped, wrapped, {7, 7}, blur);
  if (zoom > 1) cv::resize(wrapped, wrapped, {}, zoom, zoom, cv::INTER_CUBIC);
  return standardised(wrapped({kRim * zoom, kRim * zoom, kPatternSide, kPatternSide}));
}

struct Octave {
  int size;  ///< In texels.
  float weight;
};

cv::Mat1f noise_of(std::initializer_list<Octave> octaves, cv::RNG random) {
  cv::Mat1f sum(kPatternSide, kPatternSide, 0.0F);
  for (const auto& [size, weight] : octaves) {
    cv::Mat1f white(kPatternSide / size, kPatternSide / size);
    random.fill(white, cv::RNG::UNIFORM, 0, 1);
    cv::scaleAdd(softened(white, 1), weight, sum, sum);
  }
  return standardised(sum);
}

Pattern pattern_of(const cv::Mat1f& standard) {
  cv::Mat1b levels;
  standard.convertTo(levels, CV_8U, 255 * Pattern::kSpread, 127.5);
  cv::copyMakeBorder(levels, levels, 0, 1, 0, 1, cv::BORDER_WRAP);
  Pattern pattern{std::vector<std::uint32_t>(standard.total())};
  for (int y = 0; y < kPatternSide; ++y) {
    const uchar* const upper = levels[y];
    const uchar* const lower = levels[y + 1];
    for (int x = 0; x < kPatternSide; ++x) {
      pattern.quads[y * kPatternSide + x] =
          upper[x] | upper[x + 1] << 8 | lower[x] << 16 | std::uint32_t{lower[x + 1]} << 24;
    }
  }
  return pattern;
}

cv::Mat1f threads() {
  constexpr int kThreads = 5000;
  cv::RNG random(3);
  cv::Mat1f field(kPatternSide, kPatternSide, 0.0F);
  for (int thread = 0; thread < kThreads; ++thread) {
    float x = random.uniform(1.0F, 2.0F) * kPatternSide;
    float y = random.uniform(1.0F, 2.0F) * kPatternSide;
    float heading = random.uniform(0.0F, 2 * kPi);
    const float curl = random.uniform(-0.04F, 0.04F);
    for (int left = random.uniform(10, 36); left > 0; --left) {
      float& texel = field(cvRound(y) % kPatternSide, cvRound(x) % kPatternSide);
      texel = texel / 3 + 1;
      x += std::cos(heading);
      y += std::sin(heading);
      heading += curl;
    }
  }
  return softened(field, 0.9);
}

}  // namespace

const Pattern& tooth() {
  static const Pattern kTooth = pattern_of(noise_of({{1, 1}, {2, 0.45F}, {8, 0.15F}}, 1));
  return kTooth;
}

const Pattern& cloud() {
  static const Pattern kCloud = pattern_of(noise_of({{2, 0.3F}, {4, 0.45F}, {8, 0.7F}, {16, 1}}, 2));
  return kCloud;
}

const Pattern& fibres() {
  static const Pattern kFibres = pattern_of(threads());
  return kFibres;
}

}  // namespace pegbar::paint
