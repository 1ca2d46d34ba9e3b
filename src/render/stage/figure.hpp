#pragma once

#include "render/renderer.hpp"
#include "render/stage/blocking.hpp"

namespace pegbar::render {

/// A character in one pose, in its own space. Every instance that has the pose shares it.
struct StageFigure {
  StageFigure(const Renderer& drawn_by, motion::Moment posed_as, Posed meshes)
      : renderer(drawn_by),
        moment(std::move(posed_as)),
        posed(std::move(meshes)),
        box(bounds(posed)),
        solid(renderer.solid(posed)) {}
  StageFigure(const Renderer& drawn_by, const motion::Moment& posed_as)
      : StageFigure(drawn_by, posed_as, posed_meshes(drawn_by.character(), posed_as.pose)) {}
  StageFigure(const StageFigure&) = delete;
  StageFigure& operator=(const StageFigure&) = delete;

  const Renderer& renderer;
  motion::Moment moment;
  Posed posed;
  Box3 box;
  Renderer::Solid solid;
};

/// One of a shot's things, at one moment.
struct Staged {
  const StageThing* thing = nullptr;
  const StageFigure* figure = nullptr;
  Affine to_stage = Affine::Identity();     ///< From the figure's space.
  Vec3 place = Vec3::Zero();                ///< Of its origin.
  Vec4 tint = Vec4::Ones();                 ///< sRGB, with its opacity.
  std::vector<raster::Batch> batches = {};  ///< On the stage, in the shot's materials.
  std::optional<float> outline = {};
  bool is_prop = false;
};

}  // namespace pegbar::render
