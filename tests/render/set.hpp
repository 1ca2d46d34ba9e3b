#pragma once

#include "render/stage/stage.hpp"
#include "support/balls.hpp"

namespace pegbar::render::stage_tests {

/// 200 x 200 pixels that span 2 m at z = 0, from 4 m away.
struct Set {
  Set() {
    shot.size = {200, 200};
    shot.camera.at = Keyed(Vec4(0, 0, 4, 0));
    shot.camera.fov = Keyed(2 * std::atan(0.25F) * 180 / kPi);
  }

  /// A square of one colour.
  Staging& add(const Pixel& colour, const Vec3& at, float side) {
    planes.push_back(plane_of(Image(64, 64, colour)));
    ShotPlane& plane = shot.planes.emplace_back();
    plane.height = side;
    plane.staging.at = Keyed(at.homogeneous());
    return plane.staging;
  }

  /// An instance of a character, which must outlive this, that plays these clips.
  ShotCharacter& add(const Character& character, const Vec3& at, const std::vector<const Clip*>& clips = {}) {
    characters.push_back({&character, {clips}});
    ShotCharacter& instance = shot.characters.emplace_back();
    instance.staging.at = Keyed(at.homogeneous());
    return instance;
  }

  ShotCharacter& add_ball(const Vec3& at, float radius, const Vec4& colour = Vec4::Ones()) {
    testing::add_part(balls.emplace_back(), testing::ball(Vec3::Zero(), radius), colour);
    ShotCharacter& ball = add(balls.back(), at);
    ball.outline = 0;
    ball.is_prop = true;
    return ball;
  }

  void orthographic() {
    shot.camera.orthographic = true;
    shot.camera.height = Keyed(2);
  }

  [[nodiscard]] StageProps props() const {
    StageProps all{{}, characters, std::vector<const Image*>(shot.look.materials.size())};
    for (const Character& plane : planes) all.planes.push_back({&plane});
    return all;
  }

  [[nodiscard]] Image frame(int number = 1) const {
    const StageProps all = props();
    const Blocking blocking(shot, all);
    return Stage(blocking).frame(number);
  }

  Shot shot;
  std::vector<Character> planes;
  std::deque<Character> balls;
  std::vector<StageProps::Player> characters;
};

/// Where along the middle row a channel is, its total, and how far it spreads, in pixels.
struct Spread {
  explicit Spread(const std::function<double(int)>& amount) {
    double squares = 0;
    for (int x = 0; x < 200; ++x) {
      total += amount(x);
      middle += amount(x) * (x + 0.5);
      squares += amount(x) * (x + 0.5) * (x + 0.5);
    }
    middle /= total;
    blur = std::sqrt(std::max(squares / total - middle * middle - total * total / 12, 0.0));
  }
  explicit Spread(const Image& frame) : Spread([&](int x) { return frame(100, x)[3] / 255.0; }) {}

  double total = 0;
  double middle = 0;
  double blur = 0;  ///< Beyond that of a sharp bar.
};

}  // namespace pegbar::render::stage_tests
