#include "builders/cutout/pinning.hpp"

#include <numeric>

#include <fmt/format.h>

#include "builders/figure/pivot.hpp"
#include "builders/sheet/paint.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

/// Between two drawings; its limits are of `to` against `from`.
struct DrawingTie {
  int from = 0;
  int to = 0;
  Fastening fastening;
};

class Fastener {
 public:
  Fastener(const ModelSheet& sheet, int view, const Figure& figure)
      : sheet_(sheet),
        view_(view),
        figure_(figure),
        drawings_(sheet.views[view].drawings),
        groups_(drawings_.size()),
        names_(mapped(drawings_, [&](const SheetDrawing& drawing) { return sheet.parts[drawing.part]; })) {
    std::ranges::iota(groups_, 0);
    const Stencils stencils = stencils_of(figure);
    for (const int part : figure.top_down()) find_tie(part, stencils);
  }

  void plan(const PlannedPin& pin) {
    DrawingTie tie{named(pin.parts[0]), named(pin.parts[1]), {kNone, pin.at, pin.name, pin.limits}};
    if (!pin.at) tie.fastening.pin = usual_pin(tie.from, tie.to);
    if (!join(tie)) {
      throw InputError("the pin between '{}' and '{}' makes a cycle, since other pins join them already; remove one",
                       pin.parts[0], pin.parts[1]);
    }
  }

  /// A dot on two parts pins them. One on more moves the pins that were found among them.
  void mark(const std::vector<PivotMarker>& markers, std::vector<std::string>& warnings) {
    std::multimap<float, DrawingTie> offers;
    for (const PivotMarker& marker : markers) {
      const auto is_in = [&](const SheetView& view) {
        return std::ranges::contains(marker.groups, view.source.empty() ? view.name : view.source);
      };
      if (!is_in(sheet_.views[view_]) && std::ranges::any_of(sheet_.views, is_in)) continue;
      const std::vector<int> under = drawings_under(marker);
      if (offer_found_ties(marker, under, offers)) continue;
      if (under.size() >= 2) {
        offers.insert({0, {under[under.size() - 2], under.back(), {kNone, marker.at, marker.name}}});
      } else if (sheet_.views[view_].page.empty()) {
        warnings.push_back(fmt::format("the pivot marker at ({:.0f}, {:.0f}) is left out: it is not on two parts",
                                       marker.at.x(), marker.at.y()));
      }
    }
    for (const auto& [distance, tie] : offers) join(tie);
  }

  std::vector<Fastening> finish() && {
    for (const DrawingTie& tie : found_) join(tie);
    // What is left was painted into a part, or hangs from one that this view lacks.
    for (int drawing = 0; drawing < count(drawings_); ++drawing) {
      if (groups_[drawing] == groups_[trunk_]) continue;
      std::vector<int> others;
      for (int other = 0; other < count(drawings_); ++other) {
        if (groups_[other] != groups_[drawing]) others.push_back(other);
      }
      join({std::ranges::max(others, {},
                             [&](int other) {
                               return std::pair(share_on(drawings_[drawing].cel, drawings_[other].cel),
                                                other == trunk_);
                             }),
            drawing,
            {}});
    }
    std::vector<Fastening> fastenings(drawings_.size());
    hang(trunk_, fastenings);
    return fastenings;
  }

 private:
  [[nodiscard]] int drawing_of(const std::string& name) const {
    auto found = std::ranges::find(names_, name);
    if (found == names_.end()) found = std::ranges::find(names_, name_key(name), name_key);
    return found == names_.end() ? kNone : static_cast<int>(found - names_.begin());
  }

  [[nodiscard]] int named(const std::string& name) const {
    if (const int drawing = drawing_of(name); drawing != kNone) return drawing;
    throw InputError("a pin names the part '{}', and there is none; the parts are '{}'", name,
                     fmt::join(names_, "', '"));
  }

  void find_tie(int index, const Stencils& stencils) {
    const FigurePart& part = figure_.parts[index];
    const int own = drawing_of(part.name);
    int above = part.parent;
    while (above != kNone && drawing_of(figure_.parts[above].name) == kNone) above = figure_.parts[above].parent;
    if (own == kNone) return;
    if (above == kNone) {
      if (found_.empty()) trunk_ = own;
      return;
    }
    DrawingTie tie{drawing_of(figure_.parts[above].name), own, {}};
    if (!part.is_worn()) tie.fastening.pin = found_pin(index, stencils);
    if (!part.is_worn() && !tie.fastening.pin) tie.fastening.pin = meeting_of(tie.from, tie.to);
    found_.push_back(tie);
  }

  [[nodiscard]] std::optional<Vec2> found_pin(int index, const Stencils& stencils) const {
    const PartDrawing* drawing = figure_.parts[index].in_view(view_);
    if (drawing == nullptr) return std::nullopt;
    const std::optional<Pivot> pivot = pivot_in(figure_, stencils, index, view_);
    return pivot ? std::optional(drawing->placement.to_canvas(pivot->sighting.on_plane)) : std::nullopt;
  }

  /// The middle of the second's paint that is on the first, or nearest to it.
  [[nodiscard]] Vec2 meeting_of(int from, int to) const {
    const cv::Rect window = drawings_[from].cel.rect() | drawings_[to].cel.rect();
    const cv::Mat1f distance = image::distance_from(shape_in(drawings_[from].cel, window));
    const Mask own = shape_in(drawings_[to].cel, window);
    double least = 0;
    cv::minMaxLoc(distance, &least, nullptr, nullptr, nullptr, own);
    std::vector<cv::Point> nearest;
    cv::findNonZero(own & (distance <= least + 1), nearest);
    const cv::Scalar middle = nearest.empty() ? cv::Scalar() : cv::mean(nearest);
    return Vec2(middle[0], middle[1]) + Vec2(window.x + 0.5, window.y + 0.5);
  }

  [[nodiscard]] Vec2 usual_pin(int from, int to) const {
    for (const DrawingTie& tie : found_) {
      const std::optional<Vec2>& pin = tie.fastening.pin;
      if (pin && std::minmax(tie.from, tie.to) == std::minmax(from, to)) return *pin;
    }
    return meeting_of(from, to);
  }

  /// Offers the marker as the pin of each found tie that it is named for or lies on, by how far it moves that pin.
  bool offer_found_ties(const PivotMarker& marker, const std::vector<int>& under,
                        std::multimap<float, DrawingTie>& offers) const {
    const std::size_t before = offers.size();
    for (const DrawingTie& tie : found_) {
      const bool is_on_parent = std::ranges::contains(under, tie.from);
      const DrawingTie moved{tie.from, tie.to, {kNone, marker.at, marker.name}};
      if (name_key(names_[tie.to]) == name_key(marker.name)) {
        if (is_on_parent || under.size() != 2) offers.emplace(-1, moved);
      } else if (is_on_parent && std::ranges::contains(under, tie.to) && tie.fastening.pin) {
        offers.emplace((tie.fastening.pin.value_or(marker.at) - marker.at).norm(), moved);
      }
    }
    return offers.size() > before;
  }

  /// With room for a hole that is drawn for the rivet.
  [[nodiscard]] std::vector<int> drawings_under(const PivotMarker& marker) const {
    const int reach = cvCeil(marker.radius);
    const cv::Rect window(cvFloor(marker.at.x()) - reach, cvFloor(marker.at.y()) - reach, 2 * reach + 1, 2 * reach + 1);
    std::vector<int> under;
    for (int drawing = 0; drawing < count(drawings_); ++drawing) {
      if (cv::countNonZero(shape_in(drawings_[drawing].cel, window)) > 0) under.push_back(drawing);
    }
    return under;
  }

  /// False if the two are joined already.
  bool join(const DrawingTie& tie) {
    const int from = groups_[tie.from];
    const int to = groups_[tie.to];
    if (from == to) return false;
    std::ranges::replace(groups_, from, to);
    ties_.push_back(tie);
    return true;
  }

  void hang(int drawing, std::vector<Fastening>& fastenings) const {
    for (const DrawingTie& tie : ties_) {
      const int other = tie.from + tie.to - drawing;
      if ((tie.from != drawing && tie.to != drawing) || other == fastenings[drawing].parent) continue;
      Fastening& fastening = fastenings[other] = tie.fastening;
      fastening.parent = drawing;
      if (fastening.limits && other == tie.from)
        fastening.limits = AngleLimits{-fastening.limits->most, -fastening.limits->least};
      hang(other, fastenings);
    }
  }

  const ModelSheet& sheet_;
  int view_;
  const Figure& figure_;
  const std::vector<SheetDrawing>& drawings_;
  std::vector<int> groups_;  ///< The same for drawings that are joined.
  std::vector<std::string> names_;
  int trunk_ = 0;
  std::vector<DrawingTie> found_;
  std::vector<DrawingTie> ties_;
};

}  // namespace

std::vector<Fastening> fasten(const ModelSheet& sheet, int view, const Figure& figure,
                              const std::vector<PlannedPin>& pins, const std::vector<PivotMarker>& markers,
                              std::vector<std::string>& warnings) {
  Fastener fastener(sheet, view, figure);
  for (const PlannedPin& pin : pins) fastener.plan(pin);
  fastener.mark(markers, warnings);
  return std::move(fastener).finish();
}

}  // namespace pegbar::builders
