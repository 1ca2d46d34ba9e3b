#include "render/film.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "render/backdrop.hpp"
#include "render/floor.hpp"
#include "rig/turning.hpp"

namespace pegbar::render {
namespace {

/// Degrees: enough to show the ground, and little enough to keep a face as it was drawn.
constexpr float kDefaultPitch = 10;

constexpr int kSheetColumns = 4;
constexpr int kSheetRows = 2;

FilmOptions with_defaults_of_view(FilmOptions options) {
  if (options.view) {
    options.shadow = false;
    options.tracking = Tracking::kStill;
    options.style.shading = options.style.shading.value_or(Shading::kFlat);
    options.background = options.background.value_or(Pixel::all(0));
  }
  return options;
}

Camera choose_camera(const Character& character, const FilmOptions& options, const Timing& timing,
                     const Extent& extent) {
  if (options.view) return camera_of(*options.view);
  const float pitch =
      options.pitch.value_or(options.lens == Lens::kPerspective && !character.puppet ? kDefaultPitch : 0);
  return frame_film(character, timing, extent, {.yaw = options.yaw, .pitch = pitch, .size = options.size},
                    options.lens);
}

void check_size(cv::Size size) {
  if (size.empty() || std::max(size.width, size.height) > limits::kImageSide) {
    throw InputError("the picture would be {} x {} pixels, and a side must be from 1 to {}; choose another --size",
                     size.width, size.height, limits::kImageSide);
  }
}

}  // namespace

Film::Film(const Character& character, const FilmOptions& options)
    : character_(character),
      options_(with_defaults_of_view(options)),
      timing_(options.clip, options.turntable),
      extent_(measure_extent(character, timing_, options_.tracking)),
      camera_(choose_camera(character, options_, timing_, extent_)),
      renderer_(character, extent_.size, options_.style) {
  check_size(size());
  if (!timing_.is_animated()) still_ = moment_at(1);
}

Image Film::frame(int number) const {
  return still_ ? shoot(*still_, timing_.turn(number)) : shoot(moment_at(number), timing_.turn(number));
}

Image Film::contact_sheet(int number) const {
  constexpr int kAngles = kSheetColumns * kSheetRows;
  const auto [width, height] = size();
  const cv::Size whole(kSheetColumns * width, kSheetRows * height);
  check_size(whole);
  const Moment moment = moment_at(number);
  Image sheet(whole);
  for (int angle = 0; angle < kAngles; ++angle) {
    const cv::Rect place(angle % kSheetColumns * width, angle / kSheetColumns * height, width, height);
    shoot(moment, 360 * static_cast<float>(angle) / kAngles).copyTo(sheet(place));
  }
  return sheet;
}

Film::Moment Film::moment_at(int frame) const {
  Moment moment{timing_.pose(character_, frame), {}, {}, extent_.dolly.at(timing_.elapsed(frame))};
  moment.posed = posed_meshes(character_, moment.pose);
  if (options_.shadow) moment.shadow = cast_shadow(moment.posed, extent_.ground, extent_.size);
  return moment;
}

Image Film::shoot(const Moment& moment, float turn) const {
  Camera camera = camera_;
  camera.yaw += turn;
  camera.target += moment.dolly;
  Image canvas = make_backdrop(camera.size, options_.background);
  // Frames on transparency are for laying over ground of their own.
  if (extent_.dolly.moves() && options_.shadow && is_opaque()) draw_floor(extent_.ground, extent_.size, camera, canvas);
  if (options_.shadow && character_.turning && character_.turning->tilt_share > 0) {
    const Posed upright = posed_meshes(character_, moment.pose, rig::level_direction(camera.yaw));
    draw_shadow(cast_shadow(upright, extent_.ground, extent_.size, /*is_flat=*/true), camera, canvas);
  } else {
    draw_shadow(moment.shadow, camera, canvas);
  }
  const Viewpoint view = camera.viewpoint();
  if (character_.turning) {
    renderer_.draw(posed_meshes(character_, moment.pose, view.toward_eye(bounds(moment.posed).center())), view, canvas);
  } else {
    renderer_.draw(moment.posed, view, canvas);
  }
  return canvas;
}

}  // namespace pegbar::render
