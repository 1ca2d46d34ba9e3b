#include "builders/turning/sweeps.hpp"

#include <fmt/core.h>

#include "rig/turning.hpp"

namespace pegbar::builders {
namespace {

/// No part is taken to be thinner than this share of its length, or it would turn all at once when seen end on.
constexpr float kSlimmestBulk = 0.2F;

bool hangs_from_head(const Figure& figure, int index) {
  const int parent = figure.parts[index].parent;
  return parent != kNone && (figure.parts[parent].anatomy == Anatomy::kHead || hangs_from_head(figure, parent));
}

bool is_limb(const Figure& figure, int index) {
  const FigurePart& part = figure.parts[index];
  return part.anatomy == Anatomy::kUnknown ? part.twin != kNone && !hangs_from_head(figure, index)
                                           : part.anatomy >= Anatomy::kArm;
}

/// Its drawings were turned to hang straight, so its solid does not say how it looks from above.
bool was_hung(const FigurePart& part) {
  return part.pose && !part.pose->linear().isIdentity(0);
}

/// Turns a course's keys into points of the bind space, as they must be before `rig::facing` moves them.
class KeyPlacer {
 public:
  KeyPlacer(const TurningPart& body, const FigurePart& part, const Heading& drawn, bool is_flat)
      : body_(body), part_(part), drawn_(drawn), is_flat_(is_flat) {
    Eigen::Matrix3f axes;
    axes << body.axes[0], body.axes[1], body.axes[2];
    depth_ = (axes * axes.transpose()).inverse() * drawn.toward;
    depth_ /= depth_.dot(drawn.toward);
  }

  /// As the artist has it.
  [[nodiscard]] std::vector<Vec3> as_drawn(const Key& key, const Heading& heading,
                                           const Eigen::Affine2f& stance) const {
    return unturned(key, heading, heading.toward, [&](int vertex) {
      return heading.lift(stance * key.points[vertex], heading.toward.dot(on_skeleton(key, heading, vertex)));
    });
  }

  /// In the pose of the skeleton.
  [[nodiscard]] std::vector<Vec3> as_rigged(const Key& key, const Heading& heading) const {
    const Vec3 faces = part_.posed(heading.toward) - part_.posed(Vec3::Zero());
    return unturned(key, heading, faces, [&](int vertex) { return on_skeleton(key, heading, vertex); });
  }

  /// From above or below, each point as deep as it is in `level`.
  [[nodiscard]] std::vector<Vec3> pitched(const Key& key, int way, const Heading& heading,
                                          const Eigen::Affine2f& stance, const std::vector<Vec3>& level) const {
    const float pitch = radians(way == 0 ? kFullPitch : -kFullPitch);
    const Vec3 up = std::cos(pitch) * Vec3::UnitY() - std::sin(pitch) * heading.toward;
    const Vec3 middle = part_.unposed(body_.centre);
    const Vec3 placed = heading.lift(stance * heading.project(middle), heading.toward.dot(body_.centre));
    std::vector<Vec3> points = unturned(key, heading, heading.right.cross(up), [&](int vertex) -> Vec3 {
      const Vec2 offset = stance.linear() * Vec2(key.points[vertex].x() - heading.right.dot(middle),
                                                 key.pitched[way][vertex] - up.dot(middle));
      return placed + offset.x() * heading.right + offset.y() * up;
    });
    for (int vertex = 0; vertex < count(points); ++vertex)
      points[vertex] += depth_.dot(level[vertex] - points[vertex]) * drawn_.toward;
    return points;
  }

 private:
  [[nodiscard]] Vec3 on_skeleton(const Key& key, const Heading& heading, int vertex) const {
    return part_.posed(heading.lift(key.points[vertex], key.depths[vertex]));
  }

  template <class Place>
  [[nodiscard]] std::vector<Vec3> unturned(const Key& key, const Heading& heading, const Vec3& faces,
                                           const Place& place) const {
    const Affine back = rig::facing(body_, drawn_.yaw, heading.yaw, faces).inverse();
    std::vector<Vec3> points(key.points.size());
    for (int vertex = 0; vertex < count(points); ++vertex) {
      points[vertex] = back * place(vertex);
      if (is_flat_) points[vertex] -= depth_.dot(points[vertex] - body_.centre) * drawn_.toward;
    }
    return points;
  }

  const TurningPart& body_;
  const FigurePart& part_;
  Heading drawn_;
  bool is_flat_;
  Vec3 depth_;  ///< Gives a point's height over the plane that halves the ellipsoid, as the drawing sees it.
};

int add_target(Sweep& sweep, const std::string& name, std::vector<Vec3> points, const std::vector<Vec3>& from) {
  for (int vertex = 0; vertex < count(points); ++vertex) points[vertex] -= from[vertex];
  sweep.mesh.morphs.push_back({name, std::move(points), {}});
  return count(sweep.mesh.morphs) - 1;
}

TurningPart measure_troupe(const Troupe& troupe, const Figure& figure) {
  const FigurePart& part = figure.parts[troupe.host];
  TurningPart body{.centre = part.posed(part.middle()), .depths = {}};
  const float area = geometry::area(troupe.solid);
  if (area == 0) return body;
  const Vec3 origin = std::exchange(body.centre, Vec3::Zero());
  Eigen::Matrix3f spread = Eigen::Matrix3f::Zero();
  for (const Triangle& corners : troupe.solid.triangles) {
    const float share = geometry::area_vector(troupe.solid, corners).norm() / (6 * area);
    for (const int corner : corners) {
      const Vec3 point = part.posed(troupe.solid.points[corner]) - origin;
      body.centre += share * point;
      spread += share * point * point.transpose();
    }
  }
  spread -= body.centre * body.centre.transpose();
  body.centre += origin;
  spread = spread / spread.trace() + 1e-4F * Eigen::Matrix3f::Identity();
  const float about_least = 1 / spread.inverse().trace();
  spread.diagonal().array() += std::max(square(kSlimmestBulk) - about_least, 0.0F);
  // A Cholesky factor that starts from y, so that only the second axis has any height.
  body.axes[1] = spread.col(1) / std::sqrt(spread(1, 1));
  spread -= body.axes[1] * body.axes[1].transpose();
  body.axes[0] = Vec3(spread(0, 0), 0, spread(2, 0)) / std::sqrt(spread(0, 0));
  body.axes[2] = std::sqrt(spread(2, 2) - square(body.axes[0].z())) * Vec3::UnitZ();
  if (is_limb(figure, troupe.host) && part.anatomy != Anatomy::kFoot) {
    const Vec3 bone = (body.centre - part.hinge.point).normalized();
    body.broadside = smoothstep(0.75F, 0.95F, std::abs(bone.x())) * Vec3::UnitZ();
  }
  return body;
}

}  // namespace

std::vector<TurningPart> measure_troupes(const Turnaround& turnaround, const Figure& figure, const Skeleton& skeleton,
                                         Method method) {
  std::vector<TurningPart> bodies;
  for (const Troupe& troupe : turnaround.troupes) {
    // A nose that kept to its own depth would slide over a face that has none.
    const bool is_flat = method == Method::kBillboard || was_hung(figure.parts[troupe.host]);
    if (is_flat && hangs_from_head(figure, troupe.host) && !is_limb(figure, troupe.host)) {
      bodies.push_back(bodies[troupe.parent]);
      continue;
    }
    const std::vector<int>& bones = skeleton.chains[troupe.host].bones;
    bodies.emplace_back(measure_troupe(troupe, figure)).joint = bones[(bones.size() - 1) / 2];
  }
  return bodies;
}

Sweep sweep_of(const PicturePatch& patch, const Leg& leg, const TurningPart& body, const Turnaround& turnaround,
               const Stances& stances, const Figure& figure) {
  const int host = turnaround.troupes[leg.troupe].host;
  const FigurePart& part = figure.parts[host];
  const Heading& drawn = turnaround.stations[leg.end == 0 ? leg.station : turnaround.after(leg.station)].heading;
  const Course& course = patch.course;
  const bool is_flat = course.keys[0].pitched[0].empty();
  // A clip must set aside the poses that a limb was drawn in.
  const bool is_reposed = was_hung(part) && is_limb(figure, host);
  const KeyPlacer placer(body, part, drawn, is_flat);
  Sweep sweep;
  sweep.yaw = drawn.yaw;
  sweep.span = (leg.end == 0 ? 1.0F : -1.0F) * turnaround.span(leg.station);
  sweep.part = patch.layer;
  sweep.reaches = course.reaches;
  sweep.mesh.surface.triangles = patch.triangles;
  const int steps = count(course.keys) - 1;
  for (int step = 0; step <= steps; ++step) {
    const float t = static_cast<float>(leg.end == 0 ? step : steps - step) / static_cast<float>(steps);
    const Heading heading = turnaround.heading(leg.station, t);
    const Eigen::Affine2f stance = stances.at(leg.troupe, leg.station, t);
    const Key& key = course.keys[step];
    const auto named = [&](std::string_view kind) { return fmt::format("{} {:g}", kind, wrapped_yaw(heading.yaw)); };
    const std::vector<Vec3> level = is_reposed ? placer.as_rigged(key, heading) : placer.as_drawn(key, heading, stance);
    if (step == 0) sweep.mesh.surface.points = level;
    sweep.level.push_back(step == 0 ? kNone : add_target(sweep, named("yaw"), level, sweep.mesh.surface.points));
    if (is_reposed)
      sweep.drawn.push_back(add_target(sweep, named("drawn"), placer.as_drawn(key, heading, stance), level));
    if (key.pitched[0].empty() || was_hung(part)) continue;
    const auto add_pitched = [&](int way, std::string_view kind) {
      return add_target(sweep, named(kind), placer.pitched(key, way, heading, stance, level), level);
    };
    sweep.above.push_back(add_pitched(0, "above"));
    sweep.below.push_back(add_pitched(1, "below"));
  }
  for (std::vector<int>* targets : {&sweep.above, &sweep.below}) {
    if (!targets->empty()) targets->push_back(targets->back());
  }
  return sweep;
}

}  // namespace pegbar::builders
