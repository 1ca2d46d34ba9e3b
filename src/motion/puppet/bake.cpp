#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "motion/puppet/keys.hpp"
#include "rig/frames.hpp"
#include "rig/thin.hpp"

namespace pegbar::motion {
namespace {

// Between samples a pin's arc is played as its chord. At this angle the two are 2e-5 of a limb's length apart.
constexpr double kSampleTurn = 0.012;
constexpr double kShortestSample = 4e-4;  // Seconds: well over the instant that stands for a jump.
constexpr double kThinning = 5e-6;        // Of the height.

class KeySampler {
 public:
  KeySampler(const Character& character, float rate) : joints_(std::ssize(character.joints)), rate_(rate) {}

  /// Frames count from 1. Of two poses at one time, the later counts.
  void add(double frame, PuppetPose pose, double earlier = 0) {
    const auto time = static_cast<float>((frame - 1) / rate_ - earlier);
    if (time < 0) return;
    for (; !times.empty() && times.back() >= time; times.pop_back()) poses.pop_back();
    if (std::ssize(times) * joints_ > limits::kClipKeys)
      throw InputError("it is too long for so many parts; cut it into shorter clips");
    times.push_back(time);
    poses.push_back(std::move(pose));
  }

  void jump(double frame, PuppetPose before, PuppetPose after) {
    // Late times are coarse as floats.
    add(frame, std::move(before), std::max<double>(rig::kInstant, frame / rate_ * 2e-7));
    add(frame, std::move(after));
  }

  /// Samples on from the last, more finely wherever a piece turns far.
  void glide(double from, double to, const std::function<PuppetPose(double)>& pose_at) {
    PuppetPose pose = pose_at(to);
    const auto is_near = [](double a, double b) { return std::abs(a - b) < kSampleTurn; };
    if ((to - from) / rate_ < 2 * kShortestSample || std::ranges::equal(pose.turns, poses.back().turns, is_near))
      return add(to, std::move(pose));
    glide(from, (from + to) / 2, pose_at);
    glide((from + to) / 2, to, pose_at);
  }

  std::vector<float> times;
  std::vector<PuppetPose> poses;

 private:
  std::int64_t joints_;
  double rate_;
};

}  // namespace

Clip clip_of(const Character& character, const Puppet& puppet, const std::vector<float>& times,
             const std::vector<PuppetPose>& poses) {
  return rig::clip_through(
      character, times, mapped(poses, [&](const PuppetPose& pose) { return character_pose(character, puppet, pose); }),
      static_cast<float>(kThinning * puppet.height));
}

Clip laid_flat(const Character& character, const Clip& clip) {
  const Puppet puppet = puppet_of(character);
  const rig::Frames frames = rig::frames_of(clip);
  std::vector<float> times;
  std::vector<PuppetPose> poses;
  for (int frame = 0; frame < frames.count; ++frame) {
    times.push_back(frames.time(frame));
    const std::vector<Affine2> moves = moves_in(character, puppet, rig::sample(character, clip, times.back()));
    PuppetPose& pose = poses.emplace_back(drawn_pose(puppet));
    pose.place = moves[0] * pose.place;
    for (int index = 0; index < count(moves); ++index) {
      const Piece& piece = puppet.pieces[index];
      const Point2 way = piece.children > 1 ? Point2::UnitY() : Point2(piece.tip - piece.pin);
      pose.turns[index] = angle_from(way, moves[index].linear() * way);
    }
  }
  return {clip.name, clip_of(character, puppet, times, poses).tracks};
}

Clip bake_keys(const Character& character, const Puppet& puppet, const std::vector<PuppetKey>& keys, float rate,
               int frames) {
  KeySampler sampler(character, rate);
  sampler.add(1, keys.front().departure);
  for (int index = 1; index < count(keys); ++index) {
    const PuppetKey& last = keys[index - 1];
    const PuppetKey& key = keys[index];
    const int start = last.frame + last.hold;
    const Inbetweens inbetweens(puppet, last.departure, key.arrival, key.planted, key.pivot);
    const auto pose_at = [&](double frame) {
      return inbetweens.at(key.ease(static_cast<float>((frame - start) / (key.frame - start))));
    };
    const bool glides = key.on == 1 && !key.ease.stepped;
    sampler.add(start, last.departure);
    for (int frame = start; frame < key.frame && !key.ease.stepped; frame += key.on) {
      if (glides) {
        sampler.glide(frame, frame + 1, pose_at);
      } else if (frame > start) {
        sampler.jump(frame, sampler.poses.back(), pose_at(frame));
      }
    }
    const bool flips = key.arrival.flipped != key.departure.flipped;
    if (key.frame > start && (flips || !glides)) sampler.jump(key.frame, sampler.poses.back(), key.departure);
    sampler.add(key.frame, key.departure);
  }
  sampler.add(frames, keys.back().departure);
  return clip_of(character, puppet, sampler.times, sampler.poses);
}

}  // namespace pegbar::motion
