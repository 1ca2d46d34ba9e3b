#include "motion/lift/footfalls.hpp"

#include <cmath>
#include <limits>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "motion/lift/banded.hpp"
#include "motion/signal.hpp"

namespace pegbar::motion {
namespace {

// Lengths here are in heights of the figure, and times in seconds.
constexpr float kPlantedSpeed = 0.25F;    // A planted foot is slower than this.
constexpr float kInstant = 0.04F;         // A foot that is still for less is only at the top of a jump.
constexpr float kRaised = 0.015F;         // A foot that is this much higher than the other is off the ground.
constexpr float kKeyedTreadSlip = 0.25F;  // Keyed feet follow a treadmill only to within this share of its speed.
constexpr float kCoasting = 0.025F;       // Over less time than this the hips' momentum outweighs a foot.
constexpr float kDrag = 0.0002F;          // Beside a foot's grip of 1. It stops a figure that never touches the ground.
constexpr float kHolding = 0.5F;          // About as long as a foot stays down.

/// A sole as the picture has it.
struct FootTrack {
  std::vector<float> heights;  ///< Above where it stands.
  std::vector<Vec2> speeds;
};

FootTrack foot_track(const Figure& figure, int joint) {
  const std::vector<Vec2> places =
      mapped(figure.sighting.trails[joint].smooth, [&](const Vec2& place) -> Vec2 { return place / figure.height; });
  FootTrack tread{mapped(places, [](const Vec2& place) { return place.y(); }), slopes(places)};
  const float standing = quantile(tread.heights, 0.1F);
  for (float& height : tread.heights) height -= standing;
  for (Vec2& speed : tread.speeds) speed *= figure.sighting.rate;
  return tread;
}

/// How fast the ground runs across the picture under a figure that stays where it is.
float belt_speed(const Figure& figure, const std::vector<FootTrack>& treads) {
  std::vector<float> speeds;
  for (const FootTrack& tread : treads) {
    for (int frame = 0; frame < count(tread.heights); ++frame) {
      if (tread.heights[frame] < kRaised / 3) speeds.push_back(tread.speeds[frame].x());
    }
  }
  const float belt = median(speeds);
  const FootTrack hips = foot_track(figure, figure.body.hips);
  const float travel = median(mapped(hips.speeds, [](const Vec2& speed) { return speed.x(); }));
  return std::abs(belt) > std::max(kPlantedSpeed / 2, 2 * std::abs(travel)) ? belt : 0;
}

/// Each sole's depth from the hips in each frame.
std::vector<std::vector<float>> sole_depths(const Figure& figure, const Footfalls& footfalls, const Turns& turns) {
  std::vector<std::vector<float>> depths(footfalls.soles.size());
  for (const std::vector<Quat>& frame : turns) {
    const std::vector<Vec3> points = points_of(figure, frame);
    for (int sole = 0; sole < count(depths); ++sole) depths[sole].push_back(points[footfalls.soles[sole].joint].z());
  }
  return depths;
}

float grip(const Sole& sole, int frame) {
  return sole.bearing[frame - 1] * sole.bearing[frame];
}

}  // namespace

Footfalls find_footfalls(const Figure& figure) {
  const Sighting& sighting = figure.sighting;
  Footfalls footfalls;
  for (int leg = 0; leg < count(figure.body.legs); ++leg) {
    for (const int joint : {figure.body.legs[leg].end, figure.body.legs[leg].toe}) {
      if (sighting.shows(joint)) footfalls.soles.push_back({joint, leg, {}});
    }
  }
  const std::vector<FootTrack> treads =
      mapped(footfalls.soles, [&](const Sole& sole) { return foot_track(figure, sole.joint); });
  const float belt = belt_speed(figure, treads);
  footfalls.in_place = belt != 0;
  const float still = kPlantedSpeed + kKeyedTreadSlip * std::abs(belt);
  for (int index = 0; index < count(treads); ++index) {
    Sole& sole = footfalls.soles[index];
    const Trail& trail = sighting.trails[sole.joint];
    // A planted foot may skid, but it does not rise.
    const auto unrest = [&](const Vec2& speed) {
      return Vec2((speed.x() - belt) / still, 2 * speed.y() / still).squaredNorm();
    };
    const std::vector<float> unrests = mean_nearby(mapped(treads[index].speeds, unrest), kInstant * sighting.rate);
    for (int frame = 0; frame < sighting.frames; ++frame) {
      float lowest = std::numeric_limits<float>::max();
      for (const FootTrack& tread : treads) lowest = std::min(lowest, tread.heights[frame]);
      const float raised = (treads[index].heights[frame] - lowest) / kRaised;
      const float below_hips =
          (sighting.trails[figure.body.hips].smooth[frame] - trail.smooth[frame]).y() / figure.height;
      sole.bearing.push_back(trail.trust[frame] * smoothstep(0.05F, 0.15F, below_hips) /
                             (1 + square(unrests[frame] + square(raised))));
    }
  }
  return footfalls;
}

std::vector<float> path_in_depth(const Figure& figure, const Footfalls& footfalls, const Turns& turns) {
  const int steps = count(turns) - 1;
  std::vector<float> path(turns.size());
  if (footfalls.in_place) return path;
  const std::vector<std::vector<float>> depths = sole_depths(figure, footfalls, turns);
  BandedSystem system(steps, 1);
  for (int step = 0; step < steps; ++step) {
    for (int sole = 0; sole < count(depths); ++sole) {
      system.add_row(step, {1}, depths[sole][step] - depths[sole][step + 1], grip(footfalls.soles[sole], step + 1));
    }
    system.add_row(step, {1}, 0, kDrag);
    if (step > 0) system.add_row(step - 1, {-1, 1}, 0, square(kCoasting * figure.sighting.rate));
  }
  const std::vector<double> moves = system.solve();
  for (int step = 0; step < steps; ++step) path[step + 1] = path[step] + static_cast<float>(moves[step]);
  return path;
}

std::vector<std::vector<FootPin>> pin_feet(const Figure& figure, const Footfalls& footfalls, const Turns& turns) {
  std::vector<std::vector<FootPin>> pins(turns.size());
  if (footfalls.in_place) return pins;
  const std::vector<float> path = path_in_depth(figure, footfalls, turns);
  const std::vector<std::vector<float>> depths = sole_depths(figure, footfalls, turns);
  const float hold = square(kHolding * figure.sighting.rate);
  for (int index = 0; index < count(depths); ++index) {
    const Sole& sole = footfalls.soles[index];
    BandedSystem system(count(path), 1);
    for (int frame = 0; frame < count(path); ++frame) {
      system.add_row(frame, {1}, path[frame] + depths[index][frame], 1);
      if (frame > 0) system.add_row(frame - 1, {-1, 1}, 0, hold * square(square(grip(sole, frame))));
    }
    const std::vector<double> held = system.solve();
    for (int frame = 0; frame < count(path); ++frame) {
      pins[frame].push_back({sole.joint, static_cast<float>(held[frame]) - path[frame], square(sole.bearing[frame])});
    }
  }
  return pins;
}

}  // namespace pegbar::motion
