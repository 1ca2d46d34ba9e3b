#pragma once

#include <functional>

#include <opencv2/imgproc.hpp>

#include "render/renderer.hpp"

/// Measures of a character that changes with the angle, for the tests and the benchmark.
namespace pegbar::testing {

/// Framed as one of its views, but from any angle.
class Turntable {
 public:
  explicit Turntable(const Character& character) : character_(character), renderer_(character, 1, {}) {}

  [[nodiscard]] render::Camera camera(float yaw, float pitch = 0) const {
    const auto away = [&](const ArtView& view) { return std::abs(std::remainder(view.yaw - yaw, 360.0F)); };
    render::Camera made = render::camera_of(std::ranges::min(character_.views, {}, away));
    std::tie(made.yaw, made.pitch) = std::pair(yaw, pitch);
    return made;
  }

  [[nodiscard]] Image seen_by(const render::Camera& from, const rig::Pose& pose) const {
    Image canvas(from.size, Pixel::all(0));
    renderer_.draw(render::posed_meshes(character_, pose, from.rotation().row(2)), from.viewpoint(), canvas);
    return canvas;
  }

  [[nodiscard]] Image at(float yaw, float pitch = 0) const {
    return seen_by(camera(yaw, pitch), rig::rest_pose(character_));
  }

  /// With one camera all the way round.
  [[nodiscard]] Image step(int degrees) const {
    render::Camera from = camera(0);
    from.yaw = static_cast<float>(degrees);
    return seen_by(from, rig::rest_pose(character_));
  }

 private:
  const Character& character_;
  render::Renderer renderer_;
};

inline Image premultiplied(const Image& picture) {
  Image result;
  cv::cvtColor(picture, result, cv::COLOR_RGBA2mRGBA);
  return result;
}

inline Mask silhouette(const Image& picture) {
  return image::alpha_of(picture) >= 128;
}

inline double overlap(const Image& one, const Image& other) {
  return 1.0 * cv::countNonZero(silhouette(one) & silhouette(other)) /
         cv::countNonZero(silhouette(one) | silhouette(other));
}

/// Of the colours, within the drawing's silhouette.
inline double psnr(const Image& picture, const Image& drawing) {
  const Mask inside = silhouette(drawing);
  const double squares = cv::norm(premultiplied(picture) | cv::Scalar(0, 0, 0, 255),
                                  premultiplied(drawing) | cv::Scalar(0, 0, 0, 255), cv::NORM_L2SQR, inside);
  return 10 * std::log10(255.0 * 255 * 3 * cv::countNonZero(inside) / std::max(squares, 1.0));
}

/// The sum of the differences in colour, with both on white. They are premultiplied.
inline double colour_error(const Image& picture, const Image& drawing, const Mask& within = {}) {
  const auto on_white = [](const Image& one) -> cv::Mat {
    cv::Mat clear;
    cv::merge(std::vector<cv::Mat>(4, 255 - image::alpha_of(one)), clear);
    return one + clear;
  };
  return cv::norm(on_white(picture), on_white(drawing), cv::NORM_L1, within);
}

struct Pop {
  double ratio = 0;
  double excess = 0;  ///< The most levels by which any tile goes over three times, with no allowance for noise.
  int degrees = 0;
  cv::Point tile;
};

/// Over a whole turn, the most by which a tile of 32 pixels changes in one degree, beyond noise, over the mean of its
/// changes in the step before and the step after.
inline Pop worst_pop(const std::function<Image(int)>& frame) {
  constexpr int kTile = 32;
  constexpr double kNoise = 1;  // Levels of 255, as a mean over the tile.
  std::vector<cv::Mat1f> changes;
  Image before = premultiplied(frame(359));
  for (int degrees = 0; degrees < 360; ++degrees) {
    const Image now = premultiplied(frame(degrees));
    const cv::Size tiles = now.size() / kTile;
    cv::Mat1f& change = changes.emplace_back(tiles);
    for (int index = 0; index < tiles.area(); ++index) {
      const cv::Rect tile(kTile * (index % tiles.width), kTile * (index / tiles.width), kTile, kTile);
      change(tile.tl() / kTile) =
          static_cast<float>(cv::norm(now(tile), before(tile), cv::NORM_L1) / (4 * tile.area()));
    }
    before = now;
  }
  Pop worst;
  for (int degrees = 0; degrees < 360; ++degrees) {
    Pop pop{0, 0, degrees, {}};
    const cv::Mat around = (changes[(degrees + 359) % 360] + changes[(degrees + 1) % 360]) / 2;
    cv::minMaxLoc(cv::Mat((changes[degrees] - kNoise) / (around + 1e-3)), nullptr, &pop.ratio, nullptr, &pop.tile);
    cv::minMaxLoc(cv::Mat(changes[degrees] - 3 * around), nullptr, &pop.excess);
    worst.excess = std::max(worst.excess, pop.excess);
    if (pop.ratio > worst.ratio) worst = {pop.ratio, worst.excess, degrees, kTile * pop.tile};
  }
  return worst;
}

/// How many triangles a camera sees from behind, among those that have not faded out.
inline int flipped_triangles(const Character& character, const render::Camera& camera) {
  const Vec3 toward = camera.rotation().row(2);
  int flipped = 0;
  for (const render::PosedMesh& posed : render::posed_meshes(character, rig::rest_pose(character), toward)) {
    const geometry::Surface surface{posed.vertices.points, {}};
    for (const Triangle& corners : posed.mesh->surface.triangles) {
      const bool shows = std::ranges::any_of(corners, [&](int corner) { return posed.fades[corner] > 0; });
      if (shows && geometry::area_vector(surface, corners).dot(toward) < 0) ++flipped;
    }
  }
  return flipped;
}

}  // namespace pegbar::testing
