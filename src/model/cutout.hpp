#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/plane.hpp"
#include "model/character.hpp"

/// A cutout rig as Spine and DragonBones describe one: in its own units, with y up and angles in degrees anticlockwise.
///
/// Every number that an animation can key is a dial. A bone, a slot or a constraint owns a run of them that starts at
/// its `dials`, in the order of one of the enums here.
namespace pegbar::cutout {

enum BoneDial { kX, kY, kRotation, kScaleX, kScaleY, kShearX, kShearY, kInherit };
enum SlotDial { kRed, kGreen, kBlue, kAlpha, kShown, kOrder };  ///< The colour is sRGB.
enum IkDial { kMix, kSoftness, kBend, kCompress, kStretch };    ///< A bend of 1 is anticlockwise, and -1 clockwise.
enum MixDial { kMixRotation, kMixX, kMixY, kMixScaleX, kMixScaleY, kMixShear };
enum PathDial { kPosition = kMixY + 1, kSpacing };

/// What a bone takes from its parent, besides its place.
enum class Inherit {
  kAll,
  kNothing,
  kNoRotationOrReflection,
  kNoScale,  ///< It points where it would with the parent's scale.
  kNoScaleOrReflection,
  kAngle,  ///< The parent's angle adds to its own.
};

/// A bone in its parent's space. Its angles are in radians.
struct Local {
  Point2 place;
  double rotation = 0;
  Point2 scale;
  Point2 shear;  ///< Further turns of the x axis and of the y axis.

  static Local from(const float* dials);
  /// With no shear of the x axis, whose scale is negative if `backward`.
  static Local from(const Affine2& affine, bool backward);
  [[nodiscard]] Affine2 affine() const;
};

struct Bone {
  std::string name;
  int parent = kNone;  ///< Comes before its children.
  float length = 0;
  int dials = 0;
  bool active = true;     ///< False if the chosen skins do not enable it.
  bool is_mount = false;  ///< It carries a nested armature, whose bones take it for the world.
};

/// One bone's claim on a vertex.
struct Pull {
  int vertex = 0;
  int bone = 0;
  Point2 place = Point2::Zero();  ///< In the bone's space.
  float weight = 1;
};

/// A shape that deform keys give an attachment, to the degree that its dial says.
struct Deform {
  int dial = 0;
  std::vector<Point2> offsets;  ///< One for each pull.
};

struct Picture {
  std::string name;
  Cel paint;
  cv::Size size;              ///< With the margin that was trimmed off.
  float pixels_per_unit = 1;  ///< The scale that its atlas was packed at.
  bool smooth = true;
};

struct Attachment {
  enum class Kind { kUnseen, kRegion, kMesh, kMask, kPath };

  std::string name;
  Kind kind = Kind::kUnseen;
  int picture = kNone;
  Vec4 colour = Vec4::Ones();           ///< sRGB.
  Affine2 frame = Affine2::Identity();  ///< From a region's picture, as a unit square with y down, to its bone.
  std::vector<Pull> pulls;              ///< By rising vertex. A path has a handle, a knot and a handle in turn.
  bool weighted = false;                ///< Otherwise the slot's bone alone pulls it.
  std::vector<Vec2> uvs;
  std::vector<Triangle> triangles;
  std::vector<Deform> deforms;
  int mask_end = kNone;        ///< The last slot that a mask clips; kNone for all that follow it.
  bool closed = false;         ///< Of a path.
  std::vector<float> lengths;  ///< To the end of each curve, for a path that is not walked at constant speed.

  [[nodiscard]] int vertices() const { return pulls.empty() ? 0 : pulls.back().vertex + 1; }
};

struct Slot {
  std::string name;
  int bone = 0;
  int dials = 0;
  BlendMode blend = BlendMode::kNormal;
  std::vector<Attachment> attachments;
  int host = kNone;          ///< For a slot of a nested armature, the earlier slot that shows that.
  int host_showing = kNone;  ///< Which of the host's attachments the armature is.
};

struct Constraint {
  enum class Kind { kIk, kTransform, kPath };
  enum class Spacing { kLength, kFixed, kShare, kProportional };
  enum class Heading { kTangent, kChain, kChainScale };

  std::string name;
  Kind kind = Kind::kIk;
  std::vector<int> bones;
  int target = 0;  ///< A bone, or for a path a slot.
  int dials = 0;
  bool active = true;
  bool uniform = false;  ///< IK that stretches a bone widens it too.
  bool local = false;
  bool relative = false;
  std::array<float, kInherit> offsets{};  ///< By BoneDial.
  bool position_is_share = true;
  Spacing spacing = Spacing::kLength;
  Heading heading = Heading::kTangent;
};

struct Key {
  float time = 0;  ///< Seconds.
  float value = 0;
  bool stepped = false;
  std::vector<Vec2> handles = {};  ///< Times and values on the way to the next key, as `bezier_at` takes them.
};

/// Before its first key a dial is as the rig was set up.
struct Timeline {
  int dial = 0;
  std::vector<Key> keys = {};  ///< By time.
  int chords = 0;              ///< As for `bezier_at`.
};

struct Animation {
  std::string name;
  float duration = 0;
  std::vector<Timeline> timelines;

  /// The rest is for those that nested armatures play within another.
  std::vector<Animation> cues;
  float start = 0;  ///< In the other's time, as is the next.
  float end = std::numeric_limits<float>::max();
  int plays = 1;  ///< 0 is for ever.
};

struct Rig {
  std::string name;
  std::vector<float> dials;  ///< As set up.
  std::vector<Bone> bones;
  std::vector<Slot> slots;
  std::vector<Constraint> constraints;  ///< In the order in which they apply.
  std::vector<Picture> pictures;
  std::vector<Animation> animations;
  std::vector<std::string> warnings;  ///< What the file holds that is not honoured.
};

}  // namespace pegbar::cutout
