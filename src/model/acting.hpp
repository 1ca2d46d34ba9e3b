#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/keyed.hpp"
#include "model/speech.hpp"

/// What a character does and says in a shot. Frames are the shot's, and count from 1.
namespace pegbar {

/// One clip, which plays until the next starts.
struct ClipCue {
  std::string name;                              ///< One of the character's own, or of the file's.
  std::filesystem::path file = {};               ///< A motion to give it, or empty.
  std::optional<int> start = {};                 ///< If not given, when the one before has played.
  std::optional<int> end = {};                   ///< When it gives way, if not to the next.
  std::optional<std::pair<int, int>> trim = {};  ///< The first and last of its frames that are played.
  float speed = 1;
  std::optional<int> length = {};  ///< In place of a speed, the frames that it takes to play once.
  std::optional<bool> loop = {};
  std::optional<int> fade = {};  ///< Frames over which it takes over; a quarter of a second if not given.
  int on = 1;                    ///< Each pose is shown for so many frames.
  std::vector<Vec3> path = {};   ///< Places on the stage to walk through, from where it is.
};

struct ClipTrack {
  std::vector<ClipCue> cues;
  std::vector<std::string> parts = {};  ///< Of the body. If there are none, whatever its clips move.
  Keyed weight{1};
};

struct ShotSound {
  std::filesystem::path file;
  int start = 1;
  float volume = 1;
};

struct SpokenLine {
  ShotSound sound;
  std::filesystem::path cues = {};  ///< If empty, they are made from the sound.
};

/// What speech moves. What is not given is found by its name.
struct MouthPlan {
  std::string part;                        ///< That has a chart of drawings.
  std::map<Viseme, std::string> drawings;  ///< Of that part.
  std::string jaw;                         ///< A joint.
  float jaw_angle = 16;                    ///< Degrees, at its widest.
  std::map<Viseme, std::map<std::string, float>> morphs;
};

struct Acting {
  bool plays_first_clip = true;      ///< In place of the first track's cues.
  std::vector<ClipTrack> tracks{1};  ///< The first moves the whole body, and each of the rest lies over those before.
  std::vector<SpokenLine> lines;
  std::optional<MouthPlan> mouth = MouthPlan();  ///< With none, it speaks with no change of face.
};

}  // namespace pegbar
