#include <opencv2/imgproc.hpp>
#include <optional>

#include "builders/flat/page/stages.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders::page {
namespace {

constexpr double kThumbnailSide = 400;  // Here a shadow's edge is still soft, and a pen line is thin enough to drop.

float lightness(const cv::Scalar& colour) {
  return static_cast<float>(colour[0] + colour[1] + colour[2]) / 3;
}

Mask lightness_of(const Image& picture) {
  Mask grey;
  cv::transform(picture, grey, cv::Matx14f(1, 1, 1, 0) / 3.0F);
  return grey;
}

/// How far two colours differ other than in how brightly they are lit.
float tint_between(const cv::Scalar& a, const cv::Scalar& b) {
  constexpr float kDark = 10;  // Near black, tint is noise.
  cv::Scalar apart = a / static_cast<double>(lightness(a) + kDark) - b / static_cast<double>(lightness(b) + kDark);
  apart[3] = 0;
  return static_cast<float>(cv::norm(apart, cv::NORM_INF));
}

bool could_be_real_paper(const cv::Scalar& colour) {
  return lightness(colour) > 80 && tint_between(colour, cv::Scalar::all(lightness(colour))) < 0.3F;
}

/// An area with no edge in it.
struct Expanse {
  Mask mask;
  int area = 0;
  cv::Scalar colour;
  float rim = 0;  ///< Its share of the picture's margin.
  int corners = 0;
};

std::vector<Expanse> expanses_of(const Image& thumbnail) {
  constexpr int kFaintestEdge = 3;
  constexpr size_t kMostExpanses = 60;
  Image soft;
  cv::GaussianBlur(thumbnail, soft, {}, 1.5);
  const Mask edges = difference(thumbnail, soft);
  const Mask all(thumbnail.size(), 255);
  const Mask smooth =
      grown(edges, 1) <= std::clamp(3 * quantile_in(edges, all, 0.4F), kFaintestEdge, 3 * kFaintestEdge);
  const int inset = std::min(thumbnail.rows, thumbnail.cols) / 25 + 1;  // Deep enough to look past a frame.
  Mask margin = all.clone();
  margin(padded({{}, all.size()}, -inset, all.size())).setTo(0);
  std::vector<Expanse> expanses;
  for (const Patch& patch : patches_of(smooth)) {
    if (expanses.size() == kMostExpanses) break;
    Expanse expanse{Mask::zeros(all.size()), patch.area, cv::mean(thumbnail(patch.rect), patch.mask)};
    patch.mask.copyTo(expanse.mask(patch.rect));
    expanse.rim = static_cast<float>(cv::mean(expanse.mask, margin)[0] / 255);
    for (const int x : {0, all.cols - inset}) {
      for (const int y : {0, all.rows - inset}) {
        expanse.corners += cv::countNonZero(expanse.mask({x, y, inset, inset})) > 0 ? 1 : 0;
      }
    }
    expanses.push_back(expanse);
  }
  return expanses;
}

/// What lies round `paper`, if that is a sheet with straight sides on something else.
std::optional<Mask> table_round(const Mask& paper, const Image& thumbnail) {
  constexpr double kLeastSheet = 0.2;  // Of the picture.
  constexpr int kSheetEdge = 2;        // The edge's own shadow, in pixels.
  if (cv::countNonZero(paper) == 0) return std::nullopt;
  const std::vector<cv::Point> hull = hull_of(paper);
  const double area = cv::contourArea(hull);
  if (area < kLeastSheet * static_cast<double>(paper.total())) return std::nullopt;
  Mask sheet = Mask::zeros(paper.size());
  cv::fillConvexPoly(sheet, hull, 255);
  const Mask table = ~grown(sheet, 2 * kSheetEdge);
  if (cv::mean(grown(table, -kSheetEdge))[0] < 0.01 * 255) return std::nullopt;  // So thin a rim is a frame.
  // The picture's edge may cut each corner off a sheet.
  std::vector<cv::Point> corners;
  cv::approxPolyDP(hull, corners, 0.015 * cv::arcLength(hull, true), true);
  const cv::Rect within = padded({{}, paper.size()}, -2 * kSheetEdge, paper.size());
  const auto in_sight = std::ranges::count_if(corners, [&](cv::Point corner) { return within.contains(corner); });
  const bool straight = in_sight <= 4 && cv::contourArea(corners) > 0.94 * area;
  const bool bare_margin = cv::mean(paper, sheet & ~grown(sheet, -3 * kSheetEdge))[0] > 0.8 * 255;
  const Mask grey = lightness_of(thumbnail);
  const int usual = quantile_in(grey, table, 0.5F);
  const bool lighter = quantile_in(grey, paper, 0.5F) > usual + 2;
  const bool cluttered = cv::mean(cv::abs(grey - usual) < 15, table)[0] < 0.3 * 255;
  if (!straight || !bare_margin || !(lighter || cluttered)) return std::nullopt;
  return Mask(~grown(sheet, -kSheetEdge));
}

/// Carries the known colours smoothly across the rest, from ever smaller copies.
cv::Mat4f filled_in(const cv::Mat4f& weighted) {
  cv::Mat4f result = weighted.clone();
  cv::Mat4f coarse(weighted.size(), cv::Vec4f());
  if (weighted.total() > 1) {
    cv::Mat4f half;
    cv::pyrDown(weighted, half);
    cv::resize(filled_in(half), coarse, weighted.size());
  }
  constexpr float kEnough = 0.25F;  // With this share known, a pixel needs no help.
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < result.cols; ++x) {
      const cv::Vec4f sum = result(y, x) + coarse(y, x) * std::max(0.0F, kEnough - result(y, x)[3] / 255);
      result(y, x) = sum * (255 / std::max(sum[3], 1e-9F));
    }
  }
  return result;
}

Image spread_from(const Image& thumbnail, const Mask& known) {
  cv::Mat4f weighted(thumbnail);
  weighted.setTo(0, ~known);
  return Image(filled_in(weighted));
}

bool explains(const Image& guess, const Image& thumbnail, const Mask& known) {
  return quantile_in(difference(thumbnail, guess), known, 0.85F) <= 2;
}

/// A colour for each row, if both edges of the picture agree on them and they explain the rest: a wall and a floor.
std::optional<Image> bands_of(const Image& picture, const Image& thumbnail, const Mask& known) {
  const Image left = picture.col(picture.cols / 200).clone();
  if (cv::mean(difference(left, picture.col(picture.cols - 1 - picture.cols / 200)) > 4)[0] > 0.03 * 255)
    return std::nullopt;
  Image guess;
  cv::resize(left, guess, thumbnail.size());
  return explains(guess, thumbnail, known) ? std::optional(left) : std::nullopt;
}

/// One colour or an even gradient, if that explains nearly all the known paper.
std::optional<Image> backdrop_of(const Image& thumbnail, const Mask& known) {
  using Terms = cv::Vec<double, 6>;
  const auto terms = [&](int x, int y) {
    const double u = x / kThumbnailSide;
    const double v = y / kThumbnailSide;
    return Terms(1, u, v, u * u, u * v, v * v);
  };

  const Pixel usual = median_colour(thumbnail, known);
  Image guess(thumbnail.size(), usual);
  if (explains(guess, thumbnail, known)) return Image(1, 1, usual);
  cv::Matx<double, 6, 6> normal;
  cv::Matx<double, 6, 4> moments;
  for (int y = 0; y < known.rows; y += 3) {
    for (int x = 0; x < known.cols; x += 3) {
      if (known(y, x) == 0) continue;
      normal += terms(x, y) * terms(x, y).t();
      moments += terms(x, y) * cv::Vec4d(thumbnail(y, x)).t();
    }
  }
  const cv::Matx<double, 4, 6> fit = normal.solve(moments, cv::DECOMP_SVD).t();
  for (int y = 0; y < guess.rows; ++y) {
    for (int x = 0; x < guess.cols; ++x) guess(y, x) = fit * terms(x, y);
  }
  return explains(guess, thumbnail, known) ? std::optional(guess) : std::nullopt;
}

/// Whether `other` is the paper of `main` again, past a line or in a shadow that comes in from outside.
bool continues(const Expanse& main, const Expanse& other) {
  constexpr float kDeepestShadow = 0.35F;
  const float light = lightness(other.colour) / std::max(1.0F, lightness(main.colour));
  const float tint = tint_between(main.colour, other.colour);
  if (other.rim > 0 && tint < 0.04F && std::abs(light - 1) < 0.06F) return true;
  return (other.corners > 0 || other.rim > 0.1F) && tint < 0.12F && light > kDeepestShadow;
}

/// Without what it runs into through narrow places, where the sheet's edge is lost against something as light.
Mask main_body_of(const Mask& expanse) {
  constexpr int kNarrow = 12;
  Mask body = Mask::zeros(expanse.size());
  const std::vector<Patch> cores = patches_of(grown(filled(expanse), -kNarrow));
  if (!cores.empty()) cores.front().mask.copyTo(body(cores.front().rect));
  return grown(body, kNarrow) & expanse;
}

/// An expanse and the others of its tint, down to `darkest` times as light and up as far.
Mask with_its_shades(const Expanse& paper, const std::vector<Expanse>& expanses, float darkest) {
  Mask sheet = paper.mask.clone();
  for (const Expanse& other : expanses) {
    const float light = lightness(other.colour) / lightness(paper.colour);
    if (light > darkest && light < 1 / darkest && tint_between(other.colour, paper.colour) < 0.12F) sheet |= other.mask;
  }
  return sheet;
}

/// Where the paper is seen for sure, and what lies round the sheet.
std::pair<Mask, Mask> bare_paper(const std::vector<Expanse>& expanses, const Image& thumbnail) {
  constexpr size_t kSheetsTried = 3;
  constexpr int kSheetMargin = 4;
  for (size_t i = 0; i < std::min(expanses.size(), kSheetsTried); ++i) {
    if (!could_be_real_paper(expanses[i].colour)) continue;
    for (const float darkest : {0.45F, 0.65F, 0.9F, 1.0F}) {  // A shadow, a thick line or a crease may cut it in two.
      const Mask sheet = with_its_shades(expanses[i], expanses, darkest);
      std::optional<Mask> table = table_round(sheet, thumbnail);
      if (!table && darkest == 1) table = table_round(main_body_of(sheet), thumbnail);
      if (!table) continue;
      const Mask margin = grown(*table, kSheetMargin);
      Mask known = expanses[i].mask.clone();
      for (const Expanse& other : expanses) {
        if (cv::countNonZero(other.mask & sheet & margin) > 0) known |= other.mask;
      }
      return {known & ~*table, *table};
    }
  }
  const Expanse& main = *std::ranges::max_element(expanses, {}, &Expanse::rim);
  Mask known = main.mask.clone();
  for (const Expanse& other : expanses) {
    const bool band = other.corners >= 2 && other.rim > 0.15F;  // A floor, a title bar or a strip of table.
    if (band || continues(main, other)) known |= other.mask;
  }
  return {known, {}};
}

/// Anything lighter is paint, and on real paper there is none.
float lightest_paper(const Image& thumbnail, const Mask& known) {
  constexpr int kGlare = 20;
  return static_cast<float>(quantile_in(lightness_of(thumbnail), known, 0.98F) + kGlare);
}

/// The light on real paper, which is read inside the figures too.
Image uneven_paper(const Image& thumbnail, Mask known, const std::vector<Expanse>& expanses) {
  constexpr float kMostTint = 0.14F;  // Shade is a little bluer than light; more than this is crayon.
  const cv::Scalar usual = cv::mean(thumbnail, known);
  Mask untinted = known.clone();
  for (int y = 0; y < known.rows; ++y) {
    for (int x = 0; x < known.cols; ++x) {
      if (known(y, x) != 0 && tint_between(cv::Scalar(thumbnail(y, x)), usual) > kMostTint) untinted(y, x) = 0;
    }
  }
  if (cv::countNonZero(untinted) > 0.9 * cv::countNonZero(known)) known = untinted;
  const Image first = spread_from(thumbnail, known);
  const float lightest = lightest_paper(thumbnail, known);
  for (const Expanse& expanse : expanses) {
    const cv::Scalar expected = cv::mean(first, expanse.mask);
    const bool as_light =
        lightness(expanse.colour) > 0.9F * lightness(expected) && lightness(expanse.colour) < lightest;
    if (as_light && tint_between(expanse.colour, expected) < 0.04F && expanse.rim == 0) known |= expanse.mask;
  }
  return spread_from(thumbnail, known);
}

/// Whether neighbouring pixels of bare paper mostly differ, as they never do on a computer's.
bool is_grainy(const Image& picture, const Mask& known) {
  constexpr int kApart = 3;
  int differing = 0;
  for (int y = 0; y < known.rows; ++y) {
    for (int x = 0; x < known.cols; ++x) {
      if (known(y, x) == 0) continue;
      const cv::Point at(x * picture.cols / known.cols, y * picture.rows / known.rows);
      const cv::Point next(std::min(at.x + kApart, picture.cols - 1), std::min(at.y + kApart, picture.rows - 1));
      differing += difference(picture(at), picture(next)) > 1 ? 1 : 0;
    }
  }
  return differing > 0.2 * cv::countNonZero(known);
}

}  // namespace

Paper find_paper(const Image& picture) {
  const int shrink = std::max(1, cvRound(std::max(picture.rows, picture.cols) / kThumbnailSide));
  Image small;
  const cv::Size size(std::max(1, picture.cols / shrink), std::max(1, picture.rows / shrink));
  cv::resize(picture(cv::Rect({}, size * shrink) & cv::Rect({}, picture.size())), small, size, 0, 0, cv::INTER_AREA);
  Image thumbnail;
  cv::morphologyEx(small, thumbnail, cv::MORPH_CLOSE, Mask(3, 3, 1));  // The median alone would leave a fine grid.
  cv::medianBlur(thumbnail, thumbnail, 5);
  const std::vector<Expanse> expanses = expanses_of(thumbnail);
  if (expanses.empty()) return {Stock::kPrinted, Image(1, 1, picture(0, 0)), {}};

  const auto [known, table] = bare_paper(expanses, thumbnail);
  std::optional<Image> backdrop = backdrop_of(thumbnail, known);
  // A narrow floor is too small a share to spoil the fit of one colour.
  const Image column = thumbnail.col(0).clone();
  const bool has_floor = difference(column(0), column(column.rows - 1)) > 8;
  if (const auto bands = !backdrop || has_floor ? bands_of(picture, thumbnail, known) : std::nullopt) backdrop = bands;
  const bool grainy = is_grainy(picture, known);
  Paper paper{Stock::kPrinted, {}, table};
  paper.colour = backdrop ? *backdrop : uneven_paper(thumbnail, known.clone(), expanses);
  if ((backdrop && !grainy) || !could_be_real_paper(cv::mean(thumbnail, known))) return paper;

  Mask lighter = lightness_of(thumbnail) > lightest_paper(thumbnail, known);
  if (!table.empty()) lighter.setTo(0, table);
  if (cv::mean(grown(lighter, -1))[0] < 0.002 * 255) paper.stock = Stock::kPhotographed;
  return paper;
}

Image levelled(const Image& pixels, const cv::Rect& part, cv::Size whole, const Paper& paper) {
  constexpr double kWhite = 255 * 1.03;  // A little over, so that the grain goes white too.
  const auto span = [](int from, int length, int all, int small) {
    const int first = from * small / all;
    return cv::Range(first, std::max(first + 1, cvRound(static_cast<double>(from + length) * small / all)));
  };
  Image light;
  cv::resize(paper.colour(span(part.y, part.height, whole.height, paper.colour.rows),
                          span(part.x, part.width, whole.width, paper.colour.cols)),
             light, part.size());
  cv::divide(pixels, light, light, kWhite);
  return light;
}

}  // namespace pegbar::builders::page
