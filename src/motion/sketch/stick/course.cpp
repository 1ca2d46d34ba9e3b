#include "motion/sketch/stick/course.hpp"

#include <algorithm>

namespace pegbar::motion::sketch {
namespace {

constexpr float kStationSpacing = 0.022F;
constexpr int kMostStations = 40;
/// How far a line that shows no shake still tends to stray from straight.
constexpr float kSteadiness = 0.003F;

std::vector<Course::Station> stations_along(const StickFigure& figure, const Trail& trail) {
  const std::vector<Knot>& knots = figure.map.knots;
  const float spacing = std::max(kStationSpacing, trail.length / kMostStations);
  int reached = trail.steps.front().from;
  std::vector<Course::Station> stations{{knots[reached].at}};
  for (const Trail::Step& step : trail.steps) {
    const Knot& left = knots[reached];
    const Knot& from = knots[step.from];
    if (step.from != reached) stations.back() = {(left.at + from.at) / 2, left.is_end() && from.is_end() && !from.fork};
    const int samples = knots[step.to].sample - from.sample;
    const int steps = std::max(1, static_cast<int>(std::lround(figure.map.lengths[step.piece()] / spacing)));
    for (int i = 1; i <= steps; ++i)
      stations.push_back({figure.ink.strokes[from.stroke][from.sample + samples * i / steps]});
    reached = step.to;
  }
  return stations;
}

}  // namespace

Course course_of(const StickFigure& figure, const Trail& trail, bool to_ring) {
  Course course{stations_along(figure, trail), {}};
  if (to_ring && figure.head) {
    const Stroke neck{course.stations.back().at, figure.head->centre};
    course.stations.pop_back();
    for (const Vec2& point : resampled(neck, std::max(kStationSpacing, length_of(neck) / kMostStations)))
      course.stations.push_back({point});
  }
  const int size = count(course.stations);

  for (int i = 2; i + 2 < size; ++i) {
    const Vec2& at = course.stations[i].at;
    const Vec2 change = (course.stations[i + 2].at - at).normalized() - (at - course.stations[i - 2].at).normalized();
    course.stations[i].bend = course.stations[i].is_break ? 1 : smoothstep(0.15F, 0.7F, change.norm());
  }
  const float tolerance = kSteadiness + 0.8F * figure.ink.shake;
  course.chords.resize(course.stations.size() * size);
  for (int from = 0; from < size; ++from) {
    // Sums over the stations so far, which give their scatter about the line that fits them best.
    Vec2 sum = Vec2::Zero();
    Vec3 squares = Vec3::Zero();
    float farthest = 0;
    float retreat = 0;
    float breaks = 0;
    for (int to = from + 1; to < size; ++to) {
      const Vec2 span = course.stations[to].at - course.stations[from].at;
      sum += span;
      squares += Vec3(span.x() * span.x(), span.y() * span.y(), span.x() * span.y());
      const Vec3 scatter = squares - Vec3(sum.x() * sum.x(), sum.y() * sum.y(), sum.x() * sum.y()) / (to - from + 1);
      const float across = (scatter.x() + scatter.y() - Vec2(scatter.x() - scatter.y(), 2 * scatter.z()).norm()) / 2;
      farthest = std::max(farthest, span.norm());
      retreat = std::max(retreat, farthest - span.norm());
      course.chords[to * size + from] = {span.norm(), std::sqrt(std::max(0.0F, across) + square(retreat)) / tolerance,
                                         breaks};
      breaks += static_cast<float>(course.stations[to].is_break);
    }
  }
  return course;
}

}  // namespace pegbar::motion::sketch
