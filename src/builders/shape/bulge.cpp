#include <Eigen/Cholesky>

#include "builders/shape/forms.hpp"
#include "builders/shape/relief.hpp"
#include "core/lists.hpp"
#include "geometry/pieces.hpp"

namespace pegbar::builders {
namespace {

constexpr float kFlatness = 0.5F;    // Of a ball's depth.
constexpr float kProudShare = 0.1F;  // Of the piece's width: how far its middle plane stands off the host's.

/// The plane that lies nearest to the host under one piece.
class Seat {
 public:
  void add(const Vec2& at, std::optional<float> depth) {
    box_.extend(at);
    if (!depth) return;
    const Eigen::Vector3d row(at.x(), at.y(), 1);
    squares_ += row * row.transpose();
    products_ += row * *depth;
  }

  /// The depth as a function of (u, v, 1). A piece that is clear of the host lies at `otherwise`.
  [[nodiscard]] Vec3 plane(float otherwise) const {
    if (squares_(2, 2) == 0) return {0, 0, otherwise};
    // A piece that barely touches would take any slope.
    const double damping = 1e-3 * squares_(2, 2) * square(box_.sizes().minCoeff());
    const Eigen::Matrix3d damped = squares_ + Eigen::Matrix3d(Eigen::Vector3d(damping, damping, 0).asDiagonal());
    return damped.ldlt().solve(products_).cast<float>() + Vec3(0, 0, kProudShare * box_.sizes().minCoeff());
  }

 private:
  Box2 box_;
  Eigen::Matrix3d squares_ = Eigen::Matrix3d::Zero();
  Eigen::Vector3d products_ = Eigen::Vector3d::Zero();
};

}  // namespace

geometry::Surface bulge_on(const Figure& figure, const FigurePart& feature, const geometry::Surface& host,
                           const Detail& detail) {
  FigurePart alone = feature;
  alone.drawings = {chief_drawing(figure, feature)};
  alone.pose.reset();
  const Heading& heading = alone.drawings.front().heading;
  geometry::Surface lenses = inflated(figure, alone, detail);
  const Relief relief(host, heading, figure.height / 200);
  const std::vector<int> pieces = geometry::piece_numbers(lenses);
  std::vector<Seat> seats(pieces.empty() ? 0 : std::ranges::max(pieces) + 1);
  for (int vertex = 0; vertex < count(pieces); ++vertex) {
    const Vec2 at = heading.project(lenses.points[vertex]);
    seats[pieces[vertex]].add(at, relief.depth_at(at));
  }
  const float middle = heading.toward.dot(geometry::bounds(host).center());
  const std::vector<Vec3> planes = mapped(seats, [&](const Seat& seat) { return seat.plane(middle); });
  for (int vertex = 0; vertex < count(pieces); ++vertex) {
    Vec3& point = lenses.points[vertex];
    const Vec2 at = heading.project(point);
    point = heading.lift(at, kFlatness * heading.toward.dot(point) + planes[pieces[vertex]].dot(at.homogeneous()));
  }
  return lenses;
}

}  // namespace pegbar::builders
