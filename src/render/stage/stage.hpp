#pragma once

#include "paint/painter.hpp"
#include "render/stage/figure.hpp"
#include "render/stage/screen.hpp"

namespace pegbar::render {

/// The frames of a shot. Each is made from nothing but its number, so a long shot takes no more memory than a short
/// one. The blocking must outlive this.
class Stage {
 public:
  explicit Stage(const Blocking& blocking);

  /// Counted from 1. May be called from several threads at once.
  [[nodiscard]] Image frame(int number) const;

  /// What has been posed or painted for one frame.
  struct Figures {
    std::deque<Character> planes;
    std::deque<Renderer> renderers;
    std::deque<StageFigure> figures;  ///< Of those planes.
    std::map<int, const StageFigure*> painted;
    std::deque<StageFigure> posed;
    std::map<const Performer*, const StageFigure*> performed;  ///< At the latest moment.
  };

  /// All that can be seen at a moment. It points into `figures`, and into this.
  [[nodiscard]] std::vector<Staged> staged_at(double frame, Figures& figures) const;

 private:
  /// What is known of a thing before its frames.
  struct Prepared {
    const Renderer* renderer = nullptr;
    const StageFigure* still = nullptr;          ///< If its pose never changes.
    Affine fit = Affine::Identity();             ///< From its figure to the space that is staged.
    std::function<Image(int frame)> drawn = {};  ///< For a plane whose picture changes.
  };

  void prepare(const Character& character, bool is_still, Prepared& prepared);
  void prepare_drawing(const StageThing& thing, const DrawingCue& cue, const Drawing& drawing, Prepared& prepared);
  [[nodiscard]] const StageFigure& figure_of(int index, double frame, const Affine& stand, Figures& figures) const;
  void dress(int index, double frame, Staged& staged) const;
  [[nodiscard]] int moments_in(int number, float shutter, Figures& figures) const;

  const Blocking& blocking_;
  const Shot& shot_;
  std::deque<paint::Painter> painters_;
  std::deque<Character> drawn_planes_;
  std::map<const Character*, Renderer> renderers_;
  std::map<const Character*, StageFigure> stills_;
  std::map<const Image*, std::pair<raster::Mipmap, bool>> textures_;  ///< And whether each is opaque.
  std::vector<Prepared> prepared_;
  std::optional<Cloth> cloth_;
};

/// Whether every pixel of its frames is.
inline bool is_opaque(const Shot& shot) {
  return shot.screen || shot.background[3] == 255 || (shot.look.sky && shot.look.sky->shown);
}

}  // namespace pegbar::render
