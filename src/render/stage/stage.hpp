#pragma once

#include <deque>

#include "model/shot.hpp"
#include "paint/painter.hpp"
#include "render/renderer.hpp"
#include "render/stage/playback.hpp"
#include "render/stage/screen.hpp"

namespace pegbar::render {

/// What a shot's planes and characters are, in their order. Several may share a character.
struct StageProps {
  struct Player {
    const Character* character = nullptr;
    std::vector<const Clip*> clips;  ///< One for each cue.
  };

  /// One or the other.
  struct Picture {
    const Character* still = nullptr;  ///< From `plane_of`.
    const Drawing* drawing = nullptr;
  };

  std::vector<Picture> planes;
  std::vector<Player> characters;
};

/// A picture as a flat character, with a metre to each pixel and its origin at the top-left corner.
Character plane_of(const Image& picture);

/// The frames of a shot. Each is made from nothing but its number, so a long shot takes no more memory than a short
/// one. The shot and the props' characters must outlive this.
class Stage {
 public:
  /// Throws InputError if it is past the limit on frames.
  Stage(const Shot& shot, const StageProps& props);

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool is_opaque() const { return shot_.screen || shot_.background[3] == 255; }

  /// Counted from 1. May be called from several threads at once.
  [[nodiscard]] Image frame(int number) const;

 private:
  struct Item {
    const Character* character = nullptr;
    const Renderer* renderer = nullptr;
    const Staging* staging = nullptr;
    Playback playback;
    Affine fit = Affine::Identity();             ///< From its own space to the one that is staged.
    Vec3 home = Vec3::Zero();                    ///< Its place if that has no keys.
    std::function<Image(int frame)> drawn = {};  ///< For a plane whose picture changes.
  };

  class Exposure;

  const Renderer* renderer_for(const Character& character);
  void add_plane(const ShotPlane& plane, const Character& character, const Vec2& size);
  void add_drawing(const ShotPlane& plane, const DrawingCue& cue, const Drawing& drawing);

  const Shot& shot_;
  std::deque<paint::Painter> painters_;
  std::deque<Character> drawn_planes_;
  std::map<const Character*, Renderer> renderers_;
  std::vector<Item> items_;
  std::optional<Cloth> cloth_;
  int frames_ = 1;
};

}  // namespace pegbar::render
