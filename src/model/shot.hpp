#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/blend.hpp"
#include "image/image.hpp"
#include "model/acting.hpp"
#include "model/look.hpp"
#include "model/mesh.hpp"

/// A stage. Lengths are metres, with +Y up and +Z toward the audience, and angles are degrees.
namespace pegbar {

/// From a frame on, a thing goes with a joint of a character.
struct Hold {
  int frame = 1;
  int holder = kNone;  ///< Among the shot's characters. With none, it stays where it was let go.
  std::string socket = {};
  Vec3 at = Vec3::Zero();      ///< From the socket, along the holder's axes as they are at rest.
  Vec3 angles = Vec3::Zero();  ///< Its pitch, yaw and turn, likewise.
  bool upright = false;        ///< It takes the socket's place, but not its turns.
  int fade = 4;                ///< It moves to the socket over so many frames before.
};

enum class Shadows { kNeither, kCast, kCatch, kBoth };

/// How a plane or a character stands on the stage.
struct Staging {
  Keyed at;
  Keyed scale{1};
  Keyed turn;                ///< Anticlockwise, as the audience sees it.
  Keyed yaw;                 ///< About +Y, before the turn.
  Keyed pitch;               ///< Tips it back, before the yaw; at 90 a plane is a floor.
  Keyed flip;                ///< Mirrored left to right where it is 1.
  Keyed tint{Vec4::Ones()};  ///< sRGB.
  Keyed opacity{1};
  Keyed parallax{1};  ///< At 0 it goes sideways, up and down with the camera.
  BlendMode blend = BlendMode::kNormal;
  bool lit = true;
  std::optional<Shadows> shadows;  ///< If not given, a backdrop has none, a floor catches them, and all else does both.
  std::vector<Hold> holds;         ///< By rising frame.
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

/// A character or a prop.
struct ShotCharacter {
  std::string name;  ///< For holds and messages.
  bool is_prop = false;
  std::filesystem::path file;
  std::vector<std::string> skins;
  std::shared_ptr<const Acting> acting = std::make_shared<Acting>();  ///< Copies share it.
  /// The shot's materials that it takes, by the name of a material or a part of its own; an empty name is all of them.
  std::map<std::string, int> materials;
  std::optional<float> outline;  ///< Its line's width.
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
  Keyed shutter;       ///< The share of each frame, from its start, for which it is open.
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
  std::vector<ShotSound> sounds;
  ShotCamera camera;
  std::optional<ShadowScreen> screen;
  Look look;
  std::vector<ShotPlane> planes;
  std::vector<ShotCharacter> characters;
  int last_key = 1;  ///< Its frame.
};

}  // namespace pegbar
