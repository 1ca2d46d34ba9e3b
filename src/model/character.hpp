#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/cel.hpp"
#include "model/clip.hpp"
#include "model/mesh.hpp"
#include "model/turning.hpp"

namespace pegbar {

/// Applied in the order scale, shear, rotation, translation.
struct Transform {
  Vec3 translation = Vec3::Zero();
  Quat rotation = Quat::Identity();
  Vec3 scale = Vec3::Ones();
  Vec3 shear = Vec3::Zero();  ///< x by y, x by z, y by z.
};

/// A node of the hierarchy, whether or not anything is skinned to it.
struct Joint {
  std::string name;
  int parent = kNone;  ///< Comes before its children.
  Transform rest;      ///< In the parent's space.
};

struct Skin {
  std::vector<int> joints;
  std::vector<Affine> inverse_binds;  ///< From a mesh's space to each joint's.
};

enum class Wrap { kRepeat, kClamp, kMirror };

struct Texture {
  Image image;
  Wrap wrap_u = Wrap::kClamp;
  Wrap wrap_v = Wrap::kClamp;
  bool smooth = true;  ///< False for pixel art.
};

enum class AlphaMode { kOpaque, kMask, kBlend };

struct Material {
  std::string name;
  Vec4 colour = Vec4::Ones();  ///< Linear, with straight alpha; multiplies the texture.
  int texture = kNone;
  AlphaMode alpha = AlphaMode::kOpaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  bool unlit = false;  ///< The colours are an artist's, and are shown as they are.
};

/// One of the drawings that a part can show, such as a mouth shape.
struct Alternate {
  std::string name;
  std::vector<Mesh> meshes;
};

struct Part {
  std::string name;
  int joint = kNone;                  ///< Carries the part if it has no skin; kNone is the world.
  int skin = kNone;                   ///< With a skin, the meshes are in its bind space.
  std::vector<Alternate> alternates;  ///< At least one.
  int shown = 0;                      ///< Which alternate.
  std::vector<float> morph_weights;   ///< At rest, one for each morph target of the meshes.
  int order = 0;                      ///< Where depths tie, the higher is in front.
  Vec4 tint = Vec4::Ones();           ///< Linear, with straight alpha.
  BlendMode blend = BlendMode::kNormal;
  bool visible = true;
  /// If it is a part, this one is a mask: it is not drawn, and those after it in order, up to that one, show only
  /// within it. A mask that ends at itself holds for all that follow.
  int mask_end = kNone;
};

/// The line that the artist drew around each shape, to be drawn again along the silhouette.
struct Ink {
  Vec3 colour = Vec3::Zero();  ///< sRGB, 0 to 1.
  float width = 0;             ///< Metres, lying inside the shape; 0 for art without outlines.
};

/// The orthographic camera that frames the character exactly as one view of its art.
struct ArtView {
  std::string name;
  float yaw = 0;  ///< Degrees; 90 looks from +X.
  int width = 0;  ///< The canvas, in pixels.
  int height = 0;
  float pixels_per_metre = 1;
  Vec2 origin = Vec2::Zero();  ///< Where the world's origin lands, right and down from the canvas's top-left corner.
};

/// Degrees anticlockwise from the pose that was drawn.
struct AngleLimits {
  float least = 0;
  float most = 0;
};

/// What is known of the pin between a joint and its parent, beyond the joint.
struct Pin {
  std::string joint;
  std::string name = {};  ///< Another name for it, or empty.
  std::optional<AngleLimits> limits = {};
};

/// Of a flat character. It lies in the plane z = 0, and is painted in the order of its parts.
struct Puppetry {
  float yaw = 0;  ///< Of the view that was drawn: 270 for one that faces the picture's right.
  std::vector<Pin> pins = {};
};

/// Metres, +Y up, facing +Z, its left at +X, its feet on y = 0.
struct Character {
  std::string name;
  std::vector<Joint> joints;
  std::vector<Skin> skins;
  std::vector<Part> parts;
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Clip> clips;
  std::optional<Ink> ink;      ///< Only for a character that was built from art.
  std::vector<ArtView> views;  ///< Those drawn, and the rest of the eight standard ones.
  std::optional<Puppetry> puppet;
  std::optional<Turning> turning;  ///< If it has one, its parts' own meshes only stand in for what this shows.
};

}  // namespace pegbar
