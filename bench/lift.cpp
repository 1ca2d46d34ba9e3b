// Times the lifting of a track, played to and fro until it is 240, 2,400 and 24,000 frames long.

#include "motion/lift/lift.hpp"

#include <fmt/core.h>

#include "formats/point_track.hpp"
#include "ops/character_file.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace pegbar;
  if (argc != 3) {
    fmt::print(stderr, "usage: bench_lift CHARACTER TRACK\n");
    return 2;
  }
  const motion::Body body = motion::study_body(ops::read_character(argv[1]));
  const PointTrack given = formats::read_point_track(argv[2]);
  const int period = std::max(2 * (count(given.frames) - 1), 1);
  for (const int frames : {240, 2400, 24000}) {
    PointTrack track = given;
    track.frames.resize(frames);
    for (int frame = 0; frame < frames; ++frame) {
      track.frames[frame] = given.frames[std::min(frame % period, period - frame % period)];
    }
    const double time = bench::milliseconds([&] { motion::lift(track, body, 45); }, frames > 240 ? 1 : 3);
    fmt::print("{:6} frames {:8.0f} ms  {:.2f} ms a frame\n", frames, time, time / frames);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
