#include "builders/turning/stance.hpp"

#include "builders/shape/relief.hpp"
#include "geometry/harmonic.hpp"
#include "image/fields.hpp"

namespace pegbar::builders {
namespace {

/// The nearest place in a drawing that would hide a disc, or hide as much of it as can be.
Vec2 hiding_place(const PartDrawing& cover, const Vec2& place, float radius) {
  constexpr float kCells = 64;
  const Lattice lattice = Lattice::around(cover.bounds(), cover.bounds().sizes().maxCoeff() / kCells, 1);
  const cv::Mat1f depths = image::depth_within(cover.coverage_on(lattice, 1) >= 128);
  const float wanted = std::min(radius / lattice.step + 1, 0.9F * *std::max_element(depths.begin(), depths.end()));
  Vec2 best = cover.bounds().center();
  float nearest = std::numeric_limits<float>::max();
  for (int y = 0; y < depths.rows; ++y) {
    for (int x = 0; x < depths.cols; ++x) {
      const float away = (lattice.centre(x, y) - place).squaredNorm();
      if (depths(y, x) >= wanted && away < nearest) std::tie(best, nearest) = std::pair(lattice.centre(x, y), away);
    }
  }
  return best;
}

}  // namespace

Stances::Stances(const Turnaround& turnaround, const Figure& figure) : turnaround_(turnaround), figure_(figure) {
  for (const Troupe& troupe : turnaround.troupes) {
    std::vector<Eigen::Affine2f> own;
    own.reserve(troupe.plates.size());
    for (const Plate& plate : troupe.plates)
      own.push_back(plate.pictures.empty() ? out_of_sight(count(drawn_), count(own)) : plate.to_agreed.inverse());
    drawn_.push_back(std::move(own));
  }
}

Eigen::Affine2f Stances::out_of_sight(int troupe, int station) const {
  const Troupe& own = turnaround_.troupes[troupe];
  const Heading& heading = turnaround_.stations[station].heading;
  Eigen::Affine2f stance = Eigen::Affine2f::Identity();
  if (own.parent == kNone) return stance;
  stance.linear() = drawn_[own.parent][station].linear();
  stance.pretranslate(socket(troupe, station, 0) - stance * pivot(troupe, heading));
  const int carrier = turnaround_.carrier(troupe, station);
  if (carrier == kNone || own.solid.points.empty()) return stance;
  const Box2 box = projected_bounds(own.solid, heading);
  const PartDrawing& cover = turnaround_.picture(turnaround_.troupes[carrier].layer, station)->drawing;
  return stance.pretranslate(hiding_place(cover, stance * box.center(), box.sizes().maxCoeff() / 2) -
                             stance * box.center());
}

Vec2 Stances::pivot(int troupe, const Heading& heading) const {
  const FigurePart& part = figure_.parts[turnaround_.troupes[troupe].host];
  return heading.project(part.parent == kNone ? part.middle() : part.unposed(part.hinge.point));
}

Vec2 Stances::socket(int troupe, int station, float t) const {
  const Troupe& own = turnaround_.troupes[troupe];
  const Heading heading = turnaround_.heading(station, t);
  if (own.parent == kNone) return pivot(troupe, heading);
  const FigurePart& parent = figure_.parts[turnaround_.troupes[own.parent].host];
  return at(own.parent, station, t) * heading.project(parent.unposed(figure_.parts[own.host].hinge.point));
}

Eigen::Affine2f Stances::at(int troupe, int station, float t) const {
  const int next = turnaround_.after(station);
  if (t == 0 || t == 1) return drawn_[troupe][t == 0 ? station : next];
  const auto slip = [&](int end) -> Vec2 {
    return drawn_[troupe][end] * pivot(troupe, turnaround_.stations[end].heading) - socket(troupe, end, 0);
  };
  const auto linear = [&](int end) -> Linear2 { return drawn_[troupe][end].linear().cast<double>(); };
  Eigen::Affine2f stance = Eigen::Affine2f::Identity();
  stance.linear() = geometry::harmonic_between(linear(station), linear(next), t).cast<float>();
  const Vec2 place = socket(troupe, station, t) + (1 - t) * slip(station) + t * slip(next);
  return stance.pretranslate(place - stance * pivot(troupe, turnaround_.heading(station, t)));
}

}  // namespace pegbar::builders
