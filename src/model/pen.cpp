#include "model/pen.hpp"

namespace pegbar {
namespace {

using Cubic = std::array<Vec2, 4>;

constexpr int kMostOpenSamples = 64;
constexpr float kPressureTolerance = 0.04F;
constexpr float kTiltTolerance = 4;
constexpr float kTimeTolerance = 0.06F;  // Keeps a rest where it was, which an airbrush shows.
constexpr float kSmoothJoin = 0.8F;      // The cosine of a turn beyond which a knot is a corner.

float spread_value(const std::vector<float>& values, float share, float otherwise) {
  if (values.empty()) return otherwise;
  const float place = share * static_cast<float>(count(values) - 1);
  const int first = static_cast<int>(place);
  return std::lerp(values[first], values[std::min(first + 1, count(values) - 1)], place - static_cast<float>(first));
}

/// From the curve's start, so that a curve that is moved has the same shape to the last bit.
Vec2 point_on(const Vec2* p, float t) {
  const float s = 1 - t;
  return t >= 1 ? p[3] : Vec2(p[0] + t * (3 * s * (s * (p[1] - p[0]) + t * (p[2] - p[0])) + t * t * (p[3] - p[0])));
}

Vec2 velocity_on(const Cubic& p, float t) {
  const float s = 1 - t;
  return 3 * (s * s * (p[1] - p[0]) + 2 * s * t * (p[2] - p[1]) + t * t * (p[3] - p[2]));
}

/// By least squares, with the first handle along `heading` unless that is zero.
Cubic cubic_near(std::span<const PenSample> samples, std::span<const float> places, const Vec2& heading) {
  constexpr float kStraightness = 1e-3F;  // Settles the handles when there are too few samples to.
  const Vec2 start = samples.front().at;
  const Vec2 chord = samples.back().at - start;
  float first = kStraightness;
  float second = kStraightness;
  float both = 0;
  Vec2 first_pull = Vec2::Zero();
  Vec2 second_pull = Vec2::Zero();
  for (int k = 0; k < count(samples); ++k) {
    const float t = places[k];
    const float a = 3 * t * square(1 - t);
    const float b = 3 * t * t * (1 - t);
    const Vec2 miss = samples[k].at - start - t * chord;
    first += a * a;
    second += b * b;
    both += a * b;
    first_pull += a * miss;
    second_pull += b * miss;
  }
  Vec2 handle = chord / 3 + (second * first_pull - both * second_pull) / (first * second - both * both);
  if (heading.dot(handle) > kSmoothJoin * handle.norm()) handle = heading.dot(handle) * heading;
  const Vec2 other = 2 * chord / 3 + (second_pull - both * (handle - chord / 3)) / second;
  return {start, start + handle, start + other, samples.back().at};
}

std::vector<float> places_by_length(std::span<const PenSample> samples) {
  constexpr float kLeastStep = 1e-3F;  // Spreads the samples of a pen at rest.
  std::vector<float> places(samples.size());
  for (int k = 1; k < count(samples); ++k) {
    places[k] = places[k - 1] + (samples[k].at - samples[k - 1].at).norm() + kLeastStep;
  }
  const float length = places.back();
  for (float& place : places) place /= length;
  return places;
}

bool stands_for(const Cubic& cubic, std::span<const PenSample> samples, std::span<const float> places) {
  for (int k = 1; k < count(samples); ++k) {
    const auto strays = [&](float PenSample::* channel, float tolerance) {
      return std::abs(std::lerp(samples.front().*channel, samples.back().*channel, places[k]) - samples[k].*channel) >
             tolerance;
    };
    // Between two samples the curve may bulge as an arc does, and no more.
    const Vec2 between = point_on(cubic.data(), (places[k - 1] + places[k]) / 2);
    const Vec2 step = samples[k].at - samples[k - 1].at;
    if ((point_on(cubic.data(), places[k]) - samples[k].at).norm() > PenFitter::kTolerance ||
        (between - samples[k].at + step / 2).norm() > PenFitter::kTolerance + step.norm() / 8 ||
        strays(&PenSample::pressure, kPressureTolerance) || strays(&PenSample::tilt, kTiltTolerance) ||
        strays(&PenSample::time, kTimeTolerance)) {
      return false;
    }
  }
  return true;
}

}  // namespace

PenSample PenPath::sample(float place) const {
  const float share = curves() == 0 ? 0 : place / static_cast<float>(curves());
  const int curve = std::min(static_cast<int>(place), curves() - 1);
  return {curve < 0 ? points[0] : point_on(&points[3L * curve], place - static_cast<float>(curve)),
          spread_value(pressure, share, 1), spread_value(tilt, share, 0), spread_value(time, share, 0)};
}

void PenPath::line_to(const Vec2& end) {
  const Vec2 start = points.back();
  points.insert(points.end(), {start + (end - start) / 3, end - (end - start) / 3, end});
}

PenPath path_joining(std::span<const Vec2> points, bool closed) {
  PenPath path{{points.front()}, closed};
  for (const Vec2& point : points.subspan(1)) path.line_to(point);
  if (closed && points.back() != points.front()) path.line_to(points.front());
  return path;
}

PenPath path_through(std::span<const Vec2> points, bool closed) {
  PenPath path = path_joining(points, closed);
  std::vector<Vec2>& controls = path.points;
  const int curves = path.curves();
  const auto chord = [&](int curve) -> Vec2 {
    if (!closed && (curve < 0 || curve == curves)) return Vec2::Zero();
    const int first = 3 * ((curve + curves) % curves);
    return controls[first + 3] - controls[first];
  };
  for (int curve = 0; curve < curves; ++curve) {
    const Vec2 own = chord(curve);
    // At a knot it heads half way between the chords; at an end or a corner it curves as an arc does.
    const auto turn_to = [&](const Vec2& other) {
      return other.isZero(0) ? std::nullopt
                             : std::optional(std::atan2(own.x() * other.y() - own.y() * other.x(), own.dot(other)) / 2);
    };
    const std::optional<float> before = turn_to(chord(curve - 1));
    const std::optional<float> after = turn_to(chord(curve + 1));
    const float leaving = before.value_or(-after.value_or(0));
    const float arriving = after.value_or(-leaving);
    const auto handle = [&](float here, float there) -> Vec2 {
      float reach = 2 / (3 * (1 + std::max(std::cos(here), 0.7F)));
      // One that passed the place where the two headings cross would give a convex shape a waist.
      const float apex = std::sin(there) / std::sin(there - here);
      if (here * there < 0 && apex > 0) reach = std::min(reach, std::max(apex, 0.2F));
      return reach * (Eigen::Rotation2Df(here) * own);
    };
    controls[3 * curve + 1] = controls[3L * curve] + handle(leaving, arriving);
    controls[3 * curve + 2] = controls[3 * curve + 3] - handle(arriving, leaving);
  }
  return path;
}

void PenFitter::add(const PenSample& sample) {
  open_.push_back(sample);
  if (count(open_) > 2 && count(open_) <= kMostOpenSamples && refit()) {
    path_.pressure.back() = sample.pressure;
    path_.tilt.back() = sample.tilt;
    path_.time.back() = sample.time;
  } else {
    start_curve(sample);
  }
}

void PenFitter::start_curve(const PenSample& end) {
  if (count(open_) > 2) open_.erase(open_.begin(), open_.end() - 2);
  if (path_.points.empty()) {
    path_.points = {end.at};
  } else {
    path_.line_to(end.at);
  }
  path_.pressure.push_back(end.pressure);
  path_.tilt.push_back(end.tilt);
  path_.time.push_back(end.time);
}

bool PenFitter::refit() {
  constexpr int kRounds = 4;
  const auto curve = path_.points.end() - 4;
  const Vec2 heading = path_.curves() > 1 ? (curve[0] - curve[-1]).normalized() : Vec2(0, 0);
  std::vector<float> places = places_by_length(open_);
  for (int round = 0; round < kRounds; ++round) {
    const Cubic cubic = cubic_near(open_, places, heading);
    if (stands_for(cubic, open_, places)) {
      std::ranges::copy(cubic, curve);
      return true;
    }
    for (int k = 1; k + 1 < count(open_); ++k) {
      const Vec2 velocity = velocity_on(cubic, places[k]);
      const float slide = velocity.dot(open_[k].at - point_on(cubic.data(), places[k])) / (velocity.squaredNorm() + 1);
      places[k] = std::clamp(places[k] + slide, places[k - 1], 1.0F);
    }
  }
  return false;
}

}  // namespace pegbar
