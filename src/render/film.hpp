#pragma once

#include <optional>
#include <string>

#include "render/framing.hpp"
#include "render/renderer.hpp"
#include "render/shadow.hpp"

namespace pegbar::render {

struct FilmOptions {
  cv::Size size{1080, 1080};
  const Clip* clip = nullptr;  ///< The rest pose if null.
  bool turntable = false;
  float yaw = 0;               ///< Degrees; a turntable starts here.
  std::optional<float> pitch;  ///< If not given, slightly down in perspective, and else level.
  Lens lens = Lens::kPerspective;
  Tracking tracking = Tracking::kIfFar;
  /// Takes the place of the size, angles, lens and tracking. Has no shadow, and is flat and on transparency unless
  /// told.
  std::optional<ArtView> view;
  Style style;
  bool shadow = true;
  std::optional<Pixel> background;  ///< If not given, the studio backdrop.
};

/// The frames of one character before one camera. The character must outlive it.
class Film {
 public:
  /// Throws InputError if there is nothing to see, or the clip is past the limit.
  Film(const Character& character, const FilmOptions& options);

  [[nodiscard]] int frames() const { return timing_.frames(); }
  [[nodiscard]] cv::Size size() const { return camera_.size; }
  [[nodiscard]] bool is_opaque() const { return !options_.background || (*options_.background)[3] == 255; }

  /// Counted from 1. May be called from several threads at once.
  [[nodiscard]] Image frame(int number) const;

  /// That frame's pose from eight sides, in two rows. Throws InputError if the sheet would be past the limit.
  [[nodiscard]] Image contact_sheet(int number) const;

 private:
  /// What does not depend on the camera's angle.
  struct Moment {
    rig::Pose pose;
    Posed posed;
    GroundShadow shadow;
    Vec3 dolly;
  };

  [[nodiscard]] Moment moment_at(int frame) const;
  [[nodiscard]] Image shoot(const Moment& moment, float turn) const;

  const Character& character_;
  FilmOptions options_;
  Timing timing_;
  Extent extent_;
  Camera camera_;
  Renderer renderer_;
  std::optional<Moment> still_;  ///< Serves every frame if there is no clip.
};

}  // namespace pegbar::render
