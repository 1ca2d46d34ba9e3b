#include "motion/sketch/fit.hpp"

#include <algorithm>
#include <utility>

#include <Eigen/Cholesky>

namespace pegbar::motion::sketch {
namespace {

/// The most that one step may change an angle or a logarithm; the linear model is poor beyond it.
constexpr float kLongestStep = 0.6F;
/// A gain in cost that is not worth another step.
constexpr float kSettled = 0.03F;
/// How far the logarithm of the scale tends to be from the usual one.
constexpr float kScaleGive = 0.03F;
/// How much of its own length a bone tends to move in depth from the first guess.
constexpr float kDepthGive = 0.5F;

/// From a change in a rotation vector to the small rotation that it adds on the left.
Eigen::Matrix3f left_jacobian(const Vec3& turn) {
  const float angle = std::max(turn.norm(), 1e-2F);
  Eigen::Matrix3f cross;
  cross << 0, -turn.z(), turn.y(), turn.z(), 0, -turn.x(), -turn.y(), turn.x(), 0;
  return Eigen::Matrix3f::Identity() + (1 - std::cos(angle)) / square(angle) * cross +
         (angle - std::sin(angle)) / (angle * square(angle)) * cross * cross;
}

/// Where each node's free parameters lie in a step.
struct Layout {
  explicit Layout(const Freedom& freedom) : size(freedom.placed ? 3 : 0) {
    for (int node = 0; node < count(freedom.turns); ++node) {
      turn.push_back(freedom.turns[node] ? std::exchange(size, size + 3) : kNone);
      length.push_back(freedom.slack[node] > 0 ? size++ : kNone);
    }
  }

  int size;
  std::vector<int> turn;
  std::vector<int> length;
};

struct Column {
  int index;
  Vec3 motion;
};

/// The derivatives of sites at one posture. Only a site's ancestors have columns.
class Derivatives {
 public:
  Derivatives(const Armature& armature, const Freedom& freedom, const Layout& layout, const Posture& posture,
              const Frames& frames)
      : armature_(armature),
        layout_(layout),
        frames_(frames),
        placed_(freedom.placed),
        axes_(armature.nodes.size()),
        sums_(armature.nodes.size(), Vec4::Zero()),
        touched_(armature.nodes.size()) {
    for (int index = 0; index < count(axes_); ++index) {
      if (!freedom.turns[index]) continue;
      const Node& node = armature.nodes[index];
      const Quat above = node.parent == kNone ? node.link : frames.turns[node.parent] * node.link;
      axes_[index] = above.toRotationMatrix() * left_jacobian(posture.turns[index]);
    }
  }

  /// By falling index. Valid until the next call.
  const std::vector<Column>& of(const Site& site) {
    int last = 0;
    for (const Site::Term& term : site.terms()) {
      sums_[term.node].head<3>() +=
          term.weight * frames_.points[term.node] + frames_.turns[term.node] * term.arm * frames_.scale;
      sums_[term.node].w() += term.weight;
      touched_[term.node] = 1;
      last = std::max(last, term.node);
    }
    columns_.clear();
    for (int node = last; node >= 0; --node) {
      if (std::exchange(touched_[node], 0) != 0) add_columns(node, std::exchange(sums_[node], Vec4::Zero()));
    }
    return columns_;
  }

 private:
  /// `sum` is the part of the site that the node carries, and that part's weight.
  void add_columns(int node, const Vec4& sum) {
    const int parent = armature_.nodes[node].parent;
    const Vec3 lever = sum.head<3>() - sum.w() * frames_.points[node];
    if (layout_.length[node] != kNone) {
      columns_.push_back({layout_.length[node], sum.w() * (frames_.points[node] - frames_.points[parent])});
    }
    if (layout_.turn[node] != kNone && !lever.isZero(1e-6F)) {
      for (const int axis : {2, 1, 0})
        columns_.push_back({layout_.turn[node] + axis, axes_[node].col(axis).cross(lever)});
    }
    if (parent != kNone) {
      sums_[parent] += sum;
      touched_[parent] = 1;
    } else if (placed_) {
      columns_.insert(columns_.end(), {{2, lever}, {1, Vec3(0, sum.w(), 0)}, {0, Vec3(sum.w(), 0, 0)}});
    }
  }

  const Armature& armature_;
  const Layout& layout_;
  const Frames& frames_;
  bool placed_;
  std::vector<Eigen::Matrix3f> axes_;
  std::vector<Vec4> sums_;
  std::vector<char> touched_;
  std::vector<Column> columns_;
};

/// The Gauss-Newton equations. Only the lower triangle is filled.
struct Equations {
  Eigen::MatrixXf curvature;
  Eigen::VectorXf slope;
};

void add_pulls(std::span<const Pull> pulls, const Frames& frames, Derivatives& derivatives, Equations& equations) {
  std::vector<Vec2> rows;
  for (const Pull& pull : pulls) {
    const Vec2 residual = pull.gauge * (pull.site.in(frames)-pull.goal);
    const std::vector<Column>& columns = derivatives.of(pull.site);
    rows.resize(columns.size());
    for (int i = 0; i < count(columns); ++i) {
      const Vec2 row = pull.gauge * columns[i].motion;
      rows[i] = row;
      equations.slope[columns[i].index] += row.dot(residual);
      float* sums = &equations.curvature(0, columns[i].index);
      for (int j = 0; j <= i; ++j) sums[columns[j].index] += row.dot(rows[j]);
    }
  }
}

void add_habits(const Armature& armature, const Freedom& freedom, const Layout& layout, const Posture& posture,
                Equations& equations) {
  if (freedom.placed && freedom.usual_scale > 0) {
    equations.slope[2] += std::log(posture.scale / freedom.usual_scale) / square(kScaleGive);
    equations.curvature(2, 2) += 1 / square(kScaleGive);
  }
  for (int node = 0; node < count(armature.nodes); ++node) {
    if (const int first = layout.turn[node]; first != kNone) {
      const Habit& habit = armature.nodes[node].habit;
      const Vec3 excess = habit.excess(posture.turns[node]);
      for (int axis = 0; axis < 3; ++axis) {
        equations.slope[first + axis] +=
            habit.stiffness[axis] * (posture.turns[node][axis] - habit.centre[axis]) + habit.wall * excess[axis];
        equations.curvature(first + axis, first + axis) += habit.stiffness[axis] + (excess[axis] != 0 ? habit.wall : 0);
      }
    }
    if (const int index = layout.length[node]; index != kNone) {
      equations.slope[index] += std::log(posture.lengths[node]) / square(freedom.slack[node]);
      equations.curvature(index, index) += 1 / square(freedom.slack[node]);
    }
  }
}

}  // namespace

Site& Site::add(const Term& term) {
  std::size_t place = 0;
  while (place < size_ && terms_[place].node != term.node) ++place;
  if (place == size_ && size_ < terms_.size()) {
    terms_[size_++] = term;
  } else {
    Term& kept = terms_[std::min(place, size_ - 1)];
    kept.weight += term.weight;
    kept.arm += term.arm;
  }
  return *this;
}

Vec3 Site::in(const Frames& frames) const {
  Vec3 point = Vec3::Zero();
  for (const Term& term : terms()) {
    point += term.weight * frames.points[term.node];
    if (!term.arm.isZero(0)) point += frames.turns[term.node] * term.arm * frames.scale;
  }
  return point;
}

Pull pull_to(const Site& site, const Vec2& goal, const Vec2& direction, float along, float across) {
  Pull pull{site, Vec3(goal.x(), goal.y(), 0)};
  pull.gauge << direction.x() / along, direction.y() / along, 0, -direction.y() / across, direction.x() / across, 0;
  return pull;
}

Freedom no_freedom(const Armature& armature) {
  return {.turns = std::vector<bool>(armature.nodes.size()), .slack = std::vector<float>(armature.nodes.size())};
}

float habit_cost(const Armature& armature, const Freedom& freedom, const Posture& posture) {
  float cost = freedom.usual_scale > 0 ? square(std::log(posture.scale / freedom.usual_scale) / kScaleGive) / 2 : 0;
  for (int node = 0; node < count(armature.nodes); ++node) {
    if (freedom.turns[node]) cost += armature.nodes[node].habit.cost(posture.turns[node]);
    if (freedom.slack[node] > 0) cost += square(std::log(posture.lengths[node]) / freedom.slack[node]) / 2;
  }
  return cost;
}

Eigen::Matrix3Xf jacobian(const Armature& armature, const Freedom& freedom, const Posture& posture, const Site& site) {
  const Layout layout(freedom);
  const Frames frames = frames_of(armature, posture);
  Derivatives derivatives(armature, freedom, layout, posture, frames);
  Eigen::Matrix3Xf matrix = Eigen::Matrix3Xf::Zero(3, layout.size);
  for (const Column& column : derivatives.of(site)) matrix.col(column.index) = column.motion;
  return matrix;
}

Posture stepped(const Freedom& freedom, Posture posture, const Eigen::VectorXf& step) {
  const Layout layout(freedom);
  if (freedom.placed) {
    posture.origin += step.head<2>();
    posture.scale *= std::exp(step[2]);
  }
  for (int node = 0; node < count(posture.turns); ++node) {
    if (layout.turn[node] != kNone) posture.turns[node] += step.segment<3>(layout.turn[node]);
    if (layout.length[node] == kNone) continue;
    posture.lengths[node] =
        std::clamp(posture.lengths[node] * std::exp(step[layout.length[node]]), kShortest, kLongest);
  }
  return posture;
}

float fit(const Armature& armature, const Freedom& freedom, std::span<const Pull> pulls, Posture& posture, int steps) {
  const auto cost_of = [&](const Posture& tried, const Frames& frames) {
    float cost = habit_cost(armature, freedom, tried);
    for (const Pull& pull : pulls) cost += (pull.gauge * (pull.site.in(frames)-pull.goal)).squaredNorm() / 2;
    return cost;
  };
  const Layout layout(freedom);
  Frames frames = frames_of(armature, posture);
  float cost = cost_of(posture, frames);
  float damping = 3;
  Equations equations;
  bool moved = true;
  for (int done = 0; done < steps && layout.size > 0; ++done) {
    if (moved) {
      equations = {Eigen::MatrixXf::Zero(layout.size, layout.size), Eigen::VectorXf::Zero(layout.size)};
      Derivatives derivatives(armature, freedom, layout, posture, frames);
      add_pulls(pulls, frames, derivatives, equations);
      add_habits(armature, freedom, layout, posture, equations);
    }
    Eigen::MatrixXf damped = equations.curvature;
    damped.diagonal().array() += damping;
    Eigen::VectorXf step = Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>(damped).solve(equations.slope);
    step *= -kLongestStep / std::max(kLongestStep, step.cwiseAbs().maxCoeff());
    Posture tried = stepped(freedom, posture, step);
    Frames tried_frames = frames_of(armature, tried);
    const float gain = cost - cost_of(tried, tried_frames);
    moved = gain > 0;
    damping *= moved ? 0.5F : 8;
    if (!moved) continue;
    posture = std::move(tried);
    frames = std::move(tried_frames);
    cost -= gain;
    if (gain < kSettled) break;
  }
  return cost;
}

std::vector<Pull> depth_pulls(const Armature& armature, const Freedom& freedom, const Frames& frames) {
  std::vector<Pull> pulls;
  for (const Chain& chain : armature.chains) {
    for (int place = chain.root + 1; place < count(chain.nodes); ++place) {
      if (!freedom.turns[chain.nodes[place - 1]]) continue;
      Pull& pull = pulls.emplace_back(Site::bone(chain.nodes[place - 1], chain.nodes[place]));
      pull.goal = pull.site.in(frames);
      pull.gauge(0, 2) = 1 / (kDepthGive * std::max(pull.goal.norm(), 0.01F * frames.scale));
    }
  }
  return pulls;
}

}  // namespace pegbar::motion::sketch
