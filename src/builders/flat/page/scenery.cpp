#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"
#include "image/fields.hpp"

namespace pegbar::builders::page {
namespace {

/// Paints `where`, a mask of `rect`, with paper, and returns what was there.
Cel lift(Marks& marks, const cv::Rect& rect, const Mask& where) {
  Cel lifted{Image(rect.size(), Pixel::all(0)), rect.tl()};
  marks.picture(rect).copyTo(lifted.pixels, where);
  marks.paper(rect).copyTo(marks.picture(rect), where);
  marks.retouched(rect).setTo(255, where);
  return image::trimmed(lifted);
}

/// Whether what differs from a box's margin is a thing of its own, and not a face and buttons on a boxy body.
bool holds_figure(const Mask& contents) {
  const std::vector<Patch> things = patches_of(grown(contents, 2));
  if (things.empty() || things.front().rect.height < 0.2 * contents.rows) return false;
  return cv::mean(filled(things.front().mask))[0] < 0.9 * 255;
}

/// The line round a panel, or nothing. A panel's own colour becomes the paper within it.
Cel lift_panel(const Patch& patch, Marks& marks) {
  const Mask box = filled(patch.mask);
  const std::vector<cv::Point> hull = hull_of(box);
  std::vector<cv::Point> corners;
  cv::approxPolyDP(hull, corners, 0.015 * cv::arcLength(hull, true), true);
  const double area = cv::countNonZero(box);
  const bool square =
      area > 0.97 * patch.rect.area() || (corners.size() == 4 && std::abs(cv::contourArea(corners) / area - 1) < 0.03);
  if (!square) return {};
  const cv::Mat1f depth = image::depth_within(box);
  const Image picture = marks.picture(patch.rect);
  const int deepest = std::max(patch.rect.width, patch.rect.height) / 30;
  for (int inset = 4; inset <= deepest; inset += 1 + inset / 4) {
    const int inner = inset + 2 + deepest / 8;
    const Mask margin = (depth > inset) & (depth <= inner);
    const Image ground(picture.size(), median_colour(picture, margin));
    const Mask drawn = difference(picture, ground) > marks.grain + 6;
    if (cv::mean(drawn, margin)[0] > 0.15 * 255) continue;
    const Mask within = depth > inner;
    if (!holds_figure(drawn & within)) return {};
    const Mask edge = grown(box, 2) & ~within;
    if (difference(ground(0, 0), marks.paper(patch.rect.tl())) > marks.grain)
      ground.copyTo(marks.paper(patch.rect), within);
    return lift(marks, patch.rect, edge);
  }
  return {};
}

/// Where the paper is merely darker, by less than an outline is.
Mask shade_in(const Marks& marks, const cv::Rect& rect) {
  constexpr float kDeepest = 0.45F;
  Mask shade = Mask::zeros(rect.size());
  for (int y = 0; y < rect.height; ++y) {
    for (int x = 0; x < rect.width; ++x) {
      const Pixel own = marks.picture(rect.tl() + cv::Point(x, y));
      const Pixel paper = marks.paper(rect.tl() + cv::Point(x, y));
      const auto light = [&](int c) { return static_cast<float>(own[c] + 1) / static_cast<float>(paper[c] + 1); };
      const auto [least, most] = std::minmax({light(0), light(1), light(2)});
      const bool shaded =
          marks.stock == Stock::kClear ? own[3] < 200 : least > kDeepest && most < 1.03F && most - least < 0.13F;
      shade(y, x) = shaded ? 255 : 0;
    }
  }
  return shade;
}

/// A flat, grey pool without an outline, which reaches past the feet that stand in it.
Cel lift_shadow(const Patch& patch, Marks& marks) {
  const int low = patch.rect.height / 6;
  const cv::Rect rect = padded({patch.rect.x, patch.rect.br().y - low, patch.rect.width, low}, 4, marks.ink.size());
  const Mask shade = shade_in(marks, rect);
  const Mask feet = filled(~shade & (marks.strength(rect) > 2 * marks.grain));
  Mask pool = Mask::zeros(rect.size());
  for (const Patch& grey : patches_of(grown(marks.ink(rect) & ~grown(feet, 1), -1))) {
    if (grey.rect.y > 0) pool(grey.rect).setTo(255, grey.mask);  // Otherwise it runs on up, as a trouser leg does.
  }
  const cv::Rect spread = cv::boundingRect(pool);
  if (spread.width < 2.5 * spread.height || spread.width < patch.rect.height / 7 || spread.height < 3) return {};
  const int middle = spread.y + spread.height / 2;
  const int soles = cv::boundingRect(feet).br().y;
  const cv::Rect standing = cv::boundingRect(feet.rowRange(std::clamp(soles - 2, 0, middle), rect.height));
  // Grey shoes without an outline start where the legs stop, and have paper between them.
  const bool stood_in = soles > spread.y + spread.height / 4 && soles < spread.br().y + spread.height;
  const bool whole_pool =
      cv::countNonZero(marks.ink(rect).row(middle).colRange(spread.x, spread.br().x)) > 0.93 * spread.width;
  const bool beneath = stood_in && whole_pool && spread.width > standing.width;
  if (!beneath || cv::countNonZero(pool) < 0.2 * spread.area()) return {};
  // Pale paint inside an outline is cut off from the pool.
  Mask reached = Mask::zeros(rect.size());
  for (const Patch& open : patches_of(~grown(feet, 1))) {
    const bool outside = cv::countNonZero(open.mask & pool(open.rect)) > 0;
    if (outside) reached(open.rect).setTo(255, open.mask);
  }
  reached = grown(reached, 1) & ~feet;
  reached.rowRange(0, std::max(0, spread.y - spread.height / 4)).setTo(0);
  return lift(marks, rect, reached & (marks.strength(rect) > 1));
}

std::vector<Cel> lift_each(Marks& marks, int least_height, Cel (*lift_from)(const Patch&, Marks&)) {
  std::vector<Cel> lifted;
  for (const Patch& patch : patches_of(marks.ink)) {
    if (patch.rect.height < std::max(least_height, 48)) continue;
    if (Cel cel = lift_from(patch, marks); !cel.empty()) lifted.push_back(std::move(cel));
  }
  if (!lifted.empty()) measure(marks);
  return lifted;
}

}  // namespace

void clear_chequers(Image& picture) {
  constexpr int kNoise = 5;
  constexpr int kDarkest = 170;
  Mask margin(picture.size(), 255);
  margin(padded({{}, picture.size()}, -std::min(picture.rows, picture.cols) / 30 - 1, picture.size())).setTo(0);
  Mask grey;
  cv::extractChannel(picture, grey, 1);
  const int dark = quantile_in(grey, margin, 0.25F);
  const int light = quantile_in(grey, margin, 0.75F);
  if (dark < kDarkest || light - dark < 2 * kNoise) return;
  const auto between = [&](int from, int to) {
    Mask found;
    cv::inRange(picture, cv::Scalar(from - kNoise, from - kNoise, from - kNoise, 0),
                cv::Scalar(to + kNoise, to + kNoise, to + kNoise, 255), found);
    return found;
  };
  const Mask darks = between(dark, dark);
  const Mask lights = between(light, light);
  // Unlike a wall and a floor, the two greys are everywhere near each other.
  const int square = std::max(picture.rows, picture.cols) / 30;
  if (cv::mean((darks & grown(lights, square)) | (lights & grown(darks, square)), margin)[0] < 0.7 * 255) return;
  for (const Patch& patch : patches_of(between(dark, light))) {
    const auto has = [&](const Mask& squares) {
      return cv::countNonZero(squares(patch.rect) & patch.mask) > patch.area / 5;
    };
    if (patch.area > square && has(darks) && has(lights)) picture(patch.rect).setTo(Pixel::all(255), patch.mask);
  }
}

void even_shade(Marks& marks) {
  const cv::Rect drawn = cv::boundingRect(marks.ink);
  if (marks.stock != Stock::kPhotographed || drawn.empty()) return;
  const int reach = std::min(whole(marks.pen), 12) + 2;
  const Mask strength = marks.strength(drawn);
  Mask soft;
  cv::blur(strength, soft, {2 * reach + 1, 2 * reach + 1});
  const Mask grey = shade_in(marks, drawn);
  const Mask smooth = grown(cv::abs(strength - soft) <= marks.grain / 2.0 + 2, -1) & grey;
  const Mask bare = soft <= marks.grain / 2.0;
  Mask shade = Mask::zeros(drawn.size());
  for (const Patch& patch : patches_of(smooth)) {
    if (cv::countNonZero(patch.mask & bare(patch.rect)) > 4 * reach * reach)
      strength(patch.rect).copyTo(shade(patch.rect), patch.mask);
  }
  const Mask broad = grown(shade > marks.grain, -reach / 2);
  if (cv::countNonZero(broad) == 0) return;
  const Mask near = grown(broad, 3 * reach);
  shade = grown(shade, 2 * reach);
  lift(marks, drawn, near & grey & (strength < shade + marks.grain));
  measure(marks);
}

std::vector<Cel> lift_frames(Marks& marks) {
  return lift_each(marks, marks.ink.rows / 3, lift_panel);
}

std::vector<Cel> lift_shadows(Marks& marks) {
  return lift_each(marks, whole(marks.size / 2), lift_shadow);
}

}  // namespace pegbar::builders::page
