#include "geometry/harmonic.hpp"

#include <Eigen/Cholesky>

namespace pegbar::geometry {
namespace {

using Complex = std::complex<double>;
using Polynomial = HarmonicMap::Polynomial;
constexpr int kHarmonics = 2 * HarmonicMap::kTerms - 1;

/// A stretch of 19 to 1, which leaves room for the points between those that are checked.
constexpr double kMostDistortion = 0.9;

/// Gauss and Legendre's five places on [0, 1], with their weights.
constexpr std::array<std::array<double, 2>, 5> kQuadrature{{{0.046910077030668, 0.118463442528095},
                                                            {0.230765344947158, 0.239314335249683},
                                                            {0.5, 0.284444444444444},
                                                            {0.769234655052842, 0.239314335249683},
                                                            {0.953089922969332, 0.118463442528095}}};

Complex complex_of(const Point2& point) {
  return {point.x(), point.y()};
}

Point2 point_of(const Complex& number) {
  return {number.real(), number.imag()};
}

Complex local(const HarmonicMap& map, const Point2& point) {
  return complex_of(point - map.centre) / map.radius;
}

Complex value_at(const Polynomial& terms, const Complex& w) {
  Complex sum;
  for (int power = HarmonicMap::kTerms - 1; power >= 0; --power) sum = sum * w + terms[power];
  return sum;
}

/// A Jacobian as f_z, and the second dilatation conj(f_zbar) / f_z.
struct Jacobian {
  Complex similarity;
  Complex dilatation;
};

Jacobian jacobian_at(const HarmonicMap& map, const Point2& point) {
  const Complex w = local(map, point);
  Complex similarity;
  Complex rest;
  for (int power = HarmonicMap::kTerms - 1; power >= 1; --power) {
    similarity = similarity * w + static_cast<double>(power) * map.holomorphic[power];
    rest = rest * w + static_cast<double>(power) * map.conjugated[power];
  }
  return {similarity / map.radius, rest * std::conj(similarity) / std::norm(similarity)};
}

/// Equations 3.11 and 3.13. `turn` is the angle from the one to the other nearby, and is brought up to this point,
/// so that it unwinds continuously along a path.
Jacobian blended(const Jacobian& first, const Jacobian& last, double t, double& turn) {
  const Complex ratio = last.similarity * std::conj(first.similarity) / std::norm(first.similarity);
  turn += short_way(std::arg(ratio) - turn);
  return {first.similarity * std::polar(std::pow(std::norm(ratio), t / 2), t * turn),
          (1 - t) * first.dilatation + t * last.dilatation};
}

bool is_bounded(const HarmonicMap& map, std::span<const Point2> points) {
  return std::ranges::all_of(points, [&](const Point2& point) {
    return map.distortion(point) <= kMostDistortion && map.distortion((point + map.centre) / 2) <= kMostDistortion;
  });
}

/// From the real and imaginary parts of each power, for x and for y.
void set_terms(const Eigen::MatrixXd& solved, HarmonicMap& map) {
  const auto term = [&](int row) { return Complex(solved(row, 0), solved(row, 1)); };
  map.holomorphic[0] = term(0);
  for (int power = 1; power < HarmonicMap::kTerms; ++power) {
    const Complex turned = Complex(0, 1) * term(2 * power);
    map.holomorphic[power] = (term(2 * power - 1) - turned) / 2.0;
    map.conjugated[power] = std::conj(term(2 * power - 1) + turned) / 2.0;
  }
}

}  // namespace

Point2 HarmonicMap::operator()(const Point2& point) const {
  const Complex w = local(*this, point);
  return point_of(value_at(holomorphic, w) + std::conj(value_at(conjugated, w)));
}

double HarmonicMap::distortion(const Point2& point) const {
  return std::abs(jacobian_at(*this, point).dilatation);
}

HarmonicMap HarmonicMap::unmoved() const {
  return {centre, radius, {complex_of(centre), radius}, {}};
}

HarmonicMap fit_harmonic(std::span<const Point2> from, std::span<const Point2> to) {
  HarmonicMap map;
  for (const Point2& point : from) map.centre += point / count(from);
  map.radius = std::numeric_limits<float>::epsilon();
  for (const Point2& point : from) map.radius = std::max(map.radius, (point - map.centre).norm());
  map = map.unmoved();

  // Of the displacement, so that whatever the points leave open stays as it is.
  Eigen::MatrixXd basis(count(from), kHarmonics);
  Eigen::MatrixXd moves(count(from), 2);
  for (int row = 0; row < count(from); ++row) {
    Complex raised = 1;
    basis(row, 0) = 1;
    for (Eigen::Index power = 1; power < HarmonicMap::kTerms; ++power) {
      raised *= local(map, from[row]);
      basis(row, 2 * power - 1) = raised.real();
      basis(row, 2 * power) = raised.imag();
    }
    moves.row(row) = to[row] - from[row];
  }
  const Eigen::MatrixXd pull = basis.transpose().lazyProduct(moves);
  Eigen::MatrixXd normal = basis.transpose().lazyProduct(basis);
  normal.diagonal().array() += 1e-9;
  for (const double stiffness : {0.0, 1e-3, 1e-2, 1e-1, 1e6}) {
    normal.diagonal().tail(kHarmonics - 3).array() += stiffness * count(from);
    set_terms(normal.ldlt().solve(pull), map);
    map.holomorphic[0] += complex_of(map.centre);
    map.holomorphic[1] += map.radius;
    if (is_bounded(map, from)) return map;
  }
  // Even a linear map would fold, or nearly.
  HarmonicMap moved = map.unmoved();
  moved.holomorphic[0] = map.holomorphic[0];
  return moved;
}

Point2 harmonic_between(const HarmonicMap& first, const HarmonicMap& last, double t, const Point2& point) {
  const Point2 ray = point - first.centre;
  double turn = 0;
  blended(jacobian_at(first, first.centre), jacobian_at(last, first.centre), t, turn);
  Complex sum;
  for (const auto& [place, weight] : kQuadrature) {
    const Point2 on_ray = first.centre + place * ray;
    const Jacobian here = blended(jacobian_at(first, on_ray), jacobian_at(last, on_ray), t, turn);
    const Complex step = weight * here.similarity * complex_of(ray);
    sum += step + std::conj(here.dilatation * step);
  }
  return (1 - t) * first(first.centre) + t * last(first.centre) + point_of(sum);
}

Linear2 harmonic_between(const Linear2& first, const Linear2& last, double t) {
  const auto map_of = [](const Linear2& m) {
    return HarmonicMap{.holomorphic = {0, Complex(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)) / 2.0},
                       .conjugated = {0, Complex(m(0, 0) - m(1, 1), -m(1, 0) - m(0, 1)) / 2.0}};
  };
  Linear2 between;
  for (int axis = 0; axis < 2; ++axis)
    between.col(axis) = harmonic_between(map_of(first), map_of(last), t, Point2::Unit(axis));
  return between;
}

}  // namespace pegbar::geometry
