#include "paint/lattice.hpp"

#include "image/sampling.hpp"

namespace pegbar::paint {
namespace {

using Moves = cv::Mat_<cv::Vec2f>;

/// With a row between each two, and then transposed.
Moves doubled(const Moves& coarse) {
  Moves fine(coarse.cols, 2 * coarse.rows - 1);
  const int last = coarse.rows - 1;
  for (int column = 0; column < coarse.cols; ++column) {
    // Past its ends it goes straight on.
    const auto at = [&](int row) -> cv::Vec2f {
      const int within = std::clamp(row, 0, last);
      return row == within ? coarse(row, column) : 2 * coarse(within, column) - coarse(2 * within - row, column);
    };
    for (int row = 0; row <= last; ++row) {
      fine(column, 2 * row) = at(row);
      if (row < last) fine(column, 2 * row + 1) = (9 * (at(row) + at(row + 1)) - at(row - 1) - at(row + 2)) / 16;
    }
  }
  return fine;
}

}  // namespace

Lattice::Lattice(const Bounds& box, cv::Size cells) : box_(box), moves_(cells + cv::Size(1, 1), cv::Vec2f()) {
  // A straight line has a box with no area.
  box_.extend(box.middle(), 0.5F);
}

Lattice::Lattice(const LatticePlan& plan, const Bounds& box)
    : Lattice(plan.box.isEmpty() ? box : Bounds{point_of(plan.box.min()), point_of(plan.box.max())}, plan.cells) {
  for (int level = 0; level < count(plan.levels); ++level) {
    if (level > 0) subdivide();
    for (const auto& [point, by] : plan.levels[level]) move(point, point_of(by));
  }
}

Point Lattice::home(cv::Point point) const {
  const Point size = box_.high - box_.low;
  return box_.low + Point(size.real() * static_cast<float>(point.x) / static_cast<float>(cells().width),
                          size.imag() * static_cast<float>(point.y) / static_cast<float>(cells().height));
}

void Lattice::move(cv::Point point, Point by) {
  moves_(point) += cv::Vec2f(by.real(), by.imag());
}

void Lattice::subdivide() {
  moves_ = doubled(doubled(moves_));
}

std::function<Point(Point)> Lattice::bending() const {
  constexpr int kFineCells = 128;  // Straight between these is as good as the limit surface.
  Lattice fine = *this;
  while (std::max(fine.cells().width, fine.cells().height) < kFineCells) fine.subdivide();
  std::array<cv::Mat1f, 2> moves;
  for (int axis = 0; axis < 2; ++axis) cv::extractChannel(fine.moves_, moves[axis], axis);
  const Point size = box_.high - box_.low;
  const Vec2 per_pixel(static_cast<float>(fine.cells().width) / size.real(),
                       static_cast<float>(fine.cells().height) / size.imag());
  return [moves, per_pixel, corner = box_.low](Point place) {
    const Vec2 cell((place - corner).real() * per_pixel.x() + 0.5F, (place - corner).imag() * per_pixel.y() + 0.5F);
    return place + Point(image::bilinear(moves[0], cell), image::bilinear(moves[1], cell));
  };
}

}  // namespace pegbar::paint
