#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image/blend.hpp"
#include "image/image.hpp"
#include "model/keyed.hpp"

/// A multiplane stage. Lengths are metres, with +Y up and +Z toward the audience, and angles are degrees.
namespace pegbar {

/// How a plane or a character stands on the stage.
struct Staging {
  Keyed at;
  Keyed scale{1};
  Keyed turn;                ///< Anticlockwise, as the audience sees it.
  Keyed yaw;                 ///< About +Y, before the turn.
  Keyed flip;                ///< Mirrored left to right where it is 1.
  Keyed tint{Vec4::Ones()};  ///< sRGB.
  Keyed opacity{1};
  Keyed parallax{1};  ///< At 0 it goes sideways, up and down with the camera.
  BlendMode blend = BlendMode::kNormal;
};

/// How a drawn animation plays on a plane.
struct DrawingCue {
  int start = 1;
  bool loop = false;
  bool paper = false;  ///< Its paper shows, as well as its paint.
};

struct ShotPlane {
  std::filesystem::path image;
  std::optional<DrawingCue> drawing;  ///< If that is a drawing's file.
  std::optional<float> height;        ///< If not given, enough to fill the first frame.
  std::optional<Vec2> origin;         ///< The pixel that is at its place; its centre if not given.
  Staging staging;                    ///< With no keys for its place, it is before the camera at z = 0.
};

/// One clip, which plays until the next starts.
struct ClipCue {
  std::string name;            ///< One of the character's own, or of the file's.
  std::filesystem::path file;  ///< A motion to give it, or empty.
  int start = 1;
  float speed = 1;
  std::optional<bool> loop = {};  ///< If not given, whether it ends as it starts.
};

struct ShotCharacter {
  std::filesystem::path file;
  std::vector<std::string> skins;
  std::optional<std::vector<ClipCue>> clips;  ///< By rising start. If not given, its first.
  Staging staging;
};

struct ShotCamera {
  bool orthographic = false;
  Keyed at{Vec4(0, 0.5F, 3, 0)};
  Keyed yaw;
  Keyed pitch;  ///< Positive looks down.
  Keyed roll;
  Keyed fov{30};       ///< From the top of the frame to the bottom.
  Keyed height{1.6F};  ///< Likewise, for an orthographic one.
  Keyed focus;         ///< The z that is sharp.
  Keyed aperture;      ///< The lens's width; at 0 all is sharp.
};

/// A cloth at z = 0 that is lit from behind. All that is not in front of it shows as its shadow.
struct ShadowScreen {
  Keyed colour{Vec4(1, 0.95F, 0.8F, 1)};
  Keyed lamp{Vec4(0, 0.7F, -2, 0)};
  Keyed lamp_size{0.06F};
  Keyed brightness{1};
  Keyed flicker;
  Keyed weave{1};
};

struct Shot {
  double rate = 24;
  std::optional<int> frames;  ///< If not given, until the last key or the end of the last clip.
  cv::Size size{1920, 1080};
  Pixel background = Pixel::all(0);
  std::filesystem::path sound;
  ShotCamera camera;
  std::optional<ShadowScreen> screen;
  std::vector<ShotPlane> planes;
  std::vector<ShotCharacter> characters;
  int last_key = 1;  ///< Its frame.
};

}  // namespace pegbar
