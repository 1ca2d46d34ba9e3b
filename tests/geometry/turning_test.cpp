#include <cmath>
#include <random>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/lists.hpp"
#include "geometry/border.hpp"
#include "geometry/harmonic.hpp"
#include "geometry/registration.hpp"
#include "geometry/slide.hpp"
#include "shapes.hpp"

namespace pegbar::geometry::turning_tests {
namespace {

std::vector<Point2> grid_points() {
  std::vector<Point2> points;
  for (int y = -3; y <= 3; ++y) {
    for (int x = -4; x <= 4; ++x) points.emplace_back(10 * x + 200, 10 * y + 50);
  }
  return points;
}

/// By differences: 0 for a map that keeps angles, and 1 or more for one that folds.
template <class Map>
double measured_distortion(const Map& map, const Point2& point) {
  const Point2 across = map(point + Point2(1e-3, 0)) - map(point - Point2(1e-3, 0));
  const Point2 up = map(point + Point2(0, 1e-3)) - map(point - Point2(0, 1e-3));
  return std::hypot(across.x() - up.y(), across.y() + up.x()) / std::hypot(across.x() + up.y(), across.y() - up.x());
}

TEST(Harmonic, ARotationBy170DegreesInterpolatesAsARotation) {
  const std::vector<Point2> points = grid_points();
  const auto turned = [](const Point2& point, double degrees) -> Point2 {
    return Point2(200, 50) + turn_by(degrees * kDegree) * (point - Point2(200, 50));
  };
  const HarmonicMap last =
      fit_harmonic(points, mapped(points, [&](const Point2& point) { return turned(point, 170); }));
  for (const double t : {0.0, 0.25, 0.5, 0.9, 1.0}) {
    for (const Point2& point : points)
      EXPECT_LT((harmonic_between(last.unmoved(), last, t, point) - turned(point, 170 * t)).norm(), 1e-6);
    EXPECT_TRUE(
        harmonic_between(Linear2::Identity(), turn_by(170 * kDegree), t).isApprox(turn_by(170 * t * kDegree), 1e-9));
  }
}

TEST(Harmonic, TheAngleUnwindsPastAHalfTurn) {
  // Its derivative is e^(170 i) (1 + 0.4 z), which turns by 192 degrees at z = i.
  const std::complex<double> turn = std::polar(1.0, 170 * kDegree);
  const HarmonicMap last{.holomorphic = {0, turn, 0.2 * turn}};
  const std::complex<double> halfway = std::sqrt(turn) * (std::pow(std::complex<double>(1, 0.4), 1.5) - 1.0) / 0.6;
  EXPECT_LT((harmonic_between(last.unmoved(), last, 0.5, {0, 1}) - Point2(halfway.real(), halfway.imag())).norm(),
            1e-6);
}

TEST(Harmonic, NoInbetweenIsMoreDistortedThanBothEnds) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    std::mt19937 random(seed);
    const auto any = [&](double most) { return std::uniform_real_distribution(-most, most)(random); };
    const std::vector<Point2> points = grid_points();
    const auto bent = [&] {
      const Linear2 linear = turn_by(any(3)) * Point2(std::exp(any(1)), std::exp(any(1))).asDiagonal();
      const Point2 bow(any(0.03), any(0.03));
      return fit_harmonic(points, mapped(points, [&](const Point2& point) -> Point2 {
                            const Point2 own = point - Point2(200, 50);
                            return linear * (own + bow * own.x() * own.y()) + Point2(any(3), any(3));
                          }));
    };
    const HarmonicMap first = bent();
    const HarmonicMap last = bent();
    const double t = 0.5 + any(0.5);
    for (const Point2& point : points) {
      const double worse = std::max(measured_distortion(first, point), measured_distortion(last, point));
      RC_ASSERT(worse < 1);
      RC_ASSERT(measured_distortion([&](const Point2& near) { return harmonic_between(first, last, t, near); }, point) <
                worse + 1e-3);
      RC_ASSERT((harmonic_between(first, last, 1, point) - last(point)).norm() < 1e-6);
    }
  }));
}

TEST(Registration, RecoversAKnownBendTurnAndSwelling) {
  Surface source = shapes::ball(1, 0.2F);
  for (Vec3& point : source.points) point.x() *= 2;
  Surface target = source;
  for (Vec3& point : target.points) {
    const float angle = 0.2F * point.x();
    const Vec3 bent((5 - point.y()) * std::sin(angle), 5 - (5 - point.y()) * std::cos(angle), point.z());
    point = 1.15F * (Eigen::AngleAxisf(0.3F, Vec3::UnitX()) * bent) + Vec3(0.2F, 0, 0.1F);
  }
  std::vector<FeaturePoint> features;
  for (const Vec3& way : {Vec3(2, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
    for (const float sign : {-1.0F, 1.0F}) {
      const int vertex = nearest_vertex(source, sign * way);
      features.push_back({vertex, target.points[vertex]});
    }
  }
  const auto mean_miss = [&](const std::vector<Vec3>& points) {
    float sum = 0;
    for (int vertex = 0; vertex < count(points); ++vertex) sum += (points[vertex] - target.points[vertex]).norm();
    return sum / static_cast<float>(points.size());
  };
  EXPECT_GT(mean_miss(source.points), 0.4F);
  EXPECT_LT(mean_miss(register_surface(source, target, features)), 0.02F * bounds(target).sizes().maxCoeff());
  EXPECT_LT(mean_miss(register_surface(target, target, {})), 1e-4F);
}

SlideGoal turned_ball(const Surface& disc, const std::vector<Vec2>& margins, float radius, float angle) {
  SlideGoal goal{0, {}, {}, {}, margins};
  for (int vertex = 0; vertex < count(margins); ++vertex) {
    const Vec2 spot = goal.points.emplace_back(disc.points[vertex].head<2>()) - margins[vertex];
    const float depth = std::sqrt(std::max(square(radius) - spot.squaredNorm(), 0.0F));
    goal.front.push_back(spot.x() * std::cos(angle) - depth * std::sin(angle));
    goal.back.push_back(spot.x() * std::cos(angle) + depth * std::sin(angle));
  }
  return goal;
}

TEST(Slide, APictureOfABallStaysRoundWhileItsMiddleTurnsAndNothingFlips) {
  const Surface disc = triangulate({shapes::circle({0, 0}, 102)}, 10);
  const std::vector<bool> border = border_vertices(disc);
  std::vector<Vec2> margins(border.size(), Vec2::Zero());
  for (int vertex = 0; vertex < count(border); ++vertex) {
    if (border[vertex]) margins[vertex] = 2 * disc.points[vertex].head<2>().normalized();
  }
  Slider slider(disc);
  for (const float degrees : {-60.0F, 20.0F, 45.0F, 170.0F}) {
    const SlideGoal goal = turned_ball(disc, margins, 100, radians(degrees));
    const std::vector<Vec2> points = slider.slide(goal).points;
    for (const auto& [a, b, c] : disc.triangles) ASSERT_GT(cross(points[b] - points[a], points[c] - points[a]), 0);
    if (degrees > 90) continue;
    const int middle = nearest_vertex(disc, Vec3::Zero());
    EXPECT_NEAR(points[middle].x(), goal.front[middle], 8) << degrees;
    for (int vertex = 0; vertex < count(border); ++vertex)
      EXPECT_NEAR(border[vertex] ? points[vertex].norm() : 102, 102, 5) << degrees;
  }
}

}  // namespace
}  // namespace pegbar::geometry::turning_tests
