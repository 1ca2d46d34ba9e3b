#include "builders/turning/turnaround.hpp"

#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

constexpr float kSameYaw = 1;  // Degrees.

/// The affine map that does as `map` does to the middles of a box's sides.
template <class Map>
Eigen::Affine2f affine_over(const Box2& box, const Map& map) {
  Eigen::Affine2f affine = Eigen::Affine2f::Identity();
  for (int axis = 0; axis < 2; ++axis) {
    const Vec2 half = box.sizes()[axis] / 2 * Vec2::Unit(axis);
    affine.linear().col(axis) = (map(box.center() + half) - map(box.center() - half)) / box.sizes()[axis];
  }
  const Vec2 up(0, box.sizes().y() / 2);
  affine.translation() = (map(box.center() + up) + map(box.center() - up)) / 2 - affine.linear() * box.center();
  return affine;
}

Eigen::Affine2f placed_over(const Cel& cel, const Placement& placement) {
  const Box2 box(Vec2(cel.offset.x, cel.offset.y), Vec2(cel.rect().br().x, cel.rect().br().y));
  return affine_over(box, [&](const Vec2& pixel) { return placement.to_plane(pixel); });
}

class Gatherer {
 public:
  Gatherer(const ModelSheet& sheet, const Figure& figure)
      : sheet_(sheet), figure_(figure), layer_of_(sheet.parts.size(), kNone) {}

  Turnaround gather(std::span<const PartShape> shapes) && {
    for (const int index : figure_.top_down()) add_part(index, shapes[index].surface);
    for (ArtLayer& layer : made_.layers) {
      const auto is_twin = [&](const ArtLayer& other) { return names_twins(layer.name, other.name); };
      const auto twin = std::ranges::find_if(made_.layers, is_twin);
      if (twin != made_.layers.end()) layer.twin = static_cast<int>(twin - made_.layers.begin());
    }
    // The reference view comes first, so that it is the one kept if another has its angle.
    add_station(figure_.reference);
    for (int view = 0; view < count(figure_.views); ++view) add_station(view);
    std::ranges::sort(made_.stations, {}, [](const Station& station) { return station.heading.yaw; });
    for (Troupe& troupe : made_.troupes) troupe.plates.resize(made_.stations.size());
    parallel_for(count(made_.stations), [&](int station) {
      add_pictures(station);
      for (Troupe& troupe : made_.troupes) troupe.plates[station].to_agreed = agreement(troupe, station);
    });
    return std::move(made_);
  }

 private:
  void add_layer(const std::string& name, const FigurePart& part, int troupe) {
    const auto drawn = std::ranges::find(sheet_.parts, name);
    if (drawn != sheet_.parts.end()) layer_of_[drawn - sheet_.parts.begin()] = count(made_.layers);
    ArtLayer& layer = made_.layers.emplace_back(
        ArtLayer{name, {name}, troupe, kNone, name != part.name || part.form == Form::kDecal});
    owners_.push_back(&part);
    if (name != part.name) return;
    layer.alternates = {part.shown};
    layer.alternates.append_range(mapped(part.swaps, &Swap::name));
  }

  void add_part(int index, const geometry::Surface& surface) {
    const FigurePart& part = figure_.parts[index];
    const int parent = part.parent == kNone ? kNone : troupe_of_.at(part.parent);
    const int troupe = troupe_of_[index] = part.is_worn() ? parent : count(made_.troupes);
    if (!part.is_worn()) made_.troupes.push_back({index, count(made_.layers), parent, {}, {}});
    if (part.form != Form::kDecal) geometry::append(made_.troupes[troupe].solid, surface);
    add_layer(part.name, part, troupe);
    for (const std::string& name : part.painted_in) add_layer(name, part, troupe);
  }

  void add_station(int view) {
    const Heading& heading = figure_.views[view].heading;
    const auto is_there = [&](const Station& other) {
      return std::abs(std::remainder(other.heading.yaw - heading.yaw, 360.0F)) < kSameYaw;
    };
    if (std::ranges::none_of(made_.stations, is_there)) made_.stations.push_back({heading, view});
  }

  [[nodiscard]] bool is_wanted(int layer, int view) const {
    const std::vector<std::string>& wanted = owners_[layer]->hints.views;
    return wanted.empty() ||
           std::ranges::any_of(wanted, [&](const std::string& name) { return figure_.hinted_view(name) == view; });
  }

  void add_pictures(int station) {
    const int view = made_.stations[station].view;
    const std::vector<SheetDrawing>& drawings = sheet_.views[view].drawings;
    for (int order = 0; order < count(drawings); ++order) {
      const SheetDrawing& drawn = drawings[order];
      const int layer = layer_of_[drawn.part];
      if (layer == kNone || !is_wanted(layer, view)) continue;
      Picture picture{layer, {}, std::vector(made_.layers[layer].alternates.size(), drawn.cel)};
      picture.drawing.view = view;
      picture.drawing.heading = figure_.views[view].heading;
      picture.drawing.order = order;
      picture.drawing.placement = figure_.views[view].placement;
      picture.drawing.set_cel(drawn.cel);
      for (int which = 1; which < count(picture.cels); ++which) {
        const std::map<int, Cel>& swapped = owners_[layer]->swaps[which - 1].cels;
        if (swapped.contains(view)) picture.cels[which] = swapped.at(view);
      }
      made_.troupes[made_.layers[layer].troupe].plates[station].pictures.push_back(std::move(picture));
    }
  }

  /// A drawing that the figure had no use for goes as its parent does.
  [[nodiscard]] Eigen::Affine2f agreement(const Troupe& troupe, int station) const {
    const Picture* own = made_.picture(troupe.layer, station);
    const FigurePart& part = figure_.parts[troupe.host];
    const PartDrawing* agreed = part.drawn_in(made_.stations[station].view);
    if (own != nullptr && agreed != nullptr && !agreed->borrowed) {
      return placed_over(own->drawing.cel, agreed->placement) *
             placed_over(own->drawing.cel, own->drawing.placement).inverse();
    }
    Eigen::Affine2f guess =
        troupe.parent == kNone ? Eigen::Affine2f::Identity() : made_.troupes[troupe.parent].plates[station].to_agreed;
    if (own != nullptr && part.pose && !troupe.solid.points.empty()) {
      guess.pretranslate(projected_bounds(troupe.solid, own->drawing.heading).center() -
                         guess * own->drawing.bounds().center());
    }
    return guess;
  }

  const ModelSheet& sheet_;
  const Figure& figure_;
  Turnaround made_;
  std::vector<int> layer_of_;              ///< By the sheet's part.
  std::map<int, int> troupe_of_;           ///< By the figure's.
  std::vector<const FigurePart*> owners_;  ///< By layer.
};

}  // namespace

Eigen::Affine2f Plate::canvas_to_agreed() const {
  return to_agreed * placed_over(pictures.front().drawing.cel, pictures.front().drawing.placement);
}

Cel Plate::whole() const {
  Cel all;
  for (const Picture& picture : pictures) all = image::composite(all, picture.drawing.cel);
  return all;
}

const Picture* Turnaround::picture(int layer, int station) const {
  const std::vector<Picture>& pictures = troupes[layers[layer].troupe].plates[station].pictures;
  const auto found = std::ranges::find(pictures, layer, &Picture::layer);
  return found == pictures.end() ? nullptr : &*found;
}

int Turnaround::carrier(int troupe, int station) const {
  int above = troupes[troupe].parent;
  while (above != kNone && picture(troupes[above].layer, station) == nullptr) above = troupes[above].parent;
  return above;
}

int Turnaround::nearest_station(float yaw) const {
  const auto likeness = [toward = Heading(yaw).toward](const Station& station) {
    return station.heading.toward.dot(toward);
  };
  return static_cast<int>(std::ranges::max_element(stations, {}, likeness) - stations.begin());
}

Turnaround gather_turnaround(const ModelSheet& sheet, const Figure& figure, std::span<const PartShape> shapes) {
  return Gatherer(sheet, figure).gather(shapes);
}

}  // namespace pegbar::builders
