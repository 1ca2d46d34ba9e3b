#include "motion/acting/playback.hpp"

#include "core/error.hpp"
#include "core/lists.hpp"

namespace pegbar::motion {
namespace {

/// Long enough to hide a change of clip, and short enough to read as one move.
constexpr double kUsualFadeSeconds = 0.25;

void mix_poses(rig::Pose& from, const rig::Pose& to, float share, const std::optional<BodyParts>& only) {
  for (int joint = 0; joint < count(from.joints); ++joint) {
    if (!only || only->joints[joint]) rig::mix(from.joints[joint], to.joints[joint], share);
  }
  for (int part = 0; part < count(from.parts); ++part) {
    if (!only || only->parts[part]) rig::mix(from.parts[part], to.parts[part], share);
  }
}

}  // namespace

Playback::Playback(const Character& character, const std::vector<ClipTrack>& tracks, const TrackClips& clips,
                   double rate, const std::function<Affine(double)>& from_stage)
    : character_(&character), rate_(rate) {
  for (int index = 0; index < count(tracks); ++index) {
    const ClipTrack& track = tracks[index];
    Layer& layer = layers_.emplace_back();
    layer.weight = track.weight;
    if (!track.parts.empty()) layer.parts = select_body_parts(character, body(), track.parts);
    for (int cue = 0; cue < count(track.cues); ++cue) add_cue(track, cue, *clips[index][cue], from_stage);
  }
}

const Body& Playback::body() {
  if (!body_) body_ = std::make_unique<Body>(study_body(*character_));
  return *body_;
}

double Playback::fade_of(const ClipCue& cue) const {
  return cue.fade ? *cue.fade : std::round(kUsualFadeSeconds * rate_);
}

void Playback::append(PlayedClip played) {
  std::vector<PlayedClip>& clips = layers_.back().clips;
  if (!clips.empty()) {
    if (played.start <= clips.back().start) {
      throw InputError("a clip starts at frame {:.0f}, and the one before it not until {:.0f}; start it later",
                       played.start, clips.back().start);
    }
    played.take_over(clips.back().at(played.halfway(), rig::rest_pose(*character_)));
  }
  clips.push_back(std::move(played));
}

void Playback::add_cue(const ClipTrack& track, int index, const Clip& clip,
                       const std::function<Affine(double)>& from_stage) {
  const ClipCue& cue = track.cues[index];
  const ClipCue* const next = index + 1 < count(track.cues) ? &track.cues[index + 1] : nullptr;
  const bool is_base = layers_.size() == 1;
  std::vector<PlayedClip>& clips = layers_.back().clips;
  PlayedClip played(*character_, &clip, cue, rate_);
  played.fade = is_base && index == 0 ? 0 : fade_of(cue);
  if (cue.start || index == 0) {
    played.start = cue.start.value_or(1);
  } else {
    const ClipCue& last = track.cues[index - 1];
    played.start = last.end ? *last.end : clips.back().finish() - (last.path.empty() ? 0 : played.fade / 2);
  }
  // A gesture over another track is made once, unless it is told when to stop.
  played.loops = cue.loop.value_or(played.is_cycle() && (is_base || cue.end));
  append(std::move(played));

  PlayedClip& added = clips.back();
  const std::optional<HandOver> planned = hand_over_of(cue, next);
  if (!cue.path.empty()) {
    const Affine to_own = from_stage(added.start);
    added.follow(mapped(cue.path, [&](const Vec3& place) -> Vec3 { return to_own * place; }), body(),
                 planned.transform([](const HandOver& then) { return then.start + then.fade / 2; }));
  }
  PlayedClip gap(*character_, nullptr, cue, rate_);
  gap.fade = fade_of(cue);
  const bool ends_by_itself = cue.path.empty() ? !is_base && !added.loops : !planned;
  if (!cue.end && !ends_by_itself) return;
  gap.start = cue.end ? *cue.end : std::max(added.finish() - gap.fade / 2, added.halfway() + 0.5);
  if (next == nullptr || (next->start && gap.start < *next->start)) append(std::move(gap));
}

std::optional<Playback::HandOver> Playback::hand_over_of(const ClipCue& cue, const ClipCue* next) const {
  if (next != nullptr && next->start && (!cue.end || *cue.end >= *next->start))
    return HandOver(*next->start, fade_of(*next));
  if (!cue.end) return std::nullopt;
  return HandOver(*cue.end, fade_of(next != nullptr && !next->start ? *next : cue));
}

Moment Playback::play(const Layer& layer, double frame, const rig::Pose& under) const {
  const bool is_base = &layer == layers_.data();
  const auto next = std::ranges::upper_bound(layer.clips, frame, {}, &PlayedClip::start);
  if (layer.clips.empty() || (next == layer.clips.begin() && !is_base)) return {under};
  const auto share_of = [&](const PlayedClip& played) {
    if (played.fade <= 0) return 1.0F;
    return smoothstep(0, 1, static_cast<float>((played.stepped(frame) - played.start) / played.fade));
  };
  const auto last = next == layer.clips.begin() ? next : next - 1;
  auto first = last;
  while (first != layer.clips.begin() && share_of(*first) < 1) --first;
  Moment mixed{under};
  for (auto played = first; played <= last; ++played) {
    // A track that is given parts has them wholly, even where its clip leaves them at rest.
    const Moment own = played->at(frame, layer.parts && played->has_clip() ? rig::rest_pose(*character_) : under);
    const float share = share_of(*played);
    if (share >= 1) {
      mixed = own;
      continue;
    }
    mix_poses(mixed.pose, own.pose, share, std::nullopt);
    mixed.place += share * (own.place - mixed.place);
    mixed.heading = mixed.heading.slerp(share, own.heading);
  }
  return mixed;
}

Moment Playback::at(double frame) const {
  Moment moment = play(layers_.front(), frame, rig::rest_pose(*character_));
  for (const Layer& layer : std::span(layers_).subspan(1)) {
    const float weight = std::clamp(layer.weight.number(frame), 0.0F, 1.0F);
    mix_poses(moment.pose, play(layer, frame, moment.pose).pose, weight, layer.parts);
  }
  return moment;
}

double Playback::end() const {
  double last = 1;
  for (const Layer& layer : layers_) {
    if (!layer.clips.empty()) last = std::max(last, std::ceil(layer.clips.back().finish() - 1e-3));
  }
  return last;
}

bool Playback::is_still() const {
  return std::ranges::all_of(layers_, [](const Layer& layer) { return layer.clips.empty(); });
}

}  // namespace pegbar::motion
