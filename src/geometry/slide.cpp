#include "geometry/slide.hpp"

#include <Eigen/SparseCholesky>

#include "geometry/laplacian.hpp"

namespace pegbar::geometry {
namespace {

// A slope is a triangle's new width along the axis over its old one.
constexpr float kLeastSlope = 0.02F;
constexpr float kPressedSlope = 0.08F;
constexpr float kWidestSlope = 2;

// Against a weight of 1 for a vertex that is well seen.
constexpr float kEvenness = 0.5F;
constexpr float kLineFirmness = 40;
constexpr float kSilhouettePull = 25;
constexpr float kLeastPull = 1e-3F;

/// By axis. No drawing says how the top of a part goes, so its outline there is kept calmer.
constexpr std::array kBorderSmoothings{2, 4};

/// A triangle that is too thin is this many times as firm in the next round.
constexpr float kFirming = 20;
constexpr int kMostRounds = 12;

/// Surface that has turned edge on is not seen now, and surface that is much stretched was not seen then.
float trust_in(float slope) {
  return smoothstep(0.05F, 0.35F, slope) * smoothstep(3, 1.7F, slope);
}

}  // namespace

/// Since everything moves along one axis, a triangle's area is linear in the unknowns.
class Slider::System {
 public:
  explicit System(const Surface& flat)
      : triangles_(flat.triangles), twins_(twin_halfedges(flat)), matrix_(cotangent_laplacian(flat)) {
    for (const Triangle& corners : triangles_) {
      std::array<int, 9>& slots = slots_.emplace_back();
      for (int k = 0; k < 9; ++k)
        slots[k] = static_cast<int>(&matrix_.coeffRef(corners[k / 3], corners[k % 3]) - matrix_.valuePtr());
    }
    solver_.analyzePattern(matrix_);
  }

  Slid solve(const SlideGoal& goal, bool to_silhouette) {
    begin(goal);
    std::vector<float> wishes = goal.front;
    for (int vertex = 0; to_silhouette && vertex < count(wishes); ++vertex)
      wishes[vertex] += goal.margins[vertex][goal.axis];
    const std::vector<float> trust = add_wishes(wishes, to_silhouette);
    if (to_silhouette) add_border(goal);
    for (int triangle = 0; to_silhouette && triangle < count(facets_); ++triangle) add_line(goal, triangle);
    Slid slid{goal.points, trust};
    const std::vector<float> places = unflipped();
    for (int vertex = 0; vertex < count(places); ++vertex) slid.points[vertex][goal.axis] = places[vertex];
    return slid;
  }

 private:
  /// Times a value at each corner, these give its slope along the axis and across it.
  struct Facet {
    float area = 0;
    Vec3 along;
    Vec3 across;
  };

  void begin(const SlideGoal& goal) {
    matrix_.coeffs().setZero();
    pull_ = Eigen::VectorXd::Zero(matrix_.rows());
    points_ = goal.points;
    // Mirrored or not, the slopes come out the same.
    for (Vec2& point : points_) point = Vec2(point[goal.axis], point[1 - goal.axis]);
    facets_.clear();
    for (const Triangle& corners : triangles_) {
      const Vec2 first = points_[corners[1]] - points_[corners[0]];
      const Vec2 second = points_[corners[2]] - points_[corners[0]];
      const float doubled = cross(first, second);
      const float scale = std::abs(doubled) > 1e-6F * first.squaredNorm() ? 1 / doubled : 0;
      facets_.push_back({std::abs(doubled) / 2, scale * Vec3(first.y() - second.y(), second.y(), -first.y()),
                         scale * Vec3(second.x() - first.x(), -second.x(), first.x())});
    }
  }

  [[nodiscard]] Vec3 at_corners(const std::vector<float>& values, int triangle) const {
    const auto [a, b, c] = triangles_[triangle];
    return {values[a], values[b], values[c]};
  }

  void add(int triangle, const Vec3& factors, float wanted, float weight) {
    const Eigen::Vector3d exact = factors.cast<double>();
    for (int k = 0; k < 9; ++k) matrix_.valuePtr()[slots_[triangle][k]] += weight * exact[k / 3] * exact[k % 3];
    for (int k = 0; k < 3; ++k) pull_[triangles_[triangle][k]] += weight * exact[k] * wanted;
  }

  std::vector<float> add_wishes(const std::vector<float>& wishes, bool may_hide) {
    std::vector<float> trusts(wishes.size());
    for (int triangle = 0; triangle < count(facets_); ++triangle) {
      const Facet& facet = facets_[triangle];
      const Vec3 wished = at_corners(wishes, triangle);
      const float slope = facet.along.dot(wished);
      const float trust = may_hide ? trust_in(slope) : 1;
      const float firmness = kEvenness * facet.area;
      // What has turned away would flip in the first round anyway.
      firmness_[triangle] = slope < 0 ? kFirming * kEvenness : kEvenness;
      add(triangle, facet.along, std::clamp(slope, kPressedSlope, kWidestSlope), firmness_[triangle] * facet.area);
      add(triangle, facet.across, trust * facet.across.dot(wished), firmness);
      for (int k = 0; k < 3; ++k) {
        // Six triangles meet at a vertex.
        add(triangle, Vec3::Unit(k), wished[k], (trust + kLeastPull) / 6);
        trusts[triangles_[triangle][k]] += trust / 6;
      }
    }
    for (float& trust : trusts) trust = std::min(trust, 1.0F);
    return trusts;
  }

  /// The farthest that the solid goes toward `way`, along the line that enters the mesh at the middle of a side.
  [[nodiscard]] float silhouette(const SlideGoal& goal, int side, float way) const {
    const auto end = [&](int half, int step) { return triangles_[half / 3][(half + step) % 3]; };
    const float level = (points_[end(side, 0)].y() + points_[end(side, 1)].y()) / 2;
    const auto height = [&](int vertex) { return points_[vertex].y() - level; };
    float farthest = -std::numeric_limits<float>::max();
    for (int half = side, steps = 0; half >= 0 && steps < count(triangles_); ++steps) {
      const int from = end(half, 0);
      const int to = end(half, 1);
      const float share = height(from) / (height(from) - height(to));
      for (const std::vector<float>* surface : {&goal.front, &goal.back})
        farthest = std::max(farthest, way * std::lerp((*surface)[from], (*surface)[to], share));
      const bool leaves_by_next = (height(to) > 0) != (height(end(half, 2)) > 0);
      half = twins_[half - half % 3 + (half + (leaves_by_next ? 1 : 2)) % 3];
    }
    return way * farthest;
  }

  void add_border(const SlideGoal& goal) {
    struct Pull {
      int side;
      std::array<int, 2> ends;
      float outward;  ///< Its normal, along the axis.
      float move = 0;
    };
    std::vector<Pull> pulls;
    for (int side = 0; side < count(twins_); ++side) {
      if (twins_[side] >= 0) continue;
      const std::array ends{triangles_[side / 3][side % 3], triangles_[side / 3][(side + 1) % 3]};
      Pull pull{side, ends, (goal.axis == 0 ? 1.0F : -1.0F) * (points_[ends[1]] - points_[ends[0]]).normalized().y()};
      if (std::abs(pull.outward) < 0.02F) continue;
      pull.move = silhouette(goal, side, std::copysign(1.0F, pull.outward));
      for (const int end : ends) {
        pull.move +=
            (goal.margins[end][goal.axis] + (goal.nudges.empty() ? 0 : goal.nudges[end]) - points_[end].x()) / 2;
      }
      pulls.push_back(pull);
    }
    // The solid is faceted, and the line would wobble with it.
    for (int pass = 0; pass < kBorderSmoothings[goal.axis]; ++pass) {
      std::vector<Vec2> sums(2 * points_.size(), Vec2::Zero());
      const auto sum_at = [&](const Pull& pull, int end) -> Vec2& {
        return sums[2 * pull.ends[end] + (pull.outward > 0 ? 1 : 0)];
      };
      for (const Pull& pull : pulls) {
        for (int end = 0; end < 2; ++end) sum_at(pull, end) += std::abs(pull.outward) * Vec2(pull.move, 1);
      }
      for (Pull& pull : pulls) pull.move = (sum_at(pull, 0) + sum_at(pull, 1)).hnormalized()[0];
    }
    for (const auto& [side, ends, outward, move] : pulls) {
      add(side / 3, (Vec3::Unit(side % 3) + Vec3::Unit((side + 1) % 3)) / 2,
          (points_[ends[0]] + points_[ends[1]]).x() / 2 + move, kSilhouettePull * square(outward));
    }
  }

  /// What lies along the border keeps its thickness.
  void add_line(const SlideGoal& goal, int triangle) {
    Vec2 outward = Vec2::Zero();
    for (const int corner : triangles_[triangle]) outward += goal.margins[corner].normalized();
    if (outward.isZero(0)) return;
    const float along = outward.normalized()[goal.axis];
    const Facet& facet = facets_[triangle];
    add(triangle, along * facet.along + outward.normalized()[1 - goal.axis] * facet.across, along,
        kLineFirmness * facet.area * square(along));
  }

  std::vector<float> unflipped() {
    std::vector<float> places(points_.size());

    float least = 0;
    for (int round = 0; round < kMostRounds && least < kLeastSlope; ++round) {
      solver_.factorize(matrix_);
      Eigen::VectorXf::Map(places.data(), count(places)) = solver_.solve(pull_).cast<float>();
      least = 1;
      for (int triangle = 0; triangle < count(facets_); ++triangle) {
        const Facet& facet = facets_[triangle];
        const float slope = facet.along.isZero(0) ? 1 : facet.along.dot(at_corners(places, triangle));
        least = std::min(least, slope);
        if (slope > kPressedSlope / 1.5F) continue;
        firmness_[triangle] = std::min(kFirming * firmness_[triangle], 1e6F);
        add(triangle, facet.along, kPressedSlope, firmness_[triangle] * facet.area);
      }
    }
    if (least < kLeastSlope) ease_off(places, (1 - kLeastSlope) / (1 - least));
    return places;
  }

  /// Keeps only a share of the change in shape.
  void ease_off(std::vector<float>& places, float share) const {
    float shift = 0;
    for (int vertex = 0; vertex < count(places); ++vertex) shift += places[vertex] - points_[vertex].x();
    for (int vertex = 0; vertex < count(places); ++vertex) {
      places[vertex] =
          std::lerp(points_[vertex].x() + shift / static_cast<float>(places.size()), places[vertex], share);
    }
  }

  std::vector<Triangle> triangles_;
  std::vector<int> twins_;
  Eigen::SparseMatrix<double> matrix_;
  std::vector<std::array<int, 9>> slots_;  ///< For each pair of a triangle's corners, its place among the entries.
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver_;
  Eigen::VectorXd pull_;
  std::vector<Vec2> points_;  ///< With the axis first.
  std::vector<Facet> facets_;
  std::vector<float> firmness_ = std::vector<float>(triangles_.size());
};

Slider::Slider(const Surface& flat) : system_(std::make_unique<System>(flat)) {}

Slider::~Slider() = default;

Slid Slider::slide(const SlideGoal& goal) {
  return system_->solve(goal, /*to_silhouette=*/true);
}

std::vector<Vec2> Slider::follow(const SlideGoal& goal) {
  return system_->solve(goal, /*to_silhouette=*/false).points;
}

}  // namespace pegbar::geometry
