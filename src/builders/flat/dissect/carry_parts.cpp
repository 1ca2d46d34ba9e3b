#include "builders/flat/dissect/carry_parts.hpp"

#include <numeric>
#include <queue>

#include <opencv2/imgproc.hpp>

#include "builders/flat/complete/cut_out.hpp"
#include "builders/flat/dissect/place_parts.hpp"
#include "core/parallel.hpp"
#include "image/sampling.hpp"

namespace pegbar::builders {
namespace {

constexpr int kRowSlack = 3;         // Rows that a part may gain at either end.
constexpr float kShortSpread = 8;    // Cells, in a view that has nothing new to add to the figure's shape.
constexpr float kLevelsInCell = 20;  // A change of colour that is as hard to cross as a cell.
constexpr float kGlimpse = 0.3F;     // Of a part, showing.

/// The part that shows in each cell.
using Owners = cv::Mat_<short>;

Owners nearest_parts(const std::vector<PartPlace>& places, cv::Mat1f& nearness) {
  Owners owners(places.front().region.size(), kNone);
  nearness = cv::Mat1f(owners.size(), -1e7F);
  for (int index = 0; index < count(places); ++index) {
    const Mask wins = places[index].region & (places[index].nearness > nearness);
    owners.setTo(index, wins);
    places[index].nearness.copyTo(nearness, wins);
  }
  return owners;
}

/// Gives what no part has to the one that reaches it across the fewest lines, and has its row.
void spread(Owners& owners, const std::vector<RoughPart>& body, const LevelView& view, float farthest) {
  std::priority_queue<std::tuple<float, int, int, short>> queue;
  const auto reach_round = [&](const cv::Point& from, float distance) {
    const short owner = owners(from);
    for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const cv::Point to = from + step;
      if (!cv::Rect({}, owners.size()).contains(to) || owners(to) != kNone || view.solid(to) == 0) continue;
      if (to.y < body[owner].top - kRowSlack || to.y >= body[owner].bottom + kRowSlack) continue;
      const float further = distance + 1 + image::colour_gap(view.pixels(from), view.pixels(to)) / kLevelsInCell;
      if (further < farthest) queue.emplace(-further, to.y, to.x, owner);
    }
  };
  for (int y = 0; y < owners.rows; ++y) {
    for (int x = 0; x < owners.cols; ++x) {
      if (owners(y, x) != kNone) reach_round({x, y}, 0);
    }
  }
  while (!queue.empty()) {
    const auto [closeness, y, x, owner] = queue.top();
    queue.pop();
    if (owners(y, x) != kNone) continue;
    owners(y, x) = owner;
    reach_round({x, y}, -closeness);
  }
}

/// A view shared out among the parts.
struct Division {
  std::vector<PartPlace> places;
  Owners owners;
  cv::Mat1f nearness;  ///< Of the part that shows.

  [[nodiscard]] float shown(int index) const {
    const Mask own = owners == index;
    return static_cast<float>(cv::countNonZero(own)) /
           static_cast<float>(cv::countNonZero(own | places[index].region) + 1);
  }
};

/// Where another part lies over this one, and is not just its neighbour running into it.
Mask hidden_cells(const Division& division, const std::vector<RoughPart>& body, int index) {
  const PartPlace& place = division.places[index];
  Mask hidden = place.region & (division.owners != index);
  for (int other = 0; other < count(body); ++other) {
    if (body[other].parent != index && body[index].parent != other) continue;
    const RoughPart& limb = body[body[other].parent == index ? other : index];
    if (limb.anatomy == Anatomy::kArm) continue;
    hidden &= (division.owners != other) | (division.nearness - place.nearness > limb.radius);
  }
  return hidden;
}

/// The paint that the key view has most of in each row of a box, or in the nearest row that it shows.
std::vector<Pixel> row_colours(const RoughPart& part, const std::vector<Pixel>& palette, const CellGrid& grid,
                               const cv::Rect& box) {
  std::vector<int> shown;
  for (int row = part.top; row < part.bottom; ++row) {
    if (part.paints.col(row).sum() > 0) shown.push_back(row);
  }
  std::vector<Pixel> colours(shown.empty() ? 0 : box.height);
  for (int y = 0; y < count(colours); ++y) {
    const int row = cvFloor(grid.to_cells(Vec2(0, box.y + y)).y());
    int paint = 0;
    part.paints.col(*std::lower_bound(shown.begin(), shown.end() - 1, row)).maxCoeff(&paint);
    colours[y] = palette[paint];
  }
  return colours;
}

Cel cel_of(const Division& division, const std::vector<RoughPart>& body, int index, const LevelView& view,
           const std::vector<Pixel>& palette) {
  const Mask own = division.owners == index;
  const Mask shape = own | division.places[index].region;
  PartCut cut;
  cut.box = view.grid.to_pixels(cv::boundingRect(shape));
  if (cut.box.empty()) return {};
  const cv::Mat2f places = view.grid.places(cut.box);
  cut.shape = enlarged_mask(run_outward(shape, view.solid), places);
  cut.own = enlarged_mask(run_outward(own, view.solid), places);
  cut.hidden = enlarged_mask(run_outward(hidden_cells(division, body, index), view.solid), places);
  cut.row_colours = row_colours(body[index], palette, view.grid, cut.box);
  const Cel cel = cut_out(view.figure, cut);
  return !cel.empty() && cv::countNonZero(image::alpha_of(cel.pixels) >= 128) > 0 ? cel : Cel();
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

  std::vector<Division> divisions(figures.size());
  for (const int view : order) {
    Division& division = divisions[view];
    division.places = place_parts(body, level.views[view], ViewTurn(heading, Heading(yaws[view])));
    division.owners = nearest_parts(division.places, division.nearness);
    const bool adds_shape = across(view) > 0.9F || (view == order.front() && across(view) > kLeastParallax);
    spread(division.owners, body, level.views[view], adds_shape ? 1e6F : kShortSpread);
  }

  const auto is_wanted = [&](int view, int index) {
    const bool is_limb = body[index].parent != kNone && body[index].anatomy != Anatomy::kHead;
    // A limb's outline in a three-quarter view is too unsure to correct what a square view gave.
    if (is_limb && across(order.front()) > 0.9F && across(view) > 0.1F && across(view) < 0.9F) return false;
    const float shown = divisions[view].shown(index);
    return divisions[view].places[index].trusted && std::none_of(order.begin(), order.end(), [&](int other) {
             return is_limb && Heading(yaws[other]).along(Heading(yaws[view])) &&
                    divisions[other].places[index].trusted && shown < kGlimpse * divisions[other].shown(index);
           });
  };
  parallel_for(count(order) * count(parts), [&](int task) {
    const int view = order[task / count(parts)];
    const int index = task % count(parts);
    if (!is_wanted(view, index)) return;
    const PartPlace& place = divisions[view].places[index];
    CarriedPart& part = carried[view][index];
    part.cel = cel_of(divisions[view], body, index, level.views[view], level.palette);
    part.nearness = static_cast<float>(cv::mean(place.nearness, place.region)[0]);
    if (across(view) > 0.9F) {
      mark_ends(part, body[index], parts[index], place.region | (divisions[view].owners == index), level.views[view],
                level.views[key], Heading(yaws[view]));
    }
  });
  return carried;
}

}  // namespace pegbar::builders
