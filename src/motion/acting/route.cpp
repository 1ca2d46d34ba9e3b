#include "motion/acting/route.hpp"

#include "core/error.hpp"
#include "motion/contacts.hpp"

namespace pegbar::motion {
namespace {

/// Between two places: enough that a foot cannot tell the curve from its chords.
constexpr int kStationsBetween = 64;

/// Metres.
constexpr float kSamePlace = 1e-3F;

}  // namespace

Route::Route(std::vector<Vec3> places) {
  if (!places.back().allFinite()) throw InputError(R"(it has no size when its "path" starts; start that later)");
  const auto is_same = [](const Vec3& a, const Vec3& b) { return on_ground(a - b).norm() < kSamePlace; };
  places.erase(std::ranges::unique(places, is_same).begin(), places.end());
  if (places.size() < 2) throw InputError(R"(its "path" goes nowhere; give it a place away from where it stands)");
  const auto way_at = [&](int place) -> Vec3 {
    const Vec3 in = (places[place] - places[std::max(place - 1, 0)]).normalized();
    const Vec3 out = (places[std::min(place + 1, count(places) - 1)] - places[place]).normalized();
    // Where it turns right back, it swings round to one side.
    return (in + out).norm() > 0.01F ? (in + out).normalized() : Vec3(in.z(), 0, -in.x());
  };
  stations_.push_back({0, places[0], heading_of(way_at(0))});
  for (int from = 0; from + 1 < count(places); ++from) {
    const Vec3 chord = places[from + 1] - places[from];
    const Vec3 leaving = chord.norm() * way_at(from);
    const Vec3 arriving = chord.norm() * way_at(from + 1);
    const Vec3 squared = 3 * chord - 2 * leaving - arriving;
    const Vec3 cubed = leaving + arriving - 2 * chord;
    for (int step = 1; step <= kStationsBetween; ++step) {
      const float t = static_cast<float>(step) / kStationsBetween;
      const Station last = stations_.back();
      const Vec3 place = places[from] + t * (leaving + t * (squared + t * cubed));
      const float turn = heading_of(leaving + t * (2 * squared + 3 * t * cubed)) - last.heading;
      stations_.push_back(
          {last.distance + on_ground(place - last.place).norm(), place, last.heading + std::remainder(turn, 2 * kPi)});
    }
  }
}

Route::Station Route::at(float distance) const {
  const auto next = std::ranges::upper_bound(stations_, distance, {}, &Station::distance);
  if (next == stations_.begin() || next == stations_.end()) {
    const Station& end = next == stations_.begin() ? *next : next[-1];
    const Vec3 way(std::sin(end.heading), 0, std::cos(end.heading));
    return {distance, end.place + (distance - end.distance) * way, end.heading};
  }
  const Station& last = next[-1];
  const float share = (distance - last.distance) / (next->distance - last.distance);
  return {distance, last.place + share * (next->place - last.place), std::lerp(last.heading, next->heading, share)};
}

}  // namespace pegbar::motion
