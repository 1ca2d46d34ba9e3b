#include "motion/lift/chain_step.hpp"

#include <cmath>

#include "core/rotation.hpp"

namespace pegbar::motion {
namespace {

using Mat3 = Eigen::Matrix3f;

constexpr float kLongestStep = 0.35F;  // Radians over which a rotation is still nearly linear.
constexpr float kDamping = 2;          // Holds a turn that nothing else does, as a habit with a wide spread would.
// These are shares of the height.
constexpr float kGuessError = 0.1F;  // Of a point that was filled in.
constexpr float kPinGive = 0.004F;   // Less than the eye notices as a slide.

int place_in(const std::vector<int>& list, int item) {
  const auto found = std::ranges::find(list, item);
  return found == list.end() ? kNone : static_cast<int>(found - list.begin());
}

Mat3 crossing(const Vec3& v) {
  return (Mat3() << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0).finished();
}

}  // namespace

ChainStep::ChainStep(const Figure& figure, const Chain& chain, Span span, Turns& turns)
    : figure_(figure),
      chain_(chain),
      span_(span),
      turns_(turns),
      width_(3 * count(chain.joints)),
      frame_weight_(frame_weight(figure.sighting.rate)),
      points_(chain.moved.size()),
      system_(width_ * span.size(), 2 * width_) {
  for (int index = 1; index < count(points_); ++index) {
    const int parent = figure.body.bones[chain.moved[index]].parent;
    points_[index].above = place_in(chain.moved, parent);
    points_[index].place = place_in(chain.joints, parent);
  }
}

void ChainStep::weigh_points(int frame) {
  // Jitter averages out over the frames, but a joint that is out of place stays so for a while.
  const float variance = square(figure_.sighting.jitter) + square(figure_.slack) / (3 * frame_weight_);
  std::vector<Vec3> places(points_.size(), Vec3::Zero());
  Vec3 total_force = Vec3::Zero();
  float total_weight = 1e-9F;
  for (int index = 0; index < count(points_); ++index) {
    Point& point = points_[index];
    const int joint = chain_.moved[index];
    if (index > 0) {
      point.arm = turns_[frame][chain_.joints[point.place]] * figure_.offsets[joint];
      places[index] = places[point.above] + point.arm;
    }
    point.weight = 0;
    point.force.setZero();
    if (!figure_.sighting.shows(joint)) continue;
    const Trail& trail = figure_.sighting.trails[joint];
    const float guess = (1 - trail.trust[frame]) * square(kGuessError * figure_.height);
    const Vec2 seen =
        (guess > 0 ? trail.smooth : trail.seen)[frame] - figure_.sighting.trails[figure_.body.hips].smooth[frame];
    point.weight = 1 / (variance + guess);
    point.force.head<2>() = point.weight * (seen - places[index].head<2>());
    total_force += point.force;
    total_weight += point.weight;
  }
  for (Point& point : points_) point.force -= point.weight / total_weight * total_force;
  for (int index = count(points_) - 1; index > 0; --index) {
    points_[points_[index].above].force += points_[index].force;
    points_[points_[index].above].weight += points_[index].weight;
  }
}

void ChainStep::add_points(int frame) {
  weigh_points(frame);
  const float total = points_.front().weight;
  for (int one = 1; one < count(points_) && total > 0; ++one) {
    const Point& point = points_[one];
    add_torque(frame, point.place, point.arm.cross(point.force));
    // A stick that is pulled along its length resists leaning, which the first derivatives do not show.
    add_block(frame, point.place, point.place, Mat3::Identity() * std::abs(point.arm.dot(point.force)));
    const Eigen::Matrix<float, 3, 2> lever = crossing(point.arm).leftCols<2>();
    for (int two = 1; two < count(points_); ++two) {
      const Point& other = points_[two];
      if (other.place > point.place) continue;
      int ancestor = std::max(one, two);
      while (ancestor > std::min(one, two)) ancestor = points_[ancestor].above;
      const float shared = ancestor == std::min(one, two) ? points_[std::max(one, two)].weight : 0;
      // What both arms move, less what a shift of the whole chain would take up.
      const float weight = shared - point.weight * other.weight / total;
      add_block(frame, point.place, other.place, weight * lever * crossing(other.arm).leftCols<2>().transpose());
    }
  }
}

void ChainStep::add_pin(int frame, const FootPin& pin) {
  const Body& body = figure_.body;
  if (place_in(chain_.joints, body.bones[pin.joint].parent) == kNone) return;
  float miss = pin.depth;
  std::vector<std::pair<int, Vec3>> levers;
  for (int joint = pin.joint; joint != body.hips; joint = body.bones[joint].parent) {
    const Vec3 arm = turns_[frame][body.bones[joint].parent] * figure_.offsets[joint];
    const int place = place_in(chain_.joints, body.bones[joint].parent);
    miss -= arm.z();
    if (place != kNone) levers.emplace_back(place, arm.cross(Vec3::UnitZ()));
  }
  // A foot that is far from its pin was never planted there.
  const float weight = pin.firmness / (square(kPinGive * figure_.height) + square(miss / 2));
  for (const auto& [row, lever] : levers) {
    add_torque(frame, row, weight * miss * lever);
    for (const auto& [column, other] : levers) {
      if (column <= row) add_block(frame, row, column, weight * lever * other.transpose());
    }
  }
}

void ChainStep::add_habit(int frame, int joint, const Habit& habit) {
  const int parent = figure_.body.bones[joint].parent;
  const Quat back = turns_[frame][parent].conjugate();
  const Vec3 turn = rotation_vector(back * turns_[frame][joint]);
  const Mat3 cross = crossing(turn);
  // The series for the inverse Jacobian of a rotation vector.
  const Mat3 slope = (Mat3::Identity() - cross / 2 + cross * cross / 12) * back.toRotationMatrix();
  Vec3 stiffness;
  Vec3 torque;
  for (int axis = 0; axis < 3; ++axis) {
    const Pull pull = pull_at(habit, axis, turn[axis]);
    stiffness[axis] = frame_weight_ * pull.stiffness;
    torque[axis] = stiffness[axis] * (pull.rest - turn[axis]);
  }
  const Mat3 block = slope.transpose() * stiffness.asDiagonal() * slope;
  const int own = place_in(chain_.joints, joint);
  const int above = place_in(chain_.joints, parent);
  for (const auto& [place, sign] : {std::pair(own, 1.0F), std::pair(above, -1.0F)}) {
    if (place == kNone) continue;
    add_block(frame, place, place, block);
    add_torque(frame, place, sign * slope.transpose() * torque);
  }
  if (own != kNone && above != kNone) add_block(frame, own, above, -block);
}

void ChainStep::add_inertia(int frame, int place, float weight) {
  const int joint = chain_.joints[place];
  const auto spin = [&](int to) { return rotation_vector(turns_[to][joint] * turns_[to - 1][joint].conjugate()); };
  const auto tap = [&](int when) { return when == frame ? -2.0F : 1.0F; };
  const Vec3 change = spin(frame + 1) - spin(frame);
  const int first = std::max(frame - 1, span_.first);
  for (int one = first; one <= std::min(frame + 1, span_.end - 1); ++one) {
    add_torque(one, place, -weight * tap(one) * change);
    for (int other = first; other <= one; ++other) {
      for (int axis = 0; axis < 3; ++axis) {
        system_.at(unknown(one, place) + axis, unknown(other, place) + axis) += weight * tap(one) * tap(other);
      }
    }
  }
}

void ChainStep::take() {
  for (int row = 0; row < width_ * span_.size(); ++row) system_.at(row, row) += frame_weight_ * kDamping;
  const std::vector<double> steps = system_.solve();
  for (int frame = span_.first; frame < span_.end; ++frame) {
    for (int place = 0; place < count(chain_.joints); ++place) {
      const Vec3 step = Eigen::Vector3d(&steps[unknown(frame, place)]).cast<float>();
      Quat& turn = turns_[frame][chain_.joints[place]];
      if (std::isfinite(step.norm()))
        turn = (rotation_by(step / std::max(step.norm() / kLongestStep, 1.0F)) * turn).normalized();
    }
  }
}

void ChainStep::add_torque(int frame, int place, const Vec3& torque) {
  for (int axis = 0; axis < 3; ++axis) system_.right(unknown(frame, place) + axis) += torque[axis];
}

void ChainStep::add_block(int frame, int row, int column, const Mat3& block) {
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < (row == column ? i + 1 : 3); ++j) {
      system_.at(unknown(frame, row) + i, unknown(frame, column) + j) += block(i, j);
    }
  }
}

}  // namespace pegbar::motion
