#include "builders/texture/far_side.hpp"

#include <map>

#include <opencv2/imgproc.hpp>

#include "builders/texture/ink.hpp"
#include "core/math.hpp"
#include "core/statistics.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr double kReduced = 160;     // Pixels along the longer side, at which the regions are found.
constexpr float kOnePaint = 44;      // Levels over which crayon, or paper in uneven light, still is one colour.
constexpr int kMostMainPaints = 12;  // Any more are details.
constexpr float kOnTheRim = 0.22F;   // Of a region's border: with this much on the outline, it goes on round.
constexpr float kLarge = 0.2F;       // Of the drawing: so does a region this large that touches the outline at all.
constexpr float kSmall = 0.03F;      // Of the drawing: a region this small does so only if it spans it.

/// The commonest colours, each well apart from those before it.
std::vector<Pixel> paints_of(const Image& picture, const Mask& inside) {
  std::map<int, std::pair<int, Pixel>> bins;
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const Pixel& pixel = picture(y, x);
      if (inside(y, x) == 0) continue;
      auto& [pixels, colour] = bins[(pixel[0] / 16 * 256) + (pixel[1] / 16 * 16) + (pixel[2] / 16)];
      if (++pixels == 1) colour = pixel;
    }
  }
  std::multimap<int, Pixel, std::greater<>> ranked;
  for (const auto& [key, bin] : bins) ranked.insert(bin);
  std::vector<Pixel> paints;
  for (const auto& bin : ranked) {
    const auto is_near = [&](const Pixel& paint) { return image::colour_gap(paint, bin.second) < kOnePaint; };
    if (count(paints) < kMostMainPaints && std::none_of(paints.begin(), paints.end(), is_near))
      paints.push_back(bin.second);
  }
  return paints;
}

/// A picture divided into connected regions of one paint each.
struct Regions {
  Regions(const Image& picture, const Mask& inside) : numbers(picture.size(), 0) {
    const std::vector<Pixel> paints = paints_of(picture, inside);
    Mask nearest(picture.size());
    std::transform(picture.begin(), picture.end(), nearest.begin(), [&](const Pixel& pixel) {
      return std::min_element(
                 paints.begin(), paints.end(),
                 [&](auto& a, auto& b) { return image::colour_gap(a, pixel) < image::colour_gap(b, pixel); }) -
             paints.begin();
    });
    for (int paint = 0; paint < count(paints); ++paint) {
      // Where two paints blend there is a thread of a third, which is no region.
      Mask own = inside & (nearest == paint);
      cv::morphologyEx(own, own, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
      cv::Mat1i labels;
      const int found = cv::connectedComponents(own, labels, 4) - 1;
      cv::add(labels, total - 1, numbers, own);
      total += found;
    }
    spread(numbers > 0);
  }

  /// Gives every pixel the number of the nearest `known` one.
  void spread(const Mask& known) {
    // Spreading copies whole pixels, so it carries an integer as well as a colour.
    Image as_pixels(numbers.rows, numbers.cols, numbers.ptr<Pixel>());
    image::spread_colour(as_pixels, known);
  }

  cv::Mat1i numbers;
  int total = 1;
};

/// Calls `work` with the row, and the first and last column, of each run of a mask.
template <class Work>
void for_each_run(const Mask& inside, const Work& work) {
  for (int y = 0; y < inside.rows; ++y) {
    for (int x = 0, first = 0; x < inside.cols; ++x) {
      if (inside(y, x) == 0) first = x + 1;
      if (inside(y, x) != 0 && (x + 1 == inside.cols || inside(y, x + 1) == 0)) work(y, first, x);
    }
  }
}

/// The pixels of the regions that carry on round the edge. The others are features of the near side.
Mask going_round(const Regions& regions, const Mask& inside) {
  struct Tally {
    float area = 0;
    float border = 0;
    float rim = 0;
    int spanned_rows = 0;
  };
  std::vector<Tally> tallies(regions.total);
  const cv::Rect frame({}, inside.size());
  for_each_run(inside, [&](int y, int first, int last) {
    if (4 * (last - first) > inside.cols && regions.numbers(y, first) == regions.numbers(y, last))
      ++tallies[regions.numbers(y, first)].spanned_rows;
    for (cv::Point at(first, y); at.x <= last; ++at.x) {
      Tally& tally = tallies[regions.numbers(at)];
      ++tally.area;
      for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const bool outside = !frame.contains(at + step) || inside(at + step) == 0;
        tally.rim += static_cast<float>(outside);
        tally.border += static_cast<float>(outside || regions.numbers(at + step) != regions.numbers(at));
      }
    }
  });
  const auto whole = static_cast<float>(cv::countNonZero(inside));
  Mask kept(inside.size());
  std::transform(regions.numbers.begin(), regions.numbers.end(), kept.begin(), [&](int number) {
    const Tally& one = tallies[number];
    const bool wraps = (one.rim > kOnTheRim * one.border && one.area > kSmall * whole) ||
                       (one.rim > 0 && one.area > kLarge * whole) || one.spanned_rows > 1;
    return wraps ? 255 : 0;
  });
  return kept & inside;
}

/// A region at both ends of a row closes behind whatever lies between, as a coat does behind a tie.
void close_rows(cv::Mat1i& numbers, const Mask& inside) {
  for_each_run(inside, [&](int y, int first, int last) {
    if (numbers(y, first) == numbers(y, last)) std::fill(numbers[y] + first, numbers[y] + last, numbers(y, first));
  });
}

/// If the crown is of another paint than the face, it is hair, and comes down to the nape.
void grow_hair(cv::Mat1i& numbers, const cv::Mat1i& drawn, const Mask& inside) {
  constexpr float kLeastHair = 0.12F;  // Of the head.
  constexpr float kAtTheEars = 0.45F;  // Of the height from the top, as is the next.
  constexpr float kAtTheNape = 0.75F;
  const cv::Rect box = cv::boundingRect(inside);
  const int middle = box.x + box.width / 2;
  const int hair = drawn(cv::boundingRect(inside.col(middle)).y + box.height / 20, middle);
  const auto area = static_cast<float>(cv::countNonZero((drawn == hair) & inside));
  if (hair == drawn(box.y + 3 * box.height / 5, middle) ||
      area < kLeastHair * static_cast<float>(cv::countNonZero(inside)))
    return;
  for (int x = box.x; x < box.br().x; ++x) {
    const float across = static_cast<float>(2 * (x - middle)) / static_cast<float>(box.width);
    const float depth = kAtTheEars + (kAtTheNape - kAtTheEars) * std::sqrt(std::max(1 - square(across), 0.0F));
    numbers.col(x).rowRange(0, box.y + cvRound(depth * static_cast<float>(box.height))) = hair;
  }
}

/// Each region of `numbers` in the colour that it was drawn in nearby, evened out so that no faint feature is left.
Image painted(const cv::Mat1i& numbers, const Regions& drawn, const Image& picture, const Mask& inside) {
  constexpr int kCoarse = 12;  // Pixels to a patch of even colour.
  const cv::Size coarse(picture.cols / kCoarse + 1, picture.rows / kCoarse + 1);
  std::vector<cv::Mat4f> sums(drawn.total);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      cv::Mat4f& sum = sums[drawn.numbers(y, x)];
      if (sum.empty()) sum = cv::Mat4f(coarse, cv::Vec4f());
      const Pixel& pixel = picture(y, x);
      sum(y / kCoarse, x / kCoarse) += cv::Vec4f(pixel[0], pixel[1], pixel[2], 255) * (inside(y, x) != 0 ? 1 : 1e-6);
    }
  }
  std::vector<Image> colours(drawn.total);
  Image result(picture.size());
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      Image& colour = colours[numbers(y, x)];
      if (colour.empty()) {
        cv::Mat4f near;
        cv::GaussianBlur(sums[numbers(y, x)], near, {5, 5}, 0);
        near += 0.05 * cv::mean(near);
        for (cv::Vec4f& sum : near) sum *= 255 / sum[3];
        near.convertTo(colour, CV_8U);
      }
      result(y, x) = image::pixel_of(image::bilinear(colour, Vec2(x + 0.5, y + 0.5) / kCoarse));
    }
  }
  return result;
}

/// Crayon and paper have a grain, which the far side borrows upside down, so that no faint face is made of it.
void add_grain(Image& far, const Image& colours, const Image& calm, const Mask& coverage) {
  constexpr float kGrainSpread = 3;  // Times the typical departure; a larger one is a line.
  std::vector<float> departures;
  const int stride = std::max(1, std::min(far.rows, far.cols) / 40);
  for (int y = 0; y < far.rows; y += stride) {
    for (int x = 0; x < far.cols; x += stride) {
      if (coverage(y, x) >= 128) departures.push_back(image::colour_gap(colours(y, x), calm(y, x)));
    }
  }
  const float limit = kGrainSpread * median(departures);
  for (int y = 0; y < far.rows && limit > kGrainSpread; ++y) {
    const int other = far.rows - 1 - y;
    for (int x = 0; x < far.cols; ++x) {
      if (coverage(other, x) < 128 || image::colour_gap(colours(other, x), calm(other, x)) > limit) continue;
      const Vec4 grain = image::value_of(colours(other, x)) - image::value_of(calm(other, x));
      far(y, x) = image::pixel_of(image::value_of(far(y, x)) + grain);
    }
  }
}

/// What sticks out of a drawing, as a paw or a spike does, and the pixels just round it. It is the same from behind.
Mask too_slim_for_a_face(const cv::Mat1f& distance, float radius) {
  constexpr float kSlim = 0.25F;  // Of the drawing's inner radius.
  Mask slim = (image::distance_from(distance > kSlim * radius) > kSlim * radius + 1) & (distance > 0);
  cv::dilate(slim, slim, cv::Mat(), {-1, -1}, 2);
  return slim;
}

}  // namespace

Image calmed(const Image& colours, const Mask& coverage, float ink) {
  constexpr int kColumns = 40;
  constexpr int kMostRows = 200;
  constexpr int kMedianReach = 2;  // Of the median, in those columns and rows.
  const auto fit = [&](int pixels, int most) {
    return std::clamp(cvRound(static_cast<float>(pixels) / std::max(0.6F * ink, 1.0F)), 1, most);
  };
  const cv::Size size(fit(colours.cols, kColumns), fit(colours.rows, kMostRows));
  Image small;
  Mask inside;
  cv::resize(colours, small, size, 0, 0, cv::INTER_NEAREST_EXACT);
  cv::resize(coverage, inside, size, 0, 0, cv::INTER_NEAREST_EXACT);
  // Each row is folded back at its ends, so that a mark on the edge counts only for its own width.
  Image folded;
  cv::copyMakeBorder(small, folded, 0, 0, kMedianReach, kMedianReach, cv::BORDER_REPLICATE);
  for_each_run(inside >= 128, [&](int y, int first, int last) {
    for (int step = 1; step <= kMedianReach; ++step) {
      const auto fold = [&](int outer, int inner) {
        if (outer < 0 || outer >= size.width || inside(y, outer) < 128)
          folded(y, kMedianReach + outer) = small(y, std::clamp(inner, first, last));
      };
      fold(first - step, first + step);
      fold(last + step, last - step);
    }
  });
  cv::medianBlur(folded, folded, 2 * kMedianReach + 1);
  small = folded.colRange(kMedianReach, kMedianReach + size.width).clone();
  image::spread_colour(small, inside >= 128);
  return small;
}

Image guess_far_side(const Image& colours, const Mask& coverage, float ink, bool is_head) {
  constexpr float kInset = 0.1F;  // Of the inner radius: clear of shading and stray crayon along the edge.
  const double scale = std::min(1.0, kReduced / std::max(colours.rows, colours.cols));
  const cv::Size size(std::max(1, cvRound(scale * colours.cols)), std::max(1, cvRound(scale * colours.rows)));
  Image small;
  Mask inside;
  cv::resize(colours, small, size, 0, 0, cv::INTER_NEAREST);
  cv::resize(coverage, inside, size, 0, 0, cv::INTER_NEAREST);
  inside = inside >= 128;
  if (cv::countNonZero(inside) == 0) return colours;
  const cv::Mat1f distance = image::depth_within(inside);
  const float radius = *std::max_element(distance.begin(), distance.end());

  image::spread_colour(small, distance > kInset * radius);
  // Wide enough to lose a line, which would otherwise part the regions on its two sides.
  cv::medianBlur(small, small, 2 * std::clamp(cvCeil(1.3 * scale * ink), 2, 20) + 1);
  const Regions drawn(small, inside);
  Regions behind = drawn;
  behind.numbers = drawn.numbers.clone();
  behind.spread(going_round(drawn, inside));
  close_rows(behind.numbers, inside);
  if (is_head) grow_hair(behind.numbers, drawn.numbers, inside);
  behind.spread(inside);
  Image calm;
  Image far;
  cv::resize(small, calm, colours.size());
  cv::resize(painted(behind.numbers, drawn, small, inside), far, colours.size());
  add_grain(far, colours, calm, coverage);
  Mask slim;
  cv::resize(too_slim_for_a_face(distance, radius), slim, colours.size());
  colours.copyTo(far, slim >= 128);
  return far;
}

}  // namespace pegbar::builders
