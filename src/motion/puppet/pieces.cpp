#include <opencv2/imgproc.hpp>

#include "core/lists.hpp"
#include "motion/body/role.hpp"
#include "motion/puppet/puppet.hpp"
#include "rig/deform.hpp"

namespace pegbar::motion {
namespace {

/// The visible vertices that mostly follow a joint.
struct Paper {
  std::vector<cv::Point2f> points;
  int order = 0;
  bool used = false;  ///< Something follows it, seen or not.
};

std::vector<Paper> paper_of(const Character& character, const rig::Pose& rest, const std::vector<Affine>& world) {
  std::vector<Paper> paper(character.joints.size());
  for (int index = 0; index < count(character.parts); ++index) {
    const Part& part = character.parts[index];
    if (part.joint != kNone) paper[part.joint].used = true;
    for (const int joint : part.skin == kNone ? std::vector<int>() : character.skins[part.skin].joints)
      paper[joint].used = true;
    if (!part.visible || part.mask_end != kNone) continue;
    for (const Mesh& mesh : part.alternates[part.shown].meshes) {
      const std::vector<Vec3> points = rig::deform(character, part, mesh, rest.parts[index], world).points;
      for (int vertex = 0; vertex < count(points); ++vertex) {
        const int joint = rig::chief_joint(character, part, mesh, vertex);
        if (joint == kNone) continue;
        paper[joint].points.emplace_back(points[vertex].x(), points[vertex].y());
        paper[joint].order = std::max(paper[joint].order, part.order);
      }
    }
  }
  return paper;
}

class PieceFinder {
 public:
  explicit PieceFinder(const Character& character)
      : character_(character),
        world_(rig::world_transforms(character, rig::rest_pose(character))),
        paper_(paper_of(character, rig::rest_pose(character), world_)),
        below_(character.joints.size()) {
    for (int joint = 0; joint < count(character.joints); ++joint) {
      if (character.joints[joint].parent != kNone) below_[character.joints[joint].parent].push_back(joint);
    }
  }

  Puppet find() && {
    int top = 0;
    while (!paper_[top].used && below_[top].size() == 1 && !is_tip(below_[top][0])) top = below_[top][0];
    add(top, kNone);
    Eigen::AlignedBox2d box;
    for (const Piece& piece : puppet_.pieces) {
      for (const Point2& point : piece.hull) box.extend(point);
    }
    puppet_.height = std::max(box.sizes().y(), 1e-6);
    // A bare skeleton's controls may lie anywhere, and its origin is as a rule on the ground.
    puppet_.ground = character_.parts.empty() ? 0 : box.min().y();
    puppet_.yaw = character_.puppet ? character_.puppet->yaw : 0;
    for (int piece = 1; piece < count(puppet_.pieces); ++piece) puppet_.pieces[piece].lean = lean_of(piece);
    return std::move(puppet_);
  }

 private:
  [[nodiscard]] bool is_tip(int joint) const {
    return below_[joint].empty() && !paper_[joint].used && character_.joints[joint].name.contains("_tip");
  }

  void shape(Piece& piece) const {
    std::vector<cv::Point2f> hull;
    if (!paper_[piece.joint].points.empty()) cv::convexHull(paper_[piece.joint].points, hull);
    piece.hull = mapped(hull, [](const cv::Point2f& point) { return Point2(point.x, point.y); });
    std::vector<Point2> ends =
        mapped(below_[piece.joint], [&](int joint) { return on_plane(world_[joint].translation()); });
    if (hull.empty()) piece.hull = {piece.pin};
    if (hull.empty() && ends.size() == 1) piece.hull.push_back(ends[0]);
    if (ends.size() != 1) ends = piece.hull;
    piece.tip = std::ranges::max(ends, {}, [&](const Point2& end) { return (end - piece.pin).norm(); });
    for (const Point2& point : piece.hull) piece.centre += point / count(piece.hull);
  }

  void add(int joint, int parent) {
    const int index = count(puppet_.pieces);
    Piece piece{.name = character_.joints[joint].name,
                .joint = joint,
                .parent = parent,
                .pin = on_plane(world_[joint].translation()),
                .order = paper_[joint].order};
    shape(piece);
    const bool hangs_loose = is_loose(label_named(piece.name).role) || paper_[joint].points.empty();
    piece.bears_weight = character_.parts.empty() || !hangs_loose;
    for (const Pin& pin : character_.puppet.value_or(Puppetry()).pins) {
      if (pin.joint != piece.name) continue;
      piece.pin_name = pin.name;
      if (pin.limits) piece.limits = std::minmax(pin.limits->least * kDegree, pin.limits->most * kDegree);
    }
    puppet_.pieces.push_back(std::move(piece));
    for (const int child : below_[joint]) {
      if (is_tip(child)) {
        puppet_.pieces[index].tip_name = character_.joints[child].name;
      } else {
        ++puppet_.pieces[index].children;
        add(child, index);
      }
    }
    puppet_.pieces[index].end = count(puppet_.pieces);
  }

  /// As its limits allow; or as a knee does, forward or outward; or as it was drawn.
  [[nodiscard]] double lean_of(int index) const {
    const Piece& piece = puppet_.pieces[index];
    const Piece& parent = puppet_.pieces[piece.parent];
    if (piece.limits) return std::copysign(1.0, piece.limits->first + piece.limits->second);
    const bool is_knee = label_named(piece.name).role == Role::kShin && parent.children == 1;
    if (!is_knee) return std::copysign(1.0, angle_from(piece.pin - parent.pin, piece.tip - piece.pin));
    const double forward = -std::sin(puppet_.yaw * kDegree);
    return -std::copysign(1.0, std::abs(forward) > 0.3 ? forward : parent.pin.x() - puppet_.pieces[0].centre.x());
  }

  const Character& character_;
  std::vector<Affine> world_;
  std::vector<Paper> paper_;
  std::vector<std::vector<int>> below_;
  Puppet puppet_;
};

}  // namespace

Puppet puppet_of(const Character& character) {
  return PieceFinder(character).find();
}

}  // namespace pegbar::motion
