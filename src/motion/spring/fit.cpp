#include "motion/spring/fit.hpp"

#include <Eigen/Cholesky>

namespace pegbar::motion {
namespace {

using Logs = Eigen::Vector2d;  // Of the frequency and the damping, which so stay positive.

constexpr int kWidestStencil = 6;
constexpr double kNoiseSeconds = 0.015;  // The same filter on every term leaves the equation true.
constexpr double kSlowest = 2 * std::numbers::pi * 0.3;
constexpr double kFastest = 2 * std::numbers::pi * 25;
constexpr double kLeastDamping = 0.01;
constexpr double kMostDamping = 5;
constexpr int kStartingFrequencies = 14;  // A factor of 1.4 apart at most, which is within reach of the descent.
constexpr int kMostSteps = 25;
constexpr Spring kOrdinary{2 * std::numbers::pi * 4, 0.5};
constexpr double kCaution = 0.03;  // The share of the error worth paying to be a factor of e nearer to that.
constexpr double kLeastDrive = 1e-3;
// A free drive must leave this much less unexplained, both as a share of the rest and of the whole.
constexpr double kClearlyBetter = 0.8;
constexpr double kWorthExplaining = 0.002;

/// The terms of the spring's equation, frame by frame.
enum Term { kLength, kSpeed, kAcceleration, kPull, kTerms };

Spring spring_of(const Logs& logs) {
  return {std::exp(logs[0]), std::exp(logs[1])};
}

/// The weights of the columns that come nearest to `wanted`.
Curves regress(const Curves& columns, const Curves& wanted) {
  Curves normal = columns.transpose().lazyProduct(columns);
  normal.diagonal() *= 1 + 1e-10;
  return normal.ldlt().solve(Curves(columns.transpose().lazyProduct(wanted)));
}

/// Plain regression on the equation is biased, since noise in a length is huge in its second derivative. Passing the
/// equation's error through the spring itself turns it back into an error of length, in which noise is even.
class Regression {
 public:
  struct Trial {
    Logs logs;
    double drive = 1;
    Curves errors;
    double unexplained = 0;
    double cost = 0;
  };

  Regression(const Curves& terms, double rate, bool free_drive) : terms_(terms), rate_(rate), free_drive_(free_drive) {}

  [[nodiscard]] Trial best() const {
    Trial trial = attempt(Logs(std::log(kSlowest), 0));
    for (int step = 0; step < kStartingFrequencies; ++step) {
      const double frequency = std::lerp(std::log(kSlowest), std::log(fastest()), (step + 0.5) / kStartingFrequencies);
      for (const double damping : {0.15, 0.7}) {
        Trial other = attempt(Logs(frequency, std::log(damping)));
        if (other.cost < trial.cost) trial = std::move(other);
      }
    }
    for (int step = 0; step < kMostSteps && descend(trial);) ++step;
    return trial;
  }

 private:
  [[nodiscard]] double fastest() const { return std::clamp(0.9 * std::numbers::pi * rate_, kSlowest, kFastest); }

  /// The rest length, how the spring was moving at the start, and the drive are all linear, and are solved for here.
  [[nodiscard]] Trial attempt(const Logs& logs) const {
    const Spring spring = spring_of(logs);
    const double stiffness = spring.frequency * spring.frequency;
    const auto frames = static_cast<int>(terms_.rows());
    Curves sides(frames, 2);
    for (int frame = 0; frame < frames; ++frame) {
      sides(frame, 0) = terms_(frame, kLength) + terms_(frame, kSpeed) * 2 * spring.damping / spring.frequency +
                        terms_(frame, kAcceleration) / stiffness;
      sides(frame, 1) = terms_(frame, kPull) / stiffness;
    }
    sides = respond(spring, sides, {rate_});
    Curves unforced = Curves::Ones(frames, 3);
    unforced.leftCols(2) = free_motions(spring, frames, rate_);
    sides -= unforced.lazyProduct(regress(unforced, sides));
    const double power = sides.col(1).squaredNorm();
    const double drive = free_drive_ && power > 0 ? std::max(sides.col(0).dot(sides.col(1)) / power, kLeastDrive) : 1;
    Curves errors(frames + 2, 1);
    errors.topRows(frames) = sides.col(0) - drive * sides.col(1);
    const double unexplained = errors.topRows(frames).squaredNorm();
    // Where many springs fit about as well, this picks an ordinary one. It fades as the fit becomes exact.
    errors.bottomRows(2) =
        std::sqrt(kCaution * unexplained) * (logs - Logs(std::log(kOrdinary.frequency), std::log(kOrdinary.damping)));
    return {logs, drive, errors, unexplained, errors.squaredNorm()};
  }

  /// One step of Gauss and Newton. False if it gains nothing.
  bool descend(Trial& trial) const {
    constexpr double kNudge = 1e-5;
    Curves slopes(trial.errors.rows(), 2);
    for (int k = 0; k < 2; ++k) {
      slopes.col(k) = (trial.errors - attempt(trial.logs + kNudge * Logs::Unit(k)).errors) / kNudge;
    }
    Logs step = regress(slopes, trial.errors);
    const Logs least(std::log(kSlowest), std::log(kLeastDamping));
    const Logs most(std::log(fastest()), std::log(kMostDamping));
    for (step /= std::max(step.norm(), 1.0); step.norm() > 1e-4; step /= 3) {
      Trial next = attempt((trial.logs + step).cwiseMax(least).cwiseMin(most));
      if (next.cost < trial.cost) {
        trial = std::move(next);
        return true;
      }
    }
    return false;
  }

  const Curves& terms_;
  double rate_;
  bool free_drive_;
};

}  // namespace

int derivative_margin(int frames) {
  return std::clamp(frames / 8, 1, kWidestStencil);
}

Curves sharp_derivative(const Curves& curves, int order, double rate) {
  const int margin = derivative_margin(static_cast<int>(curves.rows()));
  const auto shifted = [&](int by) { return curves.middleRows(margin + by, curves.rows() - margin - margin); };
  Curves result = Curves::Zero(shifted(0).rows(), curves.cols());
  // The central difference of the highest order that the margin allows.
  double weight = -1;
  for (int away = 1; away <= margin; ++away) {
    weight *= -static_cast<double>(margin - away + 1) / (margin + away);
    if (order == 1) {
      result += weight * rate / away * (shifted(away) - shifted(-away));
    } else {
      result += 2 * weight * std::pow(rate / away, 2) * (shifted(away) + shifted(-away) - 2 * shifted(0));
    }
  }
  return result;
}

SpringFit fit_spring(const Curves& lengths, const Curves& pulls, double rate) {
  Curves terms(pulls.rows(), static_cast<int>(kTerms));
  terms.col(kLength) = lengths.middleRows(derivative_margin(static_cast<int>(lengths.rows())), pulls.rows());
  terms.col(kLength).array() -= terms.col(kLength).mean();
  terms.col(kSpeed) = sharp_derivative(lengths, 1, rate);
  terms.col(kAcceleration) = sharp_derivative(lengths, 2, rate);
  const auto best_fit = [&](bool free_drive) {
    SpringFit best;
    for (int column = 0; column < pulls.cols(); ++column) {
      terms.col(kPull) = pulls.col(column);
      const Curves filtered = smoothed(terms, {rate}, kNoiseSeconds);
      const Regression::Trial trial = Regression(filtered, rate, free_drive).best();
      const double explained = 1 - trial.unexplained / filtered.col(kLength).squaredNorm();
      if (column == 0 || explained > best.explained) best = {spring_of(trial.logs), trial.drive, explained};
    }
    best.explained = best.explained > 0 ? best.explained : 0;
    return best;
  };
  const SpringFit plain = best_fit(false);
  const SpringFit driven = best_fit(true);
  const bool better = 1 - driven.explained < kClearlyBetter * (1 - plain.explained) - kWorthExplaining;
  // Where a real mass explains little, any gain is worth having.
  return better || (plain.explained < 0.5 && driven.explained > plain.explained) ? driven : plain;
}

}  // namespace pegbar::motion
