#include "render/stage/stage.hpp"

#include <opencv2/imgproc.hpp>

#include "image/srgb.hpp"
#include "render/stage/air.hpp"
#include "render/stage/exposure.hpp"

namespace pegbar::render {
namespace {

/// While the shutter is open, a moment is drawn for each so many pixels that anything moves, up to a limit.
constexpr float kPixelsAMoment = 2;
constexpr int kMostMoments = 24;

motion::Moment at_rest(const Character& character) {
  return {rig::rest_pose(character)};
}

void apply_material(const ShotMaterial& material, const std::pair<raster::Mipmap, bool>* texture, double frame,
                    const Vec4& part_tint, raster::Batch& batch) {
  if (texture != nullptr) {
    batch.texture = &texture->first;
    batch.colour = image::to_srgb(part_tint);
    batch.alpha = texture->second ? AlphaMode::kOpaque : AlphaMode::kBlend;
  }
  if (!material.colour.keys.empty())
    batch.colour = material.colour.value(frame).cwiseProduct(image::to_srgb(part_tint));
  if (!material.opacity.keys.empty()) batch.colour.w() = material.opacity.number(frame) * part_tint.w();
  if (batch.colour.w() < 1 && batch.alpha == AlphaMode::kOpaque) batch.alpha = AlphaMode::kBlend;
  batch.tiling = material.tiling.number(frame);
  batch.response.glow = std::clamp(material.glow.number(frame), 0.0F, 1.0F);
  batch.response.softness = std::clamp(material.softness.number(frame), 0.0F, 1.0F);
}

/// The farthest that any point which is in the picture goes, in pixels.
float farthest_move(const Staged& from, const Eigen::Matrix4f& first_view, const Staged& to,
                    const Eigen::Matrix4f& last_view, cv::Size size) {
  constexpr int kLooks = 24;  // For each mesh.
  const Box2 frame(Vec2::Zero(), Vec2(size.width, size.height));
  float farthest = 0;
  const auto look = [&](const Vec3& first, const Vec3& last) {
    const Vec4 start = first_view * (from.to_stage * first).homogeneous();
    const Vec4 end = last_view * (to.to_stage * last).homogeneous();
    if (start.w() <= 0 || end.w() <= 0) return;
    const Box2 way = Box2(start.head<2>() / start.w()).extend(end.head<2>() / end.w());
    if (way.intersects(frame)) farthest = std::max(farthest, way.sizes().norm());
  };
  for (int mesh = 0; mesh < std::min(count(from.figure->posed), count(to.figure->posed)); ++mesh) {
    if (from.figure->posed[mesh].mesh != to.figure->posed[mesh].mesh) continue;
    const std::vector<Vec3>& first = from.figure->posed[mesh].vertices.points;
    for (int vertex = 0; vertex < count(first); vertex += 1 + count(first) / kLooks)
      look(first[vertex], to.figure->posed[mesh].vertices.points[vertex]);
  }
  // A backdrop has no corner in the picture.
  for (int step = 0; step < 25; ++step) {
    const Vec3 share(static_cast<float>(step % 5) / 4, static_cast<float>(step - step % 5) / 20, 0.5F);
    const Vec3 point = from.figure->box.min() + share.cwiseProduct(from.figure->box.sizes());
    if (from.thing->performer == nullptr) look(point, point);
  }
  return farthest;
}

}  // namespace

Stage::Stage(const Blocking& blocking) : blocking_(blocking), shot_(blocking.shot), prepared_(blocking.things.size()) {
  if (shot_.screen) cloth_.emplace();
  for (int index = 0; index < count(prepared_); ++index) {
    const StageThing& thing = blocking.things[index];
    prepared_[index].fit = thing.fit;
    if (thing.performer != nullptr) {
      prepare(*thing.performer->character, thing.performer->is_still(), prepared_[index]);
    } else if (const std::optional<DrawingCue>& cue = shot_.planes[index].drawing) {
      prepare_drawing(thing, *cue, *blocking.props.planes[index].drawing, prepared_[index]);
    } else {
      prepare(*blocking.props.planes[index].still, true, prepared_[index]);
    }
  }
  for (const Image* texture : blocking.props.textures) {
    if (texture == nullptr || textures_.contains(texture)) continue;
    textures_.try_emplace(texture,
                          raster::make_mipmap({*texture, Wrap::kRepeat, Wrap::kRepeat}, raster::TextureAlpha::kKeep),
                          image::is_opaque(*texture));
  }
}

void Stage::prepare(const Character& character, bool is_still, Prepared& prepared) {
  if (!renderers_.contains(&character)) {
    const Box3 box = bounds(posed_meshes(character, rig::rest_pose(character)));
    Style style;
    if (!shot_.look.lights.empty() && !is_flat(character)) style.shading = Shading::kToon;
    renderers_.try_emplace(&character, character, box.isEmpty() ? 1 : box.sizes().maxCoeff(), style);
  }
  prepared.renderer = &renderers_.at(&character);
  if (is_still && !stills_.contains(&character))
    stills_.try_emplace(&character, *prepared.renderer, at_rest(character));
  if (is_still) prepared.still = &stills_.at(&character);
}

/// It is painted as finely as it is ever seen.
void Stage::prepare_drawing(const StageThing& thing, const DrawingCue& cue, const Drawing& drawing,
                            Prepared& prepared) {
  constexpr int kLooks = 64;
  constexpr float kLongestSide = 4096;
  const Vec2 page(drawing.size.width, drawing.size.height);
  float zoom = 1 / page.minCoeff();
  for (int look = 0; look <= kLooks; ++look) {
    const int frame = 1 + (shot_.last_key - 1) * look / kLooks;
    const Affine stand = blocking_.stand(thing, frame);
    zoom = std::max(zoom, StageLens(shot_, frame).camera_at(stand.translation()).pixels_per_metre *
                              stand.linear().col(1).norm() * thing.fit(0, 0));
  }
  const Vec2 size = (std::min(zoom, kLongestSide / page.maxCoeff()) * page).array().round().max(1);
  prepared.fit.scale(Vec3(page.x() / size.x(), page.y() / size.y(), page.y() / size.y()));
  const paint::PaintOptions options{cv::Size(cvRound(size.x()), cvRound(size.y())), cue.paper ? 1.0F : 0.0F};
  const int last = paint::frames_of(drawing);
  if (last == 1)
    return prepare(drawn_planes_.emplace_back(plane_of(paint::Painter(drawing, options).frame(1))), true, prepared);
  prepared.drawn = [&painter = painters_.emplace_back(drawing, options), cue, last,
                    pace = drawing.rate / shot_.rate](int frame) {
    const int elapsed = std::max(0, cvFloor((frame - cue.start) * pace + 1e-6));
    // The last frame of a cycle is its first again.
    return painter.frame(1 + (cue.loop ? elapsed % (last - 1) : std::min(elapsed, last - 1)));
  };
}

const StageFigure& Stage::figure_of(int index, double frame, const Affine& stand, Figures& figures) const {
  const Prepared& prepared = prepared_[index];
  const Performer* const performer = blocking_.things[index].performer;
  if (prepared.drawn) {
    // The moments of one frame share its picture.
    const StageFigure*& painted = figures.painted[index];
    if (painted != nullptr) return *painted;
    const Character& plane = figures.planes.emplace_back(plane_of(prepared.drawn(cvFloor(frame))));
    painted = &figures.figures.emplace_back(figures.renderers.emplace_back(plane, 1, Style()), at_rest(plane));
    return *painted;
  }
  const StageFigure* figure = prepared.still;
  if (figure == nullptr) {
    const StageFigure*& performed = figures.performed[performer];
    if (performed == nullptr) performed = &figures.posed.emplace_back(*prepared.renderer, performer->at(frame));
    figure = performed;
  }
  const Character& character = prepared.renderer->character();
  if (!character.turning || figure->box.isEmpty()) return *figure;
  const StageLens lens(shot_, frame);
  const Affine from_stage = (stand * figure->moment.carrier()).inverse();
  const Vec3 toward = shot_.camera.orthographic ? Vec3(from_stage.linear() * lens.back)
                                                : from_stage * lens.place - figure->box.center();
  return figures.posed.emplace_back(*prepared.renderer, figure->moment,
                                    posed_meshes(character, figure->moment.pose, toward.normalized()));
}

void Stage::dress(int index, double frame, Staged& staged) const {
  const StageThing& thing = *staged.thing;
  staged.batches = staged.figure->solid.batches;
  const int instance = index - count(shot_.planes);
  if (instance >= 0) {
    staged.outline = shot_.characters[instance].outline;
    staged.is_prop = shot_.characters[instance].is_prop;
  }
  for (int place = 0; place < count(staged.batches); ++place) {
    raster::Batch& batch = staged.batches[place];
    const PosedMesh& posed = staged.figure->posed[place];
    for (const auto& [mesh, material] : instance >= 0 ? std::span(blocking_.props.characters[instance].materials)
                                                      : std::span<const std::pair<const Mesh*, int>>()) {
      const Image* const texture = blocking_.props.textures[material];
      if (mesh == posed.mesh) {
        apply_material(shot_.look.materials[material], texture == nullptr ? nullptr : &textures_.at(texture), frame,
                       posed.state.tint, batch);
      }
    }
    batch.placement = staged.to_stage;
    batch.mirrored = batch.mirrored != (staged.to_stage.linear().determinant() < 0);
    batch.colour.head<3>().array() *= staged.tint.head<3>().array();
    batch.presence = thing.staging->blend == BlendMode::kNormal ? staged.tint.w() : 0;
    batch.response.is_figure = staged.figure->renderer.character().ink && !staged.is_prop;
    batch.response.lit = thing.staging->lit;
    batch.response.catches =
        thing.staging->lit && (thing.shadows == Shadows::kCatch || thing.shadows == Shadows::kBoth);
  }
}

std::vector<Staged> Stage::staged_at(double frame, Figures& figures) const {
  figures.performed.clear();
  std::vector<Staged> all;
  all.reserve(prepared_.size());
  for (int index = 0; index < count(prepared_); ++index) {
    const StageThing& thing = blocking_.things[index];
    Vec4 tint = thing.staging->tint.value(frame);
    tint.w() *= thing.staging->opacity.number(frame);
    if (tint.w() <= 0 || thing.staging->scale.number(frame) <= 0) continue;
    const Affine stand = blocking_.stand(thing, frame);
    const StageFigure& figure = figure_of(index, frame, stand, figures);
    if (figure.box.isEmpty()) continue;
    dress(index, frame,
          all.emplace_back(&thing, &figure, stand * prepared_[index].fit * figure.moment.carrier(), stand.translation(),
                           tint.cwiseMax(0).cwiseMin(1)));
  }
  return all;
}

int Stage::moments_in(int number, float shutter, Figures& figures) const {
  const std::vector<Staged> opening = staged_at(number, figures);
  const std::vector<Staged> closing = staged_at(number + static_cast<double>(shutter), figures);
  const Eigen::Matrix4f first = StageLens(shot_, number).camera_at(1).projection();
  const Eigen::Matrix4f last = StageLens(shot_, number + static_cast<double>(shutter)).camera_at(1).projection();
  float farthest = 0;
  for (const Staged& from : opening) {
    const auto to = std::ranges::lower_bound(closing, from.thing, {}, &Staged::thing);
    if (to != closing.end() && to->thing == from.thing)
      farthest = std::max(farthest, farthest_move(from, first, *to, last, shot_.size));
  }
  return std::max(cvCeil(std::min<float>(farthest / kPixelsAMoment, kMostMoments)), 1);
}

Image Stage::frame(int number) const {
  Figures figures;
  const auto exposed = [&](double frame) {
    figures.posed.clear();
    return expose(shot_, frame, staged_at(frame, figures), cloth_ ? &*cloth_ : nullptr);
  };
  // It closes before the next frame, so that a step there leaves no ghost in this one.
  const float shutter = std::min(shot_.camera.shutter.number(number), 0.999F);
  const int moments = shutter > 0 ? moments_in(number, shutter, figures) : 1;
  Image picture = exposed(number + shutter / 2.0 / moments);
  if (moments > 1) {
    cv::Mat4w total;
    picture.convertTo(total, CV_16U);
    for (int moment = 1; moment < moments; ++moment)
      cv::add(total, exposed(number + shutter * (moment + 0.5) / moments), total, cv::noArray(), CV_16U);
    total.convertTo(picture, CV_8U, 1.0 / moments);
  }
  if (!is_opaque(shot_) && !image::is_opaque(picture)) cv::cvtColor(picture, picture, cv::COLOR_mRGBA2RGBA);
  return picture;
}

}  // namespace pegbar::render
