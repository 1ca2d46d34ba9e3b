#include "builders/figure/stages.hpp"
#include "builders/figure/stencil.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"

namespace pegbar::builders {
namespace {

constexpr float kSquareOn = 0.93F;      // The sine of the angle from the reference view: 68 degrees.
constexpr float kSoundParallax = 0.6F;  // Under this sine, a wobble of the pen doubles in depth.
constexpr float kOnGuides = 0.004F;     // Of the height: how far tops and bottoms typically miss in a true projection.
constexpr int kFewestWitnesses = 3;     // Parts that must agree in height before the views are believed.
constexpr float kSlack = 1.5F;          // Stencil pixels by which any outline may miss.
constexpr float kContradiction = 0.004F;  // Of a silhouette, that no one solid could fill.

bool is_oblique(const Figure& figure, const Heading& heading) {
  const Heading& reference = figure.views[figure.reference].heading;
  return !heading.along(reference) && heading.across(reference) < kSquareOn;
}

/// For each part that both have, how far its top and bottom are from where the reference view has them.
std::vector<float> height_misses(const Figure& figure, int view) {
  std::vector<float> misses;
  for (const FigurePart& part : figure.parts) {
    const PartDrawing* here = part.in_view(view);
    const PartDrawing* there = part.in_view(figure.reference);
    if (here == nullptr || there == nullptr || part.is_worn()) continue;
    misses.push_back(std::max(std::abs(here->bounds().min().y() - there->bounds().min().y()),
                              std::abs(here->bounds().max().y() - there->bounds().max().y())));
  }
  return misses;
}

/// The largest share of any view's silhouette whose lines of sight all miss some other view's.
float contradiction(const Figure& figure) {
  const Stencils stencils = stencils_of(figure);
  std::vector<Stencil> wholes(figure.views.size());
  int reach = 0;
  for (int view = 0; view < count(wholes); ++view) {
    for (const std::vector<Stencil>& part : stencils) wholes[view] = wholes[view] | part[view];
    reach = std::max({reach, -wholes[view].rect.x, wholes[view].rect.br().x});
  }
  const std::vector<Stencil> loose = mapped(wholes, [](const Stencil& whole) { return whole.grown(cvRound(kSlack)); });
  const auto in_all = [&](const Vec3& point) {
    for (int view = 0; view < count(loose); ++view) {
      const Vec2 seen = figure.views[view].heading.project(point);
      const cv::Point pixel(cvFloor(seen.x()), cvFloor(seen.y()));
      const Stencil& one = loose[view];
      if (one.area > 0 && (!one.rect.contains(pixel) || one.mask(pixel - one.rect.tl()) == 0)) return false;
    }
    return true;
  };
  float worst = 0;
  for (int view = 0; view < count(wholes); ++view) {
    const std::vector<Vec2> points = wholes[view].points();
    const auto unfilled = std::count_if(points.begin(), points.end(), [&](const Vec2& point) {
      for (int k = 0; k < 3 * reach; ++k) {
        const int depth = k % 2 == 0 ? k / 2 : -k / 2;
        if (in_all(figure.views[view].heading.lift(point, static_cast<float>(depth)))) return false;
      }
      return true;
    });
    worst = std::max(worst, static_cast<float>(unfilled) / std::max(wholes[view].area, 1.0F));
  }
  return worst;
}

/// Whether the oblique views are true projections. That takes evidence: many parts that keep their heights, or else a
/// third direction that the other two could have contradicted.
bool obliques_are_true(const Figure& figure) {
  std::vector<Heading> directions;
  float parallax = 0;
  bool witnessed = true;
  for (int view = 0; view < count(figure.views); ++view) {
    const Heading& heading = figure.views[view].heading;
    if (std::none_of(directions.begin(), directions.end(), [&](const Heading& one) { return one.along(heading); }))
      directions.push_back(heading);
    parallax = std::max(parallax, heading.across(figure.views[figure.reference].heading));
    if (!is_oblique(figure, heading)) continue;
    const std::vector<float> misses = height_misses(figure, view);
    if (median(misses) > std::max(kOnGuides * figure.height, 1.5F)) return false;
    witnessed = witnessed && count(misses) >= kFewestWitnesses;
  }
  return parallax > kSoundParallax && (witnessed || (directions.size() > 2 && contradiction(figure) < kContradiction));
}

/// The hints ask for a drawing by listing its view, or by marking something in it and in none that is square on.
bool hints_need_obliques(const Figure& figure, const PartHints& hints) {
  const auto only_oblique = [&](const Marks& marks) {
    return !marks.empty() && std::all_of(marks.begin(), marks.end(), [&](const auto& mark) {
      return is_oblique(figure, figure.views[figure.hinted_view(mark.first)].heading);
    });
  };
  return !hints.views.empty() || (hints.landmarks && !hints.landmarks->empty()) || only_oblique(hints.joint) ||
         only_oblique(hints.tip) || std::any_of(hints.bends.begin(), hints.bends.end(), only_oblique);
}

}  // namespace

void set_aside_freehand(Figure& figure) {
  if (obliques_are_true(figure)) return;
  for (FigurePart& part : figure.parts) {
    if (part.is_worn() || hints_need_obliques(figure, part.hints)) continue;
    auto first = std::stable_partition(part.drawings.begin(), part.drawings.end(), [&](const PartDrawing& drawing) {
      return !is_oblique(figure, drawing.heading);
    });
    if (first == part.drawings.begin()) ++first;
    part.asides.assign(first, part.drawings.end());
    part.drawings.erase(first, part.drawings.end());
  }
}

}  // namespace pegbar::builders
