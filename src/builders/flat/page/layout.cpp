#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"
#include "core/lists.hpp"
#include "image/fields.hpp"

namespace pegbar::builders::page {
namespace {

constexpr int kBands = 6;  // Head, chest, hips and so on: views of one figure have like colours at like heights.

cv::Point2f middle(const cv::Rect& rect) {
  return cv::Point2f(rect.tl() + rect.br()) / 2;
}

/// The space between two boxes across and down; negative where they overlap.
cv::Point space_between(const cv::Rect& a, const cv::Rect& b) {
  return {std::max(a.x, b.x) - std::min(a.br().x, b.br().x), std::max(a.y, b.y) - std::min(a.br().y, b.br().y)};
}

bool within_reach(const Patch& large, const Patch& small, float reach) {
  const cv::Point space = space_between(large.rect, small.rect);
  const int margin = whole(reach) + 1;
  if (std::max(space.x, space.y) > margin) return false;
  const cv::Rect around = small.rect - cv::Point(margin + 1, margin + 1) + cv::Size(2 * margin + 2, 2 * margin + 2);
  const cv::Rect shared = around & large.rect;
  if (shared.empty() || cv::countNonZero(large.mask(shared - large.rect.tl())) == 0) return false;
  Mask away(around.size(), 255);
  away(small.rect - around.tl()).setTo(0, small.mask);
  cv::Mat1f distance;
  cv::distanceTransform(away, distance, cv::DIST_L2, cv::DIST_MASK_3);
  return cv::countNonZero((distance(shared - around.tl()) <= reach) & large.mask(shared - large.rect.tl())) > 0;
}

/// The share of a patch, away from its edge, where the colour changes.
double busyness(const Patch& patch, const Marks& marks) {
  const Mask core = image::depth_within(patch.mask) > 3;
  Image changes;
  cv::morphologyEx(marks.picture(patch.rect), changes, cv::MORPH_GRADIENT, cv::Mat());
  const Mask busy = difference(changes, Image(changes.size(), Pixel::all(0))) > 20 + marks.grain;
  return cv::mean(busy, core)[0] / 255;
}

/// A dab or box of flat colour, or a strip of them.
bool is_swatch(const Patch& patch, const Marks& marks) {
  if (std::min(patch.rect.width, patch.rect.height) < 8 || patch.area < 0.8 * cv::contourArea(hull_of(patch.mask)))
    return false;
  if (cv::mean(marks.ink(patch.rect), patch.mask)[0] < 0.6 * 255) return false;
  const bool box = patch.area > 0.95 * patch.rect.area();
  const bool strip =
      std::max(patch.rect.width, patch.rect.height) > 2.5 * std::min(patch.rect.width, patch.rect.height);
  return (box && strip) || busyness(patch, marks) < (box ? 0.15 : 0.03);
}

/// Letters that have run together: a long, low patch that crosses many upright strokes.
bool is_word(const Patch& patch, const Marks& marks) {
  constexpr int kLeastStrokes = 5;
  if (patch.rect.width < 1.8 * patch.rect.height) return false;
  const Mask strength = marks.strength(patch.rect);
  const Mask dark = strength > 0.6 * quantile_in(strength, patch.mask, 0.9F);
  std::vector<float> strokes(dark.rows);
  for (int y = 0; y < dark.rows; ++y) {
    for (int x = 0; x < dark.cols; ++x) strokes[y] += dark(y, x) != 0 && (x == 0 || dark(y, x - 1) == 0) ? 1 : 0;
  }
  return quantile(strokes, 0.6F) >= kLeastStrokes;
}

/// Takes rows of small marks of one height out of `patches`.
std::vector<Patch> take_text(std::vector<Patch>& patches, const Marks& marks) {
  constexpr float kTallestLetter = 0.2F;  // Of a figure's size.
  std::ranges::stable_sort(patches, {}, [](const Patch& patch) { return patch.rect.x; });
  std::vector<bool> taken(patches.size());
  std::vector<Patch> lines;
  for (size_t first = 0; first < patches.size(); ++first) {
    const auto height = static_cast<float>(patches[first].rect.height);
    if (taken[first] || height > kTallestLetter * marks.size || height < 5) continue;
    std::vector<size_t> letters = {first};
    cv::Rect line = patches[first].rect;
    for (size_t i = first + 1; i < patches.size() && patches[i].rect.x < line.br().x + line.height; ++i) {
      const cv::Rect& next = patches[i].rect;
      const bool level = -space_between(line, next).y > 0.6 * std::min(line.height, next.height);
      if (taken[i] || !level || next.height > 1.8 * line.height || next.height < 0.4 * height) continue;
      letters.push_back(i);
      line |= next;
    }
    const bool row = letters.size() >= 3 || (letters.size() == 2 && line.width > 2.5 * line.height);
    if (!row && !is_word(patches[first], marks)) continue;
    lines.emplace_back();
    for (const size_t i : letters) {
      lines.back() = joined(lines.back(), patches[i]);
      taken[i] = true;
    }
  }
  std::vector<Patch> rest;
  for (size_t i = 0; i < patches.size(); ++i) {
    if (!taken[i]) rest.push_back(patches[i]);
  }
  std::ranges::stable_sort(rest, std::greater(), &Patch::area);
  patches = rest;
  return lines;
}

bool are_twins(const Patch& a, const Patch& b) {
  const auto near = [](int x, int y, double share) { return std::abs(x - y) < share * std::max(x, y); };
  return near(a.rect.height, b.rect.height, 0.15) && near(a.area, b.area, 0.5);
}

/// Whether there is another bit like this one on the other side of a body, as with hands.
bool is_paired(const std::vector<Patch>& patches, const Patch& body, const Patch& bit) {
  return std::ranges::any_of(patches, [&](const Patch& other) {
    const float astray = std::abs(middle(other.rect).x + middle(bit.rect).x - 2 * middle(body.rect).x);
    return &other != &bit && are_twins(other, bit) && astray < 0.3F * static_cast<float>(body.rect.width);
  });
}

/// Whether `bit` is a loose part of `body`: a head or a hand that floats, or a stroke that falls short.
bool belongs(const std::vector<Patch>& patches, const Patch& body, const Patch& bit, float size) {
  constexpr float kTouching = 0.02F;  // Of a figure's size.
  constexpr float kFloating = 0.09F;
  const cv::Point space = space_between(body.rect, bit.rect);
  const bool stacked = -space.x > 0.5 * std::min(body.rect.width, bit.rect.width);
  const auto tall = static_cast<float>(bit.rect.height);
  if (are_twins(body, bit) && space.y > -bit.rect.height / 10) return false;  // Two drawings in a column.
  if (tall > 0.6F * static_cast<float>(body.rect.height) && tall > 0.6F * size && space.y > -bit.rect.height / 2) {
    return stacked && within_reach(body, bit, kFloating / 2 * size);
  }
  if (tall > 0.6F * size && !stacked) return false;
  const bool below = middle(bit.rect).y > static_cast<float>(body.rect.br().y);
  if (below && !stacked) return false;
  const bool speck = std::sqrt(static_cast<float>(bit.area)) < 0.02F * size;
  const bool large = !stacked && bit.area > body.area / 5;
  if (speck || large) return within_reach(body, bit, kTouching * size);
  if (within_reach(body, bit, kFloating / 2 * size)) return true;
  return !below && within_reach(body, bit, kFloating * size) && (stacked || is_paired(patches, body, bit));
}

/// Whether a bit would make a figure taller than the views that stand level with it, none of which has the like.
bool sticks_out(const std::vector<Patch>& patches, const Patch& body, const Patch& bit) {
  const cv::Rect both = body.rect | bit.rect;
  const int slack = body.rect.height / 16;
  if (both.height < body.rect.height + slack) return false;
  const auto is_fellow = [&](const Patch& other) {
    return &other != &body && std::abs(other.rect.y - body.rect.y) < slack &&
           std::abs(other.rect.br().y - body.rect.br().y) < slack;
  };
  const auto has_the_like = [&](const Patch& fellow) {
    return is_fellow(fellow) && std::ranges::any_of(patches, [&](const Patch& other) {
             return &other != &bit && std::abs((fellow.rect | other.rect).height - both.height) < slack / 2 + 1 &&
                    space_between(fellow.rect, other.rect).x < 0 && other.area > bit.area / 4;
           });
  };
  return std::ranges::any_of(patches, is_fellow) && std::ranges::none_of(patches, has_the_like);
}

/// Joins each loose bit to a larger patch that it belongs to. `patches` are sorted, the largest first.
std::vector<Patch> gathered(std::vector<Patch> patches, float size) {
  for (size_t i = 0; i < patches.size(); ++i) {
    for (bool grew = true; grew;) {
      const Patch& body = patches[i];
      const float scale = std::min(size, 2 * static_cast<float>(std::max(body.rect.height, body.rect.width)));
      std::vector<Patch> rest(patches.begin(), patches.begin() + static_cast<std::ptrdiff_t>(i) + 1);
      for (size_t k = i + 1; k < patches.size(); ++k) {
        if (belongs(patches, body, patches[k], scale) && !sticks_out(patches, body, patches[k])) {
          rest[i] = joined(rest[i], patches[k]);
        } else {
          rest.push_back(patches[k]);
        }
      }
      grew = rest[i].area > body.area + body.area / 50;
      patches = std::move(rest);
    }
  }
  return patches;
}

/// Takes swatches out of `patches`. One or two beside a figure may be its hands, so they are left for now.
std::vector<Patch> take_palettes(std::vector<Patch>& patches, const Marks& marks) {
  std::vector<Patch> dabs;
  std::vector<Patch> rest;
  for (const Patch& patch : patches) {
    const bool slim = std::min(patch.rect.width, patch.rect.height) < 0.3 * marks.size;
    (slim && is_swatch(patch, marks) ? dabs : rest).push_back(patch);
  }
  std::vector<Patch> swatches;
  for (const Patch& dab : dabs) {
    const auto fellows = std::ranges::count_if(dabs, [&](const Patch& other) {
      const cv::Point space = space_between(dab.rect, other.rect);
      return std::min(space.x, space.y) < 0 &&
             std::max(space.x, space.y) < 4 * std::min(dab.rect.width, dab.rect.height) && other.area < 3 * dab.area &&
             dab.area < 3 * other.area;
    });
    (fellows >= 3 && !rest.empty() ? swatches : rest).push_back(dab);
  }
  std::ranges::stable_sort(rest, std::greater(), &Patch::area);
  patches = rest;
  return swatches;
}

/// Height counts for more than area, so that whole figures outweigh a chart of heads; and a bare line for little.
double weight_of(const Patch& patch) {
  const cv::Size2f box = cv::minAreaRect(hull_of(patch.mask)).size;
  const bool sliver = std::max(box.width, box.height) > 15 * std::min(box.width, box.height);
  return std::pow(patch.rect.height, 1.6) * std::pow(patch.area, 0.35) * (sliver ? 0.01 : 1);
}

/// Which patches are views of the character: the weightiest set that agree in height and colours.
std::vector<bool> pick_figures(const std::vector<Patch>& patches, const Marks& marks) {
  constexpr double kShortest = 0.7;  // Of another view's height.
  const auto palettes = mapped(patches, [&](const Patch& patch) { return palette_of(patch, marks.picture, kBands); });
  const auto weights = mapped(patches, weight_of);
  std::vector<bool> best(patches.size());
  double most = 0;
  for (size_t lead = 0; lead < patches.size(); ++lead) {
    std::vector<bool> set(patches.size());
    double weight = 0;
    for (size_t i = 0; i < patches.size(); ++i) {
      const auto [low, high] = std::minmax(patches[i].rect.height, patches[lead].rect.height);
      const bool level = low > 0.9 * high && -space_between(patches[i].rect, patches[lead].rect).y > 0.85 * low;
      set[i] = i == lead || (low > kShortest * high && patches[i].area > patches[lead].area / 8 &&
                             likeness(palettes[i], palettes[lead]) > (level ? 0.25F : 0.55F));
      if (set[i]) weight += weights[i];
    }
    if (weight > most) std::tie(most, best) = std::pair(weight, set);
  }
  return best;
}

void sort_for_reading(std::vector<Patch>& figures) {
  std::ranges::stable_sort(figures, {}, [](const Patch& figure) { return middle(figure.rect).y; });
  for (auto row = figures.begin(); row != figures.end();) {
    const auto end = std::find_if(
        row, figures.end(), [&](const Patch& f) { return middle(f.rect).y > static_cast<float>(row->rect.br().y); });
    std::stable_sort(row, end, [](const Patch& a, const Patch& b) { return middle(a.rect).x < middle(b.rect).x; });
    row = end;
  }
}

}  // namespace

Layout lay_out(const Mask& solid, const Marks& marks) {
  constexpr size_t kMostPatches = 400;  // The rest are specks.
  constexpr float kSpeck = 0.02F;       // Of a figure's size.
  std::vector<Patch> patches;
  for (const Patch& patch : patches_of(solid)) {
    if (patches.size() >= kMostPatches) break;
    std::ranges::move(part_figures(patch, marks), std::back_inserter(patches));
  }
  Layout layout;
  const auto add_swatch = [&](const Patch& patch) {
    layout.asides.push_back({patch, "swatch", "a dab of flat colour"});
  };
  std::ranges::for_each(take_palettes(patches, marks), add_swatch);
  if (patches.size() > 1) {
    std::vector<Patch> rest = patches;
    const std::vector<Patch> lines = take_text(rest, marks);
    if (!rest.empty()) {
      patches = rest;
      for (const Patch& line : lines) layout.asides.push_back({line, "text", "a row of small marks, like lettering"});
    }
  }
  patches = gathered(patches, marks.size);
  const std::vector<bool> is_figure = pick_figures(patches, marks);
  for (size_t i = 0; i < patches.size(); ++i) {
    const Patch& patch = patches[i];
    if (is_figure[i]) {
      layout.figures.push_back(patch);
    } else if (is_swatch(patch, marks)) {
      add_swatch(patch);
    } else if (static_cast<float>(std::max(patch.rect.width, patch.rect.height)) > kSpeck * marks.size) {
      layout.asides.push_back(
          {patch, "detail", "unlike the whole figures in height or colours: a study, a logo or a note"});
    }
  }
  sort_for_reading(layout.figures);
  return layout;
}

}  // namespace pegbar::builders::page
