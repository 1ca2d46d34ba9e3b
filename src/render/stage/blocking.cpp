#include "render/stage/blocking.hpp"

#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/rotation.hpp"
#include "paint/painter.hpp"
#include "render/stage/lens.hpp"
#include "rig/transform.hpp"

namespace pegbar::render {
namespace {

/// A plane that is tipped back further than this many degrees is a floor.
constexpr float kFloorPitch = 45;

/// Things that hold things that hold things.
constexpr int kLongestChain = 16;

Eigen::Matrix3f axes_of(const Vec3& pitch_yaw_turn, bool flipped) {
  Eigen::Matrix3f axes = (rotation_by(radians(pitch_yaw_turn.y()) * Vec3::UnitY()) *
                          rotation_by(-radians(pitch_yaw_turn.x()) * Vec3::UnitX()))
                             .toRotationMatrix();
  if (flipped) axes.row(0) *= -1;
  return rotation_by(radians(pitch_yaw_turn.z()) * Vec3::UnitZ()).toRotationMatrix() * axes;
}

/// Without their scale and shear, but still mirrored if they were.
Eigen::Matrix3f unit_axes(const Eigen::Matrix3f& axes) {
  if (!std::isnormal(axes.determinant())) return Eigen::Matrix3f::Identity();
  const Vec3 x = axes.col(0).normalized();
  const Vec3 y = (axes.col(1) - x.dot(axes.col(1)) * x).normalized();
  Eigen::Matrix3f unit;
  unit << x, y, std::copysign(1.0F, axes.determinant()) * x.cross(y);
  return unit;
}

Affine affine_at(const Vec3& place, const Eigen::Matrix3f& axes) {
  return Eigen::Translation3f(place) * Affine(axes);
}

}  // namespace

motion::Moment Performer::at(double frame) const {
  motion::Moment moment = playback.at(frame);
  // A frame is on show until the next, so it has the shape for the middle of that time.
  if (mouth) mouth->speak(*speech, (std::floor(frame) - 0.5) / rate, moment.pose);
  return moment;
}

Blocking::Blocking(const Shot& played, const StageProps& loaded) : shot(played), props(loaded) {
  double end = shot.last_key;
  for (int index = 0; index < count(shot.planes); ++index) {
    const ShotPlane& plane = shot.planes[index];
    const auto [still, drawing] = props.planes[index];
    add_plane(plane, plane.drawing ? Vec2(drawing->size.width, drawing->size.height)
                                   : Vec2(still->views[0].width, still->views[0].height));
    if (plane.drawing) {
      end = std::max(end,
                     plane.drawing->start + std::round((paint::frames_of(*drawing) - 1) * shot.rate / drawing->rate));
    }
  }
  for (int index = 0; index < count(shot.characters); ++index) {
    const StageProps::Player& player = props.characters[index];
    concerning(shot.characters[index].name, [&] { add_character(shot.characters[index], player); });
    end = std::max(end, things.back().performer->playback.end());
    if (!player.speech.empty()) end = std::max(end, 1 + std::ceil(player.speech.back().seconds * shot.rate));
  }
  for (StageThing& thing : things) find_sockets(thing);
  std::vector<int> chain;
  for (int index = 0; index < count(shot.characters); ++index) check_holders(index, chain);
  if (!shot.frames && end > limits::kFrames) {
    throw InputError(R"(its clips go on past the limit of {} frames; give it "frames")", limits::kFrames);
  }
  frames = shot.frames ? *shot.frames : static_cast<int>(end);
  for (int index = 0; index < count(shot.characters); ++index) {
    const MouthCues& speech = props.characters[index].speech;
    const auto said = std::ranges::find_last_if(speech, [](const MouthCue& cue) { return cue.shape != Viseme::kRest; });
    if (!said.empty() && said.front().seconds * shot.rate > frames) {
      warnings.push_back(
          fmt::format("{} is still speaking when the shot ends on frame {}", shot.characters[index].name, frames));
    }
  }
}

int Blocking::most_frames_at_once() const {
  constexpr std::size_t kMeshesAtOnce = 20'000;
  std::size_t meshes = 1;
  for (const StageProps::Player& player : props.characters) {
    for (const Part& part : player.character->parts) meshes += part.alternates[part.shown].meshes.size();
  }
  return static_cast<int>(std::max<std::size_t>(kMeshesAtOnce / meshes, 1));
}

void Blocking::add_plane(const ShotPlane& plane, const Vec2& size) {
  StageThing& thing = things.emplace_back(&plane.staging);
  const bool is_floor = std::abs(plane.staging.pitch.number(1)) > kFloorPitch;
  if (!is_floor) thing.home << shot.camera.at.place(1).head<2>(), 0;
  const Vec2 frame(shot.size.width, shot.size.height);
  // A picture that is scaled fades over its outermost texels, which must then lie outside the frame.
  const float zoom = frame.cwiseQuotient(size == frame ? size : Vec2((size.array() - 2).max(0.5F))).maxCoeff();
  const float pixels_per_metre = StageLens(shot, 1).camera_at(keyed_stand(thing, 1).translation()).pixels_per_metre;
  const float scale = plane.height ? *plane.height / size.y() : zoom / pixels_per_metre;
  const Vec2 origin = plane.origin.value_or(size / 2);
  thing.fit = Eigen::Scaling(scale) * Eigen::Translation3f(-origin.x(), origin.y(), 0);
  const bool is_backdrop = scale * plane.staging.scale.number(1) * pixels_per_metre * size.x() >= 0.99F * frame.x();
  const Shadows upright = is_backdrop ? Shadows::kNeither : Shadows::kBoth;
  thing.shadows = plane.staging.shadows.value_or(is_floor ? Shadows::kCatch : upright);
}

void Blocking::add_character(const ShotCharacter& instance, const StageProps::Player& player) {
  StageThing& thing = things.emplace_back(&instance.staging);
  thing.shadows = instance.staging.shadows.value_or(Shadows::kBoth);
  const Acting& acting = *instance.acting;
  const bool is_plain = acting.plays_first_clip && acting.tracks.size() == 1 && acting.lines.empty();
  const bool has_path =
      std::ranges::any_of(acting.tracks[0].cues, [](const ClipCue& cue) { return !cue.path.empty(); });
  const Performer*& shared = shared_[{player.character, is_plain ? nullptr : &acting, player.clips}];
  if (shared == nullptr || has_path) {
    std::vector<ClipTrack> tracks = acting.tracks;
    tracks[0].cues.resize(player.clips[0].size());
    const auto from_stage = [&](double frame) -> Affine { return keyed_stand(thing, frame).inverse(); };
    Performer& performer = performers_.emplace_back(
        player.character, motion::Playback(*player.character, tracks, player.clips, shot.rate, from_stage));
    performer.speech = &player.speech;
    performer.rate = shot.rate;
    if (acting.mouth && !acting.lines.empty() &&
        !performer.mouth.emplace(*player.character, *acting.mouth).can_move()) {
      warnings.push_back(fmt::format(R"({} speaks with no mouth chart, jaw or morph target to move; name one in its )"
                                     R"("mouth", or make that null)",
                                     instance.name));
    }
    shared = &performer;
  }
  thing.performer = shared;
}

void Blocking::find_sockets(StageThing& thing) const {
  for (const Hold& hold : thing.staging->holds) {
    const Character* const holder = hold.holder == kNone ? nullptr : props.characters[hold.holder].character;
    thing.sockets.push_back(holder == nullptr ? kNone : motion::joint_named(*holder, hold.socket));
    if (holder != nullptr && thing.sockets.back() == kNone) {
      throw InputError("{} has no socket named '{}'; use one of the joints {}", shot.characters[hold.holder].name,
                       hold.socket, motion::joint_names(*holder));
    }
  }
}

void Blocking::check_holders(int index, std::vector<int>& chain) const {
  if (std::ranges::contains(chain, index) || count(chain) > kLongestChain) {
    throw InputError(R"({} is held by something that it holds, or through over {} others; take out a "held")",
                     shot.characters[index].name, kLongestChain);
  }
  chain.push_back(index);
  std::set<int> holders;
  for (const Hold& hold : shot.characters[index].staging.holds) {
    if (hold.holder != kNone && holders.insert(hold.holder).second) check_holders(hold.holder, chain);
  }
  chain.pop_back();
}

Affine Blocking::keyed_stand(const StageThing& thing, double frame) const {
  const Staging& staging = *thing.staging;
  const Vec3 pan = (shot.camera.at.place(frame) - shot.camera.at.place(1)).cwiseProduct(Vec3(1, 1, 0));
  const Vec3 place = staging.at.keys.empty() ? thing.home : staging.at.place(frame);
  const Vec3 angles(staging.pitch.number(frame), staging.yaw.number(frame), staging.turn.number(frame));
  return affine_at(place + (1 - staging.parallax.number(frame)) * pan,
                   staging.scale.number(frame) * axes_of(angles, staging.flip.number(frame) != 0));
}

/// As one of its holds would have it, or with kNone as its keys would.
Affine Blocking::held_stand(const StageThing& thing, int hold, double frame) const {
  const std::vector<Hold>& holds = thing.staging->holds;
  for (; hold != kNone && holds[hold].holder == kNone; --hold) frame = holds[hold].frame;
  if (hold == kNone) return keyed_stand(thing, frame);
  const Hold& grip = holds[hold];
  const StageThing& holder = character(grip.holder);
  const Character& body = *holder.performer->character;
  const motion::Moment moment = holder.performer->at(frame);
  Affine carrier = stand(holder, frame) * moment.carrier();
  // A puppet that has turned round is its own mirror image, and what was before it still is.
  if (body.puppet && (moment.heading * Vec3::UnitZ()).z() < 0) carrier.linear().col(2) *= -1;
  Eigen::Matrix3f upright = unit_axes(carrier.linear());
  upright.col(0) *= upright.determinant();
  const Affine socket = carrier * rig::world_transforms(body, moment.pose)[thing.sockets[hold]];
  const Affine at_rest = rig::world_transforms(body, rig::rest_pose(body))[thing.sockets[hold]];
  const Eigen::Matrix3f turned = unit_axes(socket.linear() * at_rest.linear().inverse());
  const Vec3 place = socket.translation() + carrier.linear().col(0).norm() * turned * grip.at;
  return affine_at(place, thing.staging->scale.number(frame) * (grip.upright ? upright : turned) *
                              axes_of(grip.angles, thing.staging->flip.number(frame) != 0));
}

Affine Blocking::stand(const StageThing& thing, double frame) const {
  const std::vector<Hold>& holds = thing.staging->holds;
  const int next = static_cast<int>(std::ranges::upper_bound(holds, frame, {}, &Hold::frame) - holds.begin());
  Affine now = held_stand(thing, next - 1, frame);
  if (next == count(holds) || holds[next].holder == kNone) return now;
  const int from = std::max(holds[next].frame - holds[next].fade, next > 0 ? holds[next - 1].frame : 1);
  if (frame <= from) return now;
  Transform passing = rig::to_transform(now);
  const Transform taken = rig::to_transform(held_stand(thing, next, frame));
  const float share =
      smoothstep(static_cast<float>(from), static_cast<float>(holds[next].frame), static_cast<float>(frame));
  // Between mirror images it changes at once, and is never seen flat.
  const float width = std::copysign(passing.scale.x(), (share < 0.5F ? passing : taken).scale.x());
  rig::mix(passing, taken, share);
  passing.scale.x() = width;
  return rig::to_affine(passing);
}

}  // namespace pegbar::render
