// Writes the pictures and placements of a scene of 150 parts for a peer to draw, draws it, and prints the CPU
// milliseconds of a frame on one thread: FOLDER ALPHA. Given only a puppet, prints the time of a step of IK.
#include <fstream>
#include <numeric>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
#include "formats/png.hpp"
#include "motion/puppet/drag.hpp"
#include "ops/puppet_file.hpp"
#include "render/stage/stage.hpp"
#include "timing.hpp"

namespace {

using namespace pegbar;

constexpr int kParts = 150;
constexpr int kFrames = 24;

Image grain(cv::Size size, cv::RNG& random) {
  Image coarse(4, 4);
  random.fill(coarse, cv::RNG::UNIFORM, 30, 225);
  Image picture;
  cv::resize(coarse, picture, size, 0, 0, cv::INTER_CUBIC);
  Image noise(size);
  random.fill(noise, cv::RNG::UNIFORM, 0, 24);
  return (picture + noise) | cv::Scalar(0, 0, 0, 255);
}

Image ellipse(cv::RNG& random, int alpha) {
  Image picture = grain({200, 300}, random);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      picture(y, x)[3] = cv::saturate_cast<uchar>(
          alpha * std::min(100 * (0.985 - std::hypot((x - 99.5) / 100, (y - 149.5) / 150)), 1.0));
    }
  }
  return picture;
}

void time_scene(const std::filesystem::path& folder, int alpha) {
  cv::RNG random(7);
  Shot shot;
  shot.frames = kFrames;
  shot.camera.orthographic = true;
  shot.camera.height = Keyed(1080);
  shot.camera.at = Keyed(Vec4(960, -540, 10, 0));
  std::vector<Character> planes;
  std::ofstream placements(folder / "placements.txt");
  for (int part = 0; part <= kParts; ++part) {
    const Image picture = part == 0 ? grain(shot.size, random) : ellipse(random, alpha);
    write_file(folder / fmt::format("{}.png", part), formats::encode_png(picture));
    planes.push_back(render::plane_of(picture));
    ShotPlane& plane = shot.planes.emplace_back();
    if (part == 0) continue;
    const int cluster = (part - 1) / 15;
    const Vec2 centre(240 + 360 * (cluster % 5), cluster < 5 ? 300 : 780);
    plane.height = 300;
    plane.staging.at.keys = plane.staging.turn.keys = {};
    for (const int frame : {1, kFrames}) {
      const Vec2 at = centre + Vec2(random.uniform(-130.F, 130.F), random.uniform(-130.F, 130.F));
      const float turn = random.uniform(-180.F, 180.F);
      plane.staging.at.keys.push_back({frame, {at.x(), -at.y(), 0, 0}});
      plane.staging.turn.keys.push_back({frame, {turn, 0, 0, 0}});
      placements << fmt::format("{} {} {}{}", at.x(), at.y(), turn, frame == 1 ? ' ' : '\n');
    }
  }
  render::StageProps props;
  for (const Character& plane : planes) props.planes.push_back({&plane});
  const render::Blocking blocking(shot, props);
  const render::Stage stage(blocking);
  Image frame;
  const double time = bench::milliseconds([&] {
    for (int number = 1; number <= kFrames; ++number) frame = stage.frame(number);
  });
  write_file(folder / "pegbar.png", formats::encode_png(frame));
  fmt::print("{:.2f}\n", time / kFrames);
}

void time_drags(const std::filesystem::path& file) {
  const motion::Puppet puppet = motion::puppet_of(ops::pin_puppet({{file}, {}}).made.character);
  const auto piece = [&](const char* name) {
    return static_cast<int>(std::ranges::find(puppet.pieces, name, &motion::Piece::name) - puppet.pieces.begin());
  };
  const motion::PuppetPose drawn = motion::drawn_pose(puppet);
  const int hand = piece("hand.L");
  std::vector<int> every(puppet.pieces.size());
  std::ranges::iota(every, 0);
  const std::vector feet{motion::planted(puppet, drawn, piece("foot.L")),
                         motion::planted(puppet, drawn, piece("foot.R"))};
  const Point2& tip = puppet.pieces[hand].tip;
  for (const auto& [name, drag] :
       {std::pair("an arm", motion::Drag(puppet, drawn, hand, tip, motion::limb_pins(puppet, hand))),
        {"every pin, one foot planted", motion::Drag(puppet, drawn, hand, tip, every, {feet[0]})},
        {"every pin, both feet planted", motion::Drag(puppet, drawn, hand, tip, every, feet)}}) {
    constexpr int kSteps = 2000;
    const double time = bench::milliseconds([&] {
      motion::PuppetPose pose = drawn;
      for (int step = 0; step < kSteps; ++step)
        drag.step(pose, tip + 0.25 * Point2(std::cos(step / 10.0) - 0.7, std::sin(step / 7.0)));
    });
    fmt::print("an IK step, {:<30} {:.4f} ms\n", name, time / kSteps);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  with_threads(1, [&] { argc > 2 ? time_scene(argv[1], std::stoi(argv[2])) : time_drags(argv[1]); });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
