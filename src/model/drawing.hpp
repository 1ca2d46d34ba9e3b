#pragma once

#include <map>
#include <string>

#include "model/brush.hpp"
#include "model/keyed.hpp"
#include "model/pen.hpp"

/// Drawn animation. Places are pixels right and down from the page's corner, before the layers' transforms; angles are
/// degrees, anticlockwise as they are seen.
namespace pegbar {

inline constexpr int kFramesBetweenUntimedKeys = 12;

enum class MarkShape { kLine, kFill, kEvenOddFill };

/// A stroke or a fill.
struct DrawnMark {
  Brush brush;
  std::vector<PenPath> paths;  ///< One for a line; a fill's are closed.
  MarkShape shape = MarkShape::kLine;
  bool wet = false;     ///< It was laid before the mark under it had dried.
  std::string id = {};  ///< Marks of one layer that share one are the same mark, from start to end.
};

struct LatticePlan {
  struct Move {
    cv::Point point;  ///< Its column and row.
    Vec2 by = Vec2::Zero();
  };

  Box2 box;  ///< If empty, that of what is selected.
  cv::Size cells{2, 2};
  std::vector<std::vector<Move>> levels;  ///< The lattice is subdivided between one and the next.
};

/// A change to part of a pose. The lattice acts first, then scale, turn and move.
struct PoseEdit {
  std::vector<std::string> ids;  ///< With neither these nor a lasso, all is selected.
  std::vector<Vec2> lasso;
  std::optional<float> feather;  ///< How far beyond the selection the drawing gives.
  std::optional<LatticePlan> lattice;
  std::optional<Vec2> pivot;  ///< If not given, the middle of what is selected.
  Vec2 scale = Vec2::Ones();
  float turn = 0;
  Vec2 move = Vec2::Zero();
};

struct DrawnPose {
  std::string name;
  std::optional<int> from;           ///< An earlier pose, of which this begins as a duplicate.
  std::vector<std::string> removed;  ///< Ids of the duplicate's marks.
  std::vector<DrawnMark> marks;      ///< From the back. One takes the place of the duplicate's with its id.
  std::vector<std::string> raised;   ///< Ids of marks to bring to the front, in this order.
  std::vector<PoseEdit> edits;
  std::optional<Vec2> view;  ///< The yaw and pitch that it is filed under.
  float order = 0;           ///< Added to its layer's.
};

/// The mark under one place in a key is that under another in the next.
struct MatchPin {
  Vec2 from = Vec2::Zero();
  Vec2 to = Vec2::Zero();
};

struct PoseKey {
  int frame = 1;
  int pose = 0;
  std::optional<Easing> ease = {};  ///< On the way to it. If not given, motion carries smoothly through the keys.
  std::vector<MatchPin> pins = {};  ///< From the key before.
};

/// A moving reference point (Reeves 1981): a point of the drawing, and where it is to be on frames between keys.
struct ReferencePoint {
  int key = 0;  ///< The one in which it is picked.
  Vec2 point = Vec2::Zero();
  std::map<int, Vec2> through;  ///< By frame.
  std::optional<float> reach;
};

/// Recorded channels that drive a layer.
struct DrivingTake {
  struct Tracker {
    std::string name;
    std::vector<Vec2> places;
    std::optional<Vec2> home;  ///< Where on the drawing it is. If not given, its first place.
  };
  struct Weight {
    int pose = 0;
    std::vector<float> values;
  };

  std::filesystem::path file;
  int start = 1;
  std::vector<float> frames;  ///< For each row, rising from 0.
  std::vector<Tracker> trackers;
  std::vector<Weight> weights;  ///< Of poses, against the layer's first.
};

/// The last three change only the paint that is under them in their group.
enum class LayerKind { kPaint, kHaze, kLight, kShade };

struct DrawnLayer {
  std::string name;
  LayerKind kind = LayerKind::kPaint;
  std::optional<Vec4> veil;  ///< A colour that it has everywhere, under its marks.
  bool backing = false;
  std::optional<bool> paper_travels;  ///< This and `step` are as its group's if not given.
  std::optional<int> step;            ///< 2 is on twos.

  Vec2 pivot = Vec2::Zero();
  Keyed move;
  Keyed turn;
  Keyed scale{Vec4::Ones()};
  Keyed opacity{1};
  Keyed order;  ///< Among its siblings; the greater is painted later.
  Keyed yaw;    ///< These two add up from the root down, and choose among the views.
  Keyed pitch;

  std::vector<DrawnPose> poses;
  std::vector<PoseKey> keys;  ///< By rising frame.
  std::vector<ReferencePoint> references;
  std::optional<DrivingTake> take;

  std::vector<DrawnLayer> layers;  ///< From the back, and over its own marks.
  std::vector<DrawnLayer> masks;   ///< It shows only where each has paint,
  bool inverted = false;           ///< or, where the mask is this, none.
};

struct Drawing {
  cv::Size size{1920, 1080};
  double rate = 24;
  std::optional<int> frames;  ///< If not given, until the last key.
  Vec3 paper = Vec3::Ones();  ///< sRGB.
  float grain = 1;            ///< The size of the paper's tooth.
  int seed = 0;               ///< Another gives another sheet of the same paper.
  DrawnLayer root;
};

/// Calls `visit` with the layer and every layer and mask within it.
template <class Tree, class Visit>
void for_each_layer(Tree& layer, const Visit& visit) {
  visit(layer);
  for (auto& mask : layer.masks) for_each_layer(mask, visit);
  for (auto& child : layer.layers) for_each_layer(child, visit);
}

}  // namespace pegbar
