#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "raster/cards.hpp"
#include "raster/scene.hpp"
#include "render/camera.hpp"
#include "render/posed.hpp"

namespace pegbar::render {

enum class Shading : std::uint8_t { kFlat, kToon };

struct Style {
  std::optional<Shading> shading;  ///< If not given, unlit materials are flat and the rest toon.
  /// The outline's width in pixels; 0 for none. If not given, that of the character's ink, or else a thin line.
  std::optional<float> outline;
};

/// A line under this many pixels wide breaks up.
inline constexpr float kThinnestLine = 1;

/// Toward the light that shades a scene with no others, in the camera's axes: high and to the viewer's left.
inline Vec3 key_light() {
  return Vec3(-0.47F, 0.5F, 0.72F).normalized();
}

/// Does once what every frame of a character needs. The character must outlive it.
class Renderer {
 public:
  /// `size` is the character's greatest extent in metres, against which steps in depth are judged.
  Renderer(const Character& character, float size, const Style& style);

  /// Draws over what the canvas holds. May be called from several threads at once.
  void draw(const Posed& posed, const Viewpoint& view, Image& canvas) const;

  /// A flat character's meshes, in their order. They point into `posed`, the character and this.
  [[nodiscard]] std::vector<raster::Card> cards(const Posed& posed, const Eigen::Matrix4f& projection,
                                                cv::Size canvas) const;

  struct Solid {
    std::vector<raster::Batch> batches;      ///< For each mesh. Their lifts are in metres.
    std::vector<std::vector<Vec3>> normals;  ///< Of those meshes that have none of their own.
  };

  /// It points into `posed`, the character and this.
  [[nodiscard]] Solid solid(const Posed& posed) const;

  [[nodiscard]] const Character& character() const { return character_; }
  [[nodiscard]] float size() const { return size_; }
  /// Its own, or else a thin line.
  [[nodiscard]] Ink ink() const;

 private:
  struct PreparedTexture {
    raster::Mipmap mipmap;
    bool opaque = true;
  };

  struct PreparedMesh {
    Material material;  ///< Unlit as the style says, and opaque if nothing could show through it.
    const raster::Mipmap* texture = nullptr;
    std::vector<Vec4> colours;  ///< sRGB.
    std::vector<Triangle> neighbours;
    std::vector<Triangle> corners;  ///< From smooth_corners, if it is lit and has no normals.
    bool hard_edged = false;        ///< Of a flat character: its border runs through its paint.
    bool closed = false;
    bool patch = false;  ///< The closed, blended shell that a built character has for an eye or a badge.
  };

  const PreparedTexture& prepare_texture(const Material& material);
  PreparedMesh prepare_mesh(const Mesh& mesh);
  [[nodiscard]] raster::Outline outline_for(const Viewpoint& view) const;
  [[nodiscard]] raster::Batch batch_for(const PosedMesh& posed, std::vector<std::vector<Vec3>>& normals) const;

  const Character& character_;
  float size_;
  Style style_;
  std::map<std::pair<int, raster::TextureAlpha>, PreparedTexture> textures_;
  std::map<const Mesh*, PreparedMesh> meshes_;
};

}  // namespace pegbar::render
