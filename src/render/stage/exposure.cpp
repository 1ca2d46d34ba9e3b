#include "render/stage/exposure.hpp"

#include <opencv2/imgproc.hpp>

#include "image/sampling.hpp"
#include "render/backdrop.hpp"
#include "render/stage/air.hpp"

namespace pegbar::render {
namespace {

// Of a Gaussian, in pixels.
constexpr float kLeastBlur = 0.3F;
constexpr float kLayerBlur = 1.5F;  // A layer that is to be blurred more is drawn smaller, which looks the same.
constexpr float kMostBlur = 0.1F;   // Of the frame's longer side.

/// A disc spreads light as far as a Gaussian of this share of its width does.
constexpr float kDiscSpread = 0.25F;

/// Planes that are closer than this, in metres and in radians, are one: they would flicker through each other.
constexpr float kSamePlane = 1e-4F;

/// A model with no ink of its own has a line of this share of its size, but no more metres than a character's.
constexpr float kPropInkShare = 0.006F;
constexpr float kWidestPropInk = 0.004F;

/// Of a drawn character's size: more than its head is wide.
constexpr float kFigureClearance = 0.55F;

constexpr float kFaintestPropLine = 0.45F;  // Pixels.

/// A set's line is judged as that of a thing of this many metres.
constexpr float kLargestInkSubject = 1.5F;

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

float scale_of(const Staged& staged) {
  return staged.to_stage.linear().col(1).norm();
}

/// How the stage lands on a canvas.
struct Framing {
  Eigen::Matrix4f projection;
  float pixels_per_metre = 1;  ///< Where w is 1.
  float convergence = 0;       ///< As a camera's.
};

Framing framing_of(const Camera& camera) {
  return {camera.projection(), camera.pixels_per_metre, camera.convergence};
}

/// Gathers one moment into a scene. Solids go in as they are, and all else as sheets.
class Exposure {
 public:
  Exposure(const Shot& shot, double frame, std::span<Staged> staged)
      : shot_(shot), frame_(frame), lens_(shot, frame), staged_(staged) {
    if (shot.screen) lamp_.emplace(*shot.screen, frame, shot.rate);
    float nearest = 10;
    for (const Staged& one : staged) {
      const auto [from, to] = depths_of(one);
      if (from > 50 * kNearestSeen) nearest = std::min(nearest, from);
      farthest_ = std::max(farthest_, to);
    }
    if (is_lit(shot.look)) lighting_ = lighting_at(shot.look, lens_, frame);
    if (lighting_) gather_casters(*lighting_);
    framing_ = framing_of(lens_.camera_at(nearest));
    scene_ = scene_for(framing_);
  }

  Image develop(const Cloth* cloth) && {
    const Vec4 background = image::value_of(shot_.background);
    const Vec3 tone = background.head<3>() * background.w() / 255;
    Image canvas = make_backdrop(shot_.size, image::pixel_of({tone.x(), tone.y(), tone.z(), background.w()}));
    if (shot_.screen && lamp_) {
      cloth->draw(*shot_.screen, frame_, *lamp_, lens_.camera_at(Vec3::Zero()), canvas);
    } else if (shot_.look.sky && shot_.look.sky->shown) {
      add_sky(*shot_.look.sky);
    }
    for (Staged& one : staged_) add(one);
    raster::draw(scene_, canvas);
    return canvas;
  }

 private:
  struct Finish {
    BlendMode blend;
    bool translucent;  ///< Its parts darken one another.
    float blur;
  };

  [[nodiscard]] bool is_shadow(const Staged& staged) const { return lamp_ && staged.place.z() <= 0; }

  void gather_casters(raster::Lighting& lighting) const {
    for (const Staged& one : staged_) {
      if (one.batches.front().response.is_figure) {
        lighting.figure_clearance =
            std::max(lighting.figure_clearance, kFigureClearance * scale_of(one) * one.figure->renderer.size());
      }
      if (is_shadow(one) || one.thing->shadows == Shadows::kNeither || one.thing->shadows == Shadows::kCatch) continue;
      for (const raster::Batch& batch : one.batches) {
        if (batch.response.glow == 0) lighting.casters.push_back(&batch);
      }
    }
  }

  /// The least and the greatest distance before the camera.
  [[nodiscard]] std::pair<float, float> depths_of(const Staged& staged) const {
    const float middle = lens_.distance_to(staged.to_stage * staged.figure->box.center());
    const float reach =
        (staged.to_stage.linear().transpose() * lens_.back).cwiseAbs().dot(staged.figure->box.sizes()) / 2;
    return {middle - reach, middle + reach};
  }

  [[nodiscard]] raster::Scene scene_for(const Framing& framing) const {
    return {.projection = framing.projection,
            .outline_perspective = framing.convergence / framing.pixels_per_metre,
            .lighting = lighting_ ? &*lighting_ : nullptr,
            .key_light = lens_.camera_at(1).rotation().transpose() * key_light(),
            .premultiplied = true};
  }

  void add_sheet(std::vector<raster::Card> cards, Vec3 normal, const Vec3& point, const raster::Response& response,
                 std::span<const raster::Batch> shape) {
    normal *= normal.dot(lens_.back) < 0 ? -1 : 1;
    Vec4 plane(normal.x(), normal.y(), normal.z(), -normal.dot(point));
    const auto same = std::ranges::find_if(
        scene_.sheets, [&](const raster::Sheet& sheet) { return (sheet.plane - plane).norm() < kSamePlane; });
    if (same != scene_.sheets.end()) plane = same->plane;
    scene_.sheets.push_back({std::move(cards), plane, response, shape});
  }

  void add_sky(const ShotSky& sky) {
    const Image picture = sky_picture(sky, lighting_ ? lighting_->fog : raster::Fog(), lens_.camera_at(1), frame_);
    const Vec2 corner = Vec2::Constant(-kSkyCell / 2.0F);
    const Box2 box(corner, corner + kSkyCell * Vec2(picture.cols, picture.rows));
    add_sheet({raster::card_over(layers_.emplace_back(raster::unfiltered(picture)), box)}, lens_.back,
              lens_.place - 4 * farthest_ * lens_.back, {.lit = false}, {});
  }

  /// In pixels. All of a thing is as sharp
  /// as its sharpest point, and a set that holds other things is sharp, since they must stay before and behind it.
  [[nodiscard]] float blur_of(const Staged& staged) const {
    const auto [from, to] = depths_of(staged);
    const float distance = lens_.sharpest_within(from, to);
    const float blur = kDiscSpread * lens_.defocus(distance) * lens_.camera_at(distance).pixels_per_metre;
    if (blur <= kLeastBlur || !staged.is_prop || is_flat(staged.figure->renderer.character())) return blur;
    const Affine from_stage = staged.to_stage.inverse();
    const bool holds_others = std::ranges::any_of(staged_, [&](const Staged& other) {
      return scale_of(other) * other.figure->box.sizes().norm() <
                 scale_of(staged) * staged.figure->box.sizes().norm() / 2 &&
             staged.figure->box.contains(from_stage * (other.to_stage * other.figure->box.center()));
    });
    return holds_others ? 0 : blur;
  }

  static void add_solid(Staged& staged, const Framing& framing, raster::Scene& scene) {
    const Renderer& renderer = staged.figure->renderer;
    const float scale = scale_of(staged);
    const float size = scale * renderer.size();
    const float w =
        std::max(framing.projection.row(3).dot((staged.to_stage * staged.figure->box.center()).homogeneous()), 0.1F);
    Ink ink = renderer.ink();
    ink.width = renderer.character().ink ? ink.width * scale : std::min(kPropInkShare * size, kWidestPropInk);
    float width = staged.outline.value_or(ink.width) * framing.pixels_per_metre;
    if (!staged.is_prop && width > 0) width = std::max(width, kThinnestLine * w);
    for (raster::Batch& batch : staged.batches) {
      batch.outline = count(scene.outlines);
      batch.lift *= scale * framing.pixels_per_metre / square(w);
      scene.batches.push_back(&batch);
    }
    const float subject = renderer.character().ink ? size : std::min(size, kLargestInkSubject);
    scene.outlines.push_back(
        {width, ink.colour, subject * framing.pixels_per_metre, staged.is_prop ? kFaintestPropLine : 0});
  }

  void add(Staged& staged) {
    const Character& character = staged.figure->renderer.character();
    const Vec3 middle = staged.to_stage * staged.figure->box.center();
    if (is_shadow(staged)) return add_shadow(staged, middle);
    const auto [nearest, farthest] = depths_of(staged);
    if (farthest < kNearestSeen) return;
    const Finish finish{staged.thing->staging->blend, false, blur_of(staged)};
    const bool is_plain = finish.blend == BlendMode::kNormal && staged.tint.w() == 1 && finish.blur <= kLeastBlur;
    if (!is_flat(character) && is_plain) return add_solid(staged, framing_, scene_);
    raster::Response response = staged.batches.front().response;
    // A solid is lit as it is drawn.
    response.lit = response.lit && is_flat(character);
    const Framing framing = framing_of(lens_.camera_at(std::max((nearest + farthest) / 2, farthest / 4)));
    std::vector<raster::Card> cards = cards_of(staged, framing, finish);
    if (character.puppet) {
      add_sheet(std::move(cards), staged.to_stage.linear().col(2).normalized(), staged.to_stage.translation(), response,
                staged.batches);
    } else {
      // Before all of it, so that the floor does not cut off its feet.
      add_sheet(std::move(cards), lens_.back, lens_.place - std::max(nearest, farthest / 100) * lens_.back, response,
                staged.batches);
    }
  }

  void add_shadow(Staged& staged, const Vec3& middle) {
    if (!lamp_) return;
    const Vec4 cast = lamp_->casting() * middle.homogeneous();
    const float distance = lens_.distance_to(cast.hnormalized());
    if (cast.w() <= 0 || distance < kNearestSeen) return;
    const Camera camera = lens_.camera_at(distance);
    Framing framing{camera.projection() * lamp_->casting() / cast.w(), camera.pixels_per_metre / cast.w()};
    framing.projection.row(2) = framing.pixels_per_metre * Vec4(0, 0, 1, -middle.z());
    const float spread = std::hypot(lens_.defocus(distance), lamp_->penumbra(std::min(middle.z(), 0.0F)));
    add_sheet(cards_of(staged, framing, {BlendMode::kMultiply, true, kDiscSpread * spread * camera.pixels_per_metre}),
              Vec3::UnitZ(), Vec3::Zero(), {.lit = false}, {});
  }

  static std::vector<raster::Card> own_cards(const Staged& staged, const Framing& framing, cv::Size canvas,
                                             bool translucent) {
    std::vector<raster::Card> cards =
        staged.figure->renderer.cards(staged.figure->posed, framing.projection * staged.to_stage.matrix(), canvas);
    for (raster::Card& card : cards) {
      if (translucent) card.blend = BlendMode::kMultiply;
    }
    return cards;
  }

  std::vector<raster::Card> cards_of(Staged& staged, const Framing& framing, const Finish& finish) {
    const bool parts_mix = staged.figure->posed.size() > 1 &&
                           (staged.tint.w() < 1 || (finish.blend != BlendMode::kNormal && !finish.translucent));
    const bool is_solid = !is_flat(staged.figure->renderer.character());
    std::vector<raster::Card> cards = is_solid || parts_mix || finish.blur > kLeastBlur
                                          ? as_layer(staged, framing, finish)
                                          : own_cards(staged, framing, shot_.size, finish.translucent);
    for (raster::Card& card : cards) {
      // A solid's batches have its colour already.
      card.tint = card.tint.cwiseProduct(is_solid ? Vec4(1, 1, 1, staged.tint.w()) : staged.tint);
      if (finish.blend != BlendMode::kNormal) card.blend = finish.blend;
    }
    return cards;
  }

  /// Draws it alone, and gives the card that lays that on the frame.
  std::vector<raster::Card> as_layer(Staged& staged, Framing framing, const Finish& finish) {
    const Vec2 frame(shot_.size.width, shot_.size.height);
    const float blur = std::min(finish.blur, kMostBlur * frame.maxCoeff());
    const float shrink = std::max(blur / kLayerBlur, 1.0F);
    const Vec2 reach = Vec2::Constant(3 * blur + 2 * shrink);
    const Box2 seen = seen_box(staged.figure->posed, framing.projection * staged.to_stage.matrix())
                          .intersection({-reach, frame + reach});
    if (seen.isEmpty()) return {};
    const Vec2 corner = ((seen.min() - reach) / shrink).array().floor();
    const Vec2 size = ((seen.max() + reach) / shrink).array().ceil() - corner.array();
    Image layer = make_backdrop({cvRound(size.x()), cvRound(size.y())}, Pixel::all(0));
    framing.projection.topRows<3>() /= shrink;
    framing.projection.topRows<2>() -= corner * framing.projection.row(3);
    framing.pixels_per_metre /= shrink;
    if (is_flat(staged.figure->renderer.character())) {
      raster::draw_cards(own_cards(staged, framing, layer.size(), finish.translucent), layer);
    } else {
      raster::Scene alone = scene_for(framing);
      if (finish.translucent) alone.lighting = nullptr;
      add_solid(staged, framing, alone);

      raster::draw(alone, layer);
    }
    if (blur > kLeastBlur) cv::GaussianBlur(layer, layer, {}, blur / shrink);
    return {raster::card_over(layers_.emplace_back(raster::unfiltered(layer)),
                              {shrink * corner, shrink * (corner + size)})};
  }

  const Shot& shot_;
  double frame_;
  StageLens lens_;
  std::span<Staged> staged_;
  float farthest_ = 1;
  std::optional<Lamp> lamp_;
  std::optional<raster::Lighting> lighting_;
  Framing framing_;
  raster::Scene scene_;
  std::deque<raster::Mipmap> layers_;
};

}  // namespace

Image expose(const Shot& shot, double frame, std::vector<Staged> staged, const Cloth* cloth) {
  // What lies in one plane, as the shadows on a screen do, is painted in this order.
  const float toward = std::cos(radians(shot.camera.yaw.number(frame))) < 0 ? -1 : 1;
  if (shot.screen) std::ranges::stable_sort(staged, {}, [&](const Staged& one) { return toward * one.place.z(); });
  return Exposure(shot, frame, staged).develop(cloth);
}

}  // namespace pegbar::render
