#include "builders/flat/angles/portrait.hpp"

#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"
#include "core/math.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders::angles {
namespace {

constexpr int kHeight = 256;  // The eyes of a figure eight heads tall still cover a few pixels.
constexpr int kRows = 64;
constexpr int kAcross = 18;
constexpr int kUpper = kHeight * 2 / 5;  // The head is in these rows.

float ratio(int part, int all) {
  return static_cast<float>(part) / static_cast<float>(std::max(1, all));
}

Image scaled(const Image& pixels, cv::Size size) {
  Image result;
  cv::cvtColor(pixels, result, cv::COLOR_RGBA2mRGBA);
  cv::resize(result, result, size, 0, 0, size.height < pixels.rows ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::cvtColor(result, result, cv::COLOR_mRGBA2RGBA);
  return result;
}

template <class Picture>
Picture mirrored(const Picture& picture) {
  Picture result;
  cv::flip(picture, result, 1);
  return result;
}

std::vector<cv::Range> runs_in(const Mask& shape, int y) {
  std::vector<cv::Range> runs;
  for (int x = 0; x < shape.cols; ++x) {
    if (shape(y, x) == 0) continue;
    if (runs.empty() || runs.back().end < x) runs.emplace_back(x, x);
    runs.back().end = x + 1;
  }
  return runs;
}

float middle_of(const Mask& shape) {
  const cv::Moments moments = cv::moments(shape, true);
  return static_cast<float>(moments.m00 > 0 ? moments.m10 / moments.m00 : shape.cols / 2.0);
}

Pixel pixel_or_clear(const Image& picture, int x, int y) {
  return x >= 0 && x < picture.cols ? picture(y, x) : Pixel();
}

float unlikeness(const Pixel& a, const Pixel& b, bool by_colour) {
  constexpr float kOtherColour = 70;
  if ((a[3] > 127) != (b[3] > 127)) return by_colour ? 0.5F : 1;
  return a[3] > 127 && by_colour ? smoothstep(0, kOtherColour, image::colour_gap(a, b)) : 0;
}

/// The share of two pictures that differs, in outline or in colour, where they are slid across to fit best.
float mismatch(const Image& a, const Image& b, bool by_colour) {
  const int centred = cvRound(middle_of(image::alpha_of(b) > 127) - middle_of(image::alpha_of(a) > 127));
  float least = 1;
  for (int shift = centred - 6; shift <= centred + 6; ++shift) {
    float differing = 0;
    int painted = 0;
    for (int y = 0; y < a.rows; y += 2) {
      for (int x = std::min(0, -shift); x < std::max(a.cols, b.cols - shift); ++x) {
        const Pixel one = pixel_or_clear(a, x, y);
        const Pixel other = pixel_or_clear(b, x + shift, y);
        painted += static_cast<int>(std::max(one[3], other[3]) > 127);
        differing += unlikeness(one, other, by_colour);
      }
    }
    least = std::min(least, differing / static_cast<float>(std::max(1, painted)));
  }
  return least;
}

float standing_out(const Image& level, cv::Point at) {
  static const std::array<cv::Point, 16> kRing = {{{3, 0},
                                                   {3, 1},
                                                   {2, 2},
                                                   {1, 3},
                                                   {0, 3},
                                                   {-1, 3},
                                                   {-2, 2},
                                                   {-3, 1},
                                                   {-3, 0},
                                                   {-3, -1},
                                                   {-2, -2},
                                                   {-1, -3},
                                                   {0, -3},
                                                   {1, -3},
                                                   {2, -2},
                                                   {3, -1}}};
  constexpr int kLeastSeen = 11;  // An eye may lie on the outline.
  if (level(at)[3] < 230) return 0;
  float least = 255;
  int seen = 0;
  for (const cv::Point step : kRing) {
    if (!cv::Rect({}, level.size()).contains(at + step) || level(at + step)[3] < 128) continue;
    least = std::min(least, image::colour_gap(level(at), level(at + step)));
    ++seen;
  }
  return seen < kLeastSeen ? 0 : least / 255;
}

/// The shape without what is much thinner than its head, such as hands and tails.
Mask bulk_of(const cv::Mat1f& depth) {
  double deepest = 0;
  cv::minMaxIdx(depth.rowRange(0, kUpper), nullptr, &deepest);
  cv::Mat1f away;
  cv::distanceTransform(depth < 0.6 * deepest, away, cv::DIST_L2, cv::DIST_MASK_3);
  return away < 1.2 * deepest;
}

/// The strongest first.
std::vector<Spot> spots_in(const Image& pixels, const Mask& bulk) {
  constexpr float kFaintest = 0.06F;
  std::vector<Spot> spots;
  for (const float cell : {1.0F, 1.4F, 2.0F, 2.8F, 4.0F, 5.6F, 8.0F, 11.0F}) {
    const Image level = scaled(pixels, {cvCeil(static_cast<float>(pixels.cols) / cell), cvCeil(kHeight / cell)});
    const cv::Point2f step(ratio(pixels.cols, level.cols), ratio(kHeight, level.rows));
    for (int y = 0; y < level.rows * 2 / 3; ++y) {
      // Below the head, spots are buttons and buckles; and the least ones may be where lines meet.
      const float weight = smoothstep(0.7F, 0.35F, ratio(y, level.rows)) * std::min(1.0F, 0.4F + 0.3F * cell);
      for (int x = 0; x < level.cols; ++x) {
        const float strength = weight * standing_out(level, {x, y});
        const cv::Point2f at((static_cast<float>(x) + 0.5F) * step.x, (static_cast<float>(y) + 0.5F) * step.y);
        if (strength > kFaintest && bulk(cvFloor(at.y), cvFloor(at.x)) != 0)
          spots.push_back({at, 2 * cell, strength, level(y, x)});
      }
    }
  }
  std::ranges::stable_sort(spots, std::greater(), &Spot::strength);
  constexpr size_t kMostSpots = 6;
  std::vector<Spot> apart;
  for (const Spot& spot : spots) {
    const auto covers = [&](const Spot& other) { return cv::norm(other.at - spot.at) < other.radius + spot.radius; };
    if (apart.size() < kMostSpots && std::ranges::none_of(apart, covers)) apart.push_back(spot);
  }
  return apart;
}

/// The run of the shape that holds a point; empty if none does.
cv::Range run_at(const Mask& shape, cv::Point2f at) {
  for (const cv::Range run : runs_in(shape, std::clamp(cvFloor(at.y), 0, shape.rows - 1))) {
    if (cvFloor(at.x) >= run.start && cvFloor(at.x) < run.end) return run;
  }
  return {0, 0};
}

float side_of(const Mask& shape, cv::Point2f at) {
  const cv::Range run = run_at(shape, at);
  return run.empty() ? 0 : 2 * (at.x - static_cast<float>(run.start)) / static_cast<float>(run.size()) - 1;
}

void read_face(Portrait& portrait) {
  const std::vector<Spot>& spots = portrait.spots;
  float weights = 1e-6F;
  for (const Spot& spot : spots) {
    const float weight = spot.strength * square(spot.strength);
    portrait.face += square(spot.strength);
    portrait.face_side += weight * side_of(portrait.shape, spot.at);
    weights += weight;
    for (const Spot& other : spots) {
      const cv::Point2f apart = other.at - spot.at;
      if (apart.x <= 0 || apart.x > 0.4F * kHeight) continue;
      const float level = smoothstep(0.35F, 0.15F, std::abs(apart.y) / apart.x);
      const float alike = smoothstep(90, 40, image::colour_gap(spot.colour, other.colour));
      const float strong = smoothstep(0.35F, 0.7F, std::min(spot.strength, other.strength) / spots.front().strength);
      portrait.eye_pair = std::max(portrait.eye_pair, level * alike * strong);
    }
  }
  portrait.face = std::sqrt(portrait.face);
  portrait.face_side /= weights;
}

/// How much farther the soles reach past the ankles on one side than on the other.
float toes_of(const Mask& shape, int sole_height, int ankle_height) {
  Mask soles;
  cv::reduce(shape.rowRange(kHeight - sole_height, kHeight), soles, 0, cv::REDUCE_MAX);
  const std::vector<cv::Range> ankles = runs_in(shape, kHeight - ankle_height);
  const std::vector<cv::Range> feet = runs_in(soles, 0);
  float reach = 0;
  for (const cv::Range foot : feet) {
    cv::Range leg(shape.cols, 0);
    for (const cv::Range ankle : ankles) {
      if (!(ankle & foot).empty()) leg = {std::min(leg.start, ankle.start), std::max(leg.end, ankle.end)};
    }
    if (!leg.empty() && leg.size() < 2 * foot.size())
      reach += ratio(std::max(0, foot.end - leg.end) - std::max(0, leg.start - foot.start), foot.size());
  }
  return reach / static_cast<float>(std::max(1, count(feet)));
}

/// A head is high, and thicker than a tail.
float head_end_of(const Mask& shape, const cv::Mat1f& depth) {
  const cv::Moments top = cv::moments(depth.rowRange(0, kHeight / 3));
  const auto middle = static_cast<float>(top.m10 / std::max(top.m00, 1e-6));
  return std::clamp(2 * (middle - middle_of(shape.rowRange(kHeight / 3, kHeight))) / kHeight, -1.0F, 1.0F);
}

Image rows_of(const Portrait& portrait) {
  Image rows(kRows, kAcross, Pixel::all(0));
  const Image coarse = scaled(portrait.pixels, {portrait.pixels.cols, kRows});
  const Mask shape = image::alpha_of(coarse) > 127;
  for (int y = 0; y < kRows; ++y) {
    const std::vector<cv::Range> runs = runs_in(shape, y);
    if (runs.empty()) continue;
    const cv::Range widest = *std::ranges::max_element(runs, {}, &cv::Range::size);
    cv::resize(coarse.row(y).colRange(widest), rows.row(y), {kAcross, 1}, 0, 0, cv::INTER_AREA);
  }
  return rows;
}

/// How far the colours in one third of `a` are from any at about their height in a third of `b`.
float missing(const Image& a, int a_third, const Image& b, int b_third) {
  constexpr int kThird = kAcross / 3;
  constexpr int kSlack = 2;  // Rows: views are seldom drawn quite level.
  float sum = 0;
  for (int y = 0; y < a.rows; ++y) {
    for (int x = a_third * kThird; x < (a_third + 1) * kThird; ++x) {
      float least = 100;
      for (int row = std::max(0, y - kSlack); row <= std::min(kRows - 1, y + kSlack); ++row) {
        for (int i = 0; i < kThird; ++i)
          least = std::min(least, image::colour_gap(a(y, x), b(row, b_third * kThird + i)));
      }
      sum += least / 100;
    }
  }
  return sum / static_cast<float>(a.rows * kThird);
}

/// Positive if the middle of `a` is more like the left of `b` than its right.
float moved_left(const Image& a, const Image& b) {
  return missing(a, 1, b, 2) + missing(b, 2, a, 1) - missing(a, 1, b, 0) - missing(b, 0, a, 1);
}

}  // namespace

Portrait portrait_of(const Cel& figure) {
  constexpr int kWidest = 6 * kHeight;
  const Mask alpha = image::alpha_of(figure.pixels);
  const cv::Rect solid = cv::boundingRect(alpha > 127);
  const Image pixels = solid.empty() ? figure.pixels : figure.pixels(solid);
  Portrait portrait;
  const cv::Size size(std::clamp(cvRound(kHeight * ratio(pixels.cols, pixels.rows)), 1, kWidest), kHeight);
  Image unlined;  // Where fine lines meet, they would pass for spots.
  cv::medianBlur(scaled(pixels, size * 2), unlined, 5);
  portrait.pixels = scaled(unlined, size);
  portrait.shape = image::alpha_of(portrait.pixels) > 127;
  portrait.rows = rows_of(portrait);
  const cv::Mat1f depth = image::depth_within(portrait.shape);
  const Mask bulk = bulk_of(depth);
  portrait.upper = portrait.pixels.rowRange(0, kHeight * 3 / 5).clone();
  portrait.upper.setTo(0, ~bulk.rowRange(0, portrait.upper.rows));
  portrait.lopsided = mismatch(portrait.pixels, mirrored(portrait.pixels), false);
  portrait.head_lopsided = mismatch(portrait.upper, mirrored(portrait.upper), true);
  portrait.spots = spots_in(portrait.pixels, bulk);
  read_face(portrait);
  // Of two splayed feet, one may be drawn a little higher, so they are read twice.
  const float low = toes_of(portrait.shape, kHeight / 25, kHeight / 9);
  const float high = toes_of(portrait.shape, kHeight / 13, kHeight / 7);
  portrait.toes = std::clamp(low, std::min(0.0F, 1.5F * high), std::max(0.0F, 1.5F * high));
  portrait.head_end = head_end_of(portrait.shape, depth);
  const cv::Rect body = cv::boundingRect(bulk & portrait.shape);
  const cv::Rect arms = cv::boundingRect(portrait.shape.rowRange(kHeight / 6, kHeight * 2 / 3));
  portrait.arms_out = ratio(std::min(body.x - arms.x, arms.br().x - body.br().x), kHeight);
  constexpr int kLegs = kHeight / 4;
  for (int y = kHeight - kLegs; y < kHeight; ++y) {
    if (runs_in(portrait.shape, y).size() > 1) portrait.legs_apart += 1.0F / kLegs;
  }
  return portrait;
}

Sighting find_face(const Portrait& front, const Portrait& other) {
  Sighting sighting;
  if (front.spots.empty()) return sighting;
  const Spot& eye = front.spots.front();
  const cv::Range head = run_at(front.shape, eye.at);
  const cv::Size size(head.size() * 3 / 5, head.size() / 2);
  const cv::Rect face =
      cv::Rect({(head.start + head.end - size.width) / 2, cvRound(eye.at.y) - size.height / 3}, size) &
      cv::Rect({}, front.shape.size());
  if (face.height < 6 || face.width > other.shape.cols) return sighting;
  const cv::Rect rows = page::padded({0, face.y, other.shape.cols, face.height}, kHeight / 20, other.shape.size());
  for (const double narrowing : {1.0, 0.85, 0.7}) {
    Image turned;
    cv::resize(front.pixels(face), turned, {}, narrowing, 1, cv::INTER_AREA);
    cv::Mat1f likeness;
    cv::matchTemplate(other.pixels(rows), turned, likeness, cv::TM_CCOEFF_NORMED);
    double best = 0;
    cv::Point at;
    cv::minMaxLoc(likeness, nullptr, &best, nullptr, &at);
    if (best <= sighting.likeness) continue;
    sighting.likeness = static_cast<float>(best);
    sighting.side =
        side_of(other.shape, cv::Point2f(rows.tl() + at) + cv::Point2f(static_cast<float>(turned.cols) / 2,
                                                                       eye.at.y - static_cast<float>(face.y)));
  }
  return sighting;
}

Comparison compare(const Portrait& first, const Portrait& second) {
  Comparison result;
  result.onward = moved_left(first.rows, second.rows) - moved_left(second.rows, first.rows);
  const auto novelty = [](const Image& a, const Image& b) { return missing(a.rowRange(0, kRows / 2), 1, b, 1); };
  result.plainer = novelty(first.rows, second.rows) - novelty(second.rows, first.rows);
  result.unlike = mismatch(first.upper, second.upper, true);
  int apart = 0;
  int most = 0;
  for (int y = 0; y < kHeight; ++y) {
    const int a = cv::countNonZero(first.shape.row(y));
    const int b = cv::countNonZero(second.shape.row(y));
    apart += std::abs(a - b);
    most += std::max(a, b);
  }
  result.reshaped = ratio(apart, most);
  return result;
}

}  // namespace pegbar::builders::angles
