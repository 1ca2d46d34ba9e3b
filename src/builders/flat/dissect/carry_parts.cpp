#include "builders/flat/dissect/carry_parts.hpp"

#include <numeric>

#include <opencv2/imgproc.hpp>

#include "builders/flat/complete/cut_out.hpp"
#include "builders/flat/dissect/divide_view.hpp"
#include "core/parallel.hpp"
#include "image/fields.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr float kGlimpse = 0.3F;          // Of what the opposite view shows of a limb.
constexpr float kShowsDepthAlone = 0.9F;  // The sine of a turn that shows depth alone.

/// The paint that the key view has most of at the sides of each row of a box, or in the nearest row that it shows.
std::vector<Pixel> row_colours(const RoughPart& part, const std::vector<Pixel>& palette, const CellGrid& grid,
                               const cv::Rect& box) {
  std::vector<int> shown;
  for (int row = part.top; row < part.bottom; ++row) {
    if (part.side_paints.col(row).sum() > 0) shown.push_back(row);
  }
  std::vector<Pixel> colours(shown.empty() ? 0 : box.height);
  for (int y = 0; y < count(colours); ++y) {
    const int row = cvFloor(grid.to_cells(Vec2(0, box.y + y)).y());
    int paint = 0;
    part.side_paints.col(*std::lower_bound(shown.begin(), shown.end() - 1, row)).maxCoeff(&paint);
    colours[y] = palette[paint];
  }
  return colours;
}

Cel cel_of(const DividedView& division, const std::vector<RoughPart>& body, int index, const LevelView& view,
           const std::vector<Pixel>& palette, bool whole) {
  const Mask own = division.own(index);
  const Mask shape = division.shape(index);
  PartCut cut;
  cut.box = view.grid.to_pixels(cv::boundingRect(shape));
  if (cut.box.empty()) return {};
  const cv::Mat2f places = view.grid.places(cut.box);
  cut.shape = enlarged_mask(run_outward(shape, view.solid), places);
  cut.own = enlarged_mask(run_outward(own, view.solid), places);
  cut.hidden = enlarged_mask(run_outward(division.hidden(body, index), view.solid), places);
  if (!whole) {
    cut.shape &= ~image::swollen(cut.hidden, line_width(view.figure));
    cut.hidden = 0;
  }
  cut.row_colours = row_colours(body[index], palette, view.grid, cut.box);
  const Cel cel = cut_out(view.figure, cut);
  return !cel.empty() && cv::countNonZero(image::alpha_of(cel.pixels) >= 128) > 0 ? cel : Cel();
}

/// From straight behind, a part has the outline that it has from the front. This gives it that, and slides the rows of
/// its paint into place, so that a back view in another pose cannot warp the shape. Where a limb is hidden, it is as in
/// front.
Cel in_key_outline(const Cel& seen, const PartPlace& place, const LevelView& view, const Cel& drawn,
                   const LevelView& key, bool is_limb) {
  const auto corner = [&](int x, int y) {
    const Vec2 cell = key.cell_at(Vec2(x, y));
    const Vec2 point = view.grid.to_pixels(Vec2(place.axis - place.stretch * cell.x(), cell.y()));
    return view.figure.offset + cv::Point(cvRound(point.x()), cvRound(point.y()));
  };
  const cv::Rect rect(corner(drawn.rect().br().x, drawn.rect().y), corner(drawn.rect().x, drawn.rect().br().y));
  if (seen.empty() || rect.empty()) return {};
  Image mirror;
  cv::resize(drawn.pixels, mirror, rect.size(), 0, 0, cv::INTER_AREA);
  cv::flip(mirror, mirror, 1);
  const Mask alpha = image::alpha_of(mirror);
  Image pixels(rect.size(), Pixel());
  for (int y = 0; y < rect.height; ++y) {
    const float row = view.cell_at(Vec2(0, rect.y + y)).y();
    const int shift = cvRound(view.grid.width * image::bilinear(place.shifts, Vec2(0, row)));
    const cv::Rect wanted(rect.x + shift, rect.y + y, rect.width, 1);
    const cv::Rect there = wanted & seen.rect();
    if (!there.empty()) seen.pixels(there - seen.offset).copyTo(pixels.row(y)(there - wanted.tl()));
  }
  const float line = line_width(view.figure);
  const Mask painted = image::alpha_of(pixels) >= 128;
  const Mask known = image::swollen(painted, -line - 1);
  if (cv::countNonZero(known) == 0 || cv::countNonZero(alpha >= 128) == 0) return {};
  const Image as_drawn = pixels.clone();
  image::spread_colour(pixels, known);
  if (is_limb) mirror.copyTo(pixels, image::distance_from(known) > 2 * line);
  // Its own outline is of use only if it lies on the new one.
  if (place.mirrored) as_drawn.copyTo(pixels, painted);
  cv::insertChannel(alpha, pixels, 3);
  return {pixels, rect.tl()};
}

void mark_ends(CarriedPart& carried, const RoughPart& part, const FlatPart& flat, const Mask& shape,
               const LevelView& view, const LevelView& key, const Heading& heading) {
  constexpr float kToe = 0.4F;  // Of a foot's length, from its middle.
  const auto carried_over = [&](const Vec2& point, float ahead) -> std::optional<Vec2> {
    const float y = key.cell_at(point).y();
    const cv::Rect run = cv::boundingRect(shape.row(std::clamp(cvFloor(y), part.top, part.bottom - 1)));
    if (run.empty()) return std::nullopt;
    return view.grid.to_pixels(Vec2(run.x + (0.5 + ahead) * run.width, y)) +
           Vec2(view.figure.offset.x, view.figure.offset.y);
  };
  if (flat.line.size() < 2) return;
  carried.joint = carried_over(flat.line.front(), 0);
  if (part.anatomy == Anatomy::kLeg && flat.line.size() > 3)
    carried.tip = carried_over(flat.line.back(), kToe * heading.right.z());
}

}  // namespace

std::vector<std::vector<CarriedPart>> carry_parts(const std::vector<Cel>& figures, const std::vector<float>& yaws,
                                                  int key, const std::vector<FlatPart>& parts,
                                                  const std::vector<Cel>& cels) {
  std::vector<std::vector<CarriedPart>> carried(figures.size(), std::vector<CarriedPart>(parts.size()));
  if (figures.size() < 2) return carried;
  const LevelViews level = level_views(figures, key);
  const Heading heading(yaws[key]);
  std::vector<RoughPart> body = rough_body(level.views[key], heading, count(level.palette), parts, cels);

  // Those that show most of the depth come first.
  const auto across = [&](int view) { return heading.across(Heading(yaws[view])); };
  std::vector<int> order(figures.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase(order, key);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return across(a) > across(b) + 0.01F; });

  study_cape(body, across(order.back()) < kLeastParallax ? &level.views[order.back()] : nullptr);

  std::vector<DividedView> divisions(figures.size());
  for (const int view : order) {
    const LevelView& drawn = level.views[view];
    const bool adds_shape = across(view) > kShowsDepthAlone || (view == order.front() && across(view) > kLeastParallax);
    divisions[view] = DividedView(place_parts(body, level.views[key], drawn, ViewTurn(heading, Heading(yaws[view]))),
                                  body, drawn, adds_shape);
  }

  const auto is_wanted = [&](int view, int index) {
    if (!divisions[view].place(index).trusted) return false;
    if (body[index].parent == kNone || body[index].anatomy == Anatomy::kHead) return true;
    // End on, an arm shows only its hand.
    if (body[index].level && across(view) > kShowsDepthAlone) return false;
    // A limb's outline in a three-quarter view is too unsure to correct what a square view gave.
    if (across(order.front()) > kShowsDepthAlone && across(view) < kShowsDepthAlone &&
        !heading.along(Heading(yaws[view])))
      return false;
    return std::none_of(order.begin(), order.end(), [&](int other) {
      return Heading(yaws[other]).along(Heading(yaws[view])) && divisions[other].place(index).trusted &&
             divisions[view].shown(index) < kGlimpse * divisions[other].shown(index);
    });
  };
  parallel_for(count(order) * count(parts), [&](int task) {
    const int view = order[task / count(parts)];
    const int index = task % count(parts);
    if (!is_wanted(view, index)) return;
    const PartPlace& place = divisions[view].place(index);
    CarriedPart& part = carried[view][index];
    const bool opposite = heading.along(Heading(yaws[view]));
    const bool is_limb = body[index].anatomy >= Anatomy::kTail;
    part.cel = cel_of(divisions[view], body, index, level.views[view], level.palette, !opposite || !is_limb);
    part.nearness = static_cast<float>(cv::mean(place.nearness, place.region)[0]);
    if (opposite) part.cel = in_key_outline(part.cel, place, level.views[view], cels[index], level.views[key], is_limb);
    if (across(view) > kShowsDepthAlone) {
      mark_ends(part, body[index], parts[index], divisions[view].shape(index), level.views[view], level.views[key],
                Heading(yaws[view]));
    }
  });
  return carried;
}

}  // namespace pegbar::builders
