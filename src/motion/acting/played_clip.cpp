#include "motion/acting/played_clip.hpp"

#include "core/error.hpp"
#include "core/rotation.hpp"
#include "motion/contacts.hpp"

namespace pegbar::motion {
namespace {

/// A walk covers at least this much of its body's height in a second.
constexpr float kSlowestWalk = 0.02F;

Quat about_up(float angle) {
  return rotation_by(angle * Vec3::UnitY());
}

}  // namespace

PlayedClip::PlayedClip(const Character& character, const Clip* clip, const ClipCue& cue, double rate)
    : character_(&character), clip_(clip), on_(cue.on), pace_(cue.speed / rate) {
  if (clip == nullptr) return;
  length_ = rig::duration(*clip);
  if (cue.trim) {
    const long frames = 1 + std::lround(length_ * rate);
    if (cue.trim->first > frames) {
      throw InputError(R"(the clip '{}' has {} frames, so its "trim" cannot start at {})", clip->name, frames,
                       cue.trim->first);
    }
    from_ = std::min((cue.trim->first - 1) / rate, length_);
    length_ = std::min((cue.trim->second - 1) / rate, length_) - from_;
  }
  if (cue.length) pace_ = length_ / *cue.length;
  const Gait& gait = gait_.emplace(character, *clip);
  stride_ = gait.gone(static_cast<float>(from_ + length_)) - gait.gone(static_cast<float>(from_));
}

void PlayedClip::take_over(const Moment& from) {
  origin_ = from.place;
  heading_ = from.heading;
  gone_at_origin_ = progress_at(halfway()).gone;
}

void PlayedClip::follow(std::vector<Vec3> places, const Body& body, std::optional<double> arrival) {
  const auto is_too_slow = [&] { return (stride_ + length_ * belt_).norm() <= kSlowestWalk * body.height * length_; };
  if (character_->puppet && gait_ && is_too_slow()) {
    belt_ = gait_->tread_speed();
  } else if (body.hips != kNone && is_too_slow()) {
    const Take take = to_take(*character_, body, *clip_);
    belt_ = treadmill_speed(body, take, floor_level(body, take));
  }
  if (is_too_slow() || pace_ <= 0) {
    throw InputError(R"(the clip '{}' takes no steps, so it cannot follow a "path"; use a walk, or key "at")",
                     clip_->name);
  }
  places.insert(places.begin(), origin_);
  route_.emplace(std::move(places));
  body_ = &body;
  loops = true;
  if (arrival && *arrival <= halfway()) throw InputError(R"(its "path" has no time to be walked; end it later)");
  if (arrival) pace_ *= (finish() - halfway()) / (*arrival - halfway());
  gone_at_origin_ = progress_at(halfway()).gone;
}

double PlayedClip::finish() const {
  if (route_) return halfway() + route_->length() / (stride_ / length_ + belt_).norm() / pace_;
  return start + (pace_ > 0 && has_clip() ? std::round(length_ / pace_) : fade);
}

double PlayedClip::stepped(double frame) const {
  return on_ == 1 ? frame : std::ceil(start) + on_ * std::floor((frame - std::ceil(start)) / on_);
}

PlayedClip::Progress PlayedClip::progress_at(double frame) const {
  if (!gait_) return {};
  // A frame that falls on a key must not fall just short of it.
  const double elapsed = std::max(frame - start, 0.0) * pace_ + 1e-6;
  const double cycles = loops && length_ > 0 ? std::floor(elapsed / length_) : 0;
  const auto seconds = static_cast<float>(from_ + std::min(elapsed - cycles * length_, length_ + 1e-6));
  return {seconds, gait_->gone(seconds) - gait_->gone(static_cast<float>(from_)) + cycles * stride_ + elapsed * belt_};
}

Quat PlayedClip::heading_on(const Route& route, float distance, const Vec3& forward) const {
  const float half = body_->height / 3;
  const Vec3 way = (route.at(distance + half).place - route.at(distance - half).place).normalized();
  // A puppet must keep its face to the audience, so it only turns right round, and only if it is clearly going back.
  if (character_->puppet) return about_up(way.x() * forward.x() < -0.2F ? kPi : 0);
  const Quat level = about_up(route.at(distance).heading - heading_of(forward));
  return body_->upright ? level : rotation_between(on_ground(way), way) * level;
}

Moment PlayedClip::at(double frame, rig::Pose pose) const {
  Moment moment{std::move(pose), origin_, heading_};
  if (!gait_) return moment;
  const Progress progress = progress_at(stepped(frame));
  rig::apply(*character_, *clip_, progress.seconds, moment.pose);
  const Vec3 travel = gait_->gone(progress.seconds);
  for (int joint = 0; joint < count(character_->joints); ++joint) {
    if (character_->joints[joint].parent == kNone) moment.pose.joints[joint].translation -= travel;
  }
  const Vec3 gone = progress.gone - gone_at_origin_;
  if (!route_) {
    moment.place += heading_ * gone;
    return moment;
  }
  const Vec3 forward = (stride_ + length_ * belt_).normalized();
  const float distance = gone.dot(forward);
  const Vec3 aside = gone - distance * forward;
  const Route::Station station = route_->at(distance);
  moment.heading = heading_on(*route_, distance, forward);
  moment.place = station.place + moment.heading * aside;
  if (!character_->puppet) keep_footing(distance, aside, moment);
  return moment;
}

/// The ground of the clip is bent along the route, and each foot goes to its own place on that. So a foot that stands
/// still in the clip stands still on a curve too.
void PlayedClip::keep_footing(float distance, const Vec3& aside, Moment& moment) const {
  if (!route_ || body_->legs.empty()) return;
  const Vec3 forward = (stride_ + length_ * belt_).normalized();
  const Stance walked = to_stance(*body_, rig::world_transforms(*character_, moment.pose));
  Stance bent = walked;
  for (const Limb& leg : body_->legs) {
    const Vec3 foot = end_point(*body_, leg, walked);
    const Route::Station station = route_->at(distance + foot.dot(forward));
    const Quat heading = about_up(station.heading - heading_of(forward));
    const Vec3 place = station.place + heading * (foot - foot.dot(forward) * forward + aside);
    reach(*body_, leg, moment.heading.conjugate() * (place - moment.place), bent);
    if (leg.end != kNone) set_turn(*body_, bent, leg.end, moment.heading.conjugate() * heading * walked.turns[leg.end]);
  }
  // As changes to the pose, which keeps whatever a stance cannot hold.
  const std::vector<Transform> before = to_transforms(*character_, *body_, walked);
  const std::vector<Transform> after = to_transforms(*character_, *body_, bent);
  for (int joint = 0; joint < count(before); ++joint) {
    Transform& local = moment.pose.joints[joint];
    local.rotation = (after[joint].rotation * before[joint].rotation.conjugate() * local.rotation).normalized();
    local.translation += after[joint].translation - before[joint].translation;
  }
}

}  // namespace pegbar::motion
