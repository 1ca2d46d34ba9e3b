#include "motion/puppet/holds.hpp"

#include <Eigen/Cholesky>

#include "core/lists.hpp"

namespace pegbar::motion {
namespace {

constexpr double kHeld = 1e-7;  // Of the height, or in radians.
constexpr int kMostHoldSteps = 80;
constexpr double kLongestHoldStep = 0.3;  // Radians, within which a piece's swing is nearly straight.
constexpr double kTrunkGive = 0.02;       // Against 1 for a limb.
constexpr double kBendingNudge = 0.15;    // Radians: enough to get a straight limb to bend.

/// Gauss-Newton steps of least norm, on the turns of the pieces that lie between the holds.
class Holder {
 public:
  Holder(const Puppet& puppet, PuppetPose& pose, std::span<const Hold> holds, Limits limits)
      : puppet_(puppet), pose_(pose), holds_(holds), limits_(limits), column_(puppet.pieces.size(), kNone) {
    for (const Hold& hold : holds) {
      ways_.push_back(way_between(puppet, holds[0].piece, hold.piece));
      for (const int piece : ways_.back()) {
        if (column_[piece] != kNone) continue;
        column_[piece] = count(pieces_);
        pieces_.push_back(piece);
      }
    }
    give_.resize(count(pieces_));
    for (const int piece : pieces_)
      give_[column_[piece]] = piece == 0 || puppet.pieces[piece].children > 1 ? kTrunkGive : 1;
    Eigen::VectorXd change = Eigen::VectorXd::Zero(give_.size());
    for (const Hold& hold : holds) {
      if (!hold.turn) continue;
      give_[column_[hold.piece]] = 0;
      change[column_[hold.piece]] = *hold.turn - pose.turns[hold.piece];
    }
    turn(change);
  }

  bool solve() {
    bool nudged = false;
    double before = std::numeric_limits<double>::max();
    for (int step = 0; step < kMostHoldSteps; ++step) {
      measure();
      const double miss = misses_.norm();
      if (miss < kHeld) return true;
      const bool stalled = miss > 0.995 * before;
      if (stalled && std::exchange(nudged, true)) break;
      turn(stalled ? nudge() : best_step());
      before = stalled ? std::numeric_limits<double>::max() : miss;
    }
    return false;
  }

 private:
  [[nodiscard]] bool is_bent(int piece) const { return piece != 0 && column_[puppet_.pieces[piece].parent] != kNone; }

  /// Each piece off the ways turns with the one that it hangs from.
  void turn(const Eigen::VectorXd& change) {
    std::vector<double> turns(column_.size(), change[column_[std::ranges::min(pieces_)]]);
    for (int piece = 0; piece < count(turns); ++piece) {
      if (piece > 0) turns[piece] = turns[puppet_.pieces[piece].parent];
      if (column_[piece] != kNone) turns[piece] = change[column_[piece]];
      pose_.turns[piece] += turns[piece];
    }
    pose_.place += holds_[0].goal - point_on(puppet_, pose_, holds_[0].piece, holds_[0].drawn);
  }

  /// Two rows for each hold, and one for each pin that has passed its limits.
  void measure() {
    for (const int piece : pieces_) {
      const bool passed =
          limits_ == Limits::kKeep && is_bent(piece) && std::abs(excess_at(puppet_, pose_, piece)) > kHeld / 4;
      if (passed && !std::ranges::contains(stopped_, piece)) stopped_.push_back(piece);
    }
    slopes_.setZero(2 * count(holds_) + count(stopped_), give_.size());
    misses_.resize(slopes_.rows());
    for (Eigen::Index h = 0; h < count(holds_); ++h) {
      const std::vector<int>& way = ways_[h];
      Point2 entry = holds_[0].drawn;
      Point2 miss = holds_[h].goal - holds_[0].goal;
      for (int k = 0; k < count(way); ++k) {
        const Point2& exit = k + 1 == count(way) ? holds_[h].drawn : puppet_.pieces[std::max(way[k], way[k + 1])].pin;
        const Point2 across = axes_of(pose_, way[k]) * (exit - entry);
        slopes_.block<2, 1>(2 * h, column_[way[k]]) = Point2(-across.y(), across.x()) / puppet_.height;
        miss -= across;
        entry = exit;
      }
      misses_.segment<2>(2 * h) = miss / puppet_.height;
    }
    for (int row = 2 * count(holds_); const int piece : stopped_) {
      slopes_(row, column_[piece]) = 1;
      slopes_(row, column_[puppet_.pieces[piece].parent]) = -1;
      misses_[row++] = excess_at(puppet_, pose_, piece);
    }
  }

  [[nodiscard]] Eigen::VectorXd best_step() const {
    const Eigen::MatrixXd yielding = give_.asDiagonal() * slopes_.transpose();
    Eigen::MatrixXd normal = slopes_.lazyProduct(yielding);
    // Damping by the miss itself steadies a straight limb, and vanishes as the holds are met.
    normal.diagonal().array() += 0.1 * misses_.squaredNorm() + 1e-16;
    const Eigen::VectorXd step = yielding.lazyProduct(normal.llt().solve(misses_).eval());
    if (!step.allFinite()) return Eigen::VectorXd::Zero(step.size());
    return step * std::min(1.0, kLongestHoldStep / std::max(step.cwiseAbs().maxCoeff(), 1e-12));
  }

  /// Bends each pin between two free pieces the way that it leans.
  [[nodiscard]] Eigen::VectorXd nudge() const {
    Eigen::VectorXd change = Eigen::VectorXd::Zero(give_.size());
    for (const int piece : pieces_) {
      const Piece& own = puppet_.pieces[piece];
      if (!is_bent(piece) || give_[column_[piece]] < 1 || give_[column_[own.parent]] < 1) continue;
      const double bend = kBendingNudge * own.lean * (pose_.flipped[piece] ? -1 : 1);
      change[column_[piece]] += bend;
      change[column_[own.parent]] -= bend;
    }
    return change;
  }

  const Puppet& puppet_;
  PuppetPose& pose_;
  std::span<const Hold> holds_;
  Limits limits_;
  std::vector<std::vector<int>> ways_;  ///< From the first hold to each.
  std::vector<int> pieces_;             ///< Those on any way.
  std::vector<int> column_;             ///< By piece, its place among them.
  std::vector<int> stopped_;
  Eigen::VectorXd give_;
  Eigen::MatrixXd slopes_;
  Eigen::VectorXd misses_;
};

}  // namespace

Hold planted(const Puppet& puppet, const PuppetPose& pose, int piece) {
  return {piece, puppet.pieces[piece].pin, pin_of(puppet, pose, piece), pose.turns[piece]};
}

bool meet_holds(const Puppet& puppet, PuppetPose& pose, std::span<const Hold> holds, Limits limits) {
  return holds.empty() || Holder(puppet, pose, holds, limits).solve();
}

}  // namespace pegbar::motion
