#include "render/stage/stage.hpp"

#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/rotation.hpp"
#include "image/sampling.hpp"
#include "image/srgb.hpp"
#include "render/backdrop.hpp"
#include "rig/card.hpp"

namespace pegbar::render {
namespace {

constexpr float kNearest = 1e-3F;  // Metres before the lens.

// Of a Gaussian, in pixels.
constexpr float kLeastBlur = 0.3F;
constexpr float kLayerBlur = 1.5F;  // A layer that is to be blurred more is drawn smaller, which looks the same.
constexpr float kMostBlur = 0.1F;   // Of the frame's longer side.

/// A disc spreads light as far as a Gaussian of this share of its width does.
constexpr float kDiscSpread = 0.25F;

/// How far before the camera a point is.
float distance_to(const ShotCamera& lens, int frame, const Vec3& point) {
  const Camera aimed{.yaw = lens.yaw.number(frame), .pitch = lens.pitch.number(frame), .size = {}};
  return aimed.rotation().row(2).dot(lens.at.place(frame) - point);
}

/// The shot's camera, aimed at what is this far before it.
Camera camera_at(const Shot& shot, int frame, float distance) {
  const ShotCamera& lens = shot.camera;
  distance = std::max(distance, kNearest);
  const float span =
      lens.orthographic ? lens.height.number(frame) : 2 * distance * std::tan(radians(lens.fov.number(frame)) / 2);
  Camera camera{.yaw = lens.yaw.number(frame),
                .pitch = lens.pitch.number(frame),
                .roll = lens.roll.number(frame),
                .convergence = lens.orthographic ? 0 : 1 / distance,
                .pixels_per_metre = static_cast<float>(shot.size.height) / std::max(span, 1e-6F),
                .centre = Vec2(shot.size.width, shot.size.height) / 2,
                .size = shot.size};
  camera.target = lens.at.place(frame) - distance * camera.rotation().row(2).transpose();
  return camera;
}

Box2 seen_box(const Posed& posed, const Eigen::Matrix4f& projection) {
  Box2 box;
  for (const PosedMesh& mesh : posed) {
    for (const Vec3& point : mesh.vertices.points) {
      const Vec4 seen = projection * point.homogeneous();
      if (seen.w() <= 0) return {Vec2::Constant(-1e9F), Vec2::Constant(1e9F)};
      if (seen.allFinite()) box.extend(seen.head<2>() / seen.w());
    }
  }
  return box;
}

}  // namespace

/// One frame, while it is being painted from the back of the stage to the front.
class Stage::Exposure {
 public:
  Exposure(const Stage& stage, int frame) : shot_(stage.shot_), frame_(frame), is_opaque_(stage.is_opaque()) {
    const Vec4 background = image::value_of(shot_.background);
    const Vec3 tone = background.head<3>() * background.w() / 255;
    canvas_ = make_backdrop(shot_.size, image::pixel_of({tone.x(), tone.y(), tone.z(), background.w()}));
    if (!shot_.screen || !stage.cloth_) return;
    lamp_.emplace(*shot_.screen, frame, shot_.rate);
    stage.cloth_->draw(*shot_.screen, frame, *lamp_,
                       camera_at(shot_, frame, distance_to(shot_.camera, frame, Vec3::Zero())), canvas_);
  }

  [[nodiscard]] Vec3 place_of(const Item& item) const {
    const Staging& staging = *item.staging;
    const Vec3 pan = (shot_.camera.at.place(frame_) - shot_.camera.at.place(1)).cwiseProduct(Vec3(1, 1, 0));
    return (staging.at.keys.empty() ? item.home : staging.at.place(frame_)) +
           (1 - staging.parallax.number(frame_)) * pan;
  }

  void paint(const Item& item) {
    const Staging& staging = *item.staging;
    Vec4 tint = staging.tint.value(frame_);
    tint.w() *= staging.opacity.number(frame_);
    tint = tint.cwiseMax(0).cwiseMin(1);
    const float scale = staging.scale.number(frame_);
    if (tint.w() == 0 || scale <= 0) return;
    const auto [pose, shift] = item.playback.at(frame_);
    Posed posed = posed_meshes(*item.character, pose);
    const Box3 box = bounds(posed);
    if (box.isEmpty()) return;
    Eigen::Matrix3f axes = rotation_by(radians(staging.yaw.number(frame_)) * Vec3::UnitY()).toRotationMatrix();
    if (staging.flip.number(frame_) != 0) axes.row(0) *= -1;
    axes = rotation_by(radians(staging.turn.number(frame_)) * Vec3::UnitZ()).toRotationMatrix() * axes;
    const Vec3 place = place_of(item);
    const Affine to_stage = Eigen::Translation3f(place) * Affine(scale * axes) * item.fit * Eigen::Translation3f(shift);

    const bool is_shadow = lamp_ && place.z() <= 0;
    const Vec3 middle = to_stage * box.center();
    const Vec4 cast = is_shadow ? Vec4(lamp_->casting() * middle.homogeneous()) : middle.homogeneous();
    const float distance = distance_to(shot_.camera, frame_, cast.hnormalized());
    if (cast.w() <= 0 || (distance < kNearest && (shot_.camera.orthographic || !item.character->puppet))) return;
    const Camera camera = camera_at(shot_, frame_, distance);
    Viewpoint view{camera.projection(), camera.rotation() * axes, camera.pixels_per_metre * scale / cast.w()};
    float spread = defocus(distance);
    if (is_shadow) {
      view.projection = view.projection * lamp_->casting() / cast.w();
      view.projection.row(2) = camera.pixels_per_metre / cast.w() * Vec4(0, 0, 1, -middle.z());
      spread = std::hypot(spread, lamp_->penumbra(std::min(middle.z(), 0.0F)));
    }
    view.projection *= to_stage.matrix();
    if (item.character->turning) posed = posed_meshes(*item.character, pose, view.toward_eye(box.center()));
    paint(item, posed, view,
          {tint, is_shadow ? BlendMode::kMultiply : staging.blend, is_shadow,
           kDiscSpread * spread * camera.pixels_per_metre});
  }

  void paint_drawn(Item item) {
    const Character plane = plane_of(item.drawn(frame_));
    const Renderer renderer(plane, 1, Style());
    item.character = &plane;
    item.renderer = &renderer;
    paint(item);
    flush();
  }

  Image finish() && {
    flush();
    if (!is_opaque_ && !image::is_opaque(canvas_)) cv::cvtColor(canvas_, canvas_, cv::COLOR_mRGBA2RGBA);
    return canvas_;
  }

 private:
  struct Finish {
    Vec4 tint;
    BlendMode blend;
    bool translucent;  ///< Its parts darken one another.
    float blur;
  };

  /// The width of the disc that a point at this distance spreads over, in metres there.
  [[nodiscard]] float defocus(float distance) const {
    const ShotCamera& lens = shot_.camera;
    const float sharp = std::max(std::abs(lens.at.place(frame_).z() - lens.focus.number(frame_)), kNearest);
    return lens.aperture.number(frame_) * std::abs(distance - sharp) /
           (lens.orthographic ? std::max(distance, kNearest) : sharp);
  }

  static std::vector<raster::Card> cards_of(const Item& item, const Posed& posed, const Viewpoint& view,
                                            cv::Size canvas, bool translucent) {
    std::vector<raster::Card> cards = item.renderer->cards(posed, view, canvas);
    for (raster::Card& card : cards) {
      if (translucent) card.blend = BlendMode::kMultiply;
    }
    return cards;
  }

  void paint(const Item& item, const Posed& posed, const Viewpoint& view, const Finish& finish) {
    const bool parts_mix =
        posed.size() > 1 && (finish.tint.w() < 1 || (finish.blend != BlendMode::kNormal && !finish.translucent));
    if (!item.character->puppet || parts_mix || finish.blur > kLeastBlur)
      return paint_as_layer(item, posed, view, finish);
    for (raster::Card& card : cards_of(item, posed, view, canvas_.size(), finish.translucent)) {
      card.tint.array() *= finish.tint.array();
      if (finish.blend != BlendMode::kNormal) card.blend = finish.blend;
      waiting_.push_back(std::move(card));
    }
  }

  void paint_as_layer(const Item& item, const Posed& posed, Viewpoint view, const Finish& finish) {
    const Vec2 frame(canvas_.cols, canvas_.rows);
    const float blur = std::min(finish.blur, kMostBlur * frame.maxCoeff());
    const float shrink = std::max(blur / kLayerBlur, 1.0F);
    const Vec2 reach = Vec2::Constant(3 * blur + 2 * shrink);
    const Box2 seen = seen_box(posed, view.projection).intersection({-reach, frame + reach});
    if (seen.isEmpty()) return;
    const Vec2 corner = ((seen.min() - reach) / shrink).array().floor();
    const Vec2 size = ((seen.max() + reach) / shrink).array().ceil() - corner.array();
    Image layer = make_backdrop({cvRound(size.x()), cvRound(size.y())}, Pixel::all(0));
    view.projection.topRows<3>() /= shrink;
    view.projection.topRows<2>() -= corner * view.projection.row(3);
    view.pixels_per_metre /= shrink;
    if (item.character->puppet) {
      raster::draw_cards(cards_of(item, posed, view, layer.size(), finish.translucent), layer);
    } else {
      item.renderer->draw(posed, view, layer);
      cv::cvtColor(layer, layer, cv::COLOR_RGBA2mRGBA);
    }
    if (blur > kLeastBlur) cv::GaussianBlur(layer, layer, {}, blur / shrink);
    const raster::Mipmap texture = raster::unfiltered(layer);
    waiting_.push_back(raster::card_over(texture, {shrink * corner, shrink * (corner + size)}));
    waiting_.back().tint = finish.tint;
    waiting_.back().blend = finish.blend;
    flush();
  }

  void flush() { raster::draw_cards(std::exchange(waiting_, {}), canvas_); }

  const Shot& shot_;
  int frame_;
  bool is_opaque_;
  Image canvas_;  ///< Premultiplied.
  std::optional<Lamp> lamp_;
  std::vector<raster::Card> waiting_;
};

Character plane_of(const Image& picture) {
  Character plane;
  plane.puppet.emplace();
  plane.views = {{"front", 0, picture.cols, picture.rows}};
  const Mesh card =
      rig::add_card(plane, "", image::trimmed({picture, {}}), affine_of(Point2(1, -1).asDiagonal(), Point2::Zero()));
  plane.parts.emplace_back().alternates = {{"", {card}}};
  return plane;
}

Stage::Stage(const Shot& shot, const StageProps& props) : shot_(shot) {
  if (shot.screen) cloth_.emplace();
  double end = shot.last_key;
  for (int index = 0; index < count(shot.planes); ++index) {
    const ShotPlane& plane = shot.planes[index];
    const auto [still, drawing] = props.planes[index];
    if (plane.drawing) {
      add_drawing(plane, *plane.drawing, *drawing);
      end = std::max(end,
                     plane.drawing->start + std::round((paint::frames_of(*drawing) - 1) * shot.rate / drawing->rate));
    } else {
      add_plane(plane, *still, Vec2(still->views[0].width, still->views[0].height));
    }
  }
  for (int index = 0; index < count(shot.characters); ++index) {
    const auto& [character, clips] = props.characters[index];
    const std::vector<ClipCue> cues = shot.characters[index].clips.value_or(std::vector<ClipCue>(clips.size()));
    items_.push_back(
        {character, renderer_for(*character), &shot.characters[index].staging, {*character, cues, clips, shot.rate}});
    end = std::max(end, items_.back().playback.end());
  }
  if (!shot.frames && end > limits::kFrames) {
    throw InputError(R"(its clips go on past the limit of {} frames; give it "frames")", limits::kFrames);
  }
  frames_ = shot.frames ? *shot.frames : static_cast<int>(end);
}

const Renderer* Stage::renderer_for(const Character& character) {
  if (!renderers_.contains(&character)) {
    const Box3 box = bounds(posed_meshes(character, rig::rest_pose(character)));
    renderers_.try_emplace(&character, character, box.isEmpty() ? 1 : box.sizes().maxCoeff(), Style());
  }
  return &renderers_.at(&character);
}

void Stage::add_plane(const ShotPlane& plane, const Character& character, const Vec2& size) {
  Item item{&character, renderer_for(character), &plane.staging, {character, {}, {}, 1}};
  item.home << shot_.camera.at.place(1).head<2>(), 0;

  const Vec3 place = plane.staging.at.keys.empty() ? item.home : plane.staging.at.place(1);
  const Vec2 frame(shot_.size.width, shot_.size.height);
  // A picture that is scaled fades over its outermost texels, which must then lie outside the frame.
  const float zoom = frame.cwiseQuotient(size == frame ? size : Vec2((size.array() - 2).max(0.5F))).maxCoeff();
  const float filling = zoom / camera_at(shot_, 1, distance_to(shot_.camera, 1, place)).pixels_per_metre;
  const Vec2 origin = plane.origin.value_or(size / 2);
  item.fit = Eigen::Scaling(plane.height ? *plane.height / size.y() : filling) *
             Eigen::Translation3f(-origin.x(), origin.y(), 0);
  items_.push_back(std::move(item));
}

/// It is painted as finely as it is ever seen.
void Stage::add_drawing(const ShotPlane& plane, const DrawingCue& cue, const Drawing& drawing) {
  constexpr int kLooks = 64;
  constexpr float kLongestSide = 4096;
  const Vec2 page(drawing.size.width, drawing.size.height);
  Character& still = drawn_planes_.emplace_back(plane_of(Image(1, 1, Pixel::all(255))));
  add_plane(plane, still, page);
  Item& item = items_.back();
  float zoom = 1 / page.minCoeff();
  for (int look = 0; look <= kLooks; ++look) {
    const int frame = 1 + (shot_.last_key - 1) * look / kLooks;
    const Vec3 place = plane.staging.at.keys.empty() ? item.home : plane.staging.at.place(frame);
    zoom = std::max(zoom, camera_at(shot_, frame, distance_to(shot_.camera, frame, place)).pixels_per_metre *
                              plane.staging.scale.number(frame) * item.fit(0, 0));
  }
  const Vec2 size = (std::min(zoom, kLongestSide / page.maxCoeff()) * page).array().round().max(1);
  item.fit.scale(Vec3(page.x() / size.x(), page.y() / size.y(), 1));
  const paint::Painter& painter = painters_.emplace_back(
      drawing, paint::PaintOptions{cv::Size(cvRound(size.x()), cvRound(size.y())), cue.paper ? 1.0F : 0.0F});
  const int last = paint::frames_of(drawing);
  if (last == 1) {
    item.character = &drawn_planes_.emplace_back(plane_of(painter.frame(1)));
    item.renderer = renderer_for(*item.character);
    return;
  }
  item.drawn = [&painter, cue, last, pace = drawing.rate / shot_.rate](int frame) {
    const int elapsed = std::max(0, cvFloor((frame - cue.start) * pace + 1e-6));
    // The last frame of a cycle is its first again.
    return painter.frame(1 + (cue.loop ? elapsed % (last - 1) : std::min(elapsed, last - 1)));
  };
}

Image Stage::frame(int number) const {
  Exposure exposure(*this, number);
  const float toward = std::cos(radians(shot_.camera.yaw.number(number))) < 0 ? -1 : 1;
  std::multimap<float, const Item*> by_depth;
  for (const Item& item : items_) by_depth.emplace(toward * exposure.place_of(item).z(), &item);
  for (const auto& [depth, item] : by_depth) {
    if (item->drawn) {
      exposure.paint_drawn(*item);
    } else {
      exposure.paint(*item);
    }
  }
  return std::move(exposure).finish();
}

}  // namespace pegbar::render
