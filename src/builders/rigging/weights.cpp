#include "builders/rigging/weights.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace pegbar::builders {
namespace {

using geometry::Surface;

// In radii of the hinge.
constexpr float kBendHalfWidth = 0.8F;  // Wide enough that a right angle does not pinch.
constexpr float kFullReach = 1.3F;
constexpr float kFadedReach = 2.3F;

/// The region in which a limb's first bone takes over from the bone that carries it.
struct Bend {
  Vec3 centre;
  Vec3 outward;  ///< From the parent into the limb.
  float radius = 0;
  bool rigid = false;  ///< The limb keeps its shape and the parent does all the bending, as under a head.

  [[nodiscard]] float limb_share(const Vec3& point) const {
    return smoothstep(-kBendHalfWidth, rigid ? 0.2F : kBendHalfWidth, (point - centre).dot(outward) / radius);
  }
  [[nodiscard]] float nearness(const Vec3& point) const {
    return smoothstep(kFadedReach, kFullReach, (point - centre).norm() / radius);
  }
};

Vec3 middle_near(const Surface& surface, const Vec3& centre, float radius) {
  Vec3 sum = Vec3::Zero();
  float total = 0;
  for (const Vec3& point : surface.points) {
    const float weight = 1 / (1 + square((point - centre).squaredNorm() / square(radius)));
    sum += weight * point;
    total += weight;
  }
  return sum / total;
}

Bend bend_of(const Figure& figure, const std::vector<Surface>& surfaces, int index) {
  const FigurePart& part = figure.parts[index];
  Bend bend{part.hinge.point, Vec3::Zero(), std::max(part.hinge.radius, 0.005F * figure.height),
            part.anatomy == Anatomy::kHead};
  const float around = 3 * bend.radius;
  bend.outward =
      (middle_near(surfaces[index], bend.centre, around) - middle_near(surfaces[part.parent], bend.centre, around))
          .normalized();
  return bend;
}

class Weigher {
 public:
  Weigher(const Figure& figure, const std::vector<Surface>& surfaces, const Skeleton& skeleton)
      : figure_(figure), surfaces_(surfaces), skeleton_(skeleton), bends_(surfaces.size()) {
    for (int part = 0; part < count(surfaces); ++part) {
      if (!figure.parts[part].is_worn() && figure.parts[part].parent != kNone && figure.parts[part].swap_of == kNone)
        bends_[part] = bend_of(figure, surfaces, part);
    }
  }

  [[nodiscard]] std::vector<Influences> weigh(int index, const std::vector<Vec3>& points) const {
    const FigurePart& part = figure_.parts[index];
    const int own = part.swap_of == kNone ? index : part.swap_of;
    const int body = part.is_worn() ? part.parent : own;
    const Chain& chain = skeleton_.chains[body];
    const std::vector<int> limbs = figure_.limbs_of(body);
    std::vector<Influences> influences;
    Eigen::VectorXf weights(count(skeleton_.bones));
    for (int vertex = 0; vertex < count(points); ++vertex) {
      const Vec3& point = points[vertex];
      weights.setZero();
      const int beneath =
          &points == &surfaces_[body].points ? vertex : geometry::nearest_vertex(surfaces_[body], point);
      along_chain(weights, chain, chain.progress[beneath]);
      if (figure_.parts[body].parent != kNone && !bends_[body].rigid) {
        hand_over(weights, chain.carrier, (1 - bends_[body].limb_share(point)) * bends_[body].nearness(point));
      }
      toward_limbs(weights, limbs, point);
      influences.push_back(strongest_four(weights));
    }
    return influences;
  }

 private:
  static void hand_over(Eigen::VectorXf& weights, int bone, float share) {
    weights *= 1 - share;
    weights[bone] += share;
  }

  static void along_chain(Eigen::VectorXf& weights, const Chain& chain, float progress) {
    const float blend = chain.creases ? 0.3F : 0.6F;
    weights[chain.bones.front()] = 1;
    for (int k = 1; k < count(chain.bones); ++k) {
      hand_over(weights, chain.bones[k], smoothstep(-blend, blend, progress - static_cast<float>(k)));
    }
  }

  /// All at once, so that neither of two legs comes first.
  void toward_limbs(Eigen::VectorXf& weights, const std::vector<int>& limbs, const Vec3& point) const {
    const auto share = [&](int limb) {
      // Cloth does not drag the body that wears it.
      return figure_.parts[limb].form == Form::kSheet ? 0
                                                      : bends_[limb].limb_share(point) * bends_[limb].nearness(point);
    };
    float total = 0;
    for (const int limb : limbs) total += share(limb);
    if (total == 0) return;
    weights *= std::max(1 - total, 0.0F);
    for (const int limb : limbs) weights[skeleton_.chains[limb].bones.front()] += share(limb) / std::max(total, 1.0F);
  }

  const Figure& figure_;
  const std::vector<Surface>& surfaces_;
  const Skeleton& skeleton_;
  std::vector<Bend> bends_;
};

}  // namespace

Influences strongest_four(const Eigen::VectorXf& weights) {
  std::vector<int> bones;
  for (int bone = 0; bone < count(weights); ++bone) {
    if (weights[bone] > 1e-4F) bones.push_back(bone);
  }
  std::stable_sort(bones.begin(), bones.end(), [&](int a, int b) { return weights[a] > weights[b]; });
  const float fifth = bones.size() > 4 ? 0.999F * weights[bones[4]] : 0;
  Influences influences;
  for (int k = 0; k < std::min(count(bones), 4); ++k) {
    influences.joints[k] = static_cast<std::uint16_t>(bones[k]);
    influences.weights[k] = weights[bones[k]] - fifth;
  }
  const float total = std::accumulate(influences.weights.begin(), influences.weights.end(), 0.0F);
  for (float& weight : influences.weights) weight /= total;
  return influences;
}

std::vector<std::vector<Influences>> skin_weights(const Figure& figure, const std::vector<Surface>& surfaces,
                                                  const Skeleton& skeleton) {
  const Weigher weigher(figure, surfaces, skeleton);
  std::vector<std::vector<Influences>> weights(surfaces.size());
  parallel_for(count(surfaces), [&](int part) { weights[part] = weigher.weigh(part, surfaces[part].points); });
  return weights;
}

std::vector<std::vector<Influences>> skin_weights(const Figure& figure, const std::vector<Surface>& surfaces,
                                                  const Skeleton& skeleton,
                                                  const std::vector<std::vector<Vec3>>& points) {
  const Weigher weigher(figure, surfaces, skeleton);
  std::vector<std::vector<Influences>> weights(points.size());
  parallel_for(count(points), [&](int part) { weights[part] = weigher.weigh(part, points[part]); });
  return weights;
}

}  // namespace pegbar::builders
