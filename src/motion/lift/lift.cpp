#include "motion/lift/lift.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/rotation.hpp"
#include "motion/lift/casting.hpp"
#include "motion/lift/proportions.hpp"
#include "motion/lift/refine.hpp"
#include "motion/lift/search.hpp"
#include "motion/lift/staging.hpp"
#include "motion/lift/stand_in.hpp"
#include "motion/retarget/retarget.hpp"

namespace pegbar::motion {
namespace {

constexpr int kLongestExposure = 4;  // Frames. A drawing that is held for longer is a figure that stands still.

/// The track without the repeats of an animation on twos or threes, which would read as a violent tremble.
/// `shown` gets the drawing that each frame shows.
PointTrack distinct_drawings(const PointTrack& track, std::vector<int>& shown) {
  PointTrack drawings{track.rate, track.joints, {}};
  for (auto first = track.frames.begin(); first != track.frames.end();) {
    const auto end = std::find_if(first + 1, track.frames.end(), [&](const auto& frame) { return frame != *first; });
    const bool blank = std::ranges::none_of(*first, &std::optional<Vec2>::has_value);
    for (auto frame = first; frame != end; ++frame) {
      if (frame == first || blank || end - first > kLongestExposure) drawings.frames.push_back(*frame);
      shown.push_back(count(drawings.frames) - 1);
    }
    first = end;
  }
  drawings.rate *= static_cast<float>(drawings.frames.size()) / static_cast<float>(track.frames.size());
  return drawings;
}

Take lift_drawings(const PointTrack& track, const Body& body, float yaw, const JointMap& overrides,
                   const Progress& progress) {
  const Casting casting = cast_track(track, body, overrides);
  const Body& player = casting.player;
  const Sighting sighting = follow_trails(player, casting.pixels, track.rate);
  const Figure figure = &player == &body ? own_figure(body, sighting) : tailored_figure(player, sighting);

  Turns turns = search_turns(figure, progress);
  const Footfalls footfalls = find_footfalls(figure);
  refine_turns(figure, footfalls, turns, progress);

  const float unit = player.height / figure.height;
  const Body source =
      !figure.tailored
          ? body
          : reshaped(player, mapped(figure.offsets, [&](const Vec3& offset) -> Vec3 { return unit * offset; }));
  Take take = stage(figure, footfalls, turns, source, unit, rotation_by(radians(yaw) * Vec3::UnitY()));
  return !figure.tailored && casting.onward.empty() ? take : retarget(source, take, body, casting.onward);
}

}  // namespace

Take lift(const PointTrack& track, const Body& body, float yaw, const JointMap& overrides, const Progress& progress) {
  if (track.frames.empty()) throw InputError("the track has no frames; give it one at least");
  std::vector<int> shown;
  Take take = lift_drawings(distinct_drawings(track, shown), body, yaw, overrides, progress);
  if (take.frames.size() < shown.size()) take.frames = mapped(shown, [&](int drawing) { return take.frames[drawing]; });
  take.rate = track.rate;
  return take;
}

}  // namespace pegbar::motion
