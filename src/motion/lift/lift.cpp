#include "motion/lift/lift.hpp"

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

Take lift(const PointTrack& track, const Body& body, float yaw, const JointMap& overrides, const Progress& progress) {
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

}  // namespace pegbar::motion
