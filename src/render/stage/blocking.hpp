#pragma once

#include <deque>

#include "model/shot.hpp"
#include "motion/acting/mouth.hpp"
#include "render/stage/props.hpp"

namespace pegbar::render {

/// A character, and all that it does. Instances that do the same share one.
struct Performer {
  const Character* character = nullptr;
  motion::Playback playback;
  std::optional<motion::Mouth> mouth = {};
  const MouthCues* speech = nullptr;
  double rate = 24;

  [[nodiscard]] motion::Moment at(double frame) const;
  [[nodiscard]] bool is_still() const { return playback.is_still() && !mouth; }
};

/// A plane, a character or a prop.
struct StageThing {
  const Staging* staging = nullptr;
  const Performer* performer = nullptr;  ///< Null for a plane.
  Affine fit = Affine::Identity();       ///< From a plane's pixels to the space that is staged.
  Vec3 home = Vec3::Zero();              ///< Its place if that has no keys.
  Shadows shadows = Shadows::kBoth;
  std::vector<int> sockets = {};  ///< For each of its holds, a joint of the holder.
};

/// Where everything in a shot is and what it does, at any moment; it draws nothing. The shot and the props must outlive
/// it.
class Blocking {
 public:
  /// Throws InputError, naming the character, for clips, holds or a mouth that cannot be played, and if the shot is
  /// past the limit on frames.
  Blocking(const Shot& played, const StageProps& loaded);

  /// From a thing's staged space to the stage. A performer's moments are within that.
  [[nodiscard]] Affine stand(const StageThing& thing, double frame) const;

  /// How many frames may be drawn at once. Each has a record of every mesh of every instance.
  [[nodiscard]] int most_frames_at_once() const;

  /// By its place among the shot's characters.
  [[nodiscard]] const StageThing& character(int index) const { return things[shot.planes.size() + index]; }

  const Shot& shot;
  const StageProps& props;
  std::vector<StageThing> things;  ///< The planes, and then the characters.
  int frames = 1;
  std::vector<std::string> warnings;

 private:
  void add_plane(const ShotPlane& plane, const Vec2& size);
  void add_character(const ShotCharacter& instance, const StageProps::Player& player);
  void find_sockets(StageThing& thing) const;
  void check_holders(int index, std::vector<int>& chain) const;
  [[nodiscard]] Affine keyed_stand(const StageThing& thing, double frame) const;
  [[nodiscard]] Affine held_stand(const StageThing& thing, int hold, double frame) const;

  std::deque<Performer> performers_;
  std::map<std::tuple<const Character*, const Acting*, motion::TrackClips>, const Performer*> shared_;
};

}  // namespace pegbar::render
